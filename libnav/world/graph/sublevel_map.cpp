#include "world/graph/sublevel_map.h"

#include <numeric>

namespace nav::detail {
namespace {

template <class Key>
std::vector<std::uint32_t> positions_sorted_by(std::size_t count, const Key& key) {
    std::vector<std::uint32_t> positions(count);
    std::iota(positions.begin(), positions.end(), 0U);
    std::ranges::stable_sort(positions, {}, key);
    return positions;
}

auto sublevel_name_in(const Index& index) {
    return [&index](std::uint32_t sublevel) { return std::string_view(index.sublevels[sublevel].name); };
}
auto chunk_owner_in(const Index& index) {
    return [&index](std::uint32_t chunk) { return std::pair(index.chunks[chunk].sublevel, index.chunks[chunk].agent); };
}
auto entity_owner_in(const Index& index) {
    return [&index](std::uint32_t entity) { return std::string_view(index.entities[entity].sublevel); };
}

}  // namespace

SublevelMap::SublevelMap(const Index& index)
    : by_name_(positions_sorted_by(index.sublevels.size(), sublevel_name_in(index))),
      chunks_(positions_sorted_by(index.chunks.size(), chunk_owner_in(index))),
      entities_(positions_sorted_by(index.entities.size(), entity_owner_in(index))) {
    std::vector<Bounds> hulls;
    hulls.reserve(index.sublevels.size());
    for (const IndexedSublevel& sublevel : index.sublevels) {
        if (!sublevel.incompatible.empty()) exclusive_.push_back(static_cast<std::uint32_t>(hulls.size()));
        // The tree needs a place even for a sublevel without volumes.
        Bounds& hull = hulls.emplace_back(sublevel.volumes.empty() ? Bounds{{}, {}} : Bounds());
        for (const Bounds& volume : sublevel.volumes) hull.add(volume);
    }
    tree_ = BoxTree(hulls.size(), [&](std::size_t sublevel) { return hulls[sublevel]; });
}

std::optional<std::uint32_t> SublevelMap::find(const Index& index, std::string_view name) const {
    const auto found = std::ranges::equal_range(by_name_, name, {}, sublevel_name_in(index));
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::uint32_t SublevelMap::position_of(const Index& index, std::string_view name) const {
    const std::optional<std::uint32_t> found = find(index, name);
    return found ? *found : find_sublevel(index, name);
}

const IndexedChunk* SublevelMap::chunk_of(const Index& index, std::uint32_t sublevel, std::uint32_t agent) const {
    const auto found = std::ranges::equal_range(chunks_, std::pair(sublevel, agent), {}, chunk_owner_in(index));
    return found.empty() ? nullptr : &index.chunks[found.front()];
}

std::span<const std::uint32_t> SublevelMap::entities_of(const Index& index, std::string_view sublevel) const {
    const auto found = std::ranges::equal_range(entities_, sublevel, {}, entity_owner_in(index));
    return {found.begin(), found.end()};
}

std::size_t SublevelMap::heap_bytes() const {
    return detail::heap_bytes(by_name_) + detail::heap_bytes(chunks_) + detail::heap_bytes(entities_) +
           detail::heap_bytes(exclusive_) + tree_.heap_bytes();
}

}  // namespace nav::detail
