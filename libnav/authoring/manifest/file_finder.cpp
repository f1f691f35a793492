#include "authoring/manifest/file_finder.h"

#include "authoring/manifest/name_pattern.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/files.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

constexpr std::ptrdiff_t max_glob_depth = 32;
constexpr std::size_t max_glob_matches = 500'000;
constexpr std::size_t max_glob_folders = 100'000;

}  // namespace

std::vector<FileFinder::Path> FileFinder::find(const TomlValue& written, const Path& folder,
                                               bool (*wanted)(const Path&)) {
    const Path path = normal_path(folder / written.path());
    const Result<PathKind> known = guarded([&] { return path_kind(opened(path)); });
    if (!known) fail(known.error().code, "{}: {}", written.origin, known.error().message);
    const PathKind kind = *known;
    if (kind == PathKind::file) {
        if (is_special_file(opened(path))) written.refuse(utf8_of(opened(path)) + " is a device or a pipe, not a file");
        return {path};
    }
    if (kind == PathKind::folder) {
        written.refuse(fmt::format("{} is a folder; write {} for its files", utf8_of(opened(path)),
                                   excerpt(utf8_of(written.path() / "*"))));
    }
    if (!has_wildcard(utf8_of(written.path()))) {
        note_input(path);
        fail(ErrorCode::file_missing, "{}: {}: no such file{}", written.origin, utf8_of(opened(path)),
             suggestion(path));
    }

    Path start = path;
    Glob glob{&written, wanted};
    for (; has_wildcard(utf8_of(start.relative_path())); start = start.parent_path()) {
        const std::string step = utf8_of(start.filename());
        if (step != "**" || glob.steps.empty() || glob.steps.front() != "**")
            glob.steps.insert(glob.steps.begin(), step);
    }
    if (!glob.steps.empty() && glob.steps.back() == "**") glob.steps.emplace_back("*");
    expand(glob, start, 0);
    if (glob.found.empty()) {
        note_input(start);
        fail(ErrorCode::file_missing, "{}: {} matches no file that can be read here{}", written.origin,
             utf8_of(opened(path)), suggestion(path));
    }
    std::vector<Path> files;
    files.reserve(glob.found.size());
    for (auto& match : glob.found) files.push_back(std::move(match.second));
    return files;
}

FileFinder::Path FileFinder::opened(const Path& file) const {
    if (file.empty()) return project_.empty() ? "." : project_;
    return utf8_of(file).starts_with("//") ? file : project_ / file;
}

void FileFinder::expand(Glob& glob, const Path& at, std::size_t step) {
    const TomlValue& written = *glob.written;
    if (step == glob.steps.size()) {
        if (!glob.wanted(at) || path_kind(opened(at)) != PathKind::file) return;
        std::string key = utf8_of(at);
        std::ranges::replace(key, '/', '\0');
        if (!glob.found.emplace(std::move(key), at).second || ++matches_ <= max_glob_matches) return;
        fail(ErrorCode::limit_exceeded, "{}: the globs match more than {} files in all", written.origin,
             max_glob_matches);
    }
    if (path_kind(opened(at)) != PathKind::folder) return;
    if (std::distance(at.begin(), at.end()) > max_glob_depth) {
        fail(ErrorCode::limit_exceeded, "{}: {} is too deep; does a link lead back to a folder above it?",
             written.origin, utf8_of(opened(at)));
    }
    // `**` may stand for no folder, so the step after it applies here too.
    for (; glob.visited.emplace(at, step).second; ++step) {
        const std::string& pattern = glob.steps[step];
        for (const std::string& name : names_in(at, written)) {
            // Editors and macOS leave hidden files beside levels, with the levels' extensions.
            if (name.starts_with('.') && !pattern.starts_with('.')) continue;
            if (wildcard_match(pattern, name)) expand(glob, file_in(at, name), pattern == "**" ? step : step + 1);
        }
        if (pattern != "**") break;
    }
}

const std::vector<std::string>& FileFinder::names_in(const Path& folder, const TomlValue& written) {
    if (const auto known = listings_.find(folder); known != listings_.end()) return known->second;
    if (listings_.size() == max_glob_folders) {
        fail(ErrorCode::limit_exceeded, "{}: the globs look into more than {} folders", written.origin,
             max_glob_folders);
    }
    note_input(folder);
    return listings_[folder] = list_folder(opened(folder));
}

/// Returns a hint about the first component of the path that does not exist.
std::string FileFinder::suggestion(const Path& missing) const {
    Path at;
    for (const Path& step : missing) {
        if (utf8_of(step).ends_with(':') && !missing.has_root_name()) return "; write it relative to the manifest";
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
