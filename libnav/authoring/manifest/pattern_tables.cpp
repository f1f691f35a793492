#include <fmt/format.h>
#include "authoring/manifest/tables.h"

namespace nav::detail {
namespace {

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

}  // namespace

void add_collision_patterns(const TomlValue& table, CollisionRule& rule) {
    add_name_patterns(table.list("include"), NameKind::any, rule.include);
    add_name_patterns(table.list("exclude"), NameKind::any, rule.exclude);
}

void read_collision_tables(std::span<const TomlValue* const> tables, WorldSpec& spec) {
    const auto choice_of = [&](std::string_view key, TomlValue::Words words) {
        const TomlValue* first = nullptr;
        for (const TomlValue* table : tables) {
            const TomlValue* given = table->find(key);
            if (given == nullptr) continue;
            if (first == nullptr) first = given;
            if (given->choice(words) != first->choice(words))
                given->refuse(fmt::format("'{}' has another value at {}", key, first->origin));
        }
        return first == nullptr ? std::nullopt : std::optional(first->choice(words));
    };
    for (const TomlValue* table : tables)
        add_collision_patterns(table->only({"include", "exclude", "source", "naming"}), spec.collision);
    if (const auto source = choice_of("source", {"meshes", "colliders", "both"}))
        spec.collision_source = static_cast<CollisionSource>(*source);
    spec.collision_naming = static_cast<CollisionNaming>(choice_of("naming", {"none", "unreal", "godot"}).value_or(0));
}

void add_marker_patterns(const TomlValue& table, Markers& markers) {
    table.only({"volumes", "seeds", "points", "entities", "collidables"});
    add_name_patterns(table.list("volumes"), NameKind::node, markers.volumes);
    add_name_patterns(table.list("seeds"), NameKind::node, markers.seeds);
    add_name_patterns(table.list("points"), NameKind::node, markers.points);
    add_name_patterns(table.list("entities"), NameKind::node, markers.entities);
    add_name_patterns(table.list("collidables"), NameKind::node, markers.collidables);
}

}  // namespace nav::detail
