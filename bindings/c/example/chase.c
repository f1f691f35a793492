/* Finds a path through the sample world, and then lets drones chase a player who moves along it.
 *
 *     navbake testdata/sample/world.toml -o build/sample
 *     chase build/sample
 */

#include <math.h>
#include <nav/nav.h>
#include <stdio.h>
#include <stdlib.h>

#define DRONES 8

static void check(LibnavResult result) {
    if (result == NAV_OK) return;
    fprintf(stderr, "%s\n", nav_last_error());
    exit(2);
}

static double distance(LibnavVec3 a, LibnavVec3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static LibnavCrowd spawn_drones(LibnavWorld world, LibnavQuery query, LibnavVec3 around, uint64_t drones[DRONES]) {
    LibnavRandomOptions scatter = {.size = sizeof scatter};
    check(nav_default_random_options(&scatter));
    scatter.from = &around;
    scatter.radius = 4;
    LibnavVec3 starts[DRONES];
    LibnavPathStatus status;
    check(nav_random_points(query, &scatter, (LibnavFilter){0}, starts, DRONES, &status));
    if (status != NAV_FOUND) exit(1);

    LibnavCrowdOptions options = {.size = sizeof options};
    check(nav_default_crowd_options(&options));
    options.solid = true;
    LibnavCrowd crowd;
    check(nav_crowd_create(world, &options, &crowd));

    LibnavAgent drone = {.size = sizeof drone};
    check(nav_default_agent(&drone));
    drone.speed = 9;
    drone.acceleration = 30;
    for (int i = 0; i < DRONES; ++i) {
        drone.position = starts[i];
        check(nav_crowd_add(crowd, &drone, &drones[i]));
    }
    return crowd;
}

int main(int argc, char** argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: chase DIR\n");
        return 2;
    }
    const char* const agents[] = {"drone"};
    LibnavOpenOptions options = {.size = sizeof options};
    check(nav_default_open_options(&options));
    options.agents = agents;
    options.agent_count = 1;
    LibnavWorld world;
    check(nav_world_open(argv[1], &options, &world));

    LibnavQuery query;
    LibnavPath path;
    LibnavPathInfo found;
    const LibnavVec3 from = {-50, 27, 0};
    const LibnavVec3 to = {84, 10, -14};
    check(nav_query_create(world, NULL, &query));
    check(nav_path_create(&path));
    check(nav_find_path(query, &from, &to, (LibnavFilter){0}, path, &found));
    if (found.status != NAV_FOUND) return 1;
    printf("found: length %.7g, %d points\n", found.length, (int)found.point_count);

    LibnavEntity entity = {.size = sizeof entity, .at = from};
    LibnavJourney journey = {.size = sizeof journey};
    check(nav_default_journey(&journey));
    check(nav_entity_add(world, &entity, &journey.entity));
    journey.arrival_distance = 3;
    journey.keeps_following = true;
    uint64_t drones[DRONES];
    const LibnavCrowd crowd = spawn_drones(world, query, from, drones);
    check(nav_crowd_go(crowd, drones, DRONES, &journey));

    const double frame_time = 1.0 / 30;
    LibnavAgentState states[DRONES];
    for (int frame = 0; frame < 1000; ++frame) {
        LibnavVec3 player;
        check(nav_path_position(path, 6 * frame * frame_time, &player));
        check(nav_entity_move(world, journey.entity, &player));
        check(nav_crowd_tick(crowd, frame_time));

        /* A game would draw each drone here, and play an animation before it completes a transition. */
        check(nav_crowd_states(crowd, drones, DRONES, states));
        for (int i = 0; i < DRONES; ++i) {
            if (states[i].state == NAV_ACTING) check(nav_crowd_complete(crowd, drones[i]));
        }
    }
    int caught_up = 0;
    for (int i = 0; i < DRONES; ++i) caught_up += distance(states[i].position, to) < 4;
    printf("%d of %d drones caught up\n", caught_up, DRONES);

    check(nav_release(crowd.id));
    check(nav_release(path.id));
    check(nav_release(query.id));
    check(nav_release(world.id));
    return caught_up == DRONES ? 0 : 1;
}
