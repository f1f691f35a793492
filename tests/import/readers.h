#pragma once

#include <string>
#include <vector>

#include "authoring/import/scene.h"
#include "base/failure.h"
#include "support/catch.h"

namespace nav::test {

inline std::vector<Triangle> placed_triangles(const detail::Scene& scene) {
    std::vector<Triangle> triangles;
    for (const detail::MeshInstance& instance : scene.instances) append_triangles(scene, instance, {}, triangles);
    return triangles;
}

/// Checks that `read` fails with a message that holds `expected`.
template <class Read>
void check_refusal(const Read& read, const std::string& expected) {
    const auto result = detail::guarded(read);
    const std::string message = result ? "no failure" : result.error().message;
    CAPTURE(message, expected);
    CHECK(message.find(expected) != std::string::npos);
}

}  // namespace nav::test
