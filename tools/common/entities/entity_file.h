#pragma once

#include <string>
#include <vector>

#include "common/options.h"
#include "nav/extra_entities.h"

// The option `--entities FILE`. Each function throws `Failure`, with the file and the place in it.

namespace nav::tools {

using FileEntity = ExtraEntity;

/// Reads a JSON or CSV file. The format follows from the extension, or else from the contents.
std::vector<FileEntity> read_entity_file(const std::string& file);

Option entities_option();
/// Returns no entities when the option was not given.
std::vector<FileEntity> read_entities_option(const Arguments& arguments);

/// `ExtraEntities` for the programs, which report errors by throwing.
class FileEntities {
public:
    FileEntities(std::vector<FileEntity> entities, World& world, const OpenOptions& options);

    [[nodiscard]] const std::vector<FileEntity>& all() const { return extra_.all(); }
    /// Call this after loading sublevels.
    void bring(World& world, const std::vector<std::string>& sublevels);
    void note_unloaded(const std::vector<std::string>& sublevels) { extra_.note_unloaded(sublevels); }

private:
    ExtraEntities extra_;
};

/// Adds entities to a world that has just been opened with `options`, and that will not load or unload sublevels.
void add_file_entities(World& world, const OpenOptions& options, const std::vector<FileEntity>& entities);

}  // namespace nav::tools
