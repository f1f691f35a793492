#pragma once

namespace nav::detail {

/// Wall-clock seconds. Chunks overlap in time, so the time that they take together is divided between the stages in
/// proportion to what the chunks spent on each. The stages therefore never add up to more than `total`.
struct StageSeconds {
    double import = 0;
    double voxelise = 0;
    double build = 0;
    /// Encoding, compressing, writing and publishing.
    double write = 0;
    double total = 0;
};

}  // namespace nav::detail
