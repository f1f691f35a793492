#include "common/entities/entity_file.h"

#include "common/entities/entity_csv.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/files.h"
#include "common/json_file.h"
#include "common/text.h"
#include "common/world_options.h"
#include "world/edit/entity_edits.h"
#include "world/graph/world_state.h"

namespace nav::tools {
namespace {

/// A table's title may start with a bracket too.
bool looks_like_json(std::string_view text, const std::string& file) {
    const std::string name = lower_case(file);
    const std::string_view start = trimmed(text);
    return name.ends_with(".json") || (!name.ends_with(".csv") && (start.starts_with('[') || start.starts_with('{')));
}

Entity entity_from_json(const Json& json) {
    if (json.object() == nullptr) fail("an entity must be a JSON object with the key 'at'");
    // The world sets these, but they are in what `navquery entities --json` writes.
    Json::Object members = *json.object();
    std::erase_if(members, [](const Json::Member& member) { return member.key == "id" || member.key == "holder"; });
    return read_entity(Arguments::from_json(entity_options(), members));
}

std::vector<FileEntity> entities_from_json(const Json& json, const std::string& file) {
    const Json* list = json.object() != nullptr ? json.find("entities") : &json;
    if (list == nullptr || list->array() == nullptr) {
        fail("{}: must be a list of entities, or an object with such a list as 'entities'", file);
    }
    std::vector<FileEntity> entities;
    for (const Json& element : *list->array()) {
        const std::string place = fmt::format("{}: entity {}", file, entities.size() + 1);
        Result<Entity> entity = guarded([&] { return entity_from_json(element); });
        if (!entity) fail("{}: {}", place, entity.error().message);
        entities.push_back({*std::move(entity), place});
    }
    return entities;
}

/// One without a volume is loaded now, unless `options` leaves it out.
bool is_at_hand(World& world, const OpenOptions& options, const std::string& sublevel) {
    const Snapshot snapshot = world.snapshot();
    const detail::WorldState& state = detail::Access::state(snapshot);
    const detail::Index& index = *state.index;
    if (!index.sublevels[detail::find_sublevel(index, sublevel)].volumes.empty())
        return state.loaded(sublevel) != nullptr;
    const auto selected = selected_sublevels(index, options);
    if (selected && std::ranges::count(*selected, sublevel) == 0) return false;
    unwrap(world.load({sublevel}));
    return true;
}

}  // namespace

std::vector<FileEntity> read_entity_file(const std::string& file) {
    const std::string text = valid_utf8(read_text(path_from_utf8(file)));
    return looks_like_json(text, file) ? entities_from_json(parse_json_file(text, file), file)
                                       : entities_from_csv(text, file);
}

Option entities_option() {
    return {
        .name = "entities", .type = Type::text, .value_name = "FILE", .help = "Add the entities of a JSON or CSV file"};
}

std::vector<FileEntity> read_entities_option(const Arguments& arguments) {
    const auto file = arguments.find<std::string>("entities");
    return file ? read_entity_file(*file) : std::vector<FileEntity>();
}

FileEntities::FileEntities(std::vector<FileEntity> entities, World& world, const OpenOptions& options)
    : entities_(std::move(entities)) {
    const Snapshot opened = world.snapshot();
    std::vector<std::string> at_hand;
    for (const FileEntity& each : entities_) {
        const std::string& sublevel = each.entity.sublevel;
        const Result<> checked = guarded([&] {
            detail::check_entity(detail::Access::state(opened), each.entity);
            const bool is_new = awaited_.insert(sublevel).second;
            if (is_new && (sublevel.empty() || is_at_hand(world, options, sublevel))) at_hand.push_back(sublevel);
        });
        if (!checked) fail("{}: {}", each.place, checked.error().message);
    }
    bring(world, at_hand);
}

void FileEntities::bring(World& world, const std::vector<std::string>& sublevels) {
    std::set<std::string> arrived;
    for (const std::string& sublevel : sublevels) arrived.insert(awaited_.extract(sublevel));
    if (arrived.empty()) return;
    unwrap(world.edit([&](Edit& edit) {
        for (const FileEntity& each : entities_) {
            if (arrived.contains(each.entity.sublevel)) edit.add_entity(each.entity);
        }
    }));
}

void FileEntities::note_unloaded(const std::vector<std::string>& sublevels) {
    awaited_.insert(sublevels.begin(), sublevels.end());
}

void add_file_entities(World& world, const OpenOptions& options, const std::vector<FileEntity>& entities) {
    const FileEntities added(entities, world, options);
}

}  // namespace nav::tools
