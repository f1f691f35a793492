#include "platform/files.h"
#include "support/catch.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

void check_names_damage(const Outcome& outcome, const std::string& file, std::string_view cause) {
    CAPTURE(file, cause, outcome.out, outcome.err);
    CHECK(outcome.exit_code == 2);
    CHECK(mentions(outcome.out + outcome.err, file + ": "));
    CHECK(mentions(outcome.out + outcome.err, cause));
}

TEST_CASE("a damaged baked file is an error that names it and the cause") {
    const BakedRooms rooms;
    const detail::Index index = detail::read_index(rooms.folder / "baked");
    const detail::IndexedChunk& east = index.chunks.at(0);
    const detail::IndexedChunk& west = index.chunks.at(1);
    const std::array commands{"navquery path baked --from 4,8,8 --to 8,8,8", "navmem baked", "navbench load baked",
                              "navquery validate baked"};
    std::size_t turn = 0;
    for (const std::string& name : {std::string(detail::index_file_name), west.chunk.name, west.collision.name}) {
        const std::string file = "baked/" + name;
        const std::string good = rooms.read(file);
        const auto with_byte = [&](std::size_t at, int bits) {
            std::string bytes = good;
            bytes[at] = static_cast<char>(bytes[at] ^ bits);
            return bytes;
        };
        std::vector<std::pair<std::string, std::string>> faults{{"cut off", good.substr(0, good.size() - 1)},
                                                                {"cut off", ""},
                                                                {"checksum", with_byte(50, 4)},
                                                                {"is newer", with_byte(8, 64)}};
        if (name == west.chunk.name) faults.emplace_back("is not the chunk", rooms.read("baked/" + east.chunk.name));
        for (const auto& [cause, bytes] : faults) {
            rooms.folder.write(file, bytes);
            check_names_damage(rooms.run(commands.at(turn++ % commands.size())), name, cause);
        }
        rooms.folder.write(file, good);
        ++turn;
    }
}

TEST_CASE("a damaged page of triangles is an error in each command that reads it") {
    const BakedRooms rooms;
    const auto read = rooms.json("navquery validate baked");
    const auto memory = rooms.json("navmem baked");
    CHECK(number_at(read, "chunk_files") == 2);
    CHECK(number_at(read, "collision_files") == 2);
    CHECK(number_at(read, "chunk_bytes") == number_at(memory, "total/file_bytes"));
    CHECK(number_at(read, "collision_bytes") == number_at(memory, "total/collision/file_bytes"));
    const std::string name = detail::read_index(rooms.folder / "baked").chunks.at(1).collision.name;
    std::string bytes = rooms.read("baked/" + name);
    bytes.back() ^= 1;
    rooms.folder.write("baked/" + name, bytes);
    rooms.folder.write("rows.txt", "4 8 8 20 8 12\n");
    for (const char* command :
         {"navquery validate baked", "navquery path baked --from 4,2.7,8 --to 8,8,8",
          "navquery explain baked --from 4,2.7,8 --to 8,8,8 --snap 0", "navquery view baked -o page.html",
          "navbench paths baked --scenarios rows.txt --verify"}) {
        CAPTURE(command);
        check_names_damage(rooms.run(command), name, "page of triangles");
    }
    CHECK(mentions(rooms.run("navquery path baked --from 4,2.7,8 --to 8,8,8 --snap 0").out, "too near geometry"));
    const auto* stale = R"({"op": "stale", "sight": "ray", "path": {"points": [[4, 8, 8], [4, 2.7, 8]]}})";
    check_names_damage(rooms.run("navquery batch baked", stale), name, "page of triangles");

    detail::remove_file(rooms.folder / "baked" / name);
    check_names_damage(rooms.run("navquery validate baked"), name, "cannot");
    CHECK(number_at(rooms.json("navquery validate baked --no-collision"), "chunk_files") == 2);
}

}  // namespace
}  // namespace nav::test
