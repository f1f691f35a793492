#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "authoring/text/toml_value.h"

namespace nav::detail {

/// The names of one kind of thing in a manifest, each with the place that gave it. Members throw `Failure`.
class DefinedNames {
public:
    /// `kind` must outlive this object.
    explicit DefinedNames(std::string_view kind) : kind_(kind) {}

    /// Refuses a name that is already defined.
    const std::string& add(const std::string& name, const TomlValue& table);
    /// Defines a name of a kind that needs no table, such as a medium. Repeats and empty names are ignored.
    void mention(std::string_view name);

    /// Returns an error message for an unknown name, and an empty string for a defined one.
    [[nodiscard]] std::string problem(const std::string& wanted) const;
    [[nodiscard]] const std::string& exactly(const TomlValue& written) const;
    void require(std::span<const TomlValue> names) const;
    /// Returns each matching name once. An unknown name is an error, and a wildcard that matches nothing is a warning.
    std::vector<std::string> matching(std::span<const TomlValue> patterns, std::vector<std::string>& warnings) const;

private:
    std::string_view kind_;
    std::map<std::string, std::string> origins_;
};

}  // namespace nav::detail
