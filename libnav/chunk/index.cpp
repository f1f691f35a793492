#include "chunk/index.h"

#include <index_generated.h>

#include <algorithm>
#include <set>

#include "chunk/container.h"
#include "chunk/index_annotations.h"
#include "chunk/schema_types.h"
#include "core/distance.h"
#include "core/failure.h"
#include "core/paths.h"
#include "core/profile.h"
#include "core/system.h"
#include "core/text.h"

namespace nav::detail {
namespace {

flatbuffers::Offset<schema::IndexFile> encode_indexed_file(flatbuffers::FlatBufferBuilder& builder,
                                                           const IndexedFile& file) {
    if (file.name.empty()) return {};
    return schema::CreateIndexFile(builder, builder.CreateString(file.name), file.bytes, file.hash);
}

IndexedFile decode_indexed_file(const schema::IndexFile& file) {
    IndexedFile decoded{file.name()->str(), file.bytes(), file.hash()};
    const std::string& name = decoded.name;
    if (name.empty() || name == "." || name == ".." || name.find_first_of("/\\:") != std::string::npos ||
        name.find('\0') != std::string::npos) {
        fail("\"{}\" is not a plain file name", name);
    }
    return decoded;
}

std::vector<std::uint32_t> decode_positions(const flatbuffers::Vector<std::uint32_t>& stored, std::size_t count) {
    std::vector<std::uint32_t> positions = copy_of(stored);
    for (const std::uint32_t position : positions) {
        if (position >= count) fail("it refers to a sublevel or agent that it does not have");
    }
    return positions;
}

flatbuffers::Offset<schema::IndexCheck> encode_check(flatbuffers::FlatBufferBuilder& builder, const LevelCheck& check) {
    const schema::Point from = to_schema(check.from);
    const schema::Point to = to_schema(check.to);
    return schema::CreateIndexCheckDirect(builder, check.name.c_str(), &from, &to, check.connect,
                                          check.max_length.value_or(0), &check.agents, check.load_set.c_str(),
                                          check.filter.c_str());
}

LevelCheck decode_check(const schema::IndexCheck& stored, std::size_t agent_count) {
    LevelCheck check{.name = stored.name()->str(),
                     .from = from_schema(*stored.from()),
                     .to = from_schema(*stored.to()),
                     .connect = stored.connect(),
                     .agents = decode_positions(*stored.agents(), agent_count),
                     .load_set = stored.load_set()->str(),
                     .filter = flatbuffers::GetString(stored.filter())};
    if (stored.max_length() > 0) check.max_length = stored.max_length();
    if (!is_finite(check.from) || !is_finite(check.to) || check.agents.empty()) fail("a check is invalid");
    return check;
}

flatbuffers::Offset<schema::IndexFilter> encode_filter(flatbuffers::FlatBufferBuilder& builder, const Filter& filter) {
    std::vector<flatbuffers::Offset<schema::IndexSetting>> settings;
    settings.reserve(filter.values.size());
    for (const auto& [setting, value] : filter.values) {
        settings.push_back(schema::CreateIndexSetting(builder, builder.CreateString(setting->name), value));
    }
    std::vector<flatbuffers::Offset<schema::IndexNames>> traveller;
    for (const auto& [setting, names] : filter.names) {
        const auto name = builder.CreateString(setting->name);
        traveller.push_back(schema::CreateIndexNames(builder, name, builder.CreateVectorOfStrings(names)));
    }
    return schema::CreateIndexFilterDirect(builder, filter.name.c_str(), &settings, &traveller);
}

Filter::Names decode_names(const schema::IndexNames& stored, const std::string& filter) {
    const auto settings = traveller_settings();
    const auto setting = std::ranges::find(settings, stored.name()->string_view(), &TravellerSetting::name);
    if (setting == settings.end() || (setting->single && stored.names()->size() > 1)) {
        fail("filter {} is invalid", excerpt(filter));
    }
    Filter::Names entry{&*setting};
    for (const flatbuffers::String* name : *stored.names()) entry.names.push_back(name->str());
    return entry;
}

void decode_filters(const schema::WorldIndex& root, Index& index) {
    for (const schema::IndexFilter* stored : *root.filters()) {
        Filter& filter = index.filters.emplace_back(Filter{stored->name()->str()});
        for (const schema::IndexSetting* entry : *stored->settings()) {
            const PathSetting* setting = find_path_setting(entry->name()->string_view());
            if (setting == nullptr || !setting->allows(entry->value()))
                fail("filter {} is invalid", excerpt(filter.name));
            filter.values.push_back({setting, entry->value()});
        }
        for (const schema::IndexNames* entry : tables_of(stored->traveller())) {
            filter.names.push_back(decode_names(*entry, filter.name));
        }
    }
    for (const schema::IndexFilterVolume* stored : *root.filter_volumes()) {
        if (stored->sublevel() >= index.sublevels.size() || stored->filter() >= index.filters.size()) {
            fail("a volume forces a filter that it does not have");
        }
        index.filter_volumes.push_back({from_schema(*stored->bounds()), stored->sublevel(), stored->filter()});
    }
}

template <class Named>
const Named& find_named(const std::vector<Named>& all, std::string_view name, std::string_view kind) {
    std::vector<std::string_view> names;
    for (const Named& named : all) {
        if (named.name == name) return named;
        names.emplace_back(named.name);
    }
    fail("the world has no {} {}{}", kind, excerpt(name), did_you_mean(name, names));
}

std::vector<AgentProfile> decode_indexed_agents(const schema::WorldIndex& root) {
    std::vector<AgentProfile> agents;
    std::set<std::string> names;
    for (const schema::Agent* stored : *root.agents()) {
        const AgentProfile& agent = agents.emplace_back(from_schema(*stored));
        if (resolved(agent) != agent) fail("agent \"{}\" has no voxel size", agent.name);
        if (!names.insert(agent.name).second) fail("agent \"{}\" occurs twice", agent.name);
    }
    if (agents.empty()) fail("it has no agent");
    return agents;
}

std::vector<IndexedSublevel> decode_indexed_sublevels(const schema::WorldIndex& root) {
    std::vector<IndexedSublevel> sublevels;
    std::set<std::string> names;
    for (const schema::IndexSublevel* stored : *root.sublevels()) {
        IndexedSublevel& sublevel = sublevels.emplace_back(IndexedSublevel{stored->name()->str(), {}});
        if (!names.insert(sublevel.name).second) fail("sublevel \"{}\" occurs twice", sublevel.name);
        sublevel.incompatible = decode_positions(*stored->incompatible(), root.sublevels()->size());
        for (const schema::Extent& extent : copy_of(*stored->volumes())) {
            const Bounds& volume = sublevel.volumes.emplace_back(from_schema(extent));
            if (volume.empty() || !std::isfinite(distance(volume.min, volume.max))) {
                fail("sublevel \"{}\" has an invalid volume", sublevel.name);
            }
        }
    }
    return sublevels;
}

Frame decode_frame(const schema::WorldIndex& root) {
    if (std::isnan(root.unit_micrometres()) || root.unit_micrometres() <= 0) fail("its unit is invalid");
    return {root.unit_micrometres(), root.z_up(), root.left_handed()};
}

Index decode_index_payload(const Bytes& payload) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(payload.data());
    // The usual limit of a million tables is too few for the properties of a large world's entities.
    flatbuffers::Verifier verifier(data, payload.size(), 64, static_cast<flatbuffers::uoffset_t>(payload.size()));
    if (!schema::VerifyWorldIndexBuffer(verifier)) fail("its structure is invalid");
    const schema::WorldIndex& root = *schema::GetWorldIndex(data);

    Index index;
    index.agents = decode_indexed_agents(root);
    index.sublevels = decode_indexed_sublevels(root);
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (const schema::IndexChunk* stored : *root.chunks()) {
        IndexedChunk chunk{stored->sublevel(), stored->agent(), decode_indexed_file(*stored->chunk()), {}};
        if (stored->collision() != nullptr) chunk.collision = decode_indexed_file(*stored->collision());
        if (chunk.sublevel >= index.sublevels.size() || chunk.agent >= index.agents.size()) {
            fail("{} belongs to no sublevel or agent", chunk.chunk.name);
        }
        const IndexedSublevel& sublevel = index.sublevels[chunk.sublevel];
        if (sublevel.volumes.empty()) fail("sublevel \"{}\" has a chunk but no volume", sublevel.name);
        if (!pairs.emplace(chunk.sublevel, chunk.agent).second) {
            fail("sublevel \"{}\" has two chunks for one agent", sublevel.name);
        }
        index.chunks.push_back(std::move(chunk));
    }
    for (const schema::IndexLoadSet* stored : *root.load_sets()) {
        index.load_sets.push_back(
            {stored->name()->str(), decode_positions(*stored->sublevels(), index.sublevels.size())});
    }
    for (const schema::IndexCheck* stored : *root.checks())
        index.checks.push_back(decode_check(*stored, index.agents.size()));
    decode_filters(root, index);
    for (const LevelCheck& check : index.checks) {
        if (!check.filter.empty()) find_filter(index, check.filter);
    }
    decode_annotations(root, index);
    index.frame = decode_frame(root);
    return index;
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
    builder.Finish(schema::CreateWorldIndexDirect(
        builder, &agents, &sublevels, &chunks, &load_sets, &checks, &filters, &filter_volumes, &more.modifiers,
        &more.links, &more.rules, &more.entities, index.frame.unit, index.frame.z_up, index.frame.left_handed));
    return pack_container(FileKind::index, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

Index decode_index(ByteView file, std::string_view name) {
    const Bytes payload = unpack_container(FileKind::index, file, name);
    try {
        return decode_index_payload(payload);
    } catch (const Failure& failure) {
        fail("{}: damaged: {}; bake again", name, failure.what());
    }
}

Index read_index(const std::filesystem::path& folder) {
    const std::filesystem::path file = folder / index_file_name;
    if (path_kind(file) == PathKind::missing) {
        switch (path_kind(folder)) {
            case PathKind::missing:
                fail("{}: no such folder; give the folder that `navbake -o` wrote", utf8_of(folder));
            case PathKind::file:
                fail("{}: is a file; give the folder that `navbake -o` wrote", utf8_of(folder));
            case PathKind::folder:
                fail("{}: not a baked world: it has no {}; run navbake first", utf8_of(folder), index_file_name);
        }
    }
    return decode_index(read_file(file), utf8_of(file));
}

std::uint32_t find_agent(const Index& index, std::string_view name) {
    if (name.empty() && index.agents.size() == 1) return 0;
    std::string choices;
    for (std::uint32_t i = 0; i < index.agents.size(); ++i) {
        if (!name.empty() && index.agents[i].name == name) return i;
        choices += fmt::format("{}\"{}\"", i == 0 ? "" : ", ", index.agents[i].name);
    }
    if (name.empty()) fail("the world has several agents; choose one of {}", choices);
    fail("the world has no agent \"{}\"; it has {}", name, choices);
}

std::uint32_t find_sublevel(const Index& index, std::string_view name) {
    return static_cast<std::uint32_t>(&find_named(index.sublevels, name, "sublevel") - index.sublevels.data());
}

const Filter& find_filter(const Index& index, std::string_view name) {
    return find_named(index.filters, name, "filter");
}

std::size_t find_link(const Index& index, std::string_view name) {
    const std::vector<Link>& links = index.annotations.links;
    return static_cast<std::size_t>(&find_named(links, name, "link") - links.data());
}

std::vector<std::string> load_set_members(const Index& index, std::string_view name) {
    std::vector<std::string> members;
    for (const std::uint32_t position : find_named(index.load_sets, name, "load set").sublevels) {
        members.push_back(index.sublevels[position].name);
    }
    return members;
}

}  // namespace nav::detail
