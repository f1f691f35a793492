#include <chunk_generated.h>
#include <algorithm>

#include "base/failure.h"
#include "format/chunk.h"
#include "format/chunk_limits.h"
#include "format/container.h"
#include "format/schema_types.h"
#include "voxel/profile.h"

namespace nav::detail {
namespace {

struct FlatOctrees {
    std::vector<std::uint64_t> tile_codes;
    std::vector<std::uint64_t> mixed_masks;
    std::vector<std::uint64_t> solid_masks;
    std::vector<std::uint64_t> leaves;

    void add(std::uint64_t code, const TileOctree& octree) {
        const auto add_masks = [&](const OctreeMasks& masks) {
            mixed_masks.push_back(masks.mixed);
            solid_masks.push_back(masks.solid);
        };
        tile_codes.push_back(code);
        add_masks(octree.root);
        std::ranges::for_each(octree.bricks, add_masks);
        leaves.insert(leaves.end(), octree.leaves.begin(), octree.leaves.end());
    }
};

struct FlatChunk : FlatOctrees {
    std::vector<std::uint64_t> solid_codes;
    std::vector<std::uint8_t> solid_shifts;
    std::vector<std::uint32_t> box_counts;
    std::vector<std::uint8_t> box_corners;
    std::vector<std::uint8_t> box_sizes;
    std::vector<std::uint32_t> route_counts;
    std::vector<std::uint32_t> route_regions;
    std::vector<std::uint8_t> route_gate_counts;
    std::vector<std::uint8_t> route_gates;
    std::vector<std::uint16_t> route_detours;
};

void add_routes(const TileRoutes& routes, FlatChunk& flat) {
    flat.route_counts.push_back(static_cast<std::uint32_t>(routes.regions.size()));
    for (const TileRoutes::Region& region : routes.regions) {
        flat.route_regions.push_back(region.region);
        flat.route_gate_counts.push_back(static_cast<std::uint8_t>(region.gate_count));
    }
    for (const TileBox& gate : routes.gates) {
        for (const auto& corner : {gate.lo, gate.hi}) {
            for (const std::uint8_t coordinate : corner) flat.route_gates.push_back(coordinate);
        }
    }
    flat.route_detours.insert(flat.route_detours.end(), routes.detours.begin(), routes.detours.end());
}

FlatChunk flatten(const Chunk& chunk) {
    FlatChunk flat;

    std::size_t box_count = 0;
    for (const ChunkBlock& block : chunk.blocks) {
        if (!block.tile) {
            flat.solid_codes.push_back(block.code);
            flat.solid_shifts.push_back(static_cast<std::uint8_t>(block.shift));
            continue;
        }
        flat.add(block.code, block.tile->octree);
        flat.box_counts.push_back(static_cast<std::uint32_t>(block.tile->core.size()));
        box_count += block.tile->core.size();
        add_routes(block.tile->routes(), flat);
    }
    // Columns of similar values compress far better than whole boxes. Boxes come in scan order, so the steps between
    // their corners are small.
    flat.box_corners.resize(3 * box_count);
    flat.box_sizes.resize(3 * box_count);
    std::size_t next = 0;
    TileBox last;
    for (const ChunkBlock& block : chunk.blocks) {
        if (!block.tile) continue;
        for (const TileBox& box : block.tile->core) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                flat.box_corners[axis * box_count + next] =
                    static_cast<std::uint8_t>((box.lo[axis] - last.lo[axis]) & (tile_size - 1));
                flat.box_sizes[axis * box_count + next] = static_cast<std::uint8_t>(box.hi[axis] - box.lo[axis]);
            }
            last = box;
            ++next;
        }
    }
    return flat;
}

flatbuffers::Offset<schema::ChunkGround> encode_ground(flatbuffers::FlatBufferBuilder& builder, const Chunk& chunk) {
    if (!chunk.agent.walk) return {};
    FlatOctrees flat;
    std::vector<std::uint64_t> codes;
    std::vector<std::uint32_t> counts;
    std::array<std::vector<std::int16_t>, 5> columns;
    for (const auto& [code, tile] : chunk.grounds) {
        codes.push_back(code);
        if (tile->voxels) flat.add(code, *tile->voxels);
        for (int row = 0; row < tile_size; ++row) counts.push_back(tile->first_run[row + 1] - tile->first_run[row]);
        for (const GroundRun& run : tile->runs) {
            const std::array<int, 5> values{run.from, run.to - run.from, run.height, run.slope_along, run.slope_across};
            for (std::size_t i = 0; i < values.size(); ++i) columns[i].push_back(static_cast<std::int16_t>(values[i]));
        }
    }
    std::vector<std::int16_t> runs;
    for (const std::vector<std::int16_t>& column : columns) runs.insert(runs.end(), column.begin(), column.end());
    if (builder.GetSize() + 2 * runs.size() + 4 * counts.size() + 16 * flat.leaves.size() > container_payload_limit / 2)
        fail(ErrorCode::limit_exceeded, "sublevel \"{}\": its ground is too large for one chunk; split it",
             chunk.sublevel);
    std::vector<schema::Point> drops;
    std::vector<schema::Point> jumps;
    for (const Link& leap : chunk.leaps) {
        for (const Vec3& end : {leap.from, leap.to}) (leap.action == "drop" ? drops : jumps).push_back(to_schema(end));
    }
    return schema::CreateChunkGroundDirect(builder, &codes, &counts, &runs, &flat.mixed_masks, &flat.solid_masks,
                                           &flat.leaves, &drops, &jumps);
}

}  // namespace

Bytes encode_chunk(const Chunk& chunk) {
    const Result<std::size_t> least = guarded([&] { return least_chunk_bytes(chunk); });
    if (!least)
        fail(ErrorCode::limit_exceeded, "sublevel \"{}\": {}; split it, or use larger voxels", chunk.sublevel,
             least.error().message);
    const FlatChunk flat = flatten(chunk);
    const std::size_t bulk = 8 * (flat.leaves.size() + 2 * flat.mixed_masks.size()) + 2 * flat.box_sizes.size() +
                             16 * chunk.blocks.size() + 5 * flat.route_regions.size() + flat.route_gates.size() +
                             2 * flat.route_detours.size();
    if (bulk > container_payload_limit) {
        fail(ErrorCode::limit_exceeded,
             "sublevel \"{}\": {} bytes are too many for one chunk; split it, or use larger voxels", chunk.sublevel,
             bulk);
    }
    const std::vector<schema::Extent> volumes = to_schema(chunk.volumes);
    flatbuffers::FlatBufferBuilder builder(bulk + 4096);
    std::vector<flatbuffers::Offset<schema::ChunkPiece>> pieces;
    for (const ChunkPiece& piece : chunk.pieces) {
        FlatOctrees own;
        std::vector<std::uint8_t> effects;
        for (const PieceTile& tile : piece.tiles) {
            own.add(tile.code, tile.voxels);
            effects.push_back(static_cast<std::uint8_t>(tile.effect));
        }
        if (builder.GetSize() + bulk + 8 * own.leaves.size() > container_payload_limit) {
            fail(ErrorCode::limit_exceeded, "sublevel \"{}\": its pieces are too large for one chunk; split it",
                 chunk.sublevel);
        }
        pieces.push_back(schema::CreateChunkPieceDirect(builder, piece.name.c_str(), &own.tile_codes, &own.mixed_masks,
                                                        &own.solid_masks, &own.leaves,
                                                        chunk.agent.walk ? &effects : nullptr));
    }
    const auto ground = encode_ground(builder, chunk);
    const auto agent = encode_agent(builder, chunk.agent);
    const schema::Source source = chunk.from_triangles ? schema::Source::Triangles : schema::Source::Voxels;
    schema::FinishChunkBuffer(
        builder,
        schema::CreateChunkDirect(builder, chunk.sublevel.c_str(), agent, &volumes, source, &flat.tile_codes,
                                  &flat.solid_codes, &flat.solid_shifts, &flat.mixed_masks, &flat.solid_masks,
                                  &flat.leaves, &flat.box_counts, &flat.box_corners, &flat.box_sizes,
                                  &flat.route_counts, &flat.route_regions, &flat.route_gate_counts, &flat.route_gates,
                                  &flat.route_detours, pieces.empty() ? nullptr : &pieces, ground));
    // A chunk is what a game must ship. For a walker, though, thorough packing would be a large part of the bake.
    return pack_container(FileKind::chunk, std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize())),
                          *least, keeps_to_ground(chunk.agent) ? Packing::quick : Packing::thorough);
}

}  // namespace nav::detail
