#include <algorithm>

#include "authoring/import/collision_names.h"
#include "authoring/import/estimate.h"
#include "authoring/import/gltf/reader.h"
#include "authoring/import/obj/reader.h"
#include "base/failure.h"
#include "platform/files.h"
#include "platform/paths.h"

// The table of level file formats. A new format is a row here, with a reader that returns a `Scene` and an estimate of
// the memory that the reader takes. Give it a default unit and axes in `placement_of` (manifest/sublevels.cpp), or it
// gets glTF's. Name it in that file's error message and in navbake's help, and add a target in tests/fuzz.

namespace nav::detail {
namespace {

struct ReadRequest {
    std::string_view bytes;
    const std::filesystem::path& file;
    const std::filesystem::path& project;
    Workers* workers;
};

struct LevelFormat {
    std::string_view extension;  ///< In lower case.
    Scene (*read)(const ReadRequest&) = nullptr;
    ImportEstimate (*estimate)(const EstimateRequest&) = nullptr;
};

Scene read_obj(const ReadRequest& request) {
    return parse_obj(request.bytes, utf8_of(request.file), request.workers);
}

Scene read_gltf(const ReadRequest& request) {
    return parse_gltf(request.bytes, request.file, request.project);
}

constexpr std::array level_formats{
    LevelFormat{".obj", read_obj, estimate_obj},
    LevelFormat{".gltf", read_gltf, estimate_gltf},
    LevelFormat{".glb", read_gltf, estimate_gltf},
    // A voxel map has no triangles, so `import_voxel_map` reads it.
    LevelFormat{".3dmap", nullptr, estimate_voxel_map},
};
constexpr std::string_view scene_extensions_in_words = ".obj, .gltf or .glb";

/// The format of an unknown extension has neither a reader nor an estimate.
LevelFormat level_format_of(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    const auto found = std::ranges::find(level_formats, std::string_view(extension), &LevelFormat::extension);
    return found == level_formats.end() ? LevelFormat{} : *found;
}

}  // namespace

bool is_scene_file(const std::filesystem::path& file) {
    return level_format_of(file).read != nullptr;
}

Scene import_scene(const std::filesystem::path& file, const std::filesystem::path& project, Workers* workers) {
    if (!is_scene_file(file)) {
        fail_input("{}: not a kind of mesh file that can be read; export it as {}", utf8_of(file),
                   scene_extensions_in_words);
    }
    Scene scene = level_format_of(file).read({as_text(read_file(file)), file, project, workers});
    add_fitted_shapes(scene);
    return scene;
}

ImportEstimate estimate_import(const std::filesystem::path& file, double negligible, double room) {
    const LevelFormat format = level_format_of(file);
    if (format.estimate == nullptr || is_special_file(file)) return {};
    const EstimateRequest request{file, static_cast<double>(stamp_of(file).bytes), negligible, room};
    const Result<ImportEstimate> estimate = guarded([&] { return format.estimate(request); });
    return estimate ? *estimate : ImportEstimate{};
}

}  // namespace nav::detail
