#include "format/collision.h"

#include <collision_generated.h>

#include <cstring>
#include <map>
#include <set>

#include "base/failure.h"
#include "format/container.h"
#include "format/payload_reader.h"

namespace nav::detail {
namespace {

constexpr std::size_t most_copied_page_triangles = 8192;

/// The limit is beyond any coordinate that the baker accepts, yet keeps products of a few well within a double.
bool in_collision_space(const Vec3& point) {
    return Bounds{{}, {}}.grown(1e30).contains(point);
}

bool has_sound_counts(const schema::CollisionPage& page) {
    return page.triangles() <= page_triangles && page.vertices() > 0 && page.vertices() <= 3 * page.triangles();
}
bool has_sound_counts(const schema::CollisionCopyPage& page) {
    return page.triangles() <= most_copied_page_triangles && page.copies() > 0 && page.copies() <= page.triangles();
}

template <class Page>
std::vector<Page> checked_pages(const flatbuffers::Vector<const Page*>* stored) {
    if (stored == nullptr) return {};
    std::vector<Page> pages = copy_of(*stored);
    for (const Page& page : pages) {
        const Bounds bounds = from_schema(page.bounds());
        if (!has_sound_counts(page) || !in_collision_space(bounds.min) || !in_collision_space(bounds.max)) {
            fail_damaged("a page has impossible counts or bounds");
        }
    }
    return pages;
}

struct CollisionTable {
    std::uint64_t chunk_hash = 0;
    std::vector<schema::CollisionPage> pages;
    std::vector<schema::CollisionCopyPage> copy_pages;
    std::vector<schema::CollisionPage> shapes;
    std::vector<TriangleSource> sources;
};

CollisionTable read_collision_table(ByteView payload, std::string_view name) try {
    PayloadReader reader(payload);
    const auto& stored = reader.root<schema::Collision>(schema::VerifyCollisionBuffer);
    CollisionTable table{stored.chunk_hash(), checked_pages(stored.pages()), checked_pages(stored.copy_pages()),
                         checked_pages(stored.shapes())};
    table.sources.reserve(stored.sources()->size());
    for (const schema::CollisionSource* source : *stored.sources())
        table.sources.push_back({reader.text(source->file()), reader.text(source->part()),
                                 source->piece() == nullptr ? "" : reader.text(source->piece())});
    return table;
} catch (const Failure& failure) {
    fail_damaged("{}: damaged: {}; bake again", name, failure.what());
}

}  // namespace

Collision::Collision(std::shared_ptr<const ReadableFile> file, std::uint64_t chunk_hash, std::string name,
                     std::shared_ptr<PageCache> cache)
    : file_(std::move(file)), name_(std::move(name)), cache_(std::move(cache)) {
    const std::uint64_t size = file_->size();
    const Bytes header = read_range(*file_, 0, std::min<std::uint64_t>(size, container_header_bytes), name_);
    std::uint64_t offset = container_length(FileKind::collision, header, size, name_);
    CollisionTable table =
        read_collision_table(unpack_container(FileKind::collision, read_range(*file_, 0, offset, name_), name_), name_);
    if (table.chunk_hash != chunk_hash)
        fail(ErrorCode::incompatible, "{}: belongs to another chunk; bake again", name_);

    const auto add_entry = [&](const auto& page) -> Entry& {
        if (page.frame_bytes() > size - offset) fail_damaged("{}: cut off at byte {}", name_, size);
        entries_.push_back({from_schema(page.bounds()), offset, page.frame_bytes(), page.hash(), 0, page.triangles()});
        offset += page.frame_bytes();
        return entries_.back();
    };
    for (const auto& page : table.pages) add_entry(page).vertices = page.vertices();
    for (const auto& page : table.copy_pages) add_entry(page).copies = page.copies();
    first_shape_ = entries_.size();
    for (const auto& page : table.shapes) add_entry(page).vertices = page.vertices();
    entries_.shrink_to_fit();
    if (offset != size) fail_damaged("{}: byte {}: damaged: more data follows its end", name_, offset);
    sources_ = std::move(table.sources);
    pages_ = std::vector<PageCache::Slot>(entries_.size());
}

Collision::~Collision() {
    cache_->forget(pages_);
}

void Collision::for_each_sourced(const AbsentPieces& absent, const Bounds& box,
                                 const std::function<void(const Triangle&, const TriangleSource&)>& visit) const {
    find_sourced(
        absent, [&](const Bounds& bounds) { return bounds.overlaps(box); },
        [&](const Triangle& triangle, std::uint32_t source) {
            if (bounds_of(triangle).overlaps(box)) visit(triangle, sources_[source]);
            return false;
        });
}

void Collision::check() const {
    for (const Entry& entry : entries_) static_cast<void>(decode(entry));
}

std::uint64_t Collision::triangle_count() const {
    std::uint64_t count = 0;
    for (const Entry& entry : std::span(entries_).first(first_shape_)) count += entry.triangles;
    return count;
}

std::uint64_t Collision::resident_bytes() const {
    std::uint64_t bytes = sizeof(Collision) + name_.capacity() + heap_bytes(entries_) + heap_bytes(pages_);
    for (const TriangleSource& source : sources_) bytes += sizeof source + source.file.size() + source.part.size();
    for (const Entry& entry : entries_) bytes += page_bytes(entry);
    return bytes;
}

std::uint64_t Collision::page_bytes(const Entry& entry) {
    // Each copy may end in a group that is not full.
    const std::size_t groups = CollisionPage::groups_for(entry.triangles) + entry.copies;
    const std::size_t own_triangles = entry.copies > 0 ? 0 : entry.triangles;
    return shared_bytes<CollisionPage> + groups * sizeof(Bounds) + entry.vertices * sizeof(Vec3) +
           own_triangles * (3 * sizeof(std::uint16_t) + sizeof(std::uint32_t)) +
           entry.copies * (sizeof(CollisionPage::Copy) + sizeof(std::uint32_t));
}

PageCache::Page Collision::page_at(std::size_t index) const {
    if (PageCache::Page page = cache_->find(pages_[index])) return page;
    auto page = std::make_shared<const CollisionPage>(decode(entries_[index]));
    // A page holds on to its shapes even after the cache has dropped them, so it answers for their memory too.
    std::uint64_t bytes = page_bytes(entries_[index]);
    std::set<const CollisionPage*> shapes;
    for (const CollisionPage::Copy& copy : page->copies) {
        if (!shapes.insert(copy.shape.get()).second) continue;
        bytes += page_bytes({.vertices = copy.shape->vertices.size(), .triangles = copy.shape->corners.size()});
    }
    cache_->keep(pages_[index], page, bytes);
    return page;
}

CollisionPage Collision::decode(const Entry& entry) const {
    CollisionPage page = entry.copies > 0 ? decode_copies(entry) : decode_triangles(entry);
    std::vector<Bounds> groups;
    groups.reserve(CollisionPage::groups_for(entry.triangles) + entry.copies);
    const auto begin_group = [&](std::size_t) {
        groups.emplace_back();
        return true;
    };
    const auto is_unsound = [&](const Triangle& triangle, std::uint32_t source) {
        groups.back().add(bounds_of(triangle));
        return source >= sources_.size() ||
               !std::ranges::all_of(std::array{triangle.a, triangle.b, triangle.c}, in_collision_space);
    };
    if (page.find(begin_group, is_unsound)) fail_at(entry);
    page.groups = std::move(groups);
    return page;
}

CollisionPage Collision::decode_triangles(const Entry& entry) const {
    CollisionPage page;
    page.vertices.resize(entry.vertices);
    page.corners.resize(entry.triangles);
    page.sources.resize(entry.triangles);
    unpack(entry, {std::as_writable_bytes(std::span(page.vertices)), std::as_writable_bytes(std::span(page.corners)),
                   std::as_writable_bytes(std::span(page.sources))});
    for (const auto& corners : page.corners) {
        if (std::ranges::max(corners) >= entry.vertices) fail_at(entry);
    }
    return page;
}

CollisionPage Collision::decode_copies(const Entry& entry) const {
    std::vector<double> numbers(12 * entry.copies);
    std::vector<std::uint32_t> shape_numbers(entry.copies);
    CollisionPage page{.sources = std::vector<std::uint32_t>(entry.copies)};
    unpack(entry, {std::as_writable_bytes(std::span(numbers)), std::as_writable_bytes(std::span(shape_numbers)),
                   std::as_writable_bytes(std::span(page.sources))});
    page.copies.reserve(entry.copies);
    std::map<std::uint32_t, PageCache::Page> shapes;
    std::size_t triangles = 0;
    for (std::size_t copy = 0; copy < entry.copies; ++copy) {
        const auto image = [&](std::size_t column) {
            const auto at = [&](std::size_t axis) { return numbers[(column + axis) * entry.copies + copy]; };
            return Vec3{at(0), at(1), at(2)};
        };
        if (shape_numbers[copy] >= entries_.size() - first_shape_) fail_at(entry);
        const std::size_t index = first_shape_ + shape_numbers[copy];
        triangles += entries_[index].triangles;
        if (triangles > entry.triangles) fail_at(entry);
        PageCache::Page& shape = shapes[shape_numbers[copy]];
        if (!shape) shape = page_at(index);
        page.copies.push_back({{image(0), image(3), image(6), image(9)}, shape});
    }
    if (triangles != entry.triangles) fail_at(entry);
    return page;
}

void Collision::unpack(const Entry& entry, std::initializer_list<std::span<std::byte>> columns) const {
    std::size_t size = 0;
    for (const std::span<std::byte> column : columns) size += column.size();
    Bytes raw(size);
    const Bytes frame = read_range(*file_, entry.offset, entry.frame_bytes, name_);
    if (hash_bytes(frame) != entry.hash || !decompress_exactly(frame, raw)) {
        fail_at(entry);
    }
    const std::byte* next = raw.data();
    for (const std::span<std::byte> column : columns) {
        std::memcpy(column.data(), next, column.size());
        next += column.size();
    }
}

void Collision::fail_at(const Entry& entry) const {
    fail_damaged("{}: byte {}: a page of triangles is damaged; bake again", name_, entry.offset);
}

}  // namespace nav::detail
