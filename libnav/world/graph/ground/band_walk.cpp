// The members of `Ground` that follow a line through the bands.
#include "world/graph/ground/ground.h"
#include "world/graph/ground/ground_stack.h"
#include "world/graph/ground/height_line.h"
#include "world/graph/place.h"

namespace nav::detail {
namespace {

/// A line that passes this near to a corner might, after rounding, pass it on the other side.
constexpr double grazing = 1e-8;

/// A column of some stack. Axis 0 is x, and axis 1 counts rows.
struct StackColumn {
    const GroundStack* stack = nullptr;
    const Walkway* walkway = nullptr;
    std::array<int, 2> at{};
};

/// The borders between columns that a line has yet to cross along one axis.
class BorderCrossings {
public:
    /// `length` is that of the whole line in plan.
    BorderCrossings(double from, double to, double length)
        : sense_(to > from ? 1 : -1), left_(std::abs(floor_to_lattice(to) - floor_to_lattice(from))) {
        if (left_ == 0) return;
        spacing_ = length / std::abs(to - from);
        ahead_ = std::abs(floor_to_lattice(from) + (sense_ > 0 ? 1 : 0) - from);
        next_ = along(0);
    }

    [[nodiscard]] int sense() const { return sense_; }
    [[nodiscard]] double next() const { return next_; }
    /// Returns how far along the line one of them is. The next is number 0, and any after the last is infinitely far.
    [[nodiscard]] double along(int number) const {
        return number < left_ ? (ahead_ + (passed_ + number)) * spacing_ : Bounds::infinity;
    }
    /// Returns how many of them come before `limit`, which is known to be from `least` to `most`.
    [[nodiscard]] int count_before(double limit, int least, int most) const {
        const double count = std::min<double>(limit / spacing_ - ahead_ - passed_ + 1, std::min(most, left_));
        return count > least ? static_cast<int>(count) : least;
    }
    void pass(int count = 1) {
        left_ -= count;
        passed_ += count;
        next_ = along(0);
    }

private:
    int sense_;
    int left_;
    int passed_ = 0;
    double spacing_ = 1;
    double ahead_ = 0;
    double next_ = Bounds::infinity;
};

/// Follows a line that is straight in plan from band to band, and across facets where there are any. It calls `enter`
/// with a `BandStretch` for each. The first and the last are of single columns.
template <class Enter>
class BandWalk {
public:
    BandWalk(const CellMap& cells, const GroundStacks& stacks, const Vec3& from, const Vec3& to, int up, double length,
             bool is_proven, const Enter& enter)
        : cells_(cells),
          stacks_(stacks),
          enter_(enter),
          is_proven_(is_proven),
          length_(length),
          from_{from.x, from[3 - up]},
          heading_{(to.x - from.x) / length, (to[3 - up] - from[3 - up]) / length},
          crossings_{{{from.x, to.x, length}, {from[3 - up], to[3 - up], length}}} {}

    /// Returns false if the voxel is in no band. `stack` is a guess at the voxel's, or null.
    bool begin_in(const Voxel& voxel, int up, const GroundStack* stack) {
        if (stack == nullptr || stack->corner[0] != (voxel[0] & -tile_size) ||
            stack->corner[1] != (voxel[3 - up] & -tile_size))
            stack = stacks_.of(cells_.find(voxel));
        if (stack == nullptr) return false;
        here_.column = {
            stack, &stacks_.walkway(cells_, *stack), {voxel[0] - stack->corner[0], voxel[3 - up] - stack->corner[1]}};
        return settle(here_, {voxel[up], voxel[up] + 1});
    }

    /// Returns how far along the line the walk was stopped, or infinity.
    double run() {
        std::array<int, 2> tried_block{-1, -1};
        for (double along = 0;;) {
            enter_band(along, here_.band);
            const auto block = [&] {
                return std::array{here_.column.at[0] >> Facet::shift, here_.column.at[1] >> Facet::shift};
            };
            if (block()[0] != tried_block[0] || block()[1] != tried_block[1]) {
                if (const Facet* facet = facet_here(); facet != nullptr && !cross_facets(*facet)) return along;
                tried_block = block();
            }
            const double by_x = crossings_[0].next();
            const double by_row = crossings_[1].next();
            along = std::min(by_x, by_row);
            if (by_x < by_row - grazing) {
                if (!step<0>(here_)) return along;
                crossings_[0].pass();
            } else if (by_row < by_x - grazing) {
                if (!step<1>(here_)) return along;
                crossings_[1].pass();
            } else if (along == Bounds::infinity || !cross_corner(along)) {
                return along;
            }
        }
    }

    /// The last band that the walk got to.
    [[nodiscard]] const Band& band() const { return here_.band; }
    /// It is null if the walk was stopped where there is none.
    [[nodiscard]] const GroundStack* stack() const { return here_.column.stack; }

private:
    struct Footing {
        StackColumn column;
        const StackBands::Run* run = nullptr;
        Band band;
    };

    /// Moves a column at most into the next stack, and returns false if there is none.
    bool move(StackColumn& column, int axis, int by) const {
        const int next = column.at[axis] += by;
        if (next >= 0 && next < tile_size) return true;
        column.stack = stacks_.of(column.stack->beside[2 * axis + (by > 0 ? 1 : 0)]);
        if (column.stack == nullptr) return false;
        column.walkway = &stacks_.walkway(cells_, *column.stack);
        column.at[axis] = next & (tile_size - 1);
        return true;
    }

    /// Takes the band of the footing's column that joins `beside`, if there is one.
    static bool settle(Footing& footing, const Band& beside) {
        const auto& [stack, walkway, at] = footing.column;
        const StackBands::Found found = walkway->bands.find(at[0], at[1], beside);
        if (found.run == nullptr) return false;
        footing.run = found.run;
        footing.band = found.band;
        return true;
    }

    template <int axis>
    bool step(Footing& footing) const {
        const int sense = crossings_[axis].sense();
        if (const int x = footing.column.at[0] + sense; axis == 0 && x >= footing.run->from && x < footing.run->to) {
            footing.column.at[0] = x;
            footing.band = footing.column.walkway->bands.band(*footing.run, x);
            return true;
        }
        return move(footing.column, axis, sense) && settle(footing, footing.band);
    }

    /// The four columns must join both ways round their corner.
    bool cross_corner(double along) {
        Footing by_x = here_;
        Footing by_row = here_;
        if (!step<0>(by_x) || !step<1>(by_row)) return false;
        const Band one = by_x.band;
        Band both = one;
        both.low = std::max(one.low, by_row.band.low);
        both.high = std::min(one.high, by_row.band.high);
        both.depth -= (both.low - one.low) << Band::height_shift;
        if (!step<1>(by_x) || !step<0>(by_row) || by_x.run != by_row.run) return false;
        enter_band(along, both.low < both.high && both.joins(here_.band) && both.joins(by_x.band) ? both : one);
        here_ = by_x;
        for (BorderCrossings& axis : crossings_) axis.pass();
        return true;
    }

    void enter_band(double along, const Band& band) {
        if (band == entered_) return;
        entered_ = band;
        enter_(BandStretch{along, static_cast<double>(band.low), static_cast<double>(band.high), band.surface(), 0,
                           band.slopes});
    }

    [[nodiscard]] const Facet* facet_here() const {
        const auto& [x, row] = here_.column.at;
        for (const Facet& facet : here_.column.walkway->facets.at(x, row)) {
            const std::int32_t level = facet.level_in(x, row);
            if (level >= here_.band.low && level < here_.band.high) return &facet;
        }
        return nullptr;
    }

    [[nodiscard]] BandStretch stretch_over(const Facet& facet, const GroundStack& stack, double along) const {
        const double height = facet.height_at(from_[0] - stack.corner[0] + heading_[0] * along,
                                              from_[1] - stack.corner[1] + heading_[1] * along);
        return {along,
                height + facet.low,
                height + facet.high,
                height,
                facet.gain[0] * heading_[0] + facet.gain[1] * heading_[1],
                facet.slopes};
    }

    /// Strides from facet to facet for as long as they meet. The walk then stands in the last column that the line
    /// passes in the final facet. Returns false if that column has no band.
    bool cross_facets(const Facet& first) {
        // For each axis, the number of the crossing that leaves the current block.
        std::array<int, 2> exits{};
        for (int axis = 0; axis < 2; ++axis) {
            const int within = here_.column.at[axis] & (Facet::size - 1);
            exits[axis] = crossings_[axis].sense() > 0 ? Facet::size - 1 - within : within;
        }
        std::array exit_by{crossings_[0].along(exits[0]), crossings_[1].along(exits[1])};
        const double begun = std::min(crossings_[0].next(), crossings_[1].next());
        if (!(begun < std::min(exit_by[0], exit_by[1]) - 4 * grazing)) return true;
        if (!may_cross(first, here_.column, begun, exit_by)) return true;

        const Facet* facet = &first;
        StackColumn block = here_.column;
        BandStretch stretch = stretch_over(first, *block.stack, begun);
        enter_(stretch);
        entered_ = {};
        for (;;) {
            const int axis = exit_by[1] < exit_by[0] ? 1 : 0;
            const double exit = exit_by[axis];
            StackColumn beyond = block;
            const bool goes_on =
                exit < exit_by[1 - axis] - grazing && move(beyond, axis, crossings_[axis].sense() * Facet::size);
            exit_by[axis] = crossings_[axis].along(exits[axis] + Facet::size);
            const Facet* const next = goes_on ? enter_facet(beyond, exit, exit_by, *facet, stretch) : nullptr;
            if (next == nullptr) return land(*facet, block, exits, exit);
            facet = next;
            block = beyond;
            exits[axis] += Facet::size;
        }
    }

    /// Whether the line surely has the facet's floor under it, from `along` until it leaves the block or ends.
    [[nodiscard]] bool may_cross(const Facet& facet, const StackColumn& block, double along,
                                 const std::array<double, 2>& exit_by) const {
        if (is_proven_ || facet.columns == ~std::uint64_t{0}) return true;
        const double exit = std::min({exit_by[0], exit_by[1], length_});
        std::array<int, 2> first{};
        std::array<int, 2> last{};
        for (int axis = 0; axis < 2; ++axis) {
            const double start = from_[axis] - (block.stack->corner[axis] + (block.at[axis] & -Facet::size));
            const auto column = [](double at) { return std::clamp(static_cast<int>(at), 0, Facet::size - 1); };
            first[axis] = column(start + std::min(heading_[axis] * along, heading_[axis] * exit) - touching);
            last[axis] = column(start + std::max(heading_[axis] * along, heading_[axis] * exit) + touching);
        }
        return facet.covers(first, last);
    }

    /// Returns the facet of a block that meets the one before, or null. `stretch` is the line's last, and is updated.
    const Facet* enter_facet(const StackColumn& block, double along, const std::array<double, 2>& exit_by,
                             const Facet& before, BandStretch& stretch) const {
        for (const Facet& facet : block.walkway->facets.at(block.at[0], block.at[1])) {
            if (facet.continues_level(before)) return may_cross(facet, block, along, exit_by) ? &facet : nullptr;
            const BandStretch ending = stretch.at(along);
            const BandStretch next = stretch_over(facet, *block.stack, along);
            if (std::min(next.high, ending.high) - std::max(next.low, ending.low) < 2 * inset) continue;
            if (!may_cross(facet, block, along, exit_by)) return nullptr;
            enter_(stretch = next);
            return &facet;
        }
        return nullptr;
    }

    bool land(const Facet& facet, const StackColumn& block, const std::array<int, 2>& exits, double exit) {
        here_.column = block;
        double along = 0;
        for (int axis = 0; axis < 2; ++axis) {
            BorderCrossings& crossings = crossings_[axis];
            const int count =
                crossings.count_before(exit - 2 * grazing, std::max(exits[axis] - (Facet::size - 1), 0), exits[axis]);
            if (count > 0) along = std::max(along, crossings.along(count - 1));
            crossings.pass(count);
            const int short_by = exits[axis] - count;
            here_.column.at[axis] =
                (block.at[axis] & -Facet::size) + (crossings.sense() > 0 ? Facet::size - 1 - short_by : short_by);
        }
        const std::int32_t level = facet.level_in(here_.column.at[0], here_.column.at[1]);
        if (!settle(here_, {level, level + 1})) return false;
        enter_band(along, here_.band);
        return true;
    }

    const CellMap& cells_;
    const GroundStacks& stacks_;
    const Enter& enter_;
    /// A line that is known to keep to the ground need not look for the walls within a facet.
    bool is_proven_;
    /// These three are in plan, and the heading has a length of 1.
    double length_;
    std::array<double, 2> from_;
    std::array<double, 2> heading_;
    std::array<BorderCrossings, 2> crossings_;
    Footing here_;
    /// The band of the last stretch, or an empty one after a facet.
    Band entered_;
};

/// Lists stretches, and makes one of those that are level and equal.
struct StretchList {
    std::vector<BandStretch>* stretches;

    void operator()(const BandStretch& stretch) const {
        if (stretches->empty() || !stretch.continues_level(stretches->back())) stretches->emplace_back() = stretch;
    }
};

}  // namespace

template <class Enter>
Ground::Progress Ground::follow(const Vec3& from, const Vec3& to, bool is_proven, const Enter& enter) const {
    BandWalk walk(*cells_, *stacks_, from, to, up_, std::max(level_distance(from, to), 1e-300), is_proven, enter);
    Voxel first = voxel_at(from);
    if (!walk.begin_in(first, up_, stack_)) {
        // A point on the top of a band, as at a landing, counts as in it.
        first[up_] = floor_to_lattice(from[up_] - 2 * touching);
        if (!walk.begin_in(first, up_, stack_)) return {};
    }
    const double stopped = walk.run();
    stack_ = walk.stack();
    return {stopped, static_cast<double>(walk.band().low), static_cast<double>(walk.band().high)};
}

bool Ground::Progress::arrives_at(double height) const {
    return stopped == Bounds::infinity && height >= low - 2 * touching && height <= high + 2 * touching;
}

bool Ground::joins(const Vec3& from, const Vec3& to) const {
    return follow(from, to, false, [](const BandStretch&) {}).arrives_at(to[up_]);
}

bool Ground::survey(const Vec3& from, const Vec3& to, std::vector<BandStretch>& stretches) const {
    stretches.clear();
    return follow(from, to, true, StretchList{&stretches}).arrives_at(to[up_]);
}

Vec3 Ground::walk(const Vec3& from, const Vec3& to, std::vector<Vec3>* trail) const {
    std::vector<BandStretch> stretches;
    constexpr std::size_t usual_stretches = 16;
    stretches.reserve(usual_stretches);
    Vec3 end = to;
    for (Progress progress; !progress.arrives_at(end[up_]);) {
        stretches.clear();
        progress = follow(from, end, false, StretchList{&stretches});
        if (progress.stopped <= inset) return from;
        if (progress.stopped != Bounds::infinity) {
            end = lerp(from, end, (progress.stopped - inset) / level_distance(from, end));
        } else if (!progress.arrives_at(end[up_])) {
            end[up_] = std::clamp(end[up_], progress.low + inset, progress.high - inset);
            break;
        }
    }
    if (trail == nullptr || end == from) return end;
    HeightLine heights;
    for (const auto& [along, height] :
         heights.within_bands({stretches, from[up_], {level_distance(from, end), end[up_]}}))
        trail->push_back(point_along(from, end, along, height));
    trail->push_back(end);
    return end;
}

}  // namespace nav::detail
