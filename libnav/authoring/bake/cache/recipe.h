#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace nav::detail {

struct ChunkJob;

/// One thing that a chunk's bytes depend on.
struct Ingredient {
    std::string label;  ///< A name for people, such as "the volumes" or "hangar.glb". It is never an absolute path.
    std::uint64_t hash = 0;
    std::uint64_t placement = 0;  ///< A hash of the placement, if the ingredient is a file.

    static auto stored_fields(auto& self) { return std::tie(self.label, self.hash, self.placement); }
};

/// All that a chunk's bytes depend on. Equal recipes bake to equal bytes.
using Recipe = std::vector<Ingredient>;

/// The result depends on no absolute path and no time. Its labels go into cache keys and the reasons for a rebuild.
Recipe recipe_of(const ChunkJob& job);

std::uint64_t key_of(const Recipe& recipe);

/// Returns how two recipes differ, such as "hangar.glb changed, crate.obj was added".
std::string describe_change(const Recipe& before, const Recipe& now);

}  // namespace nav::detail
