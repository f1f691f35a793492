#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nav::fuzz {

/// One reader, fed arbitrary bytes. It may return or throw `detail::Failure`; anything else is a finding.
struct Target {
    /// Also names its folder of inputs, testdata/fuzz/NAME/.
    std::string name;
    std::function<void(std::string_view bytes)> run;
};

using Targets = std::vector<Target>;

Targets level_targets();
Targets baked_targets();
Targets text_targets();

/// Ends the process, as a finding, when what a reader accepted breaks its contract.
void require(bool holds, std::string_view what);

/// For the readers that take a path: writes a file in a folder that lasts as long as the process.
std::filesystem::path scratch_file(std::string_view name, std::string_view bytes);

}  // namespace nav::fuzz
