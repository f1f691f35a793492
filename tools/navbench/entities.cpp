#include "nav/entities.h"

#include "common/failure.h"
#include "common/platform/stopwatch.h"
#include "common/world/world_options.h"
#include "navbench/benchmarks.h"
#include "navbench/point_stream.h"
#include "navbench/report.h"
#include "navbench/sample.h"

namespace nav::tools {
namespace {

constexpr std::uint64_t rare_share = 1000;

/// Times queries on entities at random free points. Every kind of query takes its turn at each start, so that a busy
/// machine slows them all alike.
class EntityRun {
public:
    explicit EntityRun(const Arguments& arguments)
        : world_(open_world(arguments)), points_(world_.snapshot(), arguments) {
        unwrap(world_.edit([&](Edit& edit) {
            for (std::uint64_t i = 0; i < arguments.find<std::uint64_t>("count").value_or(10'000); ++i) {
                Entity entity{.at = points_.next(), .properties = wanting("any").where};
                if (i % 10 == 0) entity.properties.merge(wanting("tenth").where);
                if (i % rare_share == 0) entity.properties.merge(wanting("rare").where);
                ids_.push_back(edit.add_entity(std::move(entity)));
            }
        }));
        rows_ = {{"nearest", {.filter = wanting("any"), .with_paths = true}},
                 {"nearest_5", {.filter = wanting("any"), .count = 5, .with_paths = true}},
                 {"nearest_tenth", {.filter = wanting("tenth"), .with_paths = true}},
                 {"nearest_rare", {.filter = wanting("rare"), .with_paths = true}},
                 {"region_rare", {.filter = wanting("rare"), .order = NearestOrder::region}}};
    }

    void measure_queries() {
        const Snapshot world = world_.snapshot();
        const Vec3 from = points_.next();
        const Vec3 to = points_.next();
        Stopwatch watch;
        // An unreachable goal takes no search, so counting it would make paths seem faster than they are.
        if (unwrap(paths_.find_path(world, from, to)).status != PathStatus::found) return;
        path_.add(watch.lap());

        double best = Bounds::infinity;
        for (const Entity* entity : list_entities(world, wanting("rare"))) {
            const Path path = unwrap(paths_.find_path(world, from, entity->at));
            if (path.status == PathStatus::found) best = std::min(best, path.cost);
        }
        each_.add(watch.lap());

        for (Row& row : rows_) {
            watch.lap();
            const Nearest answer = unwrap(query_.nearest(world, from, row.options));
            row.seconds.add(watch.lap());
            if (row.name != "nearest_rare" || answer.entities.empty() || best == 0) continue;
            cost_ratios_.add(answer.entities.front().cost / best);
        }
    }

    void measure_edits(std::size_t round) {
        const EntityId id = ids_[round * 7919 % ids_.size()];
        const Vec3 to = points_.next();
        Stopwatch watch;
        unwrap(world_.edit([&](Edit& edit) { edit.move_entity(id, to); }));
        move_.add(watch.lap());
        unwrap(world_.edit([&](Edit& edit) { return edit.reserve(id, 1); }));
        reserve_.add(watch.lap());
    }

    [[nodiscard]] Json report() const {
        const double path = path_.median().value_or(0);
        if (path == 0) fail("no two of the random points are joined; ask for more --queries");
        Json::Array runs;
        const auto add = [&](const std::string& name, const Sample& seconds) {
            const double median = seconds.median().value_or(0);
            const double p99 = seconds.percentile(99).value_or(0);
            runs.emplace_back(Json::Object{
                {"name", name}, {"median_us", median * 1e6}, {"p99_us", p99 * 1e6}, {"over_path", median / path}});
        };
        add("path", path_);
        add("path_to_each_rare", each_);
        for (const Row& row : rows_) add(row.name, row.seconds);
        add("move", move_);
        add("reserve", reserve_);
        return Json::Object{{"entities", ids_.size()},
                            {"runs", runs},
                            {"mean_cost_ratio", cost_ratios_.mean()},
                            {"p99_cost_ratio", cost_ratios_.percentile(99)},
                            {"max_cost_ratio", cost_ratios_.percentile(100)}};
    }

private:
    struct Row {
        std::string name;
        NearestOptions options;
        Sample seconds;
    };

    /// The property's name has a prefix, so that none of the world's own entities matches.
    static EntityFilter wanting(std::string_view group) {
        return {.where = {{fmt::format("navbench_{}", group), true}}};
    }

    World world_;
    PointStream points_;
    std::vector<EntityId> ids_;
    Query paths_;
    EntityQuery query_;
    std::vector<Row> rows_;
    Sample path_;
    Sample each_;
    Sample move_;
    Sample reserve_;
    Sample cost_ratios_;
};

Exit run_entities(const Arguments& arguments) {
    EntityRun run(arguments);
    const std::uint64_t queries = arguments.find<std::uint64_t>("queries").value_or(1000);
    for (std::uint64_t i = 0; i < queries; ++i) run.measure_queries();
    for (std::uint64_t i = 0; i < queries; ++i) run.measure_edits(i);
    print_report(run.report(), arguments);
    return Exit::yes;
}

}  // namespace

Command entities_benchmark() {
    const Options own{{.name = "count",
                       .type = Type::integer,
                       .help = "How many entities to add (default: 10,000)",
                       .range = {1, 1e7}},
                      {.name = "queries",
                       .type = Type::integer,
                       .help = "How many starts to try (default: 1,000)",
                       .range = {1, 1e7}},
                      seed_option(),
                      json_option()};
    return {.name = "entities",
            .summary = "Times finding, moving and reserving entities, against path queries.",
            .options = world_options() + own,
            .examples = {"navbench entities baked --agent drone",
                         "navbench entities baked --agent drone --count 100000 --queries 200 --json"},
            .run = run_entities};
}

}  // namespace nav::tools
