#include "format/index_annotations.h"

#include "base/failure.h"
#include "base/message.h"
#include "format/annotations.h"
#include "format/schema_types.h"

// Each string is made in a statement of its own, since the order of a call's arguments depends on the compiler.

namespace nav::detail {
namespace {

using flatbuffers::FlatBufferBuilder;

static_assert(static_cast<Obstacle::Shape>(schema::ObstacleShape::Box) == Obstacle::Shape::box &&
              static_cast<Obstacle::Shape>(schema::ObstacleShape::Sphere) == Obstacle::Shape::sphere &&
              static_cast<Obstacle::Shape>(schema::ObstacleShape::Voxel) == Obstacle::Shape::voxel);

auto encode_modifier(FlatBufferBuilder& builder, const Modifier& modifier) {
    const schema::Extent volume = to_schema(modifier.volume);
    const auto area = builder.CreateString(modifier.area);
    const auto medium = builder.CreateString(modifier.medium);
    return schema::CreateIndexModifier(builder, &volume, modifier.cost, area, medium);
}

auto encode_link(FlatBufferBuilder& builder, const Link& link) {
    const schema::Point from = to_schema(link.from);
    const schema::Point to = to_schema(link.to);
    const auto name = builder.CreateString(link.name);
    const auto action = builder.CreateString(link.action);
    const auto ability = builder.CreateString(link.ability);
    return schema::CreateIndexLink(builder, name, &from, &to, action, link.cost, ability, link.one_way, link.enabled);
}

auto encode_rule(FlatBufferBuilder& builder, const MediumRule& rule) {
    const auto from = builder.CreateString(rule.from);
    const auto to = builder.CreateString(rule.to);
    const auto action = builder.CreateString(rule.action);
    const auto ability = builder.CreateString(rule.ability);
    return schema::CreateIndexMediumRule(builder, from, to, action, rule.cost, ability, rule.one_way);
}

/// Only short strings are shared, which keeps an index within what `PayloadReader` will copy.
auto encode_text(FlatBufferBuilder& builder, const std::string& text) {
    constexpr std::size_t longest_shared = 64;
    return text.size() <= longest_shared ? builder.CreateSharedString(text) : builder.CreateString(text);
}

auto encode_property(FlatBufferBuilder& builder, const std::string& key, const PropertyValue& value) {
    const auto name = encode_text(builder, key);
    if (const auto* flag = std::get_if<bool>(&value)) {
        return schema::CreateIndexProperty(builder, name, schema::PropertyKind::Flag, *flag ? 1 : 0);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return schema::CreateIndexProperty(builder, name, schema::PropertyKind::Number, *number);
    }
    const auto* json = std::get_if<JsonText>(&value);
    const auto text = encode_text(builder, json != nullptr ? json->text : std::get<std::string>(value));
    const auto kind = json != nullptr ? schema::PropertyKind::Json : schema::PropertyKind::Text;
    return schema::CreateIndexProperty(builder, name, kind, 0, text);
}

auto encode_entity(FlatBufferBuilder& builder, const Entity& entity, std::uint32_t sublevel) {
    std::vector<flatbuffers::Offset<schema::IndexProperty>> properties;
    properties.reserve(entity.properties.size());
    for (const auto& [name, value] : entity.properties) properties.push_back(encode_property(builder, name, value));
    flatbuffers::Offset<schema::IndexObstacle> obstacle;
    if (entity.obstacle) {
        const schema::Extent bounds = to_schema(entity.obstacle->bounds);
        obstacle = schema::CreateIndexObstacle(builder, static_cast<schema::ObstacleShape>(entity.obstacle->shape),
                                               &bounds, entity.obstacle->radius);
    }
    const schema::Point at = to_schema(entity.at);
    return schema::CreateIndexEntityDirect(builder, &at, sublevel, &properties, obstacle);
}

PropertyValue decode_property(PayloadReader& reader, const schema::IndexProperty& stored) {
    if (stored.kind() == schema::PropertyKind::Flag) return stored.number() != 0;
    if (stored.kind() == schema::PropertyKind::Number) return stored.number();
    if (stored.text() != nullptr && stored.kind() == schema::PropertyKind::Text) return reader.text(stored.text());
    if (stored.text() != nullptr && stored.kind() == schema::PropertyKind::Json)
        return JsonText{reader.text(stored.text())};
    fail_damaged("the property {} has no value of a known kind", excerpt(stored.name()->string_view()));
}

Entity decode_entity(PayloadReader& reader, const schema::IndexEntity& stored, const Index& index) {
    if (stored.sublevel() >= index.sublevels.size()) fail_damaged("an entity belongs to no sublevel");
    Entity entity{.at = from_schema(*stored.at()),
                  .sublevel = reader.text(index.sublevels[stored.sublevel()].name),
                  .id = index.entities.size() + 1};
    for (const schema::IndexProperty* property : *stored.properties()) {
        if (!entity.properties.emplace(reader.text(property->name()), decode_property(reader, *property)).second) {
            fail_damaged("the property {} occurs twice", excerpt(property->name()->string_view()));
        }
    }
    if (const schema::IndexObstacle* obstacle = stored.obstacle()) {
        entity.obstacle = {static_cast<Obstacle::Shape>(obstacle->shape()), from_schema(*obstacle->bounds()),
                           obstacle->radius()};
    }
    validate(entity);
    return entity;
}

}  // namespace

StoredAnnotations encode_annotations(FlatBufferBuilder& builder, const Index& index) {
    StoredAnnotations stored;
    const auto& [modifiers, links, rules] = index.annotations;
    for (const Modifier& modifier : modifiers) stored.modifiers.push_back(encode_modifier(builder, modifier));
    for (const Link& link : links) stored.links.push_back(encode_link(builder, link));
    for (const MediumRule& rule : rules) stored.rules.push_back(encode_rule(builder, rule));
    const std::string* name = nullptr;
    std::uint32_t sublevel = 0;
    for (const Entity& entity : index.entities) {
        // The entities of one sublevel are consecutive, so its position is looked up once.
        if (name == nullptr || *name != entity.sublevel) sublevel = find_sublevel(index, entity.sublevel);
        name = &entity.sublevel;
        stored.entities.push_back(encode_entity(builder, entity, sublevel));
    }
    return stored;
}

void decode_annotations(PayloadReader& reader, const schema::WorldIndex& root, Index& index) {
    auto& [modifiers, links, rules] = index.annotations;
    for (const schema::IndexModifier* stored : *root.modifiers()) {
        modifiers.push_back({from_schema(*stored->volume()), stored->cost(), reader.text(stored->area()),
                             reader.text(stored->medium())});
    }
    for (const schema::IndexLink* stored : *root.links()) {
        links.push_back({reader.text(stored->name()), from_schema(*stored->from()), from_schema(*stored->to()),
                         reader.text(stored->action()), stored->cost(), reader.text(stored->ability()),
                         stored->one_way(), stored->enabled()});
    }
    for (const schema::IndexMediumRule* stored : *root.medium_rules()) {
        rules.push_back({reader.text(stored->from()), reader.text(stored->to()), reader.text(stored->action()),
                         stored->cost(), reader.text(stored->ability()), stored->one_way()});
    }
    validate(index.annotations);
    for (const schema::IndexEntity* stored : *root.entities())
        index.entities.push_back(decode_entity(reader, *stored, index));
}

}  // namespace nav::detail
