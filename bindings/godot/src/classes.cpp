#include "classes.h"

#include <algorithm>

namespace nav::godot {
namespace {

/// Godot's PROPERTY_USAGE_NIL_IS_VARIANT, which the C header lacks. It marks a result that may have any type.
constexpr std::uint32_t usage_any_type = 1U << 17;

void record_error(Instance& instance, const char* message) noexcept {
    try {
        instance.error = message;
    } catch (const std::bad_alloc&) {
        instance.error.clear();
    }
}

void call_method(void* userdata, GDExtensionClassInstancePtr self, const GDExtensionConstVariantPtr* given,
                 GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) noexcept {
    const Method& method = *static_cast<const Method*>(userdata);
    const auto expected = static_cast<std::int32_t>(method.argument_count);
    if (count != expected) {
        error->error =
            count < expected ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS;
        error->expected = expected;
        return;
    }
    Instance& instance = *static_cast<Instance*>(self);
    try {
        std::vector<Variant> arguments(method.argument_count);
        std::transform(given, given + count, arguments.begin(), Variant::copy_of);
        method.function(instance, arguments).return_through(result);
    } catch (const std::exception& failure) {
        record_error(instance, failure.what());
    }
}

/// A plain RefCounted has no use for the notification that follows construction, so none is sent.
GDExtensionObjectPtr create_object(void* userdata, GDExtensionBool /*notify*/) noexcept {
    const Class& description = *static_cast<const Class*>(userdata);
    try {
        Instance* instance = description.create().release();
        GDExtensionObjectPtr object = engine.classdb_construct_object2(StringName("RefCounted").get());
        engine.object_set_instance(object, StringName(description.name).get(), instance);
        return object;
    } catch (const std::exception&) {
        return nullptr;
    }
}

void free_instance(void* /*userdata*/, GDExtensionClassInstancePtr instance) noexcept {
    delete static_cast<Instance*>(instance);
}

void register_method(StringName& class_name, Method& method) {
    StringName name(method.name);
    StringName no_name("");
    void* empty_string = nullptr;
    GDExtensionPropertyInfo result{GDEXTENSION_VARIANT_TYPE_NIL,      no_name.get(), no_name.get(), 0,
                                   static_cast<void*>(&empty_string), usage_any_type};
    GDExtensionClassMethodInfo info{};
    info.name = name.get();
    info.method_userdata = &method;
    info.call_func = call_method;
    // Godot always passes Variants to a method with variable arguments, so one entry point serves every method.
    info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = 1;
    info.return_value_info = &result;
    engine.classdb_register_extension_class_method(engine.library, class_name.get(), &info);
}

}  // namespace

void register_class(Class& description) {
    static Method get_error{"get_error", 0, [](Instance& instance, Arguments) { return Variant(instance.error); }};

    StringName name(description.name);
    GDExtensionClassCreationInfo5 info{};
    info.is_exposed = 1;
    info.create_instance_func = create_object;
    info.free_instance_func = free_instance;
    info.class_userdata = &description;
    engine.classdb_register_extension_class5(engine.library, name.get(), StringName("RefCounted").get(), &info);
    register_method(name, get_error);
    for (Method& method : description.methods) register_method(name, method);
}

void unregister_class(const Class& description) {
    engine.classdb_unregister_extension_class(engine.library, StringName(description.name).get());
}

}  // namespace nav::godot
