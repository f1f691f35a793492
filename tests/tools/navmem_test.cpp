#include <fmt/format.h>

#include "format/index.h"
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

TEST_CASE("navmem's budgets count collision triangles up to the limit of their cache") {
    const BakedRooms world;
    const Json report = world.json("navmem baked");
    const double resident = number_at(report, "total/resident_bytes");
    const double triangles = number_at(report, "total/collision/resident_bytes");
    for (const auto& [limit, counted] :
         {std::pair(100.0, 100.0), std::pair(1e9, triangles), std::pair(0.0, triangles)}) {
        const std::string command = fmt::format("navmem baked --collision-cache {:.0f} --budget ", limit);
        CHECK(world.run(fmt::format("{}{}", command, resident + counted)).exit_code == 0);
        CHECK(world.run(fmt::format("{}{}", command, resident + counted - 1)).exit_code == 1);
    }
    CHECK(mentions(world.run("navmem baked --collision-cache 1MB").err, "needs --budget"));
}

TEST_CASE("navmem holds each chunk and each load set to a budget, in a world with variants") {
    const BakedStreet world;
    const Json report = world.json("navmem baked");
    CHECK(member_at(report, "has_variants").dump() == "true");
    CHECK(array_at(report, "chunks").size() == 6);
    CHECK(sum_over(report, "chunks", "resident_bytes") + sum_over(report, "shared", "resident_bytes") ==
          number_at(report, "total/resident_bytes"));

    const double night = number_at(world.json("navmem baked --set night"), "total/resident_bytes");
    CHECK(world.run(fmt::format("navmem baked --set-budget {}", night)).exit_code == 0);
    const Json sets = world.json(fmt::format("navmem baked --set-budget {}", night - 1), 1);
    REQUIRE(array_at(sets, "set_budget/over").size() == 1);
    CHECK(text_at(sets, "set_budget/over/0/name") == "night");

    double largest = 0;
    for (const Json& chunk : array_at(report, "chunks"))
        largest = std::max(largest, number_at(chunk, "resident_bytes"));
    CHECK(world.run(fmt::format("navmem baked --chunk-budget {}", largest)).exit_code == 0);
    CHECK(text_at(world.json(fmt::format("navmem baked --chunk-budget {}", largest - 1), 1),
                  "chunk_budget/over/0/name") == "closed");
    CHECK(world.run("navmem baked --sublevels a --set-budget 1MB").exit_code == 2);
}

TEST_CASE("navmem shows and gates growth since an earlier bake or report") {
    const BakedRooms earlier;
    const BakedRooms world({"drone", "wasp"});
    const Json before = earlier.json("navmem baked");
    world.folder.write("before.json", widened(before.dump(), 2, false));
    std::filesystem::copy(earlier.folder / "baked", world.folder / "before");
    const double base = number_at(before, "total/resident_bytes");
    const double growth = number_at(world.json("navmem baked"), "total/resident_bytes") - base;

    const std::string compare = std::string("navmem baked --compare ") + GENERATE("before", "before.json");
    const Json report = world.json(compare);
    CHECK(number_at(report, "compare/growth_bytes") == growth);
    CHECK(text_at(report, "compare/changes/1/name") == "west");
    CHECK(text_at(report, "compare/changes/1/agent") == "wasp");
    CHECK(member_at(report, "compare/changes/1/before_bytes").is_null());
    const auto gate = [&](const std::string& limit) { return world.run(compare + " --max-growth " + limit).exit_code; };
    CHECK(gate(fmt::format("{}", growth)) == 0);
    CHECK(gate(fmt::format("{}", growth - 1)) == 1);
    CHECK(gate(fmt::format("{}%", 100 * growth / base + 0.1)) == 0);
    CHECK(gate(fmt::format("{}%", 100 * growth / base - 0.1)) == 1);
    CHECK(gate("much%") == 2);
}

TEST_CASE("navmem refuses to compare with what is not a like report") {
    const BakedRooms world;
    world.folder.write("part.json", world.json("navmem baked --sublevels east").dump());
    world.folder.write("other.json", R"({"total": {"resident_bytes": 1}, "chunks": [{"sublevel": "a"}]})");
    CHECK(mentions(world.run("navmem baked --compare part.json").err, "give the same --agent"));
    CHECK(mentions(world.run("navmem baked --compare other.json").err, "other.json: chunks[0] has no "));
    world.folder.write("sorted.json", R"({"chunks": [], "selection": {"agent": null, "set": null, "sublevels": null},
                                          "total": {"resident_bytes": 1}})");
    CHECK(world.run("navmem baked --compare sorted.json").exit_code == 0);
    CHECK(world.run("navmem baked --max-growth 1%").exit_code == 2);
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
