#include "heap_count.h"
#include "nav/inspect.h"
#include "support/catch.h"
#include "support/worlds.h"

namespace nav::test {
namespace {

/// Loads the chunks without their collision files, unloads some, and holds the report to what stays on the heap.
void check_report(std::vector<BakedChunk> chunks, const std::vector<std::string>& unloaded = {},
                  const AgentProfile& agent = unit_agent()) {
    for (BakedChunk& baked : chunks) baked.collision.clear();
    const std::size_t before = live_heap_bytes();
    const Snapshot snapshot = [&] {
        World world = load_world(agent, chunks);
        if (!world.unload(unloaded)) FAIL("could not unload");
        return world.snapshot();
    }();
    const std::size_t allocated = live_heap_bytes() - before;

    const MemoryReport report = report_memory(snapshot);
    CHECK(static_cast<double>(report.total.resident_bytes) == Approx(allocated).epsilon(0.05));

    REQUIRE(report.chunks.size() == chunks.size() - unloaded.size());
    std::uint64_t by_chunk = report.shared.resident_bytes;
    for (const ChunkMemory& chunk : report.chunks) by_chunk += chunk.use.resident_bytes;
    CHECK(by_chunk == report.total.resident_bytes);
    std::uint64_t by_structure = 0;
    for (const StructureBytes& structure : report.total.structures) by_structure += structure.bytes;
    CHECK(by_structure == report.total.resident_bytes);
    CHECK(report.chunks[0].use.file_bytes == chunks[0].chunk.size());
}

}  // namespace

TEST_CASE("the memory report is within 5% of the heap for one chunk, small or large") {
    const auto [side, count] = GENERATE(table<double, int>({{8, 0}, {8, 3}, {40, 60}, {200, 3000}, {100'000, 20}}));
    CAPTURE(side, count);
    const Bounds volume{{0, 0, 0}, {side, side, side}};
    Random random(1);
    check_report(bake_parts(unit_agent(), {volume}, random_soup(random, volume, count, 10)));
}

TEST_CASE("the memory report is within 5% of the heap where chunks meet, and after one is unloaded") {
    const double overlap = GENERATE(0.0, 30.0);
    CAPTURE(overlap);
    std::vector<Bounds> volumes;
    for (const double x : {0.0, 90.3, 180.6}) volumes.push_back({{x, 0, 0}, {x + 90.3 + overlap, 70, 70}});
    Random random(2);
    const std::vector<BakedChunk> chunks =
        bake_parts(unit_agent(), volumes, random_soup(random, {{0, 0, 0}, {300, 70, 70}}, 800, 10));
    check_report(chunks);
    check_report(chunks, {"part1"});
}

TEST_CASE("the memory report is within 5% of the heap for a walker's ground and leaps") {
    const bool flies = GENERATE(false, true);
    const AgentProfile agent{.radius = 0.6, .walk = Walking{.height = 2, .step = 0.6, .drop = 3, .flies = flies}};
    Triangles scene;
    Random random(4);
    for (int ramp = 0; ramp < 12; ++ramp)
        add_quad(scene, random.point_in({{0, 0, 0}, {16, 3, 8}}), {4, 0.5, 1}, {-1, 0.3, 4});
    check_report(bake_parts(agent, {{{0, 0, 0}, {9, 6, 12}}, {{7, 0, 0}, {20, 6, 12}}}, scene), {}, agent);
}

TEST_CASE("the memory report counts collision triangles apart") {
    const Bounds volume{{0, 0, 0}, {40, 40, 40}};
    Random random(3);
    std::vector<BakedChunk> chunks = bake_parts(unit_agent(), {volume}, random_soup(random, volume.grown(-5), 500, 4));
    const MemoryUse with = report_memory(load_world(unit_agent(), chunks).snapshot()).total;
    CHECK(with.collision_triangles == 500);
    CHECK(with.collision_file_bytes == chunks[0].collision.size());
    chunks[0].collision.clear();
    const MemoryUse without = report_memory(load_world(unit_agent(), chunks).snapshot()).total;
    CHECK(without.collision_resident_bytes == 0);
    CHECK(with.resident_bytes == without.resident_bytes);
}

}  // namespace nav::test
