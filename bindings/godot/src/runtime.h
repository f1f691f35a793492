#pragma once

#include <map>
#include <optional>

#include "classes.h"
#include "nav/agents.h"
#include "nav/world.h"

namespace nav::godot {

/// An open world, with its crowd. It is for one thread at a time.
struct OpenWorld {
    World world;
    Crowd crowd;
    Query query{};
    /// The meshes of obstacles, which are kept because making one sorts its triangles.
    std::map<std::uint64_t, ObstacleMesh> meshes{};
    std::uint64_t last_mesh_id = 0;

    /// Throws if `open` has not succeeded on the instance, which must be a LibnavNativeWorld.
    static OpenWorld& of(Instance& instance);
    /// An empty name means the first profile.
    [[nodiscard]] Snapshot snapshot_for(const std::string& profile) const;
};

/// Describes LibnavNativeWorld.
Class runtime_class();

// Each of these gives a group of that class's methods.
std::vector<Method> query_methods();
std::vector<Method> edit_methods();
std::vector<Method> crowd_methods();
std::vector<Method> debug_methods();

}  // namespace nav::godot
