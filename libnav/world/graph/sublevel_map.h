#pragma once

#include <optional>

#include "format/index.h"
#include "geometry/box_tree.h"

namespace nav::detail {

/// Finds an index's sublevels by name and by place, so that streaming one takes no time for the others. Sublevels are
/// given by their positions in the index. Each member must get the index that the map was made from.
class SublevelMap {
public:
    explicit SublevelMap(const Index& index);

    [[nodiscard]] std::optional<std::uint32_t> find(const Index& index, std::string_view name) const;
    /// The same, but it throws as `find_sublevel` does.
    [[nodiscard]] std::uint32_t position_of(const Index& index, std::string_view name) const;
    /// Returns, in ascending order, some sublevels that include all whose volumes touch a box in world units.
    [[nodiscard]] std::vector<std::uint32_t> around(const Bounds& box) const { return tree_.near({}, {&box, 1}); }
    /// Returns null for a sublevel that has no chunk for that agent.
    [[nodiscard]] const IndexedChunk* chunk_of(const Index& index, std::uint32_t sublevel, std::uint32_t agent) const;
    /// Returns the positions of a sublevel's entities, in ascending order.
    [[nodiscard]] std::span<const std::uint32_t> entities_of(const Index& index, std::string_view sublevel) const;
    /// The sublevels that were baked without the geometry of some other.
    [[nodiscard]] std::span<const std::uint32_t> exclusive() const { return exclusive_; }

    [[nodiscard]] std::size_t heap_bytes() const;

private:
    std::vector<std::uint32_t> by_name_;
    std::vector<std::uint32_t> chunks_;
    std::vector<std::uint32_t> entities_;
    std::vector<std::uint32_t> exclusive_;
    BoxTree tree_;
};

}  // namespace nav::detail
