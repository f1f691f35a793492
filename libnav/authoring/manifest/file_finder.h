#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <vector>

#include "authoring/text/toml_value.h"
#include "nav/bake_world.h"

namespace nav::detail {

/// Finds the files that a manifest names. The paths that it takes and gives are relative to the project's folder,
/// unless they were written as absolute ones.
class FileFinder {
public:
    using Path = std::filesystem::path;

    /// Adds the folders that it lists and the files that it misses to `inputs`, unless that is null.
    FileFinder(Path project, BakeInputs* inputs) : project_(std::move(project)), inputs_(inputs) {}

    /// Returns the file that `written` names from `folder`, or the sorted matches of its glob that are `wanted`. Throws
    /// `Failure` when there is none, or when all globs together have passed their limit.
    [[nodiscard]] std::vector<Path> find(const TomlValue& written, const Path& folder, bool (*wanted)(const Path&));

    /// Returns the path by which to open a file.
    [[nodiscard]] Path opened(const Path& file) const;

    void note_input(const Path& path) {
        if (inputs_ != nullptr) inputs_->add(opened(path));
    }

private:
    struct Glob {
        const TomlValue* written;
        bool (*wanted)(const Path&);
        std::vector<std::string> steps;
        /// The pairs of folder and step that have been tried. Several `**` can reach the same pair very many times.
        std::set<std::pair<Path, std::size_t>> visited;
        /// The key sorts the matches step by step and in UTF-8. `Path` would compare them in UTF-16 on Windows.
        std::map<std::string, Path> found;
    };

    void expand(Glob& glob, const Path& at, std::size_t step);
    const std::vector<std::string>& names_in(const Path& folder, const TomlValue& written);
    [[nodiscard]] std::string suggestion(const Path& missing) const;

    Path project_;
    BakeInputs* inputs_;
    std::map<Path, std::vector<std::string>> listings_;
    std::size_t matches_ = 0;
};

}  // namespace nav::detail
