#include "navquery/path_file.h"

#include "common/format.h"
#include "core/failure.h"
#include "core/text.h"

namespace nav::tools {
namespace {

std::string path_csv(const Path& path) {
    std::string text = "x,y,z\n";
    for (const Vec3& point : path.points) text += format_point(point) + '\n';
    return text;
}

std::string path_obj(const Path& path, const std::vector<std::string>& caveats) {
    std::string text = fmt::format("# {}, length {}\n", to_string(path.status), path.length);
    for (const std::string& caveat : caveats) text += fmt::format("# {}\n", caveat);
    if (path.points.empty()) return text;
    text += "o path\n";
    for (const Vec3& point : path.points) text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
    text += 'l';
    for (std::size_t i = 1; i <= path.points.size(); ++i) text += fmt::format(" {}", i);
    return text + '\n';
}

}  // namespace

Json path_json(const Path& path, bool timed) {
    Json::Object stats{{"iterations", path.stats.iterations},
                       {"expanded", path.stats.expanded},
                       {"visited", path.stats.visited},
                       {"sight_tests", path.stats.sight_tests},
                       {"segments", path.points.empty() ? 0 : path.points.size() - 1},
                       {"length", path.length}};
    if (timed) stats.push_back({"seconds", path.stats.seconds});
    return Json::Object{
        {"status", to_string(path.status)},
        {"points", path.points},
        {"length", path.length},
        {"start_moved", path.start_moved},
        {"goal_moved", path.goal_moved},
        {"snap_unchecked", path.snap_unchecked},
        {"keeps_clearance", path.sight != Sight::ray},
        {"forced_filter", path.forced_filter.empty() ? Json() : Json(path.forced_filter)},
        {"stats", std::move(stats)},
    };
}

std::vector<std::string> path_formats() {
    return {"json", "csv", "obj"};
}

std::string path_format_of(const std::string& file) {
    for (const std::string& format : path_formats()) {
        if (detail::lower_case(file).ends_with('.' + format)) return format;
    }
    detail::fail("{}: the extension names no format; use one of {}, or give --format", file, join(path_formats()));
}

std::string encode_path(const Path& path, std::string_view format, const std::vector<std::string>& caveats) {
    return format == "csv" ? path_csv(path) : path_obj(path, caveats);
}

}  // namespace nav::tools
