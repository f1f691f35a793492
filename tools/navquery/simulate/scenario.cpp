#include "navquery/simulate/scenario.h"

#include <set>

#include "authoring/text/properties.h"
#include "common/failure.h"
#include "common/text.h"
#include "navquery/simulate/values.h"

namespace nav::tools::simulate {
namespace {

constexpr std::uint64_t most_agents = 1'000'000;
/// Of agents by events and expectations, each of which keeps a list of those that it concerns.
constexpr std::uint64_t most_mentions = 20'000'000;
constexpr double most_ticks = 1e7;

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

void read_clock(const TomlValue& file, Scenario& scenario) {
    const TomlValue& duration = file.at("duration");
    scenario.duration = duration.positive();
    if (const TomlValue* step = file.find("step")) {
        scenario.step = step->positive();
        if (scenario.step > scenario.duration) step->expected("within the duration");
    }
    if (scenario.duration / scenario.step > most_ticks) duration.expected("at most ten million steps");
    if (const TomlValue* seed = file.find("seed")) scenario.seed = read_count(*seed);
    if (const TomlValue* interval = file.find("trace_interval")) scenario.trace_interval = interval->positive();
}

CrowdOptions read_crowd(const TomlValue& table) {
    table.only({"leases", "work_per_tick", "patience", "tries", "spacing", "separation", "avoidance", "alignment",
                "cohesion", "reactions_per_tick"});
    CrowdOptions crowd;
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

FileEntity read_scenario_entity(const TomlValue& table) {
    Entity entity{.at = table.only({"name", "at", "properties", "obstacle", "sublevel"}).at("at").point()};
    if (const TomlValue* properties = table.find("properties"))
        entity.properties = detail::properties_of_toml(*properties);
    if (const TomlValue* name = table.find("name")) entity.properties["name"] = name->name();
    if (const TomlValue* obstacle = table.find("obstacle")) entity.obstacle = read_shape(*obstacle);
    if (const TomlValue* sublevel = table.find("sublevel")) entity.sublevel = sublevel->name();
    return {entity, table.origin};
}

void read_team_needs(const TomlValue& table, Team& team, Scenario& scenario) {
    const TomlValue& written = table.at("needs");
    if (team.goal) written.refuse("give 'goal' or 'needs', not both");
    const std::filesystem::path path = (scenario.file.parent_path() / written.path()).lexically_normal();
    const std::size_t file = std::ranges::find(scenario.needs, path, &NeedsFile::path) - scenario.needs.begin();
    if (file == scenario.needs.size())
        scenario.needs.push_back({path, blaming(written.origin, [&] { return unwrap(NeedSet::read(path)); })});
    team.needs = file;

    const TomlValue* levels = table.find("levels");
    if (levels == nullptr) return;
    if (!levels->is_table()) levels->expected("a table, such as { charge = 50 }");
    const std::span<const Need> needs = scenario.needs[file].needs.needs();
    std::vector<std::string> names;
    for (const Need& need : needs) names.push_back(need.name);
    for (const TomlValue& level : levels->members) {
        const Need& need = needs[position_among(names, level.key, "need", level.origin)];
        if (level.number() < need.min || level.number() > need.max)
            level.expected(fmt::format("from {} to {}", need.min, need.max));
        team.levels[level.key] = level.number();
    }
}

detail::Filter read_team_traveller(const TomlValue& table) {
    detail::Filter traveller;
    for (const detail::TravellerSetting& setting : detail::traveller_settings()) {
        if (const TomlValue* value = table.find(setting.name))
            traveller.names.push_back({&setting, setting.single ? std::vector{value->name()} : read_names(*value)});
    }
    return traveller;
}

Team read_team(const TomlValue& table, const TomlValue* usual_filter, Scenario& scenario) {
    table.only({"name", "count", "at", "speed", "avoids", "filter", "medium", "mediums", "abilities", "exclude_areas",
                "guide", "arrival_distance", "group", "goal", "needs", "levels"});
    Team team{.name = table.at("name").name(),
              .origin = table.origin,
              .first = scenario.agents.size(),
              .start = read_place(table.at("at")),
              .traveller = read_team_traveller(table)};
    if (const auto* scatter = std::get_if<Scatter>(&team.start);
        scatter && !scatter->from && scatter->radius < Bounds::infinity)
        table.at("at").refuse("a 'radius' needs 'from' here");
    if (const TomlValue* count = table.find("count")) team.count = read_count(*count, 1, most_agents);
    if (team.first + team.count > most_agents) table.refuse("a scenario has at most a million agents");
    if (const TomlValue* speed = table.find("speed")) team.speed = speed->positive();
    if (const TomlValue* avoids = table.find("avoids")) team.avoids = avoids->boolean();
    if (const TomlValue* filter = table.find("filter") != nullptr ? table.find("filter") : usual_filter)
        team.filter = filter->text();
    std::ranges::copy(table.list("filter"), std::back_inserter(scenario.world_names));
    if (const TomlValue* guide = table.find("guide"))
        team.guide = guide->choice({"path", "flow_field"}) == 0 ? Guide::path : Guide::flow_field;
    if (const TomlValue* near = table.find("arrival_distance")) team.arrival_distance = near->not_negative();
    if (const TomlValue* goal = table.find("goal")) team.goal = read_goal(*goal);
    if (table.find("needs") != nullptr || table.find("levels") != nullptr) read_team_needs(table, team, scenario);
    return team;
}

void read_formation(const TomlValue& table, Group& group) {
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

void read_agents_and_groups(const TomlValue& file, Scenario& scenario) {
    std::set<std::string> taken;
    const auto claim = [&](const std::string& name, const TomlValue& table) {
        if (!taken.insert(name).second) table.refuse(fmt::format("the name {} is taken", excerpt(name)));
    };
    std::vector<std::string> groups;
    for (const TomlValue& table : file.list("group")) {
        claim(groups.emplace_back(table.only({"name", "line", "offsets"}).at("name").name()), table);
        scenario.groups.push_back({groups.back()});
    }
    if (file.at("agents").items().empty()) file.at("agents").expected("one table or more");
    for (const TomlValue& table : file.list("agents")) {
        const Team team = read_team(table, file.find("filter"), scenario);
        claim(team.name, table);
        const TomlValue* named = table.find("group");
        const GroupId group = named != nullptr ? position_among(groups, named->name(), "group", named->origin) + 1 : 0;
        for (std::size_t i = 0; i < team.count; ++i) {
            const std::string name = team.count == 1 ? team.name : fmt::format("{}.{}", team.name, i + 1);
            if (team.count > 1) claim(name, table);
            if (group != 0) scenario.groups[group - 1].members.push_back(scenario.agents.size());
            scenario.agents.push_back({name, scenario.teams.size(), {group}});
        }
        scenario.teams.push_back(team);
    }
    for (std::size_t i = 0; i < groups.size(); ++i) {
        Group& group = scenario.groups[i];
        read_formation(file.list("group")[i], group);
        for (std::size_t place = 0; place < group.members.size(); ++place)
            scenario.agents[group.members[place]].membership.offset = group.offsets[place];
    }
}

NewGoal read_new_goal(const TomlValue& table, const Scenario& scenario) {
    NewGoal order{read_agents(table.only({"time", "goal", "agents"}).at("agents"), scenario),
                  read_goal(table.at("goal"))};
    for (const std::size_t index : order.agents) {
        const ScenarioAgent& agent = scenario.agents[index];
        if (scenario.teams[agent.team].needs)
            table.refuse(fmt::format("{} has needs, which choose its goals", excerpt(agent.name)));
    }
    return order;
}

TimedEvent read_event(const TomlValue& table, const Scenario& scenario) {
    table.only({"time", "load", "unload", "block", "name", "unblock", "move", "to", "speed", "remove", "link",
                "enabled", "goal", "agents"});
    TimedEvent event{read_time(table.at("time"), scenario), table.origin};
    if (scenario.ticks_in(event.time) >= scenario.ticks_in(scenario.duration))
        table.at("time").expected("before the last step ends");
    if (table.find("load") != nullptr) {
        event.change = Streaming{read_names(table.only({"time", "load"}).at("load")), true};
    } else if (table.find("unload") != nullptr) {
        event.change = Streaming{read_names(table.only({"time", "unload"}).at("unload")), false};
    } else if (table.find("block") != nullptr) {
        const TomlValue* name = table.only({"time", "block", "name"}).find("name");
        event.change = Blocking{name != nullptr ? name->name() : "", read_shape(table.at("block"))};
    } else if (table.find("unblock") != nullptr) {
        event.change = Blocking{table.only({"time", "unblock"}).at("unblock").name()};
    } else if (table.find("move") != nullptr) {
        const TomlValue* speed = table.only({"time", "move", "to", "speed"}).find("speed");
        event.change = EntityMove{read_entity_choice(table.at("move")), table.at("to").point(),
                                  speed != nullptr ? speed->positive() : Bounds::infinity};
    } else if (table.find("remove") != nullptr) {
        event.change = EntityRemoval{read_entity_choice(table.only({"time", "remove"}).at("remove"))};
    } else if (table.find("link") != nullptr) {
        event.change =
            LinkSwitch{table.only({"time", "link", "enabled"}).at("link").name(), table.at("enabled").boolean()};
    } else if (table.find("goal") != nullptr) {
        event.change = read_new_goal(table, scenario);
    } else {
        table.refuse("an event needs one of 'load', 'unload', 'block', 'unblock', 'move', 'remove', 'link' and 'goal'");
    }
    return event;
}

}  // namespace

std::uint64_t Scenario::ticks_in(double seconds) const {
    // 0.3 / 0.1 is not 3.
    return static_cast<std::uint64_t>(std::clamp(std::ceil(seconds / step - 1e-6), 0.0, 2 * most_ticks));
}

double Scenario::time_at(std::uint64_t tick) const {
    return std::round(static_cast<double>(tick) * step * 1e9) / 1e9;
}

Scenario read_scenario(const std::filesystem::path& file) {
    const TomlValue top = detail::read_toml(file);
    top.only({"agent", "set", "sublevels", "filter", "step", "duration", "seed", "trace_interval", "crowd", "actions",
              "entity", "group", "agents", "event", "expect"});
    Scenario scenario{.file = file};
    read_world_choice(top, scenario.world);
    for (const std::string_view key : {"agent", "set", "sublevels", "filter"})
        std::ranges::copy(top.list(key), std::back_inserter(scenario.world_names));
    read_clock(top, scenario);
    if (const TomlValue* crowd = top.find("crowd")) scenario.crowd = read_crowd(*crowd);
    if (const TomlValue* actions = top.find("actions")) {
        if (!actions->is_table()) actions->expected("a table, such as { dive = 1.5 }");
        for (const TomlValue& action : actions->members)
            scenario.actions[action.key] = {action.not_negative(), action.origin};
    }
    for (const TomlValue& table : top.list("entity")) scenario.entities.push_back(read_scenario_entity(table));
    read_agents_and_groups(top, scenario);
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

}  // namespace nav::tools::simulate
