#pragma once

#include "base/failure.h"
#include "support/catch.h"
#include "support/walking.h"
#include "support/worlds.h"

namespace nav::test {

using detail::unwrap;

/// Bakes a scene that runs along x with y up, after turning and shifting it at random. Every other seed has z up, and
/// two of three cut the level into sublevels through its middle.
struct WalkedCourse {
    WalkedCourse(const Triangles& scene, std::uint64_t seed, AgentProfile walker = guard_agent(),
                 const Annotations& annotations = {})
        : random(seed),
          turn{{}, {0, 1, 0}, seed % 5 == 0 ? 0 : random.between(0, 6.3)},
          shift(seed % 5 == 0 ? Vec3{} : random.point_in({{-9, -9, -9}, {9, 9, 9}})),
          agent(with_up(std::move(walker), seed % 2 == 1)),
          triangles(placed(scene)),
          world(bake_living_world(agent, volumes(seed % 3), triangles, annotations)) {}

    [[nodiscard]] Vec3 operator()(const Vec3& point) const {
        const Vec3 at = turn(point) + shift;
        return agent.walk->z_up ? Vec3{at.x, -at.z, at.y} : at;
    }

    /// A path that is found must keep the walker's promises.
    Path path(const Vec3& from, const Vec3& to, const PathOptions& options = {}) {
        Path found = unwrap(query.find_path(world.snapshot(), (*this)(from), (*this)(to), options));
        const std::string fault =
            found.status == PathStatus::found ? walking_fault(found, agent, triangles, footing) : "";
        if (!fault.empty()) FAIL_CHECK(fault);
        return found;
    }

    /// It must be the same in both directions.
    bool joins(const Vec3& a, const Vec3& b) {
        const PathStatus status = path(a, b).status;
        CHECK(path(b, a).status == status);
        CHECK((status == PathStatus::found || status == PathStatus::unreachable));
        return status == PathStatus::found;
    }

    Random random;
    Turn turn;
    Vec3 shift;
    AgentProfile agent;
    Triangles triangles;
    World world;
    Query query;
    Footing footing = Footing::straight_below;

private:
    static AgentProfile with_up(AgentProfile walker, bool z_up) {
        walker.walk->z_up = z_up;
        return walker;
    }

    [[nodiscard]] Triangles placed(Triangles scene) const {
        for (Triangle& one : scene) one = {(*this)(one.a), (*this)(one.b), (*this)(one.c)};
        return scene;
    }

    /// The cut is across x, across up, or not there.
    [[nodiscard]] std::vector<Bounds> volumes(std::uint64_t cut) const {
        Bounds all;
        for (const Triangle& one : triangles) {
            for (const Vec3& corner : {one.a, one.b, one.c}) all.add(corner);
        }
        all = all.grown(1);
        if (cut == 0) return {all};
        const int axis = cut == 1 ? 0 : (agent.walk->z_up ? 2 : 1);
        std::vector parts{all, all};
        parts[0].max[axis] = parts[1].min[axis] = (*this)({0.1, 0.21, 0})[axis];
        return parts;
    }
};

inline Triangles strip_through(const std::vector<Vec3>& profile, double width = 2.5) {
    Triangles scene;
    add_strip(scene, profile, width);
    return scene;
}

inline std::vector<std::string> actions_of(const Path& path) {
    std::vector<std::string> actions;
    actions.reserve(path.transitions.size());
    for (const PathTransition& step : path.transitions) actions.push_back(step.action);
    return actions;
}

}  // namespace nav::test
