#include "bake/manifest/file_finder.h"

#include <algorithm>

#include "bake/name_pattern.h"
#include "core/failure.h"
#include "core/paths.h"
#include "core/system.h"
#include "core/text.h"

namespace nav::detail {
namespace {

constexpr std::ptrdiff_t deepest_glob = 32;

std::filesystem::path without_first_step(const std::filesystem::path& path) {
    std::filesystem::path rest;
    for (auto step = ++path.begin(); step != path.end(); ++step) rest /= *step;
    return rest;
}

}  // namespace

std::vector<FileFinder::Path> FileFinder::find(const TomlValue& written, const Path& folder,
                                               bool (*wanted)(const Path&)) const {
    const Path path = (folder / written.path()).lexically_normal();
    const PathKind kind = path_kind(opened(path));
    if (kind == PathKind::file) return {path};
    if (kind == PathKind::folder) {
        written.refuse(fmt::format("{} is a folder; write {} for its files", utf8_of(opened(path)),
                                   excerpt(generic_utf8_of(written.path() / "*"))));
    }
    if (!has_wildcard(utf8_of(written.path()))) {
        sources_->files.push_back(opened(path));
        written.refuse(fmt::format("{}: no such file{}", utf8_of(opened(path)), suggestion(path)));
    }

    Path start;
    Path rest = path;
    for (; !rest.empty() && !has_wildcard(utf8_of(*rest.begin())); rest = without_first_step(rest))
        start /= *rest.begin();
    std::vector<Path> found;
    expand(written, start, rest, found);
    std::erase_if(found, [&](const Path& file) { return !wanted(file); });
    if (found.empty()) {
        sources_->folders.push_back(opened(start));
        written.refuse(
            fmt::format("{} matches no file that can be read here{}", utf8_of(opened(path)), suggestion(path)));
    }
    std::ranges::sort(found);
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

FileFinder::Path FileFinder::opened(const Path& file) const {
    if (file.empty()) return project_.empty() ? "." : project_;
    return project_ / file;
}

void FileFinder::expand(const TomlValue& written, const Path& at, const Path& rest, std::vector<Path>& found) const {
    const PathKind kind = path_kind(opened(at));
    if (rest.empty() && kind == PathKind::file) found.push_back(at);
    if (rest.empty() || kind != PathKind::folder) return;
    if (std::distance(at.begin(), at.end()) > deepest_glob) {
        written.refuse(fmt::format("{} is too deep; does a link lead back to a folder above it?", utf8_of(opened(at))));
    }
    sources_->folders.push_back(opened(at));
    const std::string step = utf8_of(*rest.begin());
    const Path after = without_first_step(rest);
    if (step == "**") expand(written, at, after.empty() ? "*" : after, found);
    for (const std::string& name : list_folder(opened(at))) {
        // Editors and macOS leave hidden files beside levels, with the levels' extensions.
        if (name.starts_with('.') && !step.starts_with('.')) continue;
        if (wildcard_match(step, name)) expand(written, at / name, step == "**" ? rest : after, found);
    }
}

/// For the first step of the path that is not there.
std::string FileFinder::suggestion(const Path& missing) const {
    Path at;
    for (const Path& step : missing) {
        if (utf8_of(step).ends_with(':')) return "; write it relative to the manifest";
        if (path_kind(opened(at)) != PathKind::folder || has_wildcard(utf8_of(step))) break;
        if (path_kind(opened(at / step)) == PathKind::missing) {
            const std::string hint = did_you_mean(utf8_of(step), list_folder(opened(at)));
            return hint.empty() ? "; paths start at the folder of the manifest that holds them" : hint;
        }
        at /= step;
    }
    return {};
}

}  // namespace nav::detail
