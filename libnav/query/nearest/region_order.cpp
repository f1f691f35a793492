#include "query/nearest/region_order.h"

#include "geometry/distance.h"

namespace nav::detail {

bool RegionOrder::run(const NearestTask& task) {
    task_ = &task;
    radius_ = task.options->max_cost.value_or(Bounds::infinity);
    wanted_ = task.candidates->count_reachable(task.options->filter, radius_, task.options->count);
    found_.clear();
    for (const Region& region : queue_) queued_[region.number] = false;
    queue_.clear();
    queued_.resize(std::max<std::size_t>(queued_.size(), task.world().components.region_limit()));
    enqueue(task.start.box);
    for (std::size_t done = 0; done < queue_.size();) {
        const Region region = queue_[done++];
        gather(region);
        if (found_.size() == wanted_) break;
        if (task.out_of_budget()) return false;
        ++task.stats->expanded;
        enqueue_neighbours(region);
    }
    return true;
}

void RegionOrder::enqueue(Slot slot, std::uint32_t region) {
    const std::uint32_t number = task_->world().components.region_number(slot, region);
    if (queued_[number]) return;
    queue_.push_back({slot, region, number});
    queued_[number] = true;
    ++task_->stats->visited;
}

void RegionOrder::enqueue(const BoxRef& box) {
    enqueue(box.slot, task_->world().cells[box.slot].region_of(box.box));
}

void RegionOrder::enqueue_neighbours(const Region& region) {
    const WorldState& world = task_->world();
    const Cell& cell = world.cells[region.slot];
    for (const RegionLink& link : cell.links_of_region(region.index)) {
        const AreaId beyond = world.cells[link.other_slot].area_of_region(link.other_region);
        if (task_->travel->toll(cell.area_of_region(region.index), beyond) == Travel::forbidden) continue;
        enqueue(link.other_slot, link.other_region);
    }
    for (const std::uint32_t jump : world.jumps.leaving(cell, region.slot, region.index)) {
        if (task_->travel->may_take(jump)) enqueue(world.jumps.all()[jump].to.box);
    }
}

void RegionOrder::gather(const Region& region) {
    const WorldState& world = task_->world();
    Candidates& candidates = *task_->candidates;
    const double scale = world.agent.voxel_size;
    const Cell& cell = world.cells[region.slot];
    const Bounds room = bounds_of(cell.tile ? cell.node() : cell.open_boxes[region.index]);
    const Vec3 from = task_->start.at * scale;
    ++task_->stats->iterations;
    nearby_.begin(*world.entities, task_->options->filter, from,
                  Bounds{room.min * scale, room.max * scale}.grown(candidates.slack()));
    while (found_.size() < wanted_) {
        const Entity* entity = nearby_.next(radius_ + candidates.slack());
        if (entity == nullptr) return;
        const auto number = candidates.admit(*entity);
        if (!number || distance(from, candidates[*number].approach) > radius_) continue;
        const BoxRef& box = candidates[*number].place.box;
        if (box.slot == region.slot && cell.region_of(box.box) == region.index) found_.push_back(*number);
    }
}

}  // namespace nav::detail
