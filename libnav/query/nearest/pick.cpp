#include "base/failure.h"
#include "base/message.h"
#include "base/stopwatch.h"
#include "nav/spatial.h"
#include "query/graph/endpoint.h"
#include "query/graph/route.h"
#include "query/nearest/flood.h"
#include "query/nearest/viewpoint.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

/// A part is not split once its sides are this share of the way to it, or one voxel.
constexpr double finest_part = 1.0 / 64;

/// The flood's estimate may be as long as this for a path of the given length.
double longest_estimate(double length) {
    return 1.15 * length + 2;
}

/// A path may be as short as this where the flood gives this estimate.
double shortest_for(double estimate) {
    return (estimate - 2) / 1.15;
}

/// Returns the least box around the points that a box and a ball share. If they share none, it is empty or flat.
Bounds within_ball(Bounds box, const Vec3& centre, double radius) {
    const Vec3 gap = nearest_in(box, centre) - centre;
    const double spare = radius * radius - dot(gap, gap);
    for (int axis = 0; axis < 3; ++axis) {
        const double reach = std::sqrt(std::max(spare + gap[axis] * gap[axis], 0.0));
        box.min[axis] = std::max(box.min[axis], centre[axis] - reach);
        box.max[axis] = std::min(box.max[axis], centre[axis] + reach);
    }
    return box;
}

void validate_pick(const WorldState& world, const PickOptions& options) {
    if (!(options.within >= 0 && std::isfinite(options.within)))
        fail_argument("the length to pick within must be finite and 0 or more, not {}", options.within);
    if (options.count == 0) fail_argument("the count of places to pick must be at least 1");
    if (options.spacing && !(*options.spacing > 0)) fail_argument("the spacing of places must be more than 0");
    if (options.hidden_from.empty() && options.visible_from.empty())
        fail_argument("give at least one point that places are to be hidden from or visible from");
    for (const std::vector<Vec3>* points : {&options.hidden_from, &options.visible_from}) {
        if (!std::ranges::all_of(*points, is_finite)) fail_argument("the points of view must be finite");
    }
    for (const auto& loaded : world.chunks) {
        if (loaded->collision) continue;
        fail(ErrorCode::needs_collision, "picking places needs collision triangles, and sublevel {} has none",
             excerpt(loaded->chunk.sublevel));
    }
}

/// Returns the points that must all be hidden, in voxels from the agent's own: a flier's centre, or a walker's crown,
/// head, middle and feet.
std::vector<Vec3> points_to_hide(const AgentProfile& agent, const Vec3& head) {
    if (!agent.walk) return {Vec3{}};
    Vec3 crown;
    crown[up_axis_of(agent)] = agent.walk->height / agent.voxel_size;
    return {crown, head, crown * 0.5, crown * 0.02};
}

/// Finds places by branch and bound. A flood gives boxes or polygons, nearest first. Each is halved, and its halves
/// again, until a part is proved to hold no place or is as small as a voxel. A point that passes the tests of sight is
/// then measured by a path query. Points and lengths are in lattice units.
class PlacePicker {
public:
    PlacePicker(Query& query, const Snapshot& snapshot, const Vec3& from, const PickOptions& options)
        : query_(query),
          snapshot_(snapshot),
          world_(Access::state(snapshot)),
          from_(from),
          options_(options),
          scale_(world_.agent.voxel_size),
          within_(options.within / scale_),
          spacing_(options.spacing.value_or(default_snap_of(world_.agent)) / scale_) {
        for (const Vec3& eye : options.hidden_from) hidden_from_.emplace_back(world_, eye / scale_);
        for (const Vec3& eye : options.visible_from) visible_from_.emplace_back(world_, eye / scale_);
        constexpr std::size_t usual_items = 64;
        items_.reserve(usual_items);
        vacant_.reserve(usual_items);
    }

    PickedPlaces run() && {
        path_options_ = options_.path;
        begin_query(world_, from_, path_options_, travel_);
        path_options_.partial = false;
        Endpoint start(world_, from_);
        Snapper snapper;
        start.settle(world_, snapper, path_options_.snap, travel_.start_areas());
        if (!start.place) return {.status = status_without_place(start.where)};
        answer_.start_moved = start.moved;
        start_ = start.place->at;
        sees_.begin(world_, Sight::octree, answer_.stats);

        space_ = space_of_polygons(travel_, *start.place);
        Ending ending = space_ ? search() : Ending::needs_boxes;
        if (ending == Ending::needs_boxes) {
            space_ = space_of_boxes(travel_, *start.place);
            ending = search();
        }
        std::ranges::stable_sort(answer_.places, {}, &PickedPlace::length);
        answer_.status = answer_.places.empty() ? PathStatus::unreachable : PathStatus::found;
        if (ending == Ending::over_budget) answer_.status = PathStatus::over_budget;
        return std::move(answer_);
    }

private:
    enum class Ending : std::uint8_t { complete, over_budget, needs_boxes };

    /// A part of a node to examine or, when `part` is empty, a point that has passed the tests of sight.
    struct Item {
        /// Items are taken in order of this length.
        double turn = 0;
        std::uint32_t entry = 0;
        VoxelBox part;
        /// For a part, this is the point that was tested for the part that it was cut from.
        Vec3 point;
        enum class Verdict : std::uint8_t { untested, fits, exposed, concealed } verdict = Verdict::untested;
        /// Which of the body's points was seen, when a point of this part or of a larger one was last found exposed.
        std::uint8_t seen = 0;
        /// The shadow that last kept this part, or a larger one, from being proved exposed.
        ShadowId suspect = no_shadow;
        /// The part has been examined and cannot be split, but has more points to try.
        bool is_smallest = false;
        /// The length of the path to a point, in world units, once it has been measured.
        std::optional<double> length;
    };
    using Verdict = Item::Verdict;

    struct Measurement {
        Vec3 at;
        double length = 0;
        double cost = 0;
    };

    [[nodiscard]] bool is_walked(const Flood::Entry& entry) const {
        return world_.agent.walk && is_afoot(world_, space_->medium_of(entry.node));
    }

    /// All of a walker's column is one place, so its parts are measured and cut only in plan.
    [[nodiscard]] VoxelBox extent_of(const Flood::Entry& entry, VoxelBox part) const {
        if (is_walked(entry)) part.hi[up_] = part.lo[up_] + 1;
        return part;
    }

    /// Floods `space_` from the start. Places that an earlier search has picked are kept, and count towards the total.
    Ending search() {
        Flood flood(travel_, *space_, sees_, start_, longest_estimate(within_));
        open_.clear();
        items_.clear();
        vacant_.clear();
        while (answer_.places.size() < options_.count && (!open_.empty() || flood.horizon() != Bounds::infinity)) {
            if (path_options_.budget != 0 && answer_.stats.expanded >= path_options_.budget) return Ending::over_budget;
            ++answer_.stats.iterations;
            if (open_.empty() || flood.horizon() < open_.least()) {
                const std::optional<std::uint32_t> entry = flood.advance();
                if (flood.has_failed()) return Ending::needs_boxes;
                if (!entry) continue;
                ++answer_.stats.expanded;
                add_part(flood[*entry], {.entry = *entry, .part = space_->shape(flood[*entry].node)});
                continue;
            }
            const Item item = items_[vacant_.emplace_back(open_.pop())];
            if (item.is_smallest) {
                try_throughout(flood[item.entry], item);
            } else if (!item.part.empty()) {
                examine(flood[item.entry], item);
            } else if (const std::optional<Ending> ending = consider(flood[item.entry], item)) {
                return *ending;
            }
        }
        return Ending::complete;
    }

    void push(const Item& item) {
        ++answer_.stats.visited;
        if (vacant_.empty()) {
            vacant_.push_back(static_cast<std::uint32_t>(items_.size()));
            items_.emplace_back();
        }
        items_[vacant_.back()] = item;
        open_.push(static_cast<float>(item.turn), vacant_.back());
        vacant_.pop_back();
    }

    [[nodiscard]] bool may_be_within(const Flood::Entry& entry, const Bounds& box) const {
        const bool is_straight = travel_.links().empty() || entry.bend == start_;
        return entry.length_to(nearest_in(box, entry.bend)) <= longest_estimate(within_) &&
               (!is_straight || distance(start_, nearest_in(box, start_)) <= within_);
    }

    /// Returns a box around all the points of another that `may_be_within` would pass.
    [[nodiscard]] Bounds in_range(const Flood::Entry& entry, const Bounds& box) const {
        if (entry.bend == start_) return within_ball(box, start_, within_);
        const Bounds near_bend = within_ball(box, entry.bend, longest_estimate(within_) - entry.to_bend);
        return travel_.links().empty() ? within_ball(near_bend, start_, within_) : near_bend;
    }

    void add_part(const Flood::Entry& entry, Item item) {
        const Bounds box = bounds_of(item.part);
        if (!may_be_within(entry, box)) return;
        item.turn = entry.length_to(nearest_in(box, entry.bend));
        // Air behind many small triangles cannot be proved hidden. Parts of it that are small for their distance wait,
        // so that the search for a narrow line of sight does not hold up the finding of a broad one.
        if (item.verdict == Verdict::concealed && !is_walked(entry))
            item.turn *= std::clamp(item.turn / (1.5 * longest_side(item.part)), 1.0, 4.0);
        push(item);
    }

    static double longest_side(const VoxelBox& part) {
        const int axis = part.longest_axis();
        return part.hi[axis] - part.lo[axis];
    }

    /// If the place is exposed, `seen` gets the position in `body_` of the point that is in sight.
    Verdict judge(const Vec3& place, std::uint8_t& seen) {
        ++answer_.stats.sight_tests;
        const auto sees = [&](const Vec3& offset) {
            return [point = place + offset](Viewpoint& eye) { return eye.sees(point); };
        };
        for (std::size_t i = 0; i < body_.size(); ++i) {
            if (std::ranges::none_of(hidden_from_, sees(body_[i]))) continue;
            seen = static_cast<std::uint8_t>(i);
            return Verdict::exposed;
        }
        return std::ranges::all_of(visible_from_, sees(head_)) ? Verdict::fits : Verdict::concealed;
    }

    Verdict try_point(const Flood::Entry& entry, Item& item, const Vec3& point) {
        const Vec3 place = space_->place_for(entry.node, item.part, point);
        const Verdict verdict = judge(place, item.seen);
        if (verdict != Verdict::fits || is_crowded({place, place})) return verdict;
        const auto offer = [&](const Vec3& at) {
            if (may_be_within(entry, {at, at})) push({.turn = entry.length_to(at), .entry = item.entry, .point = at});
        };
        offer(place);
        if (const Vec3 nearer = drawn_nearer(entry, place); nearer != place) offer(nearer);
        return verdict;
    }

    /// Moves a place towards the near side of its node, as far as it still fits. Finer parts may be waiting there.
    Vec3 drawn_nearer(const Flood::Entry& entry, Vec3 place) {
        const VoxelBox box = space_->shape(entry.node);
        std::uint8_t seen = 0;
        for (Vec3 too_near = space_->place_for(entry.node, box, entry.bend); distance(place, too_near) > 0.5;) {
            const Vec3 trial = space_->place_for(entry.node, box, lerp(place, too_near, 0.5));
            const bool is_nearer = distance(trial, too_near) < 0.9 * distance(place, too_near);
            if (is_nearer && !is_crowded({trial, trial}) && judge(trial, seen) == Verdict::fits) {
                place = trial;
            } else {
                too_near = lerp(place, too_near, 0.5);
            }
        }
        return place;
    }

    /// Whether all of the box is too near to a place that has been picked.
    [[nodiscard]] bool is_crowded(const Bounds& box) const {
        const double radius = distance(box.min, box.max) / 2;
        return std::ranges::any_of(answer_.places, [&](const PickedPlace& place) {
            return distance(place.at / scale_, centre_of(box)) + radius < spacing_;
        });
    }

    /// Whether one point of the body is in sight at all of the places. Two points are tried: the top, which is the
    /// hardest to hide, and `body_[item.seen]`, which was in sight nearby.
    bool is_all_exposed(const Slab& places, Item& item) {
        if (hidden_from_.empty()) return false;
        const auto is_seen = [&](const Vec3& offset, ShadowId& suspect) {
            const Slab slab = places.moved(offset);
            return std::ranges::any_of(hidden_from_, [&](Viewpoint& eye) { return eye.sees_all_of(slab, suspect); });
        };
        ShadowId other = no_shadow;
        return is_seen(body_.front(), item.suspect) || (item.seen != 0 && is_seen(body_[item.seen], other));
    }

    /// Whether the test of a point is best left to the smaller parts, which may well be proved exposed whole. That is
    /// so if the point seems exposed, and if a test could not lead to the proof that its part is concealed.
    /// `is_all_exposed` must just have failed, so that the item's suspect is the last eye's.
    [[nodiscard]] bool may_wait(const Slab& places, const Vec3& point, const Item& item) const {
        return visible_from_.empty() &&
               !hidden_from_.back().seems_hidden(places.point_near(point) + body_.front(), item.suspect);
    }

    /// The place at `point` is known to be concealed.
    bool is_all_concealed(const Slab& places, const Vec3& point) {
        const Slab heads = places.moved(head_);
        return std::ranges::any_of(visible_from_,
                                   [&](Viewpoint& eye) { return eye.sees_none_of(heads, point + head_); });
    }

    void examine(const Flood::Entry& entry, Item item) {
        ++answer_.stats.expanded;
        const Slab all_places = space_->trim(entry.node, item.part);
        const Bounds box = bounds_of(item.part);
        if (item.part.empty() || is_crowded(box) || !may_be_within(entry, box)) return;
        if (item.verdict == Verdict::fits && least_length(entry, box, within_) > within_) return;
        const Slab places = all_places.clipped(in_range(entry, box));
        const Vec3 nearest = nearest_in(box, entry.bend);
        const bool may_split =
            longest_side(extent_of(entry, item.part)) > std::max(1.0, finest_part * entry.length_to(nearest));
        if (may_split && item.verdict != Verdict::fits && is_all_exposed(places, item)) return;
        if (item.verdict == Verdict::untested || nearest != item.point) {
            const bool waits = may_split && item.verdict != Verdict::fits && may_wait(places, nearest, item);
            item.verdict = waits ? Verdict::untested : try_point(entry, item, nearest);
        }
        item.point = nearest;
        if (item.verdict == Verdict::concealed && is_all_concealed(places, nearest)) return;

        if (may_split) {
            const VoxelBox whole = item.part;
            for (const VoxelBox& half : extent_of(entry, whole).halves()) {
                item.part = half;
                if (is_walked(entry)) item.part.hi[up_] = whole.hi[up_];
                add_part(entry, item);
            }
        } else if (item.verdict != Verdict::fits) {
            item.turn = 1.25 * item.turn + 2;
            item.is_smallest = true;
            push(item);
        }
    }

    /// Tries the centre of a smallest part, and its corners on the sides of its node. Its neighbours cover the others.
    void try_throughout(const Flood::Entry& entry, Item item) {
        if (is_all_exposed(space_->trim(entry.node, item.part), item)) return;
        const Bounds part = bounds_of(item.part);
        const Bounds whole = bounds_of(space_->shape(entry.node));
        if (try_point(entry, item, centre_of(part)) == Verdict::fits) return;
        for (int which = 0; which < 8; ++which) {
            const Vec3 corner = corner_of(part, which);
            bool is_own = corner != item.point;
            for (int axis = 0; axis < 3; ++axis) {
                const bool faces_bend = corner[axis] == item.point[axis];
                is_own = is_own && (faces_bend || corner[axis] == whole.min[axis] || corner[axis] == whole.max[axis]);
            }
            if (is_own && try_point(entry, item, corner) == Verdict::fits) return;
        }
    }

    /// Returns a length above `enough` if a path that was measured nearby shows that none to the box is shorter, and
    /// else 0. A path to the box could go on straight to the end of that one.
    double least_length(const Flood::Entry& entry, const Bounds& box, double enough) {
        constexpr std::size_t most_compared = 64;
        const Vec3 centre = centre_of(box);
        const double radius = distance(box.min, box.max) / 2;
        sees_.keep_to(travel_, space_->medium_of(entry.node));
        for (const Measurement& known : std::span(measured_).last(std::min(measured_.size(), most_compared))) {
            const double least = known.length - distance(known.at, centre) - radius;
            if (least > enough && !may_change_way(entry, known, centre, radius) && sees_(known.at, centre))
                return least;
        }
        return 0;
    }

    /// Whether a path to within `radius` of `centre` may take the flood's links, although the measured path did not.
    /// Links add cost but no length, so such a path would be much shorter than the measured one.
    [[nodiscard]] bool may_change_way(const Flood::Entry& entry, const Measurement& known, const Vec3& centre,
                                      double radius) const {
        if (entry.fare == 0 || known.length <= longest_estimate(entry.length_to(known.at))) return false;
        const double by_links =
            travel_.least_multiplier() * shortest_for(entry.length_to(centre) - radius) + entry.fare;
        // A path may cost somewhat more than the least.
        return by_links < longest_estimate(known.cost + sees_.flight_cost(known.at, centre) + radius);
    }

    /// Picks a point, drops it, or puts it back if its path is much longer than was thought. Returns an ending if the
    /// search cannot go on.
    std::optional<Ending> consider(const Flood::Entry& entry, Item item) {
        const Bounds point{item.point, item.point};
        if (is_crowded(point)) return std::nullopt;
        const double in_turn = std::min(within_, 1.05 * item.turn + 1);
        double length = item.length ? *item.length / scale_ : least_length(entry, point, in_turn);
        if (length == 0 && !item.length) {
            PathOptions options = path_options_;
            if (options.budget != 0) options.budget -= answer_.stats.expanded;
            const Path path = unwrap(query_.find_path(snapshot_, from_, item.point * scale_, options));
            add_counts(answer_.stats, path.stats);
            if (path.status == PathStatus::over_budget) return Ending::over_budget;
            // The polygons ignore areas. If one bars this point, it bars many more, and each would cost a path query.
            if (space_->overlooks_areas() && (path.status != PathStatus::found || path.goal_moved > 0 ||
                                              path.length / scale_ > longest_estimate(item.turn)))
                return Ending::needs_boxes;
            if (path.status != PathStatus::found) return std::nullopt;
            if (path.length > options_.within) length = Bounds::infinity;
            item.length = path.length;
            measured_.push_back({item.point, path.length / scale_, path.cost / scale_});
            length = std::max(length, path.length / scale_);
        }
        if (length > within_) return std::nullopt;
        if (item.length && length <= in_turn) {
            answer_.places.push_back({item.point * scale_, *item.length});
        } else {
            item.turn = length;
            push(item);
        }
        return std::nullopt;
    }

    Query& query_;
    const Snapshot& snapshot_;
    const WorldState& world_;
    Vec3 from_;
    const PickOptions& options_;
    /// The path options, after any forced filter.
    PathOptions path_options_;
    double scale_;
    double within_;
    double spacing_;
    /// These are relative to an agent's point.
    Vec3 head_ = body_axis_of(world_.agent).high / scale_;
    std::vector<Vec3> body_ = points_to_hide(world_.agent, head_);
    int up_ = world_.agent.walk ? up_axis_of(world_.agent) : 0;
    Vec3 start_;

    Travel travel_;
    SightTest sees_;
    std::unique_ptr<FloodSpace> space_;
    std::vector<Viewpoint> hidden_from_;
    std::vector<Viewpoint> visible_from_;
    /// The items that wait, by their numbers in `items_`, and the numbers that are free again.
    OpenList open_;
    std::vector<Item> items_;
    std::vector<std::uint32_t> vacant_;
    std::vector<Measurement> measured_;
    PickedPlaces answer_;
};

}  // namespace
}  // namespace nav::detail

namespace nav {

Result<PickedPlaces> pick(Query& query, const Snapshot& world, const Vec3& from, const PickOptions& options) {
    return detail::guarded([&] {
        const detail::Stopwatch watch;
        detail::validate_pick(detail::Access::state(world), options);
        PickedPlaces answer = detail::PlacePicker(query, world, from, options).run();
        answer.stats.seconds = watch.seconds();
        return answer;
    });
}

}  // namespace nav
