#pragma once

#include <vector>

#include "agents/needs/rules.h"
#include "authoring/needs/checked_table.h"

// The one description of a needs file. The reader checks files by it, and editors get it from `needs_schema_json`.

namespace nav::detail {

/// A table that has any key of `given` must have one of `wanted`. With `given` empty, every table must.
struct KeyDependency {
    std::vector<std::string_view> given{};
    std::vector<std::string_view> wanted{};
    std::string_view message{};
};

/// A built-in action or requirement.
template <class Made>
struct TypeSchema {
    std::string_view name{};
    /// These come in addition to the keys that every action or requirement has.
    std::vector<KeySchema> keys;
    std::vector<KeyDependency> dependencies;
    ItemUse item = ItemUse::none;
    /// A table that has this key does not use the method's item.
    std::string_view item_unless{};
    /// The message for a requirement that needs an item where the method has none.
    std::string_view without_item{};
    Made (*make)(const CheckedTable&) = nullptr;
};

struct IteratorSchema {
    std::string_view name{};
    MethodIterator order{};
};

struct NeedsSchema {
    // These are the keys of each kind of table. Actions and requirements also have `type`, and their type's keys.
    std::vector<KeySchema> need{};
    std::vector<KeySchema> method{};
    std::vector<KeySchema> action{};
    std::vector<KeySchema> requirement{};
    std::vector<KeySchema> effect{};

    std::vector<TypeSchema<ActionMaker>> action_types{};
    std::vector<TypeSchema<NeedRequirement>> requirement_types{};
    /// The first iterator is the default.
    std::vector<IteratorSchema> iterators{};
};

NeedsSchema needs_schema();

}  // namespace nav::detail
