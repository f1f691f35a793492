// Small files that stand for a great deal, and values that only a later format may have.

#include <chunk_generated.h>
#include <collision_generated.h>
#include <index_generated.h>

#include <cstring>

#include "base/failure.h"
#include "format/chunk.h"
#include "format/collision.h"
#include "format/container.h"
#include "format/index.h"
#include "nav/world.h"
#include "support/catch.h"

namespace nav::detail {
namespace {

template <class Read>
void check_refusal(const std::string& cause, const Read& read) {
    const Result<> result = guarded([&] { static_cast<void>(read()); });
    const std::string message = result ? "no error" : result.error().message;
    CAPTURE(cause, message);
    CHECK(message.find(cause) != std::string::npos);
}

Bytes container_of(FileKind kind, const flatbuffers::FlatBufferBuilder& builder) {
    return pack_container(kind, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())));
}

/// Thin slabs across each axis in turn, which cut one another into a grid.
std::vector<Bounds> crossing_slabs(int count) {
    std::vector<Bounds> slabs;
    for (int i = 0; i < count; ++i) {
        Bounds& slab = slabs.emplace_back(Bounds{{0, 0, 0}, {4000, 4000, 4000}});
        slab.min[i % 3] = 2 * i;
        slab.max[i % 3] = 2 * i + 1;
    }
    return slabs;
}

TEST_CASE("a file is never much smaller than what it unpacks to") {
    const Bytes zeros(4 << 20);
    Bytes file = pack_container(FileKind::chunk, zeros);
    CHECK(file.size() == container_header_bytes + zeros.size() / container_expansion_limit);
    CHECK((unpack_container(FileKind::chunk, file, "a") == zeros));

    file.pop_back();
    const std::uint64_t body = file.size() - container_header_bytes;
    std::memcpy(&file[16], &body, sizeof body);
    seal_container(file);
    check_refusal("a: byte 12: it claims to unpack to 4194304 bytes",
                  [&] { return unpack_container(FileKind::chunk, file, "a"); });
}

TEST_CASE("a chunk that would grow out of all proportion at load is refused") {
    Chunk chunk = empty_chunk("a", {.radius = 0.5}, {{{0, 0, 0}, {64, 64, 64}}});
    const auto read = [&] { return decode_chunk(encode_chunk(chunk), "a"); };
    SECTION("volumes that cross") {
        chunk.volumes = crossing_slabs(1024);
        check_refusal("cut one another into more than", read);
        const auto unbaked = guarded([&] { return empty_chunk("a", chunk.agent, chunk.volumes); });
        REQUIRE(!unbaked);
        CHECK(unbaked.error().code == ErrorCode::limit_exceeded);
        chunk.volumes.resize(1025, chunk.volumes.front());
        check_refusal("more than the limit of 1024", read);
    }
    SECTION("an agent that would make any obstacle vast") {
        chunk.agent.radius = 5000;
        check_refusal("agent is too large", read);
    }
    SECTION("scattered nodes") {
        for (std::uint64_t i = 0; i < 40'000; ++i) chunk.blocks.push_back({i << 45});
        check_refusal("nodes above the tiles", read);
        chunk.blocks.resize(2000);
        CHECK_NOTHROW(read());
        const Bytes unpadded =
            pack_container(FileKind::chunk, unpack_container(FileKind::chunk, encode_chunk(chunk), "a"));
        check_refusal("too many nodes for its size", [&] { return decode_chunk(unpadded, "a"); });
    }
    SECTION("boxes that overlap") {
        const auto tile = std::make_shared<Tile>();
        tile->made_routes.get([] { return TileRoutes{}; });
        for (int i = 0, count = GENERATE(1, 5000); i < count; ++i) {
            tile->core.push_back(TileBox::from(VoxelBox::cube({i % 64, i / 64 % 64, i / 4096}, 1)));
        }
        chunk.blocks = {{tile_code({}), tile_shift, tile}};
        CHECK_NOTHROW(read());
        tile->core.push_back(TileBox::from(VoxelBox::cube({}, 2)));
        check_refusal("boxes overlap", read);
    }
}

TEST_CASE("modifiers that would grow out of all proportion are refused") {
    Annotations annotations;
    const auto create = [&] { return unwrap(World::create({.radius = 0.5}, annotations)); };
    for (const Bounds& slab : crossing_slabs(3000)) annotations.modifiers.push_back({slab, 1, "slab"});
    check_refusal("modifiers make more than 131072", create);
    annotations.modifiers.assign(5000, {{{0, 0, 0}, {1, 1, 1}}, 1.001});
    check_refusal("more than 4096 combinations", create);
    annotations.modifiers.resize(300);
    for (std::size_t i = 0; i < 300; ++i) annotations.modifiers[i].medium = std::to_string(i);
    check_refusal("more than 256 mediums", create);
    annotations.modifiers.resize(40'000, annotations.modifiers.front());
    check_refusal("more than 32768 boxes", create);
}

TEST_CASE("a collision file's table is held to its size") {
    flatbuffers::FlatBufferBuilder builder;
    std::vector<schema::CollisionPage> pages;
    std::vector<flatbuffers::Offset<schema::CollisionSource>> sources;
    const auto read = [&] {
        schema::FinishCollisionBuffer(builder, schema::CreateCollisionDirect(builder, 1, &pages, &sources));
        const Bytes file = container_of(FileKind::collision, builder);
        return Collision({file}, 1, "a").triangle_count();
    };
    SECTION("one long name, many times") {
        sources.assign(1000, schema::CreateCollisionSourceDirect(builder, std::string(100'000, 'x').c_str(), ""));
        check_refusal("repeat to more than", read);
    }
    SECTION("one table, many times") {
        sources.assign(1000, schema::CreateCollisionSourceDirect(builder, "", ""));
        check_refusal("malformed", read);
    }
    SECTION("a large page") {
        pages.emplace_back(schema::Extent(), 0, 0, 3, 513);
        check_refusal("impossible counts", read);
    }
}

TEST_CASE("an index whose entities share a long text reads back") {
    Index index{{{"drone", 0.5, 0, 1}}, {{"hall", {}}}};
    index.entities.assign(2000, {.properties = {{"lore", std::string(10'000, 'x')}}, .sublevel = "hall"});
    CHECK(decode_index(encode_index(index), "a").entities.back().properties == index.entities.back().properties);
}

TEST_CASE("an unknown value of an enumeration is refused") {
    const auto with_unknown = [](FileKind kind, const Bytes& file, const auto& find, flatbuffers::voffset_t field) {
        Bytes payload = unpack_container(kind, file, "a");
        const auto* place = reinterpret_cast<const flatbuffers::Table*>(find(payload.data()))->GetAddressOf(field);
        payload.at(reinterpret_cast<const std::byte*>(place) - payload.data()) = std::byte{9};
        return pack_container(kind, payload);
    };
    Chunk chunk = empty_chunk("a", {.radius = 0.5}, {});
    chunk.from_triangles = false;
    const Bytes chunk_file =
        with_unknown(FileKind::chunk, encode_chunk(chunk), schema::GetChunk, schema::Chunk::VT_SOURCE);
    check_refusal("source is unknown", [&] { return decode_chunk(chunk_file, "a"); });

    Index index{{chunk.agent}, {{"hall", {}}}};
    index.entities = {{.properties = {{"kind", "door"}}, .sublevel = "hall"}};
    const auto property = [](const void* root) {
        return schema::GetWorldIndex(root)->entities()->Get(0)->properties()->Get(0);
    };
    const Bytes index_file =
        with_unknown(FileKind::index, encode_index(index), property, schema::IndexProperty::VT_KIND);
    check_refusal("known kind", [&] { return decode_index(index_file, "a"); });
}

}  // namespace
}  // namespace nav::detail
