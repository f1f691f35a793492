#include "navbake/bake_run.h"

#include <algorithm>

#include "authoring/manifest/manifest.h"
#include "common/console.h"
#include "common/failure.h"
#include "common/files.h"
#include "navbake/depfile.h"
#include "navbake/level_options.h"
#include "navbake/ninja_file.h"
#include "navbake/status_line.h"
#include "navbake/summary.h"
#include "navbake/watch.h"

namespace nav::tools {
namespace {

using detail::BakeMode;
using Paths = std::vector<std::filesystem::path>;

class BakeRun {
public:
    BakeRun(const Arguments& arguments, detail::WorldBakeOptions options)
        : arguments_(arguments), options_(std::move(options)), folder_(arguments.get_path("output")) {
        levels_ = arguments.get_paths("level");
        const auto manifest = std::ranges::find_if(levels_, detail::is_manifest);
        if (manifest == levels_.end()) {
            spec_of_flags_ = spec_from_flags(levels_, arguments);
        } else if (levels_.size() > 1) {
            fail("{}: a manifest is baked alone; name the other files in it", utf8_of(*manifest));
        } else if (const std::vector<std::string> flags = level_words(arguments); !flags.empty()) {
            fail("{}: is for bare level files; a manifest holds its own agents and volumes", flags[0]);
        }
    }

    [[nodiscard]] Exit once() const {
        // The steps of a build leave their warnings to the one that links, which has them all.
        StatusLine status(arguments_.has("stamp") &&
                          (options_.mode == BakeMode::part || options_.mode == BakeMode::scan));
        WatchedPaths read;
        const detail::WorldReport report = bake(status, read);
        write_build_files(report, {read.begin(), read.end()});
        print_report(report, status.warnings());
        return options_.mode == BakeMode::check && !report.was_up_to_date ? Exit::no : Exit::yes;
    }

    [[noreturn]] void for_ever() {
        std::vector<std::string> last_warnings;
        watch([&](WatchedPaths& read, bool must_report) {
            StatusLine status(true);
            const detail::WorldReport report = bake(status, read);
            read.insert(detail::index_file(folder_));
            options_.force = false;
            detail::return_freed_memory();
            for (const std::string& warning : status.warnings()) {
                if (std::ranges::count(last_warnings, warning) == 0) print_warning(warning);
            }
            last_warnings = status.warnings();
            if (must_report || !report.was_up_to_date) print_report(report, status.warnings());
        });
    }

private:
    detail::WorldSpec read_spec(const detail::BakeListener& listener, WatchedPaths& read) const {
        if (spec_of_flags_) return *spec_of_flags_;
        detail::ManifestSources tried;
        Result<detail::Manifest> manifest = guarded([&] { return detail::read_manifest(levels_[0], &tried); });
        const detail::ManifestSources& sources = manifest ? manifest->sources : tried;
        read.insert(sources.files.begin(), sources.files.end());
        for (const std::filesystem::path& folder : sources.folders) read.insert(folder.empty() ? "." : folder);
        detail::Manifest whole = unwrap(std::move(manifest));
        for (const std::string& warning : whole.warnings) listener.warning(warning);
        return std::move(whole.spec);
    }

    /// Adds to `read` the files and folders that the outcome rests on, also when it fails.
    detail::WorldReport bake(StatusLine& status, WatchedPaths& read) const {
        const detail::BakeListener listener = status.listener();
        detail::WorldSpec spec = read_spec(listener, read);
        for (const detail::SublevelSpec& sublevel : spec.sublevels) {
            for (const detail::PlacedFile& placed : sublevel.geometry) read.insert(placed.file);
        }
        detail::WorldReport report = detail::bake_world(std::move(spec), folder_, options_, listener);
        read.insert(report.sources.begin(), report.sources.end());
        status.erase();
        return report;
    }

    /// What the run answers for: the files of its chunks, and the index if it published one.
    [[nodiscard]] Paths products(const detail::WorldReport& report) const {
        Paths files;
        if (options_.mode == BakeMode::scan) return files;
        if (options_.mode != BakeMode::part) files.push_back(detail::index_file(folder_));
        for (const detail::ChunkReport& chunk : report.chunks) {
            files.push_back(file_in(folder_, chunk.record.chunk.name));
            if (!chunk.record.collision.name.empty()) files.push_back(file_in(folder_, chunk.record.collision.name));
            files.push_back(file_in(detail::cache_folder(folder_), detail::record_name(chunk.record.recipe)));
        }
        return files;
    }

    void write_build_files(const detail::WorldReport& report, const Paths& sources) const {
        const auto stamp = arguments_.find_path("stamp");
        if (const auto depfile = arguments_.find_path("depfile")) {
            const Paths made = products(report);
            write_depfile(*depfile, stamp.value_or(made.empty() ? *depfile : made[0]), sources);
        }
        if (stamp) write_depfile(*stamp, *stamp, products(report));
        if (const auto ninja = arguments_.find_path("emit-ninja")) {
            std::vector<std::string> words = level_words(arguments_);
            if (arguments_.has("threads")) words.push_back(fmt::format("--threads={}", options_.threads));
            if (options_.max_memory) words.push_back(fmt::format("--max-memory={}", *options_.max_memory));
            for (const auto& level : levels_) words.push_back(utf8_of(absolute_path(level)));
            write_ninja_file(*ninja, folder_, words, sources, report);
        }
    }

    void print_report(const detail::WorldReport& report, const std::vector<std::string>& warnings) const {
        const bool bakes_nothing = options_.mode == BakeMode::check || options_.mode == BakeMode::scan;
        if (arguments_.flag("json")) {
            print_json(bakes_nothing ? status_json(report, warnings) : bake_json(report, warnings));
        } else if (bakes_nothing) {
            print_status(report, folder_);
        } else if (options_.mode == BakeMode::part || arguments_.flag("watch")) {
            print_brief_summary(report, folder_, options_.mode != BakeMode::part);
        } else {
            print_bake_summary(report, folder_);
        }
    }

    const Arguments& arguments_;
    detail::WorldBakeOptions options_;
    std::filesystem::path folder_;
    Paths levels_;
    /// Not set for a manifest, which is read anew for each bake.
    std::optional<detail::WorldSpec> spec_of_flags_;
};

}  // namespace

Exit run_bake(const Arguments& arguments, const detail::WorldBakeOptions& options) {
    BakeRun run(arguments, options);
    if (arguments.flag("watch")) run.for_ever();
    return run.once();
}

}  // namespace nav::tools
