#include "import/gltf_sample.h"
#include "support/catch.h"
#include "support/scenes.h"

namespace nav::test {
namespace {

Bounds bounds_in(const GltfSample& sample) {
    return detail::measure(sample.read()).bounds;
}

/// The square's vertices are all bound to one joint, which is node 1.
GltfSample skinned(const std::string& skin) {
    GltfSample sample =
        GltfSample()
            .with(R"("nodes": [0])", R"("nodes": [0, 1])")
            .with(R"([{"mesh": 0}])",
                  R"([{"mesh": 0, "skin": 0, "translation": [100, 0, 0]}, {"translation": [0, 0, 7]}], "skins": [)" +
                      skin + "]")
            .with(R"("POSITION": 0)", R"("POSITION": 0, "JOINTS_0": 4, "WEIGHTS_0": 5)")
            .with(R"("byteOffset": 12})", R"("byteOffset": 12}, {"componentType": 5121, "count": 4, "type": "VEC4"},
            {"bufferView": 3, "componentType": 5121, "count": 4, "type": "VEC4", "normalized": true})")
            .with(R"("byteLength": 4})", R"("byteLength": 4}, {"buffer": 0, "byteOffset": 60, "byteLength": 16})")
            .with(R"("byteLength": 60)", R"("byteLength": 76)");
    sample.binary += repeated(packed<std::uint8_t>({255, 0, 0, 0}), 4);
    return sample;
}

TEST_CASE("a skinned mesh is placed by its joints, and not by its node") {
    CHECK(bounds_in(skinned(R"({"joints": [1]})")) == Bounds{{0, 0, 7}, {1, 1, 7}});

    const detail::Scene broken = skinned(R"({"joints": [9]})").read();
    CHECK(detail::measure(broken).bounds == Bounds{{100, 0, 0}, {101, 1, 0}});
    CHECK_THAT(broken.warnings.at(0), ContainsSubstring("rest shape") && ContainsSubstring("nodes[9]"));
}

TEST_CASE("default morph weights move a mesh, and a node's weights win") {
    const GltfSample morphed = GltfSample()
                                   .with(R"("indices": 1)", R"("indices": 1, "targets": [{"POSITION": 0}])")
                                   .with(R"("name": "floor")", R"("weights": [0.5])");
    CHECK(bounds_in(morphed).max == Vec3{1.5, 1.5, 0});
    CHECK(bounds_in(morphed.with_node(R"("mesh": 0, "weights": [2])")).max == Vec3{3, 3, 0});
    CHECK(bounds_in(morphed.with_node(R"("mesh": 0, "weights": [0])")).max == Vec3{1, 1, 0});
}

TEST_CASE("coarser levels of detail and nodes of scale zero give no triangles") {
    const GltfSample levels = GltfSample()
                                  .with(R"("nodes": [0])", R"("nodes": [0, 1])")
                                  .with(R"([{"mesh": 0}])", R"([{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}},
            {"mesh": 0, "scale": [5, 5, 5], "extensions": {"MSFT_lod": {"ids": [0]}}}])");
    CHECK(bounds_in(levels).max == Vec3{1, 1, 0});
    CHECK(levels.read().warnings.empty());
    CHECK(GltfSample().with_node(R"("mesh": 0, "scale": [0, 0, 0])").triangles().empty());
    CHECK(GltfSample().with_node(R"("mesh": 0, "scale": [1, 1, 0])").triangles().size() == 2);
}

TEST_CASE("a name that is not text does not stop the reading") {
    CHECK(GltfSample().with_node(R"("mesh": 0, "name": null)").read().nodes.at(0).name.empty());
    CHECK(GltfSample().with_node(R"("mesh": 0, "name": 12)").read().nodes.at(0).name == "12");
    CHECK(GltfSample().with(R"("stone")", "null").triangles().size() == 2);
}

}  // namespace
}  // namespace nav::test
