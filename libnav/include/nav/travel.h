#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nav/geometry.h"

// These types say who may cross free space, and at what cost. Flying one world unit of plain air costs 1.

namespace nav {

/// Changes the voxels whose centres it holds. Where several overlap, costs multiply, every area name applies, and the
/// last that names a medium decides it.
struct Modifier {
    Bounds volume{};
    /// Multiplies the cost of flying here; from 0.01 to 1,000,000.
    double cost = 1;
    /// A name that `Traveller::exclude_areas` can refer to, or empty.
    std::string area{};
    /// The medium of these voxels; empty leaves it unchanged. Space is "air" unless a modifier says otherwise,
    /// and "ground" where a walker stands.
    std::string medium{};
    /// Lowers the top of the volume, for each agent, to where all of its body is below that top. So a swimmer does not
    /// stick out of its water.
    bool whole_body = false;

    friend bool operator==(const Modifier&, const Modifier&) = default;
};

/// An authored connection between two exact points, such as a hatch or a teleporter. It works while both are in free
/// space.
struct Link {
    /// The name is unique within the world.
    std::string name{};
    Vec3 from{};
    Vec3 to{};
    /// What the game is to do at `from`.
    std::string action{};
    /// The cost of taking the link, 0 or more. Unset means the distance between its ends.
    std::optional<double> cost{};
    /// Only travellers with this ability may take it. Empty means all.
    std::string ability{};
    bool one_way = false;
    /// Whether the link starts switched on. `Edit::set_link` switches it later.
    bool enabled = true;

    friend bool operator==(const Link&, const Link&) = default;
};

/// Lets travellers pass from one medium to another wherever the two touch.
struct MediumRule {
    std::string from{};
    std::string to{};
    std::string action{};
    /// The cost of each crossing, 0 or more.
    double cost = 0;
    /// Only travellers with this ability may use it. Empty means all.
    std::string ability{};
    bool one_way = false;

    friend bool operator==(const MediumRule&, const MediumRule&) = default;
};

/// A world's areas and transitions. They hold wherever sublevels are loaded.
struct Annotations {
    std::vector<Modifier> modifiers{};
    std::vector<Link> links{};
    /// When several rules apply, a traveller uses the cheapest.
    std::vector<MediumRule> rules{};
};

struct MediumCost {
    std::string medium{};
    /// Multiplies the cost of moving in the medium, on top of any modifier; from 1 to 1,000,000.
    double cost = 1;

    friend bool operator==(const MediumCost&, const MediumCost&) = default;
};

using MediumCosts = std::vector<MediumCost>;

/// Where a query may go. Names that the world does not have are no error, so one traveller serves every level.
struct Traveller {
    /// The medium that the traveller starts in. Empty means whichever holds the start.
    std::string medium{};
    /// The mediums that it may use, besides a named start medium. Empty means all.
    std::vector<std::string> mediums{};
    std::vector<std::string> abilities{};
    std::vector<std::string> exclude_areas{};
    /// Each medium may be listed once. One that is not listed counts as 1.
    MediumCosts medium_costs{};

    friend bool operator==(const Traveller&, const Traveller&) = default;
};

/// A step that the game performs instead of flying it: a link, or a change of medium by a rule.
struct Transition {
    /// The link's name, or empty for a rule. It is `drop` or `jump` for those of a walker.
    std::string link{};
    std::string action{};
    /// For a rule, the two ends are just either side of the border.
    Vec3 from{};
    Vec3 to{};
    std::string from_medium{};
    std::string to_medium{};
    double cost = 0;
    /// For a walker's drop or jump, the points of a line from `from` to `to` along which its body is clear.
    std::vector<Vec3> arc{};

    friend bool operator==(const Transition&, const Transition&) = default;
};

}  // namespace nav
