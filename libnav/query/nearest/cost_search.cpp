// This file has the waves and targets of `CostSearch`, and cost_search_boxes.cpp has its labels.

#include "query/nearest/cost_search.h"

namespace nav::detail {
namespace {

/// A better route is worth looking for only if it could be cheaper by this factor.
constexpr double worthwhile_gain = 1.001;
/// This factor keeps a candidate that may tie with the last answer, whatever the rounding.
constexpr double tie_slack = 1 + 1e-12;

constexpr int event_shift = 30;

}  // namespace

bool CostSearch::run(const NearestTask& task) {
    reset(task);
    if (wanted_ == 0) return true;
    whole_.clear();
    whole_.first_medium = task.travel->medium_at(task.start.box);
    start_wave(task.start, 0, whole_);
    while (!open_.empty()) {
        ++task.stats->iterations;
        const float estimate = open_.least();
        const std::uint32_t entry = open_.pop();
        if (estimate > margin_ * limit() + touching) break;
        const auto event = static_cast<Event>(entry >> event_shift);
        const std::uint32_t number = entry & ((1U << event_shift) - 1);
        if (event == Event::arrival) {
            arrive(number);
        } else if (event == Event::widening) {
            widen(number);
        } else if (is_due(number, estimate)) {
            if (task.out_of_budget()) return false;
            expand(number);
        }
    }
    return true;
}

void CostSearch::reset(const NearestTask& task) {
    task_ = &task;
    const WorldState& world = task.world();
    const NearestOptions& options = *task.options;
    const double scale = task.path->heuristic_scale.value_or(portal_heuristic_scale);
    graph_ = ForwardGraph(*task.travel);
    frame_ = LocalFrame(task.start.at);
    least_multiplier_ = task.travel->least_multiplier();
    heuristic_per_voxel_ = static_cast<float>(scale * least_multiplier_);
    margin_ = std::max(scale, zigzag) * 1.1;
    max_cost_ = options.max_cost.value_or(Bounds::infinity) / world.agent.voxel_size * tie_slack;
    // Links are targets too, so the search has to know when no entity is left.
    wanted_ = task.travel->links().empty()
                  ? options.count
                  : task.candidates->count_reachable(options.filter, Bounds::infinity, options.count);
    found_.clear();
    costs_.clear();
    attempts_.clear();
    link_costs_.assign(graph_.link_count(), Bounds::infinity);
    open_.clear();
    wave_count_ = 0;
    targets_.clear();
    labels_.clear();
    first_box_.reset(world.cells);
    first_label_.clear();
}

void CostSearch::schedule(Event event, std::size_t number, double estimate) {
    const auto entry = static_cast<std::uint32_t>(static_cast<std::size_t>(event) << event_shift | number);
    open_.push(static_cast<float>(std::min<double>(estimate, std::numeric_limits<float>::max())), entry);
}

/// Returns the most that an entity may cost and still be among the answers.
double CostSearch::limit() const {
    return found_.size() < wanted_ ? max_cost_ : std::get<0>(*found_.rbegin()) * tie_slack;
}

void CostSearch::start_wave(const Place& origin, double cost, const Route& route) {
    const WorldState& world = task_->world();
    const std::uint32_t number = wave_count_++;
    if (waves_.size() < wave_count_) waves_.emplace_back();
    Wave& wave = waves_[number];
    wave.origin = origin;
    wave.cost = cost;
    wave.route = route;
    wave.entities.begin(*world.entities, task_->options->filter, origin.at * world.agent.voxel_size);
    wave.links.clear();
    for (const std::uint32_t link : task_->travel->links()) {
        const LinkEdge& taken = graph_.link(link);
        const double bound = cost + least_multiplier_ * distance(origin.at, taken.from.at) + taken.cost;
        if (bound <= limit() && bound * worthwhile_gain < link_costs_[link]) wave.links.emplace_back(bound, link);
    }
    std::sort(wave.links.begin(), wave.links.end(), std::greater());
    wave.targets.clear();
    wave.labels.clear();
    const LocalPoint at = frame_.local(origin.at);
    add_label({.box = origin.box,
               .wave = number,
               .parent = static_cast<std::uint32_t>(labels_.size()),
               .portal_lo = at,
               .portal_hi = at,
               .multiplier = static_cast<float>(graph_.multiplier(graph_.area_of(origin.box))),
               .entry = at,
               .cost = static_cast<float>(cost)});
    schedule_widening(number);
}

/// Returns the least cost of any entity that is not yet a target of the wave.
double CostSearch::entity_bound(const Wave& wave) const {
    const double away = std::max(0.0, wave.entities.horizon() - task_->candidates->slack());
    return wave.cost + least_multiplier_ * away / task_->world().agent.voxel_size;
}

void CostSearch::schedule_widening(std::uint32_t wave) {
    const Wave& own = waves_[wave];
    const double bound = std::min(entity_bound(own), own.links.empty() ? Bounds::infinity : own.links.back().first);
    if (bound != Bounds::infinity && bound <= limit()) schedule(Event::widening, wave, bound);
}

/// Makes the wave's next entity or link a target.
void CostSearch::widen(std::uint32_t wave) {
    Wave& own = waves_[wave];
    if (is_outrun(labels_[own.labels.front()])) return;
    if (!own.links.empty() && own.links.back().first < entity_bound(own)) {
        const std::uint32_t number = own.links.back().second;
        const LinkEdge& edge = graph_.link(number);
        own.links.pop_back();
        add_target({.wave = wave, .link = number, .place = edge.from, .link_cost = edge.cost});
    } else if (const Entity* entity = own.entities.next(own.entities.horizon())) {
        if (const auto candidate = task_->candidates->admit(*entity)) {
            if (costs_.size() <= *candidate) costs_.resize(*candidate + 1, Bounds::infinity);
            attempts_.resize(costs_.size());
            if (routes_.size() < costs_.size()) routes_.resize(costs_.size());
            add_target({.wave = wave, .candidate = *candidate, .place = (*task_->candidates)[*candidate].place});
        }
    }
    schedule_widening(wave);
}

void CostSearch::add_target(Target target) {
    Wave& wave = waves_[target.wave];
    target.at = frame_.local(target.place.at);
    target.bound = wave.cost + least_multiplier_ * distance(wave.origin.at, target.place.at) + target.link_cost;
    if (!is_worthwhile(target, 0)) return;
    const std::uint32_t medium = task_->travel->medium_at(wave.origin.box);
    task_->sees->keep_to(*task_->travel, medium);
    if (task_->travel->medium_at(target.place.box) == medium && (*task_->sees)(wave.origin.at, target.place.at)) {
        section_.assign(wave.origin.at, target.place.at, medium);
        offer(target, section_);
        if (!is_worthwhile(target, 0)) return;
    }

    const auto number = static_cast<std::uint32_t>(targets_.size());
    targets_.push_back(target);
    wave.targets.push_back(number);
    for (const std::uint32_t label : wave.labels) {
        if (labels_[label].closed || !try_aim(labels_[label], number)) continue;
        schedule(Event::label, label, labels_[label].estimate);
    }
    if (const std::uint32_t label = find_label(target.place.box, target.wave); label != none) {
        touch(number, labels_[label]);
    }
}

double CostSearch::best_cost(const Target& target) const {
    return target.link != none ? link_costs_[target.link] : costs_[target.candidate];
}

/// Whether a route to the target with this estimate could still change the answer.
bool CostSearch::is_worthwhile(const Target& target, double estimate) const {
    const double best = best_cost(target);
    return !target.retired && target.bound <= limit() && target.bound * worthwhile_gain < best &&
           estimate <= margin_ * best;
}

void CostSearch::retire(std::uint32_t target) {
    if (!std::exchange(targets_[target].retired, true)) std::erase(waves_[targets_[target].wave].targets, target);
}

void CostSearch::arrive(std::uint32_t number) {
    const Target target = targets_[number];
    retire(number);
    if (!is_worthwhile(target, target.cost)) return;
    hops_.assign(1, {target.place.box});
    for (std::uint32_t label = target.via;; label = labels_[label].parent) {
        if (labels_[label].box != hops_.back().box) hops_.push_back({labels_[label].box});
        if (labels_[label].parent == label) break;
    }
    std::reverse(hops_.begin(), hops_.end());
    builder_.build(*task_->travel, *task_->sees, hops_, waves_[target.wave].origin.at, target.place.at, section_);
    offer(target, section_);
}

/// Records a route to a target, if it is the best so far. The route starts at the origin of the target's wave.
void CostSearch::offer(const Target& target, const Route& route) {
    const double cost = waves_[target.wave].cost + route.cost(*task_->travel) + target.link_cost;
    if (target.candidate != none && cost < attempts_[target.candidate].cost) {
        // A later wave's bound rests on the route to its link, which may not be the best.
        attempts_[target.candidate] = {cost, target.wave == 0 ? target.bound : 0};
    }
    if (cost > limit() || !(cost * worthwhile_gain < best_cost(target))) return;
    whole_ = waves_[target.wave].route;
    for (std::size_t leg = 0; leg <= route.steps.size(); ++leg) {
        if (leg > 0) whole_.add_step(route.steps[leg - 1]);
        whole_.add_leg(route.leg(leg));
    }
    if (target.link != none) {
        link_costs_[target.link] = cost;
        whole_.add_link(*task_->travel, target.link);
        return start_wave(graph_.link(target.link).to, cost, whole_);
    }
    whole_.close();
    routes_[target.candidate] = whole_;
    const EntityId id = (*task_->candidates)[target.candidate].entity->id;
    found_.erase({std::exchange(costs_[target.candidate], cost), id, target.candidate});
    found_.emplace(cost, id, target.candidate);
    if (found_.size() > wanted_) found_.erase(std::prev(found_.end()));
}

}  // namespace nav::detail
