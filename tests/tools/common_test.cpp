#include <bit>

#include "common/arguments/options.h"
#include "common/entities/entity_json.h"
#include "common/json/json_file.h"
#include "common/output/escape.h"
#include "common/output/format.h"
#include "support/catch.h"
#include "support/scenes.h"
#include "tools/fixture.h"

namespace nav::test {
namespace {

using tools::Arguments;
using tools::Json;
using tools::Type;

Arguments typed(Type type, const std::string& word) {
    return Arguments::from_words({{.name = "x", .type = type}}, {{word}});
}

template <class Body>
std::string message_of(const Body& body) {
    try {
        body();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "nothing was thrown";
}

TEST_CASE("JSON numbers round-trip") {
    Random random(1);
    int changed = 0;
    for (int i = 0; i < 2000; ++i) {
        const auto number = std::bit_cast<double>(random.next());
        if (std::isfinite(number) && Json::parse(Json(number).dump()).number() != number) ++changed;
    }
    CHECK(changed == 0);
    CHECK(Json::parse("18446744073709551615").natural() == UINT64_MAX);
    CHECK(Json(Json::Array{std::nan(""), -7, true, Vec3{1, 0.1, -2}}).dump() == "[null,-7,true,[1,0.1,-2]]");
}

TEST_CASE("JSON output has plain whole numbers, and nothing that steers a terminal") {
    CHECK(Json(Json::Array{1e15, -0.0, 1e300, INT64_MIN}).dump() ==
          "[1000000000000000,-0.0,1e+300,-9223372036854775808]");
    CHECK(Json("\x1b\x7f\xc2\x9b\xe2\x80\xae\xff").dump() == "\"\\u001b\\u007f\\u009b\\u202e\xef\xbf\xbd\"");
}

TEST_CASE("a structured property is spelled as the baker spells it") {
    const Json value = Json::parse(R"({"z": [1.0, -0.0, 1e15, 1e-7, 5e-324], "a\n": "é\t", "m": [null, true, -3]})");
    CHECK(std::get<JsonText>(tools::property_from_json(value)).text ==
          R"({"a\u000a":"é\u0009","m":[null,true,-3],"z":[1,0,1000000000000000,1e-07,5e-324]})");
}

TEST_CASE("the programs split lines at LF, CRLF or CR") {
    std::vector<std::string> all;
    for (tools::Lines lines("a\nb\r\n\rc"); lines.next();) all.emplace_back(lines.text());
    CHECK(all == std::vector<std::string>{"a", "b", "", "c"});
}

TEST_CASE("JSON keeps its order and refuses what is doubtful") {
    const std::string text = R"({"b":[{},[],null],"a":{"\"":"é"}})";
    CHECK(Json::parse(text).dump() == text);
    CHECK_THROWS_WITH(Json::parse(R"({"a":1,"a":2})"), "the key 'a' is given twice");
    CHECK_THROWS_WITH(Json::parse(std::string(1000, '[')), "the JSON is nested more than 100 deep");
    for (const std::string& bad : std::vector<std::string>{"", "{} {}", "[1,]", "1e999", "NaN", {'1', 0, '2'}}) {
        CHECK(mentions(message_of([&] { return Json::parse(bad); }), "invalid JSON at byte"));
    }
}

TEST_CASE("a typo in JSON is named") {
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, std::string>>{{R"({"a": 0,5})", "decimal comma"},
                                                          {R"({"a": 10,25, "b": 1})", "decimal comma"},
                                                          {R"({"a": "art\oak"})", "write / in paths"},
                                                          {"[1,\n]", "remove the comma"},
                                                          {"// note\n[]", "no comments"},
                                                          {"[nan]", "finite"},
                                                          {"[-Infinity]", "finite"},
                                                          {"[1e999]", "too large"},
                                                          {"{\u201Ca\u201D: 1}", "straight quotes"},
                                                          {"[1,\u00A02]", "no-break space"},
                                                          {"[True]", "at 'True]'"},
                                                          {"{", "on one line"}}) {
        CHECK_THROWS_WITH(Json::parse(text), ContainsSubstring(cause));
    }
    CHECK_THROWS_WITH(Json::parse("[1,2"), Catch::Matchers::EndsWith("on one line"));
}

TEST_CASE("a JSON file is read however it was saved, and its faults have lines") {
    const TempDir folder;
    const auto read = [&](const std::string& bytes) {
        return tools::read_json_file(word_of(folder.write("a.json", bytes))).dump();
    };
    const std::string text = "[\r\n\"caf\\u00e9\"\r\n]\r\n";
    for (const std::string& saved :
         {text, "\xEF\xBB\xBF" + text, widened(text, 2, false), std::string("[\"caf\xE9\"]")}) {
        CHECK(read(saved) == "[\"caf\xC3\xA9\"]");
    }
    CHECK_THROWS_WITH(read("[\r1,\r?]"), ContainsSubstring("a.json:3: invalid JSON"));
    CHECK_THROWS_WITH(read(""), ContainsSubstring("a.json:1: invalid JSON: it is empty"));
}

TEST_CASE("names stay text in every output") {
    CHECK(tools::printable("a\x1b[2J\n\xc2\x9b\xff é") == R"(a\x1b[2J\x0a\u009b\xff é)");
    CHECK(tools::json_string("a\"\\\n\xff") == R"("a\"\\\u000a\ufffd")");
    CHECK(tools::xml_text("<a>\n\xef\xbf\xbf") == R"(&#60;a&#62;\x0a\uffff)");
    CHECK(tools::csv_text("=1+1") == "'=1+1");
    CHECK(tools::csv_text(" @a,\"b\"") == R"("' @a,""b""")");
    CHECK(tools::csv_text("lazy-theta") == "lazy-theta");

    Random random(2);
    for (int i = 0; i < 300; ++i) {
        std::string bytes;
        for (int j = 0; j < 12; ++j) bytes += static_cast<char>(random.next() | (j % 3 == 0 ? 0xc0 : 0));
        REQUIRE_NOTHROW(Json::parse(Json(bytes).dump()));
        REQUIRE(tools::printable(tools::printable(bytes)) == tools::printable(bytes));
    }
}

TEST_CASE("quantities are rounded for people") {
    CHECK(tools::format_bytes(999) == "999 B");
    CHECK(tools::format_bytes(1500) == "1.50 kB");
    CHECK(tools::format_bytes(999'999) == "1.00 MB");
    CHECK(tools::format_count(1'002'003, "chunk") == "1,002,003 chunks");
    CHECK(tools::format_seconds(0.01234) == "12.3 ms");
}

TEST_CASE("option values are read strictly") {
    CHECK(typed(Type::point, "-1.5, +2,3e1").get<Vec3>("x") == Vec3{-1.5, 2, 30});
    CHECK(typed(Type::bounds, "-1,0,0,1,2,3").get<Bounds>("x") == Bounds{{-1, 0, 0}, {1, 2, 3}});
    CHECK(typed(Type::integer, "18446744073709551615").get<std::uint64_t>("x") == UINT64_MAX);
    for (const auto& [word, bytes] : std::vector<std::pair<std::string, std::uint64_t>>{
             {"12", 12}, {"1.5kB", 1500}, {"2 MB", 2'000'000}, {"1KiB", 1024}, {"0.5MiB", 524'288}}) {
        CHECK(typed(Type::size, word).get<std::uint64_t>("x") == bytes);
    }
    const std::vector<std::pair<Type, std::vector<std::string>>> refused{
        {Type::number, {"", "nan", "inf", "1e999", "1,5", "0x10", "2m"}},
        {Type::integer, {"-1", "1.5", "18446744073709551616"}},
        {Type::size, {"MB", "-1kB", "3M", "1,000", "1e30"}},
        {Type::point, {"1,2", "1,2,3,", "1,,3", "1 2 3", "1,2,nan", "1,5;2,5;3", "1,2,1e13"}},
        {Type::bounds, {"0,0,0,1,1", "0,0,0,1,0,1", "2,0,0,1,1,1"}},
        {Type::names, {"", "a,,b", "a,a"}},
        {Type::object, {"[]", "{"}}};
    for (const auto& kind : refused) {
        for (const std::string& word : kind.second) {
            CAPTURE(word);
            CHECK(message_of([&] { return typed(kind.first, word); }).starts_with("--x: "));
        }
    }
}

TEST_CASE("an option is also a JSON key") {
    const tools::Options options{{.name = "voxel-size", .type = Type::number, .range = tools::positive}};
    const auto read = [&](const char* text) { return Arguments::from_json(options, *Json::parse(text).object()); };
    CHECK(read(R"({"voxel_size": 2})").get<double>("voxel-size") == 2);
    CHECK_FALSE(read(R"({"voxel_size": null})").has("voxel-size"));
    CHECK_THROWS_WITH(read(R"({"voxel_size": 0})"), "voxel_size: must be more than 0, not 0");
    CHECK_THROWS_WITH(read(R"({"voxel_size": "2"})"), "voxel_size: expected a number, not the text '2'");
    CHECK_THROWS_WITH(read(R"({"voxel-size": 2})"), "unknown key 'voxel-size'; did you mean 'voxel_size'?");
}

TEST_CASE("every program has help with examples, and a version") {
    for (const std::string command :
         {"navquery", "navquery path", "navquery batch", "navbench", "navbench paths", "navmem"}) {
        CAPTURE(command);
        const Outcome help = run(split_at(command + " --help", ' '));
        CHECK(help.exit_code == 0);
        CHECK(mentions(help.out, "Examples:\n  " + command));
        CHECK(mentions(run(split_at(command + " --version", ' ')).out, "(format "));
        CHECK(run(split_at(command, ' ')).exit_code == 2);
    }
}

TEST_CASE("a command without arguments shows the flags that it requires") {
    CHECK(mentions(run({"navquery", "path"}).err, "--from X,Y,Z --to X,Y,Z"));
}

TEST_CASE("bad usage exits with 2 and names the cause") {
    const BakedRooms world;
    for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
             {"navquery pth baked", "did you mean 'path'?"},
             {"navquery pth --help", "did you mean 'path'?"},
             {"navquery --json validate baked", "a command must come first"},
             {"navquery validate check", "check: no such folder"},
             {"navquery path baked --form 1,1,1 --to 2,2,2", "did you mean '--from'?"},
             {"navquery path baked --from 1,1,1", "--to is required"},
             {"navquery path baked --from --to 2,2,2", "--from: a value must come before '--to'"},
             {"navquery path baked --from 1,1,1 --to", "--to"},
             {"navquery path baked --from 1,1,1 --to 2,2,2 --to 3,3,3", "--to: given more than once"},
             {"navquery path baked --from 1,1,1 --to 2,2,2 --snap -1", "--snap: must be at least 0"},
             {"navquery path baked --from 1,1,1 --to 2,2,2 --algorithm dijkstra", "choose from portal"},
             {"navquery path baked --from 1,1,1 --to 2,2,2 -o path.txt", "give --format"},
             {"navquery path baked --from 1,1,1 --to 2,2,2 -o absent/path.csv", "absent/path.csv: cannot write"},
             {"navmem baked extra", "unexpected argument 'extra'"},
             {"navmem absent", "absent: no such folder"},
             {"navmem baked --sublevels north", "north"},
             {"navmem baked --agent tank", "drone"},
             {"navbench paths baked --scenarios absent.scen", "absent.scen"}}) {
        const Outcome outcome = world.run(command);
        INFO(command << "\n" << outcome.err);
        CHECK(outcome.exit_code == 2);
        CHECK(outcome.out.empty());
        CHECK(mentions(outcome.err, cause));
    }
}

TEST_CASE("running out of memory exits with 2") {
    if (skipped_unless(can_cap_memory(), "a cap on memory")) return;
    const BakedRooms world;
    const Outcome outcome = run(
        {"sh", "-c", R"(ulimit -v 150000 && exec "$0" entities baked --entities /dev/zero)", program_path("navquery")},
        {}, {.folder = world.folder.path()});
    CHECK(outcome.exit_code == 2);
    CHECK(outcome.err == "error: out of memory\n");
}

TEST_CASE("output that cannot be written is an error") {
    const Outcome outcome = run({"navmem", "--version"}, {}, {.output_fails = true});
    CHECK(outcome.exit_code == 2);
    CHECK(mentions(outcome.err, "standard output: cannot write"));
}

}  // namespace
}  // namespace nav::test
