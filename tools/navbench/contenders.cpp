#include "navbench/contenders.h"

#include <algorithm>

#include "common/failure.h"
#include "common/format.h"
#include "common/text.h"
#include "common/world_options.h"

namespace nav::tools {
namespace {

using detail::PathSetting;
using Words = std::vector<std::string>;

/// What one `--run` says. The name of its settings is what they add to a contender's name.
struct RunSettings {
    std::optional<std::string> filter;
    detail::Filter settings;
};

double typed_setting(const PathSetting& setting, const std::string& word) {
    if (setting.kind != PathSetting::Kind::flag) {
        return read_setting(Arguments::from_words({setting_option(setting)}, {{word}}), setting).value();
    }
    if (word != "true" && word != "false") fail("{} is true or false, not {}", setting.name, excerpt(word));
    return word == "true" ? 1 : 0;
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
    const PathSetting* setting = detail::find_path_setting(key);
    if (setting == nullptr) {
        Words known{"filter"};
        for (const PathSetting& candidate : detail::path_settings()) known.emplace_back(candidate.name);
        fail("unknown setting {}{}", excerpt(key), hint(key, known));
    }
    if (std::ranges::count(run.settings.values, setting, &detail::Filter::Value::setting) > 0) {
        fail("{} is given twice", key);
    }
    run.settings.values.push_back({setting, typed_setting(*setting, word)});
    if (key != "algorithm") run.settings.name += fmt::format(" {}={}", key, word);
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
    const PathSetting& finder = *detail::find_path_setting("algorithm");
    filter = run.filter.value_or(filter);
    PathOptions options = filter.empty() && !run.filter ? PathOptions{} : unwrap(world.filter(filter));
    if (!algorithm.empty()) finder.set(options, typed_setting(finder, algorithm));
    apply_tuning_options(arguments, options);
    run.settings.apply_to(options);
    return {algorithm_name(options.algorithm) + (filter.empty() ? "" : " filter=" + filter) + run.settings.name,
            options};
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
