#include "common/failure.h"
#include "common/input/text.h"
#include "common/json/json_file.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "common/platform/files.h"
#include "navmem/figures.h"
#include "navmem/limits.h"
#include "navmem/report.h"

namespace nav::tools {
namespace {

struct Change {
    Item item;
    /// The resident bytes are unset on the side where the item does not exist.
    std::optional<std::uint64_t> before;
    std::optional<std::uint64_t> after;
    bool exceeded = false;

    [[nodiscard]] std::int64_t growth() const {
        return static_cast<std::int64_t>(after.value_or(0) - before.value_or(0));
    }
};

struct GrowthLimit {
    double amount = 0;
    bool percent = false;

    /// The limit applies only to the total and the load sets, because geometry may move from one chunk to another.
    [[nodiscard]] bool refuses(const Change& change) const {
        if (change.item.kind > Item::Kind::load_set || !change.before) return false;
        const auto growth = static_cast<double>(change.growth());
        return percent ? 100 * growth > amount * static_cast<double>(*change.before) : growth > amount;
    }
};

GrowthLimit read_growth_limit(const std::string& text) {
    if (!text.ends_with('%')) {
        const Arguments size = Arguments::from_words({{.name = "max-growth", .type = Type::size}}, {{text}});
        return {static_cast<double>(size.get<std::uint64_t>("max-growth"))};
    }
    const auto percent = parse_number(trimmed(std::string_view(text).substr(0, text.size() - 1)));
    if (!percent || *percent < 0) fail("--max-growth: {} is not a share such as 2.5%", excerpt(text));
    return {*percent, true};
}

/// Compares member by member, since a report may have been saved with its keys sorted.
bool same_selection(const Json& earlier, const Json& now) {
    return std::ranges::all_of(*now.object(), [&](const Json::Member& member) {
        const Json* other = earlier.find(member.key);
        return (other != nullptr ? *other : Json()).dump() == member.value.dump();
    });
}

Figures earlier_figures(const std::string& path, const Json& report, const Arguments& arguments) {
    if (const auto folder = path_from_utf8(path); path_kind(folder) == PathKind::folder) {
        return figures_of(memory_json(
            measure_memory({folder, read_world_options(arguments).options}, read_entities_option(arguments))));
    }
    const Json earlier = read_json_file(path);
    try {
        Figures figures = figures_of(earlier);
        const Json* selection = earlier.find("selection");
        if (selection != nullptr && !same_selection(*selection, *report.find("selection"))) {
            fail("it reports on {}; give the same --agent, --sublevels and --set", selection->dump());
        }
        return figures;
    } catch (const Failure& failure) {
        fail("{}: {}", path, failure.what());
    }
}

/// Lists the total, and then every item that changed. They are sorted by kind, with the greatest growth first.
std::vector<Change> changes_between(const Figures& before, const Figures& after) {
    std::map<Item, Change> all;
    for (const auto& [item, bytes] : before) all[item].before = bytes;
    for (const auto& [item, bytes] : after) all[item].after = bytes;
    std::vector<Change> changes;
    for (const auto& [item, change] : all) {
        if (item.kind != Item::Kind::total && change.before == change.after) continue;
        changes.push_back({item, change.before, change.after});
    }
    std::ranges::stable_sort(changes, {}, [](const Change& c) { return std::pair(c.item.kind, -c.growth()); });
    return changes;
}

void print_changes(const std::vector<Change>& changes, const std::optional<std::string>& limit) {
    const auto cell = [](std::optional<std::uint64_t> bytes) { return bytes ? format_bytes(*bytes) : "-"; };
    Table table({"resident", "before", "now", "growth", "share"});
    for (const Change& change : changes) {
        const std::int64_t growth = change.growth();
        std::string share = change.after ? "new" : "gone";
        if (change.after && change.before > 0U) {
            share = fmt::format("{:+.1f}%", 100 * static_cast<double>(growth) / static_cast<double>(*change.before));
        }
        table.add_row({change.item.label(), cell(change.before), cell(change.after),
                       (growth < 0 ? "-" : "+") + format_bytes(std::abs(growth)), share});
    }
    table.print();
    if (!limit) return;
    for (const Change& change : changes) {
        if (change.exceeded) print_line("The {} grew by more than {}.", change.item.label(), *limit);
    }
    if (std::ranges::none_of(changes, &Change::exceeded)) print_line("The growth is within {}.", *limit);
}

}  // namespace

Options compare_options() {
    return {{.name = "compare",
             .type = Type::text,
             .value_name = "DIR|FILE",
             .help = "Show what grew since an earlier bake, or an earlier report from --json"},
            {.name = "max-growth",
             .type = Type::text,
             .value_name = "SIZE|N%",
             .help = "With --compare, exit with 1 when the total or a load set grew by more, such as 200kB or 5%"}};
}

Verdict judge_growth(const Json& report, const Arguments& arguments) {
    const auto limit = arguments.find<std::string>("max-growth");
    const GrowthLimit allowed = limit ? read_growth_limit(*limit) : GrowthLimit{Bounds::infinity};
    std::vector<Change> changes =
        changes_between(earlier_figures(arguments.get<std::string>("compare"), report, arguments), figures_of(report));
    Json::Array rows;
    for (Change& change : changes) {
        change.exceeded = allowed.refuses(change);
        Json& row = rows.emplace_back(change.item.json());
        row.set("before_bytes", change.before);
        row.set("resident_bytes", change.after);
        row.set("growth_bytes", change.growth());
        row.set("exceeded", change.exceeded);
    }
    const bool exceeded = std::ranges::any_of(changes, &Change::exceeded);
    return {"compare",
            Json::Object{{"growth_bytes", changes.front().growth()}, {"exceeded", exceeded}, {"changes", rows}},
            exceeded, [changes, limit] { print_changes(changes, limit); }};
}

}  // namespace nav::tools
