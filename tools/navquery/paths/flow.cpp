#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "nav/flow_field.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"
#include "navquery/paths/path_file.h"

namespace nav::tools {
namespace {

constexpr double far_voxels = 512;

struct FlowAnswer {
    Snapshot world;
    Vec3 to;
    FlowOptions options;
    FlowCache::Lease lease;
    std::vector<Vec3> starts;
    std::uint64_t work = 0;
    std::vector<FlowSample> samples;
};

std::string_view flow_target_name(FlowTarget target) {
    constexpr std::array<std::string_view, 3> names{"bend", "transition", "goal"};
    return names.at(static_cast<std::size_t>(target));
}

/// Returns the sample's transition, which it must have, with the points at which this agent takes it.
Transition placed_transition(const FlowSample& sample) {
    Transition transition = *sample.transition;
    transition.from = sample.transition_from;
    transition.to = sample.transition_to;
    return transition;
}

Json flow_sample_json(const FlowSample& sample) {
    if (sample.status != PathStatus::found) return Json::Object{{"status", to_string(sample.status)}};
    return Json::Object{
        {"status", to_string(sample.status)},
        {"heading", sample.heading},
        {"waypoint", sample.waypoint},
        {"target", flow_target_name(sample.target)},
        {"cost", sample.cost},
        {"transition", sample.transition != nullptr ? transition_json(placed_transition(sample)) : Json()}};
}

void print_flow_sample(const Vec3& start, const FlowSample& sample) {
    if (sample.status != PathStatus::found) {
        print_line("  {}: {}", format_point(start), to_string(sample.status));
        return;
    }
    print_line("  {}: cost {:.7g}, heading {} for the {} at {}", format_point(start), sample.cost,
               format_point(sample.heading), flow_target_name(sample.target), format_point(sample.waypoint));
    if (sample.transition == nullptr) return;
    print_line("    next, at {}: {}", format_point(sample.transition_from),
               describe_transition(placed_transition(sample)));
}

void print_flow(const FlowAnswer& answer, PathStatus status) {
    const FlowField& field = answer.lease.field;
    if (field.status() != PathStatus::found) {
        print_line("{}: {}", to_string(status),
                   status == PathStatus::goal_blocked
                       ? describe_blocked_end(answer.world, "the goal", answer.to, answer.to, answer.options.snap)
                       : describe_absence(status, answer.world, "the goal"));
        return;
    }
    const auto guided = std::ranges::count(answer.samples, PathStatus::found, &FlowSample::status);
    print_line("{}: guides {} of {}, after {} of work", to_string(status), guided,
               format_count(answer.samples.size(), "point"), format_count(answer.work, "unit"));
    if (field.goal() != answer.to) {
        print_line("The goal moved {:.4g} to reach free space.", distance(field.goal(), answer.to));
    }
    if (field.snap_unchecked()) write_line(unchecked_snap_note);
    for (std::size_t i = 0; i < answer.starts.size(); ++i) print_flow_sample(answer.starts[i], answer.samples[i]);
}

Reply answer_flow(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.snapshot();
    const Vec3 to = arguments.get<Vec3>("to");
    const PathOptions settings = read_reach_options(arguments, world);
    const auto& starts = arguments.get<std::vector<Vec3>>("from");
    FlowOptions options{settings.snap, settings.traveller};
    // Outside a batch, no later request can use the rest of a large field.
    const auto is_far = [&](const Vec3& start) { return distance(start, to) > far_voxels * world.agent().voxel_size; };
    const std::uint64_t budget = arguments.find<std::uint64_t>("budget").value_or(0);
    if (arguments.flag("corridor") && (budget > 0 || arguments.flag("no-corridor")))
        fail("a corridor needs a whole path from each start, so it goes with neither a budget nor no-corridor");
    const bool may_choose = !context.in_batch && budget == 0 && !arguments.flag("no-corridor");
    if (arguments.flag("corridor") || (may_choose && std::ranges::any_of(starts, is_far))) options.only_from = starts;
    FlowAnswer answer{world, to, options, unwrap(context.flow_fields->acquire(world, to, options)), starts};
    FlowField& field = answer.lease.field;
    answer.work = field.grow(budget, answer.starts);
    PathStatus status = field.status();
    Json::Array samples;
    for (const Vec3& start : answer.starts) {
        answer.samples.push_back(field.sample(start));
        samples.push_back(flow_sample_json(answer.samples.back()));
        if (status == PathStatus::found) status = answer.samples.back().status;
    }
    Json json = Json::Object{{"status", to_string(status)},
                             {"goal", field.goal()},
                             {"snap_unchecked", field.snap_unchecked()},
                             {"reused", answer.lease.reused},
                             {"work", answer.work},
                             {"complete", field.complete()},
                             {"samples", samples}};
    return {.json = std::move(json),
            .exit = exit_for(status),
            .print = [answer = std::move(answer), status] { print_flow(answer, status); },
            .warnings = unknown_name_warnings(options.traveller, world)};
}

}  // namespace

Operation flow_operation() {
    const Options own{
        {.name = "to", .type = Type::point, .help = "The goal", .required = true},
        {.name = "from", .type = Type::points, .help = "Where an agent is; give it once for each", .required = true},
        {.name = "budget", .type = Type::integer, .help = "The most portals to look at (default: 0, no limit)"},
        {.name = "corridor",
         .type = Type::flag,
         .help =
             "Grow only along the paths from these points (default: outside a batch, if one is over 512 voxels away)"},
        {.name = "no-corridor", .help = "Grow the field in all directions, however far the points are"}};
    return {.name = "flow",
            .summary = "Gives many agents their headings to one goal, from one flow field.",
            .options = own + reach_options(),
            .examples = {"navquery flow baked --agent drone --to 84,10,-14 --from -50,27,0 --from -18,1.5,3",
                         "navquery flow baked --agent drone --to 84,10,-14 --from -50,27,0 --filter cautious --json"},
            .answer = answer_flow,
            // A request changes the cache of fields, and later replies depend on that.
            .changes_world = true};
}

}  // namespace nav::tools
