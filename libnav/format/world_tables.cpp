// Each string and table is made in a statement of its own, since the order of a call's arguments depends on the
// compiler.
#include "format/world_tables.h"

#include <algorithm>

#include "base/message.h"
#include "format/annotations.h"
#include "format/container.h"

namespace nav::detail {
namespace {

constexpr bool is_stored_as(Obstacle::Shape shape, schema::ObstacleShape stored) {
    return static_cast<Obstacle::Shape>(stored) == shape;
}

static_assert(is_stored_as(Obstacle::Shape::box, schema::ObstacleShape::Box) &&
              is_stored_as(Obstacle::Shape::sphere, schema::ObstacleShape::Sphere) &&
              is_stored_as(Obstacle::Shape::voxel, schema::ObstacleShape::Voxel) &&
              is_stored_as(Obstacle::Shape::capsule, schema::ObstacleShape::Capsule) &&
              is_stored_as(Obstacle::Shape::mesh, schema::ObstacleShape::Mesh));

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

PropertyValue decode_property(PayloadReader& reader, const schema::IndexProperty& stored) {
    if (stored.kind() == schema::PropertyKind::Flag) return stored.number() != 0;
    if (stored.kind() == schema::PropertyKind::Number) return stored.number();
    if (stored.text() != nullptr && stored.kind() == schema::PropertyKind::Text) return reader.text(stored.text());
    if (stored.text() != nullptr && stored.kind() == schema::PropertyKind::Json)
        return JsonText{reader.text(stored.text())};
    fail_damaged("the property {} has no value of a known kind", excerpt(stored.name()->string_view()));
}

}  // namespace

Offset<schema::IndexName> encode_name(FlatBufferBuilder& builder, const std::string& name) {
    return schema::CreateIndexName(builder, builder.CreateString(name));
}

Offset<schema::IndexModifier> encode_modifier(FlatBufferBuilder& builder, const Modifier& modifier) {
    const schema::Extent volume = to_schema(modifier.volume);
    const auto area = builder.CreateString(modifier.area);
    const auto medium = builder.CreateString(modifier.medium);
    return schema::CreateIndexModifier(builder, &volume, modifier.cost, area, medium, modifier.whole_body);
}

Offset<schema::IndexLink> encode_link(FlatBufferBuilder& builder, const Link& link) {
    const schema::Point from = to_schema(link.from);
    const schema::Point to = to_schema(link.to);
    const auto name = builder.CreateString(link.name);
    const auto action = builder.CreateString(link.action);
    const auto ability = builder.CreateString(link.ability);
    return schema::CreateIndexLink(builder, name, &from, &to, action, link.cost, ability, link.one_way, link.enabled);
}

MeshTable::MeshTable(PayloadReader& reader, const flatbuffers::Vector<Offset<schema::IndexMesh>>* stored) {
    if (stored == nullptr) return;
    for (const schema::IndexMesh* mesh : *stored) {
        const std::vector<schema::Point> corners = reader.list(mesh->corners());
        if (corners.size() % 3 != 0) fail_damaged("a mesh ends within a triangle");
        std::vector<Triangle> triangles;
        for (std::size_t i = 0; i < corners.size(); i += 3)
            triangles.push_back({from_schema(corners[i]), from_schema(corners[i + 1]), from_schema(corners[i + 2])});
        meshes_.emplace_back(std::move(triangles), reader.text(mesh->name()));
    }
}

std::uint32_t MeshTable::position_of(const ObstacleMesh& mesh) {
    const auto position = static_cast<std::uint32_t>(std::ranges::find(meshes_, mesh) - meshes_.begin());
    if (position == meshes_.size()) meshes_.push_back(mesh);
    return position;
}

const ObstacleMesh& MeshTable::at(std::uint32_t position) const {
    if (position >= meshes_.size()) fail_damaged("an obstacle has a mesh that is not there");
    return meshes_[position];
}

std::vector<Offset<schema::IndexMesh>> MeshTable::encode(FlatBufferBuilder& builder) const {
    return encode_each(builder, meshes_, [](FlatBufferBuilder& into, const ObstacleMesh& mesh) {
        std::vector<schema::Point> corners;
        for (const auto& [a, b, c] : mesh.triangles())
            corners.insert(corners.end(), {to_schema(a), to_schema(b), to_schema(c)});
        // FlatBuffers aborts on a buffer of 2 GiB.
        if (into.GetSize() > container_payload_limit)
            fail(ErrorCode::limit_exceeded, "the obstacles' meshes are too large for one file");
        const auto name = into.CreateString(mesh.name());
        return schema::CreateIndexMesh(into, name, into.CreateVectorOfStructs(corners));
    });
}

Offset<schema::IndexObstacle> encode_obstacle(FlatBufferBuilder& builder, const Obstacle& obstacle, MeshTable& meshes) {
    const schema::Extent bounds = to_schema(obstacle.bounds);
    const schema::Point rotation = to_schema(obstacle.rotation.xyz);
    const schema::Point end = to_schema(obstacle.end);
    const schema::Point scale = to_schema(obstacle.scale);
    const bool is_mesh = obstacle.shape == Obstacle::Shape::mesh;
    return schema::CreateIndexObstacle(builder, static_cast<schema::ObstacleShape>(obstacle.shape), &bounds,
                                       obstacle.radius, obstacle.rotation.xyz != Vec3{} ? &rotation : nullptr,
                                       obstacle.rotation.w, obstacle.end != Vec3{} ? &end : nullptr,
                                       is_mesh ? &scale : nullptr, is_mesh ? meshes.position_of(obstacle.mesh) : 0);
}

Offset<schema::IndexEntity> encode_entity(FlatBufferBuilder& builder, const Entity& entity, std::uint32_t sublevel,
                                          MeshTable& meshes) {
    std::vector<Offset<schema::IndexProperty>> properties;
    properties.reserve(entity.properties.size());
    for (const auto& [name, value] : entity.properties) properties.push_back(encode_property(builder, name, value));
    const auto obstacle =
        entity.obstacle ? encode_obstacle(builder, *entity.obstacle, meshes) : Offset<schema::IndexObstacle>();
    const schema::Point at = to_schema(entity.at);
    return schema::CreateIndexEntityDirect(builder, &at, sublevel, &properties, obstacle);
}

Modifier decode_modifier(PayloadReader& reader, const schema::IndexModifier& stored) {
    Modifier modifier{from_schema(*stored.volume()), stored.cost(), reader.text(stored.area()),
                      reader.text(stored.medium()), stored.whole_body()};
    validate(modifier);
    return modifier;
}

Link decode_link(PayloadReader& reader, const schema::IndexLink& stored) {
    Link link{reader.text(stored.name()),
              from_schema(*stored.from()),
              from_schema(*stored.to()),
              reader.text(stored.action()),
              stored.cost(),
              reader.text(stored.ability()),
              stored.one_way(),
              stored.enabled()};
    validate(link);
    return link;
}

Obstacle decode_obstacle(const schema::IndexObstacle& stored, const MeshTable& meshes) {
    Obstacle obstacle{static_cast<Obstacle::Shape>(stored.shape()),
                      from_schema(*stored.bounds()),
                      stored.radius(),
                      {.w = stored.rotation_w()}};
    if (stored.rotation() != nullptr) obstacle.rotation.xyz = from_schema(*stored.rotation());
    if (stored.end() != nullptr) obstacle.end = from_schema(*stored.end());
    if (stored.scale() != nullptr) obstacle.scale = from_schema(*stored.scale());
    if (obstacle.shape == Obstacle::Shape::mesh) obstacle.mesh = meshes.at(stored.mesh());
    validate(obstacle);
    return obstacle;
}

Entity decode_entity(PayloadReader& reader, const schema::IndexEntity& stored, const MeshTable& meshes) {
    Entity entity{.at = from_schema(*stored.at())};
    for (const schema::IndexProperty* property : *stored.properties()) {
        if (!entity.properties.emplace(reader.text(property->name()), decode_property(reader, *property)).second) {
            fail_damaged("the property {} occurs twice", excerpt(property->name()->string_view()));
        }
    }
    if (stored.obstacle() != nullptr) entity.obstacle = decode_obstacle(*stored.obstacle(), meshes);
    validate(entity);
    return entity;
}

}  // namespace nav::detail
