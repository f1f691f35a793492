#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "authoring/manifest/manifest.h"
#include "authoring/text/toml_value.h"

namespace nav::detail {

/// Finds the files that a manifest names. The paths that it takes and gives are relative to the project's folder,
/// unless they were written as absolute ones.
class FileFinder {
public:
    using Path = std::filesystem::path;

    /// Notes in `sources`, which must outlive it, the folders that it lists and the files that it misses.
    FileFinder(Path project, ManifestSources& sources) : project_(std::move(project)), sources_(&sources) {}

    /// The file that `written` names from `folder`, or those of its glob that are `wanted`, sorted. Throws `Failure`
    /// when there is none, or when globs have found more than their limit in all.
    [[nodiscard]] std::vector<Path> find(const TomlValue& written, const Path& folder, bool (*wanted)(const Path&));

    /// The path by which to open a file.
    [[nodiscard]] Path opened(const Path& file) const;

    /// Adds a file to the sources.
    void note_source(const Path& file) { sources_->files.push_back(opened(file)); }

private:
    struct Glob {
        const TomlValue* written;
        bool (*wanted)(const Path&);
        std::vector<std::string> steps;
        /// Folders, each with a step. Several `**` reach the same pair in very many ways.
        std::set<std::pair<Path, std::size_t>> visited;
        std::set<Path> found;
    };

    void expand(Glob& glob, const Path& at, std::size_t step);
    const std::vector<std::string>& names_in(const Path& folder, const TomlValue& written);
    [[nodiscard]] std::string suggestion(const Path& missing) const;

    Path project_;
    ManifestSources* sources_;
    std::map<Path, std::vector<std::string>> listings_;
    std::size_t matches_ = 0;
};

}  // namespace nav::detail
