#include "base/workers.h"

#include <algorithm>

#include "base/failure.h"
#include "support/catch.h"

namespace nav::detail {

TEST_CASE("nested loops run every body once") {
    Workers workers(GENERATE(1U, 8U));
    std::vector<int> runs(1200);
    workers.for_each(
        30, [&](std::size_t outer) { workers.for_each(40, [&](std::size_t inner) { ++runs[outer * 40 + inner]; }); });
    CHECK(std::ranges::count(runs, 1) == 1200);
}

TEST_CASE("a loop rethrows the failure of its lowest index") {
    Workers workers(GENERATE(1U, 8U));
    const auto body = [](std::size_t index) {
        if (index >= 17) fail_input("index {}", index);
    };
    for (int round = 0; round < 50; ++round) CHECK_THROWS_WITH(workers.for_each(100, body), "index 17");
}

}  // namespace nav::detail
