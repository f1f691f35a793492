// The members of `Ground` that follow a line from column to column.
#include "world/graph/ground/ground.h"
#include "world/graph/ground/ground_stack.h"
#include "world/graph/ground/height_line.h"
#include "world/graph/place.h"

namespace nav::detail {
namespace {

/// A band of some column, from which a walk steps to its neighbours. Axis 0 is x, and axis 1 counts rows.
class BandCursor {
public:
    /// Returns nothing if the point is in no band. One on the top of a band, as at a landing, counts as in it.
    static std::optional<BandCursor> at(const CellMap& cells, const GroundStacks& stacks, const Vec3& point, int up) {
        BandCursor cursor;
        cursor.cells_ = &cells;
        cursor.stacks_ = &stacks;
        Voxel voxel = voxel_at(point);
        if (cursor.place(voxel, up)) return cursor;
        voxel[up] = floor_to_lattice(point[up] - 2 * touching);
        return cursor.place(voxel, up) ? std::optional(cursor) : std::nullopt;
    }

    [[nodiscard]] const Band& band() const { return at_.band; }

    /// Returns how many of the next columns along x are known to have this very band. `sense` is 1 or -1.
    [[nodiscard]] int equal_ahead(int sense) const {
        const int behind = column_[0] - at_.run->first_equal;
        const int ahead = at_.run->last_equal - column_[0];
        return std::min(behind, ahead) < 0 ? 0 : (sense > 0 ? ahead : behind);
    }
    void skip_equal(int columns) { column_[0] += columns; }

    /// Returns false if no band there joins this one, and then only `band` may be called.
    template <int axis>
    bool step(int sense) {
        const int next = column_[axis] += sense;
        if (axis == 0 && next >= at_.run->from && next < at_.run->to) {
            at_.band = bands_->band(*at_.run, next);
            return true;
        }
        if (next < 0 || next >= tile_size) {
            stack_ = stacks_->of(stack_->beside[2 * axis + (sense > 0 ? 1 : 0)]);
            if (stack_ == nullptr) return false;
            bands_ = &stacks_->bands(*cells_, *stack_);
            column_[axis] -= sense * tile_size;
        }
        const StackBands::Found found = bands_->find(column_[0], column_[1], at_.band);
        if (found.run == nullptr) return false;
        at_ = found;
        return true;
    }

private:
    bool place(const Voxel& voxel, int up) {
        stack_ = stacks_->of(cells_->find(voxel));
        if (stack_ == nullptr) return false;
        bands_ = &stacks_->bands(*cells_, *stack_);
        column_ = {voxel[0] - stack_->corner[0], voxel[3 - up] - stack_->corner[1]};
        at_ = bands_->find(column_[0], column_[1], {voxel[up], voxel[up] + 1});
        return at_.run != nullptr;
    }

    const CellMap* cells_ = nullptr;
    const GroundStacks* stacks_ = nullptr;
    const GroundStack* stack_ = nullptr;
    const StackBands* bands_ = nullptr;
    std::array<int, 2> column_{};
    StackBands::Found at_;
};

/// The borders between columns that a line crosses along one axis.
class BorderCrossings {
public:
    /// `length` is that of the whole line in plan.
    BorderCrossings(double from, double to, double length)
        : sense_(to > from ? 1 : -1), left_(std::abs(floor_to_lattice(to) - floor_to_lattice(from))) {
        if (left_ == 0) return;
        spacing_ = length / std::abs(to - from);
        per_voxel_ = 1 / spacing_;
        ahead_ = std::abs(floor_to_lattice(from) + (sense_ > 0 ? 1 : 0) - from);
        next_ = ahead_ * spacing_;
    }

    [[nodiscard]] int sense() const { return sense_; }
    /// How far along the line the next one is. It is infinite after the last.
    [[nodiscard]] double next() const { return next_; }
    /// Returns how many of them come before `along`, or `most` if that is less.
    [[nodiscard]] int count_before(double along, int most) const {
        const double count = std::min<double>(along * per_voxel_ - ahead_ + 1, std::min(most, left_));
        return count > 0 ? static_cast<int>(count) : 0;
    }
    void pass(int count = 1) {
        left_ -= count;
        ahead_ += count;
        next_ = left_ == 0 ? Bounds::infinity : ahead_ * spacing_;
    }

private:
    int sense_;
    int left_;
    double spacing_ = 1;
    double per_voxel_ = 1;
    double ahead_ = 0;
    double next_ = Bounds::infinity;
};

/// The column beyond a corner, and the heights by which a line can pass the two columns beside that corner.
struct CornerCrossing {
    BandCursor beyond;
    Band beside;
};

/// The four columns must join both ways round their corner.
std::optional<CornerCrossing> cross_corner(BandCursor by_x, int x_sense, int row_sense) {
    const Band before = by_x.band();
    BandCursor by_row = by_x;
    if (!by_x.step<0>(x_sense) || !by_row.step<1>(row_sense)) return std::nullopt;
    const Band one = by_x.band();
    Band both = one;
    both.low = std::max(one.low, by_row.band().low);
    both.high = std::min(one.high, by_row.band().high);
    both.depth -= (both.low - one.low) << Band::height_shift;
    if (!by_x.step<1>(row_sense) || !by_row.step<0>(x_sense) || by_x.band() != by_row.band()) return std::nullopt;
    return CornerCrossing{by_x, both.low < both.high && both.joins(before) && both.joins(by_x.band()) ? both : one};
}

}  // namespace

/// Calls `enter(along, band)` for the first band, and for each that differs from the one before.
template <class Enter>
Ground::Progress Ground::follow(const Vec3& from, const Vec3& to, const Enter& enter) const {
    // A line that passes this near to a corner might, after rounding, pass it on the other side.
    constexpr double grazing = 1e-8;
    const std::optional<BandCursor> start = BandCursor::at(*cells_, *stacks_, from, up_);
    if (!start) return {};
    BandCursor cursor = *start;
    const double length = level_distance(from, to);
    BorderCrossings x(from.x, to.x, length);
    BorderCrossings rows(from[across_], to[across_], length);
    Band entered;
    for (double along = 0;;) {
        if (cursor.band() != entered) enter(along, entered = cursor.band());
        if (const int equal = cursor.equal_ahead(x.sense()); equal > 0) {
            const int skipped = x.count_before(rows.next() - 2 * grazing, equal);
            cursor.skip_equal(skipped * x.sense());
            x.pass(skipped);
        }
        along = std::min(x.next(), rows.next());
        if (x.next() < rows.next() - grazing) {
            if (!cursor.step<0>(x.sense())) return {along, entered};
            x.pass();
        } else if (rows.next() < x.next() - grazing) {
            if (!cursor.step<1>(rows.sense())) return {along, entered};
            rows.pass();
        } else {
            if (along == Bounds::infinity) return {along, entered};
            const std::optional<CornerCrossing> corner = cross_corner(cursor, x.sense(), rows.sense());
            if (!corner) return {along, entered};
            if (corner->beside != entered) enter(along, entered = corner->beside);
            cursor = corner->beyond;
            x.pass();
            rows.pass();
        }
    }
}

bool Ground::Progress::arrives_at(double height) const {
    return stopped == Bounds::infinity && height >= band.low - 2 * touching && height <= band.high + 2 * touching;
}

bool Ground::joins(const Vec3& from, const Vec3& to) const {
    return follow(from, to, [](double, const Band&) {}).arrives_at(to[up_]);
}

Vec3 Ground::survey(const Vec3& from, Vec3 to, std::vector<BandStretch>& stretches) const {
    for (;;) {
        stretches.clear();
        const Progress progress = follow(from, to, [&](double along, const Band& band) {
            BandStretch& stretch = stretches.emplace_back();
            stretch.from = along;
            stretch.band = band;
        });
        if (progress.arrives_at(to[up_])) return to;
        if (progress.stopped <= inset) {
            stretches.resize(std::min<std::size_t>(stretches.size(), 1));
            return from;
        }
        if (progress.stopped == Bounds::infinity) {
            to[up_] = std::clamp(to[up_], progress.band.low + inset, progress.band.high - inset);
            return to;
        }
        to = lerp(from, to, (progress.stopped - inset) / level_distance(from, to));
    }
}

Vec3 Ground::walk(const Vec3& from, const Vec3& to, std::vector<Vec3>* trail) const {
    std::vector<BandStretch> stretches;
    stretches.reserve(usual_stretches);
    const Vec3 end = survey(from, to, stretches);
    if (trail == nullptr || end == from) return end;
    HeightLine heights;
    for (const auto& [along, height] :
         heights.within_bands({stretches, from[up_], {level_distance(from, end), end[up_]}}))
        trail->push_back(point_along(from, end, along, height));
    trail->push_back(end);
    return end;
}

}  // namespace nav::detail
