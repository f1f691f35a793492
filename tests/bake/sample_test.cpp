#include "project.h"

namespace nav::detail {
namespace {

TEST_CASE("the sample world bakes without a warning, and its checks hold") {
    const test::TempDir folder;
    const Manifest manifest = read_manifest(test::source_dir() / "testdata/sample/world.toml");
    Strings warnings = manifest.warnings;
    bake_world(manifest.spec, folder.path(),
               {.threads = 2, .on_warning = [&](const std::string& text) { warnings.push_back(text); }});
    CHECK(warnings.empty());
    const Index index = read_index(folder.path());
    REQUIRE(index.checks.size() == 11);
    CHECK(index.entities.size() == 7);
    for (const LevelCheck& check : index.checks) {
        for (const std::uint32_t agent : check.agents) {
            INFO(check.name << " for " << index.agents[agent].name);
            const World world =
                unwrap(World::open(folder.path(), {.agent = index.agents[agent].name, .load_set = check.load_set}));
            const PathOptions options =
                check.filter.empty() ? PathOptions() : unwrap(world.snapshot().filter(check.filter));
            const Path path = unwrap(Query().find_path(world.snapshot(), check.from, check.to, options));
            CHECK(path.status == (check.connect ? PathStatus::found : PathStatus::unreachable));
            CHECK(path.length <= check.max_length.value_or(Bounds::infinity));
        }
    }
}

TEST_CASE("the sample's door cuts the quarters off when it is closed") {
    const test::TempDir folder;
    bake_world(read_manifest(test::source_dir() / "testdata/sample/world.toml").spec, folder.path(), {.threads = 2});
    const std::vector<Entity> entities = read_index(folder.path()).entities;
    const auto door = std::ranges::find_if(entities, [](const Entity& entity) { return entity.obstacle.has_value(); });
    REQUIRE(door != entities.end());
    World world = unwrap(World::open(folder.path(), {.agent = "drone"}));
    CHECK(status_between(world.snapshot(), {-50, 27, 0}, {-56, 3.5, -24}) == PathStatus::found);
    unwrap(world.edit([&](Edit& edit) { edit.move_entity(door->id, {-50, 2.5, -15.75}); }));
    CHECK(status_between(world.snapshot(), {-50, 27, 0}, {-56, 3.5, -24}) == PathStatus::unreachable);
}

}  // namespace
}  // namespace nav::detail
