#pragma once

// The objects behind the handles. A handle is a number that is never given out twice, so a stale one finds nothing.

#include <memory>

#include "calls.h"
#include "nav/agents.h"
#include "nav/cells.h"
#include "nav/entities.h"

namespace nav::c {

struct Object {
    virtual ~Object() = default;
    /// Fails if this thread may not end the object now.
    virtual void check_release() const {}
};

std::uint64_t add_object(std::shared_ptr<Object> object);
/// Fails if the handle is zero or was released.
std::shared_ptr<Object> find_object(std::uint64_t id, const char* type);

/// The result keeps the object alive, even if another thread releases it.
template <class Kind>
std::shared_ptr<Kind> object_of(typename Kind::Handle handle) {
    auto object = std::dynamic_pointer_cast<Kind>(find_object(handle.id, Kind::type));
    if (!object) refuse(NAV_INVALID_HANDLE, std::string("the ") + Kind::type + " is a handle of another type");
    return object;
}

template <class Kind, class... Arguments>
typename Kind::Handle make_handle(Arguments&&... arguments) {
    return {add_object(std::make_shared<Kind>(std::forward<Arguments>(arguments)...))};
}

struct BytesObject : Object {
    using Handle = LibnavBytes;
    static constexpr const char* type = "LibnavBytes";

    explicit BytesObject(std::vector<std::byte> held) : bytes(std::move(held)) {}

    std::vector<std::byte> bytes;
};

struct WorldObject : Object {
    using Handle = LibnavWorld;
    static constexpr const char* type = "LibnavWorld";

    explicit WorldObject(World opened) : world(std::move(opened)) {}

    /// Fails inside `nav_world_edit` of this world, which holds its lock.
    void refuse_inside_edit() const;

    World world;
};

struct FilterObject : Object {
    using Handle = LibnavFilter;
    static constexpr const char* type = "LibnavFilter";

    PathOptions options;
};

/// A zero handle gives the defaults.
std::shared_ptr<const FilterObject> filter_of(LibnavFilter filter);

struct QueryObject : Object {
    using Handle = LibnavQuery;
    static constexpr const char* type = "LibnavQuery";

    QueryObject(std::shared_ptr<WorldObject> of, std::string profile)
        : owner(std::move(of)), agent(std::move(profile)) {}

    [[nodiscard]] Snapshot snapshot() const {
        return agent.empty() ? owner->world.snapshot() : unwrap(owner->world.snapshot().for_agent(agent));
    }

    std::shared_ptr<WorldObject> owner;
    std::string agent;
    Query paths;
    EntityQuery entities;
    /// The caller has pointers into these.
    Properties lent;
};

struct CrowdObject : Object {
    using Handle = LibnavCrowd;
    static constexpr const char* type = "LibnavCrowd";

    CrowdObject(std::shared_ptr<WorldObject> of, Crowd made) : owner(std::move(of)), crowd(std::move(made)) {}

    /// Fails on an unknown agent.
    [[nodiscard]] const AgentView& agent(AgentId id) const;

    std::shared_ptr<WorldObject> owner;
    Crowd crowd;
    /// The caller has a pointer to this.
    std::string lent;
};

}  // namespace nav::c
