#pragma once

#include "common/arguments/options.h"
#include "common/json/json.h"

// The option `--needs FILE`, and the data for the page's needs editor in tools/pages/viewer/needs.

namespace nav::tools {

Option needs_file_option();

/// Returns the reader's `schema` and, given a file, its `name` and `text`. Throws `Failure` unless the file is TOML.
/// The editor shows any other mistakes in it.
Json needs_file_data(const std::optional<std::filesystem::path>& file);

}  // namespace nav::tools
