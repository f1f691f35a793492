#pragma once

#include <atomic>
#include <span>
#include <string>
#include <vector>

#include "base/workers.h"
#include "format/source_files.h"
#include "geometry/distance.h"
#include "geometry/shape_copies.h"

namespace nav::detail {

/// Returns the bytes of the collision file that belongs to the chunk file with hash `chunk_hash`. It holds the `chosen`
/// triangles, whose numbers must be sorted, and all of `copied`, not expanded. Coordinates are kept exactly.
Bytes encode_collision(std::span<const Triangle> triangles, std::span<const std::uint32_t> chosen,
                       const TriangleSources& sources, std::uint64_t chunk_hash, Workers& workers,
                       const ShapeCopies& copied = {});

/// The triangles that a chunk was baked against, in pages of near neighbours that are decoded on first use and then
/// kept. Any number of threads may use it at once, without locks.
class Collision {
public:
    /// Reads the table of pages. Throws `Failure`, starting with `name`, when it is damaged or is another chunk's.
    Collision(std::shared_ptr<const ReadableFile> file, std::uint64_t chunk_hash, std::string name);
    Collision(SharedBytes file, std::uint64_t chunk_hash, std::string name)
        : Collision(memory_file(std::move(file)), chunk_hash, std::move(name)) {}
    Collision(const Collision&) = delete;
    Collision& operator=(const Collision&) = delete;
    ~Collision();

    /// Calls `visit(triangle)` on the triangles of every group whose bounds `wanted` accepts, until it returns true;
    /// and returns whether it did. Throws `Failure` on a damaged page.
    template <class Wanted, class Visit>
    bool find(const Wanted& wanted, const Visit& visit) const {
        for (std::size_t index = 0; index < first_shape_; ++index) {
            if (!wanted(entries_[index].bounds)) continue;
            const Page& page = page_at(index);
            for (std::size_t group = 0; group < page.groups.size(); ++group) {
                if (wanted(page.groups[group]) && std::ranges::any_of(page.group(group), visit)) return true;
            }
        }
        return false;
    }

    /// Works as `find` does, and visits at least the triangles that come within `reach` of the segment.
    template <class Visit>
    bool find_along(const Vec3& a, const Vec3& b, double reach, const Visit& visit) const {
        Bounds around{a, a};
        around.add(b);
        around = around.grown(reach);
        return find([&](const Bounds& box) { return box.overlaps(around) && clip_segment(a, b, box.grown(reach)); },
                    visit);
    }

    /// Calls `visit` on each triangle whose bounds overlap `box`, with where it came from. Throws as `find` does.
    void for_each_sourced(const Bounds& box,
                          const std::function<void(const Triangle&, const TriangleSource&)>& visit) const;

    /// Reads every page, and keeps only the shapes. Throws `Failure`.
    void check() const;

    [[nodiscard]] std::uint64_t triangle_count() const;
    [[nodiscard]] std::uint64_t file_bytes() const { return file_->size(); }
    /// The memory that the triangles would take with every page decoded.
    [[nodiscard]] std::uint64_t resident_bytes() const;

private:
    static constexpr std::size_t group_size = 16;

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
    struct Page {
        std::vector<Triangle> triangles;
        std::vector<std::uint32_t> sources;
        std::vector<Bounds> groups;

        [[nodiscard]] std::span<const Triangle> group(std::size_t index) const {
            const auto rest = std::span(triangles).subspan(index * group_size);
            return rest.first(std::min(group_size, rest.size()));
        }
    };

    const Page& page_at(std::size_t index) const;
    [[nodiscard]] Page decode(const Entry& entry) const;
    [[nodiscard]] Page decode_triangles(const Entry& entry) const;
    [[nodiscard]] Page decode_copies(const Entry& entry) const;
    /// Fills `columns`, in turn, with the page's bytes.
    void unpack(const Entry& entry, std::initializer_list<std::span<std::byte>> columns) const;
    [[noreturn]] void fail_at(const Entry& entry) const;

    std::shared_ptr<const ReadableFile> file_;
    std::string name_;
    /// The pages of triangles come first, then the pages of copies, and from `first_shape_` on the shapes.
    std::vector<Entry> entries_;
    std::size_t first_shape_ = 0;
    std::vector<TriangleSource> sources_;
    mutable std::vector<std::atomic<const Page*>> pages_;
};

}  // namespace nav::detail
