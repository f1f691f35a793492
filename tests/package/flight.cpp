#include "flight.h"

#include <nav/query.h>

#include <iostream>

bool fly_through_sample(const char* folder) {
    const nav::Result<nav::World> world = nav::World::open(folder, {.agent = "drone"});
    const nav::Result<nav::Path> path =
        world ? nav::Query().find_path(world->snapshot(), {-50, 27, 0}, {84, 10, -14}) : world.error();
    std::cout << (path ? to_string(path->status) : path.error().message) << '\n';
    return path && path->status == nav::PathStatus::found;
}
