#pragma once

#include "query/path/polyline/leg_editor.h"
#include "query/path/polyline/shortening.h"
#include "query/path/polyline/tightener.h"

namespace nav::detail {

/// A box of a corridor. It shares a face with the box before, unless `link` leads into it from there.
struct Hop {
    BoxRef box;
    std::uint32_t link = no_link;
};

/// Turns the corridor that a search found into a route to fly. It keeps its scratch memory between calls. Points are in
/// lattice units, and `sees` must have been begun for the traveller's world.
class RouteBuilder {
public:
    /// Pulls the route tight, and shortens it where that costs no more. `start` is in the first box and `end` in the
    /// last.
    void build(const Travel& travel, SightTest& sees, std::span<const Hop> hops, const Vec3& start, const Vec3& end,
               Route& route);

private:
    void add_flight(const Travel& travel, std::span<const Hop> hops, Vec3 start, const Vec3& end, Route& route);

    std::vector<VoxelBox> boxes_;
    std::vector<Tightener::Filling> fillings_;
    std::vector<Vec3> crossings_;
    std::vector<Vec3> leg_;
    Tightener tightener_;
    Shortener shortener_;
    LegEditor legs_;
};

}  // namespace nav::detail
