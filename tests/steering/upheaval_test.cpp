#include "steering/rig.h"
#include "support/files.h"

namespace nav::test {
namespace {

/// A crowd to which anything may happen, in a hall with a wall, clutter, a link, smoke and a pool.
class Upheaval {
public:
    explicit Upheaval(std::uint64_t seed) : random_(seed), rig_(scene(), options(), annotations()) {
        rig_.rescues = true;
        prey_ = unwrap(rig_.world.edit([](Edit& edit) { return edit.add_entity({.at = Rig::east}); }));
        for (int i = 0; i < 10; ++i) send(rig_.add(open_point(), random_.between(5, 40)));
    }

    void stir() {
        const AgentId id = rig_.ids[pick(rig_.ids.size())];
        const std::size_t what = pick(24);
        if (what == 0) send(id);
        if (what == 1) unwrap(rig_.crowd.join(id, {pick(3), random_.direction() * 4}));
        if (what == 2) doors_.push_back(rig_.block(Bounds{rig_[id].position, rig_[id].position}.grown(1)));
        if (what == 3) open_door();
        if (what == 4) stream(!unloaded_);
        if (what == 5) unwrap(rig_.world.edit([&](Edit& edit) { edit.set_link("hatch", pick(2) == 0); }));
        if (what == 6) unwrap(rig_.world.edit([&](Edit& edit) { edit.move_entity(prey_, open_point()); }));
        if (what == 7) replace(id);
        if (what == 8) unwrap(rig_.crowd.place(id, rig_[id].position + random_.direction() * 0.4));
        if (what > 18) rig_.complete_actions();
        rig_.tick(std::array{0.0, 1e-4, 0.02, 0.1, 0.1, 3.0}[pick(6)]);
    }

    /// Restores the world, and returns the sum of the agents' final positions.
    Vec3 calm_down() {
        while (!doors_.empty()) open_door();
        stream(false);
        rig_.tick(0);
        for (int i = 0; i < 3000 && std::ranges::any_of(rig_.ids, [&](AgentId id) { return expected(id); }); ++i) {
            rig_.complete_actions();
            rig_.tick();
        }
        Vec3 sum;
        for (const AgentId id : rig_.ids) {
            const AgentView& view = rig_[id];
            CAPTURE(id, view.position, view.destination, view.medium, to_string(view.state), to_string(view.status));
            CHECK(!expected(id));
            sum = sum + view.position;
        }
        return sum;
    }

private:
    std::size_t pick(std::size_t count) { return static_cast<std::size_t>(random_.between(0, 1e6)) % count; }

    Triangles scene() {
        Triangles scene = random_soup(random_, {{32, 2, 2}, {40, 22, 14}}, 6, 4);
        add_wall(scene, {{45.3, -9, -9}, {45.3, 16, 40}});
        return scene;
    }
    CrowdOptions options() {
        return {.leases = std::array<std::size_t, 3>{0, 1, 3}[pick(3)],
                .work_per_tick = std::array<std::uint64_t, 3>{0, 10, 2000}[pick(3)]};
    }
    Annotations annotations() {
        if (pick(3) == 0) return {.links = {{"hatch", {43, 3, 9}, {48, 3, 9}}}};
        return {
            .modifiers = {{.volume = {{64, 0, 0}, {90, 12, 16}}, .medium = "water"}, {{{14, 0, 0}, {20, 14, 9}}, 4}},
            .links = {{"hatch", {43, 3, 9}, {48, 3, 9}}},
            .rules = {{"air", "water", "dive"}, {"water", "air", "surface"}}};
    }
    /// Returns a point away from the clutter.
    Vec3 open_point() { return random_.point_in({{1, 1, 1}, {26, 23, 15}}) + Vec3{pick(2) == 0 ? 0.0 : 58.0, 0, 0}; }

    void send(AgentId id) {
        const std::array<Target, 4> targets{open_point(), Rig::east, Rig::west, EntityTarget{prey_}};
        unwrap(rig_.crowd.go(id, {.target = targets[pick(4)],
                                  .arrival_distance = pick(2) == 0 ? 0.0 : 1.0,
                                  .guide = pick(2) == 0 ? Guide::path : Guide::flow_field}));
    }
    void replace(AgentId id) {
        rig_.crowd.remove(id);
        std::erase(rig_.ids, id);
        send(rig_.add(open_point()));
    }
    void open_door() {
        if (doors_.empty()) return;
        unwrap(rig_.world.edit([&](Edit& edit) { edit.unblock(doors_.back()); }));
        doors_.pop_back();
    }
    void stream(bool out) {
        if (std::exchange(unloaded_, out) == out) return;
        unwrap(out ? rig_.world.unload({"part1"})
                   : rig_.world.load_chunk(rig_.chunks[1].chunk, rig_.chunks[1].collision));
    }
    /// Whether an agent has yet to arrive. One that was pushed out of the hall is excused.
    [[nodiscard]] bool expected(AgentId id) const {
        return !rig_[id].arrived() && rig_[id].status != PathStatus::outside;
    }

    Random random_;
    Rig rig_;
    EntityId prey_ = 0;
    std::vector<ObstacleId> doors_;
    bool unloaded_ = false;
};

TEST_CASE("Through doors, streaming, shoves and steps of any size, agents keep to free space and all arrive") {
    const auto run = [](std::uint64_t seed) {
        CAPTURE(seed);
        Upheaval upheaval(seed);
        for (int i = 0; i < 150; ++i) upheaval.stir();
        return upheaval.calm_down();
    };
    CHECK(run(1) == run(1));
    for (std::uint64_t seed = 2; seed < (sanitized() ? 4 : 30); ++seed) run(seed);
}

TEST_CASE("Absurd numbers take no agent out of free space") {
    for (const double absurd : {1e-320, 1e8, 1e200, 1.7e308}) {
        for (int which = 0; which < 5; ++which) {
            CAPTURE(absurd, which);
            const auto at = [&](int place, double usual) { return place == which ? absurd : usual; };
            Rig rig(Rig::wall(), {.spacing = at(0, 1.5)});
            for (const double z : {3.0, 4.0, 5.0}) {
                const AgentId id = rig.send({4, 4, z}, {.target = Rig::east}, at(1, 40));
                const double offset = z == 3 ? at(2, 1) : 0;
                CHECK(static_cast<bool>(rig.crowd.join(id, {1, {0, offset, 0}})) == (offset < 1e9));
            }
            const AgentId stray = unwrap(rig.crowd.add({.position = {at(3, 9), 9, 9}}));
            unwrap(rig.crowd.go(stray, {.target = Vec3{9, at(3, 2), 2}}));
            for (int tick = 0; tick < 200; ++tick) {
                unwrap(rig.crowd.tick(rig.world.snapshot(), at(4, 0.1)));
                for (const AgentId id : rig.ids) {
                    const std::array point{rig[id].position, rig[id].position};
                    if (!std::isfinite(length(point[0]) + length(rig[id].heading))) FAIL("not a number");
                    if (detail::verify_path(rig.world.snapshot(), point)) FAIL("at " << point[0]);
                }
            }
            const bool crawls = absurd < 1 && (which == 1 || which == 4);
            CHECK((crawls || rig.all_arrived()));
        }
    }
}

}  // namespace
}  // namespace nav::test
