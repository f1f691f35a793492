#pragma once

#include <algorithm>
#include <map>

#include <set>
#include "base/failure.h"
#include "inspect/verify/verify.h"
#include "nav/agents.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {

using detail::unwrap;
using EventKind = AgentEvent::Kind;

/// A crowd in a hall of three sublevels along x. Every move is checked against the triangles and the voxels.
struct Rig {
    static constexpr Vec3 west{4.5, 4.5, 8.5};
    static constexpr Vec3 east{85.5, 4.5, 8.5};

    explicit Rig(Triangles scene = {}, const CrowdOptions& options = {}, const Annotations& annotations = {})
        : triangles(std::move(scene)),
          chunks(bake_parts(unit_agent(),
                            {{{0, 0, 0}, {30, 24, 16}}, {{30, 0, 0}, {60, 24, 16}}, {{60, 0, 0}, {90, 24, 16}}},
                            triangles)),
          world(load_world(unit_agent(), chunks, annotations)),
          crowd(unwrap(Crowd::create(world.snapshot(), options))) {}

    /// Returns a wall across the hall, which is open above y = 16.
    static Triangles wall() {
        Triangles scene;
        add_wall(scene, {{45.3, -9, -9}, {45.3, 16, 40}});
        return scene;
    }

    AgentId add(const Vec3& at, double speed = 10) {
        ids.push_back(unwrap(crowd.add({.position = at, .speed = speed})));
        return ids.back();
    }
    AgentId send(const Vec3& from, const JourneyQuery& query, double speed = 10) {
        unwrap(crowd.go(add(from, speed), query));
        return ids.back();
    }
    const AgentView& operator[](AgentId id) const { return *crowd.agent(id); }

    void tick(double seconds = 0.1) {
        const Snapshot now = world.snapshot();
        std::vector<Vec3> before;
        before.reserve(ids.size());
        for (const AgentId id : ids) before.push_back((*this)[id].position);
        unwrap(crowd.tick(now, seconds));
        for (const AgentEvent& event : crowd.events()) ++seen[event.kind];
        for (std::size_t i = 0; i < ids.size(); ++i) {
            const AgentView& view = (*this)[ids[i]];
            if (view.speed == 0) continue;
            const std::array move{view.position - view.heading * (view.speed * seconds), view.position};
            if (view.action != nullptr && !winged.contains(ids[i])) FAIL("both a heading and an action");
            if (!rescues && distance(move[0], before[i]) > 1e-9) FAIL("a jump from " << before[i]);
            if (detail::verify_path(now, move)) FAIL("left free space from " << move[0] << " to " << move[1]);
        }
    }
    template <class Done>
    void run_until(const Done& done, int most_ticks = 600) {
        for (; most_ticks > 0 && !done(); --most_ticks) tick();
        REQUIRE(done());
    }
    [[nodiscard]] bool all_arrived() const {
        return std::ranges::all_of(ids, [&](AgentId id) { return (*this)[id].arrived(); });
    }
    void finish() {
        run_until([&] { return all_arrived(); });
    }
    void complete_actions() {
        for (const AgentId id : ids) {
            if ((*this)[id].action != nullptr) crowd.complete(*(*this)[id].action);
        }
    }
    ObstacleId block(const Bounds& box) {
        return unwrap(world.edit([&](Edit& edit) { return edit.block(Obstacle::box(box)); }));
    }

    Triangles triangles;
    std::vector<BakedChunk> chunks;
    World world;
    Crowd crowd;
    std::vector<AgentId> ids;
    /// These agents fly on during an action.
    std::set<AgentId> winged;
    std::map<EventKind, int> seen;
    /// Whether a tick may lift an agent out of blocked space.
    bool rescues = false;
};

}  // namespace nav::test
