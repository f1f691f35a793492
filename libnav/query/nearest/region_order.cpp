#include "query/nearest/region_order.h"

#include "geometry/distance.h"

namespace nav::detail {

bool RegionOrder::run(const NearestTask& task) {
    task_ = &task;
    graph_ = ForwardGraph(*task.travel);
    radius_ = task.options->max_cost.value_or(Bounds::infinity);
    wanted_ = task.candidates->count_reachable(task.options->filter, radius_, task.options->count);
    found_.clear();
    for (const Region& region : queue_) queued_[region.number] = false;
    queue_.clear();
    queued_.resize(std::max<std::size_t>(queued_.size(), graph_.region_limit()));
    enqueue(graph_.region_of(task.start.box));
    for (std::size_t done = 0; done < queue_.size();) {
        const RegionId region = queue_[done++].ref;
        gather(region);
        if (found_.size() == wanted_) break;
        if (task.out_of_budget()) return false;
        ++task.stats->expanded;
        graph_.for_each_neighbour(
            graph_.region_neighbours(region), [&](const RegionEdge& edge) { enqueue(edge.to); },
            [&](std::uint32_t, const LinkEdge& link) { enqueue(graph_.region_of(link.to.box)); });
    }
    return true;
}

void RegionOrder::enqueue(const RegionId& region) {
    const std::uint32_t number = graph_.number_of(region);
    if (queued_[number]) return;
    queue_.push_back({region, number});
    queued_[number] = true;
    ++task_->stats->visited;
}

void RegionOrder::gather(const RegionId& region) {
    const WorldState& world = task_->world();
    Candidates& candidates = *task_->candidates;
    const double scale = world.agent.voxel_size;
    const Cell& cell = world.cells[region.slot];
    const Bounds room = bounds_of(cell.tile ? cell.bounds() : graph_.extent(region));
    const Vec3 from = task_->start.at * scale;
    ++task_->stats->iterations;
    nearby_.begin(*world.entities, task_->options->filter, from,
                  Bounds{room.min * scale, room.max * scale}.grown(candidates.slack()));
    while (found_.size() < wanted_) {
        const Entity* entity = nearby_.next(radius_ + candidates.slack());
        if (entity == nullptr) return;
        const auto number = candidates.admit(*entity);
        if (!number || distance(from, candidates[*number].approach) > radius_) continue;
        if (graph_.region_of(candidates[*number].place.box) == region) found_.push_back(*number);
    }
}

}  // namespace nav::detail
