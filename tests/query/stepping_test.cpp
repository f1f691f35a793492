#include <map>

#include "finders.h"
#include "nav/stepped_search.h"
#include "world/graph/world_state.h"

namespace nav::test {
namespace {

auto work_of(const PathStats& stats) {
    return std::array{stats.iterations, stats.expanded, stats.visited, stats.sight_tests};
}

/// Follows events as a viewer would, and counts those that make no sense.
struct EventAudit {
    void operator()(const SearchEvent& event) {
        using Kind = SearchEvent::Kind;
        if (event.kind == Kind::started) closed.clear();
        const bool known = closed.contains(event.node);
        const bool open = known && !closed[event.node];
        const bool parent_closed = closed.contains(event.parent) && closed[event.parent];
        bool sound = event.bounds.grown(1e-3).contains(event.point) && event.cost >= 0;
        switch (event.kind) {
            case Kind::started:
                sound = sound && event.parent == event.node;
                break;
            case Kind::opened:
                sound = sound && !known && parent_closed;
                break;
            case Kind::improved:
                sound = sound && open && parent_closed;
                break;
            case Kind::rejected:
                sound = sound && known && parent_closed;
                break;
            case Kind::expanded:
            case Kind::arrived:
                sound = sound && open && (parent_closed || event.parent == event.node);
                break;
        }
        if (!sound) ++unsound[static_cast<int>(event.kind)];
        if (event.kind != Kind::rejected) closed[event.node] = event.kind == Kind::expanded;
        ++counts[event.kind];
        last = event;
    }

    std::map<std::uint32_t, bool> closed;
    std::map<SearchEvent::Kind, std::uint64_t> counts;
    std::array<int, 6> unsound{};  ///< By kind.
    SearchEvent last;
};

}  // namespace

TEST_CASE("a stepped search ends with the answer of find_path, however it is stepped and watched") {
    const Slalom scene(2);
    const Step step = GENERATE(Step::neighbour, Step::node);
    Query query;
    SteppedSearch search;
    for (PathOptions options : every_finder()) {
        CAPTURE(step, options.algorithm, options.hierarchy);
        options.smooth = 3;
        const Path expected = ask_path(query, *scene.world, scene.from, scene.to, options);
        EventAudit audit;
        REQUIRE(search.begin(*scene.world, scene.from, scene.to, options, std::ref(audit)));
        for (std::uint64_t count = 0; !search.done(); count += 1 + count / 2) {
            const Path so_far = detail::unwrap(search.path());
            CHECK(so_far.status == PathStatus::partial);
            REQUIRE(verifies(*scene.world, so_far));
            CHECK(so_far.points.front() == scene.from);
            REQUIRE(search.advance(count, step));
            if (count % 5 == 4) REQUIRE(search.advance(1, Step::node));
        }
        const Path path = detail::unwrap(search.path());
        CHECK(path.status == PathStatus::found);
        CHECK(path.points == expected.points);
        CHECK(work_of(path.stats) == work_of(expected.stats));

        using Kind = SearchEvent::Kind;
        CHECK(audit.unsound == std::array<int, 6>{});
        CHECK(audit.counts[Kind::expanded] == path.stats.expanded);
        CHECK(audit.counts[Kind::started] + audit.counts[Kind::opened] == path.stats.visited);
        CHECK(audit.last.kind == Kind::arrived);
        CHECK(audit.last.bounds.contains(scene.to));
    }
}

TEST_CASE("a step by neighbour examines one neighbour") {
    const Slalom scene;
    for (const Algorithm algorithm : all_algorithms) {
        using Kind = SearchEvent::Kind;
        EventAudit audit;
        SteppedSearch search;
        REQUIRE(search.begin(*scene.world, scene.from, scene.to, {.algorithm = algorithm}, std::ref(audit)));
        REQUIRE(search.advance(9, Step::neighbour));
        CHECK(audit.counts[Kind::opened] + audit.counts[Kind::improved] + audit.counts[Kind::rejected] == 9);
    }
}

TEST_CASE("a budget ends a search, with a clear partial path on request") {
    const Slalom scene;
    Query query;
    for (PathOptions options : every_finder()) {
        const auto ask = [&] { return ask_path(query, *scene.world, scene.from, scene.to, options); };
        const Path whole = ask();
        options.budget = whole.stats.expanded;
        CHECK(ask().points == whole.points);
        for (const std::uint64_t budget : {std::uint64_t{1}, whole.stats.expanded / 2, whole.stats.expanded - 1}) {
            CAPTURE(options.algorithm, options.hierarchy, budget);
            options.budget = budget;
            options.partial = false;
            const Path none = ask();
            CHECK(none.status == PathStatus::over_budget);
            CHECK(none.points.empty());
            CHECK(none.stats.expanded == budget);
            options.partial = true;
            const Path part = ask();
            CHECK(part.status == PathStatus::partial);
            REQUIRE(verifies(*scene.world, part));
            CHECK(part.points.front() == scene.from);
            const double share_left = distance(part.points.back(), scene.to) / distance(scene.from, scene.to);
            CHECK(share_left <= (budget + 1 == whole.stats.expanded ? 0.5 : 1));
        }
    }
}

TEST_CASE("a partial path towards a sealed goal ends just outside its box") {
    const Slalom scene;
    Query query;
    for (PathOptions options : every_finder()) {
        const Path none = ask_path(query, *scene.world, scene.from, Slalom::sealed, options);
        CHECK(none.status == PathStatus::unreachable);
        CHECK(none.stats.expanded == 0);
        options.partial = true;
        const Path part = ask_path(query, *scene.world, scene.from, Slalom::sealed, options);
        CHECK(part.status == PathStatus::partial);
        REQUIRE(verifies(*scene.world, part));
        CHECK(distance(part.points.back(), Slalom::sealed) < 5.1);
    }
}

TEST_CASE("a volume forces its filter on the queries that start in it") {
    const Slalom scene;
    auto state = std::make_shared<detail::WorldState>(detail::Access::state(*scene.world));
    auto index = std::make_shared<detail::Index>(*state->index);
    index->filters.push_back({"classic", {{detail::find_path_setting("algorithm"), 1}}});
    index->filter_volumes.push_back({Bounds{scene.from, scene.from}.grown(2), 0, 0});
    state->index = index;
    const Snapshot world = detail::Access::snapshot(state);

    Query query;
    const Path forced = ask_path(query, world, scene.from, scene.to, {.algorithm = Algorithm::theta, .smooth = 2});
    CHECK(forced.forced_filter == "classic");
    CHECK(forced.points ==
          ask_path(query, *scene.world, scene.from, scene.to, {.algorithm = Algorithm::astar, .smooth = 2}).points);
    const Path back = ask_path(query, world, scene.to, scene.from, {});
    CHECK(back.forced_filter.empty());
    CHECK(back.points == ask_path(query, *scene.world, scene.to, scene.from, {}).points);
}

}  // namespace nav::test
