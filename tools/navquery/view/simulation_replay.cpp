#include "navquery/view/simulation_replay.h"

#include <set>

#include "common/failure.h"
#include "common/output/console.h"
#include "common/world/obstacle_json.h"

namespace nav::tools {
namespace {

void check_walk(const JsonPlace& owner) {
    if (!owner.has("walk")) return;
    for (const char* key : {"height", "step"}) owner.member("walk").member(key).number();
}

class SimulationChecker {
public:
    SimulationChecker(const JsonPlace& trace, std::vector<std::string> sublevels, std::vector<std::string> pieces)
        : sublevels_(std::move(sublevels)), pieces_(std::move(pieces)) {
        trace.member("scenario").text();
        trace.member("duration").number();
        for (const char* key : {"radius", "voxel_size"}) trace.member("profile").member(key).number();
        check_walk(trace.member("profile"));
        for (const JsonPlace& file : trace.member("needs_files").items()) add_needs_file(file);
        for (const JsonPlace& failed : trace.items_of("failed_expectations")) {
            failed.member("time").number();
            for (const char* key : {"name", "message"}) failed.member(key).text();
        }
        for (const JsonPlace& agent : trace.member("agents").items()) {
            agent.member("name").text();
            agent.member("speed").number();
            check_body(agent);
            check_walk(agent);
            file_of_.push_back(agent.has("needs_file") ? 1 + agent.member("needs_file").index(files_.size() - 1) : 0);
        }
    }

    void check_frame(const JsonPlace& frame) {
        const double time = frame.member("time").number();
        if (first_ ? time != 0 : time < time_) frame.member("time").refuse("times must start at 0 and never fall");
        time_ = time;
        check_agents(frame);
        for (const JsonPlace& mesh : frame.items_of("meshes")) add_mesh(mesh);
        check_entities(frame);
        for (const JsonPlace& name : frame.items_of("sublevels")) name.one_of(sublevels_);
        for (const JsonPlace& name : frame.items_of("disabled_links")) name.text();
        for (const JsonPlace& name : frame.items_of("absent_pieces")) {
            if (std::ranges::count(pieces_, name.text()) == 0) name.refuse("the world has no such piece");
        }
        for (const JsonPlace& link : frame.items_of("links")) check_link(link);
        check_moving(frame, "obstacles", obstacle_count_, [&](const JsonPlace& one) { check_obstacle(one); });
        check_moving(frame, "modifiers", modifier_count_, check_modifier);
        for (const JsonPlace& event : frame.items_of("events")) {
            check_event(event, "action");
            event.member("event").text();
            if (event.has("status")) event.member("status").text();
        }
        for (const JsonPlace& event : frame.items_of("need_events")) check_need_event(event);
        first_ = false;
    }

private:
    /// How many actions each method has.
    using NeedShape = std::vector<std::size_t>;

    static void check_body(const JsonPlace& agent) {
        if (agent.has("radius") && agent.member("radius").number() < 0)
            agent.member("radius").refuse("must not be negative");
        if (agent.has("facing") && agent.member("facing").point() == Vec3())
            agent.member("facing").refuse("must not be zero");
    }

    void add_needs_file(const JsonPlace& file) {
        file.member("file").text();
        file.member("text").text();
        std::vector<NeedShape>& needs = files_.emplace_back();
        for (const JsonPlace& need : file.member("needs").items()) {
            need.member("name").text();
            need.member("min").number();
            need.member("max").number();
            NeedShape& methods = needs.emplace_back();
            for (const JsonPlace& method : need.member("methods").items()) {
                method.member("name").text();
                methods.push_back(method.member("actions").items().size());
            }
        }
    }

    [[nodiscard]] const std::vector<NeedShape>& needs_of(const JsonPlace& agent) const {
        return files_[file_of_[agent.index(file_of_.size())]];
    }

    /// Checks an array `[key, x, y, z]`, and returns the key.
    static JsonPlace check_move(const JsonPlace& move) {
        const std::vector<JsonPlace> parts = move.items(4);
        for (const JsonPlace& part : parts) part.number();
        return parts[0];
    }

    void add_mesh(const JsonPlace& mesh) {
        if (!meshes_.insert(mesh.member("name").text()).second) mesh.refuse("an earlier mesh has this name");
        const std::vector<JsonPlace> corners = mesh.member("corners").items();
        for (const JsonPlace& corner : corners) corner.point();
        if (corners.size() % 3 != 0) mesh.member("corners").refuse("must have three points for each triangle");
    }

    void check_obstacle(const JsonPlace& obstacle) const {
        const auto no_mesh = [](const std::filesystem::path&) { return ObstacleMesh(); };
        const auto read = guarded([&] { return obstacle_from_json(obstacle.json(), no_mesh); });
        if (!read) obstacle.refuse(read.error().message);
        // A batch also takes these in shorter forms, which the page does not read.
        for (const char* key : {"min", "max", "centre", "voxel", "from", "to", "translate", "scale"}) {
            if (obstacle.has(key)) obstacle.member(key).point();
        }
        for (const JsonPlace& part : obstacle.items_of("rotate")) part.number();
        if (obstacle.has("mesh") && !meshes_.contains(obstacle.member("mesh").text()))
            obstacle.member("mesh").refuse("no frame so far has given this mesh");
    }

    static void check_modifier(const JsonPlace& modifier) {
        for (const char* key : {"min", "max"}) modifier.member(key).point();
        modifier.member("cost").number();
        for (const char* key : {"area", "medium"}) {
            if (modifier.has(key)) modifier.member(key).text();
        }
    }

    static void check_link(const JsonPlace& link) {
        link.member("name").text();
        for (const char* key : {"from", "to"}) link.member(key).point();
        if (link.has("cost")) link.member("cost").number();
        for (const char* key : {"action", "ability"}) {
            if (link.has(key)) link.member(key).text();
        }
    }

    /// Checks the list `key` and the moves within it. `count` is the length that the frames so far leave it.
    template <class Check>
    static void check_moving(const JsonPlace& frame, const std::string& key, std::size_t& count, const Check& check) {
        for (const JsonPlace& move : frame.items_of("moved_" + key)) {
            const std::vector<JsonPlace> pair = move.items(2);
            pair[0].index(count);
            check(pair[1]);
        }
        for (const JsonPlace& place : frame.items_of("started_" + key)) place.index(count);
        if (!frame.has(key)) return;
        const std::vector<JsonPlace> items = frame.member(key).items();
        for (const JsonPlace& item : items) check(item);
        count = items.size();
    }

    void check_agents(const JsonPlace& frame) const {
        std::set<std::size_t> placed;
        for (const JsonPlace& move : frame.items_of("positions"))
            placed.insert(check_move(move).index(file_of_.size()));
        if (first_ && placed.size() < file_of_.size()) frame.refuse("the first frame must place every agent");
        for (const JsonPlace& change : frame.items_of("states")) {
            const std::vector<JsonPlace> pair = change.items(2);
            pair[0].index(file_of_.size());
            pair[1].one_of({"idle", "waiting", "moving", "acting", "arrived", "stuck", "no_path"});
        }
        for (const JsonPlace& change : frame.items_of("routes")) {
            const std::vector<JsonPlace> pair = change.items(2);
            pair[0].index(file_of_.size());
            for (const JsonPlace& point : pair[1].items()) point.point();
        }
        for (const JsonPlace& change : frame.items_of("goals")) {
            const std::vector<JsonPlace> pair = change.items(2);
            pair[0].index(file_of_.size());
            if (!pair[1].json().is_null()) pair[1].point();
        }
        for (const JsonPlace& change : frame.items_of("held_back")) {
            const std::vector<JsonPlace> pair = change.items(2);
            const std::vector<NeedShape>& needs = needs_of(pair[0]);
            if (pair[1].items().empty()) continue;
            const std::vector<JsonPlace> place = pair[1].items(3);
            const NeedShape& methods = needs[place[0].index(needs.size())];
            place[2].index(methods[place[1].index(methods.size())]);
        }
        for (const JsonPlace& change : frame.items_of("levels")) {
            const std::vector<JsonPlace> pair = change.items(2);
            for (const JsonPlace& level : pair[1].items(needs_of(pair[0]).size())) level.number();
        }
    }

    void check_entities(const JsonPlace& frame) {
        for (const JsonPlace& entity : frame.items_of("entities")) {
            entities_.insert(entity.member("id").natural());
            entity.member("at").point();
            if (entity.has("obstacle")) check_obstacle(entity.member("obstacle"));
            if (entity.has("holder")) entity.member("holder").index(file_of_.size() + 1);
        }
        for (const JsonPlace& move : frame.items_of("moved_entities")) {
            if (!entities_.contains(check_move(move).natural())) move.refuse("no such entity exists then");
        }
        for (const JsonPlace& id : frame.items_of("started_entities")) {
            if (!entities_.contains(id.natural())) id.refuse("no such entity exists then");
        }
        for (const JsonPlace& id : frame.items_of("removed_entities")) {
            if (entities_.erase(id.natural()) == 0) id.refuse("no such entity exists then");
        }
    }

    void check_event(const JsonPlace& event, std::string_view optional_text) const {
        event.member("time").number();
        event.member("agent").index(file_of_.size());
        if (event.has(optional_text)) event.member(optional_text).text();
    }

    void check_need_event(const JsonPlace& event) const {
        check_event(event, "reason");
        event.member("outcome").one_of({"running", "succeeded", "failed", "cancelled"});
        const std::vector<NeedShape>& needs = needs_of(event.member("agent"));
        const NeedShape& methods = needs[event.member("need").index(needs.size())];
        if (!event.has("method") && !event.has("action")) return;
        const std::size_t actions = methods[event.member("method").index(methods.size())];
        if (event.has("action")) event.member("action").index(actions);
    }

    std::vector<std::string> sublevels_;
    std::vector<std::string> pieces_;
    std::set<std::string> meshes_;
    std::size_t obstacle_count_ = 0;
    std::size_t modifier_count_ = 0;
    /// The needs of each file. The first entry is empty, and serves agents without a file.
    std::vector<std::vector<NeedShape>> files_{1};
    std::vector<std::size_t> file_of_;
    std::set<std::uint64_t> entities_;
    double time_ = 0;
    bool first_ = true;
};

}  // namespace

void check_simulation_trace(const JsonPlace& trace, const std::vector<std::string>& sublevels,
                            const std::vector<std::string>& pieces) {
    SimulationChecker checker(trace, sublevels, pieces);
    const std::vector<JsonPlace> frames = trace.member("frames").items();
    if (frames.empty()) trace.member("frames").refuse("must not be empty");
    for (const JsonPlace& frame : frames) checker.check_frame(frame);
}

Json pack_simulation_trace(const JsonPlace& trace, std::size_t max_bytes) {
    Json::Array frames;
    std::size_t bytes = 0;
    for (const JsonPlace& frame : trace.member("frames").items()) {
        if (bytes >= max_bytes) {
            print_warning(
                fmt::format("{}: the page replays the run up to {} s of {} s; for all of it, lengthen the scenario's "
                            "trace_interval",
                            trace.member("scenario").text(), JsonPlace(frames.back()).member("time").number(),
                            trace.member("duration").number()));
            break;
        }
        bytes += frames.emplace_back(frame.json()).dump().size();
    }
    Json packed = Json::Object();
    for (const char* key : {"scenario", "duration", "profile", "agents", "needs_files"})
        packed.set(key, trace.member(key).json());
    if (trace.has("failed_expectations")) packed.set("failed_expectations", trace.member("failed_expectations").json());
    packed.set("cut", frames.size() < trace.member("frames").json().array()->size());
    packed.set("frames", std::move(frames));
    return packed;
}

}  // namespace nav::tools
