#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bytes.h"

namespace nav::detail {

/// A view of some `NarrowNumbers`.
class NarrowSpan {
public:
    NarrowSpan() = default;
    NarrowSpan(const std::uint16_t* low, const std::uint16_t* high, std::size_t size)
        : low_(low), high_(high), size_(size) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    std::uint32_t operator[](std::size_t i) const {
        return high_ == nullptr ? low_[i] : low_[i] | std::uint32_t{high_[i]} << 16;
    }
    [[nodiscard]] NarrowSpan first(std::size_t count) const { return {low_, high_, count}; }
    [[nodiscard]] NarrowSpan subspan(std::size_t offset) const {
        return {low_ + offset, high_ == nullptr ? nullptr : high_ + offset, size_ - offset};
    }

private:
    const std::uint16_t* low_ = nullptr;
    const std::uint16_t* high_ = nullptr;
    std::size_t size_ = 0;
};

/// A fixed list of 32-bit numbers that takes 16 bits for each, unless one of them needs more.
class NarrowNumbers {
public:
    NarrowNumbers() = default;
    explicit NarrowNumbers(std::span<const std::uint32_t> numbers) : size_(numbers.size()) {
        std::uint32_t all_bits = 0;
        for (const std::uint32_t number : numbers) all_bits |= number;
        halves_.resize(all_bits >> 16 == 0 ? size_ : 2 * size_);
        for (std::size_t i = 0; i < size_; ++i) halves_[i] = static_cast<std::uint16_t>(numbers[i]);
        for (std::size_t i = size_; i < halves_.size(); ++i)
            halves_[i] = static_cast<std::uint16_t>(numbers[i - size_] >> 16);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] NarrowSpan all() const {
        return {halves_.data(), halves_.size() == size_ ? nullptr : halves_.data() + size_, size_};
    }
    std::uint32_t operator[](std::size_t i) const { return all()[i]; }
    [[nodiscard]] std::size_t heap_bytes() const { return detail::heap_bytes(halves_); }

private:
    /// The low halves, and then any high ones.
    std::vector<std::uint16_t> halves_;
    std::size_t size_ = 0;
};

}  // namespace nav::detail
