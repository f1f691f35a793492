#pragma once

#include <functional>

#include "query/graph/sight.h"

namespace nav::detail {

/// Points along a clear leg, which a preference moves to where it would rather be. The leg itself is always there to
/// fall back on, so no preference can close a route. Points are in lattice units. It keeps its memory between uses.
class Stations {
public:
    struct Station {
        /// `home` is on the leg, at the distance `along` from its start.
        Vec3 home;
        double along = 0;
        Vec3 at;
        /// The greatest cost multiplier that a line from this station may have, on average.
        double dearest = 1;
        /// How far the station goes back towards its home when a line to it next fails.
        double retreat = 0.5;
        bool is_bend = false;
    };
    /// Says whether a straight line may replace the stations between two, given how far the farthest is from it.
    using LineTest = std::function<bool(std::size_t first, std::size_t last, double deviation)>;

    /// Puts stations at the leg's points, and between them about `spacing` apart. `sees` must outlive the use.
    void lay(std::span<const Vec3> leg, double spacing, SightTest& sees);

    [[nodiscard]] std::size_t size() const { return stations_.size(); }
    Station& operator[](std::size_t number) { return stations_[number]; }
    /// Whether the line keeps to the leg's medium, and to areas whose cost multipliers average `dearest` at most.
    [[nodiscard]] bool affords(const Vec3& a, const Vec3& b, double dearest) const;

    /// Takes stations back towards their homes until each sees the next. The first and the last must be at home.
    void make_clear();
    /// Replaces `leg` with the line through the stations, without those that `may_replace` finds needless.
    void write(std::vector<Vec3>& leg, const LineTest& may_replace);

private:
    void append_without_folds(std::vector<Vec3>& leg, const Vec3& point) const;
    [[nodiscard]] bool joins(std::size_t first, std::size_t last) const;
    [[nodiscard]] bool follows_leg(std::size_t first, std::size_t last) const;

    SightTest* sees_ = nullptr;
    std::vector<Station> stations_;
    std::vector<std::size_t> pending_;
};

}  // namespace nav::detail
