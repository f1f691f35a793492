#include "navquery/view/path_requests.h"

#include <set>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "navquery/batch/request.h"
#include "navquery/checks/status_text.h"

namespace nav::tools {
namespace {

Algorithm algorithm_named(const std::string& name) {
    const std::vector<std::string> names = algorithm_names();
    return static_cast<Algorithm>(std::ranges::find(names, name) - names.begin());
}

class PathCollector {
public:
    PathCollector(const Arguments& flags, const WorldSource& source, std::set<std::string>& warnings)
        : context_(open_context(source, flags, true)),
          warnings_(warnings),
          finders_(flags.find<std::vector<std::string>>("algorithm").value_or(std::vector<std::string>())) {
        if (const auto filter = flags.find<std::string>("filter"))
            defaults_ = unwrap(context_.world->snapshot().filter(*filter));
        apply_tuning_options(flags, defaults_);
    }

    void add_ends(const Vec3& from, const Vec3& to) {
        add_for_each({.world = context_.world->snapshot(), .from = from, .to = to, .options = defaults_}, finders_);
    }

    void add_batch(const std::string& file) {
        const std::vector<Operation> operations = batch_operations();
        const std::string text = valid_utf8(read_text(path_from_utf8(file)));
        for (Lines lines(text, file); lines.next();) {
            std::string_view line = lines.text();
            // Files joined with `cat` have a byte order mark on later lines too.
            if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
            if (trimmed(line).empty()) continue;
            try {
                add_line(operations, Json::parse(line), lines.number());
            } catch (const Failure& failure) {
                fail("{}:{}: {}", file, lines.number(), failure.what());
            }
        }
        if (std::ranges::none_of(paths_, &RequestedPath::from_batch)) warnings_.insert(file + ": asks for no path");
    }

    std::vector<RequestedPath> finish() && { return std::move(paths_); }

private:
    void add_line(const std::vector<Operation>& operations, const Json& request, std::size_t number) {
        const Operation& operation = find_operation(operations, request);
        if (operation.changes_world || operation.edit != nullptr)
            answer_request(operations, operation, context_, request);
        if (operation.name != "path") return;

        const Arguments keys = arguments_of(operation, request);
        RequestedPath wanted{.name = fmt::format("line {}: ", number),
                             .world = context_.world->snapshot(),
                             .from = keys.get<Vec3>("from"),
                             .to = keys.get<Vec3>("to"),
                             .options = defaults_,
                             .from_batch = true,
                             .abstract = keys.flag("abstract")};
        if (keys.has("filter")) wanted.options = read_search_options(keys, wanted.world);
        apply_tuning_options(keys, wanted.options);
        if (wanted.abstract) {
            add(std::move(wanted));
        } else {
            add_for_each(wanted, keys.has("algorithm") ? std::vector{keys.get<std::string>("algorithm")} : finders_);
        }
    }

    void add_for_each(RequestedPath wanted, const std::vector<std::string>& finders) {
        if (finders.empty()) add(wanted);
        const std::size_t first = paths_.size();
        for (const std::string& finder : finders) {
            wanted.options.algorithm = algorithm_named(finder);
            // A filter that is forced at the start may replace every finder by the same one.
            if (paths_.size() > first && name_of(wanted) == paths_.back().name) continue;
            add(wanted);
        }
    }

    static std::string name_of(const RequestedPath& wanted) {
        if (wanted.abstract) return wanted.name + "abstract";
        return wanted.name + algorithm_name(options_at(wanted.world, wanted.from, wanted.options).algorithm);
    }

    void add(RequestedPath wanted) {
        wanted.name = name_of(wanted);
        Query& query = context_.query;
        if (wanted.abstract) {
            const AbstractPath found =
                unwrap(query.find_abstract_path(wanted.world, wanted.from, wanted.to, wanted.options));
            wanted.path = {static_cast<const PathOutcome&>(found), found.waypoints, found.estimated_length,
                           found.estimated_cost};
        } else {
            wanted.path = unwrap(query.find_path(wanted.world, wanted.from, wanted.to, wanted.options));
        }
        if (const auto ignored = ignored_settings_warning(options_at(wanted.world, wanted.from, wanted.options)))
            warnings_.insert(*ignored);
        for (const std::string& warning : unknown_name_warnings(wanted.options.traveller, wanted.world))
            warnings_.insert(warning);
        paths_.push_back(std::move(wanted));
    }

    QueryContext context_;
    std::set<std::string>& warnings_;
    std::vector<std::string> finders_;
    PathOptions defaults_;
    std::vector<RequestedPath> paths_;
};

Options path_setting_options() {
    Options options = search_options();
    Option& finders = *std::ranges::find(options, "algorithm", &Option::name);
    finders.type = Type::names;
    finders.help = "The finders to compare. Any of " + join(finders.choices);
    return options;
}

}  // namespace

Options path_request_options() {
    return Options{{.name = "from", .type = Type::point, .help = "The start of a path"},
                   {.name = "to", .type = Type::point, .help = "Its goal"},
                   {.name = "batch",
                    .type = Type::text,
                    .value_name = "FILE",
                    .help = "The paths of these batch requests, whose keys win over the flags"}} +
           path_setting_options();
}

std::vector<RequestedPath> find_requested_paths(const Arguments& arguments, WorldSource source,
                                                std::vector<std::string> agents) {
    if (arguments.has("from") != arguments.has("to")) fail("give --from and --to together");
    if (!arguments.has("from") && !arguments.has("batch")) {
        for (const Option& option : path_setting_options()) {
            if (arguments.has(option.name)) fail("{} needs --from and --to, or --batch", spelling(option));
        }
        return {};
    }
    if (agents.empty()) agents.push_back(source.options.agent);
    std::vector<RequestedPath> paths;
    std::set<std::string> warnings;
    for (const std::string& agent : agents) {
        source.options.agent = agent;
        PathCollector collector(arguments, source, warnings);
        if (arguments.has("from")) collector.add_ends(arguments.get<Vec3>("from"), arguments.get<Vec3>("to"));
        if (const auto file = arguments.find<std::string>("batch")) collector.add_batch(*file);
        std::ranges::move(std::move(collector).finish(), std::back_inserter(paths));
    }
    for (const std::string& warning : warnings) print_warning(warning);
    return paths;
}

}  // namespace nav::tools
