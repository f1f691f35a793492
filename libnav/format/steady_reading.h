#pragma once

#include "base/failure.h"
#include "format/index.h"
#include "format/source_files.h"

namespace nav::detail {

/// Calls `read(index)` with a bake's index, and returns its result. A bake that is published meanwhile removes files
/// that the index names, so a failure for a missing file starts the reading afresh. Throws `Failure`.
template <class Read>
auto read_steadily(const FileSource& source, const Read& read) {
    constexpr int most_attempts = 50;
    // A bake may also have put the same index back, so one that looks unchanged gets a few attempts.
    constexpr int attempts_without_change = 3;
    Bytes last;
    for (int attempt = 1, unchanged = 0;; ++attempt) {
        Bytes file = read_container_file(source, index_file_name);
        unchanged = file == last ? unchanged + 1 : 1;
        last = std::move(file);
        try {
            return read(decode_index(last, source.describe(index_file_name)));
        } catch (const Failure& failure) {
            const bool may_pass = failure.code() == ErrorCode::changed || failure.code() == ErrorCode::file_missing;
            if (!may_pass || unchanged == attempts_without_change || attempt == most_attempts) throw;
        }
    }
}

}  // namespace nav::detail
