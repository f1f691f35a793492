#include "world/graph/ground/height_line.h"

#include "world/graph/place.h"

namespace nav::detail {
namespace {

/// Heights that differ by fewer voxels than this count as level.
constexpr double level_slack = 1.0 / 32;
/// The band is thin below the surface, so a line sinks by at most this many voxels.
constexpr double slack_below = 0.6;
/// A level stretch of this many voxels is a floor. A shorter one may be a tread, and usual stairs are one line.
constexpr double shortest_floor = 8;
/// A line leaves a floor this many times a step's rise before that step.
constexpr double run_up_for_a_rise = 1.5;
/// Within this many voxels of an end, whose height is exact, the heights of whole columns are too coarse to follow.
constexpr double beside_an_end = 1.5;
/// A window in the place of the last bend counts as this far from it.
constexpr double least_run = 1e-12;

bool is_level_with(const BandStretch& a, const BandStretch& b) {
    return !a.slopes && !b.slopes && std::abs(a.surface - b.surface) < level_slack;
}

/// Bends on a slope keep this many voxels inside the line's limits, so that the next stretch has room to be long.
constexpr double spare_at_a_bend = 0.3;
/// A slope is followed at places that are this many voxels apart. The heights of columns jump between nearer ones.
constexpr double between_slope_windows = 2;

/// Returns how much the surface rises where two stretches meet.
double rise_between(const BandStretch& before, const BandStretch& after) {
    return after.surface - before.at(after.from).surface;
}

bool is_step(const BandStretch& before, const BandStretch& after) {
    constexpr double steepest_slope = 2;
    return !(before.slopes || after.slopes) || std::abs(rise_between(before, after)) > steepest_slope;
}

/// The stretch that begins with a step, and where the line may begin to rise to it.
struct NextStep {
    std::size_t stretch = 0;
    double run_up = 0;
};

/// The line's end counts as a step after the last stretch.
NextStep next_step(const HeightLine::Course& course, std::size_t first) {
    const std::span<const BandStretch> stretches = course.stretches;
    const double last = course.end.along - beside_an_end;
    for (std::size_t i = first; i < stretches.size(); ++i) {
        if (!is_step(stretches[i - 1], stretches[i])) continue;
        const double rise = std::max(rise_between(stretches[i - 1], stretches[i]), 0.0);
        return {i, std::min(stretches[i].from - run_up_for_a_rise * rise, last)};
    }
    return {stretches.size(), last};
}

}  // namespace

inline void HeightLine::Window::keep_near(double surface, double slack, double spare) {
    surface = std::clamp(surface, low, high);
    low = std::max(low, surface - slack_below);
    high = std::min(high, surface + slack);
    high_rest = std::max(surface, high - spare);
    low_rest = std::min(surface, low + spare);
}

inline HeightLine::Window HeightLine::window_between(const BandStretch& before, const BandStretch& after) {
    const BandStretch ending = before.at(after.from);
    return {after.from, std::max(ending.low, after.low) + inset / 2, std::min(ending.high, after.high) - inset / 2};
}

/// Windows in one place become one, since a bend between them would go straight up or down.
inline void HeightLine::add(const Window& window) {
    if (windows_.empty() || window.along - windows_.back().along > touching || window.low > windows_.back().high ||
        window.high < windows_.back().low) {
        windows_.emplace_back() = window;
        return;
    }
    Window& last = windows_.back();
    const Window narrower = window.high - window.low < last.high - last.low ? window : last;
    last = {last.along, std::max(last.low, window.low), std::min(last.high, window.high)};
    if (narrower.high_rest == Bounds::infinity) return;
    last.high_rest = std::clamp(narrower.high_rest, last.low, last.high);
    last.low_rest = std::clamp(narrower.low_rest, last.low, last.high);
}

std::span<const HeightLine::Bend> HeightLine::within_bands(const Course& course) {
    windows_.clear();
    for (std::size_t i = 1; i < course.stretches.size(); ++i) {
        Window window = window_between(course.stretches[i - 1], course.stretches[i]);
        window.high_rest = window.low_rest = (window.low + window.high) / 2;
        add(window);
    }
    return thread(course);
}

std::span<const HeightLine::Bend> HeightLine::near_surface(const Course& course, double slack) {
    const std::span<const BandStretch> stretches = course.stretches;
    windows_.clear();
    // The line needs room to take a step. So it keeps near a slope only between `free_until` and the next run-up.
    double free_until = beside_an_end;
    NextStep step;
    for (std::size_t first = 0; first < stretches.size();) {
        std::size_t last = first;
        if (!stretches[first].slopes) {
            while (last + 1 < stretches.size() && is_level_with(stretches[first], stretches[last + 1])) ++last;
            add_level_floor(course, first, last);
        }
        first = last + 1;
        if (first == stretches.size()) break;
        if (step.stretch < first) step = next_step(course, first);
        Window window = window_between(stretches[last], stretches[first]);
        const double before = stretches[last].at(window.along).surface;
        const double after = stretches[first].surface;
        if (step.stretch == first && window.along > beside_an_end && window.along < course.end.along - beside_an_end) {
            window.keep_near(std::max(before, after), slack, Bounds::infinity);
            free_until = window.along + run_up_for_a_rise * std::max(before - after, 0.0);
        } else if (window.along > free_until && window.along < step.run_up) {
            window.keep_near((before + after) / 2, slack, spare_at_a_bend);
            free_until = window.along + between_slope_windows;
        }
        add(window);
    }
    return thread(course);
}

/// Adds the windows between stretches of one height. If those make a floor, two more windows hold the line down on it.
void HeightLine::add_level_floor(const Course& course, std::size_t first, std::size_t last) {
    const std::span<const BandStretch> stretches = course.stretches;
    const bool ends_line = last + 1 == stretches.size();
    const double height = stretches[first].surface;
    const double from = stretches[first].from;
    const double to = ends_line ? course.end.along : stretches[last + 1].from;
    std::array holds{Bounds::infinity, Bounds::infinity};
    if (to - from >= shortest_floor) {
        constexpr double on_the_floor = 0.25;
        const auto run_up = [&](double rise) { return std::clamp(run_up_for_a_rise * rise, 0.0, (to - from) / 3); };
        const double before =
            first == 0 ? std::abs(course.start - height) : -rise_between(stretches[first - 1], stretches[first]);
        const double after = ends_line ? std::abs(course.end.height - height) : stretches[last + 1].surface - height;
        std::size_t count = 0;
        if (first > 0 || before > on_the_floor) holds[count++] = from + run_up(before);
        if (!ends_line || after > on_the_floor) holds[count] = to - run_up(after);
    }
    std::size_t held = 0;
    for (std::size_t i = first; i <= last; ++i) {
        const BandStretch& band = stretches[i];
        for (; held < holds.size() && holds[held] <= (i == last ? to : stretches[i + 1].from); ++held) {
            if (height - level_slack > band.low + inset && height + level_slack < band.high - inset)
                add({holds[held], height - level_slack, height + level_slack, height, height});
        }
        if (i < last) add(window_between(stretches[i], stretches[i + 1]));
    }
}

/// From each bend, the slopes that pass all windows so far narrow until a window leaves none.
std::span<const HeightLine::Bend> HeightLine::thread(const Course& course) {
    bends_.clear();
    if (windows_.empty()) return bends_;
    windows_.push_back({course.end.along, course.end.height, course.end.height});
    if (cones_.size() < windows_.size()) cones_.resize(windows_.size());
    Bend from{0, course.start};
    Cone cone{-Bounds::infinity, Bounds::infinity};
    for (std::size_t first = 0, i = 0; i < windows_.size(); ++i) {
        const Window& window = windows_[i];
        const double per_voxel = 1 / std::max(window.along - from.along, least_run);
        const double low = (window.low - from.height) * per_voxel;
        const double high = (window.high - from.height) * per_voxel;
        if (low <= cone.most && high >= cone.least) {
            cones_[i] = cone = {std::max(cone.least, low), std::min(cone.most, high)};
            continue;
        }
        i = add_bend(from, first, i, low > cone.most);
        first = i + 1;
        from = bends_.back();
        cone = {-Bounds::infinity, Bounds::infinity};
    }
    return bends_;
}

/// Adds a bend in the last window whose preferred height, or rest, a straight line from `from` can reach. If there is
/// none, the bend is at the edge of the window that is in the way. Returns the number of the bend's window.
std::size_t HeightLine::add_bend(Bend from, std::size_t first, std::size_t missed, bool in_valley) {
    for (const auto height :
         {in_valley ? &Window::high_rest : &Window::low_rest, in_valley ? &Window::high : &Window::low}) {
        for (std::size_t i = missed; i-- > first;) {
            const Window& window = windows_[i];
            const double slope = (window.*height - from.height) * (1 / std::max(window.along - from.along, least_run));
            if (slope < cones_[i].least || slope > cones_[i].most) continue;
            bends_.push_back({window.along, window.*height});
            return i;
        }
    }
    // The first window's edges are always in sight, so only heights that are not numbers get here.
    bends_.push_back({windows_[first].along, windows_[first].low});
    return first;
}

}  // namespace nav::detail
