#include "nav/simulation.h"

#include "agents/simulation/scenario_player.h"
#include "base/failure.h"

namespace nav {

struct Simulation::Impl {
    Impl(std::shared_ptr<const FileSource> source, const Scenario& played, const SimulationOptions& options)
        : spec(played.spec_), player(std::move(source), *spec, options) {}

    std::shared_ptr<const detail::simulation::ScenarioSpec> spec;
    detail::simulation::ScenarioPlayer player;
    /// The result of the last step. A failed step is left half done, so no other may follow it.
    Result<> last_step;
    std::optional<SimulationReport> report;
};

Simulation::Simulation(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Result<Simulation> Simulation::start(std::shared_ptr<const FileSource> source, const Scenario& scenario,
                                     const SimulationOptions& options) {
    if (!source) return Error{"the file source is null", ErrorCode::invalid_argument};
    return detail::guarded([&] { return Simulation(std::make_unique<Impl>(std::move(source), scenario, options)); });
}

Result<> Simulation::step() {
    if (!impl_->last_step) return impl_->last_step;
    if (done()) return Error{"the simulation has no steps left", ErrorCode::invalid_argument};
    impl_->last_step = detail::guarded([&] { impl_->player.step(); });
    return impl_->last_step;
}

Result<SimulationReport> Simulation::finish() {
    return detail::guarded([&] {
        detail::unwrap(impl_->last_step);
        while (!done()) detail::unwrap(step());
        if (!impl_->report) impl_->report = impl_->player.conclude();
        return *impl_->report;
    });
}

bool Simulation::done() const {
    return impl_->player.done();
}

std::uint64_t Simulation::steps() const {
    return impl_->player.steps();
}

double Simulation::time() const {
    return impl_->player.now();
}

Snapshot Simulation::snapshot() const {
    return impl_->player.world().snapshot();
}

std::vector<Obstacle> Simulation::obstacles() const {
    return impl_->player.world().obstacles();
}

const Crowd& Simulation::crowd() const {
    return impl_->player.agents().crowd();
}

const NeedRunner& Simulation::needs() const {
    return impl_->player.agents().needs();
}

std::span<const SimulationEvent> Simulation::events() const {
    return impl_->player.events();
}

AgentId Simulation::agent_id(std::size_t agent) const {
    return agent < impl_->player.agents().size() ? impl_->player.agents().id(agent) : 0;
}

std::optional<std::size_t> Simulation::agent_index(AgentId id) const {
    return impl_->player.agents().index_of(id);
}

}  // namespace nav
