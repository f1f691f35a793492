#include "world/graph/area_map.h"

#include <map>
#include <tuple>

#include "base/bytes.h"
#include "base/failure.h"
#include "format/annotations.h"
#include "geometry/morton.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

// When n modifiers cross one another, the numbers of pieces and areas grow with the cube of n.
constexpr std::size_t most_modifiers = 32'768;
constexpr std::size_t most_area_pieces = 131'072;
constexpr std::size_t most_areas = 4096;
constexpr std::size_t most_mediums = 256;

void limit_modifiers(std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit)
        fail(ErrorCode::limit_exceeded, "the world's modifiers make more than {} {}; use fewer, or let fewer overlap",
             limit, what);
}

std::uint32_t position_of(const std::string& name, std::vector<std::string>& names) {
    const auto position = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
    if (position == names.size()) names.push_back(name);
    return position;
}

std::vector<std::string> first_mediums_of(const AgentProfile& agent) {
    std::vector<std::string> mediums;
    if (!keeps_to_ground(agent)) mediums.emplace_back(default_medium);
    if (agent.walk) mediums.emplace_back(ground_medium);
    return mediums;
}

/// Takes `hole` out of each box. `spare` is scratch memory.
void subtract_from_all(std::vector<VoxelBox>& boxes, const VoxelBox& hole, std::vector<VoxelBox>& spare) {
    spare.clear();
    for (const VoxelBox& box : boxes) subtract(box, hole, spare);
    boxes.swap(spare);
}

/// Cuts the pieces at the borders of `volume`, and fills the rest of it with new ones. `change(area)` gives the area of
/// each part within it.
template <class Change>
void overlay(std::vector<AreaMap::Piece>& pieces, const VoxelBox& volume, const Change& change) {
    // A modifier's names are registered even when it holds no voxel, so that they are the same for every agent.
    const AreaId over_air = change(0);
    if (volume.empty()) return;
    std::vector<VoxelBox> bare{volume};
    std::vector<VoxelBox> rest;
    for (std::size_t i = 0, count = pieces.size(); i < count; ++i) {
        const AreaMap::Piece old = pieces[i];
        if (!old.box.overlaps(volume)) continue;
        subtract_from_all(bare, old.box, rest);
        rest.clear();
        subtract(old.box, volume, rest);
        for (const VoxelBox& box : rest) pieces.push_back({box, old.area});
        pieces[i] = {old.box.clipped(volume), change(old.area)};
        limit_modifiers(pieces.size() + bare.size(), most_area_pieces, "pieces");
    }
    for (const VoxelBox& box : bare) pieces.push_back({box, over_air});
}

/// Returns for each box whether it overlaps another.
std::vector<bool> overlapping(std::span<const VoxelBox> boxes) {
    VoxelBox hull;
    for (const VoxelBox& box : boxes) hull = hull.joined(box);
    const int axis = hull.longest_axis();
    std::vector<std::pair<std::int32_t, std::uint32_t>> starts;
    starts.reserve(boxes.size());
    for (std::uint32_t i = 0; i < boxes.size(); ++i) starts.emplace_back(boxes[i].lo[axis], i);
    std::ranges::sort(starts);
    std::vector<bool> overlaps(boxes.size());
    for (auto one = starts.begin(); one != starts.end(); ++one) {
        const VoxelBox& box = boxes[one->second];
        for (auto other = one + 1; other != starts.end() && other->first < box.hi[axis]; ++other) {
            if (box.overlaps(boxes[other->second])) overlaps[one->second] = overlaps[other->second] = true;
        }
    }
    return overlaps;
}

}  // namespace

/// A modifier applies to a walker whose body reaches into it. A flat one is made as high as the feet can be above it.
VoxelBox voxels_of(const Modifier& modifier, const AgentProfile& agent, bool z_up) {
    const int up = z_up ? 2 : 1;
    Bounds volume = modifier.volume;
    if (agent.walk) {
        volume.max[up] = std::max(volume.max[up], volume.min[up] + 2 * agent.walk->step);
        volume.min[up] -= agent.walk->height;
        // The ground ends up to two voxels short of a bank, and a swimmer must get from there into the water.
        if (agent.walk->swims && !modifier.medium.empty() && !modifier.whole_body) {
            const double top = volume.max[up];
            volume = volume.grown(2.5 * agent.voxel_size);
            volume.max[up] = top + 1.5 * agent.voxel_size;
        }
    }
    if (modifier.whole_body) volume.max[up] -= body_axis_of(agent).high[up] + agent.radius + agent.voxel_size / 2;
    return voxels_in(volume, agent.voxel_size);
}

AreaMap::AreaMap(std::span<const Modifier> modifiers, const AgentProfile& agent, bool z_up, const AreaMap* earlier)
    : areas_(1), mediums_(earlier != nullptr ? earlier->mediums_ : first_mediums_of(agent)) {
    // Only the bake says where a walker's ground is, so these two names just undo another medium.
    std::vector<Modifier> renamed(modifiers.begin(), agent.walk ? modifiers.end() : modifiers.begin());
    for (Modifier& modifier : renamed) {
        if (modifier.medium == default_medium || modifier.medium == ground_medium) modifier.medium = mediums_.front();
    }
    if (agent.walk) modifiers = renamed;
    const VoxelBox lattice = VoxelBox::cube(root_origin, 1 << root_shift);
    limit_modifiers(modifiers.size(), most_modifiers, "boxes");
    volumes_.reserve(modifiers.size());
    for (const Modifier& modifier : modifiers) volumes_.push_back(voxels_of(modifier, agent, z_up).clipped(lattice));
    const std::vector<bool> meets_another = overlapping(volumes_);
    std::vector<Piece> lone;
    std::size_t overlaps = 0;
    for (std::size_t i = 0; i < modifiers.size(); ++i) {
        const VoxelBox& volume = volumes_[i];
        if (!meets_another[i] && !volume.empty()) {
            lone.push_back({volume, modified(0, modifiers[i])});
            continue;
        }
        overlaps += std::ranges::count_if(pieces_, [&](const Piece& piece) { return piece.box.overlaps(volume); });
        limit_modifiers(overlaps, most_area_pieces, "overlaps");
        overlay(pieces_, volume, [&](AreaId area) { return modified(area, modifiers[i]); });
    }
    pieces_.insert(pieces_.end(), lone.begin(), lone.end());
    limit_modifiers(pieces_.size(), most_area_pieces, "pieces");
    // Costs are clamped only at the end, so that the order of the modifiers does not matter.
    for (Area& area : areas_) area.cost = std::clamp(area.cost, 0.01, 1e6);
    if (agent.walk && !keeps_to_ground(agent)) add_ground_areas();
    renumber(earlier);
    std::erase_if(pieces_, [](const Piece& piece) { return piece.area == 0; });
    pieces_.shrink_to_fit();
    hulls_.resize(pieces_.size());
    build_tree(0, pieces_.size());
}

void AreaMap::add_ground_areas() {
    const Modifier ground{.medium = std::string(ground_medium)};
    for (AreaId area = 0; area < areas_.size(); ++area)
        on_ground_.push_back(areas_[area].medium == 0 ? modified(area, ground) : area);
}

/// Cells hold the numbers of areas, and those that a change does not touch are kept.
void AreaMap::renumber(const AreaMap* earlier) {
    using Key = std::tuple<double, std::uint32_t, std::vector<std::string_view>>;
    const auto key_of = [](const AreaMap& map, const Area& area) {
        std::vector<std::string_view> names;
        names.reserve(area.names.size());
        for (const std::uint32_t name : area.names) names.emplace_back(map.names_[name]);
        std::ranges::sort(names);
        return Key{area.cost, area.medium, std::move(names)};
    };
    constexpr AreaId unnumbered = std::numeric_limits<AreaId>::max();
    std::map<Key, AreaId> numbers;
    for (const Area& area : areas_) numbers.emplace(key_of(*this, area), unnumbered);
    std::vector<bool> taken(std::max(areas_.size(), earlier != nullptr ? earlier->areas_.size() : 0));
    for (AreaId old = 0; earlier != nullptr && old < earlier->areas_.size(); ++old) {
        const auto same = numbers.find(key_of(*earlier, earlier->areas_[old]));
        if (same != numbers.end() && same->second == unnumbered) taken[same->second = old] = true;
    }

    std::vector<Area> renumbered;
    std::vector<AreaId> number_of;
    AreaId vacant = 0;
    for (const Area& area : areas_) {
        AreaId& number = numbers[key_of(*this, area)];
        for (; number == unnumbered; ++vacant) number = taken[vacant] ? unnumbered : vacant;
        renumbered.resize(std::max<std::size_t>(renumbered.size(), number + 1));
        renumbered[number_of.emplace_back(number)] = area;
    }
    areas_ = std::move(renumbered);
    for (Piece& piece : pieces_) piece.area = number_of[piece.area];
    if (!has_ground_layer()) return;
    std::vector<AreaId> on_ground(areas_.size(), number_of[on_ground_.front()]);
    for (AreaId old = 0; old < on_ground_.size(); ++old) on_ground[number_of[old]] = number_of[on_ground_[old]];
    on_ground_ = std::move(on_ground);
}

std::vector<AreaMap::Piece> AreaMap::pieces_within(const VoxelBox& node, std::vector<VoxelBox> volumes) const {
    for (VoxelBox& volume : volumes) volume = volume.clipped(node);
    std::ranges::sort(volumes, {}, [](const VoxelBox& box) { return std::pair(-box.volume(), box); });
    volumes.erase(std::ranges::unique(volumes).begin(), volumes.end());
    std::vector<Piece> pieces;
    for (const VoxelBox& volume : volumes) overlay(pieces, volume, std::identity());
    for (Piece& piece : pieces) piece.area = area_at(piece.box.lo);
    std::erase_if(pieces, [](const Piece& piece) { return piece.area == 0; });
    return pieces;
}

AreaId AreaMap::modified(AreaId area, const Modifier& modifier) {
    Area result = areas_[area];
    result.cost *= modifier.cost;
    if (!modifier.medium.empty()) result.medium = position_of(modifier.medium, mediums_);
    if (!modifier.area.empty()) {
        const std::uint32_t name = position_of(modifier.area, names_);
        const auto place = std::ranges::lower_bound(result.names, name);
        if (place == result.names.end() || *place != name) result.names.insert(place, name);
    }
    result.kind = static_cast<std::uint32_t>(areas_.size());
    for (AreaId known = 0; known < areas_.size(); ++known) {
        if (areas_[known].medium != result.medium || areas_[known].names != result.names) continue;
        if (areas_[known].cost == result.cost) return known;
        result.kind = areas_[known].kind;
    }
    areas_.push_back(std::move(result));
    limit_modifiers(areas_.size(), most_areas, "combinations of cost, medium and area");
    limit_modifiers(mediums_.size(), most_mediums, "mediums");
    return static_cast<AreaId>(areas_.size() - 1);
}

void AreaMap::build_tree(std::size_t first, std::size_t end) {
    if (first == end) return;
    const auto range = std::span(pieces_).subspan(first, end - first);
    VoxelBox hull;
    for (const Piece& piece : range) hull = hull.joined(piece.box);
    const int axis = hull.longest_axis();
    std::ranges::nth_element(range, range.begin() + std::ssize(range) / 2, [&](const Piece& a, const Piece& b) {
        const std::int32_t ahead = (a.box.lo[axis] + a.box.hi[axis]) - (b.box.lo[axis] + b.box.hi[axis]);
        return ahead != 0 ? ahead < 0 : a.box < b.box;
    });
    const std::size_t middle = (first + end) / 2;
    hulls_[middle] = hull;
    build_tree(first, middle);
    build_tree(middle + 1, end);
}

AreaId AreaMap::area_at(const Voxel& voxel) const {
    AreaId area = 0;
    find([&](const VoxelBox& box) { return box.contains(voxel); }, [&](const Piece& piece) { area = piece.area; });
    return area;
}

std::size_t AreaMap::heap_bytes() const {
    std::size_t bytes = shared_bytes<AreaMap> + detail::heap_bytes(areas_) + detail::heap_bytes(mediums_) +
                        detail::heap_bytes(names_) + detail::heap_bytes(pieces_) + detail::heap_bytes(hulls_) +
                        detail::heap_bytes(volumes_) + detail::heap_bytes(on_ground_);
    for (const Area& area : areas_) bytes += detail::heap_bytes(area.names);
    return bytes;
}

std::vector<AreaMap::Piece> split_by_area(std::span<const VoxelBox> boxes, std::span<const AreaMap::Piece> pieces) {
    std::vector<AreaMap::Piece> parts;
    std::vector<VoxelBox> bare;
    std::vector<VoxelBox> spare;
    for (const VoxelBox& box : boxes) {
        bare.assign(1, box);
        for (const AreaMap::Piece& piece : pieces) {
            if (!piece.box.overlaps(box)) continue;
            parts.push_back({box.clipped(piece.box), piece.area});
            subtract_from_all(bare, piece.box, spare);
        }
        for (const VoxelBox& rest : bare) parts.push_back({rest, 0});
    }
    return parts;
}

}  // namespace nav::detail
