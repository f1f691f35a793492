#include "base/failure.h"
#include "nav/async.h"
#include "nav/entities.h"
#include "nav/flow_field.h"
#include "nav/follower.h"
#include "nav/needs.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

using detail::unwrap;

/// One level before and after a wall was built across half of it. Both worlds have the same revision.
struct Rebake {
    Rebake() { REQUIRE(before.revision() == after.revision()); }

    static Triangles wall() {
        Triangles triangles;
        add_box(triangles, {{15, -1, -1}, {16, 17, 10}});
        return triangles;
    }

    Bounds room{{0, 0, 0}, {32, 16, 16}};
    Vec3 from{2, 8, 4};
    Vec3 to{30, 8, 4};
    Snapshot before = bake_world(unit_agent(), {room}, {});
    Snapshot after = bake_world(unit_agent(), {room}, wall());
};

TEST_CASE_METHOD(Rebake, "every kind of answer is stale in a world that was opened again") {
    Query query;
    World living = bake_living_world(unit_agent(), {room}, {});
    unwrap(living.edit([&](Edit& edit) { edit.add_entity({.at = to}); }));
    const Snapshot now = living.snapshot();
    const AbstractPath route = unwrap(query.find_abstract_path(now, from, to));
    for (const Path& path :
         {unwrap(query.find_path(now, from, to)), unwrap(query.find_path(now, from, {99, 0, 0})),
          unwrap(query.refine_leg(now, route, 0)), unwrap(PathService(1).refine(now, route).path.get()),
          unwrap(EntityQuery().nearest(now, from, {.with_paths = true})).entities.at(0).path}) {
        CHECK(!path.stale(now));
        CHECK(path.stale(after));
    }
    CHECK(unwrap(FlowField::create(before, to)).stale(after));
}

TEST_CASE_METHOD(Rebake, "a path that the game saved and filled in again is tested by its segments") {
    Path saved;
    saved.status = PathStatus::found;
    saved.points = {from, to};
    saved.revision = before.revision();
    CHECK(!saved.stale(before));
    CHECK(saved.stale(after));
}

TEST_CASE_METHOD(Rebake, "a follower goes round a wall that a rebake has put across its path") {
    Query query;
    Follower follower(from, {.speed = 1});
    follower.set_target(to);
    unwrap(follower.advance(before, query, 2));
    const Vec3 turned_at = follower.position();
    unwrap(follower.advance(after, query, 100));
    CHECK(follower.arrived());
    check_clear_path(follower.path(), turned_at, to, after, wall());
}

TEST_CASE("an enumerator out of range is named unknown") {
    const auto name_of = []<class Enum>(Enum) {
        std::uint8_t stored = 200;
        return to_string(static_cast<Enum>(stored));
    };
    CHECK(name_of(PathStatus{}) == "unknown");
    CHECK(name_of(ErrorCode{}) == "unknown");
    CHECK(name_of(JourneyState{}) == "unknown");
    CHECK(name_of(AgentEvent::Kind{}) == "unknown");
    CHECK(name_of(NeedOutcome{}) == "unknown");
}

}  // namespace
}  // namespace nav::test
