#include "authoring/manifest/manifest_files.h"

#include "authoring/text/value_limits.h"
#include "base/failure.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// TOML assigns a key at the end of a file to the last table, where `include` would be unknown or a collision rule.
void refuse_misplaced_include(const TomlValue& root) {
    for (const TomlValue& member : root.members) {
        for (const TomlValue& table : member.items()) {
            if (!table.is_table()) continue;
            for (const TomlValue& entry : table.list("include")) {
                if (entry.is_text() && is_manifest(path_from_utf8(entry.text())))
                    entry.refuse("move 'include' above the first table");
            }
        }
    }
}

}  // namespace

void ManifestFiles::load(const std::filesystem::path& file, FileFinder& finder, std::size_t depth) {
    // A file is read once however often it is included, so that a glob may match the file that holds it.
    if (!loaded_.insert(file).second) return;
    finder.note_input(file);
    const ManifestFile& added = files_.emplace_back(ManifestFile{file.parent_path(), read_toml(finder.opened(file))});
    if (const TomlValue* entity = added.root.find("entity")) {
        entity->refuse("an entity belongs to a sublevel; write [[sublevel.entity]] below its [[sublevel]]");
    }
    added.root.only({"include", "world", "import", "collision", "markers", "agent", "sublevel", "load_set", "check",
                     "filter", "modifier", "link", "medium_rule", "run_time"});
    refuse_misplaced_include(added.root);
    for (const TomlValue& written : added.root.list("include")) {
        if (depth == max_nesting)
            fail(ErrorCode::limit_exceeded, "{}: includes are nested more than {} deep", written.origin, max_nesting);
        for (const auto& found : finder.find(written, added.folder, is_manifest)) load(found, finder, depth + 1);
    }
}

std::vector<const TomlValue*> ManifestFiles::tables(std::string_view key) const {
    std::vector<const TomlValue*> found;
    for (const ManifestFile& file : files_) {
        for (const TomlValue& table : file.root.list(key)) found.push_back(&table);
    }
    return found;
}

const TomlValue* ManifestFiles::single_table(std::string_view key) const {
    const std::vector<const TomlValue*> found = tables(key);
    if (found.size() > 1) found[1]->refuse(fmt::format("[{}] is already given at {}", key, found[0]->origin));
    return found.empty() ? nullptr : found[0];
}

}  // namespace nav::detail
