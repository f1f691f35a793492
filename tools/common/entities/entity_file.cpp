#include "common/entities/entity_file.h"

#include "common/entities/entity_csv.h"
#include "common/entities/entity_json.h"
#include "common/failure.h"
#include "common/input/text.h"
#include "common/json/json_file.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

/// The extension counts first, because the first heading of a CSV file may start with a bracket too.
bool looks_like_json(std::string_view text, const std::string& file) {
    const std::string name = lower_case(file);
    const std::string_view start = trimmed(text);
    return name.ends_with(".json") || (!name.ends_with(".csv") && (start.starts_with('[') || start.starts_with('{')));
}

Entity entity_from_json(const Json& json) {
    if (json.object() == nullptr) fail("an entity must be a JSON object with the key 'at'");
    // These two keys are ignored, so that the output of `navquery entities --json` can be read back.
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

}  // namespace nav::tools
