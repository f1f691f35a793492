#pragma once

#include <span>
#include <vector>

#include "nav/geometry.h"

namespace nav::detail {

/// A stretch of a line that is straight in plan, over one column, one facet or several level ones. It ends where the
/// next begins. The feet may be at any height from `low` to `high`.
struct BandStretch {
    /// How far along the line it begins, in voxels and in plan. The three heights are those there.
    double from = 0;
    double low = 0;
    double high = 0;
    double surface = 0;
    /// What the three gain for each voxel along the line.
    double gain = 0;
    /// Whether the floor slopes, in any direction.
    bool slopes = false;

    /// Returns the part from `along` on.
    [[nodiscard]] BandStretch at(double along) const {
        const double rise = gain * (along - from);
        return {along, low + rise, high + rise, surface + rise, gain, slopes};
    }
    [[nodiscard]] bool continues_level(const BandStretch& before) const {
        return !slopes && !before.slopes && low == before.low && high == before.high && surface == before.surface;
    }
};

/// Chooses the heights of a line that is straight in plan, so that it has few bends and is all within the bands that it
/// passes. It keeps its scratch memory between lines.
class HeightLine {
public:
    /// `along` is in voxels and in plan.
    struct Bend {
        double along = 0;
        double height = 0;
    };
    /// The line begins at `start`, and ends at `end`, which are within the first band and the last.
    struct Course {
        std::span<const BandStretch> stretches;
        double start = 0;
        Bend end;
    };

    /// These two return the bends between the ends, which last until the next call. This one bends only where the bands
    /// make it.
    std::span<const Bend> within_bands(const Course& course);
    /// This one follows level floors exactly. It bends on the edges of steps, and elsewhere keeps from a little below
    /// the surface to `slack` voxels above it.
    std::span<const Bend> near_surface(const Course& course, double slack);

private:
    /// The heights that the line may have at one place.
    struct Window {
        double along = 0;
        double low = 0;
        double high = 0;
        /// Where a bend is best in a valley, and on a crest. They are infinite where a bend is not wanted.
        double high_rest = Bounds::infinity;
        double low_rest = Bounds::infinity;

        /// Narrows the window to the surface. Its rests keep `spare` voxels from its new limits, or are on the surface.
        void keep_near(double surface, double slack, double spare);
    };

    /// The slopes from the last bend that pass a window, and all those before it.
    struct Cone {
        double least = 0;
        double most = 0;
    };

    static Window window_between(const BandStretch& before, const BandStretch& after);
    void add(const Window& window);
    void add_level_floor(const Course& course, std::size_t first, std::size_t last);
    std::span<const Bend> thread(const Course& course);
    [[nodiscard]] std::size_t add_bend(Bend from, std::size_t first, std::size_t missed, bool in_valley);

    std::vector<Window> windows_;
    std::vector<Cone> cones_;
    std::vector<Bend> bends_;
};

}  // namespace nav::detail
