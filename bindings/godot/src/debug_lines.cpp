// The methods of LibnavNativeWorld that give lines to draw, as two points for each line.

#include "nav/cells.h"
#include "runtime.h"

namespace nav::godot {
namespace {

SpaceKind space_kind_from(const std::string& name) {
    if (name == "blocked") return SpaceKind::blocked;
    if (name == "free") return SpaceKind::free;
    if (name == "ground") return SpaceKind::ground;
    throw std::invalid_argument("no kind of space is named '" + name + "'");
}

/// Takes a profile's name, the kind of space and a box. Outlines the surface of that space within the box.
Variant space_lines(Instance& self, Arguments arguments) {
    const CellView cells(OpenWorld::of(self).snapshot_for(arguments[0].text()));
    const SpaceOptions options{.kind = space_kind_from(arguments[1].text()), .within = arguments[2].box()};
    std::vector<Vec3> lines;
    checked(cells.for_each_face(options, [&](const SpaceFace& face) {
        for (std::size_t corner = 0; corner < face.corners.size(); ++corner) {
            lines.insert(lines.end(), {face.corners[corner], face.corners[(corner + 1) % face.corners.size()]});
        }
    }));
    return lines;
}

/// Takes a profile's name. Gives the enabled links, and a walker's drops and jumps.
Variant link_lines(Instance& self, Arguments arguments) {
    const Snapshot world = OpenWorld::of(self).snapshot_for(arguments[0].text());
    std::vector<Vec3> lines;
    for (const Link& link : world.annotations().links) {
        if (checked(world.link_enabled(link.name))) lines.insert(lines.end(), {link.from, link.to});
    }
    for (const Transition& leap : list_leaps(world)) {
        for (std::size_t end = 1; end < leap.arc.size(); ++end) {
            lines.insert(lines.end(), {leap.arc[end - 1], leap.arc[end]});
        }
    }
    return lines;
}

}  // namespace

std::vector<Method> debug_methods() {
    return {{"space_lines", 3, space_lines}, {"link_lines", 1, link_lines}};
}

}  // namespace nav::godot
