#include "chunk/collision.h"

#include <collision_generated.h>
#include <zstd.h>

#include <cstring>

#include "chunk/container.h"
#include "chunk/schema_types.h"
#include "core/failure.h"

namespace nav::detail {

Collision::Collision(SharedBytes file, std::uint64_t chunk_hash, std::string name)
    : file_(std::move(file)), name_(std::move(name)) {
    std::size_t offset = container_length(FileKind::collision, file_.view, name_);
    const Bytes payload = unpack_container(FileKind::collision, file_.view.first(offset), name_);
    constexpr flatbuffers::uoffset_t depth_limit = 8;
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(payload.data()), payload.size(), depth_limit,
                                   static_cast<flatbuffers::uoffset_t>(payload.size()));
    if (!schema::VerifyCollisionBuffer(verifier)) fail("{}: its table of pages is malformed; bake again", name_);
    const schema::Collision& table = *schema::GetCollision(payload.data());
    if (table.chunk_hash() != chunk_hash) fail("{}: belongs to another chunk; bake again", name_);

    entries_.reserve(table.pages()->size());
    for (const schema::CollisionPage& page : copy_of(*table.pages())) {
        if (page.frame_bytes() > file_.view.size() - offset) fail("{}: cut off at byte {}", name_, file_.view.size());
        entries_.push_back({from_schema(page.bounds()), file_.view.subspan(offset, page.frame_bytes()), page.hash(),
                            page.vertices(), page.triangles()});
        offset += page.frame_bytes();
    }
    if (offset != file_.view.size()) fail("{}: byte {}: damaged: more data follows its end", name_, offset);
    sources_.reserve(table.sources()->size());
    for (const schema::CollisionSource* source : *table.sources())
        sources_.push_back({source->file()->str(), source->part()->str()});
    pages_ = std::vector<std::atomic<const Page*>>(entries_.size());
}

Collision::~Collision() {
    for (const std::atomic<const Page*>& page : pages_) delete page.load();
}

void Collision::for_each_sourced(const Bounds& box,
                                 const std::function<void(const Triangle&, const TriangleSource&)>& visit) const {
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        if (!entries_[index].bounds.overlaps(box)) continue;
        const Page& page = page_at(index);
        for (std::size_t i = 0; i < page.triangles.size(); ++i) {
            if (bounds_of(page.triangles[i]).overlaps(box)) visit(page.triangles[i], sources_[page.sources[i]]);
        }
    }
}

void Collision::check() const {
    for (const Entry& entry : entries_) {
        if (hash_bytes(entry.frame) != entry.hash) fail_at(entry);
    }
}

std::uint64_t Collision::triangle_count() const {
    std::uint64_t count = 0;
    for (const Entry& entry : entries_) count += entry.triangles;
    return count;
}

std::uint64_t Collision::resident_bytes() const {
    std::uint64_t bytes = sizeof(Collision) + name_.capacity() + heap_bytes(entries_) + heap_bytes(pages_);
    for (const TriangleSource& source : sources_) bytes += sizeof source + source.file.size() + source.part.size();
    for (const Entry& entry : entries_) {
        const std::size_t groups = (entry.triangles + group_size - 1) / group_size;
        bytes += sizeof(Page) + entry.triangles * (sizeof(Triangle) + sizeof(std::uint32_t)) + groups * sizeof(Bounds);
    }
    return bytes;
}

const Collision::Page& Collision::page_at(std::size_t index) const {
    const Page* page = pages_[index].load(std::memory_order_acquire);
    if (page != nullptr) return *page;
    // Two threads may both decode it; the slower one throws its copy away.
    auto decoded = std::make_unique<const Page>(decode(entries_[index]));
    if (!pages_[index].compare_exchange_strong(page, decoded.get(), std::memory_order_acq_rel)) return *page;
    return *decoded.release();
}

Collision::Page Collision::decode(const Entry& entry) const {
    std::vector<double> coordinates(3 * entry.vertices);
    std::vector<std::uint16_t> corners(3 * entry.triangles);
    Page page{.sources = std::vector<std::uint32_t>(entry.triangles)};
    Bytes raw(heap_bytes(coordinates) + heap_bytes(corners) + heap_bytes(page.sources));
    if (corners.empty() || coordinates.empty() || hash_bytes(entry.frame) != entry.hash ||
        ZSTD_decompress(raw.data(), raw.size(), entry.frame.data(), entry.frame.size()) != raw.size()) {
        fail_at(entry);
    }
    std::memcpy(coordinates.data(), raw.data(), heap_bytes(coordinates));
    std::memcpy(corners.data(), raw.data() + heap_bytes(coordinates), heap_bytes(corners));
    std::memcpy(page.sources.data(), raw.data() + raw.size() - heap_bytes(page.sources), heap_bytes(page.sources));
    if (std::ranges::max(page.sources) >= sources_.size()) fail_at(entry);

    const auto corner = [&](std::size_t which) {
        const std::size_t vertex = corners[which];
        if (vertex >= entry.vertices) fail_at(entry);
        const Vec3 point{coordinates[3 * vertex], coordinates[3 * vertex + 1], coordinates[3 * vertex + 2]};
        if (!is_finite(point)) fail_at(entry);
        return point;
    };
    page.triangles.reserve(entry.triangles);
    page.groups.resize((entry.triangles + group_size - 1) / group_size);
    for (std::size_t i = 0; i < entry.triangles; ++i) {
        page.triangles.push_back({corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)});
        page.groups[i / group_size].add(bounds_of(page.triangles.back()));
    }
    return page;
}

void Collision::fail_at(const Entry& entry) const {
    fail("{}: byte {}: a page of triangles is damaged; bake again", name_, entry.frame.data() - file_.view.data());
}

}  // namespace nav::detail
