// The queries `entities` and `nearest`.

#include <map>

#include "common/arguments/output_guard.h"
#include "common/entities/entity_csv.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "common/world/world_contents.h"
#include "navquery/checks/status_text.h"
#include "navquery/operation.h"
#include "navquery/paths/path_file.h"

namespace nav::tools {
namespace {

/// Where a request came from. Its `where` is a JSON object in a batch, and NAME=VALUE words on the command line.
enum class Asked : std::uint8_t { on_command_line, in_batch };

Options entity_filter_options(Asked asked) {
    return {{.name = "where",
             .type = asked == Asked::in_batch ? Type::object : Type::texts,
             .value_name = "NAME=VALUE",
             .help = "Only entities with this property; may be repeated"},
            {.name = "sublevel", .type = Type::text, .help = "Only the entities that belong to this sublevel"},
            {.name = "skip-reserved", .help = "Leave out reserved entities"},
            {.name = "holder", .type = Type::integer, .help = "With --skip-reserved, keep those that this holder has"}};
}

EntityFilter read_entity_filter(const Arguments& arguments, Asked asked, const Snapshot& world) {
    EntityFilter filter{.sublevel = arguments.find<std::string>("sublevel"),
                        .skip_reserved = arguments.flag("skip-reserved"),
                        .holder = arguments.find<std::uint64_t>("holder").value_or(0)};
    // The contents are slow to copy, so they are consulted only for a sublevel that is not loaded.
    if (filter.sublevel && std::ranges::count(world.sublevels(), *filter.sublevel) == 0) {
        named_in(contents_of(world).sublevels, *filter.sublevel, "sublevel");
    }
    if (!arguments.has("where")) return filter;
    filter.where = asked == Asked::in_batch ? properties_from_json(arguments.get<Json>("where"))
                                            : properties_from_words(arguments.get<std::vector<std::string>>("where"));
    return filter;
}

/// A batch has no warnings, and no time to look at every entity. So it gets them in the reply, when nothing was found.
void add_near_misses(Reply& reply, Asked asked, const Snapshot& world, const EntityFilter& filter, bool found) {
    if (asked == Asked::in_batch && (found || !list_entities(world, {.where = filter.where}).empty())) return;
    const std::vector<std::string> misses = near_miss_warnings(world, filter.where);
    reply.warnings.insert(reply.warnings.end(), misses.begin(), misses.end());
    if (!misses.empty()) reply.json.set("near_misses", misses);
}

struct EntityCounts {
    std::map<std::string, std::uint64_t> by_sublevel;
    std::map<std::string, std::map<PropertyValue, std::uint64_t>> by_property;
};

EntityCounts count_entities(const std::vector<const Entity*>& entities) {
    EntityCounts counts;
    for (const Entity* entity : entities) {
        ++counts.by_sublevel[entity->sublevel];
        for (const auto& [name, value] : entity->properties) ++counts.by_property[name][value];
    }
    return counts;
}

void add_counts(Json& reply, const EntityCounts& counts) {
    Json::Array sublevels;
    for (const auto& [name, count] : counts.by_sublevel) {
        sublevels.emplace_back(Json::Object{{"sublevel", name.empty() ? Json() : Json(name)}, {"count", count}});
    }
    Json::Array properties;
    for (const auto& [name, values] : counts.by_property) {
        for (const auto& [value, count] : values) {
            properties.emplace_back(Json::Object{{"name", name}, {"value", property_json(value)}, {"count", count}});
        }
    }
    reply.set("by_sublevel", std::move(sublevels));
    reply.set("by_property", std::move(properties));
}

void print_counts(const EntityCounts& counts) {
    constexpr std::size_t most_values = 12;
    Table sublevels({"sublevel", "entities"});
    for (const auto& [name, count] : counts.by_sublevel) {
        sublevels.add_row({name.empty() ? "(none)" : name, format_count(count)});
    }
    sublevels.print();
    if (counts.by_property.empty()) return;
    write_line();
    Table properties({"property", "value", "entities"}, 2);
    for (const auto& [name, values] : counts.by_property) {
        std::uint64_t total = 0;
        for (const auto& [value, count] : values) {
            total += count;
            if (values.size() <= most_values) properties.add_row({name, format_property(value), format_count(count)});
        }
        if (values.size() <= most_values) continue;
        properties.add_row({name, fmt::format("({})", format_count(values.size(), "value")), format_count(total)});
    }
    properties.print();
}

void print_entities(const std::vector<const Entity*>& entities, bool listed) {
    print_line("{} {}", format_count(entities.size()), entities.size() == 1 ? "entity" : "entities");
    if (entities.empty()) return;
    write_line();
    if (listed) {
        Table table({"id", "at", "sublevel", "properties"}, 4);
        for (const Entity* entity : entities) {
            table.add_row({std::to_string(entity->id), format_point(entity->at),
                           entity->sublevel.empty() ? "-" : entity->sublevel, format_properties(entity->properties)});
        }
        table.print();
        write_line();
    }
    print_counts(count_entities(entities));
}

template <Asked How>
Reply answer_entities(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.world->snapshot();
    const EntityFilter filter = read_entity_filter(arguments, How, world);
    std::vector<const Entity*> entities = list_entities(world, filter);
    if (const auto file = arguments.find_path("csv")) {
        if (How == Asked::on_command_line) refuse_overwriting(arguments, "csv", "entities");
        write_output_file(*file, entities_csv(entities));
    }
    const bool listed = !arguments.flag("counts-only");
    Json json = Json::Object{{"status", "ok"}, {"count", entities.size()}};
    if (listed) {
        Json::Array list;
        for (const Entity* entity : entities) list.push_back(entity_json(*entity));
        json.set("entities", std::move(list));
    }
    add_counts(json, count_entities(entities));
    Reply reply{std::move(json)};
    add_near_misses(reply, How, world, filter, !entities.empty());
    // The printer captures the snapshot to keep the entities alive.
    reply.print = [world, listed, entities = std::move(entities)] { print_entities(entities, listed); };
    return reply;
}

struct NearestAnswer {
    Snapshot world;
    Vec3 from;
    NearestOptions options;
    Nearest nearest;
};

std::string explain_no_entity(const NearestAnswer& answer) {
    const PathStatus status = answer.nearest.status;
    if (status == PathStatus::over_budget) return describe_over_budget(answer.world, answer.from);
    if (status == PathStatus::start_blocked) {
        return describe_blocked_end(answer.world, "the start", answer.from, answer.from, answer.options.path.snap);
    }
    if (status != PathStatus::unreachable) return describe_absence(status, answer.world, "the start");
    const std::size_t matches = list_entities(answer.world, answer.options.filter).size();
    if (matches == 0) return "no entity matches; 'navquery entities' lists them";
    return fmt::format("{} {}, and none can be reached{}", format_count(matches),
                       matches == 1 ? "entity matches" : "entities match",
                       answer.options.max_cost ? " within the limit" : "");
}

void print_nearest(const NearestAnswer& answer) {
    const Nearest& nearest = answer.nearest;
    if (nearest.status != PathStatus::found) print_line("{}: {}", to_string(nearest.status), explain_no_entity(answer));
    if (nearest.entities.empty()) return;
    const bool measured = answer.options.order == NearestOrder::cost || answer.options.with_paths;
    Table table({"id", measured ? "cost" : "distance", "at", "approach", "properties"}, 5);
    for (const FoundEntity& found : nearest.entities) {
        table.add_row({std::to_string(found.entity->id), fmt::format("{:.7g}", found.cost),
                       format_point(found.entity->at),
                       found.approach == found.entity->at ? "-" : format_point(found.approach),
                       format_properties(found.entity->properties)});
    }
    table.print();
    if (nearest.start_moved > 0) print_line("The start moved {:.4g} to reach free space.", nearest.start_moved);
    if (nearest.snap_unchecked) write_line(unchecked_snap_note);
    for (const FoundEntity& found : nearest.entities) {
        if (!found.path.points.empty()) print_line("The path to {}:", found.entity->id);
        auto transition = found.path.transitions.begin();
        for (std::size_t i = 0; i < found.path.points.size(); ++i) {
            print_line("  {}", format_point(found.path.points[i]));
            if (transition == found.path.transitions.end() || transition->point != i) continue;
            print_line("  then {}", transition->action.empty() ? transition->link : transition->action);
            ++transition;
        }
    }
}

Json nearest_json(const NearestAnswer& answer) {
    const Nearest& nearest = answer.nearest;
    Json::Array entities;
    for (const FoundEntity& found : nearest.entities) {
        Json& json = entities.emplace_back(entity_json(*found.entity));
        json.set("approach", found.approach);
        json.set("length", found.length);
        json.set("cost", found.cost);
        if (answer.options.with_paths) json.set("path", path_json(found.path));
    }
    return Json::Object{{"status", to_string(nearest.status)},
                        {"entities", entities},
                        {"start_moved", nearest.start_moved},
                        {"snap_unchecked", nearest.snap_unchecked},
                        {"stats", Json::Object{{"expanded", nearest.stats.expanded},
                                               {"visited", nearest.stats.visited},
                                               {"sight_tests", nearest.stats.sight_tests}}}};
}

template <Asked How>
Reply answer_nearest(QueryContext& context, const Arguments& arguments) {
    const Snapshot world = context.world->snapshot();
    const bool by_region = arguments.find<std::string>("order") == "region";
    NearestAnswer answer{.world = world,
                         .from = arguments.get<Vec3>("from"),
                         .options = {.filter = read_entity_filter(arguments, How, world),
                                     .count = arguments.find<std::uint64_t>("count").value_or(1),
                                     .max_cost = arguments.find<double>("max-cost"),
                                     .order = by_region ? NearestOrder::region : NearestOrder::cost,
                                     .with_paths = arguments.flag("path"),
                                     .path = read_search_options(arguments, world)}};
    answer.nearest = unwrap(context.entity_query.nearest(world, answer.from, answer.options));
    Reply reply{nearest_json(answer), exit_for(answer.nearest.status)};
    reply.warnings = unknown_name_warnings(answer.options.path.traveller, world);
    add_near_misses(reply, How, world, answer.options.filter, !answer.nearest.entities.empty());
    if (!by_region && answer.options.path.algorithm != Algorithm::portal) {
        reply.warnings.emplace_back("nearest searches over boxes, whatever the algorithm");
    }
    reply.print = [answer = std::move(answer)] { print_nearest(answer); };
    return reply;
}

template <Asked How>
std::vector<Operation> entity_queries() {
    const Option from{.name = "from", .type = Type::point, .help = "Where to start", .required = true};
    const Options listing{{.name = "counts-only", .help = "Leave out the list"},
                          {.name = "csv",
                           .type = Type::text,
                           .value_name = "FILE",
                           .help = "Also write them as a table that --entities reads"}};
    const Options ranking{
        {.name = "count",
         .type = Type::integer,
         .help = "How many to give (default: 1)",
         .letter = 'k',
         .range = {.min = 1}},
        {.name = "max-cost",
         .type = Type::number,
         .help = "Leave out those that cost more to reach",
         .range = not_negative},
        {.name = "order",
         .type = Type::text,
         .help = "cost (the default), or region: the first matches, region by region, which is quicker",
         .choices = {"cost", "region"}},
        {.name = "path", .help = "Also give the path to each"}};
    return {{.name = "entities",
             .summary = "Lists entities, and counts them by sublevel and property.",
             .options = entity_filter_options(How) + listing,
             .examples = {"navquery entities baked --agent drone --where kind=charger",
                          "navquery entities baked --agent drone --entities pickups.csv --counts-only"},
             .answer = answer_entities<How>},
            {.name = "nearest",
             .summary = "Finds the matching entities that are cheapest to reach.",
             .options = Options{from} + entity_filter_options(How) + ranking + search_options(),
             .examples = {"navquery nearest baked --agent drone --from -18,1.5,3 --where kind=charger --path",
                          "navquery nearest baked --agent drone --from -18,1.5,3 --entities pickups.csv -k 3"},
             .answer = answer_nearest<How>}};
}

}  // namespace

std::vector<Operation> entity_subcommands() {
    return entity_queries<Asked::on_command_line>();
}

std::vector<Operation> entity_operations() {
    std::vector<Operation> operations = entity_queries<Asked::in_batch>();
    std::ranges::copy(entity_edit_operations(), std::back_inserter(operations));
    return operations;
}

}  // namespace nav::tools
