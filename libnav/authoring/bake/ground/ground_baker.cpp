#include "authoring/bake/ground/ground_baker.h"

#include <mutex>

#include "authoring/bake/ground/ground_band.h"
#include "authoring/bake/ground/leaps.h"
#include "geometry/morton.h"

namespace nav::detail {
namespace {

/// All that one stack of tiles adds to its chunk.
struct BuiltStack {
    std::vector<ChunkBlock> blocks;
    std::vector<ChunkGround> grounds;
    std::vector<std::pair<std::size_t, PieceTile>> pieces;
    std::uint64_t blocked_voxels = 0;
    /// For a walker that flies or swims, these are the voxels off the ground in which its legs would meet a triangle.
    std::vector<std::pair<Voxel, TileOctree>> legs;
    /// These are for finding leaps, and include the ground beyond the chunk's volumes.
    std::vector<Ledge> ledges;
    std::vector<ChunkGround> landings;
};

TileBits without(TileBits bits, TileBits taken) {
    taken.flip(whole_tile);
    return bits &= taken;
}

class StackBuilder {
public:
    StackBuilder(const Chunk& chunk, const StackGeometry& geometry, const Voxel& corner)
        : chunk_(chunk),
          corner_(corner),
          triangles_(geometry.around(corner)),
          body_(triangles_.fixed(), chunk.agent, corner) {
        for (VoxelBox box : geometry.wanted()) {
            if (VoxelBox::cube(origin_at(box.lo[up_] >> tile_shift), tile_size).overlaps(box)) wanted_.push_back(box);
        }
    }

    BuiltStack run() && {
        FloorSpans floors = floors_without({});
        GroundBand band = band_on(floors);
        if (!triangles_.pieces.empty()) {
            floors = floors_without(std::span(triangles_.all).subspan(triangles_.fixed().size()));
            add_pieces(band, band_on(floors));
        }
        if (!keeps_to_ground(chunk_.agent)) add_legs(band, floors);
        built_.ledges = std::move(band.ledges);
        for (auto& [level, found] : band.levels) add_tile(origin_at(level), found);
        return std::move(built_);
    }

private:
    [[nodiscard]] Voxel origin_at(std::int32_t level) const {
        Voxel origin = corner_;
        origin[up_] = level * tile_size;
        return origin;
    }

    [[nodiscard]] FloorSpans floors_without(std::span<const Triangle> absent) const {
        std::vector<const Triangle*> present;
        present.reserve(triangles_.all.size());
        for (const Triangle& triangle : triangles_.all) {
            if (absent.empty() || &triangle < &absent.front() || &triangle > &absent.back())
                present.push_back(&triangle);
        }
        return {present, chunk_.agent, corner_};
    }

    /// Only the fixed triangles are kept from the body here, because a piece's own are taken out while it is present.
    [[nodiscard]] GroundBand band_on(const FloorSpans& floors) const {
        return find_ground_band(floors, body_, chunk_.agent, corner_, wanted_);
    }

    /// The tile gets the ground that there is with all pieces, without any one, and without all. Each piece then takes
    /// out the part near it that does not hold while it is present, or while it is absent.
    void add_pieces(GroundBand& band, const GroundBand& bare) {
        const GroundBand with_all = band;
        std::vector<GroundBand> lacking;
        const auto take_in = [&](const GroundBand& other) {
            for (const auto& [level, found] : other.levels) {
                GroundBand::Level& own = band.levels[level];
                if (without(found.voxels, own.voxels).count() == 0) continue;
                own.voxels |= found.voxels;
                for (int row = 0; row < tile_size; ++row)
                    own.rows[row].insert(own.rows[row].end(), found.rows[row].begin(), found.rows[row].end());
            }
        };
        take_in(bare);
        band.ledges.insert(band.ledges.end(), bare.ledges.begin(), bare.ledges.end());
        for (std::size_t run = 0; run < triangles_.pieces.size(); ++run)
            take_in(lacking.emplace_back(
                triangles_.pieces.size() == 1 ? bare : band_on(floors_without(triangles_.of_piece(run)))));

        for (std::size_t run = 0; run < triangles_.pieces.size(); ++run) {
            const BodyVoxels body(triangles_.of_piece(run), chunk_.agent, corner_);
            const VoxelBox near = voxels_changed_by(triangles_.of_piece(run));
            for (const auto& [level, found] : band.levels) {
                const auto voxels_in_band = [&, at = level](const GroundBand& other) {
                    const auto tile = other.levels.find(at);
                    return tile != other.levels.end() ? tile->second.voxels : TileBits();
                };
                const Voxel origin = origin_at(level);
                TileBits affected;
                affected.set(near.relative_to(origin).clipped(whole_tile));
                affected &= found.voxels;
                TileCoverage(chunk_.coverage, origin).restrict(affected);
                if (affected.count() == 0) continue;
                TileBits standing = voxels_in_band(with_all);
                body.keep_clear(level, standing);
                add_effect(run, origin, without(affected, standing), PieceTile::Effect::covers_ground);
                add_effect(run, origin,
                           without(without(affected, voxels_in_band(lacking[run])),
                                   without(voxels_in_band(bare), voxels_in_band(with_all))),
                           PieceTile::Effect::carries_ground);
            }
        }
    }

    /// `floors` are those of the fixed triangles.
    void add_legs(const GroundBand& band, const FloorSpans& floors) {
        const VoxelBox hull = hull_of(chunk_.coverage);
        std::map<std::int32_t, TileBits> levels;
        for (int column = 0; column < tile_size * tile_size; ++column) {
            Voxel voxel;
            voxel[0] = column % tile_size;
            voxel[3 - up_] = column / tile_size;
            floors.for_each_stumble(voxel[0], voxel[3 - up_], [&](std::int32_t low, std::int32_t high) {
                for (std::int32_t height = std::max(low, hull.lo[up_]); height < std::min(high, hull.hi[up_]);) {
                    TileBits& bits = levels[height >> tile_shift];
                    do {
                        voxel[up_] = height & 63;
                        bits.set(voxel);
                    } while (++height < high && (height & 63) != 0);
                }
            });
        }
        for (auto& [level, bits] : levels) {
            if (const auto ground = band.levels.find(level); ground != band.levels.end())
                bits = without(bits, ground->second.voxels);
            TileCoverage(chunk_.coverage, origin_at(level)).restrict(bits);
            if (bits.count() > 0) built_.legs.emplace_back(origin_at(level), TileOctree::from_bits(bits));
        }
    }

    [[nodiscard]] VoxelBox voxels_changed_by(std::span<const Triangle> piece) const {
        const AgentProfile& agent = chunk_.agent;
        Bounds box;
        for (const Triangle& triangle : piece) box.add(bounds_of(triangle));
        if (box.empty()) return {};
        box = box.grown(agent.keep_out() + 2 * agent.voxel_size);
        box.min[up_] -= agent.walk.value().height + agent.walk.value().step;
        box.max[up_] += 2 * agent.walk.value().step;
        return voxels_in(box, agent.voxel_size);
    }

    void add_effect(std::size_t run, const Voxel& origin, const TileBits& bits, PieceTile::Effect effect) {
        if (bits.count() > 0)
            built_.pieces.emplace_back(triangles_.pieces[run].first, PieceTile::of(tile_code(origin), bits, effect));
    }

    void add_tile(const Voxel& origin, GroundBand::Level& found) {
        if (!VoxelBox::cube(root_origin, 1 << root_shift).contains(origin)) return;
        GroundTile ground;
        for (int row = 0; row < tile_size; ++row) {
            ground.runs.insert(ground.runs.end(), found.rows[row].begin(), found.rows[row].end());
            ground.first_run[row + 1] = static_cast<std::uint32_t>(ground.runs.size());
        }
        const std::uint64_t code = tile_code(origin);
        TileBits& bits = found.voxels;
        if (leap_reach_of(chunk_.agent) > 0) {
            auto landing = std::make_shared<GroundTile>(ground);
            landing->voxels = TileOctree::from_bits(bits);
            built_.landings.push_back({code, std::move(landing)});
        }
        const TileCoverage coverage(chunk_.coverage, origin);
        coverage.restrict(bits);
        if (bits.count() == 0) return;
        if (keeps_to_ground(chunk_.agent)) {
            bits.flip(whole_tile);
            coverage.restrict(bits);
            built_.blocked_voxels += bits.count();
            built_.blocks.push_back({code, tile_shift, std::make_shared<Tile>(build_tile(bits, coverage))});
        } else {
            ground.voxels = TileOctree::from_bits(bits);
        }
        built_.grounds.push_back({code, std::make_shared<GroundTile>(std::move(ground))});
    }

    const Chunk& chunk_;
    int up_ = up_axis_of(chunk_.agent);
    Voxel corner_;
    StackGeometry::Triangles triangles_;
    BodyVoxels body_;
    std::vector<VoxelBox> wanted_;
    BuiltStack built_;
};

/// Adds a stack's legs to the chunk's blocks, which are sorted. Those that the chunk lacks go to the stack's own.
void block_legs(Chunk& chunk, BuiltStack& stack) {
    for (const auto& [origin, legs] : stack.legs) {
        const std::uint64_t code = tile_code(origin);
        const TileCoverage coverage(chunk.coverage, origin);
        const auto known = std::ranges::lower_bound(chunk.blocks, code, {}, &ChunkBlock::code);
        const bool is_known = known != chunk.blocks.end() && known->code == code;
        if (is_known && !known->tile) continue;
        TileBits bits;
        if (is_known) known->tile->octree.expand_into(bits);
        coverage.restrict(bits);
        const std::uint64_t before = bits.count();
        TileBits added;
        legs.expand_into(added);
        bits |= added;
        stack.blocked_voxels += bits.count() - before;
        ChunkBlock& block = is_known ? *known : stack.blocks.emplace_back(ChunkBlock{code, tile_shift, nullptr});
        Tile whole = build_tile(bits, coverage);
        block.tile = whole.core.empty() ? nullptr : std::make_shared<Tile>(std::move(whole));
    }
}

}  // namespace

std::uint64_t bake_ground(Chunk& chunk, std::vector<ChunkPiece>& pieces, const StackGeometry& geometry,
                          Workers& workers, const TileProgress& progress) {
    const std::span<const Voxel> corners = geometry.corners();
    std::vector<BuiltStack> stacks(corners.size());
    std::mutex progress_mutex;
    std::size_t done = 0;
    workers.for_each(stacks.size(), [&](std::size_t i) {
        stacks[i] = StackBuilder(chunk, geometry, corners[i]).run();
        block_legs(chunk, stacks[i]);
        const std::lock_guard lock(progress_mutex);
        if (progress) progress(++done, stacks.size());
    });

    std::uint64_t blocked_voxels = 0;
    std::vector<ChunkGround> landings;
    for (BuiltStack& stack : stacks) {
        blocked_voxels += stack.blocked_voxels;
        chunk.blocks.insert(chunk.blocks.end(), stack.blocks.begin(), stack.blocks.end());
        chunk.grounds.insert(chunk.grounds.end(), stack.grounds.begin(), stack.grounds.end());
        landings.insert(landings.end(), stack.landings.begin(), stack.landings.end());
        for (auto& [piece, tile] : stack.pieces) pieces[piece].tiles.push_back(std::move(tile));
    }
    std::ranges::sort(chunk.blocks, {}, &ChunkBlock::code);
    std::ranges::sort(chunk.grounds, {}, &ChunkGround::code);
    std::ranges::sort(landings, {}, &ChunkGround::code);
    for (ChunkPiece& piece : pieces)
        std::ranges::sort(piece.tiles, {}, [](const PieceTile& tile) { return std::pair(tile.code, tile.effect); });

    std::vector<std::vector<Link>> leaps(stacks.size());
    workers.for_each(stacks.size(), [&](std::size_t i) {
        leaps[i] = find_leaps(chunk, geometry, corners[i], stacks[i].ledges, landings);
    });
    for (const std::vector<Link>& found : leaps) chunk.leaps.insert(chunk.leaps.end(), found.begin(), found.end());
    return blocked_voxels;
}

}  // namespace nav::detail
