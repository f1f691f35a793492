#include "voxel/face.h"

#include <bit>

namespace nav::detail {

// Until all runs are joined, a run's `patch` is an earlier run of the same patch, or the run itself.
void FacePatches::find(const FaceBits& bits) {
    runs_.clear();
    starts_.clear();
    for (int v = 0; v < tile_size; ++v) {
        first_run_[v] = static_cast<std::uint32_t>(runs_.size());
        for (std::uint64_t rest = bits[v]; rest != 0;) {
            const std::uint64_t run = rest & ~(rest + (rest & (0 - rest)));
            rest ^= run;
            auto root = static_cast<std::uint32_t>(runs_.size());
            runs_.push_back({run, root});
            for (std::uint32_t below = first_run_[v == 0 ? 0 : v - 1]; below < first_run_[v]; ++below) {
                if ((runs_[below].bits & run) == 0) continue;
                const std::uint32_t other = root_of(below);
                runs_[std::max(root, other)].patch = std::min(root, other);
                root = std::min(root, other);
            }
        }
    }
    first_run_.back() = static_cast<std::uint32_t>(runs_.size());
    for (int v = 0; v < tile_size; ++v) {
        for (std::uint32_t i = first_run_[v]; i < first_run_[v + 1]; ++i) {
            const bool is_first = runs_[i].patch == i;
            runs_[i].patch = is_first ? count() : runs_[runs_[i].patch].patch;
            if (is_first) starts_.push_back({std::countr_zero(runs_[i].bits), v});
        }
    }
}

std::uint32_t FacePatches::root_of(std::uint32_t run) {
    while (runs_[run].patch != run) {
        runs_[run].patch = runs_[runs_[run].patch].patch;
        run = runs_[run].patch;
    }
    return run;
}

std::uint32_t FacePatches::patch_at(int u, int v) const {
    for (std::uint32_t i = first_run_[v]; i < first_run_[v + 1]; ++i) {
        if ((runs_[i].bits >> u & 1) != 0) return runs_[i].patch;
    }
    return none;
}

}  // namespace nav::detail
