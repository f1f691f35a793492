#include "authoring/bake/output/output_folder.h"

#include <future>

#include "base/failure.h"
#include "platform/files.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/levels.h"

namespace nav::detail {
namespace {

/// Adds a world of one sublevel, whose two files hold `contents`.
Index add_small_world(OutputFolder& output, const std::string& sublevel, std::string_view contents) {
    const ChunkSettings settings{sublevel, {"drone", 1, 0, 2}, {{{0, 0, 0}, {8, 8, 8}}}};
    const IndexedFile chunk = output.add_chunk(settings, as_bytes(contents));
    return {{settings.agent},
            {{sublevel, settings.volumes}},
            {{0, 0, chunk, output.add_collision(settings, as_bytes(contents))}}};
}

IndexedChunk publish_small_world(const test::TempDir& folder, const std::string& sublevel, std::string_view contents) {
    const BakeListener listener;
    OutputFolder output(folder.path(), listener);
    const Index index = add_small_world(output, sublevel, contents);
    output.publish(index);
    return index.chunks[0];
}

TEST_CASE("any sublevel name gives a safe file name") {
    const test::TempDir folder;
    for (const std::string& name :
         std::vector<std::string>{"../up", "-rf", ".", "a b\n*", "❤", std::string(999, 'x')}) {
        const std::string file = publish_small_world(folder, name, "bytes").chunk.name;
        CAPTURE(name, file);
        CHECK(std::ranges::all_of(file, [](char c) { return std::isalnum(c) || c == '_' || c == '-' || c == '.'; }));
        CHECK((file.size() < 128 && file[0] != '-' && file[0] != '.'));
        CHECK(read_index(folder.path()).sublevels[0].name == name);
        CHECK(list_folder(folder.path()).size() == 3);
    }
}

TEST_CASE("publishing removes what earlier bakes wrote and nothing else") {
    const test::TempDir folder;
    const IndexedChunk oldest = publish_small_world(folder, "oldest", "0");
    const IndexedChunk old = publish_small_world(folder, "hangar", "1");
    // Left by a killed bake: a file that no index names, and half-written ones.
    folder.write(oldest.chunk.name, "0");
    folder.write("." + oldest.collision.name + ".0123abcd.tmp", "");
    folder.write(".world.navindex.0123abcd.tmp", "");
    folder.write(old.collision.name, "damaged");
    const std::vector<std::string> theirs{"notes.txt", "backup.navchunk", "copy-of-" + old.chunk.name,
                                          ".notes.txt.0123abcd.tmp", "hangar-drone-0123456789abcdef.navchunk"};
    for (const std::string& name : theirs) folder.write(name, "1");
    folder.write("folder.navchunk/inside", "");

    const IndexedChunk fresh = publish_small_world(folder, "hangar", "2");
    std::vector<std::string> expected = theirs;
    expected.insert(expected.end(), {"folder.navchunk", "world.navindex", fresh.chunk.name, fresh.collision.name});
    std::ranges::sort(expected);
    CHECK(list_folder(folder.path()) == expected);
}

TEST_CASE("publishing leaves unchanged files alone and repairs damaged ones") {
    const test::TempDir folder;
    const IndexedChunk files = publish_small_world(folder, "hangar", "bytes");
    const auto before = test::folder_contents(folder.path());
    const auto long_ago = std::filesystem::last_write_time(folder / files.chunk.name) - std::chrono::hours(1);
    std::filesystem::last_write_time(folder / files.chunk.name, long_ago);
    folder.write(files.collision.name, "BYTES");
    SharedBytes reader = map_file(folder / files.collision.name);

    publish_small_world(folder, "hangar", "bytes");
    CHECK(as_text(reader.view) == "BYTES");
    CHECK(as_text(read_file(folder / files.collision.name)) == "bytes");
    // On Windows, the reader's file has a temporary name until now.
    reader = {};
    CHECK(test::folder_contents(folder.path()) == before);
    CHECK((std::filesystem::last_write_time(folder / files.chunk.name) == long_ago));
}

TEST_CASE("files that version control made read-only are replaced and removed") {
    const test::TempDir folder;
    publish_small_world(folder, "hangar", "old");
    for (const std::string& name : list_folder(folder.path())) {
        std::filesystem::permissions(folder / name, std::filesystem::perms::owner_read);
    }
    publish_small_world(folder, "hangar", "new");
    CHECK(list_folder(folder.path()).size() == 3);
}

TEST_CASE("a world that is not published leaves the folder as it was") {
    const test::TempDir folder;
    publish_small_world(folder, "hangar", "old");
    const auto before = test::folder_contents(folder.path());
    {
        const BakeListener listener;
        OutputFolder output(folder.path(), listener);
        add_small_world(output, "hangar", "old");
        const Index index = add_small_world(output, "hangar", "new");
        remove_file(folder / index.chunks[0].chunk.name);
        CHECK_THROWS_AS(output.publish(index), Failure);
    }
    CHECK(test::folder_contents(folder.path()) == before);
}

TEST_CASE("a second writer waits for the first") {
    const test::TempDir folder;
    std::promise<void> waiting;
    const BakeListener quiet;
    const BakeListener second_listener{.progress = [&](const BakeProgress&) { waiting.set_value(); }};
    std::future<void> second;
    {
        OutputFolder first(folder.path(), quiet);
        const Index index = add_small_world(first, "first", "1");
        second = std::async(std::launch::async, [&] {
            OutputFolder output(folder.path(), second_listener);
            output.publish(add_small_world(output, "second", "2"));
        });
        REQUIRE((waiting.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready));
        first.publish(index);
    }
    second.get();
    CHECK(read_index(folder.path()).sublevels[0].name == "second");
    CHECK(list_folder(folder.path()).size() == 3);
}

}  // namespace
}  // namespace nav::detail
