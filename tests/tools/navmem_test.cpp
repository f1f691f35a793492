#include <fmt/format.h>

#include "chunk/index.h"
#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Json;

double sum_over(const Json& json, std::string_view array, std::string_view member) {
    double sum = 0;
    for (const Json& element : array_at(json, array)) sum += number_at(element, member);
    return sum;
}

TEST_CASE("navmem's figures add up, over all agents unless one is named") {
    const BakedRooms world({"drone", "wasp"});
    const Json report = world.json("navmem baked");
    const double resident = number_at(report, "total/resident_bytes");
    REQUIRE(array_at(report, "chunks").size() == 4);
    CHECK(sum_over(report, "chunks", "resident_bytes") + sum_over(report, "shared", "resident_bytes") == resident);
    CHECK(sum_over(report, "total/structures", "resident_bytes") == resident);

    double chunk_files = 0;
    double collision_files = 0;
    for (const detail::IndexedChunk& chunk : detail::read_index(world.folder / "baked").chunks) {
        chunk_files += static_cast<double>(world.read("baked/" + chunk.chunk.name).size());
        collision_files += static_cast<double>(world.read("baked/" + chunk.collision.name).size());
    }
    CHECK(sum_over(report, "chunks", "file_bytes") == chunk_files);
    CHECK(number_at(report, "total/collision/file_bytes") == collision_files);

    CHECK(number_at(world.json("navmem baked --agent drone"), "total/resident_bytes") +
              number_at(world.json("navmem baked --agent wasp"), "total/resident_bytes") ==
          resident);
    const Json part = world.json("navmem baked --agent wasp --sublevels east");
    REQUIRE(array_at(part, "chunks").size() == 1);
    CHECK(text_at(part, "chunks/0/sublevel") == "east");
    CHECK(text_at(part, "chunks/0/agent") == "wasp");
}

TEST_CASE("navmem fails one byte over the budget") {
    const BakedRooms world;
    const double resident = number_at(world.json("navmem baked"), "total/resident_bytes");
    const std::string exact = fmt::format("navmem baked --budget {}", resident);
    const std::string short_by_one = fmt::format("navmem baked --budget {}", resident - 1);
    CHECK(member_at(world.json(exact), "budget/exceeded").dump() == "false");
    CHECK(member_at(world.json(short_by_one, 1), "budget/exceeded").dump() == "true");
    const Outcome over = world.run(short_by_one);
    CHECK(over.exit_code == 1);
    CHECK(over.out.ends_with(" by 1 B.\n"));
}

TEST_CASE("navmem aligns names by their width on a terminal") {
    const BakedRooms world({"drone"}, "größe 格納庫");
    const std::string table = world.run("navmem baked").out;
    CHECK(mentions(table, "\ngröße 格納庫  drone"));
    CHECK(mentions(table, "\neast          drone"));
    CHECK(mentions(table, "\nportals "));
}

}  // namespace
}  // namespace nav::test
