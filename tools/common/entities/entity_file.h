#pragma once

#include <string>
#include <vector>

#include "common/arguments/options.h"
#include "nav/extra_entities.h"

// The option `--entities FILE`. Each function throws `Failure`, with the file and the place in it.

namespace nav::tools {

using FileEntity = ExtraEntity;

/// Reads a JSON or CSV file. The format follows from the extension, or else from the contents.
std::vector<FileEntity> read_entity_file(const std::string& file);

Option entities_option();
/// Returns no entities when the option was not given.
std::vector<FileEntity> read_entities_option(const Arguments& arguments);

}  // namespace nav::tools
