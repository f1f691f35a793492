#include "support/levels.h"

#include <fmt/format.h>

#include "platform/files.h"
#include "support/scenes.h"

namespace nav::test {

std::string obj_text(std::span<const Triangle> triangles) {
    std::string text;
    for (const Triangle& triangle : triangles) {
        for (const Vec3& p : {triangle.a, triangle.b, triangle.c}) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
        text += "f -3 -2 -1\n";
    }
    return text;
}

std::string box_obj_text(const Bounds& box) {
    Triangles walls;
    add_box(walls, box);
    return obj_text(walls);
}

std::map<std::string, std::string> folder_contents(const std::filesystem::path& folder) {
    std::map<std::string, std::string> contents;
    for (const std::string& name : detail::list_folder(folder)) {
        if (detail::path_kind(folder / name) == detail::PathKind::file) {
            contents[name] = detail::as_text(detail::read_file(folder / name));
            continue;
        }
        for (auto& [inner, bytes] : folder_contents(folder / name))
            contents[fmt::format("{}/{}", name, inner)] = std::move(bytes);
    }
    return contents;
}

}  // namespace nav::test
