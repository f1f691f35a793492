#include <collision_generated.h>
#include <zstd.h>

#include <bit>
#include <map>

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

/// The chosen triangles' numbers, along a Morton curve through their centres. The few huge ones come last, where they
/// cannot swell the bounds of pages of small ones.
std::vector<std::uint32_t> spatial_order(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen) {
    constexpr int digit_bits = 11;
    constexpr double cells = 1023;
    Bounds centres;
    for (const std::uint32_t i : chosen) centres.add(centre_of(bounds_of(triangles[i])));
    const auto longest_side = [](const Bounds& box) {
        return std::max({box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z, 1e-30});
    };
    const double span = longest_side(centres);

    std::vector<std::uint64_t> keyed;
    keyed.reserve(chosen.size());
    for (const std::uint32_t i : chosen) {
        const Bounds box = bounds_of(triangles[i]);
        const std::uint64_t huge = longest_side(box) > span / 16 ? 1 : 0;
        keyed.push_back((huge << 30 | morton_code(voxel_at((centre_of(box) - centres.min) * (cells / span)))) << 32 |
                        i);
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

/// The sources that the chosen triangles have, each once, and each triangle's number among them.
struct UsedSources {
    std::vector<const TriangleSource*> distinct;
    std::vector<std::uint32_t> of_triangle;
};

UsedSources used_sources(std::size_t triangle_count, std::span<const std::uint32_t> chosen,
                         const TriangleSources& sources, const TriangleSource& unnamed) {
    UsedSources used{.of_triangle = std::vector<std::uint32_t>(triangle_count)};
    std::map<std::pair<std::string_view, std::string_view>, std::uint32_t> numbers;
    auto next_run = sources.begin();
    const TriangleSource* source = &unnamed;
    const TriangleSource* numbered = nullptr;
    std::uint32_t number = 0;
    for (const std::uint32_t i : chosen) {
        for (; next_run != sources.end() && next_run->first <= i; ++next_run) source = &next_run->source;
        if (source != numbered) {
            const auto [found, added] = numbers.try_emplace({source->file, source->part}, numbers.size());
            if (added) used.distinct.push_back(source);
            numbered = source;
            number = found->second;
        }
        used.of_triangle[i] = number;
    }
    return used;
}

struct EncodedPage {
    schema::CollisionPage entry;
    Bytes frame;
};

EncodedPage encode_page(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen,
                        const UsedSources& used, ZSTD_CCtx* zstd) {
    PageVertices vertices;
    std::vector<std::uint16_t> corners;
    corners.reserve(3 * chosen.size());
    std::vector<std::uint32_t> sources;
    sources.reserve(chosen.size());
    for (const std::uint32_t index : chosen) {
        sources.push_back(used.of_triangle[index]);
        const Triangle& triangle = triangles[index];
        for (const Vec3* corner : {&triangle.a, &triangle.b, &triangle.c})
            corners.push_back(vertices.number_of(*corner));
    }
    Bounds bounds;
    for (const Vec3& vertex : vertices.all()) bounds.add(vertex);

    Bytes raw(vertices.all().size_bytes() + heap_bytes(corners) + heap_bytes(sources));
    auto end = raw.begin();
    for (const ByteView part :
         {std::as_bytes(vertices.all()), std::as_bytes(std::span(corners)), std::as_bytes(std::span(sources))}) {
        end = std::copy(part.begin(), part.end(), end);
    }
    raw.erase(end, raw.end());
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

Bytes encode_collision(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen,
                       const TriangleSources& sources, std::uint64_t chunk_hash, Workers& workers) {
    const TriangleSource unnamed;
    const UsedSources used = used_sources(triangles.size(), chosen, sources, unnamed);
    const std::vector<std::uint32_t> order = spatial_order(triangles, chosen);
    std::vector<EncodedPage> pages((order.size() + page_triangles - 1) / page_triangles);
    workers.for_each((pages.size() + pages_per_job - 1) / pages_per_job, [&](std::size_t job) {
        const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd(ZSTD_createCCtx(), &ZSTD_freeCCtx);
        if (!zstd) throw std::bad_alloc();
        for (std::size_t i = job * pages_per_job; i < std::min(pages.size(), (job + 1) * pages_per_job); ++i) {
            const auto rest = std::span(order).subspan(i * page_triangles);
            pages[i] = encode_page(triangles, rest.first(std::min(page_triangles, rest.size())), used, zstd.get());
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
    std::vector<flatbuffers::Offset<schema::CollisionSource>> names;
    for (const TriangleSource* source : used.distinct) {
        const auto file = builder.CreateSharedString(source->file);
        names.push_back(schema::CreateCollisionSource(builder, file, builder.CreateString(source->part)));
    }
    schema::FinishCollisionBuffer(builder, schema::CreateCollisionDirect(builder, chunk_hash, &entries, &names));
    Bytes file =
        pack_container(FileKind::collision, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
    file.reserve(file.size() + frame_bytes);
    for (const EncodedPage& page : pages) file.insert(file.end(), page.frame.begin(), page.frame.end());
    return file;
}

}  // namespace nav::detail
