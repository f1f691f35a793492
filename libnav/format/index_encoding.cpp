#include <index_generated.h>

#include "format/container.h"
#include "format/index.h"
#include "format/schema_types.h"
#include "format/world_tables.h"

// Each string and table is made in a statement of its own, since the order of a call's arguments depends on the
// compiler.

namespace nav::detail {
namespace {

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
                                          &check.agents, check.load_set.c_str(), check.filter.c_str(),
                                          check.pieces_off.empty() ? nullptr : &check.pieces_off);
}

auto encode_setting(FlatBufferBuilder& builder, const Filter::Value& entry) {
    return schema::CreateIndexSetting(builder, builder.CreateString(entry.setting->name), entry.value);
}

auto encode_traveller_setting(FlatBufferBuilder& builder, const Filter::Names& entry) {
    const auto values = encode_each(builder, entry.names, encode_name);
    const auto name = builder.CreateString(entry.setting->name);
    return schema::CreateIndexTravellerSetting(builder, name, builder.CreateVector(values));
}

auto encode_filter(FlatBufferBuilder& builder, const Filter& filter) {
    const auto settings = encode_each(builder, filter.values, encode_setting);
    const auto traveller = encode_each(builder, filter.names, encode_traveller_setting);
    std::vector<double> altitude;
    if (filter.altitude) altitude = {filter.altitude->min, filter.altitude->max};
    std::vector<flatbuffers::Offset<schema::IndexSetting>> costs;
    for (const auto& [medium, cost] : filter.medium_costs.value_or(MediumCosts()))
        costs.push_back(schema::CreateIndexSetting(builder, builder.CreateString(medium), cost));
    return schema::CreateIndexFilterDirect(builder, filter.name.c_str(), &settings, &traveller,
                                           filter.altitude ? &altitude : nullptr,
                                           filter.medium_costs ? &costs : nullptr);
}

auto encode_filter_volume(FlatBufferBuilder& builder, const FilterVolume& volume) {
    const schema::Extent bounds = to_schema(volume.bounds);
    return schema::CreateIndexFilterVolume(builder, &bounds, volume.sublevel, volume.filter);
}

auto encode_rule(FlatBufferBuilder& builder, const MediumRule& rule) {
    const auto from = builder.CreateString(rule.from);
    const auto to = builder.CreateString(rule.to);
    const auto action = builder.CreateString(rule.action);
    const auto ability = builder.CreateString(rule.ability);
    return schema::CreateIndexMediumRule(builder, from, to, action, rule.cost, ability, rule.one_way);
}

auto encode_piece(FlatBufferBuilder& builder, const IndexedPiece& piece) {
    const schema::Extent bounds = to_schema(piece.bounds);
    return schema::CreateIndexPiece(builder, builder.CreateString(piece.name), &bounds);
}

auto encode_entities(FlatBufferBuilder& builder, const Index& index, MeshTable& meshes) {
    std::vector<flatbuffers::Offset<schema::IndexEntity>> entities;
    std::uint32_t sublevel = 0;
    for (const Entity& entity : index.entities) {
        // The entities of one sublevel are consecutive, so its position is looked up once.
        if (entities.empty() || index.sublevels[sublevel].name != entity.sublevel)
            sublevel = find_sublevel(index, entity.sublevel);
        entities.push_back(encode_entity(builder, entity, sublevel, meshes));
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
    MeshTable mesh_table;
    const auto entities = encode_entities(builder, index, mesh_table);
    const auto meshes = mesh_table.encode(builder);
    const auto pieces = encode_each(builder, index.pieces, encode_piece);
    schema::FinishWorldIndexBuffer(
        builder, schema::CreateWorldIndexDirect(
                     builder, &agents, &sublevels, &chunks, &load_sets, &checks, &filters, &filter_volumes, &modifiers,
                     &links, &rules, &entities, index.frame.unit, index.frame.z_up, index.frame.left_handed,
                     meshes.empty() ? nullptr : &meshes, pieces.empty() ? nullptr : &pieces));
    return pack_container(FileKind::index, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

}  // namespace nav::detail
