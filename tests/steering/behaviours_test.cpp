#include "steering/rig.h"

namespace nav::test {
namespace {

constexpr std::array<Vec3, 4> squad{{{3, 0, 0}, {0, 0, 4}, {0, 0, -4}, {-3, 3, 0}}};

/// Returns the greatest distance of a member from its place in the formation, relative to the first member.
double disorder(const Rig& rig) {
    double worst = 0;
    for (std::size_t i = 0; i < squad.size(); ++i) {
        worst = std::max(worst, distance(rig[rig.ids[i]].position - squad[i], rig[1].position - squad[0]));
    }
    return worst;
}

void send_squad(Rig& rig, const Vec3& from, const JourneyQuery& query) {
    for (const Vec3& offset : squad) unwrap(rig.crowd.join(rig.send(from + offset, query), {7, offset}));
}

TEST_CASE("Agents that meet head on pass each other") {
    const auto nearest_pass = [](const CrowdOptions& options) {
        Rig rig({}, options);
        rig.send(Rig::west, {.target = Rig::east}, 4);
        rig.send(Rig::east, {.target = Rig::west}, 4);
        double nearest = 99;
        rig.run_until(
            [&] { return nearest = std::min(nearest, distance(rig[1].position, rig[2].position)), rig.all_arrived(); });
        return nearest;
    };
    CHECK(nearest_pass({}) > 1);
    CHECK(nearest_pass({.separation = 0, .avoidance = 0}) < 0.5);
}

TEST_CASE("Agents take turns to react, and none is left out") {
    // Four pairs, far apart, that each meet head on. Returns the nearest pass, and the sum of all positions.
    const auto meet = [](std::size_t reactions) {
        Rig rig({}, {.reactions_per_tick = reactions});
        for (const double y : {3.0, 9.0, 15.0, 21.0}) {
            rig.send({30, y, 8}, {.target = Vec3{50, y, 8}}, 2);
            rig.send({50, y, 8}, {.target = Vec3{30, y, 8}}, 2);
        }
        std::pair<double, double> outcome{99, 0};
        rig.run_until([&] {
            for (AgentId id = 1; id < 8; id += 2) {
                outcome.first = std::min(outcome.first, distance(rig[id].position, rig[id + 1].position));
                outcome.second += length(rig[id].position);
            }
            return rig.all_arrived();
        });
        return outcome;
    };
    CHECK(meet(8) == meet(0));
    CHECK(meet(3) != meet(0));
    CHECK(meet(3).first > 1);
}

TEST_CASE("A dense crowd gets through clutter and one link, keeps out of what it must, and does so alike each time") {
    const Bounds lava{{20, 0, 0}, {26, 12, 16}};
    const auto fly = [&](std::uint64_t seed, Guide guide) {
        Random random(seed);
        Triangles scene = random_soup(random, {{30, 0, 0}, {42, 24, 16}}, 12, 6);
        add_wall(scene, {{60.3, -9, -9}, {60.3, 40, 40}});
        Rig rig(scene, {.leases = 12, .separation = 5},
                {.modifiers = {{lava, 1, "lava"}}, .links = {{"hatch", {57, 9, 9}, {63, 9, 9}}}});
        const JourneyQuery query{
            .target = Rig::east, .guide = guide, .options = {.traveller = {.exclude_areas = {"lava"}}}};
        for (int i = 0; i < 16; ++i) {
            const AgentId id =
                rig.send(i < 4 ? Rig::west : random.point_in({{2, 2, 2}, {8, 8, 8}}), query, random.between(10, 40));
            if (i % 2 == 0) unwrap(rig.crowd.join(id, {1, random.direction() * 5}));
        }
        double trace = 0;
        rig.run_until([&] {
            for (const AgentId id : rig.ids) {
                if (lava.grown(-1e-5).contains(rig[id].position)) FAIL("in the lava");
                trace += length(rig[id].position);
            }
            return rig.complete_actions(), rig.all_arrived();
        });
        CHECK(rig.seen[EventKind::replanned] == 0);
        return trace;
    };
    CHECK(fly(1, Guide::path) == fly(1, Guide::path));
    for (std::uint64_t seed = 2; seed < 6; ++seed) fly(seed, seed % 2 == 0 ? Guide::path : Guide::flow_field);
}

TEST_CASE("A squad keeps formation, folds up for a hole, and ends in formation") {
    for (const Guide guide : {Guide::path, Guide::flow_field}) {
        Triangles scene;
        add_wall(scene, {{45.3, -9, -9}, {45.3, 40, 40}}, {{0, 16, 6}, {0, 20, 10}});
        Rig rig(scene);
        const Vec3 goal{82, 8, 8};
        send_squad(rig, {6, 8, 8}, {.target = goal, .arrival_distance = 0, .guide = guide});
        CHECK(rig.crowd.membership(2) == Membership{7, squad[1]});
        rig.run_until([&] { return rig[1].position.x > 28; });
        CHECK(disorder(rig) < 1);
        rig.run_until([&] { return rig[1].position.x > 72; });
        CHECK(disorder(rig) < 1);
        rig.finish();
        for (std::size_t i = 0; i < squad.size(); ++i) CHECK(rig[rig.ids[i]].position == goal + squad[i]);
    }
}

TEST_CASE("A squad waits for a straggler, and folds up at a goal by a wall") {
    Rig rig;
    send_squad(rig, {8, 8, 8}, {.target = Vec3{80, 8, 1}});
    unwrap(rig.crowd.set_speed(3, 3));
    double worst = 0;
    rig.run_until([&] { return worst = std::max(worst, rig[1].position.x - rig[3].position.x), rig.all_arrived(); });
    CHECK(worst < 3 + 12);
    CHECK((rig[3].destination.z > 0 && rig[3].destination.z < 1 && rig[2].destination.z == 5));
    CHECK(rig.seen[EventKind::replanned] == 0);
}

}  // namespace
}  // namespace nav::test
