// The methods of LibnavNativeWorld that ask about space. The first argument of each is a profile's name.

#include "conversions.h"
#include "nav/spatial.h"
#include "runtime.h"

namespace nav::godot {
namespace {

/// Also takes both ends and the options.
Variant path_between(Instance& self, Arguments arguments) {
    OpenWorld& opened = OpenWorld::of(self);
    const Snapshot world = opened.snapshot_for(arguments[0].text());
    const Path path = checked(opened.query.find_path(world, arguments[1].vector(), arguments[2].vector(),
                                                     path_options_from(arguments[3], world)));
    Variant transitions = Variant::array();
    for (const PathTransition& transition : path.transitions) {
        Variant entry = dictionary_of(transition);
        entry.set("point", std::uint64_t{transition.point});
        transitions.append(entry);
    }
    return Variant::dictionary({{"status", to_string(path.status)},
                                {"points", path.points},
                                {"length", path.length},
                                {"cost", path.cost},
                                {"transitions", transitions}});
}

/// Also takes both ends.
Variant cast_between(Instance& self, Arguments arguments) {
    const Snapshot world = OpenWorld::of(self).snapshot_for(arguments[0].text());
    const RayCast cast = checked(raycast(world, arguments[1].vector(), arguments[2].vector()));
    return Variant::dictionary({{"hit", cast.hit()}, {"point", cast.point}, {"distance", cast.distance}});
}

/// Also takes the point and the greatest distance.
Variant nearest_free_point(Instance& self, Arguments arguments) {
    const Snapshot world = OpenWorld::of(self).snapshot_for(arguments[0].text());
    const Projection found = checked(project(world, arguments[1].vector(), arguments[2].number()));
    return Variant::dictionary(
        {{"status", to_string(found.status)}, {"point", found.point}, {"distance", found.distance}});
}

}  // namespace

std::vector<Method> query_methods() {
    return {{"find_path", 4, path_between}, {"raycast", 3, cast_between}, {"project", 3, nearest_free_point}};
}

}  // namespace nav::godot
