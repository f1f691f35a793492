#pragma once

#include <deque>
#include <set>

#include "authoring/manifest/file_finder.h"

namespace nav::detail {

struct ManifestFile {
    /// The file's folder, relative to the project.
    std::filesystem::path folder;
    TomlValue root;
};

/// A manifest and all that it includes, each before its own includes. Members throw `Failure`.
class ManifestFiles {
public:
    /// `file` is relative to the project.
    ManifestFiles(const std::filesystem::path& file, FileFinder& finder) { load(file, finder, 0); }

    [[nodiscard]] const std::deque<ManifestFile>& all() const { return files_; }
    /// Returns the tables of one kind from all the files.
    [[nodiscard]] std::vector<const TomlValue*> tables(std::string_view key) const;
    /// Returns the table of a kind that may be given only once, or null if it is absent.
    [[nodiscard]] const TomlValue* single_table(std::string_view key) const;

private:
    void load(const std::filesystem::path& file, FileFinder& finder, std::size_t depth);

    std::set<std::filesystem::path> loaded_;
    std::deque<ManifestFile> files_;
};

}  // namespace nav::detail
