#include "authoring/text/text.h"

#include <array>
#include <random>
#include <vector>

#include "base/ascii.h"
#include "base/message.h"
#include "nav/version.h"
#include "support/catch.h"
#include "support/files.h"

namespace nav::detail {
namespace {

using namespace std::string_literals;

std::vector<std::string> lines_of(std::string_view text) {
    std::vector<std::string> all;
    for (Lines lines(text); lines.next();) {
        all.emplace_back(lines.text());
        CHECK(lines.number() == all.size());
    }
    return all;
}

TEST_CASE("text reads the same in every encoding") {
    const std::string plain = "a\xC3\xA9\xF0\x9F\x9A\x80";
    const std::string bytes =
        GENERATE_COPY(std::string(plain), "\xEF\xBB\xBF" + plain, "\xFF\xFE\x61\0\xE9\0\x3D\xD8\x80\xDE"s,
                      "\xFE\xFF\0\x61\0\xE9\xD8\x3D\xDE\x80"s, "\x61\0\xE9\0\x3D\xD8\x80\xDE"s,
                      "\xFF\xFE\0\0\x61\0\0\0\xE9\0\0\0\x80\xF6\x01\0"s);
    CHECK(decode_text(bytes, "f") == plain);
    CHECK(read_text(test::TempDir().write("f.txt", bytes)) == plain);
}

TEST_CASE("a long text in a wide encoding is decoded whole") {
    std::string bytes = "\xFE\xFF";
    std::string plain;
    for (int i = 0; i < 100'000; ++i) {
        bytes += "\x20\xAC\xD8\x3D\xDE\x80";
        plain += "\xE2\x82\xAC\xF0\x9F\x9A\x80";
    }
    CHECK((decode_text(bytes, "f") == plain));
}

TEST_CASE("a client reads text as valid UTF-8, or gets an error with its code") {
    const test::TempDir folder;
    CHECK(*text::decode("caf\xE9\r\n", "f") == "caf\xC3\xA9\r\n");
    CHECK(*text::decode("\0\0\xFE\xFF\0\0\0\xE9"s, "f") == "\xC3\xA9");
    CHECK(*text::read_file(folder.write("f.txt", "\xEF\xBB\xBF\x80")) == "€");
    CHECK(text::read_file(folder.path() / "absent.txt").error().code == ErrorCode::file_missing);
    CHECK(text::read_file(folder.path()).error().code == ErrorCode::io);
    for (const std::string& bad : {"a\0\0"s, "\xFF\xFE\0\xDC"s, "\xFF\xFE\0\0\0\0\x11\0"s, "\xFF\xFE\0\0\0\xD8\0\0"s}) {
        CHECK(text::decode(bad, "f").error().code == ErrorCode::invalid_input);
    }
}

TEST_CASE("a client checks and quotes values as the library does") {
    CHECK(!text::coordinate_problem(-1e12));
    CHECK(text::coordinate_problem(2e12));
    CHECK(text::portable_path("props\tree\\a.obj") == "props/tree/a.obj");
    CHECK(!text::portable_path("a\0b"s));
    CHECK(text::typo_hint("a = 1,5", 5) == "; write decimals with a point, not a decimal comma");
    CHECK(text::typo_hint("a = ?", 4).empty());
    CHECK(text::printable("a\\b\n\xE2\x80\xAE\xE3\x80\x80") == "a\\b\\x0a\\u202e\xE3\x80\x80");
    CHECK(text::json_string("\xC3\xA9\n\x7F") == "\"\xC3\xA9\\u000a\\u007f\"");
}

TEST_CASE("the library tells its release and its file format") {
    CHECK(std::ranges::count(library_version().release, '.') == 2);
    CHECK(library_version().file_format >= 1);
}

TEST_CASE("a byte-order mark alone is an empty text") {
    CHECK(decode_text(GENERATE(""s, "\xEF\xBB\xBF"s, "\xFF\xFE"s), "f").empty());
}

TEST_CASE("what is not text is named") {
    CHECK_THROWS_WITH(decode_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "f"),
                      "f: this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    CHECK_THROWS_WITH(decode_text("one\ntwo\n\0"s, "f"),
                      "f:3: there is a zero byte, so this is not text, or it is damaged");
    CHECK_THROWS_WITH(decode_text("\xFF\xFE\x61\0\x62"s, "f"), "f: the UTF-16 text is damaged or cut off");
    CHECK_THROWS_WITH(decode_text("\xFF\xFE\x3D\xD8\x61\0"s, "f"), "f: the UTF-16 text is damaged or cut off");
}

TEST_CASE("lines end in LF, CRLF or CR") {
    CHECK(lines_of("a\nb\r\nc\rd") == std::vector{"a"s, "b"s, "c"s, "d"s});
    CHECK(lines_of("\n\r\r\na\r") == std::vector{""s, ""s, ""s, "a"s});
    CHECK(lines_of("").empty());
}

TEST_CASE("a line and a file have limits") {
    const std::string text = "\n" + std::string(max_line_bytes + 1, 'x');
    CHECK(Lines(std::string_view(text).substr(2), "a.txt").next());
    CHECK(Lines(std::string_view(text).substr(1)).next());
    Lines lines(text, "a.txt");
    lines.next();
    CHECK_THROWS_WITH(lines.next(), "a.txt:2: the line is longer than the limit of 64 MiB");
    if (!test::on_posix) return;
    CHECK_THROWS_WITH(read_text("/dev/zero", 1 << 20), "/dev/zero: the file is larger than the limit of 1 MiB");
}

TEST_CASE("words are split at any white space") {
    std::string_view text = " a\t bc ";
    CHECK(trimmed(text) == "a\t bc");
    CHECK(take_word(text) == "a");
    CHECK(take_word(text) == "bc");
    CHECK(take_word(text).empty());
}

TEST_CASE("numbers are read exactly") {
    CHECK(parse_number("+1.5") == 1.5);
    CHECK(parse_number("-.8e-001") == -0.08);
    CHECK(parse_number("5.") == 5.0);
    CHECK(parse_number("0.3") == 0.3);
    CHECK(parse_number("1000000.01") == 1000000.01);
    CHECK(parse_number("1e-999") == 0.0);
    CHECK(parse_number("1e-99999999999999999999999") == 0.0);
    CHECK(parse_integer("+12") == 12);
    CHECK(parse_integer("-9223372036854775808") == INT64_MIN);
}

TEST_CASE("random decimals are rounded as the C library rounds them") {
    std::mt19937_64 random(1);
    for (int trial = 0; trial < 20'000; ++trial) {
        std::string word = std::to_string(random() >> random() % 64);
        word.insert(random() % (word.size() + 1), trial % 8 == 0 ? "" : ".");
        if (trial % 2 == 0) word.insert(0, "-");
        if (parse_number(word) != std::stod(word)) FAIL(word);
    }
    CHECK(!parse_number("."));
    CHECK(!parse_number("-"));
    CHECK(!parse_number("1.2.3"));
}

TEST_CASE("a bad number is refused with its cause") {
    const auto [word, problem] = GENERATE(table<std::string, std::string>({
        {"", "a number is missing"},
        {"1,5", "'1,5' has a decimal comma; write '1.5'"},
        {"nan", "'nan' is not a finite number"},
        {"+inf", "'+inf' is not a finite number"},
        {"1e999", "'1e999' is too large"},
        {"1,", "'1,' is not a number"},
        {"1,2,3", "'1,2,3' is not a number"},
        {"+-1", "'+-1' is not a number"},
        {"+", "'+' is not a number"},
        {"0x10", "'0x10' is not a number"},
        {"1e", "'1e' is not a number"},
        {" 1", "' 1' is not a number"},
    }));
    CHECK(!parse_number(word));
    CHECK(!parse_integer(word));
    CHECK(number_problem(word) == problem);
    CHECK(integer_problem(word) == problem);
}

TEST_CASE("a number may still be no integer") {
    CHECK(!parse_integer("1.5"));
    CHECK(integer_problem("1.5") == "'1.5' is not a whole number");
    CHECK(!parse_integer("9223372036854775808"));
    CHECK(integer_problem("9223372036854775808") == "'9223372036854775808' is too large");
}

TEST_CASE("an excerpt is short, valid and shows what is invisible") {
    CHECK(excerpt("caf\xC3\xA9") == "'caf\xC3\xA9'");
    CHECK(excerpt("\x1B[2J\n\xFF\xC2\xA0") == R"('\x1b[2J\x0a\xff\u00a0')");
    CHECK(excerpt(std::string(79, 'x') + "\xC3\xA9y") == "'" + std::string(79, 'x') + "\xC3\xA9...'");
}

TEST_CASE("bytes outside UTF-8 are taken as Windows-1252") {
    CHECK(valid_utf8("caf\xC3\xA9 \xF0\x9F\x9A\x80") == "caf\xC3\xA9 \xF0\x9F\x9A\x80");
    CHECK(valid_utf8("caf\xE9") == "caf\xC3\xA9");
    CHECK(valid_utf8("\xF6\xAB\xAB\xAB") == "ö«««");
    CHECK(valid_utf8("\xC0\xAF") == "\xC3\x80\xC2\xAF");
    CHECK(valid_utf8("\xED\xA0\x80") == "\xC3\xAD\xC2\xA0€");
    CHECK(valid_utf8("\x80 \x8C \x8D \x8E \x92 \x96 \x9F \xA0") == "€ Œ \xC2\x8D Ž ’ – Ÿ \xC2\xA0");
}

TEST_CASE("only a likely name is suggested") {
    const std::array<std::string_view, 3> names{"radius", "voxel_size", "name"};
    CHECK(did_you_mean("raduis", names) == "; did you mean 'radius'?");
    CHECK(did_you_mean("Voxel-Size", names) == "; did you mean 'voxel_size'?");
    CHECK(did_you_mean("voxel", names) == "; did you mean 'voxel_size'?");
    CHECK(did_you_mean("nmae", std::vector{"name"s}) == "; did you mean 'name'?");
    CHECK(did_you_mean("colour", names).empty());
    CHECK(did_you_mean("", names).empty());
}

}  // namespace
}  // namespace nav::detail
