#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nav::detail {

struct ChunkJob;

/// One thing that a chunk's bytes depend on.
struct Ingredient {
    std::string label;  ///< A name for people, such as "the volumes" or "hangar.glb". It is never an absolute path.
    std::uint64_t hash = 0;
    std::uint64_t placement = 0;  ///< A hash of the placement, if the ingredient is a file.
};

/// All that a chunk's bytes depend on. Equal recipes bake to equal bytes.
using Recipe = std::vector<Ingredient>;

Recipe recipe_of(const ChunkJob& job);

std::uint64_t key_of(const Recipe& recipe);

/// Returns how two recipes differ, such as "hangar.glb changed, crate.obj was added".
std::string describe_change(const Recipe& before, const Recipe& now);

}  // namespace nav::detail
