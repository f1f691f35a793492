#include "agents/steering/shared_fields.h"

#include "agents/motion/archived_types.h"
#include "agents/steering/saved_snapshots.h"
#include "query/flow/canonical_options.h"

namespace nav::detail {

/// A target that moves is somewhere else for each agent that asks, so no two would share a field. This returns a recent
/// goal instead, where that is near enough to the agent's own.
Vec3 SharedFields::shared_goal(const Agent& agent) {
    constexpr std::size_t most_recent = 4;
    constexpr double tolerated_share = 0.07;
    std::vector<Vec3>& recent = recent_[agent.space->profile().name].goals;
    const Vec3& goal = agent.journey->goal;
    for (const Vec3& known : recent) {
        if (distance(known, goal) <= tolerated_share * distance(agent.view.position, goal) &&
            agent.space->can_fly(agent, known, goal))
            return known;
    }
    recent.insert(recent.begin(), goal);
    recent.resize(std::min(recent.size(), most_recent));
    return goal;
}

/// A moving obstacle makes a field stale in every tick, so each queued agent would have to grow its own. Instead they
/// share a stale one, provided that it is no older than their request. That gives the answer that they would have got
/// without waiting.
void SharedFields::choose(const Agent& agent) {
    const FreeSpace& space = *agent.space;
    const std::string& profile = space.profile().name;
    const FlowOptions options = canonical_flow_options({.traveller = agent.journey->options.traveller});
    const Vec3 goal = agent.journey->goal_moves ? shared_goal(agent) : agent.journey->goal;
    recent_[profile].revision = space.revision();
    const auto is_wanted = [&](const Entry& entry) {
        return entry.profile == profile && entry.goal == goal && entry.traveller == options.traveller;
    };
    const auto is_too_old = [&](const Entry& entry) {
        if (entry.profile != profile || entry.revision == space.revision()) return false;
        if (entry.revision < agent.journey->asked_in) return true;
        // Only the latest snapshot can show that there is no path.
        const PathStatus status = is_wanted(entry) ? entry.field.sample(agent.view.position).status : PathStatus::found;
        return status != PathStatus::found && status != PathStatus::over_budget;
    };
    std::erase_if(entries_, is_too_old);
    if (const auto known = std::ranges::find_if(entries_, is_wanted); known != entries_.end()) {
        std::rotate(entries_.begin(), known, known + 1);
    } else {
        entries_.insert(entries_.begin(), {profile, goal, options.traveller, space.snapshot(), space.revision(),
                                           unwrap(FlowField::create(space.snapshot(), goal, options))});
    }
    trim();
}

void SharedFields::trim() {
    constexpr std::size_t most_fields = 64;
    // Fields of this much work take about 256 MB.
    constexpr std::uint64_t most_grown = 8'000'000;
    std::uint64_t grown = 0;
    for (const Entry& entry : entries_) grown += entry.grown;
    while (entries_.size() > 1 && (entries_.size() > most_fields || grown > most_grown)) {
        grown -= entries_.back().grown;
        entries_.pop_back();
    }
}

void SharedFields::note_change(const FreeSpace& space) {
    // Testing a field takes time in every tick that changes the world, so only the most recent ones are kept valid.
    constexpr std::size_t most_kept = 4;
    recent_[space.profile().name].revision = space.revision();
    std::size_t kept = 0;
    for (Entry& entry : entries_) {
        if (entry.profile != space.profile().name || entry.revision + 1 != space.revision()) continue;
        if (kept == most_kept || entry.field.stale(space.snapshot())) continue;
        entry.world = space.snapshot();
        entry.revision = space.revision();
        ++kept;
    }
}

void SharedFields::forget_outdated() {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.revision != recent_[entry.profile].revision; });
}

void SharedFields::forget_all(bool keeps_current) {
    entries_.erase(entries_.begin() + (keeps_current ? 1 : 0), entries_.end());
}

void SharedFields::Recent::transfer(Archive& archive) {
    archive(revision, goals);
}

void SharedFields::transfer(Archive& archive, SavedSnapshots& snapshots) {
    archive(recent_);
    const std::size_t count = archive.size(entries_.size());
    for (std::size_t i = 0; i < count; ++i) {
        if (!archive.is_reading()) {
            Entry& entry = entries_[i];
            archive(entry.profile, entry.goal, entry.traveller, entry.revision, entry.grown);
            snapshots.transfer(entry.world);
            continue;
        }
        std::string profile;
        Vec3 goal;
        FlowOptions options;
        std::uint64_t revision = 0;
        std::uint64_t grown = 0;
        archive(profile, goal, options.traveller, revision, grown);
        Snapshot world = snapshots.present(profile);
        snapshots.transfer(world);
        FlowField field = unwrap(FlowField::create(world, goal, options));
        if (grown > 0) field.grow(grown);
        entries_.push_back({profile, goal, options.traveller, world, revision, field, grown});
    }
}

}  // namespace nav::detail
