#include <octomap/OcTree.h>

#include <memory>
#include <sstream>

#include "bench-peers/peers/peers.h"

namespace nav::peers {
namespace {

octomap::point3d to_octomap(const Point& p) {
    return {static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])};
}

}  // namespace

OctoMap build_octomap(std::span<const GridIndex> blocked) {
    const auto tree = std::make_shared<octomap::OcTree>(1.0);
    for (const GridIndex& v : blocked) tree->updateNode(to_octomap({v[0] + 0.5, v[1] + 0.5, v[2] + 0.5}), true, true);
    tree->updateInnerOccupancy();
    tree->toMaxLikelihood();
    tree->prune();
    std::ostringstream file(std::ios::binary);
    tree->writeBinaryConst(file);

    const auto hits = [tree](const Point& from, const Point& to) {
        const octomap::point3d along = to_octomap(to) - to_octomap(from);
        constexpr bool unknown_is_free = true;
        octomap::point3d end;
        return tree->castRay(to_octomap(from), along, end, unknown_is_free, along.norm());
    };
    return {tree->memoryUsage(), file.str().size(), hits};
}

}  // namespace nav::peers
