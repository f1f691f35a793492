#pragma once

#include <string_view>

#include "nav/edit.h"
#include "nav/travel.h"

// The checks on what users say about a world, wherever they say it. Each throws `Failure` with the cause alone, for
// the caller to put a place before.

namespace nav::detail {

constexpr std::string_view default_medium = "air";

void validate(const Modifier& modifier);
void validate(const Link& link);
void validate(const MediumRule& rule);
/// Each part, and that no two links share a name.
void validate(const Annotations& annotations);
void validate(const Obstacle& obstacle);
void validate(const Entity& entity);

}  // namespace nav::detail
