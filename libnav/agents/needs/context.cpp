// `NeedContext` is the public view of a `UtilityAgent`.

#include "agents/needs/utility_agent.h"

namespace nav {

AgentId NeedContext::agent() const {
    return owner_->agent_;
}

World& NeedContext::world() const {
    return owner_->shared_.world;
}

Snapshot NeedContext::snapshot() const {
    Snapshot first = world().snapshot();
    const AgentView* body = crowd().agent(agent());
    if (body == nullptr) return first;
    const Result<Snapshot> own = first.for_agent(body->profile->name);
    return own ? *own : first;
}

Crowd& NeedContext::crowd() const {
    return owner_->shared_.crowd;
}

const NeedsView& NeedContext::state() const {
    return owner_->view_;
}

double NeedContext::seconds() const {
    return owner_->action_step_;
}

double NeedContext::random() {
    return owner_->choice_random_.next();
}

bool NeedContext::choose(EntityId item) {
    return owner_->choose(item);
}

NeedOutcome NeedContext::fail(std::string reason) {
    owner_->reason_ = std::move(reason);
    return NeedOutcome::failed;
}

}  // namespace nav
