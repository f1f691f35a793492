#pragma once

#include <common_generated.h>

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
inline flatbuffers::Offset<schema::Agent> to_schema(flatbuffers::FlatBufferBuilder& builder, const AgentProfile& a) {
    return schema::CreateAgent(builder, builder.CreateString(a.name), a.radius, a.clearance, a.voxel_size);
}

inline Vec3 from_schema(const schema::Point& p) {
    return {p.x(), p.y(), p.z()};
}
inline Bounds from_schema(const schema::Extent& e) {
    return {from_schema(e.min()), from_schema(e.max())};
}
inline AgentProfile from_schema(const schema::Agent& a) {
    return {a.name()->str(), a.radius(), a.clearance(), a.voxel_size()};
}

}  // namespace nav::detail
