#include <index_generated.h>

#include "format/container.h"
#include "format/index.h"
#include "format/schema_types.h"

// Each string and table is made in a statement of its own, since the order of a call's arguments depends on the
// compiler.

namespace nav::detail {
namespace {

using flatbuffers::FlatBufferBuilder;

/// Returns the offset of `encode(builder, item)` for each item, in order.
template <class Items, class Encode>
auto encode_each(FlatBufferBuilder& builder, const Items& items, const Encode& encode) {
    std::vector<decltype(encode(builder, *items.begin()))> offsets;
    offsets.reserve(items.size());
    for (const auto& item : items) offsets.push_back(encode(builder, item));
    return offsets;
}

auto encode_sublevel(FlatBufferBuilder& builder, const IndexedSublevel& sublevel) {
    const std::vector<schema::Extent> volumes = to_schema(sublevel.volumes);
    return schema::CreateIndexSublevelDirect(builder, sublevel.name.c_str(), &volumes, &sublevel.incompatible);
}

flatbuffers::Offset<schema::IndexFile> encode_indexed_file(FlatBufferBuilder& builder, const IndexedFile& file) {
    if (file.name.empty()) return {};
    return schema::CreateIndexFile(builder, builder.CreateString(file.name), file.bytes, file.hash);
}

auto encode_indexed_chunk(FlatBufferBuilder& builder, const IndexedChunk& chunk) {
    const auto file = encode_indexed_file(builder, chunk.chunk);
    const auto collision = encode_indexed_file(builder, chunk.collision);
    return schema::CreateIndexChunk(builder, chunk.sublevel, chunk.agent, file, collision);
}

auto encode_load_set(FlatBufferBuilder& builder, const LoadSet& set) {
    return schema::CreateIndexLoadSetDirect(builder, set.name.c_str(), &set.sublevels);
}

auto encode_check(FlatBufferBuilder& builder, const LevelCheck& check) {
    const schema::Point from = to_schema(check.from);
    const schema::Point to = to_schema(check.to);
    return schema::CreateIndexCheckDirect(builder, check.name.c_str(), &from, &to, check.connect, check.max_length,
                                          &check.agents, check.load_set.c_str(), check.filter.c_str());
}

auto encode_setting(FlatBufferBuilder& builder, const Filter::Value& entry) {
    return schema::CreateIndexSetting(builder, builder.CreateString(entry.setting->name), entry.value);
}

auto encode_name(FlatBufferBuilder& builder, const std::string& name) {
    return schema::CreateIndexName(builder, builder.CreateString(name));
}

auto encode_traveller_setting(FlatBufferBuilder& builder, const Filter::Names& entry) {
    const auto values = encode_each(builder, entry.names, encode_name);
    const auto name = builder.CreateString(entry.setting->name);
    return schema::CreateIndexTravellerSetting(builder, name, builder.CreateVector(values));
}

auto encode_filter(FlatBufferBuilder& builder, const Filter& filter) {
    const auto settings = encode_each(builder, filter.values, encode_setting);
    const auto traveller = encode_each(builder, filter.names, encode_traveller_setting);
    return schema::CreateIndexFilterDirect(builder, filter.name.c_str(), &settings, &traveller);
}

auto encode_filter_volume(FlatBufferBuilder& builder, const FilterVolume& volume) {
    const schema::Extent bounds = to_schema(volume.bounds);
    return schema::CreateIndexFilterVolume(builder, &bounds, volume.sublevel, volume.filter);
}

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

auto encode_entities(FlatBufferBuilder& builder, const Index& index) {
    std::vector<flatbuffers::Offset<schema::IndexEntity>> entities;
    std::uint32_t sublevel = 0;
    for (const Entity& entity : index.entities) {
        // The entities of one sublevel are consecutive, so its position is looked up once.
        if (entities.empty() || index.sublevels[sublevel].name != entity.sublevel)
            sublevel = find_sublevel(index, entity.sublevel);
        entities.push_back(encode_entity(builder, entity, sublevel));
    }
    return entities;
}

}  // namespace

Bytes encode_index(const Index& index) {
    FlatBufferBuilder builder;
    const auto agents = encode_each(builder, index.agents, encode_agent);
    const auto sublevels = encode_each(builder, index.sublevels, encode_sublevel);
    const auto chunks = encode_each(builder, index.chunks, encode_indexed_chunk);
    const auto load_sets = encode_each(builder, index.load_sets, encode_load_set);
    const auto checks = encode_each(builder, index.checks, encode_check);
    const auto filters = encode_each(builder, index.filters, encode_filter);
    const auto filter_volumes = encode_each(builder, index.filter_volumes, encode_filter_volume);
    const auto modifiers = encode_each(builder, index.annotations.modifiers, encode_modifier);
    const auto links = encode_each(builder, index.annotations.links, encode_link);
    const auto rules = encode_each(builder, index.annotations.rules, encode_rule);
    const auto entities = encode_entities(builder, index);
    schema::FinishWorldIndexBuffer(
        builder, schema::CreateWorldIndexDirect(builder, &agents, &sublevels, &chunks, &load_sets, &checks, &filters,
                                                &filter_volumes, &modifiers, &links, &rules, &entities,
                                                index.frame.unit, index.frame.z_up, index.frame.left_handed));
    return pack_container(FileKind::index, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

}  // namespace nav::detail
