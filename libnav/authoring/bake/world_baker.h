#pragma once

#include "authoring/manifest/world_spec.h"
#include "nav/bake_world.h"

// A world's bake runs these steps, each of which has a folder here:
//
//   scan     measures every level file, and shares imported files between chunks;
//   plan     settles the volumes, and what each chunk is baked against;
//   cache    finds the chunks that the folder already holds;
//   memory   estimates the others, and decides how many are baked at once;
//   chunk    bakes them, tile by tile;
//   output   writes them, and publishes the index.

namespace nav::detail {

/// Runs as many of the steps as the mode asks for. Imported files stay in memory from the scan to the bake until they
/// take `keep_bytes`, and the others are read twice. Throws `Failure`.
BakeReport bake_world(WorldSpec spec, const std::filesystem::path& folder, const BakeOptions& options = {},
                      std::size_t keep_bytes = std::size_t{128} << 20);

}  // namespace nav::detail
