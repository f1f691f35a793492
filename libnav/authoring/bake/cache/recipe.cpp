#include "authoring/bake/cache/recipe.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "authoring/bake/cache/cache_file.h"
#include "authoring/bake/plan/chunk_job.h"

namespace nav::detail {
namespace {

std::map<std::string, Recipe> by_label(const Recipe& recipe) {
    std::map<std::string, Recipe> groups;
    for (const Ingredient& ingredient : recipe) groups[ingredient.label].push_back(ingredient);
    return groups;
}

}  // namespace

Recipe recipe_of(const ChunkJob& job) {
    Recipe recipe{{"the version of navbake", hash_bytes(as_bytes(baker_identity()))}};
    for (const JobFact& fact : describe(job.settings)) {
        recipe.push_back({"the " + fact.label, hash_bytes(as_bytes(fact.value))});
    }
    for (const ChunkInput& input : job.inputs) {
        FieldWriter contents;
        FieldWriter placement;
        for (const JobFact& fact : describe(input)) (fact.label == "placement" ? placement : contents).text(fact.value);
        recipe.push_back({input.name, contents.hash(), placement.hash()});
    }
    return recipe;
}

std::uint64_t key_of(const Recipe& recipe) {
    FieldWriter fields;
    for (const Ingredient& ingredient : recipe) {
        fields.text(ingredient.label).number(ingredient.hash).number(ingredient.placement);
    }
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
