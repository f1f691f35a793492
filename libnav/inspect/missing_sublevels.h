#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "query/graph/ends.h"

namespace nav::detail {

/// The two ends of a path query, in world units, and the options that decide whether they are joined.
struct Ends {
    Vec3 from;
    Vec3 to;
    std::optional<double> snap;
    Traveller traveller;
};

/// Where a path query would put an end, if anywhere.
std::optional<Place> settle_end(const WorldState& world, const Vec3& point, std::optional<double> snap,
                                AreaMask allowed = {});

/// Whether a path query would find a path.
bool joins(std::shared_ptr<const WorldState> world, const Ends& ends);

/// Whether the two sublevels of the index may not be loaded together.
bool are_variants(const Index& index, std::uint32_t a, std::uint32_t b);

/// Sublevels of `folder` that can be loaded into `world` and then join the ends, none of them needless; sorted. Empty
/// when there are none. It reads the chunks nearest to the ends first, and at each stage tries at most 64 choices
/// between variants. Throws `Failure` on a damaged file.
std::vector<std::string> find_missing_sublevels(const WorldState& world, const std::filesystem::path& folder,
                                                bool with_collision, const Ends& ends);

}  // namespace nav::detail
