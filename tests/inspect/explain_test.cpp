#include "nav/explain.h"

#include "inspect/archive.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

TEST_CASE("explain_point names the file and the node that block a point") {
    const Snapshot day = open_stored({.load_set = "day"});
    const PointReport wall = unwrap(explain_point(day, {30.2, 8, 8}));
    CHECK(wall.state == PointReport::State::blocked);
    CHECK(wall.sublevels == std::vector<std::string>{"hall"});
    CHECK(wall.blockage.value().cause == Blockage::Cause::geometry);
    CHECK(wall.blockage->blockers.at(0).file == "hall.obj");
    CHECK(wall.blockage->blockers.at(0).node == "Wall");
    CHECK(!wall.blockage->by_obstacle);
    CHECK(!wall.lacks_collision);

    CHECK(unwrap(explain_point(day, {20, 4, 8})).blockage.value().by_obstacle);
    CHECK(unwrap(explain_point(day, {4, 4, 8})).state == PointReport::State::free);
    CHECK(unwrap(explain_point(day, {1e5, 0, 0})).state == PointReport::State::outside);
    CHECK(explain_point(day, {Bounds::infinity, 0, 0}).error().code == ErrorCode::invalid_argument);

    const PointReport bare = unwrap(explain_point(open_stored({.load_set = "day", .collision = false}), {30.2, 8, 8}));
    CHECK(bare.blockage.value().cause == Blockage::Cause::unknown);
    CHECK(bare.lacks_collision);
}

TEST_CASE("explain_path finds barriers and the missing variant in a world from a file source") {
    const Snapshot night = open_stored({.load_set = "night"});
    const Explanation shut = unwrap(explain_path(night, {76, 12, 8}, {100, 4, 4}));
    CHECK(shut.separated);
    REQUIRE(shut.barriers.size() == 1);
    CHECK(shut.barriers[0].kind == Barrier::Kind::link_off);
    CHECK(shut.barriers[0].name == "hatch");

    const Snapshot hall = open_stored({.sublevels = std::vector<std::string>{"hall"}});
    const Explanation unloaded = unwrap(explain_path(hall, {76, 12, 8}, {100, 4, 4}));
    CHECK(unloaded.status == PathStatus::not_loaded);
    CHECK(unloaded.to.state == PointReport::State::not_loaded);
    CHECK(unloaded.joined_by == std::vector<std::string>{"gate-open", "yard"});
    CHECK(unwrap(explain_path(hall, {76, 12, 8}, {100, 4, 4}, {.thorough = false})).joined_by.empty());
}

TEST_CASE("explain_path finds the gap in a world that has no source") {
    Triangles wall;
    add_wall(wall, {{8, 0, 0}, {8, 8, 8}});
    const Snapshot world = bake_world(unit_agent(), {{{0, 0, 0}, {16, 8, 8}}}, wall);
    const Explanation parted = unwrap(explain_path(world, {7.8, 4, 4}, {14, 4, 4}));
    CHECK(parted.status == PathStatus::unreachable);
    CHECK(parted.from.snapped_to.value().x == Approx(7).margin(0.01));
    CHECK(!parted.to.snapped_to);
    REQUIRE(parted.gaps.size() == 1);
    CHECK(distance(parted.gaps[0].from, parted.gaps[0].to) == 3);
    CHECK(parted.gaps[0].blockage.cause == Blockage::Cause::geometry);
    CHECK(parted.joined_by.empty());
}

TEST_CASE("explain_path says why a traveller may not use an end") {
    const Snapshot day = open_stored({.load_set = "day"});
    const auto ends_for = [&](const Traveller& traveller) {
        return unwrap(explain_path(day, {44, 12, 8}, {38, 12, 8}, {.snap = 0, .traveller = traveller}));
    };
    const Explanation excluded = ends_for({.exclude_areas = {"draught"}});
    CHECK(!excluded.from.restriction);
    CHECK(excluded.to.restriction.value().name == "draught");
    CHECK(excluded.barriers.at(0).kind == Barrier::Kind::area);
    CHECK(ends_for({.medium = "water"}).from.restriction.value().kind == Restriction::Kind::start_medium);
    CHECK(ends_for({.mediums = {"water"}}).to.restriction.value().kind == Restriction::Kind::medium);
}

TEST_CASE("run_check judges a manifest's checks, and explains a failure") {
    for (WorldContents::Check check : unwrap(read_contents(StoredArchive())).checks) {
        const Snapshot world = open_stored({.load_set = check.load_set});
        CHECK(unwrap(run_check(world, check)).passed);
        check.connect = !check.connect;
        CHECK(!unwrap(run_check(world, check)).passed);
    }
    const Snapshot day = open_stored({.load_set = "day"});
    CHECK(!unwrap(run_check(day, {.from = {4, 4, 8}, .to = {9, 4, 8}, .max_length = 4})).passed);
    const WorldContents::Check buried{.from = {4, 4, 8}, .to = {29.8, 8, 8}};
    const CheckOutcome outcome = unwrap(run_check(day, buried));
    CHECK(!outcome.passed);
    CHECK(outcome.explanation.to.blockage.value().blockers.at(0).node == "Wall");
    CHECK(unwrap(run_check(day, buried, {.snap = 3})).passed);
    CHECK(run_check(day, {.filter = "nothing"}).error().code == ErrorCode::unknown_name);
}

}  // namespace
}  // namespace nav::test
