#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace nav {

/// The kind of a failure, for a program to branch on. A later release may add codes at the end.
enum class ErrorCode : std::uint8_t {
    other,             ///< The code of an `Error` that the game made without one. The library never chooses it.
    invalid_argument,  ///< A value or an option of the call is out of range, or the call came at the wrong time.
    unknown_name,      ///< No agent, sublevel, filter, link, entity or the like has that name or id.
    file_missing,      ///< A file or folder does not exist.
    io,                ///< The system, or a `FileSource`, could not read or write.
    invalid_input,     ///< A level, a manifest or another file that people make is malformed.
    damaged,           ///< A baked file is not what `navbake` wrote. Bake again.
    newer_format,      ///< A baked file is from a later release.
    changed,           ///< Files changed while they were in use. Open the world again, or bake again.
    incompatible,      ///< Two things do not go together, such as variants of one place, or chunks of two agents.
    needs_collision,   ///< The call needs collision triangles, and the world has none.
    limit_exceeded,    ///< The input is beyond a documented limit, or beyond the memory that is allowed.
    out_of_memory,     ///< An allocation failed where `std::bad_alloc` could not reach the caller.
    cancelled,         ///< The caller stopped the work.
};

/// Returns the enumerator's own name. Every `to_string` of the library gives "unknown" for a value out of range.
std::string_view to_string(ErrorCode code);

/// Why a call failed.
struct Error {
    /// One line for people, with the file, the place in it and the cause where those apply. Its words may change.
    std::string message{};
    ErrorCode code = ErrorCode::other;
};

/// A value, or the error that prevented it. Test it before taking either. The library reports every failure this
/// way, and throws nothing but `std::bad_alloc`.
template <class T = void>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T& operator*() & { return std::get<0>(state_); }
    const T& operator*() const& { return std::get<0>(state_); }
    T&& operator*() && { return std::get<0>(std::move(state_)); }
    T* operator->() { return &std::get<0>(state_); }
    const T* operator->() const { return &std::get<0>(state_); }
    [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)), failed_(true) {}

    explicit operator bool() const { return !failed_; }
    [[nodiscard]] const Error& error() const { return error_; }

private:
    Error error_;
    bool failed_ = false;
};

}  // namespace nav
