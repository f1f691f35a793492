#include <meshoptimizer.h>

#include <cstring>

#include "authoring/import/gltf/meshopt.h"
#include "support/catch.h"
#include "support/scenes.h"

namespace nav::detail {
namespace {

/// Returns the largest difference between our decoding of random unit vectors and the library's.
template <class Integer>
int filter_difference(const std::string& filter, int bits) {
    constexpr std::size_t count = 2000;
    constexpr std::size_t stride = 4 * sizeof(Integer);
    const bool rotations = filter == "QUATERNION";
    test::Random random(5);
    std::vector<float> values;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3 v = random.point_in({{-1, -1, -1}, {1, 1, 1}});
        const double w = rotations ? random.point_in({{-1, -1, -1}, {1, 1, 1}}).x : 0;
        for (const double part : {v.x, v.y, v.z, w})
            values.push_back(static_cast<float>(part / std::sqrt(dot(v, v) + w * w)));
    }
    std::vector<Integer> theirs(4 * count);
    (rotations ? meshopt_encodeFilterQuat : meshopt_encodeFilterOct)(theirs.data(), count, stride, bits, values.data());
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(count, stride));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), theirs.data(), count, stride));
    (rotations ? meshopt_decodeFilterQuat : meshopt_decodeFilterOct)(theirs.data(), count, stride);

    const Bytes decoded =
        decode_meshopt(std::as_bytes(std::span(packed)), {.count = count, .stride = stride, .filter = filter});
    std::vector<Integer> ours(theirs.size());
    std::memcpy(ours.data(), decoded.data(), decoded.size());
    int largest = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) largest = std::max(largest, std::abs(ours[i] - theirs[i]));
    return largest;
}

TEST_CASE("meshopt's filters give what the library's give, within the one unit that the specification allows") {
    CHECK(filter_difference<std::int8_t>("OCTAHEDRAL", 8) <= 1);
    for (const int bits : {4, 12, 16}) {
        CHECK(filter_difference<std::int16_t>("OCTAHEDRAL", bits) <= 1);
        CHECK(filter_difference<std::int16_t>("QUATERNION", bits) <= 1);
    }
}

}  // namespace
}  // namespace nav::detail
