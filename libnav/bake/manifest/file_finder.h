#pragma once

#include <filesystem>
#include <vector>

#include "bake/manifest/manifest.h"
#include "config/toml_value.h"

namespace nav::detail {

/// Finds the files that a manifest names. The paths that it takes and gives are relative to the project's folder,
/// unless they were written as absolute ones.
class FileFinder {
public:
    using Path = std::filesystem::path;

    /// Notes in `sources`, which must outlive it, the folders that it lists and the files that it misses.
    FileFinder(Path project, ManifestSources& sources) : project_(std::move(project)), sources_(&sources) {}

    /// The file that `written` names from `folder`, or those of its glob that are `wanted`, sorted. Throws `Failure`
    /// when there is none.
    [[nodiscard]] std::vector<Path> find(const TomlValue& written, const Path& folder,
                                         bool (*wanted)(const Path&)) const;

    /// The path by which to open a file.
    [[nodiscard]] Path opened(const Path& file) const;

private:
    void expand(const TomlValue& written, const Path& at, const Path& rest, std::vector<Path>& found) const;
    [[nodiscard]] std::string suggestion(const Path& missing) const;

    Path project_;
    ManifestSources* sources_;
};

}  // namespace nav::detail
