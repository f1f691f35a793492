#include "format/save.h"

#include "format/annotations.h"
#include "format/container.h"
#include "format/world_tables.h"
#include "save_generated.h"

namespace nav::detail {
namespace {

template <class Table>
using StoredList = flatbuffers::Vector<Offset<Table>>;

/// Checks the ids of one list.
class IdCheck {
public:
    explicit IdCheck(std::uint64_t last) : last_(last) {
        if (last > std::uint64_t{1} << 62) fail_damaged("its ids are too large");
    }

    std::uint64_t operator()(std::uint64_t id) {
        if (id == 0 || id > last_ || !seen_.insert(id).second)
            fail_damaged("the id {} is out of range, or occurs twice", id);
        return id;
    }

private:
    std::uint64_t last_;
    std::set<std::uint64_t> seen_;
};

SavedWorld decode_save_payload(ByteView payload) {
    PayloadReader reader(payload);
    const auto& root = reader.root<schema::Save>(schema::VerifySaveBuffer);
    const MeshTable meshes(reader, root.meshes());
    const auto names = [&](const StoredList<schema::IndexName>* stored) {
        std::set<std::string> all;
        for (const schema::IndexName* name : *stored) all.insert(reader.text(name->text()));
        return all;
    };
    const auto entities = [&](const StoredList<schema::SavedEntity>* stored) {
        std::vector<Entity> all;
        IdCheck checked(root.last_entity());
        for (const schema::SavedEntity* one : *stored) {
            Entity& entity = all.emplace_back(decode_entity(reader, *one->entity(), meshes));
            entity.sublevel = reader.text(one->sublevel());
            entity.id = checked(one->id());
            entity.holder = one->holder();
        }
        return all;
    };
    const auto modifiers = [&](const StoredList<schema::SavedModifier>* stored) {
        std::vector<ListedModifier> all;
        IdCheck checked(root.last_modifier());
        for (const schema::SavedModifier* one : *stored)
            all.push_back({decode_modifier(reader, *one->modifier()), checked(one->id())});
        return all;
    };
    const auto links = [&](const StoredList<schema::IndexLink>* stored) {
        Annotations all;
        for (const schema::IndexLink* one : *stored) all.links.push_back(decode_link(reader, *one));
        validate(all);
        return all.links;
    };

    SavedWorld saved{.loaded = names(root.loaded()),
                     .unloaded = names(root.unloaded()),
                     .last_ids = {root.last_obstacle(), root.last_entity(), root.last_modifier()},
                     .absent_pieces = names(root.absent_pieces()),
                     .baked_entities = entities(root.baked_entities()),
                     .entities = entities(root.entities()),
                     .removed_entities = reader.list(root.removed_entities()),
                     .baked_modifiers = modifiers(root.baked_modifiers()),
                     .modifiers = modifiers(root.modifiers()),
                     .baked_links = links(root.baked_links()),
                     .links = links(root.links()),
                     .disabled_links = names(root.disabled_links())};
    IdCheck checked(root.last_obstacle());
    for (const schema::SavedObstacle* one : *root.obstacles())
        saved.obstacles.emplace(checked(one->id()), decode_obstacle(*one->obstacle(), meshes));
    return saved;
}

}  // namespace

Bytes encode_save(const SavedWorld& saved) {
    FlatBufferBuilder builder;
    MeshTable mesh_table;
    const auto saved_obstacle = [&](FlatBufferBuilder& into, const auto& entry) {
        return schema::CreateSavedObstacle(into, entry.first, encode_obstacle(into, entry.second, mesh_table));
    };
    const auto saved_entity = [&](FlatBufferBuilder& into, const Entity& entity) {
        const auto stored = encode_entity(into, entity, 0, mesh_table);
        return schema::CreateSavedEntity(into, entity.id, entity.holder, into.CreateString(entity.sublevel), stored);
    };
    const auto saved_modifier = [](FlatBufferBuilder& into, const ListedModifier& listed) {
        return schema::CreateSavedModifier(into, listed.id, encode_modifier(into, listed.modifier));
    };

    const auto loaded = encode_each(builder, saved.loaded, encode_name);
    const auto unloaded = encode_each(builder, saved.unloaded, encode_name);
    const auto obstacles = encode_each(builder, saved.obstacles, saved_obstacle);
    const auto absent = encode_each(builder, saved.absent_pieces, encode_name);
    const auto baked_entities = encode_each(builder, saved.baked_entities, saved_entity);
    const auto entities = encode_each(builder, saved.entities, saved_entity);
    const auto baked_modifiers = encode_each(builder, saved.baked_modifiers, saved_modifier);
    const auto modifiers = encode_each(builder, saved.modifiers, saved_modifier);
    const auto baked_links = encode_each(builder, saved.baked_links, encode_link);
    const auto links = encode_each(builder, saved.links, encode_link);
    const auto disabled = encode_each(builder, saved.disabled_links, encode_name);
    const auto meshes = mesh_table.encode(builder);
    const LastIds& last = saved.last_ids;
    schema::FinishSaveBuffer(
        builder,
        schema::CreateSaveDirect(builder, &loaded, &unloaded, last.obstacle, last.entity, last.modifier, &meshes,
                                 &obstacles, &absent, &baked_entities, &entities, &saved.removed_entities,
                                 &baked_modifiers, &modifiers, &baked_links, &links, &disabled));
    return pack_container(FileKind::save, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

SavedWorld decode_save(ByteView bytes) {
    const Bytes payload = unpack_container(FileKind::save, bytes, "the save");
    try {
        return decode_save_payload(payload);
    } catch (const Failure& failure) {
        fail_damaged("the save: damaged: {}", failure.what());
    }
}

}  // namespace nav::detail
