#include "project.h"

namespace nav::detail {
namespace {

const std::string water_and_hatch = R"([[modifier]]
    min = [0, 0, 0]
    max = [10, 4, 10]
    medium = "water"
    area = "pool"
    cost = 2
    [[medium_rule]]
    from = "air"
    to = "water"
    action = "dive"
    cost = 1.5
    ability = "swim"
    one_way = true
    [[link]]
    name = "hatch"
    from = [2, 2, 2]
    to = [8, 8, 8]
    enabled = false
    [[filter]]
    name = "diver"
    medium = "air"
    mediums = "water"
    abilities = ["swim"]
    exclude_areas = ["pool"]
    [[check]]
    from = [2, 2, 2]
    to = [3, 3, 3]
    filter = "diver"
)";

TEST_CASE("modifiers, rules, links and travellers reach the index, and rebuild no chunk") {
    Project project;
    project.report(room_sublevel);
    const std::string text = room_sublevel + "entity.at = [1, 1, 1]\n" + water_and_hatch;
    CHECK(!project.report(text, BakeMode::check).was_up_to_date);
    CHECK(!project.report(text).chunks.at(0).rebuilt);
    CHECK(project.warnings.empty());
    CHECK(project.report(text, BakeMode::check).was_up_to_date);

    const Index index = read_index(project / "out");
    const Modifier& modifier = index.annotations.modifiers.at(0);
    CHECK((modifier.volume == Bounds{{0, 0, 0}, {10, 4, 10}}));
    CHECK((modifier.cost == 2 && modifier.area == "pool" && modifier.medium == "water"));
    const MediumRule& rule = index.annotations.rules.at(0);
    CHECK(Strings{rule.from, rule.to, rule.action, rule.ability} == Strings{"air", "water", "dive", "swim"});
    CHECK((rule.cost == 1.5 && rule.one_way));
    const Link& link = index.annotations.links.at(0);
    CHECK((link.from == Vec3{2, 2, 2} && link.to == Vec3{8, 8, 8}));
    CHECK((link.action == "hatch" && !link.cost && !link.one_way && !link.enabled));
    PathOptions options;
    find_filter(index, index.checks.at(0).filter).apply_to(options);
    CHECK((options.traveller == Traveller{"air", {"water"}, {"swim"}, {"pool"}}));
}

TEST_CASE("modifiers and links take their places from nodes") {
    Project project;
    project.write_gltf("a.gltf", R"({"name": "Gas.1", "translation": [3, 3, 3]},
        {"name": "Gas.2", "translation": [7, 7, 7], "scale": [2, 1, 1]}, {"name": "Slab", "mesh": 0})");
    const std::string level =
        room_sublevel + "[[sublevel]]\nname = 'a'\ngeometry = { file = 'a.gltf', translate = [0, 1, 0] }\n";
    const std::string link = "[[link]]\nname = 'l'\ncost = 0\nfrom = [1, 1, 1]\n";
    const Annotations read =
        project.plan(level + "[[modifier]]\nnode = 'Gas*'\npadding = 1\ncost = 4\n" + link + "to.node = 'Gas.2'")
            .index.annotations;
    CHECK(project.warnings.empty());
    REQUIRE(read.modifiers.size() == 2);
    CHECK((read.modifiers[1].volume == Bounds{{4, 6, 5}, {10, 10, 9}}));
    CHECK(read.links.at(0).to == Vec3{7, 8, 7});
    check_mentions(project.error(level + link + "to.node = 'Gas*'"), "matches 2 nodes");

    project.plan(level + "[[modifier]]\nnode = 'Slab'\narea = 'a'\n[[filter]]\nname = 'f'\nabilities = 'swim'");
    REQUIRE(project.warnings.size() == 3);
    check_mentions(project.warnings[0], "needs the ability 'swim'");
    check_mentions(project.warnings[1], "obstructs every agent");
    check_mentions(project.warnings[2], "world.toml:11: the modifier of node 'Slab' of a.gltf holds no voxel");
}

TEST_CASE("an included file's tables come after those of the file that includes it") {
    const Project project;
    project.write("parts/pool.toml", water_and_hatch);
    const std::string text = "include = 'parts/*'\nagent = { name = 'a', radius = 1 }\n" + room_sublevel +
                             "[[modifier]]\nnode = 'Gas'\nmedium = 'gas'\n[[filter]]\nname = 'f'\nmedium = 'water'";
    const WorldSpec spec = read_manifest(project.write("world.toml", text)).spec;
    REQUIRE(spec.modifiers.size() == 2);
    CHECK(spec.modifiers[1].modifier.medium == "water");
    check_mentions(spec.links.at(0).origin, "pool.toml:14");
}

TEST_CASE("a link's end keeps its room from being dropped by seeds") {
    Project project;
    const std::string text =
        "[[sublevel]]\neach = 'room.obj'\nvolumes = { fit = true, padding = 3 }\nseeds = [[-2, 5, 5]]\n";
    CHECK(project.report(text).chunks.at(0).dropped_voxels > 0);
    const BakeReport linked = project.report(text + "[[link]]\nname = 'in'\nfrom = [-2, 5, 5]\nto = [5, 5, 5]\n");
    CHECK(linked.chunks.at(0).reason == "the link ends changed");
    CHECK(linked.chunks.at(0).dropped_voxels == 0);
}

TEST_CASE("a link's end that no agent can use is a warning, whether or not anything is baked") {
    Project project;
    const std::string text = room_sublevel + "[[link]]\nname = 'bad'\nfrom = [5, 0.1, 5]\nto = [50, 5, 5]\n";
    for (const BakeMode mode : {BakeMode::whole, BakeMode::whole, BakeMode::check, BakeMode::publish}) {
        project.report(text, mode);
        REQUIRE(project.warnings.size() == 2);
        check_mentions(project.warnings[0],
                       "world.toml:8: link 'bad' cannot be used: its 'from' at 5,0.1,5 is blocked");
        check_mentions(project.warnings[1], "its 'to' at 50,5,5 is outside");
    }
    project.report(
        room_sublevel +
        "[[link]]\nname = 'low'\nfrom = [5, 0.3, 5]\nto = [5, 5, 5]\n[[agent]]\nname = 'bee'\nradius = 0.125\n");
    CHECK(project.warnings.empty());
}

TEST_CASE("a fault in a modifier, link, rule or entity is named with its line") {
    Project project;
    const std::string box = "[[modifier]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\n";
    const std::string link = "[[link]]\nname = 'l'\nfrom = [1, 1, 1]\nto = [2, 2, 2]\n";
    const std::string entity = "[[sublevel.entity]]\nat = [1, 1, 1]\n";
    const std::vector<std::array<std::string, 3>> cases{
        {box, ":8: ", "needs a 'cost'"},
        {box + "cost = 0", ":11: ", "from 0.01"},
        {box + "node = 'a'", ":8: ", "either 'node'"},
        {box + "cost = 2\npadding = -1", ":8: ", "inside out"},
        {box + "medum = 'a'", ":11: ", "did you mean 'medium'?"},
        {box + "area = 'lava'\n[[filter]]\nname = 'f'\nexclude_areas = ['lavas']", ":14: there is no area", "'lava'?"},
        {box + "medium = 'water'\n[[medium_rule]]\nfrom = 'air'\nto = 'watr'\naction = 'a'", ":14: ", "'water'?"},
        {"[[filter]]\nname = 'f'\nmediums = ['Air']", ":10: there is no medium", "'air'?"},
        {"[[filter]]\nname = 'f'\nmedium = ['air', 'air']", ":10: ", "text in quotes"},
        {"[[medium_rule]]\nfrom = 'air'\nto = 'air'\naction = 'a'", ":8: ", "two different"},
        {link + link, ":12: link 'l'", "already defined"},
        {link + "cost = -1", ":12: ", "0 or more"},
        {link + "cost = 1e99", ":8: ", "cost must be"},
        {"[[check]]\nfrom = [1, 1, 1]\nto = [2, 2, 2]\nfilter = 'f'", ":11: ", "no filter 'f'"},
        {"[[entity]]", ":8: ", "[[sublevel.entity]]"},
        {entity + "properties = 1", ":10: ", "a table"},
        {entity + "properties.made = 2020-01-01", ":10: 'made'", "a date"},
        {entity + "properties.list = [inf]", ":10: ", "finite"},
        {entity + "properties.list = " + std::string(70, '[') + std::string(70, ']'), ":10: ", "nested"},
        {entity + "obstacle = { radius = 1, voxel = [0, 0, 0] }", ":10: ", "either"},
        {entity + "obstacle = { min = [1, 0, 0], max = [0, 0, 0] }", ":10: ", "inside out"}};
    for (const auto& [text, place, hint] : cases) {
        INFO(text);
        const std::string error = project.error(room_sublevel + text);
        check_mentions(error, "world.toml" + place);
        check_mentions(error, hint);
    }
}

}  // namespace
}  // namespace nav::detail
