#include "navquery/view/level.h"

#include "common/entities/entity_file.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/output/format.h"
#include "common/world/world_contents.h"
#include "nav/entities.h"
#include "navquery/view/level_cells.h"
#include "navquery/view/level_geometry.h"
#include "navquery/view/volumes.h"

namespace nav::tools {
namespace {

/// Chooses the first of each set of sublevels that cannot be loaded together, and returns the others. It does nothing
/// when `options` has already chosen sublevels.
std::vector<std::string> leave_out_variants(const WorldContents& contents, OpenOptions& options) {
    if (selected_sublevels(contents, options)) return {};
    std::vector<std::string> names;
    std::vector<std::string> left_out;
    const auto is_kept = [&](const std::string& name) { return std::ranges::count(names, name) > 0; };
    for (const bool with_volumes : {true, false}) {
        for (const WorldContents::Sublevel& sublevel : contents.sublevels) {
            if (sublevel.volumes.empty() == with_volumes) continue;
            if (std::ranges::none_of(sublevel.conflicts, is_kept)) {
                names.push_back(sublevel.name);
            } else if (with_volumes) {
                left_out.push_back(sublevel.name);
            }
        }
    }
    if (!left_out.empty()) options.sublevels = std::move(names);
    return left_out;
}

Bounds viewed_bounds(const ViewedWorld& world, const std::optional<Bounds>& asked) {
    Bounds bounds;
    for (const Snapshot& agent : world.agents) bounds.add(agent.bounds());
    if (bounds.empty()) fail("no loaded sublevel has a volume, so there is nothing to show");
    if (!asked) return bounds;
    if (!asked->overlaps(bounds)) {
        fail("--bounds misses the world, which reaches from {} to {}", format_point(bounds.min),
             format_point(bounds.max));
    }
    return clipped_to(bounds, *asked);
}

Json::Object viewed_box(const Bounds& bounds) {
    return {{"min", bounds.min}, {"max", bounds.max}};
}

Json viewed_sublevels(const Snapshot& world, const Bounds& within) {
    const std::vector<std::vector<Bounds>> authored = loaded_volumes(world);
    Json::Array sublevels;
    for (const std::string& name : world.sublevels()) {
        Json::Array volumes;
        for (const Bounds& volume : authored[sublevels.size()]) {
            if (volume.overlaps(within)) volumes.emplace_back(viewed_box(volume));
        }
        sublevels.emplace_back(Json::Object{{"name", name}, {"volumes", std::move(volumes)}});
    }
    return sublevels;
}

Json viewed_modifiers(const Annotations& annotations, const Bounds& within) {
    Json::Array modifiers;
    for (const Modifier& modifier : annotations.modifiers) {
        if (!modifier.volume.overlaps(within)) continue;
        modifiers.emplace_back(Json::Object{{"volume", viewed_box(modifier.volume)},
                                            {"cost", modifier.cost},
                                            {"area", modifier.area},
                                            {"medium", modifier.medium}});
    }
    return modifiers;
}

Json viewed_links(const Annotations& annotations, const Bounds& within) {
    Json::Array links;
    for (const Link& link : annotations.links) {
        if (!within.contains(link.from) && !within.contains(link.to)) continue;
        links.emplace_back(Json::Object{{"name", link.name},
                                        {"from", link.from},
                                        {"to", link.to},
                                        {"action", link.action},
                                        {"cost", link.cost.value_or(distance(link.from, link.to))},
                                        {"ability", link.ability},
                                        {"oneWay", link.one_way},
                                        {"enabled", link.enabled}});
    }
    return links;
}

Json viewed_entities(const Snapshot& world, const Bounds& within) {
    Json::Array entities;
    for (const Entity* listed : list_entities(world)) {
        const Entity& entity = *listed;
        if (!within.contains(entity.at)) continue;
        Json::Array properties;
        for (const auto& [name, value] : entity.properties) {
            properties.emplace_back(Json::Array{name, format_property(value)});
        }
        entities.emplace_back(Json::Object{{"id", entity.id},
                                           {"at", entity.at},
                                           {"sublevel", entity.sublevel},
                                           {"collidable", entity.obstacle.has_value()},
                                           {"properties", std::move(properties)}});
    }
    return entities;
}

/// Returns each agent's cells, and notes in `view` what was made coarser.
Json viewed_agents(const ViewedWorld& world, const Bounds& within, double geometry_grid, LevelView& view) {
    Json::Array agents;
    Json::Array layers;
    std::vector<std::string> losses;
    for (const Snapshot& agent : world.agents) {
        PackedCells cells = pack_cells(agent, within);
        agents.push_back(std::move(cells.json));
        if (cells.finest_layer == 0) continue;
        layers.emplace_back(Json::Object{{"agent", agent.agent().name}, {"finest_layer", cells.finest_layer}});
        losses.push_back(fmt::format("no cells under {} voxels a side and only some boxes for {} (over {})",
                                     1 << cells.finest_layer, agent.agent().name,
                                     format_count(most_viewed_tiles, "tile")));
    }
    if (geometry_grid > 0) {
        losses.push_back(fmt::format("geometry rounded to a grid of {:g} (over {})", geometry_grid,
                                     format_count(most_viewed_triangles, "triangle")));
    }
    if (!losses.empty()) {
        view.coarsened = Json::Object{{"cells", std::move(layers)},
                                      {"geometry_grid", geometry_grid > 0 ? Json(geometry_grid) : Json()}};
        view.notes.push_back(fmt::format("the world is large, so the page has {}; give --bounds to see a part in full",
                                         join(losses, ", and ")));
    }
    return agents;
}

}  // namespace

Options level_view_options() {
    return {{.name = "bounds", .type = Type::bounds, .help = "Show only this part of the world"},
            {.name = "up",
             .type = Type::text,
             .value_name = "AXIS",
             .help = "The axis that points up: x, y or z (default: the manifest's)",
             .choices = {"x", "y", "z"}},
            {.name = "handedness",
             .type = Type::text,
             .help = "Of the world's axes: right or left (default: the manifest's)",
             .choices = {"right", "left"}}};
}

LevelChoices read_level_choices(const Arguments& arguments) {
    return {.every_agent = !arguments.has("agent"),
            .entities = read_entities_option(arguments),
            .bounds = arguments.find<Bounds>("bounds"),
            .up = arguments.find<std::string>("up"),
            .handedness = arguments.find<std::string>("handedness")};
}

WorldSource with_view_defaults(WorldSource source) {
    const WorldContents contents = unwrap(read_contents(*folder_source(source.folder)));
    if (source.options.agent.empty()) source.options.agent = contents.agents.front().name;
    leave_out_variants(contents, source.options);
    return source;
}

ViewedWorld open_viewed_world(WorldSource source, const LevelChoices& choices) {
    const WorldContents contents = unwrap(read_contents(*folder_source(source.folder)));
    ViewedWorld viewed{.left_out = leave_out_variants(contents, source.options)};
    std::vector<std::string> names{source.options.agent.empty() ? contents.agents.front().name : source.options.agent};
    for (const AgentProfile& agent : contents.agents) {
        if (choices.every_agent && agent.name != names.front()) names.push_back(agent.name);
    }
    for (const std::string& name : names) {
        source.options.agent = name;
        World world = unwrap(World::open(source.folder, source.options));
        unwrap(ExtraEntities::add(world, source.options, choices.entities));
        viewed.agents.push_back(world.snapshot());
    }
    return viewed;
}

LevelView view_level(const ViewedWorld& world, const LevelChoices& choices) {
    const std::optional<Bounds>& asked = choices.bounds;
    const Bounds bounds = viewed_bounds(world, asked);
    // Walls and markers just outside the volumes belong to the picture.
    const Bounds around = bounds.grown(asked ? 0 : distance(bounds.min, bounds.max));
    const Snapshot& first = world.agents.front();

    LevelView view{.frame = viewed_box(bounds)};
    const Frame baked = contents_of(first).frame;
    const std::optional<std::string>& hand = choices.handedness;
    view.frame.set("up", choices.up.value_or(baked.z_up ? "z" : "y").front() - 'x');
    view.frame.set("leftHanded", hand ? *hand == "left" : baked.left_handed);
    if (!world.left_out.empty()) {
        view.notes.push_back(fmt::format(
            "the page leaves out {}, which cannot be loaded with the rest; choose with --sublevels or --set",
            join(world.left_out)));
    }
    PackedGeometry geometry = pack_geometry(world.agents, around);
    view.level = Json::Object{{"sublevels", viewed_sublevels(first, around)},
                              {"modifiers", viewed_modifiers(first.annotations(), around)},
                              {"links", viewed_links(first.annotations(), around)},
                              {"entities", viewed_entities(first, around)}};
    view.level.set("agents", viewed_agents(world, around, geometry.grid, view));
    view.level.set("geometry", std::move(geometry.json));
    view.level.set("notes", view.notes);
    return view;
}

}  // namespace nav::tools
