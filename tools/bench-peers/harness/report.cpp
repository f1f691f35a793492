#include "bench-peers/harness/report.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/output/console.h"
#include "common/output/format.h"

namespace nav::peers {
namespace {

using tools::Json;

// These names are in the order of their enumerations.
constexpr std::array over_words{"geometric mean", "least", "most"};
constexpr std::array target_words{"none", "at least", "above", "at most"};

std::optional<bool> is_met(const Target& target, double value) {
    if (target.kind == Target::Kind::none) return std::nullopt;
    if (target.kind == Target::Kind::at_most) return value <= target.value;
    return target.kind == Target::Kind::above ? value > target.value : value >= target.value;
}

std::string figure_text(const Json& figure) {
    if (figure.string() != nullptr) return *figure.string();
    const double number = figure.number().value_or(std::nan(""));
    if (std::isnan(number)) return "-";
    return number >= 1000 ? fmt::format("{:.0f}", number) : fmt::format("{:.4g}", number);
}

void print_figures(const std::string& name, const Json::Array& rows) {
    std::vector<std::string> headings;
    for (const Json::Member& member : *rows.front().object()) headings.push_back(member.key);
    tools::Table table(headings);
    for (const Json& row : rows) {
        std::vector<std::string> cells;
        for (const Json::Member& member : *row.object()) cells.push_back(figure_text(member.value));
        table.add_row(cells);
    }
    tools::print_line("[{}]", name);
    table.print();
    tools::write_line();
}

}  // namespace

void Report::add_row(const std::string& table, Json::Object row) {
    auto found = std::ranges::find(tables_, table, &Figures::name);
    if (found == tables_.end()) found = tables_.insert(found, Figures{table});
    found->rows.emplace_back(std::move(row));
}

void Report::add_measure(std::string label, const std::string& table, const std::string& column, Over over,
                         Target target) {
    const auto found = std::ranges::find(tables_, table, &Figures::name);
    if (found == tables_.end()) return;
    std::vector<double> values;
    double logarithms = 0;
    for (const Json& row : found->rows) {
        if (const auto number = row.find(column)->number()) logarithms += std::log(values.emplace_back(*number));
    }
    if (values.empty()) return;
    double value = std::exp(logarithms / static_cast<double>(values.size()));
    if (over != Over::geometric_mean) value = over == Over::least ? std::ranges::min(values) : std::ranges::max(values);
    measures_.push_back({std::move(label), table + "." + column, over, value, target});
}

Json Report::json() const {
    Json::Array measures;
    for (const auto& [label, source, over, value, target] : measures_) {
        const std::optional<bool> met = is_met(target, value);
        measures.emplace_back(
            Json::Object{{"measure", label},
                         {"source", source},
                         {"over_maps", over_words[static_cast<std::size_t>(over)]},
                         {"value", value},
                         {"must_be", met ? Json(target_words[static_cast<std::size_t>(target.kind)]) : Json()},
                         {"target", met ? Json(target.value) : Json()},
                         {"met", met}});
    }
    Json figures = Json::Object{};
    for (const Figures& table : tables_) figures.set(table.name, table.rows);
    return Json::Object{{"measures", measures}, {"figures", figures}};
}

void Report::print() const {
    for (const Figures& table : tables_) print_figures(table.name, table.rows);
    tools::Table table({"measure", "over the maps", "value", "target", "met"}, 2);
    for (const auto& [label, source, over, value, target] : measures_) {
        const std::optional<bool> met = is_met(target, value);
        table.add_row(
            {label, over_words[static_cast<std::size_t>(over)], figure_text(value),
             met ? fmt::format("{} {:.4g}", target_words[static_cast<std::size_t>(target.kind)], target.value) : "-",
             met ? (*met ? "yes" : "NO") : "-"});
    }
    table.print();
}

}  // namespace nav::peers
