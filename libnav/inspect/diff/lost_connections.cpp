#include <algorithm>
#include <set>

#include "geometry/distance.h"
#include "inspect/diff/closures.h"
#include "inspect/explain/blockage.h"
#include "inspect/explain/separation.h"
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

/// A way that the groups do not show, because it leads in one direction or needs an ability.
struct GatedWay {
    /// These are free in both worlds.
    std::array<Voxel, 2> ends;
    std::string ability;
};

class LossFinder {
public:
    LossFinder(const WorldState& open, const WorldState& closed, std::span<const Closure> closures)
        : open_(open), closed_(closed), closures_(closures), open_groups_(open), closed_groups_(closed) {
        const auto add = [&](const Vec3& point) { marked_.push_back(in_lattice(point)); };
        for (const Entity& entity : closed.index->entities) add(entity.at);
        for (const LevelCheck& check : closed.index->checks)
            std::ranges::for_each(std::array{check.from, check.to}, add);
        for (const Link& link : closed.annotations->links) std::ranges::for_each(std::array{link.from, link.to}, add);
    }

    std::vector<ConnectionChange> run(const SpaceComparison& space) && {
        // The space is taken in the order of position, since the numbers of components depend on the order of loading.
        std::vector<CommonSpace> common;
        common.reserve(space.common.size());
        for (const auto& entry : space.common) common.push_back(entry.second);
        std::ranges::sort(common, {}, &CommonSpace::largest_box);
        for (const CommonSpace& part : common) remnant_at(part.largest_box.lo).space.add(part);

        std::map<std::uint32_t, std::vector<Remnant*>> by_open_group;
        for (auto& [groups, remnant] : remnants_) by_open_group[groups[0]].push_back(&remnant);
        std::erase_if(by_open_group, [](const auto& entry) { return entry.second.size() < 2; });
        if (!by_open_group.empty() || !open_.areas->plain() || !open_.link_edges.all().empty()) note_closures_beside();

        for (auto& entry : by_open_group) report_split(std::move(entry.second));
        std::ranges::stable_sort(lost_, {}, [](const ConnectionChange& one) {
            return std::array{one.to.x, one.to.y, one.to.z};
        });

        for (const Closure& closure : closures_) report_dropped_space(closure);
        report_links();
        report_medium_rules(common);
        if (closed_.agent.walk) add_limits();
        return std::move(lost_);
    }

private:
    [[nodiscard]] Vec3 in_world(const Voxel& voxel) const { return centre_of(voxel) * open_.agent.voxel_size; }
    [[nodiscard]] bool is_common(const Voxel& voxel) const {
        return open_.cells.is_free(voxel) && closed_.cells.is_free(voxel);
    }
    GroupPair groups_at(const Voxel& voxel) { return {open_groups_.group_at(voxel), closed_groups_.group_at(voxel)}; }

    [[nodiscard]] Voxel in_lattice(const Vec3& point) const { return voxel_at(point / open_.agent.voxel_size); }
    Remnant& remnant_at(const Voxel& voxel) { return remnants_[groups_at(voxel)]; }

    /// Each takes a search, so only the first few losses of a walker are measured.
    void add_limits() {
        constexpr std::size_t most_measured = 20;
        for (ConnectionChange& change : std::span(lost_).first(std::min(lost_.size(), most_measured))) {
            const std::array ends{in_lattice(change.from), in_lattice(change.to)};
            change.blockage = find_limit_between(closed_, ends[0], ends[1]);
            if (!change.blockage) change.blockage = find_limit_between(closed_, ends[1], ends[0]);
            if (change.blockage && change.blockers.empty()) change.blockers = change.blockage->blockers;
        }
    }

    void note_closures_beside() {
        for (std::size_t number = 0; number < closures_.size(); ++number) {
            const Vec3 middle = centre_of(bounds_of(closures_[number].hull));
            for (const Voxel& voxel : closures_[number].neighbours) {
                Voxel& kept = remnant_at(voxel).beside.try_emplace(number, voxel).first->second;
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
            const std::span larger = std::span(remnants).first(cut_off);
            ConnectionChange change = connection_between(larger, *remnants[cut_off]);
            reported_.insert(std::minmax(closed_groups_.group_at(in_lattice(change.from)),
                                         closed_groups_.group_at(in_lattice(change.to))));
            for (const LinkEdge& edge : open_.link_edges.all()) {
                if (!change.blockers.empty()) break;
                const std::array ends{remaining_at(edge.from), remaining_at(edge.to)};
                if (!ends[0] || !ends[1] || &remnant_at(*ends[1]) != remnants[cut_off] ||
                    std::ranges::count(larger, &remnant_at(*ends[0])) == 0)
                    continue;
                change = connection_by(edge, *ends[0], *ends[1]);
                break;
            }
            lost_.push_back(std::move(change));
        }
    }

    /// Finds where `cut_off` comes nearest to one of `larger` across what has closed.
    [[nodiscard]] ConnectionChange connection_between(std::span<Remnant* const> larger, const Remnant& cut_off) const {
        std::array ends{larger.front()->space.largest_box.middle(), cut_off.space.largest_box.middle()};
        std::set<std::size_t> between;
        std::pair least{true, Bounds::infinity};
        for (const auto& [own, to] : cut_off.beside) {
            for (const Remnant* remnant : larger) {
                for (const auto& [other, from] : remnant->beside) {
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
        return {open_.agent.name, in_world(ends[0]), in_world(ends[1]), blockers_of(between)};
    }

    [[nodiscard]] Voxel voxel_of(const Place& place) const {
        return voxel_at(nearest_in(bounds_of(open_.cells[place.box.slot].box(place.box.box)).grown(-0.5), place.at));
    }

    /// Returns the voxel of a place in the open world or, if that is buried, the nearest that is left around it.
    std::optional<Voxel> remaining_at(const Place& place) {
        const Voxel own = voxel_of(place);
        if (is_common(own)) return own;
        std::optional<Voxel> nearest;
        for (const Closure& closure : closures_) {
            if (!closure.hull.contains(own)) continue;
            for (const Voxel& voxel : closure.neighbours) {
                if (open_groups_.group_at(voxel) != open_groups_.group_at(own)) continue;
                if (!nearest || distance(centre_of(voxel), place.at) < distance(centre_of(*nearest), place.at))
                    nearest = voxel;
            }
        }
        return nearest;
    }

    /// Describes the loss of a link, given what is left at its ends.
    ConnectionChange connection_by(const LinkEdge& edge, const Voxel& from, const Voxel& to) {
        const Link& link = open_.link_of(edge);
        ConnectionChange change{open_.agent.name, edge.back ? link.to : link.from, edge.back ? link.from : link.to};
        change.link = link.name;
        for (const auto& [place, left, point] :
             {std::tuple(edge.from, from, &change.from), {edge.to, to, &change.to}}) {
            const Voxel own = voxel_of(place);
            if (own == left) continue;
            std::ranges::move(find_blockage(closed_, {&own, 1}, *point).blockers, std::back_inserter(change.blockers));
            *point = in_world(left);
        }
        return change;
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

    /// Whether the closed world has nothing in place of a way, and no loss between its ends has been reported.
    bool is_newly_lost(const GatedWay& way) {
        const std::array boxes{closed_.cells.box_at(way.ends[0]).value(), closed_.cells.box_at(way.ends[1]).value()};
        if (closed_.component_of(boxes[0]) == closed_.component_of(boxes[1])) return false;
        if (std::exchange(ability_, way.ability) != way.ability) travel_.begin(closed_, {.abilities = {way.ability}});
        reach_.flood(travel_, boxes[0]);
        return !reach_.contains(closed_.component_of(boxes[1])) &&
               reported_.insert(std::minmax(closed_groups_.group_at(way.ends[0]), closed_groups_.group_at(way.ends[1])))
                   .second;
    }

    void report_links() {
        for (const LinkEdge& edge : open_.link_edges.all()) {
            const Link& link = open_.link_of(edge);
            if (!link.one_way && link.ability.empty()) continue;
            const std::array ends{remaining_at(edge.from), remaining_at(edge.to)};
            if (ends[0] && ends[1] && is_newly_lost({{*ends[0], *ends[1]}, link.ability}))
                lost_.push_back(connection_by(edge, *ends[0], *ends[1]));
        }
    }

    /// Tries each border that a rule leads across, between the largest parts that are left on its two sides.
    void report_medium_rules(std::span<const CommonSpace> common) {
        std::map<std::uint32_t, const CommonSpace*> largest;
        const auto component_of = [&](const CommonSpace& part) {
            return open_.component_of(open_.cells.box_at(part.largest_box.lo).value());
        };
        for (const CommonSpace& part : common) {
            const CommonSpace*& kept = largest[component_of(part)];
            if (kept == nullptr || part.voxels > kept->voxels) kept = &part;
        }
        const auto medium_of = [&](AreaId area) { return open_.areas->mediums()[(*open_.areas)[area].medium]; };
        for (const CommonSpace& part : common) {
            if (largest[component_of(part)] != &part) continue;
            for (const Components::Border& border : open_.components.borders_of(component_of(part))) {
                const auto other = largest.find(border.to);
                if (other == largest.end()) continue;
                const std::array ends{part.largest_box.middle(), other->second->largest_box.middle()};
                const std::pair mediums{medium_of(border.from_area), medium_of(border.to_area)};
                for (const MediumRule& rule : open_.annotations->rules) {
                    const bool leads = mediums == std::pair(rule.from, rule.to) ||
                                       (!rule.one_way && mediums == std::pair(rule.to, rule.from));
                    if (!leads || (!rule.one_way && rule.ability.empty()) || !is_newly_lost({ends, rule.ability}))
                        continue;
                    lost_.push_back(connection_between(std::array{&remnant_at(ends[0])}, remnant_at(ends[1])));
                }
            }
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
    /// The ability that `travel_` was begun with, in the closed world.
    std::optional<std::string> ability_;
    Travel travel_;
    Reach reach_;
};

}  // namespace

std::vector<ConnectionChange> find_lost_connections(const WorldState& open, const WorldState& closed,
                                                    const SpaceComparison& space, std::span<const Closure> closures) {
    return LossFinder(open, closed, closures).run(space);
}

}  // namespace nav::detail
