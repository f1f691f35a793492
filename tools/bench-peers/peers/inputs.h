#pragma once

#include <array>
#include <cstdint>
#include <vector>

// What the peers are given. They include nothing of the library, so that a change to it recompiles none of them.

namespace nav::peers {

using Point = std::array<double, 3>;
using GridIndex = std::array<std::int32_t, 3>;

struct IndexedMesh {
    std::vector<float> coordinates;  ///< Each vertex has three.
    std::vector<int> corners;        ///< Each triangle has three.
};

/// Lengths are in world units, and the slope is in degrees.
struct WalkerCase {
    double radius = 0;
    double height = 0;
    double step = 0;
    double slope = 0;
    double cell_size = 0;
};

/// Bodies that cross an empty box, from the origin up to `size`.
struct CrowdCase {
    static constexpr double radius = 0.25;
    static constexpr double speed = 3;
    static constexpr double acceleration = 10;
    static constexpr double step = 1.0 / 30;

    Point size{};
    /// Each has a start and a goal.
    std::vector<std::array<Point, 2>> trips;
};

/// One bit for each voxel from the origin up to `size`. All start free.
class DenseGrid {
public:
    explicit DenseGrid(const GridIndex& size) : size_(size), words_(number({0, 0, size[2]}) / 64 + 1) {}

    [[nodiscard]] const GridIndex& size() const { return size_; }
    void block(const GridIndex& v) { words_[number(v) / 64] |= std::uint64_t{1} << number(v) % 64; }
    /// `v` must be inside the grid.
    [[nodiscard]] bool is_blocked(const GridIndex& v) const {
        return (words_[number(v) / 64] >> number(v) % 64 & 1) != 0;
    }

private:
    [[nodiscard]] std::size_t number(const GridIndex& v) const {
        return (static_cast<std::size_t>(v[2]) * size_[1] + v[1]) * size_[0] + v[0];
    }

    GridIndex size_;
    std::vector<std::uint64_t> words_;
};

/// Processor seconds that the calling thread has used. Unlike wall time, it leaves out what other programs take.
double thread_seconds();

}  // namespace nav::peers
