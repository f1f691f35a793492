#include <algorithm>
#include <set>

#include "geometry/distance.h"
#include "inspect/diff/closures.h"
#include "inspect/explain/blockage.h"
#include "query/graph/travel.h"

namespace nav::detail {
namespace {

/// Numbers the sets of components that a traveller with no abilities can go between in both directions.
class MutualReach {
public:
    explicit MutualReach(const WorldState& world) : world_(world) { travel_.begin(world, {}); }

    /// The voxel must be free.
    std::uint32_t group_at(const Voxel& voxel) {
        const BoxRef box = world_.cells.box_at(voxel).value();
        const std::uint32_t component = world_.component_of(box);
        if (travel_.plain()) return component;
        const auto [entry, added] = groups_.try_emplace(component, component);
        if (!added) return entry->second;
        onwards_.flood(travel_, box);
        back_.flood(travel_, box, SearchDirection::backwards);
        for (const std::uint32_t other : onwards_.components()) {
            if (back_.contains(other)) groups_[other] = component;
        }
        return component;
    }

private:
    const WorldState& world_;
    Travel travel_;
    Reach onwards_;
    Reach back_;
    std::map<std::uint32_t, std::uint32_t> groups_;
};

/// A group of the open world, and one of the closed world.
using GroupPair = std::array<std::uint32_t, 2>;

/// What is left of a group of the open world in one group of the closed world.
struct Remnant {
    CommonSpace space;
    /// For each closure beside it, by position, the voxel of the remnant that is nearest to that closure's middle.
    std::map<std::size_t, Voxel> beside;
};

class LossFinder {
public:
    LossFinder(const WorldState& open, const WorldState& closed, std::span<const Closure> closures)
        : open_(open), closed_(closed), closures_(closures), open_groups_(open), closed_groups_(closed) {
        const auto add = [&](const Vec3& point) { marked_.push_back(voxel_at(point / open.agent.voxel_size)); };
        for (const Entity& entity : closed.index->entities) add(entity.at);
        for (const LevelCheck& check : closed.index->checks)
            std::ranges::for_each(std::array{check.from, check.to}, add);
        for (const Link& link : closed.index->annotations.links)
            std::ranges::for_each(std::array{link.from, link.to}, add);
    }

    std::vector<ConnectionChange> run(const SpaceComparison& space) && {
        // The space is taken in the order of position, since the numbers of components depend on the order of loading.
        std::vector<CommonSpace> common;
        common.reserve(space.common.size());
        for (const auto& entry : space.common) common.push_back(entry.second);
        std::ranges::sort(common, {}, &CommonSpace::largest_box);
        for (const CommonSpace& part : common) remnants_[groups_at(part.largest_box.lo)].space.add(part);

        std::map<std::uint32_t, std::vector<Remnant*>> by_open_group;
        for (auto& [groups, remnant] : remnants_) by_open_group[groups[0]].push_back(&remnant);
        std::erase_if(by_open_group, [](const auto& entry) { return entry.second.size() < 2; });
        if (!by_open_group.empty()) note_closures_beside();
        for (auto& entry : by_open_group) report_split(std::move(entry.second));
        std::ranges::stable_sort(lost_, {}, [](const ConnectionChange& one) {
            return std::array{one.to.x, one.to.y, one.to.z};
        });

        for (const Closure& closure : closures_) report_dropped_space(closure);
        report_links();
        return std::move(lost_);
    }

private:
    [[nodiscard]] Vec3 in_world(const Voxel& voxel) const { return centre_of(voxel) * open_.agent.voxel_size; }
    [[nodiscard]] bool is_common(const Voxel& voxel) const {
        return open_.cells.is_free(voxel) && closed_.cells.is_free(voxel);
    }
    GroupPair groups_at(const Voxel& voxel) { return {open_groups_.group_at(voxel), closed_groups_.group_at(voxel)}; }

    void note_closures_beside() {
        for (std::size_t number = 0; number < closures_.size(); ++number) {
            const Vec3 middle = centre_of(bounds_of(closures_[number].hull));
            for (const Voxel& voxel : closures_[number].neighbours) {
                Voxel& kept = remnants_[groups_at(voxel)].beside.try_emplace(number, voxel).first->second;
                if (distance(centre_of(voxel), middle) < distance(centre_of(kept), middle)) kept = voxel;
            }
        }
    }

    /// Whether a remnant is only the inside of a new object, or a crevice beside one, that the level makes no use of.
    bool is_of_no_use(const Remnant& remnant) {
        constexpr double largest_crevice = 64;
        const CommonSpace& space = remnant.space;
        const GroupPair groups = groups_at(space.largest_box.lo);
        const auto is_in = [&](const Voxel& voxel) {
            return space.hull.grown(2).contains(voxel) && is_common(voxel) && groups_at(voxel) == groups;
        };
        if (remnant.beside.empty() || std::ranges::any_of(marked_, is_in)) return false;
        const auto holds = [&](const auto& entry) {
            return closures_[entry.first].hull.grown(1).clipped(space.hull) == space.hull;
        };
        if (space.voxels <= largest_crevice && std::ranges::any_of(remnant.beside, holds)) return true;
        return inside_new_object(open_, closed_, in_world(space.largest_box.middle()));
    }

    /// Each remnant but the largest has lost its connection to the nearest larger one.
    void report_split(std::vector<Remnant*> remnants) {
        std::ranges::sort(remnants, std::greater(),
                          [](const Remnant* one) { return std::pair(one->space.voxels, one->space.largest_box); });
        std::erase_if(remnants, [&](const Remnant* one) { return is_of_no_use(*one); });
        for (std::size_t cut_off = 1; cut_off < remnants.size(); ++cut_off) {
            std::array ends{remnants.front()->space.largest_box.middle(),
                            remnants[cut_off]->space.largest_box.middle()};
            std::set<std::size_t> between;
            std::pair least{true, Bounds::infinity};
            for (const auto& [own, to] : remnants[cut_off]->beside) {
                for (const Remnant* larger : std::span(remnants).first(cut_off)) {
                    for (const auto& [other, from] : larger->beside) {
                        // The two faces of a thick wall are separate closures, with the same blockers.
                        if (!share_a_cause(own, other)) continue;
                        if (own == other) between.insert(own);
                        const std::pair rank{own != other, distance(centre_of(from), centre_of(to))};
                        if (rank >= least) continue;
                        least = rank;
                        ends = {from, to};
                        if (own != other) between = {own};
                    }
                }
            }
            lost_.push_back({open_.agent.name, in_world(ends[0]), in_world(ends[1]), blockers_of(between)});
            reported_.insert(std::minmax(closed_groups_.group_at(ends[0]), closed_groups_.group_at(ends[1])));
        }
    }

    [[nodiscard]] bool share_a_cause(std::size_t one, std::size_t other) const {
        const auto same = [](const Blocker& a, const Blocker& b) { return a.file == b.file && a.node == b.node; };
        const std::vector<Blocker>& own = closures_[one].described.blockage.blockers;
        return one == other ||
               std::ranges::find_first_of(own, closures_[other].described.blockage.blockers, same) != own.end();
    }

    [[nodiscard]] std::vector<Blocker> blockers_of(const std::set<std::size_t>& closures) const {
        std::vector<Blocker> all;
        std::set<std::pair<std::string, std::string>> seen;
        for (const std::size_t number : closures) {
            for (const Blocker& blocker : closures_[number].described.blockage.blockers) {
                if (seen.emplace(blocker.file, blocker.node).second) all.push_back(blocker);
            }
        }
        return all;
    }

    /// A bake with seeds drops a room that has been sealed, so the room is a part of the closure.
    void report_dropped_space(const Closure& closure) {
        if (closure.neighbours.empty()) return;
        constexpr std::size_t most_tried = 8;
        std::vector<VoxelBox> largest(std::min(closure.boxes.size(), most_tried));
        std::ranges::partial_sort_copy(closure.boxes, largest, [](const VoxelBox& a, const VoxelBox& b) {
            return std::pair(a.volume(), a) > std::pair(b.volume(), b);
        });
        for (const VoxelBox& box : largest) {
            const Voxel inside = box.middle();
            if (find_blockage(closed_, {&inside, 1}, in_world(inside)).cause != Blockage::Cause::unseeded) continue;
            const bool is_marked =
                std::ranges::any_of(marked_, [&](const Voxel& voxel) { return box.contains(voxel); });
            constexpr double largest_crevice = 8;
            if (!is_marked && (box.volume() <= largest_crevice || inside_new_object(open_, closed_, in_world(inside))))
                continue;
            const Voxel from = std::ranges::min(closure.neighbours, {}, [&](const Voxel& voxel) {
                return distance(centre_of(voxel), centre_of(inside));
            });
            lost_.push_back({open_.agent.name, in_world(from), in_world(inside), closure.described.blockage.blockers});
            return;
        }
    }

    /// The groups do not show a link that leads one way or needs an ability, so each of those is tried by itself.
    void report_links() {
        Travel travel;
        Reach reach;
        std::optional<std::string> ability;
        for (const LinkEdge& edge : open_.link_edges.all()) {
            const Link& link = open_.index->annotations.links[edge.link];
            const std::array ends{place_at(closed_.cells, edge.from.at), place_at(closed_.cells, edge.to.at)};
            if ((!link.one_way && link.ability.empty()) || !ends[0] || !ends[1]) continue;
            if (closed_.component_of(ends[0]->box) == closed_.component_of(ends[1]->box)) continue;
            if (std::exchange(ability, link.ability) != link.ability)
                travel.begin(closed_, {.abilities = {link.ability}});
            reach.flood(travel, ends[0]->box);
            if (reach.contains(closed_.component_of(ends[1]->box))) continue;
            const auto group_of = [&](int end) {
                return closed_groups_.group_at(closed_.cells[ends[end]->box.slot].box(ends[end]->box.box).lo);
            };
            if (!reported_.insert(std::minmax(group_of(0), group_of(1))).second) continue;
            lost_.push_back({open_.agent.name, edge.back ? link.to : link.from, edge.back ? link.from : link.to});
        }
    }

    const WorldState& open_;
    const WorldState& closed_;
    std::span<const Closure> closures_;
    MutualReach open_groups_;
    MutualReach closed_groups_;
    /// The voxels of the entities, of the links' ends and of the checks' points.
    std::vector<Voxel> marked_;
    std::map<GroupPair, Remnant> remnants_;
    /// The pairs of the closed world's groups that `lost_` has.
    std::set<std::pair<std::uint32_t, std::uint32_t>> reported_;
    std::vector<ConnectionChange> lost_;
};

}  // namespace

std::vector<ConnectionChange> find_lost_connections(const WorldState& open, const WorldState& closed,
                                                    const SpaceComparison& space, std::span<const Closure> closures) {
    return LossFinder(open, closed, closures).run(space);
}

}  // namespace nav::detail
