#pragma once

#include "common/json.h"
#include "common/options.h"

// `--needs FILE`, for tools/pages/viewer/needs.

namespace nav::tools {

Option needs_file_option();

/// The file's `name` and `text`, or null without the option. Throws `Failure` unless it is TOML; what else is wrong
/// with it is for the editor to show.
Json needs_file_data(const Arguments& arguments);

}  // namespace nav::tools
