#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/workers.h"
#include "format/page_cache.h"
#include "format/source_files.h"
#include "geometry/distance.h"
#include "geometry/shape_copies.h"

namespace nav::detail {

/// Returns the bytes of the collision file that belongs to the chunk file with hash `chunk_hash`. It holds the `chosen`
/// triangles, whose numbers must be sorted, and all of `copied`, not expanded. Coordinates are kept exactly.
Bytes encode_collision(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen,
                       const TriangleSources& sources, std::uint64_t chunk_hash, Workers& workers,
                       const ShapeCopies& copied = {});

/// The triangles that a chunk was baked against, in pages of near neighbours that are decoded when a query needs them.
/// Any number of threads may use it at once.
class Collision {
public:
    /// Reads the table of pages. Throws `Failure`, starting with `name`, when it is damaged or is another chunk's.
    Collision(std::shared_ptr<const ReadableFile> file, std::uint64_t chunk_hash, std::string name,
              std::shared_ptr<PageCache> cache = std::make_shared<PageCache>());
    Collision(SharedBytes file, std::uint64_t chunk_hash, std::string name,
              std::shared_ptr<PageCache> cache = std::make_shared<PageCache>())
        : Collision(memory_file(std::move(file)), chunk_hash, std::move(name), std::move(cache)) {}
    Collision(const Collision&) = delete;
    Collision& operator=(const Collision&) = delete;
    ~Collision();

    /// Calls `visit(triangle)` on the triangles of every group whose bounds `wanted` accepts, until it returns true;
    /// and returns whether it did. The triangles of `absent` pieces are left out. Throws `Failure` on a damaged page.
    template <class Wanted, class Visit>
    bool find(const AbsentPieces& absent, const Wanted& wanted, const Visit& visit) const {
        return find_sourced(absent, wanted, [&](const Triangle& triangle, std::uint32_t) { return visit(triangle); });
    }

    /// Works as `find` does, and visits at least the triangles that come within `reach` of the segment.
    template <class Visit>
    bool find_along(const AbsentPieces& absent, const Vec3& a, const Vec3& b, double reach, const Visit& visit) const {
        Bounds around{a, a};
        around.add(b);
        around = around.grown(reach);
        return find(
            absent, [&](const Bounds& box) { return box.overlaps(around) && clip_segment(a, b, box.grown(reach)); },
            visit);
    }

    /// Calls `visit` on each triangle whose bounds overlap `box`, with where it came from. Throws as `find` does.
    void for_each_sourced(const AbsentPieces& absent, const Bounds& box,
                          const std::function<void(const Triangle&, const TriangleSource&)>& visit) const;

    // These four are for a search that keeps its own tree of the pages. The last two throw as `find` does.
    [[nodiscard]] std::size_t page_count() const { return first_shape_; }
    [[nodiscard]] const Bounds& bounds_of_page(std::size_t index) const { return entries_[index].bounds; }
    [[nodiscard]] PageCache::Page page_at(std::size_t index) const;
    template <class Visit>
    void for_each_in_group(const AbsentPieces& absent, std::size_t page, std::size_t group, const Visit& visit) const {
        page_at(page)->for_each_in(group, [&](const Triangle& triangle, std::uint32_t source) {
            if (is_present(absent, source)) visit(triangle);
        });
    }

    /// Reads every page. Throws `Failure`.
    void check() const;

    [[nodiscard]] std::uint64_t triangle_count() const;
    [[nodiscard]] std::uint64_t file_bytes() const { return file_->size(); }
    /// The memory that the triangles would take with every page decoded.
    [[nodiscard]] std::uint64_t resident_bytes() const;

private:
    struct Entry {
        Bounds bounds;
        /// Where the page's zstd frame is in the file.
        std::uint64_t offset = 0;
        std::size_t frame_bytes = 0;
        std::uint64_t hash = 0;
        std::size_t vertices = 0;
        std::size_t triangles = 0;
        /// This is above 0 only in a page of copies, which has no vertices.
        std::size_t copies = 0;
    };

    [[nodiscard]] bool is_present(const AbsentPieces& absent, std::uint32_t source) const {
        return absent.empty() || sources_[source].piece.empty() || !absent.contains(sources_[source].piece);
    }

    template <class Wanted, class Visit>
    bool find_sourced(const AbsentPieces& absent, const Wanted& wanted, const Visit& visit) const {
        const auto visit_present = [&](const Triangle& triangle, std::uint32_t source) {
            return is_present(absent, source) && visit(triangle, source);
        };
        for (std::size_t index = 0; index < first_shape_; ++index) {
            if (!wanted(entries_[index].bounds)) continue;
            const PageCache::Page page = page_at(index);
            if (page->find([&](std::size_t group) { return wanted(page->groups[group]); }, visit_present)) return true;
        }
        return false;
    }

    /// Returns the most that the page takes when it is decoded, without the shapes that it copies.
    static std::uint64_t page_bytes(const Entry& entry);
    [[nodiscard]] CollisionPage decode(const Entry& entry) const;
    [[nodiscard]] CollisionPage decode_triangles(const Entry& entry) const;
    [[nodiscard]] CollisionPage decode_copies(const Entry& entry) const;
    /// Fills `columns`, in turn, with the page's bytes.
    void unpack(const Entry& entry, std::initializer_list<std::span<std::byte>> columns) const;
    [[noreturn]] void fail_at(const Entry& entry) const;

    std::shared_ptr<const ReadableFile> file_;
    std::string name_;
    /// The pages of triangles come first, then the pages of copies, and from `first_shape_` on the shapes.
    std::vector<Entry> entries_;
    std::size_t first_shape_ = 0;
    std::vector<TriangleSource> sources_;
    std::shared_ptr<PageCache> cache_;
    mutable std::vector<PageCache::Slot> pages_;
};

}  // namespace nav::detail
