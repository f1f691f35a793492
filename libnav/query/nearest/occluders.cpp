#include "query/nearest/occluders.h"

namespace nav::detail {

Occluders::Occluders(const WorldState& world, const Vec3& eye)
    : world_(&world), eye_(eye), per_voxel_(1 / world.agent.voxel_size) {
    // A turret or a guard may carry an obstacle, and looks out of it.
    for (const PlacedObstacle& obstacle : *world.obstacles) {
        const bool holds_eye = obstacle.voxels().contains(voxel_at(eye)) && obstacle.solid().first_contact(eye, eye, 0);
        if (!holds_eye) obstacles_.push_back(&obstacle);
    }
    // A usual pick needs about this much, and then never has to copy its nodes or shadows to a larger block.
    nodes_.reserve(96);
    shadows_.reserve(384);
    branches_.reserve(32);
    waiting_.reserve(64);
    replant();
}

void Occluders::replant() {
    nodes_.clear();
    shadows_.clear();
    last_found_.reset();
    for (std::uint32_t i = 0; i < obstacles_.size(); ++i) {
        const Bounds box = obstacles_[i]->solid().bounds().grown(obstacles_[i]->solid().radius());
        Node& node = node_for_next({box.min - eye_, box.max - eye_}, i, Kind::obstacles, {});
        node.children[i % BoxBatch::capacity] = i;
        node.made = ~0U;
    }
    for (const auto& loaded : world_->chunks) {
        const Collision& collision = *loaded->collision;
        for (std::uint32_t page = 0; page < collision.page_count(); ++page)
            node_for_next(from_eye(collision.bounds_of_page(page)), page, Kind::pages, {&collision, page});
    }
    root_ = join_branches();
}

/// Adds a box of a series to the newest node, and returns that node. `position` counts along the series. At its start,
/// and whenever the node is full, a new node of this kind and source is begun.
Occluders::Node& Occluders::node_for_next(const Bounds& box, std::size_t position, Kind kind, const Source& source) {
    if (position % BoxBatch::capacity == 0) {
        branches_.push_back({{}, static_cast<std::uint32_t>(nodes_.size())});
        nodes_.emplace_back().kind = kind;
        nodes_.back().source = source;
    }
    branches_.back().bounds.add(box);
    nodes_.back().boxes.add(box);
    return nodes_.back();
}

/// Puts all the branches under one node, and returns its number. Neighbours in a file are near each other, so the
/// branches need no sorting.
std::uint32_t Occluders::join_branches() {
    if (branches_.empty()) nodes_.emplace_back();
    for (std::size_t first = 0, end = branches_.size(); end - first > 1; first = std::exchange(end, branches_.size())) {
        for (std::size_t i = 0; i < end - first; ++i) {
            const Branch branch = branches_[first + i];
            Node& node = node_for_next(branch.bounds, i, Kind::nodes, {});
            node.children[i % BoxBatch::capacity] = branch.node;
            node.made = ~0U;
        }
    }
    branches_.clear();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

std::uint32_t Occluders::add_page(const Source& source) {
    const PageCache::Page page = source.collision->page_at(source.page);
    for (std::uint32_t group = 0; group < page->groups.size(); ++group)
        node_for_next(from_eye(page->groups[group]), group, Kind::groups, {source.collision, source.page, group});
    return join_branches();
}

std::uint32_t Occluders::add_group(const Source& source) {
    static_assert(CollisionPage::group_size <= BoxBatch::capacity);
    Node& node = nodes_.emplace_back();
    node.kind = Kind::triangles;
    node.source = source;
    source.collision->for_each_in_group(*world_->absent_pieces, source.page, source.group,
                                        [&](const Triangle& t) { node.boxes.add(from_eye(bounds_of(t))); });
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

void Occluders::make_children(std::uint32_t number, std::uint32_t wanted) {
    const Source source = nodes_[number].source;
    const Kind kind = nodes_[number].kind;
    nodes_[number].made |= wanted;
    if (kind != Kind::triangles) {
        for (; wanted != 0; wanted &= wanted - 1) {
            const auto i = static_cast<std::uint32_t>(std::countr_zero(wanted));
            const std::uint32_t child = kind == Kind::pages
                                            ? add_page({source.collision, source.page + i})
                                            : add_group({source.collision, source.page, source.group + i});
            nodes_[number].children[i] = child;
        }
        return;
    }
    Node& node = nodes_[number];
    std::uint32_t next = 0;
    source.collision->for_each_in_group(*world_->absent_pieces, source.page, source.group, [&](const Triangle& t) {
        const std::uint32_t i = next++;
        if ((wanted >> i & 1) == 0) return;
        node.children[i] = static_cast<std::uint32_t>(shadows_.size());
        if (const std::optional<Shadow> shadow = Shadow::of({from_eye(t.a), from_eye(t.b), from_eye(t.c)})) {
            shadows_.push_back(*shadow);
        } else {
            node.hollow |= 1U << i;
        }
    });
}

}  // namespace nav::detail
