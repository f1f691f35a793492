#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/listener.h"
#include "authoring/manifest/world_spec.h"
#include "format/index.h"

namespace nav::detail {

/// Warns of each end of a link that is free in no chunk. `links` describes the links of `index`, whose chunks are in
/// `folder`. Returns cache entries that spare a later call from reading the chunks; `force` ignores such entries.
/// Throws `Failure`.
std::vector<CacheFile> warn_of_link_ends(std::span<const LinkSpec> links, const Index& index,
                                         const std::filesystem::path& folder, bool force, const BakeListener& listener);

}  // namespace nav::detail
