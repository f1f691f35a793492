#pragma once

#include <cstdint>
#include <vector>

#include "common/options.h"
#include "nav/world.h"

namespace nav::tools {

Option seed_option();

/// An endless stream of free points, uniform by volume. The same world and seed give the same points.
class PointStream {
public:
    PointStream(Snapshot world, std::uint64_t seed) : world_(std::move(world)), seed_(seed) {}

    /// Throws `Failure` when the world has no free space.
    Vec3 next();

private:
    Snapshot world_;
    std::uint64_t seed_;
    std::uint64_t batches_ = 0;
    std::vector<Vec3> batch_;
};

}  // namespace nav::tools
