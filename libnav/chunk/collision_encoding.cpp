#include <collision_generated.h>
#include <zstd.h>

#include <bit>
#include <cstring>

#include "chunk/collision.h"
#include "chunk/container.h"
#include "chunk/schema_types.h"
#include "core/failure.h"
#include "core/morton.h"

namespace nav::detail {
namespace {

constexpr std::size_t page_triangles = 512;
constexpr std::size_t pages_per_job = 16;
constexpr int page_compression_level = 1;

/// Triangle numbers, along a Morton curve through their centres. The few huge ones come last, where they cannot
/// swell the bounds of pages of small ones.
std::vector<std::uint32_t> spatial_order(std::span<const Triangle> triangles) {
    constexpr int digit_bits = 11;
    constexpr double cells = 1023;
    Bounds centres;
    for (const Triangle& triangle : triangles) centres.add(centre_of(bounds_of(triangle)));
    const auto longest_side = [](const Bounds& box) {
        return std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z, 1e-30});
    };
    const double span = longest_side(centres);

    std::vector<std::uint64_t> keyed(triangles.size());
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        const Bounds box = bounds_of(triangles[i]);
        const std::uint64_t huge = longest_side(box) > span / 16 ? 1 : 0;
        keyed[i] = (huge << 30 | morton_code(voxel_at((centre_of(box) - centres.min) * (cells / span)))) << 32 | i;
    }
    // A radix sort: with a comparison sort, ordering would cost more than compressing.
    std::vector<std::uint64_t> sorted(keyed.size());
    for (int shift = 32; shift < 64; shift += digit_bits) {
        const auto digit = [&](std::uint64_t key) { return key >> shift & ((1U << digit_bits) - 1); };
        std::vector<std::uint32_t> next((1U << digit_bits) + 1);
        for (const std::uint64_t key : keyed) ++next[digit(key) + 1];
        for (std::size_t i = 1; i < next.size(); ++i) next[i] += next[i - 1];
        for (const std::uint64_t key : keyed) sorted[next[digit(key)]++] = key;
        keyed.swap(sorted);
    }
    std::vector<std::uint32_t> order(keyed.size());
    std::ranges::transform(keyed, order.begin(), [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
    return order;
}

/// Numbers a page's distinct vertices in order of first use.
class PageVertices {
public:
    std::uint16_t number_of(const Vec3& vertex) {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis) {
            hash = (std::rotl(hash, 23) ^ std::bit_cast<std::uint64_t>(vertex[axis])) * 0x9e3779b97f4a7c15;
        }
        for (std::size_t slot = hash >> (64 - table_bits);; slot = (slot + 1) % table_.size()) {
            if (table_[slot] == 0) {
                vertices_.push_back(vertex);
                table_[slot] = static_cast<std::uint16_t>(vertices_.size());
            }
            if (vertices_[table_[slot] - 1] == vertex) return static_cast<std::uint16_t>(table_[slot] - 1);
        }
    }

    [[nodiscard]] std::span<const Vec3> all() const { return vertices_; }

private:
    static constexpr int table_bits = 12;
    static_assert((1U << table_bits) > 6 * page_triangles);

    std::array<std::uint16_t, 1U << table_bits> table_{};
    std::vector<Vec3> vertices_;
};

struct EncodedPage {
    schema::CollisionPage entry;
    Bytes frame;
};

EncodedPage encode_page(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen, ZSTD_CCtx* zstd) {
    PageVertices vertices;
    std::vector<std::uint16_t> corners;
    corners.reserve(3 * chosen.size());
    for (const std::uint32_t index : chosen) {
        const Triangle& triangle = triangles[index];
        for (const Vec3* corner : {&triangle.a, &triangle.b, &triangle.c})
            corners.push_back(vertices.number_of(*corner));
    }
    Bounds bounds;
    for (const Vec3& vertex : vertices.all()) bounds.add(vertex);

    const ByteView corner_bytes = std::as_bytes(std::span(corners));
    Bytes raw(vertices.all().size_bytes() + corner_bytes.size());
    std::ranges::copy(corner_bytes, std::ranges::copy(std::as_bytes(vertices.all()), raw.begin()).out);
    Bytes frame(ZSTD_compressBound(raw.size()));
    const std::size_t size =
        ZSTD_compressCCtx(zstd, frame.data(), frame.size(), raw.data(), raw.size(), page_compression_level);
    if (ZSTD_isError(size) != 0) fail("cannot compress: {}", ZSTD_getErrorName(size));
    frame.resize(size);
    frame.shrink_to_fit();
    return {{to_schema(bounds), hash_bytes(frame), static_cast<std::uint32_t>(size),
             static_cast<std::uint16_t>(vertices.all().size()), static_cast<std::uint16_t>(chosen.size())},
            std::move(frame)};
}

}  // namespace

Bytes encode_collision(std::span<const Triangle> triangles, std::uint64_t chunk_hash, Workers& workers) {
    const std::vector<std::uint32_t> order = spatial_order(triangles);
    std::vector<EncodedPage> pages((order.size() + page_triangles - 1) / page_triangles);
    workers.for_each((pages.size() + pages_per_job - 1) / pages_per_job, [&](std::size_t job) {
        const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd(ZSTD_createCCtx(), &ZSTD_freeCCtx);
        if (!zstd) throw std::bad_alloc();
        for (std::size_t i = job * pages_per_job; i < std::min(pages.size(), (job + 1) * pages_per_job); ++i) {
            const auto rest = std::span(order).subspan(i * page_triangles);
            pages[i] = encode_page(triangles, rest.first(std::min(page_triangles, rest.size())), zstd.get());
        }
    });

    std::vector<schema::CollisionPage> entries;
    entries.reserve(pages.size());
    std::size_t frame_bytes = 0;
    for (const EncodedPage& page : pages) {
        entries.push_back(page.entry);
        frame_bytes += page.frame.size();
    }
    flatbuffers::FlatBufferBuilder builder;
    schema::FinishCollisionBuffer(builder, schema::CreateCollisionDirect(builder, chunk_hash, &entries));
    Bytes file =
        pack_container(FileKind::collision, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
    file.reserve(file.size() + frame_bytes);
    for (const EncodedPage& page : pages) file.insert(file.end(), page.frame.begin(), page.frame.end());
    return file;
}

}  // namespace nav::detail
