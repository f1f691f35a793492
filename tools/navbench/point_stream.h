#pragma once

#include <cstdint>
#include <vector>

#include "common/arguments/options.h"
#include "nav/world.h"

namespace nav::tools {

Option seed_option();

/// An endless stream of free points, uniform by volume. The same world and seed give the same points.
class PointStream {
public:
    /// `arguments` must include `seed_option`.
    PointStream(Snapshot world, const Arguments& arguments)
        : world_(std::move(world)), seed_(arguments.find<std::uint64_t>("seed").value_or(0)) {}

    /// Throws `Failure` when the world has no free space.
    Vec3 next();

private:
    Snapshot world_;
    std::uint64_t seed_;
    std::uint64_t batches_ = 0;
    std::vector<Vec3> batch_;
};

}  // namespace nav::tools
