#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/disjoint_sets.h"
#include "world/graph/components.h"

namespace nav::detail {
namespace {

/// Region numbers are never reused, so past these limits the whole world is labelled again. The cost is spread over
/// many edits.
constexpr std::uint32_t spare_region_numbers = 4096;
constexpr std::size_t most_merged_labels = 1024;

/// The regions of some cells and their neighbours, grouped by whether they are connected through those cells alone.
class LocalGroups {
public:
    LocalGroups(const CellMap& cells, const Components& numbers, const AreaMap& areas, std::span<const Slot> slots)
        : numbers_(numbers) {
        for (const Slot slot : slots) {
            for (std::uint32_t region = 0; region < cells[slot].region_count(); ++region) index_of({slot, region});
        }
        inner_ = members_.size();
        for (const Slot slot : slots) {
            for (const RegionNeighbour& edge : cells[slot].region_neighbours) {
                if (!within_kind(cells, areas, cells[slot], edge)) continue;
                const std::uint32_t other = index_of({edge.other_slot, edge.other_region});
                sets_.join(index_of({slot, edge.region}), other);
            }
        }
    }

    [[nodiscard]] std::span<const RegionId> members() const { return members_; }
    [[nodiscard]] std::span<const RegionId> inner() const { return members().first(inner_); }
    [[nodiscard]] std::span<const RegionId> outer() const { return members().subspan(inner_); }
    /// A region that the cells do not touch is a group by itself.
    std::uint32_t group_of(const RegionId& ref) { return sets_.least_of(index_of(ref)); }

private:
    std::uint32_t index_of(const RegionId& ref) {
        const auto [entry, is_new] = indices_.try_emplace(numbers_.region_number(ref.slot, ref.region));
        if (is_new) {
            entry->second = sets_.add();
            members_.push_back(ref);
        }
        return entry->second;
    }

    const Components& numbers_;
    std::unordered_map<std::uint32_t, std::uint32_t> indices_;
    std::vector<RegionId> members_;
    std::size_t inner_ = 0;
    DisjointSets sets_{0};
};

/// Floods from several regions in turn, joining the floods that meet, until one is left (Even and Shiloach, "An On-Line
/// Edge-Deletion Problem", 1981). A flood that runs out of regions before then has found a whole component.
class FloodRace {
public:
    FloodRace(const CellMap& cells, const Components& numbers, const AreaMap& areas)
        : cells_(cells), numbers_(numbers), areas_(areas) {}

    std::vector<std::vector<RegionId>> cut_off(std::span<const RegionId> seeds) && {
        for (const RegionId& seed : seeds) {
            const auto flood = static_cast<std::uint32_t>(floods_.size());
            if (!owner_.try_emplace(numbers_.region_number(seed.slot, seed.region), flood).second) continue;
            running_.push_back(joined_.add());
            floods_.push_back({{seed}});
        }
        std::vector<std::vector<RegionId>> components;
        for (std::size_t turn = 0; running_.size() > 1; ++turn) {
            const std::uint32_t flood = running_[turn % running_.size()];
            if (floods_[flood].done < floods_[flood].regions.size()) {
                spread(flood);
            } else {
                components.push_back(std::move(floods_[flood].regions));
                std::erase(running_, flood);
            }
        }
        return components;
    }

private:
    struct Flood {
        std::vector<RegionId> regions;
        std::size_t done = 0;
    };

    void spread(std::uint32_t flood) {
        const RegionId here = floods_[flood].regions[floods_[flood].done++];
        const Cell& cell = cells_[here.slot];
        for (const RegionNeighbour& edge : cell.neighbours_of_region(here.region)) {
            if (!within_kind(cells_, areas_, cell, edge)) continue;
            const auto [entry, is_new] =
                owner_.try_emplace(numbers_.region_number(edge.other_slot, edge.other_region), flood);
            if (is_new) floods_[flood].regions.push_back({edge.other_slot, edge.other_region});
            const std::uint32_t other = joined_.least_of(entry->second);
            if (other != flood) flood = join(std::min(flood, other), std::max(flood, other));
        }
    }

    std::uint32_t join(std::uint32_t kept, std::uint32_t gone) {
        Flood& into = floods_[kept];
        const Flood from = std::move(floods_[gone]);
        const auto waiting = from.regions.begin() + static_cast<std::ptrdiff_t>(from.done);
        into.regions.insert(into.regions.begin(), from.regions.begin(), waiting);
        into.regions.insert(into.regions.end(), waiting, from.regions.end());
        into.done += from.done;
        joined_.join(kept, gone);
        std::erase(running_, gone);
        return kept;
    }

    const CellMap& cells_;
    const Components& numbers_;
    const AreaMap& areas_;
    std::vector<Flood> floods_;
    std::vector<std::uint32_t> running_;
    std::unordered_map<std::uint32_t, std::uint32_t> owner_;
    DisjointSets joined_{0};
};

}  // namespace

/// The steps of `Components::update`.
class ComponentUpdate {
public:
    ComponentUpdate(Components& components, const CellMap& cells, const AreaMap& areas)
        : components_(components), cells_(cells), areas_(areas) {}

    void number(std::span<const Slot> added) {
        components_.first_region_.grow_to(cells_.slot_limit());
        for (const Slot slot : added) {
            const std::uint32_t first = components_.region_limit();
            components_.first_region_.writable(slot) = first;
            components_.label_.grow_to(first + cells_[slot].region_count());
            for (std::uint32_t region = 0; region < cells_[slot].region_count(); ++region) set({slot, region}, none);
        }
    }

    /// A component can only have come apart where regions that the old cells joined are not joined by the new ones.
    void split(LocalGroups& before, LocalGroups& after) {
        std::map<std::uint32_t, std::vector<RegionId>> doubtful;
        std::unordered_map<std::uint32_t, RegionId> first_of_group;
        for (const RegionId& ref : before.outer()) {
            const RegionId first = first_of_group.try_emplace(before.group_of(ref), ref).first->second;
            if (after.group_of(first) == after.group_of(ref)) continue;
            std::vector<RegionId>& seeds = doubtful[components_.of(ref.slot, ref.region)];
            seeds.insert(seeds.end(), {first, ref});
        }
        for (const auto& [label, seeds] : doubtful) {
            for (const std::vector<RegionId>& part : FloodRace(cells_, components_, areas_).cut_off(seeds)) {
                for (const RegionId& ref : part) set(ref, components_.limit_);
                ++components_.limit_;
            }
        }
    }

    void join(LocalGroups& after) {
        std::unordered_map<std::uint32_t, std::uint32_t> label_of_group;
        for (const RegionId& ref : after.members()) {
            const std::uint32_t label = components_.of(ref.slot, ref.region);
            if (label != none) merge(label, label_of_group.try_emplace(after.group_of(ref), label).first->second);
        }
        for (const RegionId& ref : after.inner()) {
            const auto [entry, is_new] = label_of_group.try_emplace(after.group_of(ref), components_.limit_);
            components_.limit_ += is_new ? 1 : 0;
            set(ref, entry->second);
        }
    }

    void update_borders(const CellChanges& changes) {
        if (areas_.plain() && components_.border_cells_.empty()) return;
        const std::unordered_set<Slot> removed(changes.removed.begin(), changes.removed.end());
        std::erase_if(components_.border_cells_, [&](Slot slot) { return removed.contains(slot); });
        for (const Slot slot : changes.added) {
            const auto within = [&](const RegionNeighbour& edge) {
                return within_kind(cells_, areas_, cells_[slot], edge);
            };
            if (!std::ranges::all_of(cells_[slot].region_neighbours, within)) components_.border_cells_.push_back(slot);
        }
        components_.find_borders(cells_, areas_);
    }

private:
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

    void set(const RegionId& ref, std::uint32_t label) {
        components_.label_.writable(components_.region_number(ref.slot, ref.region)) = label;
    }

    void merge(std::uint32_t a, std::uint32_t b) {
        const std::pair<std::uint32_t, std::uint32_t> labels =
            std::minmax({components_.resolve(a), components_.resolve(b)});
        const auto [kept, gone] = labels;
        if (kept == gone) return;
        auto& merged = components_.merged_;
        for (auto& entry : merged) entry.second = entry.second == gone ? kept : entry.second;
        merged.insert(std::lower_bound(merged.begin(), merged.end(), std::pair(gone, 0U)), {gone, kept});
    }

    Components& components_;
    const CellMap& cells_;
    const AreaMap& areas_;
};

void Components::update(const CellMap& before, const AreaMap& areas_before, const CellMap& after, const AreaMap& areas,
                        const CellChanges& changes) {
    std::uint32_t changed_regions = 0;
    for (const Slot slot : changes.removed) changed_regions += before[slot].region_count();
    region_count_ -= changed_regions;
    const std::uint32_t kept_regions = region_count_;
    for (const Slot slot : changes.added) region_count_ += after[slot].region_count();
    changed_regions += region_count_ - kept_regions;
    // An update costs about ten times as much for each region.
    if (10 * changed_regions >= kept_regions || region_limit() > 2 * region_count_ + spare_region_numbers ||
        merged_.size() > most_merged_labels) {
        *this = Components(after, areas);
        return;
    }
    is_fresh_ = false;
    // After it is made, `old_groups` is asked only about regions whose numbers do not change.
    LocalGroups old_groups(before, *this, areas_before, changes.removed);
    ComponentUpdate update(*this, after, areas);
    update.number(changes.added);
    LocalGroups new_groups(after, *this, areas, changes.added);
    update.split(old_groups, new_groups);
    update.join(new_groups);
    update.update_borders(changes);
}

}  // namespace nav::detail
