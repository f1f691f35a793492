#pragma once

#include <string>

#include "common/arguments/command_line.h"
#include "common/json/json.h"
#include "common/world/world_options.h"

namespace nav::tools {

Command view_command();

/// Returns the viewer's page for the new bake of a comparison, with `changes` in colour. The page has every agent
/// unless `source` names one. tools/pages/viewer/changes/data.ts gives the shape of `changes`. Throws `Failure`.
std::string changes_page(const WorldSource& source, Json changes);

}  // namespace nav::tools
