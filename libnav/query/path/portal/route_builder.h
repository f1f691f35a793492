#pragma once

#include "query/graph/route.h"
#include "query/path/portal/tightener.h"
#include "query/path/smoothing.h"

namespace nav::detail {

/// A box on a search's way. It shares a face with the one before, unless a jump from that one lands in it.
struct Hop {
    BoxRef box;
    std::uint32_t jump = no_jump;
};

/// Turns the boxes that a search found into a route to fly; `publish` makes a `Path` of that. It keeps its scratch
/// memory between calls. Points are in lattice units, and `sees` must have been begun for the traveller's world.
class RouteBuilder {
public:
    /// Pulls the way tight and shortens it where that is no dearer. `start` is in the first box and `end` in the last.
    void build(const Travel& travel, SightTest& sees, std::span<const Hop> hops, const Vec3& start, const Vec3& end,
               Route& route);
    /// Applies the options `shortcut` and `smooth` to each leg of any route.
    void finish(const Travel& travel, SightTest& sees, const PathOptions& options, Route& route);

private:
    void add_flight(const Travel& travel, std::span<const Hop> hops, Vec3 start, const Vec3& end, Route& route);
    template <class Change>
    void change_legs(const Travel& travel, SightTest& sees, Route& route, const Change& change);

    std::vector<VoxelBox> boxes_;
    std::vector<Tightener::Filling> fillings_;
    std::vector<Vec3> crossings_;
    std::vector<Vec3> leg_;
    Route before_;
    Tightener tightener_;
    Smoother smoother_;
};

}  // namespace nav::detail
