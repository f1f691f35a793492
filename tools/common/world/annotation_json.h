// Modifiers and links as requests give them and replies list them, with the keys of a manifest.
#pragma once

#include "common/arguments/options.h"
#include "nav/cells.h"

namespace nav::tools {

// Each function that reads throws `Failure` for a bad value.
Options modifier_options();
Modifier read_modifier(const Arguments& arguments);
Json modifier_json(const ListedModifier& listed);

Options link_options();
Link read_link(const Arguments& arguments);
Json link_json(const Link& link);

/// Both list all that the world has now. A link's `enabled` is its present state.
Json::Array modifiers_json(const Snapshot& world);
Json::Array links_json(const Snapshot& world);

}  // namespace nav::tools
