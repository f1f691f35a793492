#include "agents/steering/safe_velocity.h"

#include "geometry/distance.h"
#include "world/graph/ray.h"

namespace nav::detail {
namespace {

/// Returns how much of an offset is within all the fences.
double share_within(const Vec3& offset, std::span<const Fence> fences) {
    double share = 1;
    for (const auto& [towards, room] : fences) {
        if (dot(towards, offset) > room) share = std::min(share, room / dot(towards, offset));
    }
    return share;
}

/// Slides an offset along the fences that it passes, and then shortens it until it is within them all.
Vec3 within_fences(Vec3 offset, std::span<const Fence> fences) {
    for (int round = 0; round < 4; ++round) {
        bool slid = false;
        for (const auto& [towards, room] : fences) {
            const double beyond = dot(towards, offset) - room;
            if (beyond <= 0) continue;
            // Sliding a little too far lets the next fence's slide stay within this one.
            offset = offset - towards * (beyond * 1.05);
            slid = true;
        }
        if (!slid) return offset;
    }
    return offset * (share_within(offset, fences) * 0.999);
}

/// Returns the face of the voxel, or the border of the area, that stops the line from the agent to `offset`.
Fence wall_ahead(const Agent& agent, const Vec3& offset) {
    const double size = agent.space->voxel_size();
    const Vec3 from = agent.view.position / size;
    const Vec3 line = offset / size;
    Stretch open{0, first_obstruction(agent.space->state().cells, from, from + line).value_or(1)};
    const auto is_allowed = [&](double share) {
        return agent.space->cost(agent, agent.view.position, agent.view.position + offset * share) != Travel::forbidden;
    };
    for (int halvings = is_allowed(open.to) ? 0 : 20; halvings > 0; --halvings) {
        const double middle = (open.from + open.to) / 2;
        (is_allowed(middle) ? open.from : open.to) = middle;
    }
    const Vec3 hit = from + line * open.to;
    // In a corner the point lies on several planes, and the wall is one that stops a move along its own axis.
    const Vec3 before = from + line * std::max(0.0, open.to - inset / length(line));
    const int axis = std::ranges::min({0, 1, 2}, {}, [&](int one) {
        if (line[one] == 0) return 1.0;
        const double off_plane = std::abs(hit[one] - std::round(hit[one]));
        Vec3 beyond = before;
        beyond[one] += std::copysign(8 * inset, line[one]);
        return off_plane < inset && first_obstruction(agent.space->state().cells, before, beyond) ? -1 : off_plane;
    });
    Fence wall{{}, std::max(0.0, std::abs(line[axis]) * open.to - inset) * size};
    wall.towards[axis] = line[axis] < 0 ? -1 : 1;
    return wall;
}

}  // namespace

Vec3 safe_velocity(const Agent& agent, const Vec3& wish, double seconds, std::vector<Fence>& fences) {
    const Body& body = *agent.body;
    const Vec3& at = agent.view.position;
    const auto is_clear = [&](const Vec3& offset) { return agent.space->can_fly(agent, at, at + offset); };
    const std::size_t neighbours = fences.size();
    const Vec3 wished = stopping_offset(wish, body.acceleration, seconds);
    Vec3 wanted = wished;
    // A fast body slides off its line for a neighbour that is too far away to be sent aside. Beside a wall, that can
    // take it out of sight of its waypoint again and again. So one that has been held up goes straight, and slowly.
    if (const double share = body.herds_for > 0 ? share_within(wished, fences) : 1;
        share < 1 && share * length(wished) > agent.radius() / 5)
        wanted = wished * (share * 0.999);
    Vec3 offset = within_fences(wanted, fences);
    for (int walls = 0; walls < 3 && offset != Vec3{} && !is_clear(offset); ++walls) {
        fences.push_back(wall_ahead(agent, offset));
        offset = within_fences(wanted, fences);
    }
    Vec3 aim = wish;
    if (offset != wished)
        aim = offset * (2 / (seconds + std::sqrt(seconds * seconds + 2 * length(offset) / body.acceleration)));
    if (length(aim) > agent.top_speed) aim = aim * (agent.top_speed / length(aim));

    const double change = body.acceleration * seconds;
    const auto towards = [&](const Vec3& velocity) {
        const double needed = distance(body.velocity, velocity);
        return needed <= change ? velocity : lerp(body.velocity, velocity, change / needed);
    };
    const Vec3 steered = towards(aim);
    const Vec3 braked = towards({});
    for (const double share : {1.0, 0.6, 0.25}) {
        const Vec3 velocity = share == 1 ? steered : lerp(braked, steered, share);
        const Vec3 stop = stopping_offset(velocity, body.acceleration, seconds);
        const auto is_within = [&](const Fence& fence) { return dot(fence.towards, stop) <= fence.room; };
        if (std::ranges::all_of(std::span(fences).first(neighbours), is_within) && is_clear(stop)) return velocity;
    }
    return braked;
}

}  // namespace nav::detail
