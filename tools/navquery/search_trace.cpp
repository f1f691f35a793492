#include "navquery/search_trace.h"

#include <array>

#include "common/failure.h"
#include "nav/stepped_search.h"
#include "navquery/path_file.h"

namespace nav::tools {
namespace {

Json event_json(const SearchEvent& event) {
    using Kind = SearchEvent::Kind;
    constexpr std::array kinds{"started", "opened", "improved", "rejected", "expanded", "arrived"};
    constexpr std::array graphs{"octree", "boxes", "regions"};
    Json::Object json{
        {"kind", kinds.at(static_cast<std::size_t>(event.kind))}, {"node", event.node}, {"parent", event.parent}};
    if (event.kind == Kind::started) json.push_back({"graph", graphs.at(static_cast<std::size_t>(event.graph))});
    // Most events are rejections, which change no node, so the trace leaves out their details.
    if (event.kind == Kind::rejected) return json;
    json.insert(json.end(), {{"min", event.bounds.min},
                             {"max", event.bounds.max},
                             {"point", event.point},
                             {"cost", event.cost},
                             {"estimate", event.estimate}});
    return json;
}

}  // namespace

TracedPath trace_search(const Snapshot& world, const Vec3& from, const Vec3& to, const PathOptions& options) {
    std::string events;
    SteppedSearch search;
    unwrap(search.begin(world, from, to, options, [&](const SearchEvent& event) {
        events += (events.empty() ? "\n" : ",\n") + event_json(event).dump();
    }));
    unwrap(search.advance(std::numeric_limits<std::uint64_t>::max()));
    Path path = unwrap(search.path());
    std::string trace =
        fmt::format(R"({{"format":"search-trace","version":1,"from":{},"to":{},"reply":{},"events":[{}]}})",
                    Json(from).dump(), Json(to).dump(), path_json(path).dump(), events);
    return {std::move(path), std::move(trace) + '\n'};
}

}  // namespace nav::tools
