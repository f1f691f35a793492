#include "handles.h"
#include "nav/bake.h"
#include "values.h"

namespace nav::c {
namespace {

constexpr LibnavProfile default_profile{.name = "default", .slope = Walking{}.slope};
constexpr LibnavBakeOptions default_bake_options{.sublevel = "level", .threads = 8};

AgentProfile profile_of(const LibnavProfile* profile) {
    const LibnavProfile given = options_of(profile, default_profile);
    AgentProfile agent{text_of(given.name), given.radius, given.clearance, given.voxel_size};
    if (given.height != 0) {
        agent.walk = {given.height, given.step,  given.slope, given.drop,
                      given.jump,   given.flies, given.swims, given.z_up};
    }
    return agent;
}

}  // namespace
}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_default_profile(LibnavProfile* profile) {
    return give_defaults(__func__, profile, default_profile);
}

LibnavResult nav_default_bake_options(LibnavBakeOptions* options) {
    return give_defaults(__func__, options, default_bake_options);
}

LibnavResult nav_bake(const LibnavProfile* profile, const LibnavBakeOptions* options, const LibnavTriangle* triangles,
                      size_t count, LibnavBytes* chunk, LibnavBytes* collision) {
    return guarded(__func__, [&] {
        LibnavBytes& made_chunk = required(chunk, "chunk");
        LibnavBytes& made_collision = required(collision, "collision");
        const LibnavBakeOptions given = options_of(options, default_bake_options);
        const nav::ChunkSettings settings{text_of(given.sublevel), profile_of(profile),
                                          from_c(given.volumes, given.volume_count, "volumes"),
                                          from_c(given.seeds, given.seed_count, "seeds")};
        nav::BakedChunk baked = unwrap(nav::bake_chunk(settings, from_c(triangles, count, "triangles"), given.threads));
        made_chunk = make_handle<BytesObject>(std::move(baked.chunk));
        made_collision = make_handle<BytesObject>(std::move(baked.collision));
    });
}

LibnavResult nav_world_create(const LibnavProfile* profile, LibnavWorld* world) {
    return guarded(__func__, [&] {
        LibnavWorld& made = required(world, "world");
        made = make_handle<WorldObject>(unwrap(nav::World::create(profile_of(profile))));
    });
}
