#include "base/failure.h"
#include "world/graph/world_state.h"

namespace nav {

const AgentProfile& Snapshot::agent() const {
    return state_->agent;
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
    return state_->index->annotations;
}

Result<bool> Snapshot::link_enabled(const std::string& name) const {
    return detail::guarded([&]() -> bool { return state_->links_enabled[detail::find_link(*state_->index, name)]; });
}

}  // namespace nav
