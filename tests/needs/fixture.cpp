#include "needs/fixture.h"

#include <fmt/format.h>

#include <algorithm>

#include "authoring/bake/world_baker.h"
#include "authoring/manifest/manifest.h"
#include "support/levels.h"

namespace nav::test {
namespace {

std::filesystem::path bake_fixture(const TempDir& folder) {
    folder.write("wall.obj", box_obj_text({{7.9, -1, -1}, {8.1, 9, 12}}));
    const auto manifest = folder.write("world.toml", R"(
        agent = [{ name = "drone", radius = 0.5 }]
        link = [{ name = "hatch", from = [2, 1, 9], to = [14, 1, 9], cost = 0, ability = "crawl" }]
        [[sublevel]]
        name = "west"
        geometry = ["wall.obj"]
        volumes = [{ min = [0, 0, 0], max = [16, 8, 16] }]
        [[sublevel]]
        name = "east"
        volumes = [{ min = [16, 0, 0], max = [32, 8, 16] }]
        entity = [{ at = [20, 4, 14], properties = { kind = "charger" } },
                  { at = [28, 4, 14], properties = { kind = "charger" } }])");
    detail::bake_world(detail::read_manifest(manifest).spec, folder / "baked", {.threads = 1});
    return folder / "baked";
}

World open_fixture() {
    static const TempDir folder;
    static const std::filesystem::path baked = bake_fixture(folder);
    return unwrap(World::open(baked));
}

}  // namespace

Result<NeedSet> read_needs(std::string_view text, const NeedTypes& types) {
    return NeedSet::read(TempDir().write("needs.toml", text), types);
}

std::string one_method(std::string_view actions, std::string_view requirements) {
    return fmt::format(
        "[[need]]\nname = 'n'\ncurve = [[0, 1]]\nretry = 1000\n[[need.method]]\naction = [{}]\nrequirement = [{}]\n",
        actions, requirements);
}

NeedsFixture::NeedsFixture(std::string_view text, const NeedTypes& types, const NeedOptions& options)
    : world(open_fixture()),
      crowd(unwrap(Crowd::create(world.snapshot()))),
      needs(unwrap(read_needs(text, types))),
      runner(unwrap(NeedRunner::create(world, crowd, options))) {}

AgentId NeedsFixture::spawn(const Vec3& at) {
    const AgentId agent = unwrap(crowd.add({.position = at, .speed = 4}));
    unwrap(runner->add(agent, needs));
    return agent;
}

EntityId NeedsFixture::put(const std::string& kind, const Vec3& at, const std::string& sublevel) {
    return add(world, {.at = at, .properties = {{"kind", kind}}, .sublevel = sublevel});
}

void NeedsFixture::remove(EntityId id) {
    unwrap(world.edit([&](Edit& edit) { edit.remove_entity(id); }));
}

void NeedsFixture::move(EntityId id, const Vec3& to) {
    unwrap(world.edit([&](Edit& edit) { edit.move_entity(id, to); }));
}

void NeedsFixture::tick(int count) {
    for (; count > 0; --count) {
        unwrap(runner->tick(step));
        unwrap(crowd.tick(world.snapshot(), step));
        for (const NeedEvent& event : runner->events()) {
            std::string line = needs.needs()[event.need].name;
            if (event.method) line += fmt::format(".{}", *event.method);
            if (event.action) line += fmt::format(".{}", *event.action);
            event_log.push_back(fmt::format("{} {}", line, to_string(event.outcome)));
            if (!event.reason.empty()) reason = event.reason;
        }
    }
}

bool NeedsFixture::run_until(const std::string& line) {
    const std::size_t before = count_logged(line);
    for (int ticks = 0; ticks < 200 && count_logged(line) == before; ++ticks) tick();
    return count_logged(line) > before;
}

Entity NeedsFixture::entity(EntityId id) const {
    const Snapshot now = world.snapshot();
    const Entity* found = find_entity(now, id);
    if (found == nullptr) detail::fail_input("there is no entity {}", id);
    return *found;
}

std::vector<Entity> NeedsFixture::all(const std::string& kind) const {
    const Snapshot now = world.snapshot();
    std::vector<Entity> entities;
    for (const Entity* found : list_entities(now, {.where = {{"kind", kind}}})) entities.push_back(*found);
    return entities;
}

std::size_t NeedsFixture::count_logged(const std::string& line) const {
    return std::ranges::count(event_log, line);
}

}  // namespace nav::test
