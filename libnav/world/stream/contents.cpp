#include "nav/contents.h"

#include <set>

#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "world/graph/world_state.h"

namespace nav {
namespace {

template <class Named>
std::vector<std::string> names_at(const std::vector<Named>& all, const std::vector<std::uint32_t>& positions) {
    std::vector<std::string> names;
    names.reserve(positions.size());
    for (const std::uint32_t position : positions) names.push_back(all[position].name);
    return names;
}

std::vector<WorldContents::Sublevel> listed_sublevels(const detail::Index& index) {
    // The index records a conflict only at the sublevel that was baked without the other.
    std::vector<std::set<std::uint32_t>> conflicts(index.sublevels.size());
    for (std::uint32_t position = 0; position < index.sublevels.size(); ++position) {
        for (const std::uint32_t other : index.sublevels[position].incompatible) {
            conflicts[position].insert(other);
            conflicts[other].insert(position);
        }
    }
    std::vector<WorldContents::Sublevel> sublevels;
    for (const detail::IndexedSublevel& sublevel : index.sublevels) {
        const std::set<std::uint32_t>& others = conflicts[sublevels.size()];
        sublevels.push_back(
            {sublevel.name, sublevel.volumes, names_at(index.sublevels, {others.begin(), others.end()})});
    }
    return sublevels;
}

WorldContents listed_contents(const detail::Index& index) {
    WorldContents contents{
        .agents = index.agents, .sublevels = listed_sublevels(index), .entities = index.entities, .frame = index.frame};
    for (const detail::LoadSet& set : index.load_sets) {
        contents.load_sets.push_back({set.name, names_at(index.sublevels, set.sublevels)});
    }
    for (const detail::Filter& filter : index.filters) contents.filters.push_back(filter.name);
    for (const detail::LevelCheck& check : index.checks) {
        contents.checks.push_back({check.name, check.from, check.to, check.connect, check.max_length,
                                   names_at(index.agents, check.agents), check.load_set, check.filter,
                                   names_at(index.pieces, check.pieces_off)});
    }
    return contents;
}

}  // namespace

Result<WorldContents> read_contents(const FileSource& source) {
    return detail::guarded([&] { return listed_contents(detail::read_index(source)); });
}

WorldContents contents_of(const Snapshot& world) {
    const detail::WorldState& state = detail::Access::state(world);
    WorldContents contents = listed_contents(*state.index);
    for (std::size_t i = 0; i < contents.entities.size(); ++i) contents.entities[i].id = state.baked_ids->of_entity(i);
    return contents;
}

std::vector<std::string> unknown_name_warnings(const Traveller& traveller, const Snapshot& world) {
    // This runs for every request of a batch, and most name nothing.
    if (traveller == Traveller()) return {};
    std::vector<std::string> warnings;
    const auto check = [&](std::string_view problem, const std::vector<std::string>& names,
                           const std::vector<std::string>& known) {
        for (const std::string& name : names) {
            if (name.empty() || std::ranges::count(known, name) > 0) continue;
            warnings.push_back(
                fmt::format("{} {}{}", problem, detail::excerpt(name), detail::suggestion_for(name, known, 30)));
        }
    };
    const detail::AreaMap& areas = *detail::Access::state(world).areas;
    check("the world has no medium", {traveller.medium}, areas.mediums());
    check("the world has no medium", traveller.mediums, areas.mediums());
    for (const auto& [medium, cost] : traveller.medium_costs)
        check("the world has no medium", {medium}, areas.mediums());
    check("the world has no area", traveller.exclude_areas, areas.names());
    check("no transition needs the ability", traveller.abilities,
          detail::transition_names(world.annotations(), &Link::ability, &MediumRule::ability));
    return warnings;
}

}  // namespace nav
