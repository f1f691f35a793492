#pragma once

#include "inspect/missing_sublevels.h"

namespace nav::detail {

/// Something other than geometry that keeps a traveller from its goal.
struct Barrier {
    /// Where there is a choice, the later kinds are named.
    enum class Kind : std::uint8_t {
        no_rule,   ///< No rule leads between two mediums that touch; named "air to water".
        one_way,   ///< A link that leads only the other way.
        obstacle,  ///< Named by its id.
        entity,    ///< The obstacle that an entity carries; named by the entity's id.
        link_off,
        area,     ///< It is excluded.
        medium,   ///< The traveller may not use it.
        ability,  ///< The traveller lacks it.
    };

    Kind kind = Kind::no_rule;
    std::string name;
};

std::string_view to_string(Barrier::Kind kind);

/// For ends that are not joined: barriers whose removal would join them, none of them needless. Empty when that is not
/// enough. Throws `Failure` on a damaged file.
std::vector<Barrier> find_barriers(const WorldState& world, const Ends& ends);

}  // namespace nav::detail
