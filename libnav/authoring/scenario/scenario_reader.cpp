#include <set>

#include "agents/simulation/messages.h"
#include "authoring/scenario/event_tables.h"
#include "authoring/scenario/expectation_tables.h"
#include "authoring/text/properties.h"
#include "authoring/text/text.h"
#include "authoring/text/world_tables.h"
#include "base/message.h"
#include "platform/paths.h"

namespace nav::detail::simulation {
namespace {

constexpr std::uint64_t most_agents = 1'000'000;
/// Each event and expectation lists the agents that it concerns. This limits the total length of those lists.
constexpr std::uint64_t most_mentions = 20'000'000;

void note_world_names(const TomlValue& table, std::string_view key, ScenarioSpec& scenario) {
    for (const TomlValue& name : table.list(key)) scenario.world_names.push_back({name.key, name.text(), name.origin});
}

void read_world_choice(const TomlValue& file, OpenOptions& world) {
    if (const TomlValue* agent = file.find("agent")) {
        if (!agent->is_text()) agent->refuse("'agent' names the agent profile; those who fly are [[agents]]");
        world.agent = agent->name();
    }
    if (const TomlValue* sublevels = file.find("sublevels")) world.sublevels = read_names(*sublevels);
    if (const TomlValue* set = file.find("set")) {
        if (world.sublevels) set->refuse("give 'sublevels' or 'set', not both");
        world.load_set = set->name();
    }
}

void read_clock(const TomlValue& file, ScenarioSpec& scenario) {
    const TomlValue& duration = file.at("duration");
    scenario.duration = duration.positive();
    if (const TomlValue* step = file.find("step")) {
        scenario.step = step->positive();
        if (scenario.step > scenario.duration) step->expected("within the duration");
    }
    if (scenario.duration / scenario.step > most_steps) duration.expected("at most ten million steps");
    if (const TomlValue* seed = file.find("seed")) scenario.seed = read_count(*seed);
    if (const TomlValue* interval = file.find("trace_interval")) scenario.trace_interval = interval->positive();
}

CrowdOptions read_crowd(const TomlValue& table) {
    table.only({"leases", "work_per_tick", "patience", "tries", "spacing", "separation", "avoidance", "alignment",
                "cohesion", "reactions_per_tick", "solid"});
    CrowdOptions crowd{.solid = flag_or(table, "solid", false)};
    if (const TomlValue* leases = table.find("leases")) crowd.leases = read_count(*leases);
    if (const TomlValue* work = table.find("work_per_tick")) crowd.work_per_tick = read_count(*work, 1);
    if (const TomlValue* most = table.find("reactions_per_tick")) crowd.reactions_per_tick = read_count(*most);
    if (const TomlValue* patience = table.find("patience")) crowd.patience = patience->positive();
    if (const TomlValue* tries = table.find("tries"))
        crowd.tries = static_cast<std::uint32_t>(read_count(*tries, 0, UINT32_MAX));
    if (const TomlValue* spacing = table.find("spacing")) crowd.spacing = spacing->positive();
    for (const auto& [key, weight] : {std::pair{"separation", &crowd.separation},
                                      {"avoidance", &crowd.avoidance},
                                      {"alignment", &crowd.alignment},
                                      {"cohesion", &crowd.cohesion}}) {
        const TomlValue* value = table.find(key);
        if (value == nullptr) continue;
        *weight = value->not_negative();
        if (*weight > 10) value->expected("at most 10");
    }
    return crowd;
}

ExtraEntity read_scenario_entity(const TomlValue& table) {
    Entity entity{.at = table.only({"name", "at", "properties", "obstacle", "sublevel"}).at("at").point()};
    if (const TomlValue* properties = table.find("properties")) entity.properties = properties_of_toml(*properties);
    if (const TomlValue* name = table.find("name")) entity.properties["name"] = name->name();
    if (const TomlValue* obstacle = table.find("obstacle")) entity.obstacle = read_shape(*obstacle);
    if (const TomlValue* sublevel = table.find("sublevel")) entity.sublevel = sublevel->name();
    return {entity, table.origin};
}

void add_needs_file(const std::filesystem::path& path, const NeedTypes& types, ScenarioSpec& scenario) {
    const std::span<const Need> needs = scenario.need_sets.emplace_back(unwrap(NeedSet::read(path, types))).needs();
    scenario.needs_files.push_back(
        {path, {needs.begin(), needs.end()}, valid_utf8(read_text(path)), toml_as_json(read_toml(path))});
}

void read_team_needs(const TomlValue& table, const NeedTypes& types, Team& team, ScenarioSpec& scenario) {
    const TomlValue& written = table.at("needs");
    if (team.goal) written.refuse("give 'goal' or 'needs', not both");
    const std::filesystem::path path = normal_path(scenario.file.parent_path() / written.path());
    const std::vector<ScenarioOutline::NeedsFile>& files = scenario.needs_files;
    const std::size_t file = std::ranges::find(files, path, &ScenarioOutline::NeedsFile::path) - files.begin();
    if (file == files.size()) at_origin(written.origin, [&] { add_needs_file(path, types, scenario); });
    team.needs = file;

    const TomlValue* levels = table.find("levels");
    if (levels == nullptr) return;
    if (!levels->is_table()) levels->expected("a table, such as { charge = 50 }");
    const std::span<const Need> needs = files[file].needs;
    std::vector<std::string> names;
    for (const Need& need : needs) names.push_back(need.name);
    for (const TomlValue& level : levels->members) {
        const Need& need = needs[index_among(names, level.key, "need", level.origin)];
        if (level.number() < need.min || level.number() > need.max)
            level.expected(fmt::format("from {} to {}", need.min, need.max));
        team.levels[level.key] = level.number();
    }
}

Filter read_team_traveller(const TomlValue& table) {
    Filter traveller;
    for (const TravellerSetting& setting : traveller_settings()) {
        if (const TomlValue* value = table.find(setting.name))
            traveller.names.push_back({&setting, setting.single ? std::vector{value->name()} : read_names(*value)});
    }
    if (const TomlValue* costs = table.find("medium_costs")) traveller.medium_costs = read_medium_costs(*costs);
    return traveller;
}

AgentSettings read_body(const TomlValue& table) {
    AgentSettings body{.profile = name_or_none(table, "agent")};
    if (const TomlValue* most = table.find("acceleration")) body.acceleration = most->positive();
    if (const TomlValue* least = table.find("min_speed")) body.min_speed = least->positive();
    if (const TomlValue* radius = table.find("turn_radius")) body.turn_radius = radius->not_negative();
    if (const TomlValue* climb = table.find("climb")) body.climb = climb->not_negative();
    if (const TomlValue* heading = table.find("heading")) body.heading = heading->point();
    if (const TomlValue* priority = table.find("priority"))
        body.priority = static_cast<int>(std::clamp<std::int64_t>(priority->integer(), -INT32_MAX, INT32_MAX));
    if (body.min_speed > 0 && body.acceleration == 0) table.refuse("a winged agent needs an 'acceleration'");
    return body;
}

Team read_team(const TomlValue& table, const TomlValue* usual_filter, const NeedTypes& types, ScenarioSpec& scenario) {
    table.only({"name",      "count",       "at",        "speed",         "avoids",   "filter",
                "medium",    "mediums",     "abilities", "exclude_areas", "guide",    "arrival_distance",
                "group",     "goal",        "needs",     "levels",        "agent",    "acceleration",
                "min_speed", "turn_radius", "climb",     "heading",       "priority", "medium_costs"});
    Team team{.name = table.at("name").name(),
              .origin = table.origin,
              .first = scenario.agents.size(),
              .start = read_place(table.at("at")),
              .traveller = read_team_traveller(table)};
    if (const auto* random_place = std::get_if<RandomPlace>(&team.start);
        random_place && !random_place->from && random_place->radius < Bounds::infinity)
        table.at("at").refuse("a 'radius' needs 'from' here");
    if (const TomlValue* count = table.find("count")) team.count = read_count(*count, 1, most_agents);
    if (team.first + team.count > most_agents) table.refuse("a scenario has at most a million agents");
    if (const TomlValue* speed = table.find("speed")) team.speed = speed->positive();
    if (const TomlValue* avoids = table.find("avoids")) team.avoids = avoids->boolean();
    team.body = read_body(table);
    for (const TomlValue& name : table.list("agent"))
        scenario.world_names.push_back({"profile", name.text(), name.origin});
    if (const TomlValue* filter = table.find("filter") != nullptr ? table.find("filter") : usual_filter)
        team.filter = filter->text();
    note_world_names(table, "filter", scenario);
    if (const TomlValue* guide = table.find("guide"))
        team.guide = guide->choice({"path", "flow_field"}) == 0 ? Guide::path : Guide::flow_field;
    if (const TomlValue* near = table.find("arrival_distance")) team.arrival_distance = near->not_negative();
    if (const TomlValue* goal = table.find("goal")) team.goal = read_goal(*goal);
    if (table.find("needs") != nullptr || table.find("levels") != nullptr)
        read_team_needs(table, types, team, scenario);
    return team;
}

void read_formation(const TomlValue& table, ScenarioOutline::Group& group) {
    const std::size_t count = group.members.size();
    if (count == 0) table.refuse(fmt::format("no agents are in the group {}", excerpt(group.name)));
    const TomlValue* line = table.find("line");
    const TomlValue* offsets = table.find("offsets");
    if (line != nullptr && offsets != nullptr) line->refuse("give 'line' or 'offsets', not both");
    if (offsets != nullptr && offsets->items().size() != count)
        offsets->expected(fmt::format("a list of {} points, one for each member", count));
    for (std::size_t i = 0; i < count; ++i) {
        const double from_middle = static_cast<double>(i) - static_cast<double>(count - 1) / 2;
        const Vec3 in_line = line != nullptr ? line->point() * from_middle : Vec3{};
        group.offsets.push_back(offsets != nullptr ? offsets->items()[i].point() : in_line);
    }
}

void read_agents_and_groups(const TomlValue& file, const NeedTypes& types, ScenarioSpec& scenario) {
    std::set<std::string> taken;
    const auto claim = [&](const std::string& name, const TomlValue& table) {
        if (!taken.insert(name).second) table.refuse(fmt::format("the name {} is taken", excerpt(name)));
    };
    std::vector<std::string> groups;
    for (const TomlValue& table : file.list("group")) {
        claim(groups.emplace_back(table.only({"name", "line", "offsets", "turns"}).at("name").name()), table);
        scenario.groups.push_back({.name = groups.back(), .turns = flag_or(table, "turns", false)});
    }
    if (file.at("agents").items().empty()) file.at("agents").expected("one table or more");
    for (const TomlValue& table : file.list("agents")) {
        const Team team = read_team(table, file.find("filter"), types, scenario);
        claim(team.name, table);
        const TomlValue* named = table.find("group");
        std::optional<std::size_t> group;
        if (named != nullptr) group = index_among(groups, named->name(), "group", named->origin);
        for (std::size_t i = 0; i < team.count; ++i) {
            const std::string name = team.count == 1 ? team.name : fmt::format("{}.{}", team.name, i + 1);
            if (team.count > 1) claim(name, table);
            if (group) scenario.groups[*group].members.push_back(scenario.agents.size());
            scenario.agents.push_back({name, team.speed, group, team.needs});
            scenario.agent_teams.push_back(scenario.teams.size());
            scenario.agent_offsets.emplace_back();
        }
        scenario.teams.push_back(team);
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        ScenarioOutline::Group& group = scenario.groups[i];
        read_formation(file.list("group")[i], group);
        for (std::size_t place = 0; place < group.members.size(); ++place)
            scenario.agent_offsets[group.members[place]] = group.offsets[place];
    }
}

ScenarioSpec read_scenario(const std::filesystem::path& file, const NeedTypes& types) {
    const TomlValue top = read_toml(file);
    top.only({"agent", "set", "sublevels", "filter", "step", "duration", "seed", "trace_interval", "crowd", "actions",
              "entity", "group", "agents", "event", "expect"});
    ScenarioSpec scenario;
    scenario.file = file;
    read_world_choice(top, scenario.world);
    for (const std::string_view key : {"agent", "set", "sublevels", "filter"}) note_world_names(top, key, scenario);
    read_clock(top, scenario);
    if (const TomlValue* crowd = top.find("crowd")) scenario.crowd = read_crowd(*crowd);
    if (const TomlValue* actions = top.find("actions")) {
        if (!actions->is_table()) actions->expected("a table, such as { dive = 1.5 }");
        for (const TomlValue& action : actions->members)
            scenario.actions[action.key] = {action.not_negative(), action.origin};
    }
    for (const TomlValue& table : top.list("entity")) scenario.entities.push_back(read_scenario_entity(table));
    read_agents_and_groups(top, types, scenario);
    std::uint64_t mentions = 0;
    const auto count_mentions = [&](const std::vector<std::size_t>& agents, const TomlValue& table) {
        mentions += agents.size();
        if (mentions > most_mentions)
            table.refuse("events and expectations concern more than 20 million agents in all");
    };
    for (const TomlValue& table : top.list("event")) {
        const TimedEvent& event = scenario.events.emplace_back(read_event(table, scenario));
        if (const auto* order = std::get_if<NewGoal>(&event.change)) count_mentions(order->agents, table);
    }
    std::ranges::stable_sort(scenario.events, {}, &TimedEvent::time);
    for (const TomlValue& table : top.list("expect")) {
        for (Expectation& expectation : read_expectations(table, scenario)) {
            count_mentions(expectation.agents, table);
            scenario.expectations.push_back(std::move(expectation));
        }
    }
    return scenario;
}

}  // namespace
}  // namespace nav::detail::simulation

nav::Result<nav::Scenario> nav::Scenario::read(const std::filesystem::path& file, const NeedTypes& types) {
    using namespace detail::simulation;
    return detail::guarded([&] { return Scenario(std::make_shared<const ScenarioSpec>(read_scenario(file, types))); });
}
