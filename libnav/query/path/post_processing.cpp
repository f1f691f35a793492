#include "query/path/post_processing.h"

namespace nav::detail {
namespace {

/// One leg of a route, in lattice units, and what a step needs to change it.
struct LegWork {
    std::vector<Vec3>& points;
    const PathOptions& options;
    const CellMap& cells;
    SightTest& sees;
    Smoother& smoother;
};

struct PostProcessingStep {
    bool (*wanted)(const PathOptions&);
    /// A step must keep the leg's ends, and test every new segment with `sees`.
    void (*apply)(const LegWork&);
};

/// The steps, in the order in which they run on each leg. A new step is one more entry.
constexpr std::array<PostProcessingStep, 2> post_processing_steps{{
    {[](const PathOptions& options) { return options.shortcut; },
     [](const LegWork& leg) { cut_short(leg.points, leg.sees); }},
    {[](const PathOptions& options) { return options.smooth >= 2; },
     [](const LegWork& leg) { leg.smoother.smooth(leg.points, leg.options.smooth, leg.cells, leg.sees); }},
}};

}  // namespace

void PostProcessor::apply(const Travel& travel, SightTest& sees, const PathOptions& options, Route& route) {
    const auto wanted = [&](const PostProcessingStep& step) { return step.wanted(options); };
    if (route.points.empty() || std::ranges::none_of(post_processing_steps, wanted)) return;
    legs_.edit(travel, sees, route, [&](std::vector<Vec3>& points) {
        for (const PostProcessingStep& step : post_processing_steps) {
            if (wanted(step)) step.apply({points, options, travel.world().cells, sees, smoother_});
        }
    });
}

}  // namespace nav::detail
