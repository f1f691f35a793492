#include "navquery/paths/path_file.h"

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/escape.h"
#include "common/output/format.h"

namespace nav::tools {
namespace {

std::string path_csv(const Path& path) {
    const bool steps = !path.transitions.empty();
    std::string text = steps ? "x,y,z,transition,action,link\n" : "x,y,z\n";
    for (std::size_t i = 0; i < path.points.size(); ++i) {
        text += format_point(path.points[i]);
        const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
        if (step != path.transitions.end()) {
            text += fmt::format(",1,{},{}", csv_text(step->action), csv_text(step->link));
        } else if (steps) {
            text += ",0,,";
        }
        text += '\n';
    }
    return text;
}

std::string path_obj(const Path& path, const std::vector<std::string>& caveats) {
    std::string text = fmt::format("# {}, length {}\n", to_string(path.status), path.length);
    for (const std::string& caveat : caveats) text += fmt::format("# {}\n", caveat);
    if (path.points.empty()) return text;
    text += "o path\n";
    for (const Vec3& point : path.points) text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
    // Each leg between transitions is its own polyline, so that none is drawn through a wall.
    std::size_t first = 0;
    const auto add_leg = [&](std::size_t last) {
        if (last > first) text += 'l';
        for (std::size_t i = first; last > first && i <= last; ++i) text += fmt::format(" {}", i + 1);
        if (last > first) text += '\n';
        first = last + 1;
    };
    for (const PathTransition& step : path.transitions) add_leg(step.point);
    add_leg(path.points.size() - 1);
    if (!path.transitions.empty()) text += "o transitions\n";
    for (const PathTransition& step : path.transitions)
        text += fmt::format("l {} {}\n", step.point + 1, step.point + 2);
    return text;
}

/// `list` names the array that holds the point, for messages.
Vec3 point_from_json(const Json& value, std::string_view list = "the path's 'points'") {
    const Json::Array* numbers = value.array();
    const auto is_number = [](const Json& element) { return element.number().has_value(); };
    if (numbers == nullptr || numbers->size() != 3 || !std::ranges::all_of(*numbers, is_number)) {
        fail("each of {} must be [x, y, z]", list);
    }
    for (const Json& number : *numbers) {
        if (const auto problem = coordinate_problem(*number.number())) fail("{}: {}", list, *problem);
    }
    return {*(*numbers)[0].number(), *(*numbers)[1].number(), *(*numbers)[2].number()};
}

double cost_in(const Json& object) {
    const Json* cost = object.find("cost");
    return cost != nullptr ? cost->number().value_or(0) : 0;
}

PathTransition transition_from_json(const Json& value, const std::vector<Vec3>& points) {
    const Json* point = value.find("point");
    const auto number = point != nullptr ? point->natural() : std::nullopt;
    if (!number || *number >= points.size() - 1) {
        fail("each of the path's 'transitions' needs a 'point' from 0 to {}", points.size() - 2);
    }
    PathTransition step{{.from = points[*number], .to = points[*number + 1]}, *number};
    step.cost = cost_in(value);
    if (const Json* arc = value.find("arc"); arc != nullptr && !arc->is_null()) {
        if (arc->array() == nullptr) fail("a transition's 'arc' must be an array of points");
        for (const Json& one : *arc->array()) step.arc.push_back(point_from_json(one, "the points of an 'arc'"));
    }
    const Json* link = value.find("link");
    if (link == nullptr || link->is_null()) return step;
    if (link->string() == nullptr) fail("a transition's 'link' must be a name, or null");
    step.link = *link->string();
    return step;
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
    Json::Array transitions;
    for (const PathTransition& step : path.transitions)
        transitions.emplace_back(transition_json(step)).set("point", step.point);
    return Json::Object{
        {"status", to_string(path.status)},
        {"points", path.points},
        {"length", path.length},
        {"cost", path.cost},
        {"transitions", std::move(transitions)},
        {"start_moved", path.start_moved},
        {"goal_moved", path.goal_moved},
        {"snap_unchecked", path.snap_unchecked},
        {"keeps_clearance", path.sight != Sight::ray},
        {"forced_filter", path.forced_filter.empty() ? Json() : Json(path.forced_filter)},
        {"stats", std::move(stats)},
    };
}

Json transition_json(const Transition& transition) {
    Json json = Json::Object{{"action", transition.action},
                             {"link", transition.link.empty() ? Json() : Json(transition.link)},
                             {"from", transition.from},
                             {"to", transition.to},
                             {"from_medium", transition.from_medium},
                             {"to_medium", transition.to_medium},
                             {"cost", transition.cost}};
    if (!transition.arc.empty()) json.set("arc", transition.arc);
    return json;
}

Path path_from_json(const Json& reply) {
    const Json* points = reply.find("points");
    if (points == nullptr || points->array() == nullptr || points->array()->size() < 2) {
        fail("the path needs 'points': an array of at least two");
    }
    Path path;
    path.cost = cost_in(reply);

    for (const Json& point : *points->array()) path.points.push_back(point_from_json(point));
    const Json* transitions = reply.find("transitions");
    if (transitions == nullptr || transitions->is_null()) return path;
    if (transitions->array() == nullptr) fail("the path's 'transitions' must be an array");
    for (const Json& step : *transitions->array()) path.transitions.push_back(transition_from_json(step, path.points));
    return path;
}

std::string describe_transition(const Transition& transition) {
    std::string text = transition.action.empty() ? "transition" : transition.action;
    if (!transition.link.empty() && transition.arc.empty()) text += " by the link " + excerpt(transition.link);
    if (transition.from_medium != transition.to_medium)
        text += fmt::format(" from {} to {}", transition.from_medium, transition.to_medium);
    return fmt::format("{}, cost {:.7g}", text, transition.cost);
}

std::vector<std::string> path_formats() {
    return {"json", "csv", "obj"};
}

std::string path_format_of(const std::string& file) {
    for (const std::string& format : path_formats()) {
        if (lower_case(file).ends_with('.' + format)) return format;
    }
    fail("{}: the extension names no format; use one of {}, or give --format", file, join(path_formats()));
}

std::string encode_path(const Path& path, std::string_view format, const std::vector<std::string>& caveats) {
    return format == "csv" ? path_csv(path) : path_obj(path, caveats);
}

}  // namespace nav::tools
