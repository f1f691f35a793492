#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <cmath>
#include <memory>
#include <stdexcept>

#include "bench-peers/peers/peers.h"

namespace nav::peers {
namespace {

void require_built(bool succeeded) {
    if (!succeeded) throw std::runtime_error("Recast could not build its mesh");
}

template <class T>
auto owned(T* made, void (*release)(T*)) {
    return std::unique_ptr<T, void (*)(T*)>(made, release);
}

struct Searcher {
    static constexpr int most_polygons = 2048;

    std::optional<double> find(const Point& from, const Point& to, bool drapes) {
        std::array<dtPolyRef, 2> ends{};
        std::array<std::array<float, 3>, 2> places{};
        for (std::size_t i = 0; i < 2; ++i) {
            const Point& given = i == 0 ? from : to;
            const std::array at{static_cast<float>(given[0]), static_cast<float>(given[1]),
                                static_cast<float>(given[2])};
            query.findNearestPoly(at.data(), reach.data(), &filter, &ends[i], places[i].data());
        }
        int polygons = 0;
        query.findPath(ends[0], ends[1], places[0].data(), places[1].data(), &filter, corridor.data(), &polygons,
                       most_polygons);
        if (polygons == 0 || corridor[polygons - 1] != ends[1]) return std::nullopt;
        int count = 0;
        query.findStraightPath(places[0].data(), places[1].data(), corridor.data(), polygons, corners.data(), nullptr,
                               entered.data(), &count, most_polygons, drapes ? DT_STRAIGHTPATH_ALL_CROSSINGS : 0);
        double length = 0;
        for (std::size_t i = 1; i < static_cast<std::size_t>(count); ++i) {
            if (drapes && entered[i] != 0) query.getPolyHeight(entered[i], &corners[3 * i], &corners[3 * i + 1]);
            length += rcVdist(&corners[3 * i - 3], &corners[3 * i]);
        }
        return length;
    }

    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    std::array<float, 3> reach{};
    std::array<dtPolyRef, most_polygons> corridor{};
    std::array<dtPolyRef, most_polygons> entered{};
    std::array<float, std::size_t{3} * most_polygons> corners{};
};

}  // namespace

/// The steps and the settings that the walker does not give are those of Recast's own demo.
NavigationMesh build_navigation_mesh(const IndexedMesh& mesh, const WalkerCase& walker) {
    const double start = thread_seconds();
    const auto vertices = static_cast<int>(mesh.coordinates.size() / 3);
    const auto triangles = static_cast<int>(mesh.corners.size() / 3);
    const auto size = static_cast<float>(walker.cell_size);
    const float level = size / 2;
    const auto height = static_cast<int>(std::ceil(walker.height / level));
    const auto climb = static_cast<int>(std::floor(walker.step / level));
    const auto radius = static_cast<int>(std::ceil(walker.radius / walker.cell_size - 1e-6));
    std::array<float, 3> low{};
    std::array<float, 3> high{};
    rcCalcBounds(mesh.coordinates.data(), vertices, low.data(), high.data());
    int width = 0;
    int depth = 0;
    rcCalcGridSize(low.data(), high.data(), size, &width, &depth);

    rcContext context(false);
    const auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
    const auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    const auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    std::vector<unsigned char> areas(triangles);
    rcMarkWalkableTriangles(&context, static_cast<float>(walker.slope), mesh.coordinates.data(), vertices,
                            mesh.corners.data(), triangles, areas.data());
    require_built(rcCreateHeightfield(&context, *field, width, depth, low.data(), high.data(), size, level) &&
                  rcRasterizeTriangles(&context, mesh.coordinates.data(), vertices, mesh.corners.data(), areas.data(),
                                       triangles, *field, climb));
    rcFilterLowHangingWalkableObstacles(&context, climb, *field);
    rcFilterLedgeSpans(&context, height, climb, *field);
    rcFilterWalkableLowHeightSpans(&context, height, *field);
    require_built(rcBuildCompactHeightfield(&context, height, climb, *field, *compact) &&
                  rcErodeWalkableArea(&context, radius, *compact) && rcBuildDistanceField(&context, *compact) &&
                  rcBuildRegions(&context, *compact, 0, 64, 400) &&
                  rcBuildContours(&context, *compact, 1.3F, 8 * radius, *contours) &&
                  rcBuildPolyMesh(&context, *contours, 6, *polygons) &&
                  rcBuildPolyMeshDetail(&context, *polygons, *compact, 6 * size, 2 * level, *detail));
    std::fill_n(polygons->flags, polygons->npolys, 1);

    dtNavMeshCreateParams given{};
    given.verts = polygons->verts;
    given.vertCount = polygons->nverts;
    given.polys = polygons->polys;
    given.polyAreas = polygons->areas;
    given.polyFlags = polygons->flags;
    given.polyCount = polygons->npolys;
    given.nvp = polygons->nvp;
    given.detailMeshes = detail->meshes;
    given.detailVerts = detail->verts;
    given.detailVertsCount = detail->nverts;
    given.detailTris = detail->tris;
    given.detailTriCount = detail->ntris;
    given.walkableHeight = static_cast<float>(walker.height);
    given.walkableRadius = static_cast<float>(walker.radius);
    given.walkableClimb = static_cast<float>(walker.step);
    rcVcopy(given.bmin, polygons->bmin);
    rcVcopy(given.bmax, polygons->bmax);
    given.cs = size;
    given.ch = level;
    given.buildBvTree = true;
    unsigned char* data = nullptr;
    int bytes = 0;
    const auto searcher = std::make_shared<Searcher>();
    require_built(dtCreateNavMeshData(&given, &data, &bytes) &&
                  dtStatusSucceed(searcher->mesh.init(data, bytes, DT_TILE_FREE_DATA)) &&
                  dtStatusSucceed(searcher->query.init(&searcher->mesh, 4096)));
    searcher->reach = {given.walkableRadius, given.walkableClimb, given.walkableRadius};
    return {thread_seconds() - start, static_cast<std::size_t>(bytes),
            [searcher](const Point& from, const Point& to) { return searcher->find(from, to, false); },
            [searcher](const Point& from, const Point& to) { return searcher->find(from, to, true); }};
}

}  // namespace nav::peers
