#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/failure.h"
#include "common/input/text.h"
#include "nav/contents.h"

// Looking up what users name in a bake's contents. Each function throws `Failure` with a suggestion.

namespace nav::tools {

/// `kind` is what the message calls the things in `all`, such as "sublevel".
template <class Named>
const Named& named_in(const std::vector<Named>& all, std::string_view name, std::string_view kind) {
    const auto found = std::ranges::find(all, name, &Named::name);
    if (found != all.end()) return *found;
    std::vector<std::string> names;
    names.reserve(all.size());
    for (const Named& each : all) names.push_back(each.name);
    fail("the world has no {} {}{}", kind, excerpt(name), did_you_mean(name, names));
}

/// The sublevels that `options` chooses, or nothing when it leaves them all.
inline std::optional<std::vector<std::string>> selected_sublevels(const WorldContents& contents,
                                                                  const OpenOptions& options) {
    if (!options.load_set.empty()) return named_in(contents.load_sets, options.load_set, "load set").sublevels;
    if (options.sublevels) {
        for (const std::string& name : *options.sublevels) named_in(contents.sublevels, name, "sublevel");
    }
    return options.sublevels;
}

}  // namespace nav::tools
