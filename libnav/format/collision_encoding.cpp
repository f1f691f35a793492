#include <collision_generated.h>
#include <zstd.h>

#include <bit>
#include <map>
#include <numeric>

#include "base/failure.h"
#include "format/collision.h"
#include "format/container.h"
#include "format/schema_types.h"
#include "geometry/spatial_order.h"

namespace nav::detail {
namespace {

/// This size is a compromise: a query expands a whole page of copies, but small pages compress badly.
constexpr std::size_t copy_page_triangles = 4096;
constexpr std::size_t pages_per_job = 16;
constexpr int page_compression_level = 1;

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

/// Numbers the sources in order of first use, each once.
class UsedSources {
public:
    /// Returns the number of the source of each of the `chosen` items, which must be sorted.
    std::vector<std::uint32_t> numbers_of(std::span<const std::uint32_t> chosen, const TriangleSources& sources) {
        std::vector<std::uint32_t> of_chosen;
        of_chosen.reserve(chosen.size());
        auto next_run = sources.begin();
        const TriangleSource* source = &unnamed_;
        const TriangleSource* numbered = nullptr;
        std::uint32_t number = 0;
        for (const std::uint32_t i : chosen) {
            for (; next_run != sources.end() && next_run->first <= i; ++next_run) source = &next_run->source;
            if (source != numbered) {
                const auto [found, added] =
                    numbers_.try_emplace({source->part, source->file, source->piece}, numbers_.size());
                if (added) distinct_.push_back(source);
                numbered = source;
                number = found->second;
            }
            of_chosen.push_back(number);
        }
        return of_chosen;
    }

    [[nodiscard]] std::span<const TriangleSource* const> distinct() const { return distinct_; }

private:
    TriangleSource unnamed_;
    std::map<std::array<std::string_view, 3>, std::uint32_t> numbers_;
    std::vector<const TriangleSource*> distinct_;
};

struct EncodedPage {
    Bounds bounds;
    /// The number of vertices, or of copies.
    std::size_t rows = 0;
    std::size_t triangles = 0;
    Bytes frame;
};

Bytes compress_columns(std::initializer_list<ByteView> columns, ZSTD_CCtx* zstd) {
    Bytes raw;
    for (const ByteView column : columns) raw.insert(raw.end(), column.begin(), column.end());
    Bytes frame(ZSTD_compressBound(raw.size()));
    const std::size_t size =
        ZSTD_compressCCtx(zstd, frame.data(), frame.size(), raw.data(), raw.size(), page_compression_level);
    if (ZSTD_isError(size) != 0) fail(ErrorCode::out_of_memory, "cannot compress: {}", ZSTD_getErrorName(size));
    frame.resize(size);
    frame.shrink_to_fit();
    return frame;
}

/// Encodes a page that has one triangle for each of `sources`.
template <class TriangleAt>
EncodedPage encode_triangles(const TriangleAt& triangle_at, std::span<const std::uint32_t> sources, ZSTD_CCtx* zstd) {
    PageVertices vertices;
    std::vector<std::uint16_t> corners;
    corners.reserve(3 * sources.size());
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Triangle& triangle = triangle_at(i);
        for (const Vec3* corner : {&triangle.a, &triangle.b, &triangle.c})
            corners.push_back(vertices.number_of(*corner));
    }
    Bounds bounds;
    for (const Vec3& vertex : vertices.all()) bounds.add(vertex);
    return {bounds, vertices.all().size(), sources.size(),
            compress_columns({std::as_bytes(vertices.all()), std::as_bytes(std::span(corners)), std::as_bytes(sources)},
                             zstd)};
}

EncodedPage encode_copies(const ShapeCopies& copied, std::span<const std::uint32_t> chosen,
                          std::span<const std::uint32_t> source_of_copy, ZSTD_CCtx* zstd) {
    EncodedPage page{.rows = chosen.size()};
    std::vector<double> numbers(12 * chosen.size());
    std::vector<std::uint32_t> positions(2 * chosen.size());
    for (std::size_t row = 0; row < chosen.size(); ++row) {
        const auto& [transform, shape] = copied.copies[chosen[row]];
        std::size_t column = 0;
        for (const Vec3& image : {transform.x, transform.y, transform.z, transform.origin}) {
            for (int axis = 0; axis < 3; ++axis) numbers[column++ * chosen.size() + row] = image[axis];
        }
        positions[row] = shape;
        positions[chosen.size() + row] = source_of_copy[chosen[row]];
        page.bounds.add(copied.bounds(chosen[row]));
        page.triangles += copied.shapes[shape].triangles.size();
    }
    page.frame = compress_columns({std::as_bytes(std::span(numbers)), std::as_bytes(std::span(positions))}, zstd);
    return page;
}

std::vector<EncodedPage> encode_pages(std::size_t count, Workers& workers,
                                      const std::function<EncodedPage(std::size_t, ZSTD_CCtx*)>& encode) {
    std::vector<EncodedPage> pages(count);
    workers.for_each((count + pages_per_job - 1) / pages_per_job, [&](std::size_t job) {
        const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd(ZSTD_createCCtx(), &ZSTD_freeCCtx);
        if (!zstd) throw std::bad_alloc();
        for (std::size_t i = job * pages_per_job; i < std::min(count, (job + 1) * pages_per_job); ++i) {
            pages[i] = encode(i, zstd.get());
        }
    });
    return pages;
}

std::vector<EncodedPage> pages_of_triangles(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen,
                                            std::span<const std::uint32_t> source_of_chosen, Workers& workers) {
    const auto order = spatial_order(chosen.size(), [&](std::size_t i) { return bounds_of(triangles[chosen[i]]); });
    const std::size_t count = (order.size() + page_triangles - 1) / page_triangles;
    return encode_pages(count, workers, [&](std::size_t page, ZSTD_CCtx* zstd) {
        const auto rest = std::span(order).subspan(page * page_triangles);
        std::vector<std::uint32_t> sources(std::min(page_triangles, rest.size()));
        for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = source_of_chosen[rest[i]];
        return encode_triangles([&](std::size_t i) -> const Triangle& { return triangles[chosen[rest[i]]]; }, sources,
                                zstd);
    });
}

std::vector<EncodedPage> pages_of_copies(const ShapeCopies& copied, UsedSources& used, Workers& workers) {
    if (copied.copies.empty()) return {};
    std::vector<std::uint32_t> all(copied.copies.size());
    std::iota(all.begin(), all.end(), 0U);
    const std::vector<std::uint32_t> sources = used.numbers_of(all, copied.sources);
    all = spatial_order(all.size(), [&](std::size_t copy) { return copied.bounds(copy); });
    std::vector<std::span<const std::uint32_t>> runs;
    for (auto end = all.begin(); end != all.end();) {
        const auto start = end;
        for (std::size_t triangles = 0; end != all.end() && triangles < copy_page_triangles; ++end) {
            triangles += copied.shape_of(*end).size();
        }
        runs.emplace_back(start, end);
    }
    return encode_pages(runs.size(), workers, [&](std::size_t page, ZSTD_CCtx* zstd) {
        return encode_copies(copied, runs[page], sources, zstd);
    });
}

std::vector<EncodedPage> pages_of_shapes(std::span<const CopiedShape> shapes, Workers& workers) {
    return encode_pages(shapes.size(), workers, [&](std::size_t shape, ZSTD_CCtx* zstd) {
        const std::vector<Triangle>& triangles = shapes[shape].triangles;
        return encode_triangles([&](std::size_t i) -> const Triangle& { return triangles[i]; },
                                std::vector<std::uint32_t>(triangles.size()), zstd);
    });
}

template <class Entry>
std::vector<Entry> entries_of(std::span<const EncodedPage> pages) {
    std::vector<Entry> entries;
    entries.reserve(pages.size());
    for (const EncodedPage& page : pages) {
        entries.emplace_back(to_schema(page.bounds), hash_bytes(page.frame),
                             static_cast<std::uint32_t>(page.frame.size()), static_cast<std::uint16_t>(page.rows),
                             static_cast<std::uint16_t>(page.triangles));
    }
    return entries;
}

}  // namespace

Bytes encode_collision(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen,
                       const TriangleSources& sources, std::uint64_t chunk_hash, Workers& workers,
                       const ShapeCopies& copied) {
    UsedSources used;
    const std::array sections{pages_of_triangles(triangles, chosen, used.numbers_of(chosen, sources), workers),
                              pages_of_copies(copied, used, workers), pages_of_shapes(copied.shapes, workers)};
    const auto pages = entries_of<schema::CollisionPage>(sections[0]);
    const auto copy_pages = entries_of<schema::CollisionCopyPage>(sections[1]);
    const auto shapes = entries_of<schema::CollisionPage>(sections[2]);

    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<schema::CollisionSource>> names;
    for (const TriangleSource* source : used.distinct()) {
        const auto file = builder.CreateSharedString(source->file);
        const auto piece =
            source->piece.empty() ? flatbuffers::Offset<flatbuffers::String>() : builder.CreateString(source->piece);
        names.push_back(schema::CreateCollisionSource(builder, file, builder.CreateString(source->part), piece));
    }
    schema::FinishCollisionBuffer(builder, schema::CreateCollisionDirect(builder, chunk_hash, &pages, &names,
                                                                         copy_pages.empty() ? nullptr : &copy_pages,
                                                                         shapes.empty() ? nullptr : &shapes));
    Bytes file =
        pack_container(FileKind::collision, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
    std::size_t size = file.size();
    for (const std::vector<EncodedPage>& section : sections) {
        for (const EncodedPage& page : section) size += page.frame.size();
    }
    file.reserve(size);
    for (const std::vector<EncodedPage>& section : sections) {
        for (const EncodedPage& page : section) file.insert(file.end(), page.frame.begin(), page.frame.end());
    }
    return file;
}

}  // namespace nav::detail
