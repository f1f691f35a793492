#pragma once

#include <cstdint>

namespace nav::detail {

/// The SplitMix64 random generator (Steele, Lea and Flood, 2014). It is used because the standard library's
/// distributions differ between platforms.
class SplitMix {
public:
    explicit SplitMix(std::uint64_t seed) : state_(seed) {}

    std::uint64_t next_bits() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return bits ^ bits >> 31;
    }

    /// Returns a number in [0, 1).
    double next() { return static_cast<double>(next_bits() >> 11) * 0x1p-53; }

    template <class Archive>
    void transfer(Archive& archive) {
        archive(state_);
    }

private:
    std::uint64_t state_;
};

}  // namespace nav::detail
