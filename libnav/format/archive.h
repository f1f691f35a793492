#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/failure.h"
#include "format/container.h"
#include "nav/geometry.h"

namespace nav::detail {

/// Saves or restores running state, as schemas/archive.fbs. One function lists a type's members for both directions:
/// either its own `transfer(Archive&)` or a free `transfer(Archive&, T&)`. An enumeration needs a `last_of(Archive&,
/// T)`.
///
/// Saves of earlier releases must stay readable, so add a member only at the end of its group. An older save then
/// leaves it as it is. Reading throws `Failure`.
class Archive {
public:
    /// Makes an archive to write to.
    Archive() = default;
    /// Makes an archive to read from. Messages begin with `name`.
    Archive(FileKind kind, ByteView file, std::string_view name);

    [[nodiscard]] bool is_reading() const { return is_reading_; }
    [[nodiscard]] Bytes pack(FileKind kind) const;
    /// Throws `Failure` unless what was read makes sense.
    void require(bool holds, std::string_view what) const;

    /// Transfers one group of members.
    template <class... Members>
    void operator()(Members&... members) {
        std::uint64_t count = sizeof...(members);
        integer(count);
        require(count <= sizeof...(members), "a count of members");
        std::uint64_t position = 0;
        ((position++ < count ? item(members) : void()), ...);
    }

    /// Transfers the size of a list whose items follow.
    std::size_t size(std::size_t written);

private:
    void integer(std::uint64_t& value);
    void item(double& value);
    void item(std::string& value);
    void item(Vec3& value);
    void item(Bounds& value);

    template <class T>
    void item(T& value) {
        if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
            auto wide = static_cast<std::uint64_t>(value);
            integer(wide);
            if constexpr (std::is_enum_v<T>) require(wide <= static_cast<std::uint64_t>(last_of(*this, T{})), "a kind");
            value = static_cast<T>(wide);
        } else if constexpr (requires { value.transfer(*this); }) {
            value.transfer(*this);
        } else {
            transfer(*this, value);
        }
    }

    template <class T, std::size_t count>
    void item(std::array<T, count>& values) {
        for (T& value : values) item(value);
    }

    template <class T>
    void item(std::vector<T>& values) {
        values.resize(size(values.size()));
        for (T& value : values) item(value);
    }

    template <class T>
    void item(std::optional<T>& value) {
        if (size(value ? 1 : 0) == 0) return value.reset();
        item(value ? *value : value.emplace(T{}));
    }

    template <class T>
    void item(std::unique_ptr<T>& value) {
        if (size(value ? 1 : 0) == 0) return value.reset();
        if (!value) value = std::make_unique<T>();
        item(*value);
    }

    template <class... Kinds>
    void item(std::variant<Kinds...>& value) {
        std::uint64_t kind = value.index();
        integer(kind);
        require(kind < sizeof...(Kinds), "a kind");
        if (is_reading_) value = std::array{std::variant<Kinds...>(Kinds{})...}[kind];
        std::visit([&](auto& held) { item(held); }, value);
    }

    template <class Key, class T, class Less>
    void item(std::map<Key, T, Less>& values) {
        auto written = values.begin();
        for (std::size_t left = size(values.size()); left > 0; --left) {
            Key key = is_reading_ ? Key{} : (written++)->first;
            item(key);
            item(values[key]);
        }
    }

    bool is_reading_ = false;
    std::string name_;
    std::vector<std::uint64_t> integers_;
    std::vector<double> numbers_;
    std::string characters_;
    /// These count what has been read from each list.
    std::size_t integers_read_ = 0;
    std::size_t numbers_read_ = 0;
    std::size_t characters_read_ = 0;
};

}  // namespace nav::detail
