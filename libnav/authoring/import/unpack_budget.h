#pragma once

#include <cstdint>

#include "authoring/import/file_limits.h"
#include "base/failure.h"

namespace nav::detail {

/// Keeps what a level unpacks to in proportion to its size. Compression, sharing and counts without data all let a few
/// bytes ask for gigabytes, so a reader spends from this before it allocates for any of them.
class UnpackBudget {
public:
    /// Counts a file, or the part of one, that has been read.
    void add_input(std::uint64_t bytes) { input_bytes_ += bytes; }
    [[nodiscard]] std::uint64_t input_bytes() const { return input_bytes_; }

    /// Throws `Failure`, with the cause alone, when that many more bytes are over the budget.
    void spend(std::uint64_t bytes) {
        const std::uint64_t limit = max_unpacked_bytes(input_bytes_);
        if (bytes > limit - spent_) {
            fail(ErrorCode::limit_exceeded,
                 "{} bytes of level would unpack to {}, over the limit of {} for that size; the file may be damaged",
                 input_bytes_, spent_ + bytes, limit);
        }
        spent_ += bytes;
    }

private:
    std::uint64_t input_bytes_ = 0;
    std::uint64_t spent_ = 0;
};

}  // namespace nav::detail
