#pragma once

#include <gdextension_interface.h>

namespace nav::godot {

/// The functions of Godot that the extension calls.
struct Engine {
    GDExtensionClassLibraryPtr library = nullptr;

    GDExtensionInterfaceVariantNewCopy variant_new_copy = nullptr;
    GDExtensionInterfaceVariantDestroy variant_destroy = nullptr;
    GDExtensionInterfaceVariantConstruct variant_construct = nullptr;
    GDExtensionInterfaceVariantCall variant_call = nullptr;
    GDExtensionInterfaceVariantGetType variant_get_type = nullptr;
    GDExtensionInterfaceVariantGetIndexed variant_get_indexed = nullptr;
    GDExtensionInterfaceVariantGetKeyed variant_get_keyed = nullptr;
    GDExtensionInterfaceVariantSetKeyed variant_set_keyed = nullptr;
    GDExtensionInterfaceVariantGetPtrDestructor variant_get_ptr_destructor = nullptr;
    GDExtensionInterfaceGetVariantFromTypeConstructor get_variant_from_type_constructor = nullptr;
    GDExtensionInterfaceGetVariantGetInternalPtrFunc variant_get_ptr_internal_getter = nullptr;

    GDExtensionInterfaceStringNewWithUtf8CharsAndLen2 string_new_with_utf8_chars_and_len2 = nullptr;
    GDExtensionInterfaceStringToUtf8Chars string_to_utf8_chars = nullptr;
    GDExtensionInterfaceStringNameNewWithUtf8Chars string_name_new_with_utf8_chars = nullptr;
    GDExtensionInterfacePackedByteArrayOperatorIndexConst packed_byte_array_operator_index_const = nullptr;
    GDExtensionInterfacePackedVector3ArrayOperatorIndex packed_vector3_array_operator_index = nullptr;

    GDExtensionInterfaceClassdbConstructObject2 classdb_construct_object2 = nullptr;
    GDExtensionInterfaceObjectSetInstance object_set_instance = nullptr;
    GDExtensionInterfaceClassdbRegisterExtensionClass5 classdb_register_extension_class5 = nullptr;
    GDExtensionInterfaceClassdbRegisterExtensionClassMethod classdb_register_extension_class_method = nullptr;
    GDExtensionInterfaceClassdbUnregisterExtensionClass classdb_unregister_extension_class = nullptr;

    /// Returns false if this Godot lacks one of the functions.
    bool load(GDExtensionInterfaceGetProcAddress address_of);
};

/// Godot's callbacks carry no context, so this is global. It is filled once, before any other call.
extern Engine engine;

}  // namespace nav::godot
