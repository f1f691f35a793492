#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/json/json.h"

namespace nav::peers {

struct Target {
    enum class Kind : std::uint8_t { none, at_least, above, at_most };
    Kind kind = Kind::none;
    double value = 0;
};
constexpr Target at_least(double value) {
    return {Target::Kind::at_least, value};
}
constexpr Target above(double value) {
    return {Target::Kind::above, value};
}
constexpr Target at_most(double value) {
    return {Target::Kind::at_most, value};
}

/// Tables of figures for each map, and the measures that are drawn from their columns.
class Report {
public:
    enum class Over : std::uint8_t { geometric_mean, least, most };

    /// Every row of a table has the same keys, and text before its numbers.
    void add_row(const std::string& table, tools::Json::Object row);
    /// Does nothing when no map gave the table a row.
    void add_measure(std::string label, const std::string& table, const std::string& column, Over over,
                     Target target = {});

    [[nodiscard]] bool empty() const { return tables_.empty(); }
    [[nodiscard]] tools::Json json() const;
    void print() const;

private:
    struct Figures {
        std::string name;
        tools::Json::Array rows;
    };
    struct Measure {
        std::string label;
        std::string source;
        Over over;
        double value;
        Target target;
    };

    std::vector<Figures> tables_;
    std::vector<Measure> measures_;
};

}  // namespace nav::peers
