// A game names only the members that it sets, and may compile with -Wextra. GCC then warns of each member that is left
// out, unless the header gives it an initialiser. The build of this file makes that warning an error.

#include <nav/agents.h>
#include <nav/bake.h>
#include <nav/bake_world.h>
#include <nav/cells.h>
#include <nav/entities.h>
#include <nav/explain.h>
#include <nav/flow_field.h>
#include <nav/follower.h>
#include <nav/inspect.h>
#include <nav/simulation.h>
#include <nav/spatial.h>

namespace nav::test {

const auto structs_with_one_member_named = std::tuple{
    AgentProfile{.radius = 1},
    AgentSettings{.speed = 1},
    Annotations{.links = {Link{.one_way = true}}},
    BakeOptions{.threads = 1},
    CheckOptions{.thorough = true},
    ChunkSettings{.sublevel = "a"},
    CrowdOptions{.leases = 1},
    Entity{.id = 1},
    EntityFilter{.holder = 1},
    EntityTarget{.entity = 1},
    Error{.code = ErrorCode::io},
    ExplainOptions{.thorough = true},
    ExtraEntity{.place = "a"},
    FlowOptions{.snap = 1},
    FollowerOptions{.speed = 1},
    JourneyQuery{.guide = Guide::path},
    LevelList{.padding = {.high = {}}},
    MediumRule{.cost = 1},
    Membership{.group = 1},
    Modifier{.cost = 1},
    NearestOptions{.count = 1},
    NeedOptions{.seed = 1},
    NeedTypes{.actions = {}},
    Obstacle{.radius = 0},
    OpenOptions{.collision = true},
    PathOptions{.smooth = 1},
    RandomOptions{.count = 1},
    SimulationOptions{.seed = 1},
    SpaceOptions{.layer = 1},
    Traveller{.medium = "air"},
    VerifyOptions{.collision = true},
    WorldContents::Check{.connect = true},
};

}  // namespace nav::test
