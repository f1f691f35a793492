#pragma once

#include <string>
#include <vector>

#include "nav/world.h"
#include "variant.h"

// Converts between libnav's structs and the Arrays and Dictionaries of scripts.

namespace nav::godot {

std::vector<std::string> names_from(const Variant& array);
Variant array_of(const std::vector<std::string>& names);

/// The keys are those of a manifest's filter. The key "filter" names a filter to start from.
PathOptions path_options_from(const Variant& dictionary, const Snapshot& world);

Variant dictionary_of(const Transition& transition);

}  // namespace nav::godot
