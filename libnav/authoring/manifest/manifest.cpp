#include "authoring/manifest/manifest.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "authoring/manifest/defined_names.h"
#include "authoring/manifest/manifest_files.h"
#include "authoring/manifest/sublevels.h"
#include "authoring/manifest/tables.h"
#include "authoring/text/world_tables.h"
#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "platform/paths.h"
#include "voxel/profile.h"

bool nav::is_manifest(const std::filesystem::path& file) {
    return detail::extension_of(file) == ".toml";
}

namespace nav::detail {
namespace {

std::optional<Walking> read_walking(const TomlValue& agent) {
    const TomlValue* table = agent.find("walk");
    if (table == nullptr) {
        if (!flag_or(agent, "fly", true)) agent.at("fly").refuse("an agent that does not fly needs a 'walk' table");
        if (const TomlValue* swim = agent.find("swim"))
            swim->refuse("'swim' is for an agent that walks; one that flies swims wherever a medium rule lets it");
        return std::nullopt;
    }
    table->only({"height", "step", "slope", "drop", "jump"});
    Walking walk{.height = table->at("height").positive(),
                 .step = table->at("step").positive(),
                 .flies = flag_or(agent, "fly", false),
                 .swims = flag_or(agent, "swim", false)};
    for (const auto& [key, limit] : {std::pair("slope", &walk.slope), {"drop", &walk.drop}, {"jump", &walk.jump}}) {
        if (const TomlValue* value = table->find(key)) *limit = value->not_negative();
    }
    return walk;
}

/// Baked files are named after sublevels and agents. The baker makes such names safe, but a build script may not.
void refuse_escaping_name(std::string_view kind, std::string name, const TomlValue& table) {
    const std::string shown = excerpt(name);
    std::ranges::replace(name, '\\', '/');
    const bool absolute = name.starts_with('/') || name.find(":/") == 1;
    if (!absolute && ('/' + name + '/').find("/../") == std::string::npos) return;
    table.refuse(fmt::format("the {} name {} would lead out of the output folder; give a plain name", kind, shown));
}

/// Overrides a generated sublevel with the keys that `table` has. `given` was read from `table`.
void refine_sublevel(SublevelSpec& sublevel, SublevelSpec given, const TomlValue& table) {
    sublevel.origin = given.origin;
    if (table.find("geometry") != nullptr) sublevel.geometry = std::move(given.geometry);
    if (table.find("seeds") != nullptr) sublevel.seeds = std::move(given.seeds);
    if (table.find("entity") != nullptr) sublevel.entities = std::move(given.entities);
    if (table.find("volumes") == nullptr) return;
    sublevel.volumes = std::move(given.volumes);
    sublevel.fitted_volume = given.fitted_volume;
    sublevel.forced_filters = std::move(given.forced_filters);
}

class ManifestReader {
public:
    ManifestReader(const std::filesystem::path& file, BakeInputs* inputs)
        : file_(file), finder_(file.parent_path(), inputs), files_(file.filename(), finder_) {}

    /// Each kind of table is read from all files before the next kind, so that a name may be used above its definition.
    Manifest read() && {
        spec_.project = finder_.opened({});
        for (const TomlValue* table : files_.tables("agent")) add_agent(*table);
        if (spec_.agents.empty())
            fail_input("{}: has no agent; add an [[agent]] with a name and a radius", utf8_of(file_));
        read_collision_tables(files_.tables("collision"), spec_);
        for (const TomlValue* table : files_.tables("markers")) add_marker_patterns(*table, spec_);
        for (const TomlValue* table : files_.tables("filter")) add_filter(*table);
        add_sublevels();
        if (spec_.sublevels.empty()) fail_input("{}: has no [[sublevel]]", utf8_of(file_));
        mediums_.mention(default_medium);
        for (const TomlValue* table : files_.tables("run_time")) add_run_time_names(*table);
        for (const TomlValue* table : files_.tables("modifier")) add_modifier(*table);
        for (const TomlValue* table : files_.tables("link")) add_link(*table);
        for (const TomlValue* table : files_.tables("medium_rule")) add_medium_rule(*table);
        for (const TomlValue* table : files_.tables("filter")) check_traveller(*table);
        for (const TomlValue* table : files_.tables("load_set")) add_load_set(*table);
        for (const TomlValue* table : files_.tables("check")) add_check(*table);
        return {std::move(spec_), std::move(warnings_)};
    }

private:
    void add_agent(const TomlValue& table) {
        table.only({"name", "radius", "clearance", "voxel_size", "collision", "walk", "fly", "swim"});
        AgentProfile agent{agents_.add(table.at("name").name(), table), table.at("radius").positive()};
        refuse_escaping_name("agent", agent.name, table);
        if (const TomlValue* clearance = table.find("clearance")) agent.clearance = clearance->not_negative();
        if (const TomlValue* size = table.find("voxel_size")) agent.voxel_size = size->positive();
        agent.walk = read_walking(table);
        if (agent.walk) mediums_.mention(ground_medium);
        if (const TomlValue* own = table.find("collision"))
            add_collision_patterns(own->only({"include", "exclude"}), spec_.agent_collision[agent.name]);
        const Result<AgentProfile> whole = guarded([&] { return resolved(agent); });
        if (!whole) table.refuse(whole.error().message);
        spec_.agents.push_back(*whole);
    }

    void add_filter(const TomlValue& table) {
        filters_.add(table.at("name").name(), table);
        spec_.filters.push_back(read_filter(table));
    }

    void add_sublevels() {
        const WorldFrames frames = read_world_frames(files_.single_table("world"), files_.single_table("import"));
        spec_.frame = frames.world.value_or(Frame{});
        SublevelReader reader(finder_, frames, spec_.agents);
        std::vector<const TomlValue*> occluders;
        std::map<std::string, std::size_t> refinable;
        for (const ManifestFile& document : files_.all()) {
            for (const TomlValue& table : document.root.list("sublevel")) {
                for (SublevelSpec& sublevel : reader.read(table, document.folder)) {
                    if (sublevel.name.find(',') != std::string::npos) {
                        table.refuse(
                            fmt::format("sublevel {} has a comma in its name, which --sublevels could not select",
                                        excerpt(sublevel.name)));
                    }
                    refuse_escaping_name("sublevel", sublevel.name, table);
                    if (table.find("each") != nullptr) {
                        refinable[sublevel.name] = spec_.sublevels.size();
                    } else if (const auto generated = refinable.extract(sublevel.name)) {
                        refine_sublevel(spec_.sublevels[generated.mapped()], std::move(sublevel), table);
                        if (const TomlValue* own = table.find("occluders")) occluders[generated.mapped()] = own;
                        continue;
                    }
                    sublevels_.add(sublevel.name, table);
                    spec_.sublevels.push_back(std::move(sublevel));
                    occluders.push_back(table.find("occluders"));
                }
                for (const TomlValue& volume : table.list("volumes")) {
                    if (const TomlValue* filter = volume.find("filter")) std::ignore = filters_.exactly(*filter);
                }
            }
        }
        for (std::size_t i = 0; i < occluders.size(); ++i) {
            if (occluders[i] == nullptr) continue;
            // The sublevels of one `each` share a list, and its warnings.
            spec_.sublevels[i].occluders = i > 0 && occluders[i] == occluders[i - 1]
                                               ? spec_.sublevels[i - 1].occluders
                                               : sublevels_.matching(occluders[i]->items(), warnings_);
        }
    }

    void add_load_set(const TomlValue& table) {
        table.only({"name", "sublevels"});
        const std::string& name = load_sets_.add(table.at("name").name(), table);
        spec_.load_sets.push_back({name, sublevels_.matching(table.at("sublevels").items(), warnings_), table.origin});
        if (spec_.load_sets.back().sublevels.empty()) table.refuse(fmt::format("load set {} is empty", excerpt(name)));
    }

    [[nodiscard]] PointSpec read_point(const TomlValue& value) const {
        if (value.is_array()) return {.at = value.point()};
        if (!value.is_table()) value.expected("[x, y, z] or { node = \"name\" }");
        return read_nodes(value.only({"node", "sublevel"}));
    }

    [[nodiscard]] PointSpec read_nodes(const TomlValue& table) const {
        PointSpec nodes{.node = table.at("node").name(), .origin = table.at("node").origin};
        if (const TomlValue* sublevel = table.find("sublevel")) nodes.sublevel = sublevels_.exactly(*sublevel);
        return nodes;
    }

    void add_run_time_names(const TomlValue& table) {
        table.only({"areas", "mediums", "abilities"});
        for (const TomlValue& area : table.list("areas")) areas_.mention(area.name());
        for (const TomlValue& medium : table.list("mediums")) mediums_.mention(medium.name());
        for (const TomlValue& ability : table.list("abilities")) abilities_.mention(ability.name());
    }

    void add_modifier(const TomlValue& table) {
        ModifierSpec& added = spec_.modifiers.emplace_back(read_modifier(table));
        if (table.find("node") != nullptr) added.nodes = read_nodes(table);
        mediums_.mention(added.modifier.medium);
        areas_.mention(added.modifier.area);
    }

    void add_link(const TomlValue& table) {
        spec_.links.push_back(
            {read_link(table), read_point(table.at("from")), read_point(table.at("to")), table.origin});
        links_.add(spec_.links.back().link.name, table);
        abilities_.mention(spec_.links.back().link.ability);
    }

    void add_medium_rule(const TomlValue& table) {
        abilities_.mention(spec_.rules.emplace_back(read_medium_rule(table)).ability);
        mediums_.require(table.list("from"));
        mediums_.require(table.list("to"));
    }

    void check_traveller(const TomlValue& filter) {
        mediums_.require(filter.list("medium"));
        mediums_.require(filter.list("mediums"));
        areas_.require(filter.list("exclude_areas"));
        for (const TomlValue& costs : filter.list("medium_costs")) {
            for (const TomlValue& cost : costs.members) {
                if (const std::string problem = mediums_.problem(cost.key); !problem.empty()) cost.refuse(problem);
            }
        }
        for (const TomlValue& ability : filter.list("abilities")) {
            const std::string problem = abilities_.problem(ability.name());
            if (!problem.empty()) warnings_.push_back(ability.origin + ": " + problem);
        }
    }

    void add_check(const TomlValue& table) {
        table.only({"name", "from", "to", "connect", "max_length", "agents", "load_set", "filter", "pieces_off"});
        CheckSpec check{.from = read_point(table.at("from")), .to = read_point(table.at("to"))};
        const TomlValue* name = table.find("name");
        check.name =
            name != nullptr ? checks_.add(name->name(), table) : fmt::format("check {}", spec_.checks.size() + 1);
        if (const TomlValue* connect = table.find("connect")) check.connect = connect->boolean();
        if (const TomlValue* length = table.find("max_length")) check.max_length = length->positive();
        if (const TomlValue* set = table.find("load_set")) check.load_set = load_sets_.exactly(*set);
        if (const TomlValue* filter = table.find("filter")) check.filter = filters_.exactly(*filter);
        if (const TomlValue* agents = table.find("agents")) {
            check.agents = agents_.matching(agents->items(), warnings_);
            if (check.agents.empty()) agents->refuse("'agents' names no agent; leave it out to check them all");
        }
        for (const TomlValue& piece : table.list("pieces_off")) {
            check.pieces_off.push_back(piece.name());
            check.origin = piece.origin;
        }
        spec_.checks.push_back(std::move(check));
    }

    std::filesystem::path file_;
    FileFinder finder_;
    ManifestFiles files_;
    DefinedNames agents_{"agent"};
    DefinedNames sublevels_{"sublevel"};
    DefinedNames load_sets_{"load set"};
    DefinedNames checks_{"check"};
    DefinedNames filters_{"filter"};
    DefinedNames links_{"link"};
    DefinedNames mediums_{"medium"};
    DefinedNames areas_{"area"};
    DefinedNames abilities_{"link or rule that needs the ability"};
    WorldSpec spec_;
    std::vector<std::string> warnings_;
};

}  // namespace

Manifest read_manifest(const std::filesystem::path& file, BakeInputs* inputs) {
    return ManifestReader(file, inputs).read();
}

}  // namespace nav::detail
