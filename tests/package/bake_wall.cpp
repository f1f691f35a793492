// Bakes one triangle at run time, and succeeds if a path goes round it and a missing manifest is reported.

#include <nav/bake.h>
#include <nav/bake_world.h>
#include <nav/query.h>

int main() {  // NOLINT(bugprone-exception-escape)
    const nav::AgentProfile agent{.radius = 0.25};
    const std::vector<nav::Triangle> wall{{{8, 2, 2}, {8, 2, 14}, {8, 14, 8}}};
    const auto baked = nav::bake_chunk({.sublevel = "room", .agent = agent, .volumes = {{{}, {16, 16, 16}}}}, wall);
    nav::Result<nav::World> world = nav::World::create(agent);
    if (!baked || !world || !world->load_chunk(baked->chunk, baked->collision)) return 2;
    const nav::Result<nav::BakeReport> absent = nav::bake_manifest("absent.toml", "absent");
    if (absent || absent.error().code != nav::ErrorCode::file_missing) return 3;
    const nav::Result<nav::Path> path = nav::Query().find_path(world->snapshot(), {2, 6, 8}, {14, 6, 8});
    return path && path->status == nav::PathStatus::found && path->length > 13 ? 0 : 1;
}
