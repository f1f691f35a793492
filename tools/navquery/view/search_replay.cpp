#include "navquery/view/search_replay.h"

#include <bit>
#include <unordered_map>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/output/console.h"
#include "common/output/html_page.h"
#include "nav/stepped_search.h"

namespace nav::tools {
namespace {

class SearchPacker {
public:
    SearchPacker(const Vec3& origin, std::size_t max_bytes) : origin_(origin), max_bytes_(max_bytes) {}

    void add(const SearchEvent& event) {
        ++total_;
        if (steps_.size() + states_.size() + boxes_.size() >= max_bytes_) return;
        if (event.kind == SearchEvent::Kind::started) {
            numbers_.clear();
            graphs_.emplace_back(static_cast<unsigned>(event.graph));
        }
        const bool rejected = event.kind == SearchEvent::Kind::rejected;
        if (!rejected && numbers_.try_emplace(event.node, nodes_).second) {
            ++nodes_;
            put_point(boxes_, event.bounds.min);
            put_point(boxes_, event.bounds.max);
        }
        put_word(steps_, number_of(event.node) << kind_bits | static_cast<std::uint32_t>(event.kind));
        if (rejected) return;
        put_point(states_, event.point);
        for (const double value : {event.cost, event.estimate, static_cast<double>(number_of(event.parent))})
            put_float(states_, value);
    }

    [[nodiscard]] Json finish(const std::string& name) const {
        const std::size_t kept = steps_.size() / 4;
        if (kept < total_)
            print_warning(
                fmt::format("{}: the page replays the first {} of the search's {} steps", name, kept, total_));
        return Json::Object{{"name", name},           {"origin", origin_},       {"total", total_},
                            {"graphs", graphs_},      {"steps", base64(steps_)}, {"states", base64(states_)},
                            {"boxes", base64(boxes_)}};
    }

private:
    static constexpr unsigned kind_bits = 3;
    /// The number of a node that was never opened. A float holds this value exactly.
    static constexpr std::uint32_t no_node = 0xFFFFFF;

    static void put_word(Bytes& bytes, std::uint32_t word) {
        for (unsigned shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<std::byte>(word >> shift));
    }
    static void put_float(Bytes& bytes, double value) {
        put_word(bytes, std::bit_cast<std::uint32_t>(static_cast<float>(std::clamp(value, -1e30, 1e30))));
    }
    void put_point(Bytes& bytes, const Vec3& point) const {
        const Vec3 offset = point - origin_;
        for (const double value : {offset.x, offset.y, offset.z}) put_float(bytes, value);
    }
    [[nodiscard]] std::uint32_t number_of(std::uint32_t node) const {
        const auto found = numbers_.find(node);
        return found == numbers_.end() ? no_node : found->second;
    }

    Vec3 origin_;
    std::size_t max_bytes_;
    std::uint64_t total_ = 0;
    std::uint32_t nodes_ = 0;
    /// Maps the current search's node numbers to the page's, which are unique across all searches.
    std::unordered_map<std::uint32_t, std::uint32_t> numbers_;
    Json::Array graphs_;
    Bytes steps_;
    Bytes states_;
    Bytes boxes_;
};

SearchEvent read_search_event(const JsonPlace& place) {
    static const std::vector<std::string> kinds{"started", "opened", "improved", "rejected", "expanded", "arrived"};
    const auto node = [&](std::string_view key) {
        return static_cast<std::uint32_t>(place.member(key).index(std::size_t{1} << 32U));
    };
    SearchEvent event{.kind = static_cast<SearchEvent::Kind>(place.member("kind").one_of(kinds)),
                      .node = node("node"),
                      .parent = node("parent")};
    if (event.kind == SearchEvent::Kind::rejected) return event;
    if (event.kind == SearchEvent::Kind::started)
        event.graph = static_cast<SearchEvent::Graph>(place.member("graph").one_of({"octree", "boxes", "regions"}));
    event.bounds = {place.member("min").point(), place.member("max").point()};
    event.point = place.member("point").point();
    // JSON has null for what is not finite.
    const auto cost = [&](std::string_view key) { return place.has(key) ? place.member(key).number() : HUGE_VAL; };
    event.cost = cost("cost");
    event.estimate = cost("estimate");
    return event;
}

}  // namespace

Json record_search(const RequestedPath& wanted, std::size_t max_bytes) {
    SearchPacker packer(wanted.from, max_bytes);
    SteppedSearch search;
    unwrap(search.begin(wanted.world, wanted.from, wanted.to, wanted.options,
                        [&](const SearchEvent& event) { packer.add(event); }));
    unwrap(search.advance(std::numeric_limits<std::uint64_t>::max()));
    return packer.finish(wanted.name);
}

Json pack_search_trace(const std::string& name, const JsonPlace& trace, std::size_t max_bytes) {
    SearchPacker packer(trace.member("from").point(), max_bytes);
    bool started = false;
    for (const JsonPlace& place : trace.member("events").items()) {
        const SearchEvent event = read_search_event(place);
        started = started || event.kind == SearchEvent::Kind::started;
        if (!started) place.refuse("the first event must be 'started'");
        packer.add(event);
    }
    return packer.finish(name);
}

}  // namespace nav::tools
