#pragma once

#include <string>
#include <vector>

#include "common/json/json.h"

namespace nav::tools {

/// An earlier report of `navbench paths --json`.
class Baseline {
public:
    /// Throws `Failure` unless the file is a report on the same scenarios, with a run of each name.
    Baseline(std::string file, const std::string& scenarios_hash, const std::vector<std::string>& run_names);

    /// Describes each lost path and each figure that grew by more than `tolerance` percent. Times never count.
    [[nodiscard]] std::vector<std::string> regressions(const Json& report, double tolerance) const;

private:
    [[nodiscard]] const Json& run_named(const std::string& name) const;
    [[noreturn]] void refuse_shape() const;

    std::string file_;
    Json report_;
};

}  // namespace nav::tools
