#include "navquery/view/level.h"

#include "common/entities/entity_file.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/output/format.h"
#include "common/world/world_contents.h"
#include "nav/cells.h"
#include "nav/entities.h"
#include "navquery/view/level_cells.h"
#include "navquery/view/level_geometry.h"
#include "navquery/view/obstacle_shapes.h"
#include "navquery/view/variants.h"
#include "navquery/view/volumes.h"

namespace nav::tools {
namespace {

/// A page takes no more variants once its levels have this many bytes.
constexpr std::size_t most_variant_bytes = 50'000'000;

/// Returns nothing when there is no choice to make: the world has no variants, or `options` has chosen sublevels.
std::vector<VariantSet> open_variant_sets(const WorldContents& contents, const OpenOptions& options) {
    if (selected_sublevels(contents, options)) return {};
    std::vector<VariantSet> sets = variant_sets(contents);
    if (sets.size() == 1) sets.clear();
    return sets;
}

/// Returns a snapshot for each agent, all with the same sublevels.
std::vector<Snapshot> open_viewed_agents(WorldSource source, const LevelChoices& choices) {
    std::vector<Snapshot> agents;
    for (const std::string& name : viewed_agent_names(source, choices)) {
        source.options.agent = name;
        World world = unwrap(World::open(source.folder, source.options));
        unwrap(ExtraEntities::add(world, source.options, choices.entities));
        agents.push_back(world.snapshot());
    }
    return agents;
}

/// The page's frame also holds the sublevels that are `left_out`, so that the camera stays when variants are switched.
Bounds viewed_bounds(const Snapshot& world, const WorldContents& contents, const std::vector<std::string>& left_out,
                     const std::optional<Bounds>& asked) {
    Bounds bounds = world.bounds();
    for (const std::string& name : left_out) {
        for (const Bounds& volume : named_in(contents.sublevels, name, "sublevel").volumes) bounds.add(volume);
    }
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

/// Every sublevel's volumes, on the page or not, sorted by name. With these the page can tell where any point lies.
Json baked_sublevels(WorldContents contents) {
    std::ranges::sort(contents.sublevels, {}, &WorldContents::Sublevel::name);
    Json::Array sublevels;
    for (const WorldContents::Sublevel& sublevel : contents.sublevels) {
        Json::Array volumes;
        for (const Bounds& volume : sublevel.volumes) volumes.emplace_back(viewed_box(volume));
        sublevels.emplace_back(Json::Object{{"name", sublevel.name}, {"volumes", std::move(volumes)}});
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

Json viewed_pieces(const Snapshot& world, const Bounds& within) {
    Json::Array pieces;
    for (const ListedPiece& piece : list_pieces(world)) {
        if (piece.bounds.overlaps(within)) pieces.emplace_back(viewed_box(piece.bounds)).set("name", piece.name);
    }
    return pieces;
}

Json viewed_entities(const Snapshot& world, const Bounds& within, MeshTable& meshes) {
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
                                           {"obstacle", entity.obstacle ? meshes.shape_json(*entity.obstacle) : Json()},
                                           {"properties", std::move(properties)}});
    }
    return entities;
}

/// Returns each agent's cells, and notes in `view` what was made coarser.
Json viewed_agents(const std::vector<Snapshot>& worlds, const Bounds& within, double geometry_grid, LevelView& view) {
    Json::Array agents;
    Json::Array layers;
    std::vector<std::string> losses;
    for (const Snapshot& agent : worlds) {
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
    if (!losses.empty() && view.coarsened.is_null()) {
        view.coarsened = Json::Object{{"cells", std::move(layers)},
                                      {"geometry_grid", geometry_grid > 0 ? Json(geometry_grid) : Json()}};
        view.notes.push_back(fmt::format("the world is large, so the page has {}; give --bounds to see a part in full",
                                         join(losses, ", and ")));
    }
    return agents;
}

Json level_json(const std::vector<Snapshot>& agents, const Bounds& within, LevelView& view) {
    const Snapshot& first = agents.front();
    PackedGeometry geometry = pack_geometry(agents, within);
    MeshTable meshes;
    Json level = Json::Object{{"sublevels", viewed_sublevels(first, within)},
                              {"baked", baked_sublevels(contents_of(first))},
                              {"modifiers", viewed_modifiers(first.annotations(), within)},
                              {"links", viewed_links(first.annotations(), within)},
                              {"pieces", viewed_pieces(first, within)},
                              {"entities", viewed_entities(first, within, meshes)}};
    level.set("meshes", meshes.take_new_meshes());
    level.set("agents", viewed_agents(agents, within, geometry.grid, view));
    level.set("geometry", std::move(geometry.json));
    return level;
}

/// Adds as many of `sets` as fit to the page's variants.
void add_variants(std::span<const VariantSet> sets, WorldSource source, const LevelChoices& choices,
                  const Bounds& within, LevelView& view) {
    std::size_t bytes = view.level.dump().size();
    std::vector<std::string> missing;
    for (const VariantSet& set : sets) {
        std::vector<std::string>& names = bytes < most_variant_bytes ? view.switchable : missing;
        names.insert(names.end(), set.added.begin(), set.added.end());
        if (bytes >= most_variant_bytes) continue;
        source.options.sublevels = set.sublevels;
        bytes +=
            view.variants.emplace_back(level_json(open_viewed_agents(source, choices), within, view)).dump().size();
    }
    if (missing.empty()) return;
    view.notes.push_back(fmt::format(
        "the page has no room for {}, which cannot be loaded with the rest; choose with --sublevels or --set",
        join(missing)));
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
    const std::vector<VariantSet> sets = open_variant_sets(contents, source.options);
    if (!sets.empty()) source.options.sublevels = sets.front().sublevels;
    return source;
}

std::vector<std::string> viewed_agent_names(const WorldSource& source, const LevelChoices& choices) {
    const WorldContents contents = unwrap(read_contents(*folder_source(source.folder)));
    std::vector<std::string> names{source.options.agent.empty() ? contents.agents.front().name : source.options.agent};
    for (const AgentProfile& agent : contents.agents) {
        if (choices.every_agent && agent.name != names.front()) names.push_back(agent.name);
    }
    return names;
}

LevelView view_level(const WorldSource& source, const LevelChoices& choices) {
    const std::vector<Snapshot> agents = open_viewed_agents(with_view_defaults(source), choices);
    const WorldContents contents = contents_of(agents.front());
    const std::vector<VariantSet> sets = open_variant_sets(contents, source.options);
    const std::span<const VariantSet> others = std::span(sets).subspan(sets.empty() ? 0 : 1);
    std::vector<std::string> left_out;
    for (const VariantSet& set : others) left_out.insert(left_out.end(), set.added.begin(), set.added.end());

    const Bounds bounds = viewed_bounds(agents.front(), contents, left_out, choices.bounds);
    // Walls and markers just outside the volumes belong to the picture.
    const Bounds around = bounds.grown(choices.bounds ? 0 : distance(bounds.min, bounds.max));
    LevelView view{.frame = viewed_box(bounds), .left_out = std::move(left_out)};
    view.frame.set("up", choices.up.value_or(contents.frame.z_up ? "z" : "y").front() - 'x');
    view.frame.set("leftHanded", choices.handedness ? *choices.handedness == "left" : contents.frame.left_handed);
    view.level = level_json(agents, around, view);
    if (!others.empty()) add_variants(others, source, choices, around, view);
    return view;
}

}  // namespace nav::tools
