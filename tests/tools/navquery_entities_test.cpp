#include "base/failure.h"
#include "common/entities/entity_file.h"
#include "common/entities/entity_json.h"
#include "nav/entities.h"
#include "platform/files.h"
#include "support/catch.h"
#include "tools/batch_replies.h"

namespace nav::test {
namespace {

std::vector<Entity> entities_in(const std::string& name, std::string_view contents) {
    const TempDir folder;
    std::vector<Entity> entities;
    for (const auto& each : tools::read_entity_file(folder.write(name, contents).string())) {
        entities.push_back(each.entity);
    }
    return entities;
}

std::vector<EntityId> live_ids(const World& world) {
    std::vector<EntityId> ids;
    for (const Entity* entity : list_entities(world.snapshot())) ids.push_back(entity->id);
    return ids;
}

TEST_CASE("a batch adds, finds, reserves, moves and removes entities") {
    const auto replies = batch_replies(
        BakedRooms(),
        {R"({"op": "add_entity", "at": [18, 6, 2], "properties": {"n": 18446744073709551615, "o": {"b": [1.5, null], "a": "x"}}})",
         R"({"op": "add_entity", "at": [9, 6, 2], "properties": {"kind": "charger"}})",
         R"({"op": "get_entity", "id": 1})", R"({"op": "nearest", "from": [14, 6, 2]})",
         R"({"op": "reserve", "id": 2, "holder": 5})",
         R"({"op": "nearest", "from": [14, 6, 2], "skip_reserved": true, "path": true})",
         R"({"op": "entities", "where": {"o": {"a": "x", "b": [1.5, null]}}})",
         R"({"op": "move_entity", "id": 2, "at": [8, 6, 2]})",
         R"({"op": "edit", "edits": [{"op": "release", "id": 2, "holder": 5}, {"op": "set_properties", "id": 2, "properties": {"a": 1}}]})",
         R"({"op": "remove_entity", "id": 2})", R"({"op": "get_entity", "id": 2})"},
        2);
    CHECK(member_at(replies[2], "properties").dump() == R"({"n":18446744073709551615,"o":{"a":"x","b":[1.5,null]}})");
    CHECK(number_at(replies[3], "entities/0/id") == 2);
    CHECK(number_at(replies[3], "entities/0/length") == 5);
    CHECK(member_at(replies[4], "reserved").dump() == "true");
    CHECK(number_at(replies[5], "entities/0/id") == 1);
    CHECK(array_at(replies[5], "entities/0/path/points").size() > 2);
    CHECK(array_at(replies[6], "entities").size() == 1);
    CHECK(member_at(replies[7], "at").dump() == "[8,6,2]");
    CHECK(member_at(replies[8], "replies/0/released").dump() == "true");
    CHECK(member_at(replies[9], "properties").dump() == R"({"a":1})");
    CHECK(mentions(text_at(replies[10], "message"), "there is no entity 2"));
}

TEST_CASE("navquery and navmem take entities from a file") {
    const BakedRooms rooms;
    rooms.folder.write("e.csv", "x,y,z,kind,sublevel\n26,9,6,charger,\n40,8,8,charger,east\n4,6,4,lamp,west\n");
    rooms.folder.write("door.json", R"([{"at": [16, 12, 12], "obstacle": {"centre": [0, 0, 0], "radius": 6}}])");
    const tools::Json all = rooms.json("navquery entities baked --entities e.csv");
    CHECK(member_at(all, "by_property/0").dump() == R"({"name":"kind","value":"charger","count":2})");
    CHECK(member_at(all, "by_sublevel/1").dump() == R"({"sublevel":"east","count":1})");
    const std::string nearest = "navquery nearest baked --entities e.csv --from 4,6,4 --where kind=charger -k 2";
    const tools::Json found = rooms.json(nearest);
    REQUIRE(array_at(found, "entities").size() == 1);
    CHECK(number_at(found, "entities/0/id") == 2);
    CHECK(mentions(rooms.run(nearest + " --sublevels west").out, "1 entity matches, and none can be reached"));
    CHECK(text_at(rooms.json("navquery path baked --entities door.json --from 4,6,4 --to 20,6,2", 1), "status") ==
          "unreachable");
    CHECK(number_at(rooms.json("navmem baked --entities e.csv"), "total/structures/9/count") == 3);

    rooms.folder.write("again.json", all.dump());
    CHECK(rooms.json("navquery entities baked --entities again.json").dump() == all.dump());
    rooms.folder.write("bad.csv", "x,y,z,sublevel\n1,2,3,west\n1,2,3,wets\n");
    CHECK(mentions(rooms.run("navquery entities baked --entities bad.csv").err, "bad.csv:3: "));
}

TEST_CASE("a file's entities come and go with their sublevel") {
    const BakedRooms rooms;
    rooms.folder.write("e.csv", "x,y,z,sublevel\n40,8,8,east\n4,6,4,west\n5,6,4,\n");
    constexpr std::string_view load = R"({"op": "load", "sublevels": ["east", "west"]})";
    constexpr std::string_view unload = R"({"op": "unload", "sublevel": "east"})";
    constexpr std::string_view list = R"({"op": "entities"})";
    const auto replies = batch_replies(rooms, {list, load, list, load, list, unload, list, load, list}, 0,
                                       " --entities e.csv --sublevels west");
    std::vector<double> counts;
    for (std::size_t i = 0; i < replies.size(); i += 2) counts.push_back(number_at(replies[i], "count"));
    CHECK(counts == std::vector<double>{2, 3, 3, 2, 3});
    CHECK(text_at(replies[8], "entities/2/sublevel") == "east");

    rooms.folder.write("bad.json",
                       R"([{"at": [1, 2, 3], "sublevel": "east", "obstacle": {"min": [1, 1, 1], "max": [0, 0, 0]}}])");
    CHECK(mentions(rooms.run("navquery batch baked --entities bad.json --sublevels west").err, "bad.json: entity 1"));
}

TEST_CASE("a table's totals are no entities") {
    const std::string rows = "name,x,y,z,charge\na,1.5,2,3,1\nb,4,5,6,1\n";
    for (const char* total : {"Total,5.5,7,9,2", "TOTAL:,,,,2", ",Sum,,,2", ",5.5,7,9,Grand total"}) {
        CAPTURE(total);
        CHECK(entities_in("e.csv", rows + total) == entities_in("e.csv", rows));
    }
    CHECK(entities_in("e.csv", "x,y,z,mode\n1,2,3,sum\n1,2,3,total\n9,2,3,sum").size() == 3);
}

TEST_CASE("short rows are read where no comma can be a decimal mark") {
    for (const char* rows : {"4,5,6\n1,2,3,lamp", "4,5,6\n1.5,2,3,7", "4.5,5,6\n1,2,3,7,8", "1,2,3,7,8\n1,2,3,7,"}) {
        CAPTURE(rows);
        CHECK(entities_in("e.csv", std::string("x,y,z,a,b\n") + rows).size() == 2);
    }
}

TEST_CASE("a table of entities reads the same however it was saved") {
    const std::vector<Entity> expected{
        {{1.5, -2, 3}, {{"name", std::string("a, \"b\"; c")}, {"charge", 0.5}, {"on", true}}},
        {{4, 5, 6}, {{"name", std::string("007")}}}};
    const std::string plain = "name,x,y,z,charge,on\n\"a, \"\"b\"\"; c\",1.5,-2,3,0.5,true\n007,4,5,6,,\n";
    const std::vector<std::string> texts{
        plain,
        "\xef\xbb\xbf" + plain,
        widened(plain, 2, false),
        "[Draft] 6\" pickups,,\n\n" + plain + ",,,\n# end",
        "sep=;\r\nname;X;Y;Z;charge;on\r\n\"a, \"\"b\"\"; c\";1,5;-2;3;0,5;TRUE\r\n\r\n007; 4; 5; 6\r\n",
        "name\tx\ty\tz\tcharge\ton\r\na, \"b\"; c\t1,5\t\u22122\t3\t0,5\tTRUE\t\r\n007\t4\t5\t6\t\t\t\r\n",
        "name,x,y,z,charge,on\n\"a, \"\"b\"\"; c\",\"1,5\",\"-2\",3,\"0,5\",true,\n007,4,5,6,,\n",
        "\tname\tx\ty\tz\tcharge\ton\r0\ta, \"b\"; c\t1.5\t-2\t3\t.5\tTrue\r1\t007\t4\t5\t6\t\t"};
    for (const std::string& text : texts) {
        CAPTURE(text);
        CHECK(entities_in("e.csv", text) == expected);
    }
}

TEST_CASE("a bad file of entities is refused with the place and the cause") {
    const auto [name, text, message] = GENERATE(table<std::string, std::string, std::string>({
        {"e.csv", "x,y,z,kind\n1,5,2,3,\n", "e.csv:2: the row has 5 cells"},
        {"e.csv", "x,y,z\n\"1,500\",2,3\n", "e.csv:2: x: '1,500' is ambiguous"},
        {"e.csv", "x;y;z\n1,5;2;3\n1.500;2;3\n", "e.csv:2: x: '1,5' has a decimal comma, and other numbers a point"},
        {"e.csv", "x,y,z,a\n1.5,2,3,\"0,5\"\n", "e.csv:2: 'a': '0,5' has a decimal comma"},
        {"e.csv", "x,y,z,a\n1,2,3,\"1,2\"\n", "if it is text, write '\"1,2\""},
        {"e.csv", "x;y;z\n1.200;350;-2.400\n", "e.csv:2: x: '1.200' is ambiguous"},
        {"e.csv", "x;y;z;a\n1,5;2;3;1.500\n", "e.csv:2: 'a': '1.500' is ambiguous"},
        {"e.csv", "x;y;z;a\n1,5;2;3;1.200,5\n", "do not group digits"},
        {"e.csv", "x,y,z\n1,2,-1e13\n", "e.csv:2: z: -10000000000000 is beyond the limit"},
        {"e.csv", "x,y,z\n1,2,3" + std::string(20'000, ','), "e.csv:2: the row has more than 16384 cells"},
        {"e.csv", "x,y,z,a\n1,2,3,\"two\nlines\"\n#N/A,2,3\n", "e.csv:4: x: "},
        {"e.csv", "x,y,z,a\n1,2,3,\"open\n4,5,6,\"b\"\n", "e.csv:2: a quote is not closed"},
        {"e.csv", "x,y,z,a,b\n1,5,2,3\n", "e.csv:2: '1,5' may be one number or two"},
        {"e.csv", "x,y,z,a,b,c,d\n1,-2,-3,lamp,0,5\n", "e.csv:2: '0,5' may be one number or two"},
        {"e.csv", "x,y,z,a\n1,5,2,3\n4,5,6\n", "e.csv:2: '1,5' may be one number or two"},
        {"e.csv", "name,x,y,z\na,1,2,3\nb,3,4,5\nTotal,2,3,4\n", "e.csv:4: the row 'Total' is not the sum"},
        {"e.csv", "x,y,z,a,a\n", "e.csv:1: two columns are named 'a'"},
        {"e.csv", "1,2,3\n", "no row names the columns"},
        {"e.json", "[\n{\"at\": [1, 2, 3]},\n]", "e.json:3: invalid JSON"},
        {"e.json", R"([{"at": [1, 2, 3]}, {"at": [1, 2]}])", "e.json: entity 2: "},
    }));
    CHECK_THROWS_WITH(entities_in(name, text), ContainsSubstring(message));
}

TEST_CASE("a property that is printed can be typed into --where") {
    const Properties properties{{"a", std::string("42")},
                                {"b", 42.0},
                                {"c", JsonText{"9007199254740993"}},
                                {"d", std::string(" x")},
                                {"g", std::string("0,5")},
                                {"e", JsonText{"null"}},
                                {"f", JsonText{R"({"k":[1]})"}}};
    std::vector<std::string> words;
    for (const auto& [name, value] : properties) words.push_back(name + '=' + tools::format_property(value));
    CHECK(tools::properties_from_words(words) == properties);
    CHECK_THROWS_WITH(tools::properties_from_words({"a=0,5"}), ContainsSubstring("decimal comma"));
    CHECK(tools::properties_from_words({"a=[-0.0,1.0]"}) == tools::properties_from_words({"a=[0,1]"}));
}

TEST_CASE("entities come fresh and go with their sublevel") {
    using detail::unwrap;
    using Live = std::vector<EntityId>;
    const BakedRooms rooms;
    std::string east_file;
    rooms.edit_index([&](detail::Index& index) {
        index.sublevels.push_back({.name = "props"});
        index.entities = {{.at = {40, 8, 8}, .sublevel = "east", .id = 1},
                          {.at = {16, 12, 12}, .obstacle = Obstacle::sphere({}, 6), .sublevel = "props", .id = 2}};
        for (const detail::IndexedChunk& chunk : index.chunks) {
            if (index.sublevels[chunk.sublevel].name == "east") east_file = chunk.chunk.name;
        }
    });
    World world = unwrap(World::open(rooms.folder.path() / "baked"));
    const auto through_the_door = [&] {
        return unwrap(Query().find_path(world.snapshot(), {4, 6, 4}, {20, 6, 2})).status;
    };
    CHECK(live_ids(world) == Live{1, 2});
    CHECK(through_the_door() == PathStatus::unreachable);
    REQUIRE(world.edit([](Edit& edit) {
        edit.move_entity(1, {4, 6, 4});
        edit.reserve(1, 9);
        edit.add_entity({.sublevel = "east"});
        edit.add_entity({});
    }));
    REQUIRE(world.load({"east", "props"}));
    CHECK(find_entity(world.snapshot(), 1)->holder == 9);

    REQUIRE(world.unload({"east", "props", "east"}));
    CHECK(live_ids(world) == Live{4});
    CHECK(through_the_door() == PathStatus::found);
    CHECK_FALSE(world.edit([](Edit& edit) { return edit.add_entity({.sublevel = "east"}); }));

    REQUIRE(world.load_chunk(detail::read_file(rooms.folder.path() / "baked" / east_file)));
    REQUIRE(world.load({"props"}));
    REQUIRE(live_ids(world) == Live{1, 2, 4});
    CHECK(*find_entity(world.snapshot(), 1) == Entity{.at = {40, 8, 8}, .sublevel = "east", .id = 1});
    CHECK(through_the_door() == PathStatus::unreachable);
}

TEST_CASE("navbench entities times nearest against paths") {
    const tools::Json report = BakedRooms().json("navbench entities baked --count 50 --queries 10");
    CHECK(text_at(report, "runs/2/name") == "nearest");
    CHECK(number_at(report, "runs/2/over_path") ==
          Approx(number_at(report, "runs/2/median_us") / number_at(report, "runs/0/median_us")));
    CHECK(number_at(report, "mean_cost_ratio") == Approx(1).epsilon(0.05));
}

}  // namespace
}  // namespace nav::test
