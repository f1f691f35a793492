// The three kinds of baked file. An input is what a file holds before it is compressed, and the target seals it, since
// no mutation would get past the checksums. The world of the compatibility test gives the good files beside it.

#include <collision_generated.h>
#include <zstd.h>

#include "format/container.h"
#include "format/payload_reader.h"
#include "fuzz/exercise.h"
#include "fuzz/targets.h"
#include "platform/paths.h"

namespace nav::fuzz {
namespace {

using namespace detail;

struct GoodWorld {
    std::filesystem::path folder = path_from_utf8(NAV_SOURCE_DIR) / "testdata" / "compat" / "format-1" / "world";
    Index index = read_index(folder);
    /// Across a seam from the chunks among the seeds.
    Bytes neighbour = chunk_of("gate-shut");
    Snapshot hall =
        unwrap(World::open(folder, {.agent = "drone", .sublevels = {{"hall"}}, .collision = false})).snapshot();

    [[nodiscard]] Bytes chunk_of(std::string_view sublevel) const {
        const auto entry = std::ranges::find(index.chunks, find_sublevel(index, sublevel), &IndexedChunk::sublevel);
        return read_file(folder / path_from_utf8(entry->chunk.name));
    }
};

const GoodWorld& good_world() {
    static const GoodWorld world;
    return world;
}

/// An input that starts as a container does is taken as one, and gets only its checksum.
Bytes sealed_file(FileKind kind, std::string_view input) {
    const ByteView bytes = as_bytes(input);
    if (!input.starts_with("NAV")) return pack_container(kind, bytes);
    Bytes file(bytes.begin(), bytes.end());
    seal_container(std::span(file).first(container_length(kind, file, file.size(), "fuzz")));
    return file;
}

void fuzz_chunk(std::string_view input) {
    const Bytes file = sealed_file(FileKind::chunk, input);
    const Chunk chunk = decode_chunk(file, "fuzz");
    Exercise exercise(hash_bytes(file));
    const GoodWorld& good = good_world();
    World world = unwrap(World::create(chunk.agent, exercise.below(3) == 0 ? good.index.annotations : Annotations{}));
    // Refused when the input has changed its agent.
    if (exercise.below(3) == 0) static_cast<void>(world.load_chunk(good.neighbour));
    unwrap(world.load_chunk(file));
    exercise.all(world);
    if (exercise.below(4) == 0) unwrap(world.unload({chunk.sublevel}));
}

void fuzz_index(std::string_view input) {
    static const std::filesystem::path folder = [] {
        std::filesystem::path file;
        for (const std::string& name : list_folder(good_world().folder))
            file = scratch_file(name, as_text(read_file(good_world().folder / path_from_utf8(name))));
        return file.parent_path();
    }();
    const Bytes file = sealed_file(FileKind::index, input);
    const Index index = decode_index(file, "fuzz");
    scratch_file(index_file_name, as_text(file));

    Exercise exercise(hash_bytes(file));
    const auto any_of = [&](const auto& all) -> const auto& { return all[exercise.below(all.size())]; };
    World world =
        unwrap(World::open(folder, {.agent = any_of(index.agents).name, .sublevels = std::vector<std::string>()}));
    if (!index.load_sets.empty() && exercise.below(8) == 0) {
        unwrap(world.load(unwrap(world.load_set(any_of(index.load_sets).name))));
    }
    for (std::size_t i = 0; i < std::min<std::size_t>(2, index.sublevels.size()); ++i) {
        // Refused for variants, and where the input has changed what it says of the chunk.
        static_cast<void>(world.load({any_of(index.sublevels).name}));
    }
    if (!index.annotations.links.empty()) {
        unwrap(world.edit([&](Edit& edit) { edit.set_link(any_of(index.annotations.links).name, true); }));
    }
    const Snapshot snapshot = world.snapshot();
    const PathOptions options =
        index.filters.empty() ? PathOptions{} : unwrap(snapshot.filter(any_of(index.filters).name));
    const LevelCheck check = index.checks.empty() ? LevelCheck{} : any_of(index.checks);
    exercise.path(snapshot, check.from, exercise.below(2) == 0 ? check.to : exercise.point_in(snapshot), options);
    for (const Entity* entity : list_entities(snapshot)) {
        require(!list_entities(snapshot, {entity->properties, entity->sublevel}).empty(),
                "an entity is found by its tags");
    }
    exercise.all(world);
    unwrap(world.unload(snapshot.sublevels()));
}

/// The input has two bytes for the size of the table, the table, and the pages. Each page gets its size and hash.
Bytes sealed_collision(std::string_view input) {
    if (input.size() < 2 || input.starts_with("NAV")) return sealed_file(FileKind::collision, input);
    const auto take = [&](std::size_t count) {
        const std::string_view part = input.substr(0, count);
        input.remove_prefix(part.size());
        return as_bytes(part);
    };
    const ByteView size = take(2);
    const ByteView given = take(std::to_integer<std::size_t>(size[0]) | std::to_integer<std::size_t>(size[1]) << 8);
    Bytes table(given.begin(), given.end());
    const PayloadReader reader(table);
    const auto& stored = reader.root<schema::Collision>(schema::VerifyCollisionBuffer);
    // Lists may overlap, so the table that is being read stays as it is.
    Bytes sealed = table;
    Bytes frames;
    const auto seal = [&]<class Page>(const flatbuffers::Vector<const Page*>* list, std::uint16_t (Page::*rows)() const,
                                      std::size_t row_bytes, std::size_t triangle_bytes) {
        if (list == nullptr) return;
        std::byte* place = sealed.data() + (reinterpret_cast<const std::byte*>(list->Data()) - table.data());
        for (const Page& page : copy_of(*list)) {
            const ByteView raw = take(row_bytes * (page.*rows)() + triangle_bytes * page.triangles());
            Bytes frame(ZSTD_compressBound(raw.size()));
            frame.resize(ZSTD_compress(frame.data(), frame.size(), raw.data(), raw.size(), 1));
            frames.insert(frames.end(), frame.begin(), frame.end());
            const Page entry(page.bounds(), hash_bytes(frame), static_cast<std::uint32_t>(frame.size()), (page.*rows)(),
                             page.triangles());
            std::memcpy(std::exchange(place, place + sizeof entry), &entry, sizeof entry);
        }
    };
    seal(stored.pages(), &schema::CollisionPage::vertices, 24, 10);
    seal(stored.copy_pages(), &schema::CollisionCopyPage::copies, 104, 0);
    seal(stored.shapes(), &schema::CollisionPage::vertices, 24, 10);
    Bytes file = pack_container(FileKind::collision, sealed);
    file.insert(file.end(), frames.begin(), frames.end());
    return file;
}

void fuzz_collision(std::string_view input) {
    static const std::uint64_t chunk_hash = hash_bytes(good_world().chunk_of("hall"));
    const Bytes file = sealed_collision(input);
    auto collision = std::make_unique<const Collision>(SharedBytes{file}, chunk_hash, "fuzz");
    const bool intact = static_cast<bool>(guarded([&] { collision->check(); }));

    // Triangles change no cell, so the world need not be laid out again.
    const auto state = std::make_shared<WorldState>(Access::state(good_world().hall));
    const Chunk& chunk = state->chunks.find("hall")->chunk;
    state->chunks.put(std::make_shared<LoadedChunk>(LoadedChunk{chunk, 0, std::move(collision)}));
    const Snapshot world = Access::snapshot(state);
    Exercise exercise(hash_bytes(file));
    const Result<> answered = guarded([&] {
        exercise.triangles(world, exercise.point_in(world), exercise.point_in(world));
        // On the floor, so that it has to snap.
        exercise.triangles(world, {static_cast<double>(exercise.below(76)), 12, 1.6}, exercise.point_in(world));
    });
    require(answered || !intact, "no query fails on a file that passes its check");
    unwrap(answered);
}

}  // namespace

Targets baked_targets() {
    return {{"chunk", fuzz_chunk}, {"collision", fuzz_collision}, {"index", fuzz_index}};
}

}  // namespace nav::fuzz
