#include "agents/steering/crowd_state.h"
#include "agents/steering/saved_snapshots.h"
#include "base/enum_name.h"
#include "base/failure.h"
#include "base/message.h"
#include "format/path_settings.h"
#include "geometry/distance.h"
#include "voxel/profile.h"

namespace nav {
namespace {

using detail::Agent;
using detail::fail;
using detail::fail_argument;

void require_amount(double value, std::string_view name) {
    if (!std::isfinite(value) || value < 0) fail_argument("{} must be finite and 0 or more, not {}", name, value);
}

void require_point(const Vec3& point, std::string_view name) {
    if (!detail::is_finite(point)) fail_argument("{} must be finite", name);
}

CrowdOptions resolved_crowd_options(CrowdOptions options, const AgentProfile& profile) {
    const double spacing = options.spacing.value_or(3 * profile.radius);
    require_amount(spacing, "spacing");
    options.spacing = spacing;
    if (!std::isfinite(options.patience) || options.patience <= 0) {
        fail_argument("patience must be finite and positive, not {}", options.patience);
    }
    const auto require_weight = [](double weight, std::string_view name) {
        if (!(weight >= 0 && weight <= 10)) fail_argument("{} must be from 0 to 10, not {}", name, weight);
    };
    require_weight(options.separation, "separation");
    require_weight(options.avoidance, "avoidance");
    require_weight(options.alignment, "alignment");
    require_weight(options.cohesion, "cohesion");
    return options;
}

void check_journey(const JourneyQuery& query, const AgentProfile& profile, std::string_view medium) {
    const auto* entity = std::get_if<EntityTarget>(&query.target);
    require_point(entity != nullptr ? entity->offset : std::get<Vec3>(query.target), "the target");
    require_amount(query.arrival_distance.value_or(0), "the arrival distance");
    detail::validate(query.options);
    if (query.profile) {
        AgentProfile named = *query.profile;
        if (named.voxel_size == 0 && named.radius > 0) named = detail::resolved(named);
        if (named != profile) {
            fail(ErrorCode::incompatible, "the query's profile, {}, differs from the agent's, {}",
                 detail::excerpt(named.name), detail::excerpt(profile.name));
        }
    }
    const std::string& start = query.options.traveller.medium;
    if (!start.empty() && start != medium) {
        fail_argument("the query starts in {}, but the agent is in {}", detail::excerpt(start),
                      detail::excerpt(medium));
    }
}

/// Neither a body with physics nor a game that keeps floats can hold the exact source of a transition.
double placing_tolerance(const Agent& agent, const AgentProfile& profile) {
    if (!agent.waypoints.active() || agent.view.position != agent.waypoints.leg().to) return 0;
    const bool about_to_act = agent.waypoints.leg().end == detail::WaypointLeg::End::transition && !agent.acting();
    return std::max(about_to_act ? profile.radius : 0, detail::inset * profile.voxel_size);
}

/// Returns null for an agent that needs no body.
std::unique_ptr<detail::Body> body_for(const AgentSettings& settings, const detail::FreeSpace& space, bool solid) {
    require_amount(settings.acceleration, "an agent's acceleration");
    if (settings.heading && !(detail::is_finite(*settings.heading) && length(*settings.heading) > 0))
        fail_argument("an agent's heading must be finite, and not zero");
    const BodyLimits limits{settings.speed, settings.acceleration, settings.min_speed, settings.turn_radius,
                            settings.climb};
    const bool has_wings = settings.min_speed != 0 || settings.turn_radius != 0 || settings.climb != BodyLimits().climb;
    if (has_wings) detail::validate(limits);
    if (has_wings && settings.external) fail_argument("a body that the game moves has no limits");
    if (!solid && settings.acceleration == 0 && !settings.external) return nullptr;
    auto body = std::make_unique<detail::Body>(
        detail::Body{.priority = settings.priority, .external = settings.external, .last_position = settings.position});
    if (settings.acceleration > 0) body->acceleration = settings.acceleration;
    if (has_wings) body->wings = detail::Pilot::first_flight(space, settings.position, settings.heading, limits);
    return body;
}

/// Whether a query asks for no more than a slight move of the target of the agent's journey.
bool continues_journey(const Agent& agent, const JourneyQuery& query) {
    if (!agent.under_way()) return false;
    const JourneyQuery& old = agent.journey->query;
    const auto rest = [](const JourneyQuery& one) {
        return std::tie(one.arrival_distance, one.guide, one.follows_target, one.profile, one.options,
                        one.keeps_following);
    };
    if (rest(old) != rest(query)) return false;
    const auto* before = std::get_if<Vec3>(&old.target);
    const auto* now = std::get_if<Vec3>(&query.target);
    if (before == nullptr || now == nullptr) return old.target == query.target && query.follows_target;
    return distance(*before, *now) <= std::max(agent.space->voxel_size(), 0.1 * distance(agent.view.position, *now));
}

}  // namespace

std::string_view to_string(JourneyState state) {
    return detail::enum_name(state, {"idle", "waiting", "moving", "acting", "arrived", "stuck", "no_path"});
}

std::string_view to_string(AgentEvent::Kind kind) {
    return detail::enum_name(kind, {"started_moving", "stopped_moving", "goal_seen", "goal_lost", "guidance_gained",
                                    "guidance_lost", "replanned", "action_pending", "action_completed",
                                    "action_cancelled", "arrived", "stuck", "no_path", "cancelled"});
}

struct Crowd::Impl : detail::CrowdState {
    using CrowdState::CrowdState;

    detail::FreeSpace& space_named(const std::string& profile) {
        if (profile.empty()) return spaces.front();
        const std::string name = detail::unwrap(spaces.front().snapshot().for_agent(profile)).agent().name;
        return *std::ranges::find(spaces, name, [](const detail::FreeSpace& space) { return space.profile().name; });
    }

    Agent& known(AgentId id) {
        Agent* agent = agents.find(id);
        if (agent == nullptr) fail(ErrorCode::unknown_name, "there is no agent {}", id);
        return *agent;
    }

    bool end(const Journey& journey, JourneyState state) {
        Agent* agent = agents.find(journey.agent);
        if (agent == nullptr || agent->view.journey != journey) return false;
        agent->tracks_entity = false;
        if (!agent->under_way()) return false;
        agents.end_journey(*agent, state);
        agent->view.heading = {};
        agent->view.speed = 0;
        groups.note_journey(*agent);
        return true;
    }
};

Crowd::Crowd(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Crowd::Crowd(Crowd&& other) noexcept = default;
Crowd& Crowd::operator=(Crowd&& other) noexcept = default;
Crowd::~Crowd() = default;

Result<Crowd> Crowd::create(const Snapshot& world, const CrowdOptions& options) {
    return detail::guarded(
        [&] { return Crowd(std::make_unique<Impl>(world, resolved_crowd_options(options, world.agent()))); });
}

Result<AgentId> Crowd::add(const AgentSettings& settings) {
    return detail::guarded([&] {
        require_point(settings.position, "an agent's position");
        require_amount(settings.speed, "an agent's speed");
        detail::FreeSpace& space = impl_->space_named(settings.profile);
        std::unique_ptr<detail::Body> body = body_for(settings, space, impl_->options.solid);
        const bool named = !settings.medium.empty();
        const std::uint32_t medium = space.medium_named(settings.medium);
        if (named && medium == detail::no_medium)
            fail(ErrorCode::unknown_name, "the world has no medium {}", detail::excerpt(settings.medium));
        Agent& agent = impl_->agents.add();
        const bool stands = !settings.external && (!named || is_afoot(space.state(), medium));
        agent.view.position = agent.view.destination = stands ? space.on_ground(settings.position) : settings.position;
        agent.top_speed = settings.speed;
        agent.avoids = settings.avoids;
        agent.space = &space;
        agent.view.profile = &space.profile();
        if (settings.heading) agent.view.facing = *settings.heading / length(*settings.heading);
        agent.body = std::move(body);
        if (named || agent.winged())
            space.set_medium(agent, agent.winged() ? space.medium_at(settings.position) : medium);
        return agent.id;
    });
}

bool Crowd::remove(AgentId agent) {
    Agent* record = impl_->agents.find(agent);
    if (record == nullptr) return false;
    impl_->groups.join(*record, {});
    impl_->agents.remove(*record);
    return true;
}

Result<> Crowd::place(AgentId agent, const Vec3& position) {
    return detail::guarded([&] {
        require_point(position, "an agent's position");
        Agent& record = impl_->known(agent);
        if (record.winged())
            fail_argument("a winged agent keeps to its flight; to move it, remove it and add it again");
        Vec3& at = record.view.position;
        // A walker lifts its feet before a step, and physics that kept putting them back down would hold it there.
        const Vec3 up = record.space->upright(record);
        const double lift = dot(at - position, up);
        const bool keeps_lift =
            lift > 0 && lift <= record.view.profile->walk.value().step && record.space->clear(at, position + up * lift);
        const Vec3 to = keeps_lift ? position + up * lift : position;
        if (distance(at, to) <= placing_tolerance(record, *record.view.profile)) return;
        const double gain = dot(to - at, record.progress.direction);
        record.progress.gain += gain;
        // Ground that the game takes back counts as time in a jam. Only a solid body has a `no_nearer_for`.
        if (gain < 0 && record.progress.no_nearer_for > 0)
            record.progress.jammed_for += std::min(-gain / record.top_speed, impl_->options.patience);
        if (!record.displaced_from) record.displaced_from = at;
        record.unsettled = true;
        at = to;
    });
}

Result<> Crowd::set_speed(AgentId agent, double speed) {
    return detail::guarded([&] {
        require_amount(speed, "an agent's speed");
        if (impl_->known(agent).winged()) fail_argument("a winged agent keeps the speeds that it was added with");
        impl_->known(agent).top_speed = speed;
    });
}

Result<Journey> Crowd::go(AgentId agent, const JourneyQuery& query) {
    return detail::guarded([&] {
        Agent& record = impl_->known(agent);
        if (record.body && record.body->external)
            fail_argument("agent {} is moved by the game, and takes no journeys", agent);
        const detail::WorldState& world = record.space->state();
        const std::uint32_t medium =
            record.medium != detail::no_medium ? record.medium : record.space->medium_at(record.view.position);
        check_journey(query, world.agent, world.areas->mediums()[medium]);
        if (continues_journey(record, query)) {
            impl_->agents.renew_handle(record);
            if (std::exchange(record.journey->query.target, query.target) == query.target) return record.view.journey;
            record.aim_outdated = record.journey->goal_moves = true;
            impl_->planner.ask_review(record);
            impl_->groups.note_journey(record);
            return record.view.journey;
        }
        record.space->set_medium(record, medium);
        record.arrival_distance = query.arrival_distance.value_or(world.agent.radius);
        impl_->agents.begin_journey(record, query);
        impl_->planner.ask_review(record);
        impl_->groups.note_journey(record);
        return record.view.journey;
    });
}

bool Crowd::stop(const Journey& journey) {
    return impl_->end(journey, JourneyState::idle);
}

bool Crowd::arrive(const Journey& journey) {
    return impl_->end(journey, JourneyState::arrived);
}

bool Crowd::complete(const Instruction& instruction) {
    Agent* agent = impl_->agents.find(instruction.agent);
    if (agent == nullptr || agent->view.action == nullptr || *agent->view.action != instruction) return false;
    const std::uint32_t medium = agent->space->medium_named(instruction.transition.to_medium);
    if (medium == detail::no_medium) return false;
    if (agent->winged()) return impl_->pilot.complete(*agent);
    agent->view.position = instruction.transition.to;
    agent->space->set_medium(*agent, medium);
    agent->displaced_from.reset();
    if (agent->body) agent->body->holds_exit = false;
    agent->progress = {};
    agent->waypoints.advance();
    agent->view.action = nullptr;
    agent->view.state = JourneyState::moving;
    impl_->agents.report(*agent, AgentEvent::Kind::action_completed);
    impl_->planner.ask_review(*agent);
    return true;
}

Result<> Crowd::join(AgentId agent, const Membership& membership) {
    return detail::guarded([&] {
        constexpr double farthest_place = 1e9;
        if (!(length(membership.offset) <= farthest_place * impl_->spaces.front().voxel_size())) {
            fail_argument("a place in a formation must be within {} voxels of its centre", farthest_place);
        }
        Agent& record = impl_->known(agent);
        impl_->groups.join(record, membership);
        record.aim_outdated = true;
        impl_->planner.ask_review(record);
    });
}

std::optional<Membership> Crowd::membership(AgentId agent) const {
    const Agent* record = impl_->agents.find(agent);
    return record != nullptr && record->membership.group != 0 ? std::optional(record->membership) : std::nullopt;
}

Result<> Crowd::tick(const Snapshot& world, double seconds) {
    return detail::guarded([&] {
        require_amount(seconds, "a tick's time");
        impl_->tick(world, seconds);
    });
}

Result<std::vector<std::byte>> Crowd::save(const Snapshot& world) const {
    return detail::guarded([&] {
        const detail::FreeSpace& first = impl_->spaces.front();
        const Snapshot present = detail::unwrap(world.for_agent(first.profile().name));
        if (detail::Access::state(present).identity != first.state().identity)
            fail(ErrorCode::incompatible, "the snapshot is of another world than the crowd");
        detail::Archive archive;
        std::string profile = first.profile().name;
        archive(impl_->options, profile);
        detail::SavedSnapshots snapshots(archive, present);
        impl_->transfer(archive, snapshots);
        return archive.pack(detail::FileKind::crowd);
    });
}

Result<> Crowd::restore(const Snapshot& world, std::span<const std::byte> saved) {
    return detail::guarded([&] {
        detail::Archive archive(detail::FileKind::crowd, saved, "the crowd's save");
        CrowdOptions options;
        std::string profile;
        archive(options, profile);
        const Snapshot present = detail::unwrap(world.for_agent(profile));
        auto restored = std::make_unique<Impl>(present, resolved_crowd_options(options, present.agent()));
        detail::SavedSnapshots snapshots(archive, present);
        restored->transfer(archive, snapshots);
        impl_ = std::move(restored);
    });
}

const AgentView* Crowd::agent(AgentId agent) const {
    const Agent* record = impl_->agents.find(agent);
    return record != nullptr ? &record->view : nullptr;
}

std::vector<Vec3> Crowd::route(AgentId agent) const {
    const Agent* record = impl_->agents.find(agent);
    return record != nullptr ? record->waypoints.points(record->view.position) : std::vector<Vec3>();
}

std::span<const AgentEvent> Crowd::events() const {
    return impl_->agents.events();
}

}  // namespace nav
