#include "nav/extra_entities.h"

#include "base/failure.h"
#include "world/edit/entity_edits.h"
#include "world/graph/world_state.h"

namespace nav {
namespace {

/// Returns whether a sublevel can take entities. One without a volume is loaded now, unless `options` leaves it out.
bool prepare_for_entities(World& world, const OpenOptions& options, const std::string& sublevel) {
    const Snapshot snapshot = world.snapshot();
    const detail::WorldState& state = detail::Access::state(snapshot);
    const detail::Index& index = *state.index;
    if (!index.sublevels[detail::find_sublevel(index, sublevel)].volumes.empty())
        return state.loaded(sublevel) != nullptr;
    const std::optional<std::vector<std::string>> selected =
        options.load_set.empty() ? options.sublevels : detail::load_set_members(index, options.load_set);
    if (selected && std::ranges::count(*selected, sublevel) == 0) return false;
    detail::unwrap(world.load({sublevel}));
    return true;
}

}  // namespace

Result<ExtraEntities> ExtraEntities::add(World& world, const OpenOptions& options, std::vector<ExtraEntity> entities) {
    ExtraEntities extra(std::move(entities));
    const Snapshot opened = world.snapshot();
    std::vector<std::string> loaded;
    for (const ExtraEntity& each : extra.entities_) {
        const std::string& sublevel = each.entity.sublevel;
        const Result<> checked = detail::guarded([&] {
            detail::check_entity(detail::Access::state(opened), each.entity);
            if (!extra.absent_.insert(sublevel).second) return;
            if (sublevel.empty() || prepare_for_entities(world, options, sublevel)) loaded.push_back(sublevel);
        });
        if (checked) continue;
        const Error& error = checked.error();
        return each.place.empty() ? error : Error{each.place + ": " + error.message, error.code};
    }
    if (const Result<> added = extra.note_loaded(world, loaded); !added) return added.error();
    return extra;
}

Result<> ExtraEntities::note_loaded(World& world, const std::vector<std::string>& sublevels) {
    std::set<std::string> arrived;
    for (const std::string& sublevel : sublevels) arrived.insert(absent_.extract(sublevel));
    if (arrived.empty()) return {};
    Result<> added = world.edit([&](Edit& edit) {
        for (const ExtraEntity& each : entities_) {
            if (arrived.contains(each.entity.sublevel)) edit.add_entity(each.entity);
        }
    });
    if (!added) absent_.merge(arrived);
    return added;
}

void ExtraEntities::note_restored(const RestoreReport& report) {
    absent_.clear();
    for (const ExtraEntity& each : entities_) {
        const std::string& sublevel = each.entity.sublevel;
        if (!sublevel.empty() && !std::ranges::binary_search(report.sublevels, sublevel)) absent_.insert(sublevel);
    }
}

void ExtraEntities::note_unloaded(const std::vector<std::string>& sublevels) {
    absent_.insert(sublevels.begin(), sublevels.end());
}

}  // namespace nav
