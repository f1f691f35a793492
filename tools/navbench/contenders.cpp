#include "navbench/contenders.h"

#include <algorithm>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/format.h"
#include "common/world/world_options.h"

namespace nav::tools {
namespace {

using Words = std::vector<std::string>;

/// The contents of one `--run`.
struct RunSettings {
    std::optional<std::string> filter;
    PathOptionValues values;
    /// The run adds this to the name of each of its contenders.
    std::string suffix;
};

/// Lists what a run may set. The traveller's settings and the altitude are left to the flags, because commas
/// separate their values.
Words run_keys() {
    Words keys{"filter"};
    for (const PathOptionInfo& setting : list_path_options()) {
        using Kind = PathOptionInfo::Kind;
        const bool has_commas =
            setting.kind == Kind::names || setting.kind == Kind::band || setting.kind == Kind::costs;
        if (setting.kind != Kind::name && !has_commas) keys.push_back(setting.name);
    }
    return keys;
}

PathOptionValue typed_setting(const std::string& key, const std::string& word) {
    if (path_setting(key).kind != PathOptionInfo::Kind::flag) {
        return read_setting(Arguments::from_words({setting_option(key)}, {{word}}), key).value();
    }
    if (word != "true" && word != "false") fail("{} is true or false, not {}", key, excerpt(word));
    return word == "true";
}

void add_run_setting(std::string_view entry, RunSettings& run) {
    const std::size_t equals = entry.find('=');
    if (equals == std::string_view::npos) fail("expected SETTING=VALUE or 'default', not {}", excerpt(entry));
    std::string key(trimmed(entry.substr(0, equals)));
    std::ranges::replace(key, '-', '_');
    const std::string word(trimmed(entry.substr(equals + 1)));
    if (key == "filter") {
        if (run.filter) fail("filter is given twice");
        run.filter = word;
        return;
    }
    if (std::ranges::count(run_keys(), key) == 0) fail("unknown setting {}{}", excerpt(key), hint(key, run_keys()));
    if (run.values.contains(key)) fail("{} is given twice", key);
    run.values.emplace(key, typed_setting(key, word));
    if (key != "algorithm") run.suffix += fmt::format(" {}={}", key, word);
}

RunSettings read_run(std::string_view text) try {
    RunSettings run;
    if (text == "default") return run;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        add_run_setting(text.substr(start, end - start), run);
        start = end + 1;
    }
    return run;
} catch (const Failure& failure) {
    fail("--run {}: {}", excerpt(text), failure.what());
}

/// `filter` and `algorithm` are empty when they were not given.
Contender combine(const Arguments& arguments, const Snapshot& world, const RunSettings& run, std::string filter,
                  const std::string& algorithm) {
    filter = run.filter.value_or(filter);
    PathOptions options = filter.empty() && !run.filter ? PathOptions{} : unwrap(world.filter(filter));
    if (!algorithm.empty()) options = unwrap(apply_path_options(options, {{"algorithm", algorithm}}));
    apply_tuning_options(arguments, options);
    options = unwrap(apply_path_options(options, run.values));
    return {algorithm_name(options.algorithm) + (filter.empty() ? "" : " filter=" + filter) + run.suffix, options};
}

}  // namespace

Options contender_options() {
    const Options choices{
        {.name = "algorithm",
         .type = Type::names,
         .help = "The finders to compare, of: " + join(algorithm_names()),
         .choices = algorithm_names()},
        {.name = "filter", .type = Type::names, .help = "The manifest's filters to compare; flags win over them"},
        {.name = "run",
         .type = Type::texts,
         .value_name = "SETTING=VALUE,...",
         .help = "Settings to compare, over all flags, or 'default' for none. Give it once for each run"},
    };
    return choices + tuning_options();
}

std::vector<Contender> read_contenders(const Arguments& arguments, const Snapshot& world) {
    const Words runs = arguments.find<Words>("run").value_or(Words{"default"});
    const Words filters = arguments.find<Words>("filter").value_or(Words{""});
    const Words algorithms = arguments.find<Words>("algorithm").value_or(Words{""});
    std::vector<Contender> contenders;
    for (const std::string& text : runs) {
        const RunSettings run = read_run(text);
        for (const std::string& filter : filters) {
            for (const std::string& algorithm : algorithms) {
                Contender contender = combine(arguments, world, run, filter, algorithm);
                if (std::ranges::count(contenders, contender.name, &Contender::name) > 0) continue;
                contenders.push_back(std::move(contender));
            }
        }
    }
    return contenders;
}

}  // namespace nav::tools
