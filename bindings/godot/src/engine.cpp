#include "engine.h"

#include <type_traits>

namespace nav::godot {

Engine engine;

bool Engine::load(GDExtensionInterfaceGetProcAddress address_of) {
    bool complete = true;
    const auto find = [&](auto& function, const char* name) {
        function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(address_of(name));
        complete = complete && function != nullptr;
    };
    find(variant_new_copy, "variant_new_copy");
    find(variant_destroy, "variant_destroy");
    find(variant_construct, "variant_construct");
    find(variant_call, "variant_call");
    find(variant_get_type, "variant_get_type");
    find(variant_get_indexed, "variant_get_indexed");
    find(variant_get_keyed, "variant_get_keyed");
    find(variant_set_keyed, "variant_set_keyed");
    find(variant_get_ptr_destructor, "variant_get_ptr_destructor");
    find(get_variant_from_type_constructor, "get_variant_from_type_constructor");
    find(variant_get_ptr_internal_getter, "variant_get_ptr_internal_getter");
    find(string_new_with_utf8_chars_and_len2, "string_new_with_utf8_chars_and_len2");
    find(string_to_utf8_chars, "string_to_utf8_chars");
    find(string_name_new_with_utf8_chars, "string_name_new_with_utf8_chars");
    find(packed_byte_array_operator_index_const, "packed_byte_array_operator_index_const");
    find(packed_vector3_array_operator_index, "packed_vector3_array_operator_index");
    find(classdb_construct_object2, "classdb_construct_object2");
    find(object_set_instance, "object_set_instance");
    find(classdb_register_extension_class5, "classdb_register_extension_class5");
    find(classdb_register_extension_class_method, "classdb_register_extension_class_method");
    find(classdb_unregister_extension_class, "classdb_unregister_extension_class");
    return complete;
}

}  // namespace nav::godot
