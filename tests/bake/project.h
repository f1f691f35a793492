#pragma once

#include "authoring/bake/cache/recipe.h"
#include "authoring/bake/plan/plan.h"
#include "authoring/bake/world_baker.h"
#include "authoring/manifest/manifest.h"
#include "base/failure.h"
#include "platform/files.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"
#include "support/worlds.h"

namespace nav::detail {

using Strings = std::vector<std::string>;

/// A folder of levels whose manifest starts with a drone, on lines 1 to 3.
struct Project : test::TempDir {
    Strings warnings;

    Project() {
        write("room.obj", test::box_obj_text({{0, 0, 0}, {10, 10, 10}}));
        const std::array<float, 18> square{-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, -1, 1, 0, 1, -1, 0, 1};
        write("square.bin", as_text(std::as_bytes(std::span(square))));
    }

    /// Meshes 0 and 1 are a level square from -1 to 1, of stone and of glass.
    void write_gltf(const std::string& name, const std::string& nodes) const {
        write(name, R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "square.bin", "byteLength": 72}],
            "bufferViews": [{"buffer": 0, "byteLength": 72}], "materials": [{"name": "stone"}, {"name": "glass"}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
            "meshes": [{"name": "Slab", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]},
                       {"name": "Pane", "primitives": [{"attributes": {"POSITION": 0}, "material": 1}]}],
            "nodes": [)" +
                        nodes + "]}");
    }

    Manifest read(const std::string& rest) const {
        return read_manifest(write("world.toml", "[[agent]]\nname = 'drone'\nradius = 0.25\n" + rest));
    }

    BakePlan plan(const std::string& rest) {
        const Manifest manifest = read(rest);
        warnings = manifest.warnings;
        const WorldSpec spec = checked(manifest.spec);
        Workers workers(1);
        LevelStore store(spec, workers, 0);
        std::vector<FileScan> scans;
        scans.reserve(store.size());
        for (std::size_t file = 0; file < store.size(); ++file) {
            scans.push_back(decode_scan(encode_scan(LevelFile(store.path(file)).scan())).value());
        }
        return plan_bake(spec, store, scans, {.warning = [&](const std::string& text) { warnings.push_back(text); }});
    }

    /// The message of the failure to plan it, or empty.
    std::string error(const std::string& rest) {
        const auto result = guarded([&] { return plan(rest); });
        return result ? "" : result.error().message;
    }

    /// Bakes into "out", and leaves the warnings in `warnings`.
    BakeReport report(const std::string& rest, BakeMode mode = BakeMode::whole) {
        const Manifest manifest = read(rest);
        warnings = manifest.warnings;
        return bake_world(
            manifest.spec, *this / "out",
            {.threads = 2, .mode = mode, .on_warning = [&](const std::string& text) { warnings.push_back(text); }});
    }

    Snapshot bake(const std::string& rest, const OpenOptions& options = {}) const {
        bake_world(read(rest).spec, *this / "out", {.threads = 2});
        return unwrap(World::open(*this / "out", options)).snapshot();
    }
};

inline void check_mentions(const std::string& text, const std::string& part) {
    INFO(text << "\nshould have: " << part);
    CHECK(text.find(part) != std::string::npos);
}

inline PathStatus status_between(const Snapshot& world, const Vec3& from, const Vec3& to) {
    Query query;
    return test::path_between(query, world, from, to).status;
}

inline std::uint64_t cache_key_of(const ChunkJob& job) {
    return key_of(recipe_of(job));
}

inline const std::string room_sublevel =
    "[[sublevel]]\nname = 'room'\ngeometry = ['room.obj']\nvolumes = [{ min = [0, 0, 0], max = [10, 10, 10] }]\n";

}  // namespace nav::detail
