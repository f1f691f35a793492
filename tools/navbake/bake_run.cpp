#include "navbake/bake_run.h"

#include <algorithm>
#include <limits>
#include <thread>

#include "common/failure.h"
#include "common/output/console.h"
#include "common/platform/files.h"
#include "common/platform/stopwatch.h"
#include "navbake/depfile.h"
#include "navbake/level_options.h"
#include "navbake/ninja_file.h"
#include "navbake/status_line.h"
#include "navbake/summary.h"

namespace nav::tools {
namespace {

using Paths = std::vector<std::filesystem::path>;

// Polling also works on network shares, in containers, and when an editor saves by renaming.
constexpr std::chrono::milliseconds poll_interval{100};

/// Returns once the inputs hold still after a change, or after `timeout_seconds`.
void await_change(BakeInputs& inputs, double timeout_seconds) {
    const Stopwatch waited;
    for (bool changed = inputs.poll_changes();;) {
        std::this_thread::sleep_for(poll_interval);
        if (inputs.poll_changes()) {
            changed = true;
        } else if (changed || waited.seconds() > timeout_seconds) {
            return;
        }
    }
}

class BakeRun {
public:
    BakeRun(const Arguments& arguments, BakeOptions options)
        : arguments_(arguments), options_(std::move(options)), folder_(arguments.get_path("output")) {
        levels_ = arguments.get_paths("level");
        const auto manifest = std::ranges::find_if(levels_, is_manifest);
        if (manifest == levels_.end()) {
            bare_levels_ = levels_from_flags(levels_, arguments);
        } else if (levels_.size() > 1) {
            fail("{}: a manifest is baked alone; name the other files in it", utf8_of(*manifest));
        } else if (const std::vector<std::string> flags = level_words(arguments); !flags.empty()) {
            fail("{}: is for bare level files; a manifest holds its own agents, volumes and [collision]", flags[0]);
        }
    }

    [[nodiscard]] Exit once() const {
        // The partial steps of a build are quiet, because the step that publishes repeats all their warnings.
        const bool quiet =
            arguments_.has("stamp") && (options_.mode == BakeMode::part || options_.mode == BakeMode::scan);
        BakeInputs inputs;
        const BakeReport report = bake(inputs, quiet);
        write_build_files(report, inputs.paths());
        print_report(report);
        return options_.mode == BakeMode::check && !report.was_up_to_date ? Exit::no : Exit::yes;
    }

    /// Bakes whenever an input has been saved, until the process is ended. A failure is printed, and watching goes on.
    [[noreturn]] void watch_for_ever() {
        BakeInputs inputs;
        std::string last_error;
        for (bool must_report = true;;) {
            const Stopwatch attempt;
            BakeInputs read;
            const Result<> baked = guarded([&] { bake_watched(read, must_report); });
            flush_output();

            double retry_seconds = std::numeric_limits<double>::infinity();
            if (baked) {
                if (must_report) print_note("watching for changes; press Ctrl-C to stop");
                last_error.clear();
            } else {
                if (baked.error().message != last_error) print_error(baked.error().message);
                last_error = baked.error().message;
                for (const std::filesystem::path& path : inputs.paths()) read.add(path);
                // The fix may touch no known input: a missing file may appear, or the disk may get room.
                retry_seconds = std::max(1.0, 10 * attempt.seconds());
            }
            inputs = std::move(read);
            must_report = !baked;
            await_change(inputs, retry_seconds);
        }
    }

private:
    /// Prints only new warnings. It reports a bake that had nothing to do only if `must_report` is set.
    void bake_watched(BakeInputs& inputs, bool must_report) {
        // Removing or replacing the index also starts a bake.
        inputs.add(baked_index_path(folder_));
        const BakeReport report = bake(inputs, true);
        options_.force = false;
        for (const std::string& warning : report.warnings) {
            if (std::ranges::count(last_warnings_, warning) == 0) print_warning(warning);
        }
        last_warnings_ = report.warnings;
        if (must_report || !report.was_up_to_date) print_report(report);
    }

    BakeReport bake(BakeInputs& inputs, bool hide_warnings) const {
        StatusLine status;
        BakeOptions options = status.attached_to(options_);
        if (hide_warnings) options.on_warning = nullptr;
        options.inputs = &inputs;
        return unwrap(bare_levels_ ? bake_levels(*bare_levels_, folder_, options)
                                   : bake_manifest(levels_[0], folder_, options));
    }

    void write_build_files(const BakeReport& report, const Paths& sources) const {
        const auto stamp = arguments_.find_path("stamp");
        if (const auto depfile = arguments_.find_path("depfile")) {
            write_depfile(*depfile, stamp.value_or(report.outputs.empty() ? *depfile : report.outputs[0]), sources,
                          DepfileReaders::make_and_ninja);
        }
        if (stamp) write_depfile(*stamp, *stamp, report.outputs, DepfileReaders::ninja);
        if (const auto ninja = arguments_.find_path("emit-ninja")) {
            std::vector<std::string> words = level_words(arguments_);
            if (arguments_.has("threads")) words.push_back(fmt::format("--threads={}", options_.threads));
            if (options_.max_memory) words.push_back(fmt::format("--max-memory={}", *options_.max_memory));
            for (const auto& level : levels_) words.push_back(utf8_of(absolute_path(level)));
            write_ninja_file(*ninja, folder_, words, sources, report);
        }
    }

    void print_report(const BakeReport& report) const {
        const bool bakes_nothing = options_.mode == BakeMode::check || options_.mode == BakeMode::scan;
        if (arguments_.flag("json")) {
            print_json(bakes_nothing ? status_json(report) : bake_json(report));
        } else if (bakes_nothing) {
            print_status(report, folder_);
        } else if (options_.mode == BakeMode::part || arguments_.flag("watch")) {
            print_brief_summary(report, folder_, options_.mode != BakeMode::part);
        } else {
            print_bake_summary(report, folder_);
        }
    }

    const Arguments& arguments_;
    BakeOptions options_;
    std::filesystem::path folder_;
    Paths levels_;
    /// This is empty for a manifest.
    std::optional<LevelList> bare_levels_;
    std::vector<std::string> last_warnings_;
};

}  // namespace

Exit run_bake(const Arguments& arguments, const BakeOptions& options) {
    BakeRun run(arguments, options);
    if (arguments.flag("watch")) run.watch_for_ever();
    return run.once();
}

}  // namespace nav::tools
