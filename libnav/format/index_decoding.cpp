#include <index_generated.h>

#include <algorithm>
#include <set>

#include "base/message.h"
#include "format/annotations.h"
#include "format/container.h"
#include "format/index.h"
#include "format/payload_reader.h"
#include "format/world_tables.h"
#include "geometry/distance.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

IndexedFile decode_indexed_file(PayloadReader& reader, const schema::IndexFile& file) {
    IndexedFile decoded{reader.text(file.name()), file.bytes(), file.hash()};
    const std::string& name = decoded.name;
    if (name.empty() || name == "." || name == ".." || name.find_first_of("/\\:") != std::string::npos ||
        name.find('\0') != std::string::npos) {
        fail_damaged("{} is not a plain file name", excerpt(name));
    }
    return decoded;
}

std::vector<std::uint32_t> checked_positions(std::vector<std::uint32_t> positions, std::size_t count) {
    for (const std::uint32_t position : positions) {
        if (position >= count) fail_damaged("it refers to a sublevel or agent or piece that it does not have");
    }
    return positions;
}

LevelCheck decode_check(PayloadReader& reader, const schema::IndexCheck& stored, const Index& index) {
    LevelCheck check{.name = reader.text(stored.name()),
                     .from = from_schema(*stored.from()),
                     .to = from_schema(*stored.to()),
                     .connect = stored.connect(),
                     .max_length = stored.max_length(),
                     .agents = checked_positions(reader.list(stored.agents()), index.agents.size()),
                     .load_set = reader.text(stored.load_set()),
                     .filter = reader.text(stored.filter())};
    if (stored.pieces_off() != nullptr)
        check.pieces_off = checked_positions(reader.list(stored.pieces_off()), index.pieces.size());
    const double length = check.max_length.value_or(1);
    if (!is_finite(check.from) || !is_finite(check.to) || check.agents.empty() || !std::isfinite(length) || length <= 0)
        fail_damaged("a check is invalid");
    return check;
}

Filter::Names decode_names(PayloadReader& reader, const schema::IndexTravellerSetting& stored,
                           const std::string& filter) {
    const auto settings = traveller_settings();
    const auto setting = std::ranges::find(settings, stored.name()->string_view(), &TravellerSetting::name);
    if (setting == settings.end() || (setting->single && stored.values()->size() > 1)) {
        fail_damaged("filter {} is invalid", excerpt(filter));
    }
    Filter::Names entry{&*setting};
    for (const schema::IndexName* name : *stored.values()) entry.names.push_back(reader.text(name->text()));
    return entry;
}

void decode_compound_settings(PayloadReader& reader, const schema::IndexFilter& stored, Filter& filter) {
    if (const auto* heights = stored.altitude()) {
        if (heights->size() != 2) fail_damaged("filter {} is invalid", excerpt(filter.name));
        const std::vector<double> band = reader.list(heights);
        validate(filter.altitude.emplace(AltitudeBand{band[0], band[1]}));
    }
    if (stored.medium_costs() == nullptr) return;
    MediumCosts& costs = filter.medium_costs.emplace();
    for (const schema::IndexSetting* entry : *stored.medium_costs())
        costs.push_back({reader.text(entry->name()), entry->value()});
    validate(costs);
}

void decode_filters(PayloadReader& reader, const schema::WorldIndex& root, Index& index) {
    for (const schema::IndexFilter* stored : *root.filters()) {
        Filter& filter = index.filters.emplace_back(Filter{reader.text(stored->name())});
        for (const schema::IndexSetting* entry : *stored->settings()) {
            const PathSetting* setting = find_path_setting(entry->name()->string_view());
            if (setting == nullptr || !setting->allows(entry->value()))
                fail_damaged("filter {} is invalid", excerpt(filter.name));
            filter.values.push_back({setting, entry->value()});
        }
        for (const schema::IndexTravellerSetting* entry : *stored->traveller()) {
            filter.names.push_back(decode_names(reader, *entry, filter.name));
        }
        decode_compound_settings(reader, *stored, filter);
    }
    for (const schema::IndexFilterVolume* stored : *root.filter_volumes()) {
        if (stored->sublevel() >= index.sublevels.size() || stored->filter() >= index.filters.size()) {
            fail_damaged("a volume forces a filter that it does not have");
        }
        index.filter_volumes.push_back({from_schema(*stored->bounds()), stored->sublevel(), stored->filter()});
    }
}

std::vector<AgentProfile> decode_indexed_agents(PayloadReader& reader, const schema::WorldIndex& root) {
    std::vector<AgentProfile> agents;
    std::set<std::string> names;
    for (const schema::Agent* stored : *root.agents()) {
        const AgentProfile& agent = agents.emplace_back(from_schema(*stored));
        if (resolved(agent) != agent) fail_damaged("agent \"{}\" has no voxel size", agent.name);
        if (!names.insert(reader.text(agent.name)).second) fail_damaged("agent \"{}\" occurs twice", agent.name);
    }
    if (agents.empty()) fail_damaged("it has no agent");
    return agents;
}

std::vector<IndexedSublevel> decode_indexed_sublevels(PayloadReader& reader, const schema::WorldIndex& root) {
    std::vector<IndexedSublevel> sublevels;
    std::set<std::string> names;
    for (const schema::IndexSublevel* stored : *root.sublevels()) {
        IndexedSublevel& sublevel = sublevels.emplace_back(IndexedSublevel{reader.text(stored->name()), {}});
        if (!names.insert(sublevel.name).second) fail_damaged("sublevel \"{}\" occurs twice", sublevel.name);
        sublevel.incompatible = checked_positions(reader.list(stored->incompatible()), root.sublevels()->size());
        for (const schema::Extent& extent : reader.list(stored->volumes())) {
            const Bounds& volume = sublevel.volumes.emplace_back(from_schema(extent));
            if (volume.empty() || !std::isfinite(distance(volume.min, volume.max))) {
                fail_damaged("sublevel \"{}\" has an invalid volume", sublevel.name);
            }
        }
    }
    return sublevels;
}

/// Requires each check's `field` to be empty or the name of one of `all`.
template <class Named>
void require_named(const std::vector<LevelCheck>& checks, std::string LevelCheck::*field, const std::vector<Named>& all,
                   std::string_view kind) {
    std::set<std::string_view> names{""};
    for (const Named& named : all) names.insert(named.name);
    for (const LevelCheck& check : checks) {
        if (!names.contains(check.*field)) fail_damaged("it has no {} {} for a check", kind, excerpt(check.*field));
    }
}

/// The index must have its sublevels.
void decode_annotations(PayloadReader& reader, const schema::WorldIndex& root, Index& index) {
    auto& [modifiers, links, rules] = index.annotations;
    for (const schema::IndexModifier* stored : *root.modifiers()) modifiers.push_back(decode_modifier(reader, *stored));
    for (const schema::IndexLink* stored : *root.links()) links.push_back(decode_link(reader, *stored));
    for (const schema::IndexMediumRule* stored : *root.medium_rules()) {
        rules.push_back({reader.text(stored->from()), reader.text(stored->to()), reader.text(stored->action()),
                         stored->cost(), reader.text(stored->ability()), stored->one_way()});
    }
    validate(index.annotations);
    const MeshTable meshes(reader, root.meshes());
    for (const schema::IndexEntity* stored : *root.entities()) {
        if (stored->sublevel() >= index.sublevels.size()) fail_damaged("an entity belongs to no sublevel");
        Entity& entity = index.entities.emplace_back(decode_entity(reader, *stored, meshes));
        entity.sublevel = reader.text(index.sublevels[stored->sublevel()].name);
        entity.id = index.entities.size();
    }
}

std::vector<IndexedPiece> decode_indexed_pieces(PayloadReader& reader, const schema::WorldIndex& root) {
    std::vector<IndexedPiece> pieces;
    if (root.pieces() == nullptr) return pieces;
    for (const schema::IndexPiece* stored : *root.pieces()) {
        const IndexedPiece piece{reader.text(stored->name()), from_schema(*stored->bounds())};
        const bool in_order = piece.name > (pieces.empty() ? "" : pieces.back().name);
        if (!in_order || !is_finite(piece.bounds.min) || !is_finite(piece.bounds.max))
            fail_damaged("piece {} is invalid", excerpt(piece.name));
        pieces.push_back(piece);
    }
    return pieces;
}

Frame decode_frame(const schema::WorldIndex& root) {
    if (!std::isfinite(root.unit_micrometres()) || root.unit_micrometres() <= 0) fail_damaged("its unit is invalid");
    return {root.unit_micrometres(), root.z_up(), root.left_handed()};
}

Index decode_index_payload(const Bytes& payload) {
    PayloadReader reader(payload);
    const auto& root = reader.root<schema::WorldIndex>(schema::VerifyWorldIndexBuffer);

    Index index;
    index.agents = decode_indexed_agents(reader, root);
    index.sublevels = decode_indexed_sublevels(reader, root);
    index.pieces = decode_indexed_pieces(reader, root);
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (const schema::IndexChunk* stored : *root.chunks()) {
        IndexedChunk chunk{stored->sublevel(), stored->agent(), decode_indexed_file(reader, *stored->chunk()), {}};
        if (stored->collision() != nullptr) chunk.collision = decode_indexed_file(reader, *stored->collision());
        if (chunk.sublevel >= index.sublevels.size() || chunk.agent >= index.agents.size()) {
            fail_damaged("{} belongs to no sublevel or agent", chunk.chunk.name);
        }
        const IndexedSublevel& sublevel = index.sublevels[chunk.sublevel];
        if (sublevel.volumes.empty()) fail_damaged("sublevel \"{}\" has a chunk but no volume", sublevel.name);
        if (!pairs.emplace(chunk.sublevel, chunk.agent).second) {
            fail_damaged("sublevel \"{}\" has two chunks for one agent", sublevel.name);
        }
        index.chunks.push_back(std::move(chunk));
    }
    for (const schema::IndexLoadSet* stored : *root.load_sets()) {
        index.load_sets.push_back(
            {reader.text(stored->name()), checked_positions(reader.list(stored->sublevels()), index.sublevels.size())});
    }
    for (const schema::IndexCheck* stored : *root.checks())
        index.checks.push_back(decode_check(reader, *stored, index));
    decode_filters(reader, root, index);
    require_named(index.checks, &LevelCheck::filter, index.filters, "filter");
    require_named(index.checks, &LevelCheck::load_set, index.load_sets, "load set");
    decode_annotations(reader, root, index);
    index.frame = decode_frame(root);
    return index;
}

}  // namespace

Index decode_index(ByteView file, std::string_view name) {
    const Bytes payload = unpack_container(FileKind::index, file, name);
    try {
        return decode_index_payload(payload);
    } catch (const Failure& failure) {
        fail_damaged("{}: damaged: {}; bake again", name, failure.what());
    }
}

}  // namespace nav::detail
