#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <memory>
#include <stdexcept>

#include "bench-peers/peers/peers.h"

namespace nav::peers {
namespace {

/// A crowd on a floor that is one square, from the origin to `side` along x and z.
struct Plaza {
    dtNavMesh mesh;
    dtCrowd crowd;
};

void require(bool succeeded) {
    if (!succeeded) throw std::runtime_error("Detour could not set up its crowd");
}

void lay_floor(dtNavMesh& mesh, float side, float radius) {
    constexpr unsigned short none = 0xffff;
    const std::array<unsigned short, 12> corners{0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
    const std::array<unsigned short, 8> polygon{0, 1, 2, 3, none, none, none, none};
    const unsigned short flags = 1;
    const unsigned char area = 0;
    dtNavMeshCreateParams floor{};
    floor.verts = corners.data();
    floor.vertCount = floor.nvp = 4;
    floor.polys = polygon.data();
    floor.polyFlags = &flags;
    floor.polyAreas = &area;
    floor.polyCount = 1;
    floor.bmax[0] = floor.bmax[2] = floor.cs = side;
    floor.bmax[1] = floor.ch = floor.walkableHeight = floor.walkableClimb = 1;
    floor.walkableRadius = radius;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&floor, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)));
}

std::array<float, 3> on_floor(const Point& point) {
    return {static_cast<float>(point[0]), 0, static_cast<float>(point[2])};
}

}  // namespace

CrowdTick detour_crowd(const CrowdCase& given) {
    const auto radius = static_cast<float>(CrowdCase::radius);
    const auto plaza = std::make_shared<Plaza>();
    lay_floor(plaza->mesh, static_cast<float>(given.size[0]), radius);
    dtCrowd& crowd = plaza->crowd;
    require(crowd.init(static_cast<int>(given.trips.size()), radius, &plaza->mesh));
    // These are the cheapest of the four settings of avoidance in Recast's demo.
    dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
    avoidance.velBias = 0.5F;
    avoidance.adaptiveDivs = 5;
    avoidance.adaptiveRings = 2;
    avoidance.adaptiveDepth = 1;
    crowd.setObstacleAvoidanceParams(0, &avoidance);

    dtCrowdAgentParams body{};
    body.radius = radius;
    body.height = 2 * radius;
    body.maxAcceleration = static_cast<float>(CrowdCase::acceleration);
    body.maxSpeed = static_cast<float>(CrowdCase::speed);
    body.collisionQueryRange = 12 * radius;
    body.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    for (const auto& [start, goal] : given.trips) {
        const int agent = crowd.addAgent(on_floor(start).data(), &body);
        require(agent >= 0 && crowd.getAgent(agent)->state == DT_CROWDAGENT_STATE_WALKING);
        require(crowd.requestMoveTarget(agent, crowd.getAgent(agent)->corridor.getFirstPoly(), on_floor(goal).data()));
    }
    return {[plaza] { plaza->crowd.update(static_cast<float>(CrowdCase::step), nullptr); },
            [plaza](std::size_t agent) {
                const float* at = plaza->crowd.getAgent(static_cast<int>(agent))->npos;
                return Point{at[0], at[1], at[2]};
            }};
}

}  // namespace nav::peers
