#pragma once

#include <fmt/format.h>

#include <map>

#include "bake/project.h"

namespace nav::detail {

inline std::string obj_of(const std::map<std::string, test::Triangles>& objects) {
    std::string text;
    for (const auto& [name, triangles] : objects) {
        text += "o " + name + "\n";
        for (const auto& [a, b, c] : triangles) {
            for (const Vec3& v : {a, b, c}) text += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
            text += "f -3 -2 -1\n";
        }
    }
    return text;
}

/// Three sublevels along x for two agents, with an oblique ramp, a wall that has a door, and three pieces. Two of those
/// overlap in the door, and the third crosses a seam.
struct Works : test::TempDir {
    static constexpr Bounds whole{{0, 0, 0}, {150, 20, 20}};
    std::map<std::string, test::Triangles> objects;
    std::string west =
        "entity = [{ at = [5, 5, 5], properties = { name = 'key' } }, { at = [9, 9, 9], properties = { name = 'crate' "
        "}, obstacle = { radius = 1 } }]\n";
    std::string extra =
        "[[modifier]]\nmin = [100, 0, 0]\nmax = [140, 5, 20]\nmedium = 'water'\n"
        "[[medium_rule]]\nfrom = 'air'\nto = 'water'\naction = 'dive'\n"
        "[[link]]\nname = 'duct'\nfrom = [3, 17, 3]\nto = [146, 17, 3]\ncost = 400\n";

    Works() {
        test::add_wall(objects["Wall"], {{30, -1, -1}, {30, 21, 21}}, {{0, 4, 4}, {0, 16, 16}});
        test::add_quad(objects["Ramp"], {70, 0, 0}, {25, 9, 0}, {3, 2, 14});
        test::add_wall(objects["BreakDoor"], {{30, 3, 3}, {30, 17, 17}});
        test::add_wall(objects["BreakBar"], {{30.3, 3, 3}, {30.3, 9, 17}});
        test::add_quad(objects["BreakBridge"], {40, 8, 0}, {30, 3, 0}, {0, 0, 20});
    }

    void bake(const std::string& folder) const {
        write("works.obj", obj_of(objects));
        const std::string manifest =
            "agent = [{ name = 'drone', radius = 0.5 }, { name = 'tug', radius = 1.2, voxel_size = 1.5 }]\n"
            "[markers]\npieces = ['Break*']\n"
            "[[sublevel]]\nname = 'west'\ngeometry = ['works.obj']\nvolumes = [{ min = [0, 0, 0], max = [50, 20, 20] "
            "}]\n" +
            west +
            "[[sublevel]]\nname = 'middle'\nvolumes = [{ min = [50, 0, 0], max = [100, 20, 20] }]\n"
            "[[sublevel]]\nname = 'east'\nvolumes = [{ min = [100, 0, 0], max = [150, 20, 20] }]\n" +
            extra;
        unwrap(bake_manifest(write("world.toml", manifest), *this / folder, {.threads = 1}));
    }

    [[nodiscard]] World open(const std::string& folder,
                             const std::vector<std::string>& agents = {"drone", "tug"}) const {
        return unwrap(World::open(*this / folder, {.agents = agents}));
    }
};

}  // namespace nav::detail
