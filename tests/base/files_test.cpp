#include "platform/files.h"

#include <array>

#include "platform/input_file.h"
#include "platform/paths.h"
#include "support/catch.h"
#include "support/files.h"

namespace nav::detail {
namespace {

TEST_CASE("a file can be replaced or removed while a reader has it, and the reader keeps its bytes") {
    const test::TempDir folder;
    const std::filesystem::path file = folder.write("file", "old");
    const bool removed_first = GENERATE(false, true);
    {
        const InputFile opened(file);
        const SharedBytes mapped = map_file(file);
        if (removed_first) {
            remove_file(file);
            CHECK(path_kind(file) == PathKind::missing);
        }
        replace_file(file, as_bytes("newer"));
        CHECK(as_text(read_file(file)) == "newer");
        CHECK(as_text(mapped.view) == "old");
        std::array<std::byte, 8> room{};
        CHECK(as_text(std::span(room).first(opened.read_some(room))) == "old");
    }
    CHECK(list_folder(folder.path()) == std::vector<std::string>{"file"});
}

TEST_CASE("shared locks do not wait for each other, and no lock changes its folder") {
    const test::TempDir folder;
    const FileStamp before = stamp_of(folder.path());
    const auto never = [] { FAIL("it waits"); };
    {
        const auto first = lock_folder(folder.path(), LockMode::shared, never);
        const auto second = lock_folder(folder.path(), LockMode::shared, never);
        CHECK((first && second));
    }
    CHECK(lock_folder(folder.path(), LockMode::exclusive, never));
    CHECK((stamp_of(folder.path()) == before));
}

TEST_CASE("paths are text with forward slashes on every system") {
    CHECK(utf8_of(file_in(path_from_utf8("für 日本"), "🚁.obj")) == "für 日本/🚁.obj");
    CHECK(utf8_of(normal_path(path_from_utf8("a/./b/../c"))) == "a/c");
    CHECK(path_kind(path_from_utf8("caf\xE9/*.obj")) == PathKind::missing);
    if (!test::on_posix) CHECK(utf8_of(normal_path(path_from_utf8(R"(\\host\share\a\..\b)"))) == "//host/share/b");
}

}  // namespace
}  // namespace nav::detail
