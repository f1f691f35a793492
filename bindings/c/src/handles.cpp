#include "handles.h"

#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace nav::c {
namespace {

struct Registry {
    /// MinGW sets a shared mutex up on its first use, which fails if two threads make that use at once.
    Registry() { const std::scoped_lock first_use(mutex); }

    std::shared_mutex mutex;
    std::unordered_map<std::uint64_t, std::shared_ptr<Object>> objects;
    /// The ids of obstacles, entities and agents count from 1, and must not pass for handles.
    std::uint64_t last_id = std::uint64_t{1} << 62;
};

/// It is never destroyed, because at exit the game's callbacks may already be gone.
Registry& registry() {
    static auto* const only = new Registry;
    return *only;
}

[[noreturn]] void refuse_handle(std::uint64_t id, const char* type) {
    refuse(NAV_INVALID_HANDLE, std::string("the ") + type + (id == 0 ? " is zero" : " was released, or never made"));
}

}  // namespace

std::uint64_t add_object(std::shared_ptr<Object> object) {
    const std::unique_lock lock(registry().mutex);
    registry().objects.emplace(++registry().last_id, std::move(object));
    return registry().last_id;
}

std::shared_ptr<Object> find_object(std::uint64_t id, const char* type) {
    const std::shared_lock lock(registry().mutex);
    const auto found = registry().objects.find(id);
    if (found == registry().objects.end()) refuse_handle(id, type);
    return found->second;
}

}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_release(uint64_t id) {
    return guarded(__func__, [&] {
        // This outlives the lock, because an object's end may call the game, and the game may call back.
        const std::shared_ptr<Object> object = find_object(id, "handle");
        object->check_release();
        const std::unique_lock lock(registry().mutex);
        if (registry().objects.erase(id) == 0) refuse_handle(id, "handle");
    });
}

LibnavResult nav_bytes_view(LibnavBytes bytes, const void** data, size_t* size) {
    return guarded(__func__, [&] {
        const auto object = object_of<BytesObject>(bytes);
        required(data, "data") = object->bytes.data();
        required(size, "size") = object->bytes.size();
    });
}
