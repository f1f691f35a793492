#pragma once

#include "world/graph/ground/ground_stack.h"
#include "world/graph/place.h"

namespace nav::detail {

/// A line that passes this near to a corner might, after rounding, pass it on the other side.
constexpr double grazing = 1e-8;

/// The columns that a line passes along one axis. Their numbers grow in the line's direction, and are multiples of
/// `tile_size` where it enters a stack. `along` is a length in plan from its start.
class PassedColumns {
public:
    /// `length` is that of the whole line.
    PassedColumns(double from, double to, double length)
        : flip_(to > from ? 0 : -1),
          first_((floor_to_lattice(from) ^ flip_) & (tile_size - 1)),
          last_(first_ + std::abs(floor_to_lattice(to) - floor_to_lattice(from))),
          from_(from),
          heading_(length > 0 ? (to - from) / length : 0),
          ahead_(std::abs(floor_to_lattice(from) + 1 + flip_ - from)),
          spacing_(last_ > first_ ? length / std::abs(to - from) : 0) {}

    /// Whether the coordinate grows along the line.
    [[nodiscard]] bool grows() const { return flip_ == 0; }
    [[nodiscard]] int first() const { return first_; }
    [[nodiscard]] int last() const { return last_; }
    /// What the coordinate gains for each voxel along the line.
    [[nodiscard]] double heading() const { return heading_; }
    /// How far the line goes from one border to the next.
    [[nodiscard]] double spacing() const { return spacing_; }
    /// Returns the line's coordinate at `along`, counted from `corner`.
    [[nodiscard]] double coordinate_at(double along, std::int32_t corner) const {
        return from_ - corner + heading_ * along;
    }

    /// Returns where a column is in its stack.
    [[nodiscard]] int in_stack(int number) const { return (number ^ flip_) & (tile_size - 1); }
    /// Returns where the line leaves a column, or infinity if it never does.
    [[nodiscard]] double exit_of(int number) const {
        return number < last_ ? (ahead_ + (number - first_)) * spacing_ : Bounds::infinity;
    }
    /// Returns the column that the line is in a little before `along`, but none before `least` or after `most`. So a
    /// corner that the line grazes at `along` is still ahead, for a step to cross.
    [[nodiscard]] int column_before(double along, int least, int most) const {
        if (along == Bounds::infinity) return std::min(most, last_);
        const int number = first_ + ceil_to_lattice((along - 2 * grazing) * std::abs(heading_) - ahead_);
        return std::max(std::min({number, most, last_}), least);
    }

private:
    /// All its bits are set if the coordinate falls.
    int flip_;
    int first_;
    int last_;
    double from_;
    double heading_;
    /// How far the first border is from the start, along the axis.
    double ahead_;
    double spacing_;
};

/// Follows a line that is straight in plan from band to band. Its steps decide what is joined. A caller that knows the
/// ground ahead may skip some of them. Axis 0 is x, and axis 1 counts rows.
class BandWalk {
public:
    /// Where the walk stands. `at` has the numbers of its `PassedColumns`.
    struct Footing {
        /// It is null if the walk was stopped at a side beyond which there is no stack.
        const GroundStack* stack = nullptr;
        const FloorPlan* plan = nullptr;
        std::array<int, 2> at{};
        const StackBands::Run* run = nullptr;
        Band band;
    };

    /// `length` is the line's in plan.
    BandWalk(const CellMap& cells, const GroundStacks& stacks, const Vec3& from, const Vec3& to, int up, double length)
        : cells_(cells), stacks_(stacks), columns_{{{from.x, to.x, length}, {from[3 - up], to[3 - up], length}}} {}

    /// Returns false if the line's start, which is at `height`, is in no band of `stack`. That may be null.
    bool begin(const GroundStack* stack, double height) {
        if (stack == nullptr) return false;
        skip_to({columns_[0].first(), columns_[1].first()}, *stack);
        // A point on the top of a band, as at a landing, counts as in it.
        return settle(floor_to_lattice(height)) || settle(floor_to_lattice(height - 2 * touching));
    }

    [[nodiscard]] const Footing& here() const { return here_; }
    [[nodiscard]] const PassedColumns& columns(int axis) const { return columns_[axis]; }
    [[nodiscard]] int x() const { return columns_[0].in_stack(here_.at[0]); }
    [[nodiscard]] int row() const { return columns_[1].in_stack(here_.at[1]); }
    /// Returns where the line leaves its column, or infinity if it ends there.
    [[nodiscard]] double exit() const { return std::min(exits_[0], exits_[1]); }
    /// Whether the line ends in this column, and at a height that is in the band.
    [[nodiscard]] bool arrives_at(double height) const {
        return exit() == Bounds::infinity && height >= here_.band.low - 2 * touching &&
               height <= here_.band.high + 2 * touching;
    }

    /// Steps into the next column, and returns false if the line ends or is stopped. Where it grazes a corner, this
    /// calls `at_corner` with the heights that the columns on both sides of it allow.
    template <class AtCorner>
    bool step(const AtCorner& at_corner) {
        if (exits_[0] < exits_[1] - grazing) {
            if (!step_along<0>(here_)) return false;
            exits_[0] = columns_[0].exit_of(here_.at[0]);
        } else if (exits_[1] < exits_[0] - grazing) {
            if (!step_along<1>(here_)) return false;
            exits_[1] = columns_[1].exit_of(here_.at[1]);
        } else {
            return exit() != Bounds::infinity && cross_corner(at_corner);
        }
        return true;
    }

    /// Skips to a later column of the same stack, which `run` must have.
    void skip_within_stack(const std::array<int, 2>& at, const StackBands::Run& run) {
        stand_at(at);
        here_.run = &run;
        here_.band = here_.plan->bands().band(run, x());
    }
    /// Skips to a later column, in `stack`. The walk has no band until it has settled.
    void skip_to(const std::array<int, 2>& at, const GroundStack& stack) {
        here_.stack = &stack;
        here_.plan = &stack.plan(cells_);
        stand_at(at);
    }
    /// Takes the band of its column that holds a voxel at this level. Returns false if there is none.
    bool settle(std::int32_t level) { return settle(here_, {level, level + 1}); }

    /// Returns the stack that the line would enter from another along an axis, or null.
    [[nodiscard]] const GroundStack* stack_after(const GroundStack& stack, int axis) const {
        return stacks_.of(stack.beside[2 * axis + (columns_[axis].grows() ? 1 : 0)]);
    }

private:
    void stand_at(const std::array<int, 2>& at) {
        here_.at = at;
        exits_ = {columns_[0].exit_of(at[0]), columns_[1].exit_of(at[1])};
    }

    /// Takes the band of the footing's column that joins `beside`, if there is one.
    bool settle(Footing& footing, const Band& beside) const {
        const StackBands::Found found = footing.plan->bands().find(columns_[0].in_stack(footing.at[0]),
                                                                   columns_[1].in_stack(footing.at[1]), beside);
        if (found.run == nullptr) return false;
        footing.run = found.run;
        footing.band = found.band;
        return true;
    }

    template <int axis>
    bool step_along(Footing& footing) const {
        if ((++footing.at[axis] & (tile_size - 1)) == 0) {
            footing.stack = stack_after(*footing.stack, axis);
            if (footing.stack == nullptr) return false;
            footing.plan = &footing.stack->plan(cells_);
        } else if (const int x = columns_[0].in_stack(footing.at[0]);
                   axis == 0 && x >= footing.run->from && x < footing.run->to) {
            footing.band = footing.plan->bands().band(*footing.run, x);
            return true;
        }
        return settle(footing, footing.band);
    }

    /// The four columns must join both ways round their corner.
    template <class AtCorner>
    bool cross_corner(const AtCorner& at_corner) {
        Footing by_x = here_;
        Footing by_row = here_;
        if (!step_along<0>(by_x) || !step_along<1>(by_row)) return false;
        const Band one = by_x.band;
        Band both = one;
        both.low = std::max(one.low, by_row.band.low);
        both.high = std::min(one.high, by_row.band.high);
        both.depth -= (both.low - one.low) << Band::height_shift;
        if (!step_along<1>(by_x) || !step_along<0>(by_row) || by_x.run != by_row.run) return false;
        at_corner(both.low < both.high && both.joins(here_.band) && both.joins(by_x.band) ? both : one);
        here_ = by_x;
        stand_at(by_x.at);
        return true;
    }

    const CellMap& cells_;
    const GroundStacks& stacks_;
    std::array<PassedColumns, 2> columns_;
    Footing here_;
    /// Where the line leaves the current column, along each axis.
    std::array<double, 2> exits_{};
};

}  // namespace nav::detail
