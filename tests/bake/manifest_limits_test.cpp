#include <clocale>
#include <cstdlib>
#include <locale>
#include <set>

#include "project.h"
#include "support/program.h"

namespace nav::detail {
namespace {

std::string repeated_text(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

TEST_CASE("a manifest past a limit, or with a typo, is refused with its line") {
    Project project;
    const std::string sublevel = "[[sublevel]]\nname = 's'\n";
    const std::vector<std::array<std::string, 2>> cases{
        {"a = " + repeated_text("[", 100'000), ":4: the TOML is nested more than 100 deep"},
        {repeated_text("a.", 100'000) + "a = 1", ":4: the TOML is nested"},
        {"[" + repeated_text("a.", 100'000) + "a]", ":4: the TOML is nested"},
        {"a = " + repeated_text("{ a.a.a = ", 40), ":4: the TOML is nested"},
        {repeated_text("k", 2000) + " = 1", "longer than the limit of 1024 bytes"},
        {"[[sublevel]]\nname = '" + repeated_text("n", 2000) + "'", ":5: 'name' must be at most 1024 bytes"},
        {"[[sublevel]]\nname = '../up'", ":4: the sublevel name '../up' would lead out of the output folder"},
        {"[[sublevel]]\nname = 'a\\..\\..'", "would lead out"},
        {"[[sublevel]]\nname = '/up'", "would lead out"},
        {"[[sublevel]]\nname = 'C:\\up'", "would lead out"},
        {"[[sublevel]]\nname = '../{stem}'\neach = '*.obj'", "would lead out"},
        {"[[agent]]\nname = '..'\nradius = 1", ":4: the agent name '..' would lead out"},
        {sublevel + (test::on_posix ? "geometry = '/dev/zero'" : "geometry = 'NUL'"),
         test::on_posix ? ":6: /dev/zero is a device or a pipe" : "/NUL is a device or a pipe"},
        {sublevel + "geometry = '" + repeated_text("g", 300) + ".obj'", "world.toml:6: "},
        {sublevel + "seeds = [[0, 1e13, 0]]", ":6: 'seeds': 10000000000000 is beyond the limit on coordinates"},
        {sublevel + "volumes = { fit = true, padding = 1e300 }", ":6: 'padding': 1e+300 is beyond"},
        {sublevel + "seeds = [[0,5, 1, 2]]", "decimal commas"},
        {"[world]\nunit = 1e-300", ":5: 'unit' must be from"},
        {"clearance = 0,5", "decimal comma"},
        {"collision = { a = 10,25 }", "decimal comma"},
        {"clearance =\u00A01", "no-break space"},
        {"[[sublevel]]\nname = \u201Cs\u201D", "straight quotes"}};
    for (const auto& [text, cause] : cases) check_mentions(project.error(text), cause);
}

TEST_CASE("names that a file system would refuse or confuse get files of their own") {
    const Project project;
    std::string text;
    const Strings names{"CON", "nul.txt", "Hall", "hall", "a/b", "a..b", std::string(1000, 'x')};
    for (const std::string& name : names) {
        text += fmt::format("[[sublevel]]\nname = '{}'\nvolumes = {{ min = [0, 0, 0], max = [1, 1, 1] }}\n", name);
    }
    project.bake(text);
    std::set<std::string> files;
    for (std::string name : list_folder(project / "out")) {
        if (!name.ends_with(".navchunk")) continue;
        CHECK((name.size() < 128 && name.find("-drone-") < name.find('.')));
        for (char& c : name) c = static_cast<char>(std::tolower(c));
        files.insert(name);
    }
    CHECK(files.size() == names.size());
}

TEST_CASE("what multiplies in a manifest is bounded") {
    Project project;
    project.write(repeated_text("d/", 14) + "deep.obj", "");
    // Each `**` may take any share of the folders.
    const Manifest deep =
        project.read("[[sublevel]]\neach = '" + repeated_text("**/d/", 7) + repeated_text("**/", 99) + "*'");
    CHECK(deep.spec.sublevels.size() == 1);

    for (int i = 0; i < 600; ++i) project.write(fmt::format("many/{}.obj", i), "");
    check_mentions(project.error("[[sublevel]]\neach = 'many/*'\nentity = { at = [0, 0, 0], properties.a = '" +
                                 std::string(250'000, 'a') + "' }"),
                   ":4: written out for each of its 600 files");
    for (int i = 0; i <= 100; ++i) project.write(fmt::format("{}.toml", i), fmt::format("include = '{}.toml'", i + 1));
    CHECK_THROWS_WITH(read_manifest(project / "0.toml"),
                      ContainsSubstring("100.toml:1: includes are nested more than"));
}

TEST_CASE("the folder of a file beside the manifest is not the root") {
    const Manifest manifest = Project().read("[[sublevel]]\neach = 'room.obj'\ngeometry = '{folder}/{stem}.obj'");
    CHECK(manifest.spec.sublevels.at(0).geometry.at(1).name == "room.obj");
}

/// Sets a locale with decimal commas for C++ and for C.
class CommaLocale {
public:
    CommaLocale() : before_(std::locale::global(std::locale(std::locale::classic(), new Punctuation))) {
#if defined(_WIN32)
        const bool is_set = std::setlocale(LC_NUMERIC, "German") != nullptr;
#else
        REQUIRE(test::run({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder_ / "commas"}).exit_code == 0);
        ::setenv("LOCPATH", (folder_ / "").c_str(), 1);
        const bool is_set = std::setlocale(LC_NUMERIC, "commas") != nullptr;
        ::unsetenv("LOCPATH");
#endif
        REQUIRE(is_set);
        REQUIRE(*std::localeconv()->decimal_point == ',');
    }
    CommaLocale(const CommaLocale&) = delete;
    CommaLocale& operator=(const CommaLocale&) = delete;
    ~CommaLocale() { std::locale::global(before_); }

private:
    struct Punctuation : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };

    test::TempDir folder_;
    std::locale before_;
};

TEST_CASE("a game's locale changes no baked byte") {
    const auto baked_index = [] {
        const Project project;
        project.write("a.obj", "v 0.5 1.25e0 0.123456789012345678\nv 3.5 1.25 0\nv 0 1.25 3.5\nf 1 2 3\n");
        project.write_gltf("b.gltf",
                           R"({"name": "E", "extras": {"n": [1234.5]}}, {"mesh": 0, "translation": [1.5, 2.25, 1.5]})");
        project.bake(R"([markers]
            entities = "E"
            [[sublevel]]
            name = "s"
            geometry = ["a.obj", "b.gltf"]
            volumes = { min = [-0.5, -0.5, -0.5], max = [4.5, 4.5, 4.5] }
            entity = { at = [1.5, 3.5, 1.5], properties = { a = [1234.5, 1_000_000] } })");
        return read_file(project / "out" / index_file_name);
    };
    const Bytes usual = baked_index();
    const CommaLocale locale;
    CHECK((baked_index() == usual));
}

}  // namespace
}  // namespace nav::detail
