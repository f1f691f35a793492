#include "agents/needs/pursuer.h"

namespace nav {

AgentId NeedContext::agent() const {
    return pursuer_->agent_;
}

World& NeedContext::world() const {
    return pursuer_->stage_.world;
}

Crowd& NeedContext::crowd() const {
    return pursuer_->stage_.crowd;
}

const NeedsView& NeedContext::state() const {
    return pursuer_->view_;
}

double NeedContext::seconds() const {
    return pursuer_->action_step_;
}

double NeedContext::random() {
    return pursuer_->chance_.next();
}

bool NeedContext::choose(EntityId item) {
    return pursuer_->choose(item);
}

NeedOutcome NeedContext::fail(std::string reason) {
    pursuer_->reason_ = std::move(reason);
    return NeedOutcome::failed;
}

}  // namespace nav
