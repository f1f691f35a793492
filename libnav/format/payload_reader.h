#pragma once

#include <flatbuffers/flatbuffers.h>

#include <string>

#include "base/bytes.h"
#include "base/failure.h"
#include "format/schema_types.h"

namespace nav::detail {

/// Reads a FlatBuffer that has lists of tables. Any number of its offsets may lead to one table, string or list, so a
/// small buffer could expand to terabytes. This class keeps the work and the copies in proportion to the buffer's size.
class PayloadReader {
public:
    /// `payload` comes from `unpack_container`, and must outlive the reader.
    explicit PayloadReader(ByteView payload) : payload_(payload), left_(allowance + copies_per_byte * payload.size()) {}

    /// Returns the root table. Throws `Failure` unless `verify`, a generated function, accepts the buffer.
    template <class Root>
    const Root& root(bool (*verify)(flatbuffers::Verifier&)) const {
        constexpr flatbuffers::uoffset_t depth_limit = 64;
        // A table that is not shared takes at least its own offset and its vtable's.
        const auto table_limit = static_cast<flatbuffers::uoffset_t>(payload_.size() / 8);
        flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(payload_.data()), payload_.size(),
                                       depth_limit, table_limit);
        if (!verify(verifier)) fail_damaged("its FlatBuffer is malformed");
        return *flatbuffers::GetRoot<Root>(payload_.data());
    }

    // Each of these throws `Failure` once too much has been copied.
    std::string text(std::string_view stored) {
        spend(stored.size());
        return std::string(stored);
    }
    std::string text(const flatbuffers::String* stored) { return text(stored->string_view()); }
    template <class Stored>
    auto list(const flatbuffers::Vector<Stored>* stored) {
        auto copy = copy_of(*stored);
        spend(heap_bytes(copy));
        return copy;
    }

private:
    static constexpr std::uint64_t allowance = 16 << 20;
    static constexpr std::uint64_t copies_per_byte = 16;

    void spend(std::uint64_t bytes) {
        if (bytes > left_) fail_damaged("its names and lists repeat to more than {} times its size", copies_per_byte);
        left_ -= bytes;
    }

    ByteView payload_;
    std::uint64_t left_;
};

}  // namespace nav::detail
