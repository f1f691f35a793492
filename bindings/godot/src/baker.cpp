#include "baker.h"

#include "conversions.h"
#include "nav/bake_world.h"

namespace nav::godot {
namespace {

std::filesystem::path path_of(const Variant& path) {
    const std::string utf8 = path.text();
    return std::u8string(utf8.begin(), utf8.end());
}

/// Takes the manifest and the output folder, as paths of the operating system.
Variant bake(Instance& /*self*/, Arguments arguments) {
    const BakeReport report = checked(bake_manifest(path_of(arguments[0]), path_of(arguments[1])));
    const auto rebuilt = std::ranges::count(report.chunks, true, &BakeReport::Chunk::rebuilt);
    return Variant::dictionary({{"triangles", report.triangles},
                                {"chunks", std::uint64_t{report.chunks.size()}},
                                {"rebuilt", static_cast<std::uint64_t>(rebuilt)},
                                {"warnings", array_of(report.warnings)}});
}

}  // namespace

Class baker_class() {
    return {"LibnavNativeBaker", [] { return std::make_unique<Instance>(); }, {{"bake", 2, bake}}};
}

}  // namespace nav::godot
