#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/workers.h"

namespace nav::detail {

/// What one chunk may take to bake when no budget is given.
constexpr double default_chunk_bytes = 4e9;

/// The memory that a run may use, as `--max-memory` gives it. Work is admitted by estimates, which are in bytes and
/// doubles, since a bad file's can be of any size.
class MemoryBudget {
public:
    /// Without `given`, work is spaced out to fit most of what the system allows, no import is refused, and a chunk may
    /// take `default_chunk_bytes`.
    MemoryBudget(std::optional<std::uint64_t> given, unsigned threads);

    [[nodiscard]] bool is_given() const { return given_; }
    /// Whether `chunk_room()` is less than the system would allow, so that `--max-memory` can raise it.
    [[nodiscard]] bool may_be_raised() const { return given_ || room() >= default_chunk_bytes; }
    /// Fewer than were asked for when their scratch memory would crowd out the work.
    [[nodiscard]] unsigned threads() const { return threads_; }
    /// What is left for work.
    [[nodiscard]] double room() const { return total_ - held_; }
    /// The most that one chunk may take.
    [[nodiscard]] double chunk_room() const { return given_ ? room() : std::min(room(), default_chunk_bytes); }
    /// An estimate this small need not be a close one.
    [[nodiscard]] double trifle() const { return room() / std::max(threads_, 16U); }

    /// The same budget with `bytes` less room.
    [[nodiscard]] MemoryBudget holding(double bytes) const;

    /// For work that does not fit: "an estimated 5.2 GB, above the --max-memory of 2.0 GB".
    [[nodiscard]] std::string excess(double bytes) const;

    /// As `Workers::for_each`, with only as many bodies under way as their `costs` leave room for, but at least one.
    /// The other threads help with those bodies' own loops.
    void for_each(Workers& workers, std::span<const double> costs, const std::function<void(std::size_t)>& body) const;

private:
    bool given_;
    double total_;
    unsigned threads_;
    double held_;
};

/// "52 MB" or "5.2 GB", rounded up.
std::string estimate_text(double bytes);

}  // namespace nav::detail
