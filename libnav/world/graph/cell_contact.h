#pragma once

#include "voxel/contact.h"
#include "world/graph/cell.h"

namespace nav::detail {

/// Finds the portals between two cells. It keeps its memory between uses, and a result lasts until the next.
class CellContact {
public:
    using Portal = Contact::Portal;

    /// Returns the portals between core boxes, and the joints. `high` lies beyond `low` along `axis`.
    std::span<const Portal> between_cores(const Cell& low, const Cell& high, int axis);
    /// Returns the portals between all boxes. Their patches mean nothing.
    std::span<const Portal> between_all(const Cell& low, const Cell& high, int axis);
    /// Returns the portals between the regions of one cell, once each.
    std::span<const Portal> within(const Cell& cell);

private:
    std::span<const Portal> between_open(const Cell& low, const Cell& high);

    Contact contact_;
    std::vector<BoxPair> pairs_;
};

}  // namespace nav::detail
