#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {

/// Runs a batch on two threads, and checks that each request got a reply. `flags` starts with a space.
inline std::vector<tools::Json> batch_replies(const BakedFolder& world, const std::vector<std::string_view>& requests,
                                              int exit_code, const std::string& flags = "") {
    const Outcome outcome =
        world.run("navquery batch baked --threads 2" + flags, fmt::format("{}\n", fmt::join(requests, "\n")));
    CHECK(outcome.exit_code == exit_code);
    std::vector<tools::Json> replies;
    for (const std::string& line : split_at(outcome.out, '\n')) {
        if (!line.empty()) replies.push_back(tools::Json::parse(line));
    }
    REQUIRE(replies.size() == requests.size());
    return replies;
}

}  // namespace nav::test
