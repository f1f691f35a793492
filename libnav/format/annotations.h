#pragma once

#include <string_view>

#include "nav/edit.h"
#include "nav/travel.h"

// The checks on modifiers, links, rules, obstacles and entities, whether they come from a manifest, an index or a call.
// Each check throws `Failure` with the cause alone, and the caller adds the place.

namespace nav::detail {

constexpr std::string_view default_medium = "air";
/// The medium in which a walker stands.
constexpr std::string_view ground_medium = "ground";

void validate(const Modifier& modifier);
void validate(const Link& link);
void validate(const MediumRule& rule);
/// Checks each part, and that no two links share a name.
void validate(const Annotations& annotations);
void validate(const Obstacle& obstacle);
void validate(const Entity& entity);

/// Returns the distinct names that links and medium rules have in one field, such as their actions.
std::vector<std::string> transition_names(const Annotations& annotations, std::string Link::*of_link,
                                          std::string MediumRule::*of_rule);

}  // namespace nav::detail
