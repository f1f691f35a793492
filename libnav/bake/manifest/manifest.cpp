#include "bake/manifest/manifest.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "bake/manifest/annotation_tables.h"
#include "bake/manifest/filters.h"
#include "bake/manifest/sublevels.h"
#include "core/annotations.h"
#include "core/failure.h"
#include "core/paths.h"
#include "core/profile.h"
#include "core/text.h"

namespace nav::detail {
namespace {

/// The names of one kind of thing, each with the place that gave it.
class DefinedNames {
public:
    explicit DefinedNames(std::string_view kind) : kind_(kind) {}

    const std::string& add(const std::string& name, const TomlValue& table) {
        const auto [first, is_new] = origins_.emplace(name, table.origin);
        if (is_new) return first->first;
        if (table.find("each") != nullptr && first->second == table.origin) {
            table.refuse(fmt::format("two files give the name {}; try name = \"{{folder}}-{{stem}}\"", excerpt(name)));
        }
        table.refuse(fmt::format("{} {} is already defined at {}", kind_, excerpt(name), first->second));
    }

    /// For the kinds that exist by being mentioned, any number of times. An empty name is none.
    void mention(std::string_view name) {
        if (!name.empty()) origins_.emplace(name, "");
    }

    /// What is wrong with the name, or empty when it is defined.
    [[nodiscard]] std::string problem(const std::string& wanted) const {
        if (origins_.contains(wanted)) return {};
        std::vector<std::string_view> names;
        names.reserve(origins_.size());
        for (const auto& [name, origin] : origins_) names.push_back(name);
        return fmt::format("there is no {} {}{}", kind_, excerpt(wanted), did_you_mean(wanted, names));
    }

    [[nodiscard]] const std::string& exactly(const TomlValue& written) const {
        if (const std::string fault = problem(written.name()); !fault.empty()) written.refuse(fault);
        return written.name();
    }

    void require(std::span<const TomlValue> names) const {
        for (const TomlValue& name : names) std::ignore = exactly(name);
    }

    /// An unknown name is an error, and a wildcard that matches nothing a warning.
    std::vector<std::string> matching(std::span<const TomlValue> patterns, std::vector<std::string>& warnings) const {
        std::vector<std::string> found;
        for (const TomlValue& pattern : patterns) {
            if (!has_wildcard(pattern.name()) || origins_.contains(pattern.name())) {
                found.push_back(exactly(pattern));
                continue;
            }
            const std::size_t before = found.size();
            for (const auto& [name, origin] : origins_) {
                if (wildcard_match(pattern.name(), name)) found.push_back(name);
            }
            if (found.size() > before) continue;
            warnings.push_back(fmt::format("{}: {} matches no {}", pattern.origin, excerpt(pattern.name()), kind_));
        }
        return found;
    }

private:
    std::string_view kind_;
    std::map<std::string, std::string> origins_;
};

void add_name_patterns(std::span<const TomlValue> entries, NameKind kind, NamePatterns& patterns) {
    for (const TomlValue& entry : entries) {
        if (kind != NameKind::any || !entry.is_table()) {
            patterns.push_back({entry.name(), kind, entry.origin});
            continue;
        }
        entry.only({"node", "object", "group", "material"});
        if (entry.members.size() != 1) entry.refuse("a pattern has one of 'node', 'object', 'group' and 'material'");
        add_name_patterns(entry.list("node"), NameKind::node, patterns);
        add_name_patterns(entry.list("object"), NameKind::object, patterns);
        add_name_patterns(entry.list("group"), NameKind::group, patterns);
        add_name_patterns(entry.list("material"), NameKind::material, patterns);
    }
}

void add_collision_patterns(const TomlValue& table, CollisionFilter& filter) {
    table.only({"include", "exclude"});
    add_name_patterns(table.list("include"), NameKind::any, filter.include);
    add_name_patterns(table.list("exclude"), NameKind::any, filter.exclude);
}

/// TOML gives a key at the end of a file to the last table, where this one would be unknown or taken for a filter.
void refuse_misplaced_include(const TomlValue& root) {
    for (const TomlValue& member : root.members) {
        for (const TomlValue& table : member.items()) {
            if (!table.is_table()) continue;
            for (const TomlValue& entry : table.list("include")) {
                if (entry.is_text() && is_manifest(entry.text())) entry.refuse("move 'include' above the first table");
            }
        }
    }
}

/// Replaces what `table`, from which `given` was read, has a key for.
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
    ManifestReader(const std::filesystem::path& file, ManifestSources& sources)
        : file_(file), sources_(sources), finder_(file.parent_path(), sources) {}

    /// Each kind of table is read from all files before the next, so that none has to be written before its use.
    Manifest read() && {
        load(file_.filename());
        spec_.project = finder_.opened({});
        for (const TomlValue* table : tables("agent")) add_agent(*table);
        if (spec_.agents.empty()) fail("{}: has no agent; add an [[agent]] with a name and a radius", utf8_of(file_));
        for (const TomlValue* table : tables("collision")) add_collision_patterns(*table, spec_.collision);
        for (const TomlValue* table : tables("markers")) add_markers(*table);
        for (const TomlValue* table : tables("filter")) add_filter(*table);
        add_sublevels();
        if (spec_.sublevels.empty()) fail("{}: has no [[sublevel]]", utf8_of(file_));
        mediums_.mention(default_medium);
        for (const TomlValue* table : tables("modifier")) add_modifier(*table);
        for (const TomlValue* table : tables("link")) add_link(*table);
        for (const TomlValue* table : tables("medium_rule")) add_medium_rule(*table);
        for (const TomlValue* table : tables("filter")) check_traveller(*table);
        for (const TomlValue* table : tables("load_set")) add_load_set(*table);
        for (const TomlValue* table : tables("check")) add_check(*table);
        for (auto* paths : {&sources_.files, &sources_.folders}) {
            std::ranges::sort(*paths);
            paths->erase(std::unique(paths->begin(), paths->end()), paths->end());
        }
        return {std::move(spec_), std::move(warnings_), sources_};
    }

private:
    struct Document {
        std::filesystem::path folder;
        TomlValue root;
    };

    /// A file is read once however often it is included, so that a glob may match the file that holds it.
    void load(const std::filesystem::path& file) {
        if (!loaded_.insert(file).second) return;
        sources_.files.push_back(finder_.opened(file));
        const Document& document =
            documents_.emplace_back(Document{file.parent_path(), read_toml(finder_.opened(file))});
        if (const TomlValue* entity = document.root.find("entity")) {
            entity->refuse("an entity belongs to a sublevel; write [[sublevel.entity]] below its [[sublevel]]");
        }
        document.root.only({"include", "world", "import", "collision", "markers", "agent", "sublevel", "load_set",
                            "check", "filter", "modifier", "link", "medium_rule"});
        refuse_misplaced_include(document.root);
        for (const TomlValue& written : document.root.list("include")) {
            for (const auto& found : finder_.find(written, document.folder, is_manifest)) load(found);
        }
    }

    [[nodiscard]] std::vector<const TomlValue*> tables(std::string_view key) const {
        std::vector<const TomlValue*> found;
        for (const Document& document : documents_) {
            for (const TomlValue& table : document.root.list(key)) found.push_back(&table);
        }
        return found;
    }

    [[nodiscard]] const TomlValue* single_table(std::string_view key) const {
        const std::vector<const TomlValue*> found = tables(key);
        if (found.size() > 1) found[1]->refuse(fmt::format("[{}] is already given at {}", key, found[0]->origin));
        return found.empty() ? nullptr : found[0];
    }

    void add_agent(const TomlValue& table) {
        table.only({"name", "radius", "clearance", "voxel_size", "collision"});
        AgentProfile agent{agents_.add(table.at("name").name(), table), table.at("radius").positive()};
        if (const TomlValue* clearance = table.find("clearance")) agent.clearance = clearance->not_negative();
        if (const TomlValue* size = table.find("voxel_size")) agent.voxel_size = size->positive();
        if (const TomlValue* own = table.find("collision"))
            add_collision_patterns(*own, spec_.agent_collision[agent.name]);
        const Result<AgentProfile> whole = guarded([&] { return resolved(agent); });
        if (!whole) table.refuse(whole.error().message);
        spec_.agents.push_back(*whole);
    }

    void add_markers(const TomlValue& table) {
        table.only({"volumes", "seeds", "points", "entities", "collidables"});
        add_name_patterns(table.list("volumes"), NameKind::node, spec_.markers.volumes);
        add_name_patterns(table.list("seeds"), NameKind::node, spec_.markers.seeds);
        add_name_patterns(table.list("points"), NameKind::node, spec_.markers.points);
        add_name_patterns(table.list("entities"), NameKind::node, spec_.markers.entities);
        add_name_patterns(table.list("collidables"), NameKind::node, spec_.markers.collidables);
    }

    void add_filter(const TomlValue& table) {
        filters_.add(table.at("name").name(), table);
        spec_.filters.push_back(read_filter(table));
    }

    void add_sublevels() {
        const WorldFrames frames = read_world_frames(single_table("world"), single_table("import"));
        spec_.frame = frames.world.value_or(Frame{});
        std::vector<const TomlValue*> occluders;
        std::map<std::string, std::size_t> refinable;
        for (const Document& document : documents_) {
            for (const TomlValue& table : document.root.list("sublevel")) {
                for (SublevelSpec& sublevel : read_sublevels(table, document.folder, finder_, frames, spec_.agents)) {
                    if (sublevel.name.find(',') != std::string::npos) {
                        table.refuse(
                            fmt::format("sublevel {} has a comma in its name, which --sublevels could not select",
                                        excerpt(sublevel.name)));
                    }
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
        for (const TomlValue& ability : filter.list("abilities")) {
            const std::string problem = abilities_.problem(ability.name());
            if (!problem.empty()) warnings_.push_back(ability.origin + ": " + problem);
        }
    }

    void add_check(const TomlValue& table) {
        table.only({"name", "from", "to", "connect", "max_length", "agents", "load_set", "filter"});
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
        spec_.checks.push_back(std::move(check));
    }

    std::filesystem::path file_;
    ManifestSources& sources_;
    FileFinder finder_;
    std::set<std::filesystem::path> loaded_;
    std::deque<Document> documents_;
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

bool is_manifest(const std::filesystem::path& file) {
    return lower_case(utf8_of(file.extension())) == ".toml";
}

Manifest read_manifest(const std::filesystem::path& file, ManifestSources* tried) {
    ManifestSources own;
    ManifestSources& sources = tried != nullptr ? *tried : own;
    sources = {};
    return ManifestReader(file, sources).read();
}

}  // namespace nav::detail
