#include "common/failure.h"
#include "common/output/console.h"
#include "common/output/format.h"
#include "navmem/figures.h"
#include "navmem/limits.h"

namespace nav::tools {
namespace {

Verdict judge_budget(const Figures& figures, Item::Kind kind, std::string key, std::uint64_t budget) {
    Json::Array over;
    std::vector<std::string> lines;
    std::optional<std::uint64_t> largest;
    for (const auto& [item, bytes] : figures) {
        if (item.kind != kind) continue;
        largest = std::max(largest.value_or(0), bytes);
        if (bytes <= budget) continue;
        over.emplace_back(item.json()).set("resident_bytes", bytes);
        lines.push_back(fmt::format("The {} is over its budget of {} by {}.", item.label(), format_bytes(budget),
                                    format_bytes(bytes - budget)));
    }
    if (!largest && kind == Item::Kind::load_set) {
        fail("--set-budget: there is no load set to hold to it; list some in the manifest, and omit --sublevels");
    }
    if (over.empty()) {
        const char* subject = kind == Item::Kind::chunk ? "largest chunk" : "largest load set";
        lines.push_back(fmt::format("The {} is within its budget of {} by {}.",
                                    kind == Item::Kind::total ? "total" : subject, format_bytes(budget),
                                    format_bytes(budget - largest.value_or(0))));
    }
    return {std::move(key), Json::Object{{"bytes", budget}, {"exceeded", !over.empty()}, {"over", over}}, !over.empty(),
            [lines] {
                for (const std::string& line : lines) write_line(line);
            }};
}

/// A world has one cache, so it counts for the total and for each load set, and not for a chunk.
void add_collision_cache(const Json& report, std::uint64_t limit, Figures& figures) {
    const auto cached = [&](const Json& use) {
        const std::uint64_t whole = use.find("collision")->find("resident_bytes")->natural().value();
        return limit == 0 ? whole : std::min(whole, limit);
    };
    figures.at({}) += cached(*report.find("total"));
    for (const Json& set : *report.find("load_sets")->array()) {
        figures.at({Item::Kind::load_set, *set.find("name")->string()}) += cached(set);
    }
}

}  // namespace

Options budget_options() {
    return {{.name = "budget",
             .type = Type::size,
             .help = "Exit with 1 when the total resident bytes exceed this, such as 8MB or 512KiB"},
            {.name = "chunk-budget", .type = Type::size, .help = "The same for each chunk"},
            {.name = "set-budget", .type = Type::size, .help = "The same for each load set, with its seams"},
            {.name = "collision-cache",
             .type = Type::size,
             .help = "Have --budget and --set-budget count collision triangles too, up to the game's limit for them. 0 "
                     "means no limit"}};
}

std::vector<Verdict> judge_budgets(const Json& report, const Arguments& arguments) {
    Figures figures = figures_of(report);
    if (const auto limit = arguments.find<std::uint64_t>("collision-cache")) {
        if (!arguments.has("budget") && !arguments.has("set-budget"))
            fail("--collision-cache needs --budget or --set-budget");
        add_collision_cache(report, *limit, figures);
    }
    std::vector<Verdict> verdicts;
    const auto judge = [&](std::string_view option, const char* key, Item::Kind kind) {
        if (const auto budget = arguments.find<std::uint64_t>(option)) {
            verdicts.push_back(judge_budget(figures, kind, key, *budget));
        }
    };
    judge("budget", "budget", Item::Kind::total);
    judge("chunk-budget", "chunk_budget", Item::Kind::chunk);
    judge("set-budget", "set_budget", Item::Kind::load_set);
    return verdicts;
}

}  // namespace nav::tools
