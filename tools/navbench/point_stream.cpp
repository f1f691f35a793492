#include "navbench/point_stream.h"

#include "common/failure.h"
#include "common/input/text.h"
#include "nav/spatial.h"

namespace nav::tools {

Option seed_option() {
    return {.name = "seed", .type = Type::integer, .help = "The same seed gives the same points. Default: 0"};
}

Vec3 PointStream::next() {
    if (batch_.empty()) {
        // The seed is hashed so that neighbouring seeds share no batch of points.
        const std::uint64_t seed = hash_bytes(as_bytes(fmt::format("{} {}", seed_, batches_++)));
        batch_ = unwrap(random_points(world_, {.count = 16384, .seed = seed})).points;
        if (batch_.empty()) fail("the loaded sublevels have no free space");
    }
    const Vec3 point = batch_.back();
    batch_.pop_back();
    return point;
}

}  // namespace nav::tools
