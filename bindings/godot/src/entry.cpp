#include "export.h"
#include "runtime.h"

#ifdef NAV_GODOT_BAKER
#include "baker.h"
#endif

namespace nav::godot {
namespace {

std::vector<Class> classes;

void initialize(void* /*userdata*/, GDExtensionInitializationLevel level) noexcept {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    try {
        classes.push_back(runtime_class());
#ifdef NAV_GODOT_BAKER
        classes.push_back(baker_class());
#endif
    } catch (const std::bad_alloc&) {
        // Godot then reports the missing classes to the scripts that use them.
        classes.clear();
    }
    for (Class& description : classes) register_class(description);
}

void deinitialize(void* /*userdata*/, GDExtensionInitializationLevel level) noexcept {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    for (const Class& description : classes) unregister_class(description);
    classes.clear();
}

}  // namespace
}  // namespace nav::godot

extern "C" NAV_GODOT_EXPORT GDExtensionBool libnav_godot_init(GDExtensionInterfaceGetProcAddress address_of,
                                                              GDExtensionClassLibraryPtr library,
                                                              GDExtensionInitialization* initialization) {
    using namespace nav::godot;
    if (!engine.load(address_of)) return 0;
    engine.library = library;
    *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, initialize, deinitialize};
    return 1;
}
