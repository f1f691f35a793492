#include "format/index.h"

#include "base/failure.h"
#include "format/container.h"
#include "support/catch.h"
#include "support/files.h"

namespace nav::detail {
namespace {

Index sample_index() {
    Index index{{{"drone", 0.25, 0.1, 0.5}, {"ship", 2, 0, 4}},
                {{"hangar ❤", {{{0, 0, 0}, {8, 4, 8}}, {{-1.5, 0, 0}, {0, 1, 1}}}}, {"props", {}}},
                {{0, 0, {"a.navchunk", 10, ~0ULL}, {"a.navcollision", 20, 7}}, {0, 1, {"b.navchunk", 30, 9}, {}}}};
    index.filters = {{"diver", {}, {{traveller_settings().data(), {"air"}}}}};
    index.checks = {{.name = "dive", .agents = {0}, .filter = "diver"}};
    index.annotations = {{{{{0, 0, 0}, {1, 1, 1}}, 2, "pool", "water"}},
                         {{"hatch", {}, {1, 1, 1}, "open", 0}, {"lift", {}, {1, 1, 1}}},
                         {{"air", "water", "dive"}}};
    index.entities = {{{1, 2, 3},
                       {{"a", true}, {"b", 2.5}, {"c", std::string("x\0y", 3)}, {"d", JsonText{"[]"}}},
                       Obstacle::sphere({}, 1),
                       "hangar ❤",
                       1}};
    index.frame = {.unit = 1e4, .z_up = true};
    return index;
}

std::string index_error(ByteView file) {
    const Result<Index> index = guarded([&] { return decode_index(file, "the index"); });
    return index ? "" : index.error().message;
}

TEST_CASE("an index reads back as it was written") {
    const Index written = sample_index();
    const test::TempDir folder;
    folder.write(index_file_name, as_text(encode_index(written)));
    const Index read = read_index(folder.path());

    CHECK(read.agents == written.agents);
    CHECK(read.frame == written.frame);
    REQUIRE(read.sublevels.size() == 2);
    CHECK(read.sublevels[0].name == "hangar ❤");
    CHECK(read.sublevels[0].volumes == written.sublevels[0].volumes);
    CHECK(read.sublevels[1].volumes.empty());
    REQUIRE(read.chunks.size() == 2);
    CHECK(read.chunks[0].chunk.hash == ~0ULL);
    CHECK(read.chunks[0].collision.name == "a.navcollision");
    CHECK(read.chunks[0].collision.bytes == 20);
    CHECK(read.chunks[1].agent == 1);
    CHECK(read.chunks[1].collision.name.empty());
    CHECK((read.entities == written.entities));
    CHECK(read.annotations.links.at(0).cost == 0.0);
    CHECK(!read.annotations.links.at(1).cost);
}

TEST_CASE("an index that contradicts itself is refused") {
    const std::vector<std::pair<std::string, std::function<void(Index&)>>> faults{
        {"no agent", [](Index& i) { i.agents.clear(); }},
        {"occurs twice", [](Index& i) { i.agents[1].name = "drone"; }},
        {"radius", [](Index& i) { i.agents[0].radius = std::nan(""); }},
        {"no voxel size", [](Index& i) { i.agents[0].voxel_size = 0; }},
        {"occurs twice", [](Index& i) { i.sublevels[1].name = i.sublevels[0].name; }},
        {"invalid volume", [](Index& i) { i.sublevels[0].volumes[0].max.x = -1; }},
        {"invalid volume", [](Index& i) { i.sublevels[0].volumes[0].max.x = Bounds::infinity; }},
        {"belongs to no", [](Index& i) { i.chunks[0].sublevel = 2; }},
        {"belongs to no", [](Index& i) { i.chunks[0].agent = 2; }},
        {"no volume", [](Index& i) { i.chunks[0].sublevel = 1; }},
        {"two chunks", [](Index& i) { i.chunks[1].agent = 0; }},
        {"plain file name", [](Index& i) { i.chunks[0].chunk.name = "../a.navchunk"; }},
        {"plain file name", [](Index& i) { i.chunks[0].collision.name = "C:\\a"; }},
        {"filter 'diver' is invalid", [](Index& i) { i.filters[0].names[0].names.emplace_back("water"); }},
        {"no filter", [](Index& i) { i.checks[0].filter = "other"; }},
        {"no load set", [](Index& i) { i.checks[0].load_set = "other"; }},
        {"check is invalid", [](Index& i) { i.checks[0].max_length = 0; }},
        {"unit is invalid", [](Index& i) { i.frame.unit = Bounds::infinity; }},
        {"modifier's cost", [](Index& i) { i.annotations.modifiers[0].cost = 0; }},
        {"two links", [](Index& i) { i.annotations.links[1].name = "hatch"; }},
        {"two different", [](Index& i) { i.annotations.rules[0].to = "air"; }},
        {"must be finite", [](Index& i) { i.entities[0].at.x = Bounds::infinity; }},
        {"must be a box", [](Index& i) { i.entities[0].obstacle->shape = Obstacle::Shape{9}; }},
    };
    for (const auto& [cause, damage] : faults) {
        Index index = sample_index();
        damage(index);
        const std::string error = index_error(encode_index(index));
        CAPTURE(cause, error);
        CHECK(error.starts_with("the index: damaged"));
        CHECK(error.find(cause) != std::string::npos);
    }
}

TEST_CASE("an index with wrong contents is refused or safe to use") {
    const Bytes file = encode_index(sample_index());
    // Behind a valid checksum, a changed byte may spell another valid index, but never one that is unsafe to use.
    const Bytes payload = unpack_container(FileKind::index, file, "");
    std::size_t refused = 0;
    for (std::size_t bit = 0; bit < payload.size() * 8; bit += 3) {
        Bytes changed = payload;
        changed[bit / 8] ^= std::byte{1} << (bit % 8);
        const Result<Index> index = guarded([&] { return decode_index(pack_container(FileKind::index, changed), ""); });
        refused += index ? 0 : 1;
        if (!index) continue;
        for (const Entity& entity : index->entities) REQUIRE_NOTHROW(find_sublevel(*index, entity.sublevel));
        for (const IndexedChunk& chunk : index->chunks) {
            REQUIRE((chunk.sublevel < index->sublevels.size() && chunk.agent < index->agents.size()));
        }
    }
    CHECK(refused > 0);
}

TEST_CASE("a folder that is no world says what it is") {
    const test::TempDir folder;
    const auto error_of = [](const std::filesystem::path& path) {
        return guarded([&] { return read_index(path); }).error().message;
    };
    CHECK(error_of(folder / "none").find("no such folder") != std::string::npos);
    CHECK(error_of(folder.write("level.obj", "")).find("is a file") != std::string::npos);
    CHECK(error_of(folder.path()).find("not a baked world") != std::string::npos);
}

TEST_CASE("an agent is found by name, or as the only one") {
    Index index = sample_index();
    CHECK(find_agent(index, "ship") == 1);
    CHECK_THROWS_WITH(find_agent(index, ""), R"(the world has several agents; choose one of "drone", "ship")");
    index.agents.pop_back();
    CHECK(find_agent(index, "") == 0);
    CHECK_THROWS_WITH(find_agent(index, "ship"), R"(the world has no agent "ship"; it has "drone")");
}

}  // namespace
}  // namespace nav::detail
