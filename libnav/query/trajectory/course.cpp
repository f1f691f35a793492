#include "query/trajectory/course.h"

#include "geometry/distance.h"

namespace nav::detail {

std::vector<Course> courses_of(const Path& path, const Airspace& space) {
    const double size = space.world().agent.voxel_size;
    const std::vector<std::string>& names = space.world().areas->mediums();
    const auto medium_named = [&](const std::string& name) {
        return static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
    };
    std::vector<Course> courses(1);
    auto step = path.transitions.begin();
    std::uint32_t medium = step != path.transitions.end()
                               ? medium_named(step->from_medium)
                               : space.medium_at(lerp(path.points[0], path.points[1], 0.5) / size);
    for (std::size_t i = 0; i < path.points.size(); ++i) {
        Course& course = courses.back();
        const bool leaves = step != path.transitions.end() && step->point == i;
        const bool crosses = leaves && step->link.empty();
        // The far side of a border has been taken with the near one.
        const bool is_taken =
            step != path.transitions.begin() && (step - 1)->point + 1 == i && (step - 1)->link.empty();
        if (crosses) medium = medium_named(step->to_medium);
        if (crosses) course.borders.push_back(course.points.size());
        if (!is_taken || leaves || i + 1 == path.points.size()) {
            course.points.push_back((crosses && i > 0 ? lerp(step->from, step->to, 0.5) : path.points[i]) / size);
            course.mediums.push_back(medium);
        }
        if (!leaves) continue;
        medium = medium_named(step++->to_medium);
        if (!crosses) courses.emplace_back();
    }
    return courses;
}

Vec3 outward_at(const Vec3& before, const Vec3& at, const Vec3& after) {
    return direction_of(at - before) - direction_of(after - at);
}

}  // namespace nav::detail
