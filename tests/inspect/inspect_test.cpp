#include "nav/inspect.h"

#include "inspect/archive.h"
#include "support/catch.h"

namespace nav::test {
namespace {

using detail::unwrap;

TEST_CASE("verify and find_break locate the segment of a path that crosses a wall") {
    const Snapshot day = open_stored({.load_set = "day"});
    Path path;
    path.points = {{24, 10, 8}, {26, 10, 8}};
    CHECK(!unwrap(verify(day, path)));
    CHECK(!unwrap(find_break(day, path)));

    path.points.push_back({40, 10, 8});
    CHECK(unwrap(verify(day, path)).value().kind == Violation::Kind::clearance);
    CHECK(unwrap(verify(day, path)).value().segment == 1);
    CHECK(unwrap(find_break(day, path)) == 1);
    CHECK(!unwrap(find_break(day, path, 2)));

    const Snapshot bare = open_stored({.load_set = "day", .collision = false});
    CHECK(verify(bare, path).error().code == ErrorCode::needs_collision);
    CHECK(unwrap(verify(bare, path, {.collision = false})).value().kind == Violation::Kind::voxel);

    path.transitions.emplace_back().point = 7;
    CHECK(verify(day, path).error().code == ErrorCode::invalid_argument);
}

TEST_CASE("verify_files reads a whole bake from a file source") {
    const VerifiedFiles read = unwrap(verify_files(std::make_shared<StoredArchive>()));
    CHECK(read.chunk_files == 10);
    CHECK(read.collision_files == 10);
    const auto shipped = std::make_shared<StoredArchive>(".navcollision");
    CHECK(verify_files(shipped).error().code == ErrorCode::file_missing);
    CHECK(unwrap(verify_files(shipped, {.collision = false})).chunk_bytes == read.chunk_bytes);
    CHECK(verify_files(nullptr).error().code == ErrorCode::invalid_argument);
}

TEST_CASE("the parts of a memory report add up to its total") {
    const Snapshot night = open_stored({.load_set = "night"});
    const MemoryReport report = report_memory(night);
    REQUIRE(report.chunks.size() == 3);
    MemoryUse sum;
    sum += report.shared;
    for (const ChunkMemory& chunk : report.chunks) sum += chunk.use;
    CHECK(sum.resident_bytes == report.total.resident_bytes);
    CHECK(sum.collision_triangles == report.total.collision_triangles);
    CHECK(sum.structures.back().name == report.shared.structures.back().name);
    CHECK(time_rebuild(night) > 0);
}

}  // namespace
}  // namespace nav::test
