// One world of two agents under every kind of edit, and its saves.
#include <set>

#include "bake/works.h"
#include "format/container.h"
#include "nav/agents.h"
#include "nav/cells.h"
#include "nav/entities.h"
#include "nav/flow_field.h"
#include "nav/inspect.h"
#include "nav/spatial.h"
#include "world/shapes.h"

namespace nav::detail {
namespace {

/// What the edits so far should have left, kept without the library's help.
struct Expected {
    std::map<ObstacleId, test::TrueShape> shapes;
    std::map<ModifierId, Modifier> modifiers{{1, {{{100, 0, 0}, {140, 5, 20}}, 1, "", "water"}}};
    std::vector<Link> links;
    std::set<std::string> absent;
    std::set<std::string> unloaded;
};

class Upsetter {
public:
    Upsetter(const Works& works, std::uint64_t seed) : works_(works), random_(seed), world_(works.open("out")) {}

    void step() {
        const std::size_t kind = random_.below(12);
        if (kind == 0) {
            const std::string name = std::array{"west", "middle", "east"}[random_.below(3)];
            const bool loads = expected_.unloaded.erase(name) > 0 || random_.below(3) > 0;
            if (!loads) expected_.unloaded.insert(name);
            unwrap(loads ? world_.load({name}) : world_.unload({name}));
        } else if (kind == 1) {
            saves_.emplace_back(unwrap(world_.save()), expected_);
        } else if (kind == 2 && !saves_.empty()) {
            const auto& [bytes, expected] = saves_[random_.below(saves_.size())];
            if (random_.below(2) == 0) world_ = works_.open("out");
            CHECK(unwrap(world_.restore(bytes)).misfits.empty());
            CHECK((unwrap(world_.save()) == bytes));
            expected_ = expected;
        } else {
            unwrap(world_.edit([&](Edit& edit) {
                for (std::size_t left = 1 + random_.below(3); left > 0; --left) change(edit);
            }));
        }
    }

    void check_against_fresh_worlds() {
        for (const std::string agent : {"drone", "tug"}) {
            const Snapshot edited = unwrap(world_.snapshot().for_agent(agent));
            const Snapshot fresh = fresh_world(agent);
            CHECK(edited.revision() == world_.snapshot().revision());
            for (int route = 0; route < 8; ++route) {
                const Vec3 from = random_.point_in(Works::whole);
                const Vec3 to = random_.point_in(Works::whole);
                const PathOptions options{.snap = 0, .traveller = {.exclude_areas = {route % 2 == 0 ? "smoke" : ""}}};
                const Path path = unwrap(query_.find_path(edited, from, to, options));
                const Path wanted = unwrap(query_.find_path(fresh, from, to, options));
                REQUIRE(path.status == wanted.status);
                REQUIRE(path.points == wanted.points);
                CHECK(unwrap(nav::locate(edited, from)).component == unwrap(nav::locate(fresh, from)).component);
                if (path.status == PathStatus::found) check_clear(path, edited.agent().radius);
            }
        }
    }

    int paths_found = 0;

private:
    template <class Things>
    auto any_of(Things& things) {
        return std::next(things.begin(), static_cast<std::ptrdiff_t>(random_.below(things.size())));
    }

    Bounds any_box() {
        const Vec3 corner = random_.point_in(Works::whole.grown(3));
        return {corner, corner + random_.point_in({{1, 1, 1}, {30, 15, 15}})};
    }

    void change(Edit& edit) {
        const std::size_t verb = random_.below(4);
        switch (random_.below(4)) {
            case 0:
                return change_obstacle(edit, expected_.shapes.empty() ? 0 : verb);
            case 1:
                return change_modifier(edit, expected_.modifiers.empty() ? 0 : verb);
            case 2:
                return change_link(edit, expected_.links.empty() ? 0 : verb);
            default:
                break;
        }
        const std::string name = std::array{"BreakBar", "BreakBridge", "BreakDoor"}[random_.below(3)];
        const bool present = expected_.absent.erase(name) > 0;
        if (!present) expected_.absent.insert(name);
        edit.set_piece(name, present);
    }

    void change_obstacle(Edit& edit, std::size_t verb) {
        const Vec3 at = random_.point_in(Works::whole);
        const test::TrueShape shape = test::random_shape(random_, at, 8, random_.below(3));
        if (verb < 2) {
            expected_.shapes.emplace(edit.block(shape.obstacle), shape);
        } else if (const auto chosen = any_of(expected_.shapes); verb == 2) {
            edit.move_obstacle(chosen->first, (chosen->second = shape).obstacle);
        } else {
            edit.unblock(expected_.shapes.extract(chosen).key());
        }
    }

    void change_modifier(Edit& edit, std::size_t verb) {
        if (verb < 2) {
            const Modifier added{any_box(), std::array{0.5, 1.0, 3.0}[random_.below(3)],
                                 random_.below(2) == 0 ? "smoke" : "", random_.below(4) == 0 ? "water" : ""};
            expected_.modifiers.emplace(edit.add_modifier(added), added);
        } else if (const auto chosen = any_of(expected_.modifiers); verb == 2) {
            edit.move_modifier(chosen->first, chosen->second.volume = any_box());
        } else {
            edit.remove_modifier(expected_.modifiers.extract(chosen).key());
        }
    }

    void change_link(Edit& edit, std::size_t verb) {
        const std::array ends{random_.point_in(Works::whole), random_.point_in(Works::whole)};
        if (verb < 2) {
            edit.add_link(
                expected_.links.emplace_back(Link{std::to_string(random_.next()), ends[0], ends[1], "jump", 5}));
        } else if (const auto chosen = any_of(expected_.links); verb == 2) {
            edit.move_link(chosen->name, chosen->from = ends[0], chosen->to = ends[1]);
        } else {
            edit.remove_link(chosen->name);
            expected_.links.erase(chosen);
        }
    }

    [[nodiscard]] Snapshot fresh_world(const std::string& agent) const {
        World world = works_.open("out", {agent});
        unwrap(world.unload({expected_.unloaded.begin(), expected_.unloaded.end()}));
        unwrap(world.edit([&](Edit& edit) {
            edit.remove_modifier(1);
            for (const auto& entry : expected_.shapes) edit.block(entry.second.obstacle);
            for (const auto& entry : expected_.modifiers) edit.add_modifier(entry.second);
            for (const Link& link : expected_.links) edit.add_link(link);
            for (const std::string& piece : expected_.absent) edit.set_piece(piece, false);
        }));
        return world.snapshot();
    }

    void check_clear(const Path& path, double radius) {
        ++paths_found;
        for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
            const auto step = std::ranges::find(path.transitions, i, &PathTransition::point);
            if (step != path.transitions.end() && !step->link.empty()) continue;
            const std::span<const Vec3> leg = std::span(path.points).subspan(i, 2);
            for (const auto& entry : expected_.shapes) CHECK(entry.second.clearance(leg) >= radius - 1e-4);
            for (const auto& [name, triangles] : works_.objects) {
                if (!expected_.absent.contains(name))
                    CHECK(test::clearance_of(leg, triangles, radius) >= radius - 1e-4);
            }
        }
    }

    const Works& works_;
    test::Random random_;
    World world_;
    Query query_;
    Expected expected_;
    std::vector<std::pair<std::vector<std::byte>, Expected>> saves_;
};

TEST_CASE(
    "after any edits, streaming and saves, each agent has the paths of a fresh world, and they clear the true shapes") {
    Works works;
    works.bake("out");
    for (std::uint64_t seed = 0; seed < (test::sanitized() ? 1 : 8); ++seed) {
        Upsetter upsetter(works, seed);
        for (int step = 0; step < 60; ++step) {
            CAPTURE(seed, step);
            upsetter.step();
            if (step % 4 == 3) upsetter.check_against_fresh_worlds();
        }
        CHECK(upsetter.paths_found > 20);
    }
}

TEST_CASE("an edit that fails for one agent changes the world for none") {
    Works works;
    works.bake("out");
    World world = works.open("out");
    const auto before = unwrap(world.save());
    CHECK_FALSE(world.edit([](Edit& edit) {
        edit.set_piece("BreakDoor", false);
        edit.remove_link("duct");
        edit.move_modifier(7, Works::whole);
    }));
    CHECK((unwrap(world.save()) == before));
    CHECK(world.snapshot().agents() == Strings{"drone", "tug"});
    check_mentions(world.snapshot().for_agent("barge").error().message, "it has 'drone', 'tug'");
    check_mentions(World::open(works / "out", {.agents = {"tug", "tug"}}).error().message, "named twice");
}

TEST_CASE("paths and flow fields notice the modifiers and links that concern them, and no others") {
    Works works;
    works.bake("out");
    World world = works.open("out");
    const auto edit = [&](const auto& changes) { return unwrap(world.edit(changes)); };
    const Path path = unwrap(Query().find_path(world.snapshot(), {3, 15, 15}, {25, 15, 15}));
    FlowField field = unwrap(FlowField::create(world.snapshot(), {25, 15, 15}));
    field.grow(0, std::array{Vec3{20, 15, 15}});

    const ModifierId smoke = edit([](Edit& e) { return e.add_modifier({{{135, 10, 0}, {140, 20, 20}}, 5}); });
    edit([](Edit& e) { e.add_link({"far", {135, 15, 5}, {145, 15, 5}}); });
    CHECK_FALSE(path.stale(world.snapshot()));
    CHECK_FALSE(field.stale(world.snapshot()));
    edit([&](Edit& e) { e.move_modifier(smoke, {{10, 10, 10}, {14, 20, 20}}); });
    CHECK(path.stale(world.snapshot()));
    CHECK(field.stale(world.snapshot()));
    Path copied{.points = path.points, .cost = path.cost};
    CHECK(unwrap(find_break(world.snapshot(), copied)) == 0);
    edit([&](Edit& e) { e.remove_modifier(smoke); });
    CHECK_FALSE(path.stale(world.snapshot()));

    edit([](Edit& e) { e.add_link({"jump", {4, 15, 15}, {24, 15, 15}, "jump", 1}); });
    const Path jumping = unwrap(Query().find_path(world.snapshot(), {3, 15, 15}, {25, 15, 15}));
    REQUIRE(jumping.transitions.size() == 1);
    FlowField by_link = unwrap(FlowField::create(world.snapshot(), {25, 15, 15}));
    by_link.grow(0, std::array{Vec3{3, 15, 15}});
    edit([](Edit& e) { e.move_link("jump", {4, 15, 15}, {20, 15, 15}); });
    CHECK(jumping.stale(world.snapshot()));
    CHECK(by_link.stale(world.snapshot()));
}

TEST_CASE("a save loads into a later bake by names, and reports what no longer fits") {
    Works works;
    works.bake("old");
    World played = works.open("old");
    unwrap(played.unload({"east"}));
    const EntityId dropped = unwrap(played.edit([](Edit& edit) {
        edit.reserve(1, 42);
        edit.move_entity(2, {12, 9, 9});
        edit.set_piece("BreakDoor", false);
        edit.set_piece("BreakBar", false);
        edit.set_link("duct", false);
        edit.add_modifier({{{0, 0, 0}, {4, 4, 4}}, 2});
        return edit.add_entity({.at = {1, 2, 3}});
    }));

    works.objects.erase("BreakBar");
    works.west =
        "entity = [{ at = [2, 2, 2], properties = { name = 'lamp' } }, { at = [6, 6, 6], properties = { name = 'key' } "
        "}]\n";
    works.extra = "[[modifier]]\nmin = [0, 0, 0]\nmax = [9, 9, 9]\ncost = 3\n";
    works.bake("new");
    World later = works.open("new", {"tug"});
    const RestoreReport report = unwrap(later.restore(unwrap(played.save())));
    Strings messages;
    for (const RestoreReport::Misfit& misfit : report.misfits) messages.push_back(misfit.message);
    CHECK(messages == Strings{"piece 'BreakBar' was off, and is not in the bake",
                              "entity 2 had been changed, and is not in the bake",
                              "link 'duct' had been changed, and is not in the bake"});
    CHECK(report.sublevels == Strings{"middle", "west"});
    CHECK_FALSE(list_pieces(later.snapshot()).at(1).present);
    CHECK(list_modifiers(later.snapshot()).at(1).id == 2);
    CHECK(find_entity(later.snapshot(), dropped)->at == Vec3{1, 2, 3});
    CHECK(find_entity(later.snapshot(), 1)->holder == 42);
    CHECK(find_entity(later.snapshot(), 1)->at == Vec3{6, 6, 6});

    // The ids outlast streaming.
    unwrap(later.unload({"west"}));
    unwrap(later.load({"west"}));
    CHECK(find_entity(later.snapshot(), 1)->at == Vec3{6, 6, 6});
    CHECK(find_entity(later.snapshot(), dropped + 1)->at == Vec3{2, 2, 2});
}

TEST_CASE("a restore takes from the save only what the game changed, and reports removals that match nothing") {
    const auto level = [](Works& works, std::string_view gem, int hp, std::string_view rest) {
        works.west = fmt::format(
            "entity = [{{ at = [5, 5, 5], properties = {{ name = 'key', hp = {}, worn = 0 }} }}, "
            "{{ at = [9, 9, 9], properties = {{ name = '{}' }} }}]\n",
            hp, gem);
        works.extra = fmt::format(
            "[[link]]\nname = '{}'\nfrom = [3, 9, 3]\nto = [9, 9, 3]\n"
            "[[link]]\nname = 'duct'\nfrom = [3, 17, 3]\nto = [20, 17, 3]\n{}",
            gem, rest);
        works.bake(std::string(gem));
        return works.open(std::string(gem));
    };
    Works works;
    World played = level(works, "ruby", 1, "[[modifier]]\nmin = [0, 0, 0]\nmax = [9, 9, 9]\ncost = 2\n");
    Properties used = find_entity(played.snapshot(), 1)->properties;
    used["worn"] = used.at("hp");
    unwrap(played.edit([&](Edit& edit) {
        edit.set_properties(1, used);
        edit.remove_entity(2);
        edit.remove_modifier(1);
        edit.remove_link("ruby");
        edit.move_link("duct", {4, 17, 3}, {21, 17, 3});
    }));

    World later = level(works, "opal", 5, "cost = 50\n[[modifier]]\nmin = [20, 0, 0]\nmax = [29, 9, 9]\ncost = 100\n");
    used["hp"] = find_entity(later.snapshot(), 1)->properties.at("hp");
    Strings messages;
    for (const auto& misfit : unwrap(later.restore(unwrap(played.save()))).misfits) messages.push_back(misfit.message);
    CHECK(messages == Strings{"entity 2 had been removed, and is not in the bake",
                              "modifier 1 had been removed, and is not in the bake",
                              "link 'ruby' had been removed, and is not in the bake"});
    CHECK((find_entity(later.snapshot(), 1)->properties == used));
    CHECK(list_modifiers(later.snapshot()).size() == 1);
    const Link duct = later.snapshot().annotations().links.at(0);
    CHECK(duct.from == Vec3{4, 17, 3});
    CHECK(duct.cost == 50);
}

TEST_CASE("a path is stale once its link is back on worse terms, or its lake is gone") {
    Works works;
    works.bake("out");
    World world = works.open("out");
    const Link jump{"jump", {4, 15, 15}, {24, 15, 15}, "jump", 1};
    for (const Link& worse :
         {Link{"jump", jump.from, jump.to, "jump", 1, "key"}, Link{"jump", jump.from, jump.to, "jump", 9}}) {
        unwrap(world.edit([&](Edit& edit) { edit.add_link(jump); }));
        const Path path = unwrap(Query().find_path(world.snapshot(), {3, 15, 15}, {25, 15, 15}));
        const Path passing = unwrap(Query().find_path(world.snapshot(), {4, 13, 15}, {4, 17, 15}));
        Path copied{.points = path.points, .cost = path.cost};
        copied.transitions = path.transitions;
        CHECK_FALSE(unwrap(find_break(world.snapshot(), copied)));
        unwrap(world.edit([&](Edit& edit) {
            edit.remove_link("jump");
            edit.add_link(worse);
        }));
        CHECK(path.stale(world.snapshot()));
        CHECK(unwrap(find_break(world.snapshot(), copied)));
        CHECK_FALSE(passing.stale(world.snapshot()));
        unwrap(world.edit([](Edit& edit) { edit.remove_link("jump"); }));
    }

    const Traveller fish{.mediums = {"water"}};
    const Path swim{.points = {{110, 2, 10}, {130, 2, 10}}};
    CHECK_FALSE(unwrap(find_break(world.snapshot(), swim, 0, fish)));
    unwrap(world.edit([](Edit& edit) { edit.remove_modifier(1); }));
    CHECK(unwrap(find_break(world.snapshot(), swim, 0, fish)) == 0);
}

TEST_CASE("agents notice a flood that the manifest only named, and a link that now needs a key") {
    Works works;
    works.extra =
        "[run_time]\nmediums = ['water']\nareas = ['smoke']\n[[filter]]\nname = 'shy'\nexclude_areas = ['smoke']\n"
        "[[medium_rule]]\nfrom = 'air'\nto = 'water'\naction = 'dive'\n"
        "[[link]]\nname = 'duct'\nfrom = [25, 15, 15]\nto = [35, 15, 15]\n";
    works.bake("out");
    World world = works.open("out", {"drone"});
    Crowd crowd = unwrap(Crowd::create(world.snapshot()));
    const AgentId diver = unwrap(crowd.add({.position = {105, 10, 10}, .speed = 4}));
    const AgentId keyless = unwrap(crowd.add({.position = {5, 10, 10}, .speed = 4}));
    unwrap(crowd.go(diver, {.target = Vec3{145, 10, 10}}));
    unwrap(crowd.go(keyless, {.target = Vec3{45, 10, 10}}));
    for (int tick = 0; tick < 200; ++tick) {
        if (tick == 10) {
            CHECK(crowd.agent(keyless)->state == JourneyState::moving);
            unwrap(world.edit([](Edit& edit) {
                edit.add_modifier({{{100, 0, 0}, {150, 20, 20}}, 1, "", "water"});
                edit.remove_link("duct");
                edit.add_link(
                    {.name = "duct", .from = {25, 15, 15}, .to = {35, 15, 15}, .action = "duct", .ability = "key"});
            }));
        }
        unwrap(crowd.tick(world.snapshot(), 0.1));
    }
    CHECK(crowd.agent(diver)->arrived());
    CHECK(crowd.agent(diver)->medium == "water");
    CHECK(crowd.agent(keyless)->state == JourneyState::no_path);
}

TEST_CASE("a damaged save is refused and changes nothing, even with a checksum that fits") {
    Works works;
    works.bake("out");
    World world = works.open("out", {"tug"});
    test::Random random(172);
    const std::vector<std::byte> untouched = unwrap(world.save());
    unwrap(world.edit([&](Edit& edit) {
        for (std::size_t kind = 0; kind < 3; ++kind)
            edit.block(test::random_shape(random, {60, 9, 9}, 4, kind).obstacle);
        edit.set_piece("BreakDoor", false);
        edit.move_entity(2, {12, 9, 9});
    }));
    const std::vector<std::byte> good = unwrap(world.save());
    const Bytes payload = unpack_container(FileKind::save, good, "the save");
    unwrap(world.restore(untouched));
    for (int round = 0; round < (test::sanitized() ? 150 : 600); ++round) {
        std::vector<std::byte> bad = good;
        bad[random.below(bad.size())] ^= static_cast<std::byte>(1 << random.below(8));
        CHECK_FALSE(world.restore(bad));
        CHECK_FALSE(world.restore(std::span(good).first(random.below(good.size()))));

        Bytes forged = payload;
        forged[random.below(forged.size())] = static_cast<std::byte>(random.next());
        if (world.restore(pack_container(FileKind::save, forged))) unwrap(world.restore(untouched));
        REQUIRE((unwrap(world.save()) == untouched));
    }
}

}  // namespace
}  // namespace nav::detail
