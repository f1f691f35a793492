#include "authoring/bake/plan/part_selection.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "authoring/bake/plan/colliding_parts.h"
#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace {

bool looks_at(const NamePattern& pattern, NameKind kind) {
    return pattern.kind == NameKind::any || pattern.kind == kind;
}

bool matches_name(const NamePatterns& patterns, NameKind kind, std::string_view name) {
    return !name.empty() && std::ranges::any_of(patterns, [&](const NamePattern& pattern) {
        return looks_at(pattern, kind) && wildcard_match(pattern.text, name);
    });
}

/// Returns, for each part, whether a pattern matches one of its names or a node above it. A material that is
/// only inherited counts if `with_inherited` is set.
std::vector<bool> matched_parts(const FileScan& scan, const NamePatterns& patterns, bool with_inherited) {
    std::vector<bool> nodes;
    nodes.reserve(scan.nodes.size());
    for (const ScannedNode& node : scan.nodes) {
        nodes.push_back((node.parent >= 0 && nodes[node.parent]) || matches_node(patterns, node));
    }
    const auto matches_group = [&](const std::string& name) { return matches_name(patterns, NameKind::group, name); };
    std::vector<bool> parts;
    parts.reserve(scan.parts.size());
    for (const ScannedPart& part : scan.parts) {
        parts.push_back((part.node >= 0 && nodes[part.node]) || matches_name(patterns, NameKind::object, part.object) ||
                        ((with_inherited || !part.inherits_material) &&
                         matches_name(patterns, NameKind::material, part.material)) ||
                        std::ranges::any_of(part.groups, matches_group));
    }
    return parts;
}

std::vector<std::string_view> names_seen_by(const NamePattern& pattern, std::span<const FileScan> scans) {
    std::vector<std::string_view> names;
    const auto add = [&](NameKind kind, std::string_view name) {
        if (!name.empty() && looks_at(pattern, kind)) names.push_back(name);
    };
    for (const FileScan& scan : scans) {
        for (const ScannedNode& node : scan.nodes) add(NameKind::node, node.name);
        for (const ScannedPart& part : scan.parts) {
            add(NameKind::object, part.object);
            add(NameKind::material, part.material);
            for (const std::string& group : part.groups) add(NameKind::group, group);
        }
    }
    return names;
}

std::vector<std::uint32_t> select_parts(const FileScan& scan, const WorldSpec& spec, const CollisionRule& agent_rule,
                                        bool with_inherited) {
    const std::vector<const NamePatterns*> markers = spec.markers.all();
    const auto is_marker_node = [&](std::int32_t node) { return is_marker(scan.nodes[node], markers); };
    const std::vector<bool> collides = colliding_parts(scan, spec);
    std::vector<std::uint32_t> parts;
    for (std::uint32_t part = 0; part < scan.parts.size(); ++part) {
        if (collides[part] && std::ranges::none_of(holders_of(scan, scan.parts[part]), is_marker_node))
            parts.push_back(part);
    }
    const auto keep_if = [&](const NamePatterns& patterns, bool wanted) {
        if (patterns.empty()) return;
        const std::vector<bool> matched = matched_parts(scan, patterns, with_inherited);
        std::erase_if(parts, [&](std::uint32_t part) { return matched[part] != wanted; });
    };
    for (const CollisionRule* rule : {&spec.collision, &agent_rule}) {
        keep_if(rule->include, true);
        keep_if(rule->exclude, false);
    }
    return parts;
}

}  // namespace

bool matches_node(const NamePatterns& patterns, const ScannedNode& node) {
    return matches_name(patterns, NameKind::node, node.name);
}

bool is_marker(const ScannedNode& node, std::span<const NamePatterns* const> markers) {
    return std::ranges::any_of(markers, [&](const NamePatterns* patterns) { return matches_node(*patterns, node); });
}

std::vector<std::uint32_t> obstructing_parts(const FileScan& scan, const WorldSpec& spec,
                                             const CollisionRule& agent_rule) {
    return select_parts(scan, spec, agent_rule, true);
}

void warn_of_inherited_materials(const FileScan& scan, std::string_view file, const WorldSpec& spec,
                                 const BakeListener& listener) {
    if (std::ranges::none_of(scan.parts, &ScannedPart::inherits_material)) return;
    std::set<std::uint32_t> decided;
    for (const AgentProfile& agent : spec.agents) {
        const CollisionRule rule = spec.collision_of(agent);
        std::ranges::set_symmetric_difference(select_parts(scan, spec, rule, true),
                                              select_parts(scan, spec, rule, false),
                                              std::inserter(decided, decided.end()));
    }
    constexpr std::size_t most_named = 5;
    std::size_t named = 0;
    for (const std::uint32_t number : decided) {
        const ScannedPart& part = scan.parts[number];
        const bool is_last = ++named == most_named && decided.size() > most_named;
        listener.warning(fmt::format(
            "{}: {} has no material of its own and inherits {}, which decides whether it obstructs; give it one{}",
            file, excerpt(source_name_of(scan, part)), excerpt(part.material),
            is_last ? fmt::format(" (and {} more such objects)", decided.size() - named) : ""));
        if (is_last) return;
    }
}

void warn_of_unmatched_patterns(const WorldSpec& spec, std::span<const FileScan> scans, const BakeListener& listener) {
    constexpr std::array kinds{"node, object, group or material", "node", "object", "group", "material"};
    std::vector<const NamePatterns*> lists = spec.markers.all();
    lists.insert(lists.end(), {&spec.collision.include, &spec.collision.exclude});
    for (const auto& [agent, rule] : spec.agent_collision) {
        lists.push_back(&rule.include);
        lists.push_back(&rule.exclude);
    }
    for (const NamePatterns* patterns : lists) {
        for (const NamePattern& pattern : *patterns) {
            const std::vector<std::string_view> names = names_seen_by(pattern, scans);
            if (std::ranges::any_of(names, [&](auto name) { return wildcard_match(pattern.text, name); })) continue;
            listener.warning(fmt::format("{}: {} matches no {}{}", pattern.origin, excerpt(pattern.text),
                                         kinds[static_cast<std::size_t>(pattern.kind)],
                                         did_you_mean(pattern.text, names)));
        }
    }
}

}  // namespace nav::detail
