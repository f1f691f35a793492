#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/workers.h"

namespace nav::detail {

/// The memory that baking one chunk may take when no budget is given.
constexpr double default_chunk_bytes = 4e9;

/// The memory that a bake may use. Work is admitted by its estimate in bytes. Estimates are doubles, because that of a
/// malformed file can be of any size.
class MemoryBudget {
public:
    /// Without `given`, work is spaced out to fit most of what the system allows, no import is refused, and a chunk may
    /// take `default_chunk_bytes`.
    MemoryBudget(std::optional<std::uint64_t> given, unsigned threads);

    [[nodiscard]] bool is_given() const { return given_; }
    /// Whether `chunk_room()` is less than the system would allow, so that `--max-memory` can raise it.
    [[nodiscard]] bool may_be_raised() const { return given_ || room() >= default_chunk_bytes; }
    /// Returns fewer threads than were asked for when their scratch memory would crowd out the work.
    [[nodiscard]] unsigned threads() const { return threads_; }
    /// Returns the bytes that are left for work.
    [[nodiscard]] double room() const { return total_ - held_; }
    /// Returns the most that one chunk may take.
    [[nodiscard]] double chunk_room() const { return given_ ? room() : std::min(room(), default_chunk_bytes); }
    /// Returns a size below which an estimate need not be accurate.
    [[nodiscard]] double negligible_bytes() const { return room() / std::max(threads_, 16U); }

    /// Returns the same budget with `bytes` less room.
    [[nodiscard]] MemoryBudget reserving(double bytes) const;

    /// Describes work that does not fit, such as "an estimated 5.2 GB, above the --max-memory of 2.0 GB".
    [[nodiscard]] std::string excess(double bytes) const;

    /// Works like `Workers::for_each`, but runs only as many bodies at once as their `costs` leave room for, and at
    /// least one. The other threads help with those bodies' own loops.
    void for_each(Workers& workers, std::span<const double> costs, const std::function<void(std::size_t)>& body) const;

private:
    bool given_;
    double total_;
    unsigned threads_;
    double held_;
};

/// Returns a text such as "52 MB" or "5.2 GB", rounded up.
std::string estimate_text(double bytes);

}  // namespace nav::detail
