#include "fuzz/text_world.h"

#include "authoring/bake/world_baker.h"
#include "authoring/manifest/manifest.h"
#include "authoring/text/toml_value.h"
#include "authoring/text/value_limits.h"
#include "base/failure.h"
#include "fuzz/targets.h"

namespace nav::fuzz {
namespace {

constexpr std::string_view small_wall = "o Wall\nv 8 0 0\nv 8 5 0\nv 8 5 8\nv 8 0 8\nf 1 2 3 4\n";

constexpr std::string_view small_manifest = R"(
agent = { name = "drone", radius = 0.5 }
modifier = { min = [0, 0, 0], max = [4, 3, 8], medium = "water", area = "pool", cost = 2 }
medium_rule = { from = "air", to = "water", action = "dive" }
link = { name = "chute", from = [6, 2, 2], to = [11, 2, 2], action = "slide", ability = "slide" }
filter = { name = "smooth", smooth = 4 }
load_set = { name = "all", sublevels = "*" }
check = { from = [6, 4, 4], to = [20, 4, 4] }
[[sublevel]]
name = "west"
geometry = "room.obj"
volumes = { min = [0, 0, 0], max = [16, 8, 8] }
entity = { at = [3, 6, 3], properties = { name = "dock", kind = "charger" } }
[[sublevel]]
name = "east"
volumes = { min = [16, 0, 0], max = [24, 8, 8] })";

void refuse_wandering_text(const detail::TomlValue& value) {
    for (const detail::TomlValue& member : value.members) refuse_wandering_text(member);
    if (!value.is_text()) return;
    std::string path = text::portable_path(value.text()).value_or("/");
    // A manifest may replace it with nothing.
    constexpr std::string_view word = "{folder}";
    for (auto at = path.find(word); at != std::string::npos; at = path.find(word)) path.erase(at, word.size());
    if (path.starts_with('/') || path.starts_with("!/") || path.find("..") != std::string::npos ||
        path.find(":/") != std::string::npos) {
        detail::fail_input("it might lead out of the scratch folder");
    }
}

}  // namespace

std::filesystem::path project_file(std::string_view name, std::string_view bytes) {
    [[maybe_unused]] static const bool furnished = [] {
        for (const char* mesh : {"room.obj", "props/a.obj", "props/b.obj", "props/deep/c.obj"}) {
            scratch_file(fmt::format("text/{}", mesh), small_wall);
        }
        scratch_file("text/nodes.gltf", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "Wall", "extras": {"a": 1}},
            {"name": "V", "translation": [4, 4, 4], "scale": [8, 8, 8]}]})");
        return true;
    }();
    return scratch_file(fmt::format("text/{}", name), bytes);
}

const std::filesystem::path& small_world() {
    static const std::filesystem::path folder = [] {
        const std::filesystem::path manifest = project_file("world.toml", small_manifest);
        std::filesystem::path baked = manifest.parent_path().parent_path() / "small-world";
        detail::bake_world(detail::read_manifest(manifest).spec, baked, {.threads = 1});
        return baked;
    }();
    return folder;
}

void refuse_wandering(const std::filesystem::path& toml) {
    refuse_wandering_text(detail::read_toml(toml));
}

}  // namespace nav::fuzz
