// The tables that an index and a save have in common. Decoding validates, and throws `Failure` with the cause alone.
#pragma once

#include "format/payload_reader.h"
#include "index_generated.h"
#include "nav/edit.h"

namespace nav::detail {

using flatbuffers::FlatBufferBuilder;
using flatbuffers::Offset;

/// Returns the offset of `encode(builder, item)` for each item, in order.
template <class Items, class Encode>
auto encode_each(FlatBufferBuilder& builder, const Items& items, const Encode& encode) {
    std::vector<decltype(encode(builder, *items.begin()))> offsets;
    offsets.reserve(items.size());
    for (const auto& item : items) offsets.push_back(encode(builder, item));
    return offsets;
}

Offset<schema::IndexName> encode_name(FlatBufferBuilder& builder, const std::string& name);
Offset<schema::IndexModifier> encode_modifier(FlatBufferBuilder& builder, const Modifier& modifier);
Offset<schema::IndexLink> encode_link(FlatBufferBuilder& builder, const Link& link);

/// The meshes of one file's obstacles, each once.
class MeshTable {
public:
    MeshTable() = default;
    /// `stored` may be null.
    MeshTable(PayloadReader& reader, const flatbuffers::Vector<Offset<schema::IndexMesh>>* stored);

    std::uint32_t position_of(const ObstacleMesh& mesh);
    [[nodiscard]] const ObstacleMesh& at(std::uint32_t position) const;
    std::vector<Offset<schema::IndexMesh>> encode(FlatBufferBuilder& builder) const;

private:
    std::vector<ObstacleMesh> meshes_;
};

Offset<schema::IndexObstacle> encode_obstacle(FlatBufferBuilder& builder, const Obstacle& obstacle, MeshTable& meshes);
Offset<schema::IndexEntity> encode_entity(FlatBufferBuilder& builder, const Entity& entity, std::uint32_t sublevel,
                                          MeshTable& meshes);

Modifier decode_modifier(PayloadReader& reader, const schema::IndexModifier& stored);
Link decode_link(PayloadReader& reader, const schema::IndexLink& stored);
Obstacle decode_obstacle(const schema::IndexObstacle& stored, const MeshTable& meshes);
/// The caller fills in the sublevel and the id.
Entity decode_entity(PayloadReader& reader, const schema::IndexEntity& stored, const MeshTable& meshes);

}  // namespace nav::detail
