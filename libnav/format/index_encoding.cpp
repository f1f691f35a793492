#include <index_generated.h>

#include "format/container.h"
#include "format/index.h"
#include "format/index_annotations.h"
#include "format/schema_types.h"

namespace nav::detail {
namespace {

flatbuffers::Offset<schema::IndexFile> encode_indexed_file(flatbuffers::FlatBufferBuilder& builder,
                                                           const IndexedFile& file) {
    if (file.name.empty()) return {};
    return schema::CreateIndexFile(builder, builder.CreateString(file.name), file.bytes, file.hash);
}

flatbuffers::Offset<schema::IndexCheck> encode_check(flatbuffers::FlatBufferBuilder& builder, const LevelCheck& check) {
    const schema::Point from = to_schema(check.from);
    const schema::Point to = to_schema(check.to);
    return schema::CreateIndexCheckDirect(builder, check.name.c_str(), &from, &to, check.connect, check.max_length,
                                          &check.agents, check.load_set.c_str(), check.filter.c_str());
}

flatbuffers::Offset<schema::IndexFilter> encode_filter(flatbuffers::FlatBufferBuilder& builder, const Filter& filter) {
    std::vector<flatbuffers::Offset<schema::IndexSetting>> settings;
    settings.reserve(filter.values.size());
    for (const auto& [setting, value] : filter.values) {
        settings.push_back(schema::CreateIndexSetting(builder, builder.CreateString(setting->name), value));
    }
    std::vector<flatbuffers::Offset<schema::IndexTravellerSetting>> traveller;
    for (const auto& [setting, names] : filter.names) {
        std::vector<flatbuffers::Offset<schema::IndexName>> values;
        values.reserve(names.size());
        for (const std::string& name : names)
            values.push_back(schema::CreateIndexName(builder, builder.CreateString(name)));
        const auto name = builder.CreateString(setting->name);
        traveller.push_back(schema::CreateIndexTravellerSetting(builder, name, builder.CreateVector(values)));
    }
    return schema::CreateIndexFilterDirect(builder, filter.name.c_str(), &settings, &traveller);
}

}  // namespace

Bytes encode_index(const Index& index) {
    // Each table is built in a statement of its own, since the order of a call's arguments depends on the compiler.
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<schema::Agent>> agents;
    agents.reserve(index.agents.size());
    for (const AgentProfile& agent : index.agents) agents.push_back(to_schema(builder, agent));

    std::vector<flatbuffers::Offset<schema::IndexSublevel>> sublevels;
    for (const IndexedSublevel& sublevel : index.sublevels) {
        std::vector<schema::Extent> volumes;
        volumes.reserve(sublevel.volumes.size());
        for (const Bounds& volume : sublevel.volumes) volumes.push_back(to_schema(volume));
        sublevels.push_back(
            schema::CreateIndexSublevelDirect(builder, sublevel.name.c_str(), &volumes, &sublevel.incompatible));
    }

    std::vector<flatbuffers::Offset<schema::IndexChunk>> chunks;
    for (const IndexedChunk& chunk : index.chunks) {
        const auto file = encode_indexed_file(builder, chunk.chunk);
        const auto collision = encode_indexed_file(builder, chunk.collision);
        chunks.push_back(schema::CreateIndexChunk(builder, chunk.sublevel, chunk.agent, file, collision));
    }

    std::vector<flatbuffers::Offset<schema::IndexLoadSet>> load_sets;
    load_sets.reserve(index.load_sets.size());
    for (const LoadSet& set : index.load_sets) {
        load_sets.push_back(schema::CreateIndexLoadSetDirect(builder, set.name.c_str(), &set.sublevels));
    }

    std::vector<flatbuffers::Offset<schema::IndexCheck>> checks;
    checks.reserve(index.checks.size());
    for (const LevelCheck& check : index.checks) checks.push_back(encode_check(builder, check));

    std::vector<flatbuffers::Offset<schema::IndexFilter>> filters;
    filters.reserve(index.filters.size());
    for (const Filter& filter : index.filters) filters.push_back(encode_filter(builder, filter));

    std::vector<flatbuffers::Offset<schema::IndexFilterVolume>> filter_volumes;
    for (const FilterVolume& volume : index.filter_volumes) {
        const schema::Extent bounds = to_schema(volume.bounds);
        filter_volumes.push_back(schema::CreateIndexFilterVolume(builder, &bounds, volume.sublevel, volume.filter));
    }

    const StoredAnnotations more = encode_annotations(builder, index);
    schema::FinishWorldIndexBuffer(
        builder,
        schema::CreateWorldIndexDirect(builder, &agents, &sublevels, &chunks, &load_sets, &checks, &filters,
                                       &filter_volumes, &more.modifiers, &more.links, &more.rules, &more.entities,
                                       index.frame.unit, index.frame.z_up, index.frame.left_handed));
    return pack_container(FileKind::index, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

}  // namespace nav::detail
