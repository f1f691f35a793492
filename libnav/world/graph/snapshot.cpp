#include <fmt/ranges.h>
#include "base/failure.h"
#include "base/message.h"
#include "world/graph/world_state.h"

namespace nav {

const AgentProfile& Snapshot::agent() const {
    return state_->agent;
}

std::vector<std::string> Snapshot::agents() const {
    if (!all_) return {state_->agent.name};
    std::vector<std::string> names;
    for (const auto& state : *all_) names.push_back(state->agent.name);
    return names;
}

Result<Snapshot> Snapshot::for_agent(const std::string& name) const {
    if (name == state_->agent.name) return *this;
    for (std::size_t i = 0; all_ && i < all_->size(); ++i) {
        if ((*all_)[i]->agent.name == name) return Snapshot((*all_)[i], all_);
    }
    return Error{fmt::format("the world was not opened for the agent {}; it has '{}'", detail::excerpt(name),
                             fmt::join(agents(), "', '")),
                 ErrorCode::unknown_name};
}

std::vector<std::string> Snapshot::sublevels() const {
    std::vector<std::string> names;
    names.reserve(state_->chunks.size());
    for (const auto& loaded : state_->chunks) names.push_back(loaded->chunk.sublevel);
    return names;
}

Bounds Snapshot::bounds() const {
    Bounds all;
    for (const auto& loaded : state_->chunks) {
        for (const Bounds& volume : loaded->chunk.volumes) all.add(volume);
    }
    return all;
}

Result<PathOptions> Snapshot::filter(const std::string& name) const {
    return detail::guarded([&] {
        PathOptions options;
        detail::find_filter(*state_->index, name).apply_to(options);
        return options;
    });
}

std::uint64_t Snapshot::revision() const {
    return state_->revision;
}

const Annotations& Snapshot::annotations() const {
    return *state_->annotations;
}

Result<bool> Snapshot::link_enabled(const std::string& name) const {
    return detail::guarded(
        [&]() -> bool { return state_->annotations->links_enabled[detail::find_link(*state_->annotations, name)]; });
}

}  // namespace nav
