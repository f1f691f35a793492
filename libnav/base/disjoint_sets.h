#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace nav::detail {

/// Union-find over the numbers from 0 to count - 1.
class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0U); }

    void join(std::uint32_t a, std::uint32_t b) {
        a = least_of(a);
        b = least_of(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }

    /// Adds a set with one new member, and returns that member's number.
    std::uint32_t add() {
        parent_.push_back(static_cast<std::uint32_t>(parent_.size()));
        return parent_.back();
    }

    /// Returns the least member of the set that holds `member`, which identifies the set.
    std::uint32_t least_of(std::uint32_t member) {
        while (parent_[member] != member) {
            parent_[member] = parent_[parent_[member]];
            member = parent_[member];
        }
        return member;
    }

    struct Labels {
        std::vector<std::uint32_t> of;  ///< Sets are numbered in the order of their least members.
        std::uint32_t count = 0;
    };

    Labels labels() && {
        // A parent is always the smaller number, so it is labelled before its children.
        std::uint32_t count = 0;
        for (std::uint32_t i = 0; i < parent_.size(); ++i) parent_[i] = parent_[i] == i ? count++ : parent_[parent_[i]];
        return {std::move(parent_), count};
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace nav::detail
