#include "agents/needs/utility_agent.h"
#include "base/failure.h"
#include "format/archive.h"
#include "format/path_settings.h"

namespace nav {

struct NeedRunner::Impl {
    using Agents = std::map<AgentId, detail::UtilityAgent>;

    /// Sets `busy` while custom types may run, so that their calls back into the runner can be refused.
    class Busy {
    public:
        explicit Busy(Impl& runner) : runner_(runner) { runner_.busy = true; }
        Busy(const Busy&) = delete;
        Busy& operator=(const Busy&) = delete;
        ~Busy() { runner_.busy = false; }

    private:
        Impl& runner_;
    };

    Impl(World& world, Crowd& crowd, const NeedOptions& options)
        : shared{world, crowd, options, detail::ItemSearch(options.work_per_tick)} {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        const Busy working(*this);
        for (auto& [id, agent] : agents) agent.leave();
    }

    void refuse_if_busy() const {
        if (busy) detail::fail_argument("a custom type may not add agents to its runner or tick it");
    }

    void tick(double seconds) {
        const Busy working(*this);
        // Agents that left the crowd go first, so that their reservations are free for the others in this tick.
        for (auto at = agents.begin(); at != agents.end();) {
            const bool gone = shared.crowd.agent(at->first) == nullptr;
            if (gone) at->second.leave();
            at = gone ? agents.erase(at) : std::next(at);
        }
        shared.search.begin_tick();
        auto at = agents.lower_bound(std::exchange(first_deferred, 0));
        for (std::size_t left = agents.size(); left > 0; --left, ++at) {
            if (at == agents.end()) at = agents.begin();
            at->second.tick(seconds);
            if (first_deferred == 0 && shared.search.has_deferred()) first_deferred = at->first;
        }
        events.swap(shared.events);
        shared.events.clear();
    }

    detail::RunnerState shared;
    Agents agents;
    std::vector<NeedEvent> events;
    /// The first agent whose search the last tick deferred, or 0. The next tick starts with it.
    AgentId first_deferred = 0;
    bool busy = false;
};

NeedRunner::NeedRunner(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
NeedRunner::NeedRunner(NeedRunner&& other) noexcept = default;
NeedRunner& NeedRunner::operator=(NeedRunner&& other) noexcept = default;
NeedRunner::~NeedRunner() = default;

Result<NeedRunner> NeedRunner::create(World& world, Crowd& crowd, const NeedOptions& options) {
    if (options.work_per_tick == 0)
        return Error{"the work for each tick must be at least 1", ErrorCode::invalid_argument};
    return NeedRunner(std::make_unique<Impl>(world, crowd, options));
}

Result<> NeedRunner::add(AgentId agent, const NeedSet& needs, const PathOptions& options) {
    return detail::guarded([&] {
        impl_->refuse_if_busy();
        if (impl_->shared.crowd.agent(agent) == nullptr)
            detail::fail(ErrorCode::unknown_name, "there is no agent {} in the crowd", agent);
        if (impl_->agents.contains(agent)) detail::fail_argument("agent {} has needs already", agent);
        if (impl_->shared.options.holder_base + agent < agent)
            detail::fail_argument("the base for holders is too large");
        detail::validate(options);
        impl_->agents.try_emplace(agent, impl_->shared, agent, needs.rules_, options);
    });
}

bool NeedRunner::remove(AgentId agent) {
    const auto found = impl_->agents.find(agent);
    if (impl_->busy || found == impl_->agents.end()) return false;
    const Impl::Busy working(*impl_);
    found->second.leave();
    impl_->agents.erase(found);
    return true;
}

bool NeedRunner::interrupt(AgentId agent) {
    const auto found = impl_->agents.find(agent);
    if (impl_->busy || found == impl_->agents.end()) return false;
    const Impl::Busy working(*impl_);
    found->second.cancel("it was interrupted");
    return true;
}

Result<> NeedRunner::set_level(AgentId agent, std::string_view need, double level) {
    return detail::guarded([&] {
        const auto found = impl_->agents.find(agent);
        if (found == impl_->agents.end()) detail::fail(ErrorCode::unknown_name, "agent {} has no needs", agent);
        if (std::isnan(level)) detail::fail_argument("a level must be a number");
        found->second.set_level(found->second.rules().number_of(need), level);
    });
}

Result<> NeedRunner::tick(double seconds) {
    return detail::guarded([&] {
        impl_->refuse_if_busy();
        if (!std::isfinite(seconds) || seconds < 0)
            detail::fail_argument("a tick's time must be finite, and 0 or more");
        impl_->tick(seconds);
    });
}

Result<std::vector<std::byte>> NeedRunner::save(std::span<const NeedSet> sets) const {
    return detail::guarded([&] {
        impl_->refuse_if_busy();
        detail::Archive archive;
        archive(impl_->shared.options, impl_->shared.events, impl_->first_deferred);
        archive.size(impl_->agents.size());
        for (auto& entry : impl_->agents) {
            AgentId id = entry.first;
            const auto set =
                std::ranges::find(sets, &entry.second.rules(), [](const NeedSet& one) { return one.rules_.get(); });
            if (set == sets.end()) detail::fail_argument("the needs of agent {} are not among the sets", id);
            auto position = static_cast<std::size_t>(set - sets.begin());
            archive(id, position);
            entry.second.transfer(archive);
        }
        return archive.pack(detail::FileKind::needs);
    });
}

Result<> NeedRunner::restore(std::span<const std::byte> saved, std::span<const NeedSet> sets) {
    return detail::guarded([&] {
        impl_->refuse_if_busy();
        detail::Archive archive(detail::FileKind::needs, saved, "the save of the needs");
        NeedOptions options;
        std::vector<NeedEvent> events;
        AgentId first_deferred = 0;
        archive(options, events, first_deferred);
        Impl::Agents agents;
        for (std::size_t left = archive.size(0); left > 0; --left) {
            AgentId id = 0;
            std::size_t position = 0;
            archive(id, position);
            if (position >= sets.size())
                detail::fail_argument("agent {} was saved with set {} of the needs, but {} are given", id, position + 1,
                                      sets.size());
            const auto [agent, is_new] =
                agents.try_emplace(id, impl_->shared, id, sets[position].rules_, PathOptions());
            archive.require(is_new, "an id");
            agent->second.transfer(archive);
        }
        impl_->shared.search = detail::ItemSearch(options.work_per_tick);
        impl_->shared.options = options;
        impl_->shared.events = std::move(events);
        impl_->events.clear();
        impl_->first_deferred = first_deferred;
        impl_->agents = std::move(agents);
    });
}

const NeedsView* NeedRunner::agent(AgentId agent) const {
    const auto found = impl_->agents.find(agent);
    return found == impl_->agents.end() ? nullptr : &found->second.view();
}

std::span<const NeedEvent> NeedRunner::events() const {
    return impl_->events;
}

}  // namespace nav
