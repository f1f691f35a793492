// A walker with no limits sets out from the rim of the start's ground, column by column over the triangles. It always
// goes on where the worst excess so far is least, so it reaches the goal's ground by the nearest miss.
#include "inspect/explain/ground_gaps.h"

#include <queue>
#include <set>

#include "inspect/explain/blockage.h"
#include "inspect/explain/ground_survey.h"
#include "world/graph/ground/ground.h"

namespace nav::detail {
namespace {

// These limits keep the work in proportion to the question, and not to the world.
constexpr std::size_t most_rim_columns = 60'000;
constexpr int most_described_trails = 60;
/// The search ends at this many times the excess of its first find.
constexpr double widest_miss = 1.5;

bool names_the_same(const Blockage& a, const Blockage& b) {
    const auto same_part = [](const Blocker& x, const Blocker& y) { return x.file == y.file && x.node == y.node; };
    return a.cause == b.cause && std::ranges::is_permutation(a.blockers, b.blockers, same_part);
}

class GroundGapSearch {
public:
    GroundGapSearch(const WorldState& world, const std::array<GapSide, 2>& sides, const Vec3& start, const Vec3& goal)
        : world_(world), sides_(sides), start_(start * size_), goal_(goal * size_) {}

    std::vector<Gap> run(std::span<const VoxelBox> boxes, std::size_t most_columns) && {
        for (const VoxelBox& box : boxes) {
            if (waiting_.size() < most_rim_columns) add_rim_of(box);
        }
        while (!waiting_.empty() && visited_.size() < most_columns && described_ < most_described_trails) {
            const std::uint32_t number = std::get<2>(waiting_.top());
            waiting_.pop();
            const Stop stop = stops_[number];
            if (stop.worst > last_excess_) break;
            if (stops_[stop.bottleneck].is_spent) continue;
            if (stop.side == Side::goal) {
                arrive(number);
            } else if (visited_.insert(key_of(stop.feet)).second) {
                for (const Vec3& stride : strides_) go_on(number, stride);
            }
        }
        return std::move(gaps_);
    }

private:
    /// Whose ground a column is. `off` means that the bake has no ground there.
    enum class Side : std::uint8_t { off, start, goal, neither };

    /// One column of a trail, which leads back to the start's side.
    struct Stop {
        Footing feet;
        Side side = Side::off;
        std::uint32_t previous = 0;
        /// The first stop with the trail's worst excess. It is spent once a trail through it has arrived.
        std::uint32_t bottleneck = 0;
        bool is_spent = false;
        double worst = 0;
        /// The trail's length, in which a stretch beyond the limits counts many times over.
        double effort = 0;
    };

    [[nodiscard]] Voxel key_of(const Footing& feet) const { return voxel_at(feet.at / size_); }

    [[nodiscard]] std::optional<Vec3> foothold_of(const Footing& feet) const {
        return ground_.foothold(feet.at / size_);
    }

    [[nodiscard]] bool is_at_goal(const Footing& feet) const {
        const double rise = goal_[up_] - feet.at[up_];
        return std::abs(rise) <= step_ && distance(feet.at + upward_ * rise, goal_) < size_;
    }

    [[nodiscard]] Side side_of(const Footing& feet) const {
        const std::optional<Vec3> foothold = foothold_of(feet);
        const std::optional<Place> place = foothold ? place_at(world_.cells, *foothold) : std::nullopt;
        if (!place) return sides_[1].empty() && is_at_goal(feet) ? Side::goal : Side::off;
        const std::uint32_t component = world_.component_of(place->box);
        if (sides_[0][component]) return Side::start;
        return !sides_[1].empty() && sides_[1][component] ? Side::goal : Side::neither;
    }

    void add_rim_of(const VoxelBox& box) {
        for (int face = 0; face < 6; ++face) {
            if (face / 2 == up_) continue;
            VoxelBox layer = box.beyond(face);
            layer.lo[up_] = box.middle()[up_];
            layer.hi[up_] = layer.lo[up_] + 1;
            for (Voxel voxel : layer.samples(tile_size)) {
                if (ground_.holds(voxel) || ground_.foothold(centre_of(voxel))) continue;
                voxel[face / 2] += face % 2 == 1 ? -1 : 1;
                const std::optional<Footing> feet = survey_.ground_at(centre_of(voxel) * size_);
                if (!feet || !rim_.insert(key_of(*feet)).second || side_of(*feet) != Side::start) continue;
                const auto number = static_cast<std::uint32_t>(stops_.size());
                add({*feet, Side::start, number, number, false, 0,
                     distance(start_, feet->at) + distance(feet->at, goal_)});
            }
        }
    }

    void add(const Stop& stop) {
        waiting_.emplace(stop.worst, stop.effort, static_cast<std::uint32_t>(stops_.size()));
        stops_.push_back(stop);
    }

    /// Returns the worse of what it takes to get from one stop to the next, and to stand there.
    Hindrance measure_move(const Footing& from, const Footing& to) {
        Vec3 level = to.at;
        level[up_] = from.at[up_];
        const double rise = to.at[up_] - from.at[up_];
        Hindrance worst;
        if (distance(from.at, level) < 1.5 * size_) {
            worst = survey_.measure_step(from, to, survey_.rise_between(from, to));
        } else if (const auto below = survey_.ground_under(from.at + direction_of(level - from.at) * size_);
                   rise < -walk_.step && below && below->at[up_] >= to.at[up_] - walk_.step) {
            worst = survey_.measure_step(from, to, rise);
        } else {
            worst = survey_.measure_gap(from, to);
        }
        worst.keep_worse(survey_.measure_floor(to));
        return worst;
    }

    /// A column is tried from each of its sides, and this is most of the search's work.
    double excess_of_fit(const Footing& feet) {
        const auto [known, is_new] = fits_.try_emplace(key_of(feet));
        if (is_new) known->second = survey_.measure_fit(feet.at).excess;
        return known->second;
    }

    void try_move(std::uint32_t number, const Footing& to) {
        if (visited_.contains(key_of(to))) return;
        const Side side = side_of(to);
        if (side == Side::start || (side == Side::off && !is_known(to))) return;
        const Stop& from = stops_[number];
        const bool is_walked = side != Side::off && side == from.side && distance(from.feet.at, to.at) < 2 * size_;
        double excess = is_walked ? 0 : measure_move(from.feet, to).excess;
        if (side == Side::off) excess = std::max(excess, excess_of_fit(to));
        if (excess == Bounds::infinity) return;
        // Equal excesses must tie despite rounding, so that the shorter trail wins.
        excess = std::ceil(excess * 512 - 0.01) / 512;
        add({to, side, number, excess > from.worst ? static_cast<std::uint32_t>(stops_.size()) : from.bottleneck, false,
             std::max(excess, from.worst),
             from.effort + distance(from.feet.at, to.at) * (excess > 1 ? 20 * excess : 1)});
    }

    /// Outside the loaded volumes, and where an obstacle stands, the triangles are not why there is no ground.
    [[nodiscard]] bool is_known(const Footing& feet) const {
        const Voxel voxel = voxel_at(feet.at / size_ + upward_ * 0.5);
        const auto covers = [&](const auto& loaded) {
            return std::ranges::any_of(loaded->chunk.coverage,
                                       [&](const VoxelBox& box) { return box.contains(voxel); });
        };
        return std::ranges::any_of(world_.chunks, covers) && !obstacle_blocks(world_, voxel);
    }

    void go_on(std::uint32_t number, const Vec3& stride) {
        const Footing from = stops_[number].feet;
        const double ceiling = survey_.ceiling_over(from.at);
        for (const Footing& to : survey_.column_at(from.at + stride)) {
            const double rise = survey_.rise_between(from, to);
            if (rise < -step_) break;
            if (rise <= step_) return try_move(number, to);
            if (to.at[up_] < ceiling - walk_.step) try_move(number, to);
        }
        if (!survey_.is_open(from.at, from.at + stride)) return;
        drop(number, stride);
        jump(number, stride);
    }

    /// One that drops lands with its body clear of the cliff, if there is ground for that.
    void drop(std::uint32_t number, const Vec3& stride) {
        const Vec3 ledge = stops_[number].feet.at;
        const std::optional<Footing> below = survey_.ground_under(ledge + stride);
        if (!below) return;
        const Vec3 out = stride * (1 + std::ceil(world_.agent.keep_out() / size_));
        const std::optional<Footing> clear = survey_.ground_at(below->at + out);
        const bool lands_clear = clear && clear->at[up_] < ledge[up_] - step_ && survey_.is_open(below->at, clear->at);
        try_move(number, lands_clear ? *clear : *below);
    }

    void jump(std::uint32_t number, const Vec3& stride) {
        const Vec3 ledge = stops_[number].feet.at;
        const double farthest = std::max(2 * walk_.jump, 4 * walk_.height) / size_;
        const std::optional<Footing> below = survey_.ground_under(ledge + stride);
        // A jump may end lower than it starts, but ground that a drop reaches as well needs none.
        const double lowest =
            std::max(ledge[up_] - std::max(step_, walk_.drop),
                     below ? std::min(below->at[up_] + step_, ledge[up_] - step_) : -Bounds::infinity);
        for (int strides = 2; strides <= farthest; ++strides) {
            const Vec3 over = ledge + stride * strides;
            if (!survey_.is_open(over - stride, over)) return;
            const std::optional<Footing> landing = survey_.ground_under(over);
            if (landing && landing->at[up_] >= lowest) return try_move(number, *landing);
        }
    }

    /// A body that meets a thin lintel or fence needs the most room right at it, which is seldom at a stop.
    Hindrance worst_fit_along(const Hindrance& found, const Vec3& stride) {
        Hindrance worst = found;
        for (int part = -16; part <= 16; ++part) {
            const Hindrance beside = survey_.measure_fit(found.measurement.at + stride * (part / 16.0));
            if (beside.cause == found.cause && beside.excess < Bounds::infinity) worst.keep_worse(beside);
        }
        return worst;
    }

    /// Judges stops that lead from baked ground to baked ground. The body's fit counts last, because it also suffers
    /// from a slope, a step or a ceiling, which are measured better where they are.
    Hindrance judge(std::span<const Footing> stretch) {
        Hindrance worst;
        Hindrance tightest;
        Hindrance squeezed;
        Vec3 stride;
        for (std::size_t i = 1; i < stretch.size(); ++i) {
            worst.keep_worse(measure_move(stretch[i - 1], stretch[i]));
            if (i + 1 == stretch.size()) break;
            const Hindrance fit = survey_.measure_fit(stretch[i].at);
            if (fit.cause == Blockage::Cause::too_narrow) {
                tightest.keep_worse(fit);
            } else if (fit.excess > squeezed.excess) {
                squeezed = fit;
                stride = stretch[i].at - stretch[i - 1].at;
                stride = direction_of(stride - upward_ * stride[up_]) * size_;
            }
        }
        const Hindrance passage = tightest.excess > 0 ? survey_.measure_passage(tightest.measurement.at) : Hindrance();
        // The inside of a wall is narrow too, but getting into it took more.
        if (passage.exceeds() && tightest.excess >= squeezed.excess) worst.keep_worse(passage);
        if (worst.exceeds()) return worst;
        if (squeezed.exceeds()) return worst_fit_along(squeezed, stride);
        if (passage.excess > 0) return passage;
        Hindrance beam;
        // A long beam needs no more than a sample of its stops.
        for (std::size_t i = 1; i + 1 < stretch.size(); i += 1 + stretch.size() / 16)
            beam.keep_worse(survey_.measure_beam(stretch[i]));
        return beam;
    }

    void arrive(std::uint32_t number) {
        Stop& bottleneck = stops_[stops_[number].bottleneck];
        bottleneck.is_spent = true;
        last_excess_ = std::min(last_excess_, widest_miss * std::max(1.0, bottleneck.worst));
        // The columns along one step or one wall all tell the same.
        if (!described_places_.emplace(bottleneck.worst, voxel_at(bottleneck.feet.at / (4 * walk_.height))).second)
            return;
        ++described_;

        std::vector<Stop> trail{stops_[number]};
        while (trail.back().side != Side::start) trail.push_back(stops_[trail.back().previous]);
        std::ranges::reverse(trail);
        std::vector<Hindrance> met;
        std::vector<Footing> stretch;
        for (const Stop& stop : trail) {
            stretch.push_back(stop.feet);
            if (stop.side == Side::off || stretch.size() == 1) continue;
            const Hindrance found = judge(stretch);
            // What is taller than the walker and has no top to stand on is a wall, which the probes report.
            const bool has_top = stretch.back().at[up_] - stretch.front().at[up_] > step_;
            if (found.cause == Blockage::Cause::step_too_high && found.measurement.value > walk_.height && !has_top)
                return;
            if (found.excess > 0) met.push_back(found);
            stretch.assign(1, stop.feet);
        }
        if (!met.empty()) add_gap(trail.front().feet, trail.back().feet, met);
    }

    void add_gap(const Footing& from, const Footing& to, std::span<const Hindrance> met) {
        const auto in_voxel = [&](const Footing& feet) {
            const std::optional<Vec3> foothold = foothold_of(feet);
            return foothold ? centre_of(voxel_at(*foothold)) * size_ : goal_;
        };
        // Of hindrances that are equal but for rounding, the first is the one to name.
        const Hindrance* worst = &met.front();
        for (const Hindrance& one : met) worst = one.excess > worst->excess * 1.001 ? &one : worst;
        Gap gap{in_voxel(from), in_voxel(to), blockage_of(*worst)};
        const auto is_known_as = [](const Blockage& blockage) {
            return [&blockage](const Blockage& other) { return names_the_same(blockage, other); };
        };
        if (std::ranges::any_of(gaps_, is_known_as(gap.blockage), &Gap::blockage)) return;
        for (const Hindrance& one : met) {
            const Blockage other = blockage_of(one);
            if (!names_the_same(other, gap.blockage) && std::ranges::none_of(gap.further, is_known_as(other)))
                gap.further.push_back(other);
        }
        gaps_.push_back(std::move(gap));
    }

    /// The worst excess, the effort and the number of a stop.
    using Waiting = std::tuple<double, double, std::uint32_t>;

    const WorldState& world_;
    const std::array<GapSide, 2>& sides_;
    const Walking& walk_ = world_.agent.walk.value();
    double size_ = world_.agent.voxel_size;
    /// A step, with room for the rounding of a level's numbers.
    double step_ = walk_.step + size_ / 500;
    int up_ = up_axis_of(world_.agent);
    Vec3 upward_ = up_ == 1 ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    Vec3 across_ = up_ == 1 ? Vec3{0, 0, size_} : Vec3{0, size_, 0};
    std::array<Vec3, 4> strides_{Vec3{size_, 0, 0}, Vec3{-size_, 0, 0}, across_, across_ * -1};
    Vec3 start_;
    Vec3 goal_;
    Ground ground_{world_};
    GroundSurvey survey_{world_};
    std::vector<Stop> stops_;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
    std::set<Voxel> rim_;
    std::set<Voxel> visited_;
    std::map<Voxel, double> fits_;
    double last_excess_ = Bounds::infinity;
    std::set<std::pair<double, Voxel>> described_places_;
    int described_ = 0;
    std::vector<Gap> gaps_;
};

}  // namespace

std::vector<Gap> find_ground_gaps(const WorldState& world, const std::array<GapSide, 2>& sides,
                                  std::span<const VoxelBox> boxes, const Vec3& start, const Vec3& goal,
                                  std::size_t most_columns) {
    return GroundGapSearch(world, sides, start, goal).run(boxes, most_columns);
}

}  // namespace nav::detail
