#pragma once

#include <string>
#include <vector>

#include "nav/contents.h"

namespace nav::tools {

/// Sublevels that can be loaded together.
struct VariantSet {
    std::vector<std::string> sublevels;
    /// Those of them that have a volume and that no earlier set has.
    std::vector<std::string> added;
};

/// Returns a few sets that between them have every sublevel with a volume. The first set has the first of each place's
/// variants. A world without variants gives one set.
std::vector<VariantSet> variant_sets(const WorldContents& contents);

}  // namespace nav::tools
