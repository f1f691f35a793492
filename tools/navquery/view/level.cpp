#include "navquery/view/level.h"

#include "common/entities/entity_file.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/format.h"
#include "navquery/view/level_cells.h"
#include "navquery/view/level_geometry.h"
#include "world/entities/entity_table.h"
#include "world/graph/world_state.h"

namespace nav::tools {
namespace {

/// Unless `options` has chosen: of those that cannot be loaded together, takes the earlier and returns the others.
std::vector<std::string> leave_out_variants(const detail::Index& index, OpenOptions& options) {
    if (selected_sublevels(index, options)) return {};
    std::vector<std::uint32_t> kept;
    std::vector<std::string> names;
    std::vector<std::string> left_out;
    for (const bool with_volumes : {true, false}) {
        for (std::uint32_t position = 0; position < index.sublevels.size(); ++position) {
            const detail::IndexedSublevel& sublevel = index.sublevels[position];
            if (sublevel.volumes.empty() == with_volumes) continue;
            const auto conflicts = [&](std::uint32_t other) {
                return std::ranges::count(sublevel.incompatible, other) > 0 ||
                       std::ranges::count(index.sublevels[other].incompatible, position) > 0;
            };
            if (std::ranges::none_of(kept, conflicts)) {
                kept.push_back(position);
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
    for (int axis = 0; axis < 3; ++axis) {
        bounds.min[axis] = std::max(bounds.min[axis], asked->min[axis]);
        bounds.max[axis] = std::min(bounds.max[axis], asked->max[axis]);
    }
    return bounds;
}

Json::Object viewed_box(const Bounds& bounds) {
    return {{"min", bounds.min}, {"max", bounds.max}};
}

Json viewed_sublevels(const detail::WorldState& world, const Bounds& within) {
    Json::Array sublevels;
    for (const auto& loaded : world.chunks) {
        Json::Array volumes;
        for (const Bounds& volume : loaded->chunk.volumes) {
            if (volume.overlaps(within)) volumes.emplace_back(viewed_box(volume));
        }
        sublevels.emplace_back(Json::Object{{"name", loaded->chunk.sublevel}, {"volumes", std::move(volumes)}});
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

Json viewed_entities(const detail::WorldState& world, const Bounds& within) {
    Json::Array entities;
    const auto& records = world.entities->records();
    for (auto at = records.lower_bound(0); at != records.end(); at = records.next(at)) {
        const Entity& entity = *records[at].entity;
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

WorldSource with_view_defaults(WorldSource source) {
    const detail::Index index = detail::read_index(source.folder);
    if (source.options.agent.empty()) source.options.agent = index.agents.front().name;
    leave_out_variants(index, source.options);
    return source;
}

ViewedWorld open_viewed_world(WorldSource source, const Arguments& arguments) {
    const detail::Index index = detail::read_index(source.folder);
    const std::vector<FileEntity> entities = read_entities_option(arguments);
    ViewedWorld viewed{.left_out = leave_out_variants(index, source.options)};
    std::vector<std::string> names{source.options.agent.empty() ? index.agents.front().name : source.options.agent};
    for (const AgentProfile& agent : index.agents) {
        if (!arguments.has("agent") && agent.name != names.front()) names.push_back(agent.name);
    }
    for (const std::string& name : names) {
        source.options.agent = name;
        World world = unwrap(World::open(source.folder, source.options));
        add_file_entities(world, source.options, entities);
        viewed.agents.push_back(world.snapshot());
    }
    return viewed;
}

LevelView view_level(const ViewedWorld& world, const Arguments& arguments) {
    const std::optional<Bounds> asked = arguments.find<Bounds>("bounds");
    const Bounds bounds = viewed_bounds(world, asked);
    // Walls and markers just outside the volumes belong to the picture.
    const Bounds around = bounds.grown(asked ? 0 : distance(bounds.min, bounds.max));
    const detail::WorldState& first = detail::Access::state(world.agents.front());

    LevelView view{.frame = viewed_box(bounds)};
    const Frame& baked = first.index->frame;
    const auto hand = arguments.find<std::string>("handedness");
    view.frame.set("up", arguments.find<std::string>("up").value_or(baked.z_up ? "z" : "y").front() - 'x');
    view.frame.set("leftHanded", hand ? *hand == "left" : baked.left_handed);
    if (!world.left_out.empty()) {
        view.notes.push_back(fmt::format(
            "the page leaves out {}, which cannot be loaded with the rest; choose with --sublevels or --set",
            join(world.left_out)));
    }
    PackedGeometry geometry = pack_geometry(world.agents, around);
    view.level = Json::Object{{"sublevels", viewed_sublevels(first, around)},
                              {"modifiers", viewed_modifiers(first.index->annotations, around)},
                              {"links", viewed_links(first.index->annotations, around)},
                              {"entities", viewed_entities(first, around)}};
    view.level.set("agents", viewed_agents(world, around, geometry.grid, view));
    view.level.set("geometry", std::move(geometry.json));
    view.level.set("notes", view.notes);
    return view;
}

}  // namespace nav::tools
