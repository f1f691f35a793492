#pragma once

#include <set>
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

/// Keeps a file's entities in one world while their sublevels are loaded.
class FileEntities {
public:
    /// Checks them all, and adds those whose sublevels are there. `world` has just been opened with `options`.
    FileEntities(std::vector<FileEntity> entities, World& world, const OpenOptions& options);

    [[nodiscard]] const std::vector<FileEntity>& all() const { return entities_; }

    /// Call after loading sublevels. Adds the entities of those that were not there before, in order, as one change.
    void bring(World& world, const std::vector<std::string>& sublevels);
    /// Call after unloading sublevels.
    void note_unloaded(const std::vector<std::string>& sublevels);

private:
    std::vector<FileEntity> entities_;
    /// The sublevels whose entities are not in the world.
    std::set<std::string> awaited_;
};

/// For a world that does not stream.
void add_file_entities(World& world, const OpenOptions& options, const std::vector<FileEntity>& entities);

}  // namespace nav::tools
