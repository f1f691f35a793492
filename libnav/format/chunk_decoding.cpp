#include <chunk_generated.h>

#include <cstring>

#include "format/chunk.h"
#include "format/chunk_limits.h"
#include "format/container.h"
#include "format/payload_reader.h"
#include "geometry/distance.h"
#include "voxel/profile.h"
#include "voxel/tile_building.h"

namespace nav::detail {
namespace {

void require(bool holds, std::string_view what) {
    if (!holds) fail_damaged("{}", what);
}

/// Reads each tile's gates and detours in turn. Wrong values can mislead a search, but cannot break it.
class RouteReader {
public:
    explicit RouteReader(const schema::Chunk& stored) : stored_(stored) {
        require(stored.route_regions()->size() == stored.route_gate_counts()->size(),
                "the routes' vectors differ in length");
    }

    TileRoutes next(std::uint32_t count, std::uint32_t region_count) {
        require(count <= stored_.route_regions()->size() - next_region_, "a tile's route count is wrong");
        TileRoutes routes;
        for (const std::uint32_t end = next_region_ + count; next_region_ < end; ++next_region_) {
            const std::uint32_t region = stored_.route_regions()->Get(next_region_);
            const std::uint32_t gates = stored_.route_gate_counts()->Get(next_region_);
            require(region < region_count && (routes.regions.empty() || region > routes.regions.back().region),
                    "a route has no region");
            require(gates >= 2 && gates <= TileRoutes::most_gates, "a region's gate count is wrong");
            routes.start_region(region, gates);
            append(*stored_.route_gates(), next_gate_byte_, gates, routes.gates);
            append(*stored_.route_detours(), next_detour_byte_, TileRoutes::pairs_of(gates), routes.detours);
        }
        routes.shrink_to_fit();
        return routes;
    }

    [[nodiscard]] bool exhausted() const {
        return next_region_ == stored_.route_regions()->size() && next_gate_byte_ == stored_.route_gates()->size() &&
               next_detour_byte_ == sizeof(std::uint16_t) * stored_.route_detours()->size();
    }

private:
    template <class Stored, class T>
    static void append(const flatbuffers::Vector<Stored>& from, std::size_t& offset, std::size_t count,
                       std::vector<T>& to) {
        require(count * sizeof(T) <= from.size() * sizeof(Stored) - offset, "a region lacks gates or detours");
        to.resize(to.size() + count);
        std::memcpy(&to[to.size() - count], from.Data() + offset, count * sizeof(T));
        offset += count * sizeof(T);
    }

    const schema::Chunk& stored_;
    std::uint32_t next_region_ = 0;
    std::size_t next_gate_byte_ = 0;
    std::size_t next_detour_byte_ = 0;
};

/// Whether any two boxes overlap, which could give a tile millions of portals.
bool any_overlap(const Tile& tile, const Adjacency& adjacency) {
    // With few boxes, those that overlap are listed as neighbours, which are far quicker to test than the voxels.
    if (tile.core.size() > most_boxes_for_bit_sets) {
        TileBits covered;
        double voxels = 0;
        for (const TileBox& box : tile.core) {
            covered.set(box.at());
            voxels += box.at().volume();
        }
        return covered.count() != voxels;
    }
    const auto packed = [](const std::array<std::uint8_t, 3>& corner) -> std::uint64_t {
        return corner[0] | corner[1] << 8 | corner[2] << 16;
    };
    for (std::uint32_t i = 1; i < tile.core.size(); ++i) {
        const std::uint64_t lo = packed(tile.core[i].lo);
        const std::uint64_t hi = packed(tile.core[i].hi) + 0x7f7f7f;
        // Neighbours are sorted, so the earlier boxes come first.
        for (const std::uint32_t other : adjacency.of(i)) {
            if (other > i) break;
            const TileBox& box = tile.core[other];
            // This makes three comparisons in one subtraction: a byte keeps its top bit unless it has to borrow.
            if (((hi - packed(box.lo)) & (packed(box.hi) + 0x7f7f7f - lo) & 0x808080) == 0x808080) return true;
        }
    }
    return false;
}

/// Takes one octree after another from the flat vectors of a chunk or of a piece.
class OctreeReader {
public:
    template <class Stored>
    explicit OctreeReader(const Stored& stored)
        : mixed_(copy_of(*stored.mixed_masks())), solid_(copy_of(*stored.solid_masks())), leaves_(*stored.leaves()) {
        require(mixed_.size() == solid_.size(), "the octree's masks do not pair up");
    }

    TileOctree next() {
        TileOctree octree{.root = next_masks()};
        octree.bricks.resize(std::popcount(octree.root.mixed));
        for (OctreeMasks& brick : octree.bricks) brick = next_masks();
        const std::size_t count = octree.index_leaves();
        require(count <= leaves_.size() - next_leaf_, "the octree lacks leaves");
        octree.leaves = copy_of(leaves_, next_leaf_, count);
        next_leaf_ += count;
        return octree;
    }

    [[nodiscard]] bool exhausted() const { return next_mask_ == mixed_.size() && next_leaf_ == leaves_.size(); }

private:
    OctreeMasks next_masks() {
        require(next_mask_ < mixed_.size(), "the octree lacks nodes");
        const OctreeMasks masks{mixed_[next_mask_], solid_[next_mask_]};
        require((masks.mixed & masks.solid) == 0, "an octree node is both mixed and solid");
        ++next_mask_;
        return masks;
    }

    std::vector<std::uint64_t> mixed_;
    std::vector<std::uint64_t> solid_;
    const flatbuffers::Vector<std::uint64_t>& leaves_;
    std::size_t next_mask_ = 0;
    std::size_t next_leaf_ = 0;
};

/// Takes one tile after another from a chunk's flat vectors.
class TileReader {
public:
    explicit TileReader(const schema::Chunk& stored)
        : octrees_(stored),
          corners_(stored.box_corners()->data(), stored.box_corners()->size()),
          sizes_(stored.box_sizes()->data(), stored.box_sizes()->size()),
          routes_(stored) {
        require(corners_.size() == sizes_.size() && sizes_.size() % 3 == 0, "the boxes' corners and sizes differ");
    }

    Tile next(const VoxelBox& extent, std::uint32_t box_count, std::uint32_t route_count) {
        require(!extent.empty(), "a tile lies outside the volumes");
        Tile tile{.extent = TileBox::from(extent), .octree = octrees_.next(), .core = next_boxes(extent, box_count)};
        const Adjacency adjacency = find_portals(tile.core);
        require(!any_overlap(tile, adjacency), "a tile's boxes overlap");
        connect_core(tile, adjacency);
        tile.made_routes.get([&] { return routes_.next(route_count, tile.region_count()); });
        return tile;
    }

    [[nodiscard]] bool exhausted() const {
        return octrees_.exhausted() && 3 * next_box_ == sizes_.size() && routes_.exhausted();
    }

private:
    std::vector<TileBox> next_boxes(const VoxelBox& extent, std::uint32_t count) {
        const std::size_t run = sizes_.size() / 3;
        require(count > 0 && count <= run - next_box_, "a tile's box count is wrong");
        std::vector<TileBox> boxes(count);
        std::uint64_t voxels = 0;
        bool inside = true;
        for (TileBox& box : boxes) {
            std::uint64_t volume = 1;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const int lo = last_corner_[axis] = (last_corner_[axis] + corners_[axis * run + next_box_]) % tile_size;
                const int size = sizes_[axis * run + next_box_];
                inside = inside && size > 0 && lo >= extent.lo[axis] && lo + size <= extent.hi[axis];
                box.lo[axis] = static_cast<std::uint8_t>(lo);
                box.hi[axis] = static_cast<std::uint8_t>(lo + size);
                volume *= size;
            }
            voxels += volume;
            ++next_box_;
        }
        require(inside, "a box leaves its tile");
        // This also bounds the work of finding portals.
        require(static_cast<double>(voxels) <= extent.volume(), "a tile's boxes overlap");
        return boxes;
    }

    OctreeReader octrees_;
    std::span<const std::uint8_t> corners_;
    std::span<const std::uint8_t> sizes_;
    RouteReader routes_;
    std::size_t next_box_ = 0;
    Voxel last_corner_{};
};

std::vector<ChunkBlock> read_blocks(const schema::Chunk& stored, std::span<const VoxelBox> coverage) {
    const std::vector<std::uint64_t> tile_codes = copy_of(*stored.tile_codes());
    const std::vector<std::uint64_t> solid_codes = copy_of(*stored.solid_codes());
    require(tile_codes.size() == stored.box_counts()->size() && tile_codes.size() == stored.route_counts()->size() &&
                solid_codes.size() == stored.solid_shifts()->size(),
            "the tiles' vectors differ in length");
    std::vector<ChunkBlock> blocks;
    blocks.reserve(tile_codes.size() + solid_codes.size());
    TileReader reader(stored);
    for (std::uint32_t i = 0; i < tile_codes.size(); ++i) {
        const VoxelBox extent = TileCoverage(coverage, tile_origin(tile_codes[i])).extent();
        blocks.push_back(
            {tile_codes[i], tile_shift,
             std::make_shared<Tile>(reader.next(extent, stored.box_counts()->Get(i), stored.route_counts()->Get(i)))});
    }
    require(reader.exhausted(), "some nodes or boxes belong to no tile");
    for (std::uint32_t i = 0; i < solid_codes.size(); ++i) {
        blocks.push_back({solid_codes[i], stored.solid_shifts()->Get(i), nullptr});
    }

    std::ranges::sort(blocks, {}, &ChunkBlock::code);
    std::uint64_t first_unused = 0;
    for (const ChunkBlock& block : blocks) {
        require(block.shift >= tile_shift && block.shift < root_shift && block.code < codes_in_node(root_shift) &&
                    block.code % codes_in_node(block.shift) == 0,
                "a node is not on the lattice");
        require(block.code >= first_unused, "two nodes overlap");
        first_unused = block.code + codes_in_node(block.shift);
    }
    return blocks;
}

/// `allowed_tiles` keeps pieces that share their vectors from expanding beyond the file's size.
ChunkPiece read_piece(PayloadReader& reader, const schema::ChunkPiece& stored, std::span<const VoxelBox> coverage,
                      std::size_t& allowed_tiles) {
    ChunkPiece piece{reader.text(stored.name())};
    OctreeReader octrees(stored);
    const std::vector<std::uint64_t> codes = reader.list(stored.tile_codes());
    const auto effects =
        stored.effects() != nullptr ? reader.list(stored.effects()) : std::vector<std::uint8_t>(codes.size());
    require(effects.size() == codes.size(), "a piece's vectors differ in length");
    for (const std::uint64_t code : codes) {
        const auto effect = static_cast<PieceTile::Effect>(effects[piece.tiles.size()]);
        require(allowed_tiles-- > 0, "its pieces have too many tiles for its size");
        require(effect <= PieceTile::Effect::carries_ground, "a piece's effect is unknown");
        require(code < codes_in_node(root_shift) &&
                    (piece.tiles.empty() ||
                     std::pair(code, effect) > std::pair(piece.tiles.back().code, piece.tiles.back().effect)),
                "a piece's tiles are out of order");
        TileBits bits;
        octrees.next().expand_into(bits);
        TileCoverage(coverage, tile_origin(code)).restrict(bits);
        require(bits.count() > 0, "a piece has a tile with no voxel of the volumes");
        piece.tiles.push_back(PieceTile::of(code, bits, effect));
    }
    require(octrees.exhausted(), "some nodes belong to no tile of a piece");
    return piece;
}

void read_leaps(const flatbuffers::Vector<const schema::Point*>& stored, bool are_jumps, Chunk& chunk) {
    const std::vector<schema::Point> ends = copy_of(stored);
    require(ends.size() % 2 == 0, "a drop or a jump lacks its end");
    for (std::size_t i = 0; i < ends.size(); i += 2) {
        const Vec3 from = from_schema(ends[i]);
        const Vec3 to = from_schema(ends[i + 1]);
        require(distance(from, to) <= 2 * leap_reach_of(chunk.agent), "a drop or a jump is too long");
        chunk.leaps.push_back(leap_link(are_jumps, from, to, chunk.agent));
    }
}

void read_ground(const schema::ChunkGround& stored, Chunk& chunk) {
    const std::vector<std::uint64_t> codes = copy_of(*stored.tile_codes());
    const std::vector<std::uint32_t> counts = copy_of(*stored.run_counts());
    const std::vector<std::int16_t> columns = copy_of(*stored.runs());
    require(counts.size() == tile_size * codes.size() && columns.size() % 5 == 0,
            "the ground's vectors differ in length");
    const std::size_t total = columns.size() / 5;
    OctreeReader octrees(stored);
    std::size_t next = 0;
    auto count = counts.begin();
    for (const std::uint64_t code : codes) {
        require(code < codes_in_node(root_shift) && (chunk.grounds.empty() || code > chunk.grounds.back().code),
                "the ground's tiles are out of order");
        GroundTile tile;
        for (int row = 0; row < tile_size; ++row, ++count) {
            require(*count <= total - next - tile.first_run[row], "the ground lacks runs");
            tile.first_run[row + 1] = tile.first_run[row] + *count;
        }
        tile.runs.resize(tile.first_run.back());
        for (GroundRun& run : tile.runs) {
            const auto value = [&](std::size_t column) { return columns[column * total + next]; };
            require(value(0) >= 0 && value(1) > 0 && value(0) + value(1) <= tile_size, "a run leaves its tile");
            run = {static_cast<std::uint8_t>(value(0)), static_cast<std::uint8_t>(value(0) + value(1)), value(2),
                   value(3), value(4)};
            ++next;
        }
        if (!keeps_to_ground(chunk.agent)) tile.voxels = octrees.next();
        chunk.grounds.push_back({code, std::make_shared<GroundTile>(std::move(tile))});
    }
    require(next == total && octrees.exhausted(), "some of the ground belongs to no tile");
    read_leaps(*stored.drops(), false, chunk);
    read_leaps(*stored.jumps(), true, chunk);
}

Chunk read_chunk(ByteView payload, std::size_t file_bytes) {
    PayloadReader reader(payload);
    const auto& stored = reader.root<schema::Chunk>(schema::VerifyChunkBuffer);
    require(stored.source() <= schema::Source::MAX, "its source is unknown");
    require(stored.agent()->voxel_size() > 0, "it has no voxel size");

    std::vector<Bounds> volumes;
    volumes.reserve(stored.volumes()->size());
    for (const schema::Extent& volume : copy_of(*stored.volumes())) volumes.push_back(from_schema(volume));
    Chunk chunk = empty_chunk(stored.sublevel()->str(), from_schema(*stored.agent()), std::move(volumes));
    require(chunk.agent.keep_out() <= keep_out_voxel_limit * chunk.agent.voxel_size,
            "its agent is too large for its voxels");
    chunk.from_triangles = stored.source() == schema::Source::Triangles;
    chunk.blocks = read_blocks(stored, chunk.coverage);
    require((stored.ground() != nullptr) == chunk.agent.walk.has_value(), "only a walker has ground, and it must");
    if (chunk.agent.walk) read_ground(*stored.ground(), chunk);
    if (stored.pieces() == nullptr) return chunk;
    std::size_t allowed_tiles = file_bytes / bytes_per_piece_tile;
    for (const schema::ChunkPiece* piece : *stored.pieces()) {
        require(piece->name()->str() > (chunk.pieces.empty() ? "" : chunk.pieces.back().name),
                "its pieces are out of order");
        chunk.pieces.push_back(read_piece(reader, *piece, chunk.coverage, allowed_tiles));
    }
    return chunk;
}

}  // namespace

Chunk decode_chunk(ByteView file, std::string_view name) {
    const Bytes payload = unpack_container(FileKind::chunk, file, name);
    try {
        Chunk chunk = read_chunk(payload, file.size());
        require(file.size() >= least_chunk_bytes(chunk), "its octree has too many nodes for its size");
        return chunk;
    } catch (const Failure& failure) {
        fail_damaged("{}: damaged: {}; bake again", name, failure.what());
    }
}

}  // namespace nav::detail
