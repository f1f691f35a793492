#pragma once

#include <common_generated.h>

#include <cstring>
#include <type_traits>
#include <vector>

#include "nav/geometry.h"
#include "nav/profile.h"

// Conversions to and from the types of schemas/common.fbs. Nothing here validates.

namespace nav::detail {

inline schema::Point to_schema(const Vec3& p) {
    return {p.x, p.y, p.z};
}
inline schema::Extent to_schema(const Bounds& b) {
    return {to_schema(b.min), to_schema(b.max)};
}
inline std::vector<schema::Extent> to_schema(const std::vector<Bounds>& volumes) {
    std::vector<schema::Extent> extents;
    extents.reserve(volumes.size());
    for (const Bounds& volume : volumes) extents.push_back(to_schema(volume));
    return extents;
}
inline flatbuffers::Offset<schema::Agent> encode_agent(flatbuffers::FlatBufferBuilder& builder, const AgentProfile& a) {
    flatbuffers::Offset<schema::Walking> walk;
    if (const auto& w = a.walk)
        walk =
            schema::CreateWalking(builder, w->height, w->step, w->slope, w->drop, w->jump, w->flies, w->swims, w->z_up);
    return schema::CreateAgent(builder, builder.CreateString(a.name), a.radius, a.clearance, a.voxel_size, walk);
}

inline Vec3 from_schema(const schema::Point& p) {
    return {p.x(), p.y(), p.z()};
}
inline Bounds from_schema(const schema::Extent& e) {
    return {from_schema(e.min()), from_schema(e.max())};
}
inline AgentProfile from_schema(const schema::Agent& a) {
    AgentProfile agent{a.name()->str(), a.radius(), a.clearance(), a.voxel_size()};
    if (const schema::Walking* w = a.walk())
        agent.walk = {w->height(), w->step(), w->slope(), w->drop(), w->jump(), w->flies(), w->swims(), w->z_up()};
    return agent;
}

/// Copies `count` numbers or structs out of a stored vector. The verifier aligns a vector to only four bytes, so
/// reading eight-byte elements in place could be undefined behaviour.
template <class Stored, class T = std::remove_const_t<std::remove_pointer_t<Stored>>>
std::vector<T> copy_of(const flatbuffers::Vector<Stored>& stored, std::size_t first, std::size_t count) {
    std::vector<T> copy(count);
    if (count > 0) std::memcpy(copy.data(), stored.Data() + first * sizeof(T), count * sizeof(T));
    return copy;
}
template <class Stored>
auto copy_of(const flatbuffers::Vector<Stored>& stored) {
    return copy_of(stored, 0, stored.size());
}

}  // namespace nav::detail
