#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine.h"
#include "nav/geometry.h"

namespace nav::godot {

/// Owns one of Godot's StringNames.
class StringName {
public:
    explicit StringName(const char* text);
    StringName(const StringName&) = delete;
    StringName& operator=(const StringName&) = delete;
    ~StringName();

    [[nodiscard]] GDExtensionStringNamePtr get() { return static_cast<void*>(&data_); }

private:
    void* data_ = nullptr;
};

/// Owns one of Godot's Variants, in a build of Godot with single precision. Reading a value as a type that it does not
/// have throws `std::invalid_argument`.
class Variant {
public:
    Variant() = default;
    Variant(bool value);
    Variant(std::uint64_t value);
    Variant(double value);
    Variant(std::string_view text);
    Variant(const char* text) : Variant(std::string_view(text)) {}
    Variant(const std::string& text) : Variant(std::string_view(text)) {}
    Variant(const Vec3& vector);
    /// Makes a PackedVector3Array.
    Variant(const std::vector<Vec3>& points);

    Variant(const Variant& other);
    Variant(Variant&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    Variant& operator=(Variant other) noexcept;
    ~Variant();

    static Variant copy_of(GDExtensionConstVariantPtr variant);
    static Variant array();
    static Variant dictionary(std::initializer_list<std::pair<const char*, Variant>> entries = {});

    [[nodiscard]] GDExtensionVariantType type() const;
    [[nodiscard]] bool is_null() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }

    [[nodiscard]] bool flag() const;
    [[nodiscard]] std::int64_t integer() const;
    /// Also takes an integer.
    [[nodiscard]] double number() const;
    /// Also takes a StringName.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Vec3 vector() const;
    [[nodiscard]] Bounds box() const;
    /// The bytes of a PackedByteArray, which are valid while this variant lives.
    [[nodiscard]] std::span<const std::byte> bytes() const;
    /// The elements of an Array or of a packed array.
    [[nodiscard]] std::vector<Variant> elements() const;

    /// Returns an element of an array, or a component of a vector.
    [[nodiscard]] Variant at(std::int64_t index) const;
    /// Returns a Dictionary's value, or null if it lacks the key.
    [[nodiscard]] Variant operator[](const Variant& key) const;
    void set(const Variant& key, const Variant& value);
    void append(const Variant& value) { call("append", {value}); }
    // The result is often of no interest, and a const variant may still refer to an object that changes.
    Variant call(const char* method, std::initializer_list<Variant> arguments = {}) const;

    /// Hands the value to Godot, in place of the null variant at `result`.
    void return_through(GDExtensionVariantPtr result) const;

private:
    static Variant construct(GDExtensionVariantType type, const Variant* from = nullptr);
    [[nodiscard]] GDExtensionVariantPtr get() const { return const_cast<std::byte*>(bytes_.data()); }
    /// Returns the address of the value inside, which must be of this type.
    [[nodiscard]] void* contents(GDExtensionVariantType expected, const char* description) const;

    /// All zeros are a null variant.
    alignas(8) std::array<std::byte, 24> bytes_{};
};

}  // namespace nav::godot
