#include "authoring/bake/cache/recipe.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/plan/chunk_job.h"
#include "format/container.h"

namespace nav::detail {
namespace {

std::string exact_text(const Vec3& p) {
    return fmt::format("{},{},{}", p.x, p.y, p.z);
}

std::string exact_text(const Bounds& box) {
    return exact_text(box.min) + " to " + exact_text(box.max);
}

template <class T>
std::string exact_text(const std::vector<T>& values) {
    std::string text;
    for (const T& value : values) text += (text.empty() ? "" : "; ") + exact_text(value);
    return text;
}

std::uint64_t hash_text(std::string_view text) {
    return hash_bytes(as_bytes(text));
}

std::map<std::string, Recipe> by_label(const Recipe& recipe) {
    std::map<std::string, Recipe> groups;
    for (const Ingredient& ingredient : recipe) groups[ingredient.label].push_back(ingredient);
    return groups;
}

}  // namespace

Recipe recipe_of(const ChunkJob& job) {
    const ChunkSettings& settings = job.settings;
    std::vector<Bounds> neighbours;
    std::vector<Bounds> link_ends;
    for (const Bounds& box : settings.keep) (box.min == box.max ? link_ends : neighbours).push_back(box);
    Recipe recipe{{"the version of navbake", hash_text(baker_identity())},
                  {"the version of zstd", hash_text(compressor_version())},
                  {"the sublevel", hash_text(settings.sublevel)},
                  {"the agent", hash_text(settings.agent.name)},
                  {"the radius", hash_text(fmt::format("{}", settings.agent.radius))},
                  {"the clearance", hash_text(fmt::format("{}", settings.agent.clearance))},
                  {"the voxel size", hash_text(fmt::format("{}", settings.agent.voxel_size))},
                  {"the volumes", hash_text(exact_text(settings.volumes))},
                  {"the seeds", hash_text(exact_text(settings.seeds))},
                  {"the neighbouring volumes", hash_text(exact_text(neighbours))},
                  {"the link ends", hash_text(exact_text(link_ends))}};
    if (const auto& walk = settings.agent.walk) {
        recipe.push_back({"the walking limits",
                          hash_text(fmt::format("{} {} {} {} {} {} {} {}", walk->height, walk->step, walk->slope,
                                                walk->drop, walk->jump, walk->flies, walk->swims, walk->z_up))});
    }
    for (const ChunkInput& input : job.inputs) {
        // The digest covers the contents of the file and its companions, and the collision rules.
        const Transform& to = input.placement;
        recipe.push_back(
            {input.name, FieldWriter().text(input.name).text(fmt::format("{:016x}", input.digest) + input.piece).hash(),
             FieldWriter().text(exact_text(std::vector{to.x, to.y, to.z, to.origin})).hash()});
    }
    return recipe;
}

std::uint64_t key_of(const Recipe& recipe) {
    FieldWriter fields;
    for (const Ingredient& ingredient : recipe) fields.add(ingredient);
    return fields.hash();
}

std::string describe_change(const Recipe& before, const Recipe& now) {
    auto old_groups = by_label(before);
    std::vector<std::string> changes;
    for (const auto& [label, group] : by_label(now)) {
        const auto old = old_groups.extract(label);
        if (!old) {
            changes.push_back(label + " was added");
        } else if (!std::ranges::equal(old.mapped(), group, {}, &Ingredient::hash, &Ingredient::hash)) {
            changes.push_back(label + " changed");
        } else if (key_of(old.mapped()) != key_of(group)) {
            changes.push_back(label + " moved");
        }
    }
    for (const auto& removed : old_groups) changes.push_back(removed.first + " was removed");
    if (changes.empty()) return "the order of its geometry changed";

    constexpr std::size_t max_named = 4;
    std::string text = changes[0];
    for (std::size_t i = 1; i < std::min(changes.size(), max_named); ++i) text += ", " + changes[i];
    if (changes.size() > max_named) text += fmt::format(", and {} more", changes.size() - max_named);
    return text;
}

}  // namespace nav::detail
