#include "common/entities/entity_file.h"
#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

/// Whether a spreadsheet would find a formula at the start of a cell.
bool has_formula(std::string_view csv) {
    bool quoted = false;
    bool at_start = true;
    for (std::size_t i = 0; i + 1 < csv.size(); ++i) {
        const char c = csv[i];
        const bool is_number = c == '-' && csv[i + 1] >= '0' && csv[i + 1] <= '9';
        if (at_start && !is_number && std::string_view("=+-@\t\r").find(c) != std::string_view::npos) return true;
        quoted = quoted != (c == '"');
        at_start = (!quoted && (c == ',' || c == ';' || c == '\n')) || (at_start && (c == '"' || c == ' '));
    }
    return false;
}

TEST_CASE("entities written as CSV hold no formula, and read back the same") {
    const BakedRooms world({"drone"}, "@west");
    const std::vector<std::string> texts{"=1+1",
                                         "+a",
                                         "-a",
                                         "@a",
                                         " =a",
                                         "\t=a",
                                         "a,=b",
                                         "a;=b",
                                         "a\n=b",
                                         "'=a",
                                         "'\"a\"",
                                         "'",
                                         "",
                                         "'tis",
                                         "'null",
                                         "null",
                                         "42",
                                         "007",
                                         "TRUE",
                                         "[1]",
                                         "\"a\"",
                                         "Total",
                                         "# a",
                                         "x",
                                         "Z",
                                         "sublevel",
                                         "obstacle",
                                         "a\\x0a",
                                         "Kühl",
                                         "1,5",
                                         "{\"voxel\":[0,0,0]}"};
    tools::Json::Array entities;
    for (const std::string& text : texts) {
        entities.emplace_back(
            tools::Json::Object{{"at", Vec3{}}, {"properties", tools::Json::Object{{text, text}, {"name", text}}}});
    }
    entities.push_back(tools::Json::parse(R"({"at": [-0.1, 6, 1e-7], "sublevel": "@west",
        "obstacle": {"centre": [0, 0, 0], "radius": 0.5},
        "properties": {"a": null, "b": false, "c": -1.5, "d": 1e300, "e": -9007199254740993, "f": ["=a", {"b": "\n"}]}})"));
    world.folder.write("in.json", tools::Json(entities).dump());

    const tools::Json listed = world.json("navquery entities baked --entities in.json --csv out.csv");
    REQUIRE(array_at(listed, "entities").size() == entities.size());
    CHECK(world.json("navquery entities baked --entities out.csv").dump() == listed.dump());
    CHECK(has_formula("a,\" =b\"\n"));
    CHECK_FALSE(has_formula(world.read("out.csv")));
    CHECK(mentions(world.run("navquery entities baked --entities out.csv --csv out.csv").err, "would overwrite"));
}

TEST_CASE("ordinary cells keep their apostrophes, and a column named obstacle may be a property") {
    const TempDir folder;
    const auto read = tools::read_entity_file(folder.write("a.csv", "x,y,z,name,obstacle\n1,2,3,'tis,true\n").string());
    CHECK(read.at(0).entity.properties == Properties{{"name", std::string("'tis")}, {"obstacle", true}});
}

TEST_CASE("the names of links, actions and filters are no formulas in CSV") {
    const BakedRooms world;
    world.edit_index([](detail::Index& index) {
        index.annotations.links.push_back({.name = "=a,=b", .from = {14, 6, 2}, .to = {18, 6, 2}, .action = "@c"});
        index.filters.push_back({.name = "a;=b"});
    });
    const std::string path = world.run("navquery path baked --from 12,6,2 --to 20,6,2 --format csv").out;
    CHECK(mentions(path, "'@c,\"'=a,=b\""));
    CHECK_FALSE(has_formula(path));

    world.folder.write("routes.scen", "4 6 4 8 6 4\n");
    REQUIRE(world.run("navbench paths baked --scenarios routes.scen --filter a;=b --csv out.csv").exit_code == 0);
    CHECK(mentions(world.read("out.csv"), "a;=b"));
    CHECK_FALSE(has_formula(world.read("out.csv")));
}

}  // namespace
}  // namespace nav::test
