#include "authoring/bake/plan/plan.h"

#include <algorithm>
#include <set>

#include "authoring/bake/plan/colliding_parts.h"
#include "authoring/bake/plan/part_selection.h"
#include "authoring/bake/plan/plan_steps.h"
#include "authoring/bake/plan/volume_seams.h"
#include "base/failure.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

/// Returns the placements in the order of their sublevels.
std::vector<ScannedPlacement> placements_of(const WorldSpec& spec, const LevelStore& store,
                                            std::span<const FileScan> scans) {
    std::vector<ScannedPlacement> placements;
    for (std::uint32_t sublevel = 0; sublevel < spec.sublevels.size(); ++sublevel) {
        for (const PlacedFile& placed : spec.sublevels[sublevel].geometry) {
            const std::size_t file = store.number_of(placed.file);
            placements.push_back({sublevel, file, &placed, &scans[file]});
        }
    }
    return placements;
}

/// An OBJ file that is cut off among its vertices reads as one without triangles, and it can hold nothing else of use.
void check_files_without_triangles(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                                   const BakeListener& listener) {
    // Without a manifest, each file is a sublevel, and `fit_volume` reports an empty one.
    if (spec.project.empty()) return;
    const auto is_marker_node = [markers = spec.markers.all()](const ScannedNode& node) {
        return is_marker(node, markers);
    };
    for (std::size_t file = 0; file < scans.size(); ++file) {
        if (!scans[file].parts.empty() || std::ranges::any_of(scans[file].nodes, is_marker_node)) continue;
        const std::string name = utf8_of(store.path(file));
        if (extension_of(store.path(file)) == ".obj") {
            fail_input(
                "{}: has no triangles, so there is nothing to bake; if it is not cut off, take it out of the manifest",
                name);
        }
        listener.warning(name + ": has no triangles and no markers, so there is nothing to bake from it");
    }
}

[[noreturn]] void refuse_world_without_volume(const WorldSpec& spec, std::span<const PlannedSublevel> sublevels) {
    for (const PlannedSublevel& sublevel : sublevels) {
        if (!sublevel.unfitted) continue;
        fail_input("{}; add room with {}, or check that the radius is in the level's units", *sublevel.unfitted,
                   spec.project.empty() ? "--padding or --bounds" : "'padding'");
    }
    fail_input("no sublevel has a volume, so there is nothing to navigate; give one 'volumes'");
}

/// A flat floor or a small prop has no volume. It is of use only if it obstructs another sublevel.
void warn_of_sublevels_without_volume(const WorldSpec& spec, const Index& index,
                                      std::span<const PlannedSublevel> sublevels, const PlannedJobs& planned,
                                      const BakeListener& listener) {
    for (std::uint32_t number = 0; number < spec.sublevels.size(); ++number) {
        const bool has_volume = !index.sublevels[number].volumes.empty();
        const bool has_entities =
            std::ranges::binary_search(index.entities, spec.sublevels[number].name, {}, &Entity::sublevel);
        const std::string label = label_of(spec.sublevels[number]);
        if (const auto& problem = sublevels[number].unfitted) {
            listener.warning(*problem + (has_volume ? "" : ", so it only obstructs other sublevels"));
        } else if (!has_volume && !planned.obstructs[number] && !has_entities) {
            const bool left_out = std::ranges::any_of(index.sublevels, [&](const IndexedSublevel& other) {
                return std::ranges::count(other.incompatible, number) > 0;
            });
            listener.warning(label + (left_out
                                          ? ": has no volume, and the 'occluders' of every sublevel near it leave it "
                                            "out, so it cannot be loaded with them"
                                          : ": has no volume and obstructs nothing; check its place and its unit"));
        }
        if (!has_volume && !sublevels[number].seeds.empty()) listener.warning(label + ": has seeds but no volume");
    }
}

void warn_of_mixed_variants(const WorldSpec& spec, const Index& index, const PlannedJobs& planned,
                            const BakeListener& listener) {
    const auto& sublevels = index.sublevels;
    for (const auto& [number, owners] : planned.unlisted_occluders) {
        for (const std::uint32_t owner : owners) {
            const auto rival = std::ranges::find_first_of(sublevels[owner].incompatible, owners);
            if (rival == sublevels[owner].incompatible.end()) continue;
            listener.warning(fmt::format(
                "{}: is baked against both \"{}\" and \"{}\", which are never loaded together, so each blocks it "
                "whichever is loaded; end its volumes short of their geometry, or give it 'occluders' and a variant "
                "for each",
                label_of(spec.sublevels[number]), sublevels[owner].name, sublevels[*rival].name));
            break;
        }
    }
}

void add_load_set(const LoadSetSpec& set, Index& index) {
    std::set<std::uint32_t> members;
    for (const std::string& name : set.sublevels) members.insert(find_sublevel(index, name));
    for (const std::uint32_t member : members) {
        const IndexedSublevel& sublevel = index.sublevels[member];
        for (const std::uint32_t other : sublevel.incompatible) {
            if (!members.contains(other)) continue;
            fail_input(
                "{0}: load set \"{1}\" holds \"{2}\" and \"{3}\", but \"{2}\" is baked without the geometry of "
                "\"{3}\"; take one out, or add \"{3}\" to the occluders of \"{2}\"",
                set.origin, set.name, sublevel.name, index.sublevels[other].name);
        }
    }
    index.load_sets.push_back({set.name, {members.begin(), members.end()}});
}

}  // namespace

BakePlan plan_bake(const WorldSpec& spec, const LevelStore& store, std::span<const FileScan> scans,
                   const BakeListener& listener) {
    check_files_without_triangles(spec, store, scans, listener);
    warn_of_unmatched_patterns(spec, scans, listener);
    for (std::size_t file = 0; file < scans.size(); ++file) {
        check_collision_source(scans[file], utf8_of(store.path(file)), spec, listener);
        warn_of_inherited_materials(scans[file], utf8_of(store.path(file)), spec, listener);
    }
    const std::vector<ScannedPlacement> placements = placements_of(spec, store, scans);
    Index index;
    index.agents = spec.agents;
    index.filters = spec.filters;
    index.frame = spec.frame;
    const std::vector<PlannedSublevel> sublevels = plan_volumes(spec, placements, index);
    index.annotations = plan_annotations(spec, placements, index, listener);
    index.entities = plan_entities(spec, placements);
    PlannedJobs planned = plan_jobs(spec, scans, placements, sublevels, index);

    if (planned.jobs.empty()) refuse_world_without_volume(spec, sublevels);
    warn_of_sublevels_without_volume(spec, index, sublevels, planned, listener);
    warn_of_mixed_variants(spec, index, planned, listener);
    warn_of_gaps(index, listener);
    for (const LoadSetSpec& set : spec.load_sets) add_load_set(set, index);
    index.checks = resolve_checks(spec, placements, index);
    return {std::move(index), std::move(planned.jobs)};
}

}  // namespace nav::detail
