#pragma once

#include <string>
#include <vector>

#include "common/options.h"
#include "nav/world.h"

// `--entities FILE`. Each function throws `Failure`, with the file and the place in it.

namespace nav::tools {

struct FileEntity {
    Entity entity;
    /// For messages, such as "chargers.csv:12".
    std::string place;
};

/// JSON or CSV, told apart by their contents.
std::vector<FileEntity> read_entity_file(const std::string& file);

Option entities_option();
/// None when the option was not given.
std::vector<FileEntity> read_entities_option(const Arguments& arguments);

/// Adds them in order, as one change, to a world that was opened with `options`. Those of a sublevel that was not
/// loaded are left out.
void add_file_entities(World& world, const OpenOptions& options, const std::vector<FileEntity>& entities);

}  // namespace nav::tools
