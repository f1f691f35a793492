#include "editing.h"

#include "handles.h"

namespace nav::c {
namespace {

/// A call of `nav_world_edit` that is under way on this thread.
class OpenEdit {
public:
    OpenEdit(const WorldObject& world, Edit& edit) : world_(&world), edit_(&edit), outer_(innermost) {
        innermost = this;
    }
    OpenEdit(const OpenEdit&) = delete;
    OpenEdit& operator=(const OpenEdit&) = delete;
    ~OpenEdit() { innermost = outer_; }

    static OpenEdit* of(const WorldObject& world) {
        OpenEdit* open = innermost;
        while (open != nullptr && open->world_ != &world) open = open->outer_;
        return open;
    }

    void make(const std::function<void(Edit&)>& change) {
        try {
            change(*edit_);
        } catch (...) {
            if (!failure_) failure_ = std::current_exception();
            throw;
        }
    }

    void finish() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    static inline thread_local OpenEdit* innermost = nullptr;

    const WorldObject* world_;
    Edit* edit_;
    OpenEdit* outer_;
    std::exception_ptr failure_;
};

}  // namespace

void WorldObject::refuse_inside_edit() const {
    if (OpenEdit::of(*this) != nullptr) refuse(NAV_INVALID_ARGUMENT, "this cannot be called inside nav_world_edit");
}

LibnavResult edit(const char* function, LibnavWorld world, const std::function<void(Edit&)>& change) noexcept {
    return guarded(function, [&] {
        const auto object = object_of<WorldObject>(world);
        if (OpenEdit* open = OpenEdit::of(*object)) return open->make(change);
        unwrap(object->world.edit([&](Edit& group) {
            OpenEdit own(*object, group);
            own.make(change);
            own.finish();
        }));
    });
}

}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_world_edit(LibnavWorld world, LibnavResult (*changes)(void* user), void* user) {
    return edit(__func__, world, [&](nav::Edit&) {
        const OpenEdit* open = OpenEdit::of(*object_of<WorldObject>(world));
        const LibnavResult result = required(changes, "changes")(user);
        // An edit's own failure says more than the result that passes it on.
        open->finish();
        if (result != NAV_OK) refuse(result, "'changes' gave the edits up");
    });
}
