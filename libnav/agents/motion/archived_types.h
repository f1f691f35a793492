// How the public types are kept in the saves of crowds and of needs.
#pragma once

#include "format/archive.h"
#include "nav/agents.h"
#include "nav/trajectory.h"

namespace nav::detail {

constexpr auto last_of(Archive& /*archive*/, PathStatus /*kind*/) {
    return PathStatus::unflyable;
}

void transfer(Archive& archive, MediumCost& cost);
void transfer(Archive& archive, Traveller& traveller);
void transfer(Archive& archive, AltitudeBand& band);
void transfer(Archive& archive, PathOptions& options);
void transfer(Archive& archive, Transition& transition);
void transfer(Archive& archive, Manoeuvre& manoeuvre);
void transfer(Archive& archive, AgentProfile& profile);
void transfer(Archive& archive, JsonText& json);
void transfer(Archive& archive, Entity& entity);

}  // namespace nav::detail
