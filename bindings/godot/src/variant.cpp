#include "variant.h"

#include <stdexcept>

namespace nav::godot {
namespace {

using Vector3 = std::array<float, 3>;

Vector3 narrowed(const Vec3& vector) {
    return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

Vec3 widened(const Vector3& vector) {
    return {vector[0], vector[1], vector[2]};
}

template <class Value>
void wrap(GDExtensionVariantPtr variant, GDExtensionVariantType type, Value value) {
    engine.get_variant_from_type_constructor(type)(variant, static_cast<void*>(&value));
}

}  // namespace

StringName::StringName(const char* text) {
    engine.string_name_new_with_utf8_chars(get(), text);
}

StringName::~StringName() {
    engine.variant_get_ptr_destructor(GDEXTENSION_VARIANT_TYPE_STRING_NAME)(get());
}

Variant::Variant(bool value) {
    wrap(get(), GDEXTENSION_VARIANT_TYPE_BOOL, static_cast<GDExtensionBool>(value));
}

Variant::Variant(std::uint64_t value) {
    wrap(get(), GDEXTENSION_VARIANT_TYPE_INT, value);
}

Variant::Variant(double value) {
    wrap(get(), GDEXTENSION_VARIANT_TYPE_FLOAT, value);
}

Variant::Variant(std::string_view text) : Variant(construct(GDEXTENSION_VARIANT_TYPE_STRING)) {
    if (text.empty()) return;
    // An empty String owns nothing, so it may be overwritten.
    engine.string_new_with_utf8_chars_and_len2(contents(GDEXTENSION_VARIANT_TYPE_STRING, "a String"), text.data(),
                                               static_cast<GDExtensionInt>(text.size()));
}

Variant::Variant(const Vec3& vector) {
    wrap(get(), GDEXTENSION_VARIANT_TYPE_VECTOR3, narrowed(vector));
}

Variant::Variant(const std::vector<Vec3>& points) : Variant(construct(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY)) {
    if (points.empty()) return;
    if (call("resize", {std::uint64_t{points.size()}}).integer() != 0) throw std::bad_alloc();
    void* packed = contents(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, "a PackedVector3Array");
    std::ranges::transform(points, static_cast<Vector3*>(engine.packed_vector3_array_operator_index(packed, 0)),
                           narrowed);
}

Variant::Variant(const Variant& other) {
    engine.variant_new_copy(get(), other.get());
}

Variant& Variant::operator=(Variant other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
}

Variant::~Variant() {
    engine.variant_destroy(get());
}

Variant Variant::copy_of(GDExtensionConstVariantPtr variant) {
    Variant copy;
    engine.variant_new_copy(copy.get(), variant);
    return copy;
}

Variant Variant::construct(GDExtensionVariantType type, const Variant* from) {
    Variant made;
    const GDExtensionConstVariantPtr argument = from != nullptr ? from->get() : nullptr;
    GDExtensionCallError error{};
    engine.variant_construct(type, made.get(), &argument, from != nullptr ? 1 : 0, &error);
    return made;
}

Variant Variant::array() {
    return construct(GDEXTENSION_VARIANT_TYPE_ARRAY);
}

Variant Variant::dictionary(std::initializer_list<std::pair<const char*, Variant>> entries) {
    Variant made = construct(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    for (const auto& [key, value] : entries) made.set(key, value);
    return made;
}

GDExtensionVariantType Variant::type() const {
    return engine.variant_get_type(get());
}

void* Variant::contents(GDExtensionVariantType expected, const char* description) const {
    if (type() != expected) throw std::invalid_argument(std::string("expected ") + description);
    return engine.variant_get_ptr_internal_getter(expected)(get());
}

bool Variant::flag() const {
    return *static_cast<const bool*>(contents(GDEXTENSION_VARIANT_TYPE_BOOL, "true or false"));
}

std::int64_t Variant::integer() const {
    return *static_cast<const std::int64_t*>(contents(GDEXTENSION_VARIANT_TYPE_INT, "an integer"));
}

double Variant::number() const {
    if (type() == GDEXTENSION_VARIANT_TYPE_INT) return static_cast<double>(integer());
    return *static_cast<const double*>(contents(GDEXTENSION_VARIANT_TYPE_FLOAT, "a number"));
}

std::string Variant::text() const {
    if (type() == GDEXTENSION_VARIANT_TYPE_STRING_NAME) return construct(GDEXTENSION_VARIANT_TYPE_STRING, this).text();
    const void* string = contents(GDEXTENSION_VARIANT_TYPE_STRING, "a String");
    const GDExtensionInt size = engine.string_to_utf8_chars(string, nullptr, 0);
    std::string utf8(static_cast<std::size_t>(size), '\0');
    engine.string_to_utf8_chars(string, utf8.data(), size);
    return utf8;
}

Vec3 Variant::vector() const {
    return widened(*static_cast<const Vector3*>(contents(GDEXTENSION_VARIANT_TYPE_VECTOR3, "a Vector3")));
}

Bounds Variant::box() const {
    const auto* position_and_size = static_cast<const Vector3*>(contents(GDEXTENSION_VARIANT_TYPE_AABB, "an AABB"));
    const Vec3 low = widened(position_and_size[0]);
    return {low, low + widened(position_and_size[1])};
}

std::span<const std::byte> Variant::bytes() const {
    const void* packed = contents(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, "a PackedByteArray");
    const auto size = static_cast<std::size_t>(call("size").integer());
    if (size == 0) return {};
    return std::as_bytes(std::span(engine.packed_byte_array_operator_index_const(packed, 0), size));
}

std::vector<Variant> Variant::elements() const {
    // The packed arrays follow Array in Godot's list of types.
    if (type() < GDEXTENSION_VARIANT_TYPE_ARRAY) throw std::invalid_argument("expected an array");
    std::vector<Variant> all(static_cast<std::size_t>(call("size").integer()));
    for (std::size_t index = 0; index < all.size(); ++index) all[index] = at(static_cast<std::int64_t>(index));
    return all;
}

Variant Variant::at(std::int64_t index) const {
    Variant element;
    GDExtensionBool valid = 0;
    GDExtensionBool out_of_range = 0;
    engine.variant_get_indexed(get(), index, element.get(), &valid, &out_of_range);
    if (valid == 0) throw std::invalid_argument("expected a value with element " + std::to_string(index));
    return element;
}

Variant Variant::operator[](const Variant& key) const {
    if (type() != GDEXTENSION_VARIANT_TYPE_DICTIONARY) throw std::invalid_argument("expected a Dictionary");
    Variant value;
    GDExtensionBool found = 0;
    engine.variant_get_keyed(get(), key.get(), value.get(), &found);
    return value;
}

void Variant::set(const Variant& key, const Variant& value) {
    GDExtensionBool valid = 0;
    engine.variant_set_keyed(get(), key.get(), value.get(), &valid);
}

Variant Variant::call(const char* method, std::initializer_list<Variant> arguments) const {
    std::vector<GDExtensionConstVariantPtr> addresses;
    for (const Variant& argument : arguments) addresses.push_back(argument.get());
    Variant result;
    GDExtensionCallError error{};
    engine.variant_call(get(), StringName(method).get(), addresses.data(), std::ssize(addresses), result.get(), &error);
    if (error.error != GDEXTENSION_CALL_OK) {
        throw std::invalid_argument(std::string("expected a value with the method ") + method);
    }
    return result;
}

void Variant::return_through(GDExtensionVariantPtr result) const {
    engine.variant_new_copy(result, get());
}

}  // namespace nav::godot
