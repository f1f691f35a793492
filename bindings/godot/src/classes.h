#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "nav/result.h"
#include "variant.h"

// Classes that scripts can call. Their methods report failure by throwing. The script then gets null, and the message
// from `get_error`, so no exception reaches Godot.

namespace nav::godot {

/// The native state of one object of a class.
struct Instance {
    virtual ~Instance() = default;

    /// Why the most recent failed call failed.
    std::string error;
};

using Arguments = std::span<const Variant>;

struct Method {
    const char* name = nullptr;
    std::size_t argument_count = 0;
    Variant (*function)(Instance&, Arguments) = nullptr;
};

/// A class that extends RefCounted.
struct Class {
    const char* name = nullptr;
    std::unique_ptr<Instance> (*create)() = nullptr;
    std::vector<Method> methods;
};

/// Godot keeps pointers into `description` until the class is unregistered.
void register_class(Class& description);
void unregister_class(const Class& description);

/// Returns the result's value, or throws its error.
template <class Value>
Value checked(Result<Value> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

inline void checked(const Result<>& result) {
    if (!result) throw std::runtime_error(result.error().message);
}

}  // namespace nav::godot
