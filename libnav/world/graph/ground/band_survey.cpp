// The member of `Ground` that lists the bands along a line.
#include "world/graph/ground/band_walk.h"
#include "world/graph/ground/ground.h"
#include "world/graph/ground/height_line.h"

namespace nav::detail {
namespace {

/// The block of facets that a line is in, and those that follow it.
class PassedBlocks {
public:
    PassedBlocks(const BandWalk& walk, double length)
        : flip_(Facets::block_of(walk.columns(0).in_stack(0), walk.columns(1).in_stack(0))),
          mirrored_(Facets::block_of(walk.x(), walk.row()) ^ flip_),
          first_of_stack_{walk.here().at[0] & -tile_size, walk.here().at[1] & -tile_size},
          by_x_(walk.columns(0).exit_of(last_columns()[0])),
          by_row_(walk.columns(1).exit_of(last_columns()[1])),
          x_spacing_(Facet::size * walk.columns(0).spacing()),
          row_spacing_(Facet::size * walk.columns(1).spacing()),
          length_(length) {}

    /// Returns where the line leaves the block, or would if it went on.
    [[nodiscard]] double exit() const { return std::min(by_x_, by_row_); }
    [[nodiscard]] int axis_of_exit() const { return by_row_ < by_x_ ? 1 : 0; }
    /// Whether the line goes on into another block, and grazes no corner on the way.
    [[nodiscard]] bool has_next() const { return exit() < std::min(std::max(by_x_, by_row_), length_) - grazing; }
    [[nodiscard]] bool leaves_stack() const { return (mirrored_ & bits_of_exit()) == bits_of_exit(); }
    /// Returns the number that the next block has in its own stack.
    [[nodiscard]] int next() const { return next_mirrored() ^ flip_; }
    /// Returns the block's last column and row, as `PassedColumns` numbers them.
    [[nodiscard]] std::array<int, 2> last_columns() const {
        return {first_of_stack_[0] + (mirrored_ % Facets::blocks_in_a_row + 1) * Facet::size - 1,
                first_of_stack_[1] + (mirrored_ / Facets::blocks_in_a_row + 1) * Facet::size - 1};
    }

    void advance() {
        const bool changes_row = by_row_ < by_x_;
        if (leaves_stack()) {
            first_of_stack_[0] += changes_row ? 0 : tile_size;
            first_of_stack_[1] += changes_row ? tile_size : 0;
        }
        mirrored_ = next_mirrored();
        by_x_ += changes_row ? 0 : x_spacing_;
        by_row_ += changes_row ? row_spacing_ : 0;
    }

private:
    static constexpr int x_bits = Facets::blocks_in_a_row - 1;
    static constexpr int row_bits = x_bits * Facets::blocks_in_a_row;

    [[nodiscard]] int bits_of_exit() const { return by_row_ < by_x_ ? row_bits : x_bits; }
    [[nodiscard]] int next_mirrored() const {
        const int bits = bits_of_exit();
        return leaves_stack() ? mirrored_ & ~bits : mirrored_ + (bits & -bits);
    }

    /// `mirrored_` is the block's number in that mirror image of its stack in which both coordinates grow along the
    /// line. It differs from the true number in the bits of `flip_`.
    int flip_;
    int mirrored_;
    std::array<int, 2> first_of_stack_;
    double by_x_;
    double by_row_;
    double x_spacing_;
    double row_spacing_;
    double length_;
};

/// Lists the bands along a line that keeps to the ground, and strides across facets where there are any. The first
/// stretch and the last are of single columns.
class BandSurvey {
public:
    BandSurvey(const CellMap& cells, BandWalk& walk, double length, std::vector<BandStretch>& stretches)
        : cells_(cells), walk_(walk), length_(length), stretches_(stretches) {}

    /// Goes on until the line ends or is stopped. Returns false if a facet has led it off the ground.
    bool run() {
        const BandWalk::Footing& here = walk_.here();
        // The numbers of columns and rows only grow along the line, so this sum changes whenever the block does.
        const auto block = [&] { return (here.at[0] >> Facet::shift) + (here.at[1] >> Facet::shift); };
        int tried_block = -1;
        double along = 0;
        do {
            enter_band(along, here.band);
            if (block() != tried_block) {
                if (const Facet* facet = facet_here(); facet != nullptr && !cross_facets(facet)) return false;
                tried_block = block();
            }
            along = walk_.exit();
        } while (walk_.step([&](const Band& band) { enter_band(along, band); }));
        return true;
    }

private:
    /// Stretches that are level and equal become one.
    void enter(const BandStretch& stretch) {
        if (stretches_.empty() || !stretch.continues_level(stretches_.back())) stretches_.emplace_back() = stretch;
    }

    void enter_band(double along, const Band& band) {
        if (band == entered_) return;
        entered_ = band;
        enter({along, static_cast<double>(band.low), static_cast<double>(band.high), band.surface(), 0, band.slopes});
    }

    [[nodiscard]] const Facet* facet_here() const {
        const BandWalk::Footing& here = walk_.here();
        for (const Facet& facet : here.stack->facets(cells_).in(Facets::block_of(walk_.x(), walk_.row()))) {
            const std::int32_t level = facet.level_in(walk_.x(), walk_.row());
            if (level >= here.band.low && level < here.band.high) return &facet;
        }
        return nullptr;
    }

    [[nodiscard]] BandStretch stretch_over(const Facet& facet, const GroundStack& stack, double along) const {
        const double height = facet.height_at(walk_.columns(0).coordinate_at(along, stack.corner[0]),
                                              walk_.columns(1).coordinate_at(along, stack.corner[1]));
        return {along,
                height + facet.low,
                height + facet.high,
                height,
                facet.gain[0] * walk_.columns(0).heading() + facet.gain[1] * walk_.columns(1).heading(),
                facet.slopes};
    }

    /// Strides from facet to facet for as long as they meet. The walk then stands in the last column that the line
    /// passes in the final facet. Returns false if that column has no band.
    bool cross_facets(const Facet* facet) {
        PassedBlocks blocks(walk_, length_);
        // A stride must end in a later column of this block. `column_before` stops 2 * `grazing` short of the block's
        // exit, so the line must leave its current column well before that.
        if (!(walk_.exit() < blocks.exit() - 4 * grazing)) return true;
        const GroundStack* stack = walk_.here().stack;
        const Facets* facets = &stack->facets(cells_);
        BandStretch stretch = stretch_over(*facet, *stack, walk_.exit());
        enter(stretch);
        entered_ = {};
        for (;; blocks.advance()) {
            if (const std::uint64_t level = facet->level_blocks; level != 0) {
                while (blocks.has_next() && !blocks.leaves_stack() && (level >> blocks.next() & 1) != 0)
                    blocks.advance();
            }
            if (!blocks.has_next()) break;
            const GroundStack* next_stack = stack;
            if (blocks.leaves_stack()) {
                next_stack = walk_.stack_after(*stack, blocks.axis_of_exit());
                if (next_stack == nullptr) break;
                facets = &next_stack->facets(cells_);
            }
            const Facet* const next =
                enter_facet(facets->in(blocks.next()), *next_stack, blocks.exit(), *facet, stretch);
            if (next == nullptr) break;
            facet = next;
            stack = next_stack;
        }
        return land(*facet, *stack, blocks.last_columns());
    }

    /// Returns the one of a block's facets that meets the facet before, or null. `stretch` is the line's last, and is
    /// updated.
    const Facet* enter_facet(std::span<const Facet> block, const GroundStack& stack, double along, const Facet& before,
                             BandStretch& stretch) {
        for (const Facet& facet : block) {
            if (facet.continues_level(before)) return &facet;
            const BandStretch ending = stretch.at(along);
            const BandStretch next = stretch_over(facet, stack, along);
            if (std::min(next.high, ending.high) - std::max(next.low, ending.low) < 2 * inset) continue;
            stretches_.emplace_back() = stretch = next;
            return &facet;
        }
        return nullptr;
    }

    /// `last` is the last column and row of the facet's block.
    bool land(const Facet& facet, const GroundStack& stack, const std::array<int, 2>& last) {
        const double exit = std::min(walk_.columns(0).exit_of(last[0]), walk_.columns(1).exit_of(last[1]));
        std::array<int, 2> at{};
        double along = 0;
        for (int axis = 0; axis < 2; ++axis) {
            const PassedColumns& columns = walk_.columns(axis);
            const int before = walk_.here().at[axis];
            at[axis] = columns.column_before(exit, std::max(last[axis] - (Facet::size - 1), before), last[axis]);
            if (at[axis] > before) along = std::max(along, columns.exit_of(at[axis] - 1));
        }
        walk_.skip_to(at, stack);
        if (!walk_.settle(facet.level_in(walk_.x(), walk_.row()))) return false;
        enter_band(along, walk_.here().band);
        return true;
    }

    const CellMap& cells_;
    BandWalk& walk_;
    double length_;
    std::vector<BandStretch>& stretches_;
    /// The band of the last stretch, or an empty one after a facet.
    Band entered_;
};

}  // namespace

bool Ground::survey(const Vec3& from, const Vec3& to, std::vector<BandStretch>& stretches) const {
    stretches.clear();
    const double length = level_distance(from, to);
    BandWalk walk(*cells_, *stacks_, from, to, up_, length);
    if (!walk.begin(stack_at(from), from[up_]) || !BandSurvey(*cells_, walk, length, stretches).run()) return false;
    stack_ = walk.here().stack;
    return walk.arrives_at(to[up_]);
}

}  // namespace nav::detail
