#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace nav::detail {

/// The work that one tick may still do. A piece of work that cannot be split is priced before it begins, and waits for
/// a tick that has room for it. One that costs more than the whole budget gets a tick to itself.
class WorkBudget {
public:
    /// 0 means no limit.
    explicit WorkBudget(std::uint64_t whole)
        : whole_(whole == 0 ? std::numeric_limits<std::uint64_t>::max() / 2 : whole), limit_(whole_) {}

    /// These two set how much of the rest may be spent from now on.
    void allow_all() { limit_ = whole_; }
    void allow_half() { limit_ = whole_ - (whole_ - std::min(whole_, spent_)) / 2; }

    [[nodiscard]] std::uint64_t left() const { return limit_ - std::min(limit_, spent_); }
    [[nodiscard]] std::uint64_t spent() const { return spent_; }
    [[nodiscard]] bool has_room(std::uint64_t price) const { return std::min(price, whole_) <= left(); }
    void spend(std::uint64_t work) { spent_ += work; }

    /// Spends the price if there is room for it, and returns whether there was.
    [[nodiscard]] bool try_spend(std::uint64_t price) {
        if (!has_room(price)) return false;
        spend(price);
        return true;
    }

private:
    std::uint64_t whole_;
    std::uint64_t limit_;
    std::uint64_t spent_ = 0;
};

}  // namespace nav::detail
