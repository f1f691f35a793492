// A game loop in the sample world: a courier shuts a door, and so has to leave by the chute.
//
//     navbake testdata/sample/world.toml -o build/sample
//     game_loop build/sample docs/examples/game_loop.toml

#include <nav/entities.h>
#include <nav/needs.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

namespace {

void or_exit(const nav::Result<>& result) {
    if (result) return;
    std::cerr << result.error().message << '\n';
    std::exit(2);
}

template <class T>
T or_exit(nav::Result<T> result) {
    if (!result) or_exit(result.error());
    return *std::move(result);
}

/// Slides the method's item along x, at 4 m/s. A door is collidable, so paths change as it moves.
class SlideDoor : public nav::NeedAction {
public:
    explicit SlideDoor(double to_x) : to_x_(to_x) {}

    static nav::Result<std::unique_ptr<nav::NeedAction>> make(const nav::Properties& parameters) {
        const auto found = parameters.find("to_x");
        const double* to_x = found == parameters.end() ? nullptr : std::get_if<double>(&found->second);
        if (to_x == nullptr) return nav::Error{"it needs a number 'to_x'"};
        return {std::make_unique<SlideDoor>(*to_x)};
    }

    nav::NeedOutcome tick(nav::NeedContext& context) override {
        const nav::Snapshot now = context.world().snapshot();
        const nav::Entity* door = nav::find_entity(now, context.state().item);
        if (door == nullptr) return context.fail("the door is gone");
        nav::Vec3 at = door->at;
        at.x = std::clamp(to_x_, at.x - 4 * context.seconds(), at.x + 4 * context.seconds());
        const nav::Result<> moved = context.world().edit([&](nav::Edit& edit) { edit.move_entity(door->id, at); });
        if (!moved) return context.fail(moved.error().message);
        return at.x == to_x_ ? nav::NeedOutcome::succeeded : nav::NeedOutcome::running;
    }

private:
    double to_x_;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
    if (argc != 3) or_exit(nav::Error{"usage: game_loop DIR NEEDS.toml"});
    nav::World world = or_exit(nav::World::open(argv[1], {.agent = "drone", .load_set = "station"}));
    nav::Crowd crowd = or_exit(nav::Crowd::create(world.snapshot()));
    nav::NeedRunner runner = or_exit(nav::NeedRunner::create(world, crowd, {.seed = 7}));
    const nav::NeedSet needs = or_exit(nav::NeedSet::read(argv[2], {.actions = {{"slide_door", SlideDoor::make}}}));

    const nav::AgentId courier = or_exit(crowd.add({.position = {-56, 3.5, -24}, .speed = 5}));
    or_exit(runner.add(courier, needs, or_exit(world.snapshot().filter("courier"))));

    constexpr double frame_time = 1.0 / 30;
    for (int frame = 0; frame < 900; ++frame) {
        or_exit(runner.tick(frame_time));
        or_exit(crowd.tick(world.snapshot(), frame_time));

        // A game would draw the agent at its `position`, and play an animation before it completes a transition.
        if (const nav::Instruction* pending = crowd.agent(courier)->action) {
            std::cout << "transition: " << pending->transition.action << '\n';
            crowd.complete(*pending);
        }
        for (const nav::NeedEvent& event : runner.events()) {
            if (event.outcome == nav::NeedOutcome::failed) or_exit(nav::Error{event.reason});
            if (event.outcome != nav::NeedOutcome::succeeded) continue;
            const nav::Need& need = needs.needs()[event.need];
            if (event.action) std::cout << "action: " << need.methods[*event.method].actions[*event.action] << '\n';
            if (!event.method) std::cout << "need met: " << need.name << '\n';
        }
    }
}
