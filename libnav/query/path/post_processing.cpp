#include "query/path/post_processing.h"

namespace nav::detail {
namespace {

/// One leg of a route, in lattice units, and what a step needs to change it.
struct LegWork {
    std::vector<Vec3>& points;
    const PathOptions& options;
    const WorldState& world;
    /// The leg's medium, as a position in the world's list of them.
    std::uint32_t medium;
    SightTest& sees;
    AltitudeShaper& altitude;
    ClearanceShaper& clearance;
    Smoother& smoother;
};

/// Adds a point near each end of every long segment. A curve through the points then rounds the bends, but does not
/// bulge away from the shape that the preferences gave to the leg.
void hold_long_segments(std::vector<Vec3>& points) {
    constexpr double rounded_voxels = 4;
    std::vector<Vec3> held{points.front()};
    for (std::size_t i = 1; i < points.size(); ++i) {
        const double span = distance(points[i - 1], points[i]);
        if (span > 3 * rounded_voxels) {
            held.push_back(lerp(points[i - 1], points[i], rounded_voxels / span));
            held.push_back(lerp(points[i], points[i - 1], rounded_voxels / span));
        }
        held.push_back(points[i]);
    }
    if (points.size() > 2) points = std::move(held);
}

struct PostProcessingStep {
    bool (*wanted)(const PathOptions&);
    /// A step must keep the leg's ends, and test every new segment with `sees`.
    void (*apply)(const LegWork&);
    bool suits_walking = false;
};

/// The steps, in the order in which they run on each leg. A new step is one more entry.
constexpr std::array<PostProcessingStep, 5> post_processing_steps{{
    {[](const PathOptions& options) { return options.shortcut; },
     [](const LegWork& leg) { cut_short(leg.points, leg.sees); }, true},
    {[](const PathOptions& options) { return options.altitude.has_value(); },
     [](const LegWork& leg) {
         leg.altitude.shape(leg.points, leg.options.altitude.value_or(AltitudeBand()), leg.world, leg.sees);
     }},
    {[](const PathOptions& options) { return options.prefer_clearance > 0; },
     [](const LegWork& leg) {
         const bool keeps_heights = leg.options.altitude.has_value();
         leg.clearance.shape(leg.points, leg.options.prefer_clearance, keeps_heights, leg.world, leg.sees);
     }},
    {[](const PathOptions& options) { return options.smooth >= 2 && has_preferences(options); },
     [](const LegWork& leg) { hold_long_segments(leg.points); }},
    {[](const PathOptions& options) { return options.smooth >= 2; },
     [](const LegWork& leg) { leg.smoother.smooth(leg.points, leg.options.smooth, leg.world.cells, leg.sees); }, true},
}};

}  // namespace

void PostProcessor::apply(const Travel& travel, SightTest& sees, const PathOptions& options, Route& route) {
    const auto wanted = [&](const PostProcessingStep& step) { return step.wanted(options); };
    if (route.points.empty() || std::ranges::none_of(post_processing_steps, wanted)) return;
    legs_.edit(travel, sees, route, [&](std::vector<Vec3>& points) {
        const LegWork leg{points, options, travel.world(), legs_.medium(), sees, altitude_, clearance_, smoother_};
        for (const PostProcessingStep& step : post_processing_steps) {
            if (wanted(step) && (step.suits_walking || !is_afoot(leg.world, leg.medium))) step.apply(leg);
        }
    });
}

}  // namespace nav::detail
