#include "agents/simulation/motion_meter.h"

#include <algorithm>

#include "agents/motion/solid_axis.h"
#include "geometry/distance.h"

namespace nav::detail::simulation {

MotionMeter::MotionMeter(const ScenarioSpec& scenario, const ScenarioAgents& agents, RunRecord& record)
    : scenario_(&scenario), agents_(&agents), record_(&record) {
    record.motions.resize(agents.size());
    for (std::size_t agent = 0; agent < agents.size(); ++agent) tracks_.push_back({agents.view(agent).position});
}

void MotionMeter::note_jump(std::size_t agent) {
    tracks_[agent].at = agents_->view(agent).position;
}

void MotionMeter::note_step() {
    const double step = scenario_->step;
    swept_.clear();
    for (std::size_t agent = 0; agent < tracks_.size(); ++agent) {
        const AgentView& view = agents_->view(agent);
        const Team& team = scenario_->team_of(agent);
        Track& track = tracks_[agent];
        MotionRecord& record = record_->motions[agent];
        Bounds box{track.at, track.at};
        box.add(view.position);
        const BodyAxis body = solid_axis_of(*view.profile);
        swept_.emplace_back(Bounds{box.min + body.low, box.max + body.high}.grown(view.profile->radius), agent);

        const Vec3 move = view.position - std::exchange(track.at, view.position);
        const bool is_winged = team.body.min_speed > 0;
        // A winged agent is flying already at the start, and any other is at rest.
        const Vec3 before = std::exchange(track.move, move).value_or(is_winged ? move : Vec3{});
        record.most_acceleration = std::max(record.most_acceleration, distance(before, move) / (step * step));
        if (const double area = length(cross(before, move)); is_winged && area > 0)
            record.least_turn_radius =
                std::min(record.least_turn_radius, length(before) * length(move) * length(before + move) / (2 * area));
        const bool is_on_journey = view.state == JourneyState::moving || view.state == JourneyState::waiting;
        track.waited = is_on_journey && !is_winged && length(move) < 0.1 * team.speed * step ? track.waited + 1 : 0;
        record.longest_wait =
            std::max(record.longest_wait, scenario_->time_after(static_cast<std::uint64_t>(track.waited)));
    }
    find_overlaps();
}

void MotionMeter::find_overlaps() {
    constexpr std::size_t most_counted = 100'000;
    if (record_->overlaps.size() == most_counted) return;
    std::ranges::sort(swept_, {}, [](const auto& one) { return std::pair(one.first.min.x, one.second); });
    for (auto first = swept_.begin(); first != swept_.end(); ++first) {
        for (auto second = first + 1; second != swept_.end() && second->first.min.x < first->first.max.x; ++second) {
            if (!first->first.overlaps(second->first)) continue;
            const Track& a = tracks_[first->second];
            const Track& b = tracks_[second->second];
            const Vec3 apart = b.at - a.at;
            const Vec3 before = apart - b.move.value_or(Vec3{}) + a.move.value_or(Vec3{});
            const AgentProfile& one = *agents_->view(first->second).profile;
            const AgentProfile& other = *agents_->view(second->second).profile;
            // The second's axis meets the first's when its point is on this line.
            const Vec3 low = solid_axis_of(one).low - solid_axis_of(other).high;
            const Vec3 high = solid_axis_of(one).high - solid_axis_of(other).low;
            const double least = low == high ? distance_to_segment(low, before, apart)
                                             : closest_approach(before, apart, {low, high, high}).distance;
            if (least >= one.radius + other.radius) continue;
            record_->overlaps.insert(std::minmax(first->second, second->second));
            if (record_->overlaps.size() == most_counted) return;
        }
    }
}

}  // namespace nav::detail::simulation
