#include "navbake/ninja_file.h"

#include <map>
#include <set>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/platform/files.h"

// Which files a sublevel needs changes as geometry moves, so no bake step lists any. Instead, a change to any source
// rewrites the Ninja file, and each step holds the key of its chunks. The key is in a response file that nothing reads,
// because Ninja counts that as part of the command, and reruns the steps whose command changed.
//
// A step's depfile lists the files that the step wrote, so that it runs again when one is lost. Without `restat`, Ninja
// 1.12 and later would take them for inputs that changed during the step.

namespace nav::tools {
namespace {

namespace fs = std::filesystem;

std::string ninja_escaped(std::string_view text, std::string_view special) {
    if (text.find_first_of("\r\n") != std::string_view::npos) {
        fail("{}: a Ninja file cannot hold a line break; rename it", excerpt(text));
    }
    std::string escaped;
    for (const char c : text) {
        if (special.find(c) != std::string_view::npos) escaped += '$';
        escaped += c;
    }
    return escaped;
}

/// Ninja has no escape for a vertical bar, so the bar comes from a variable.
std::string ninja_path(const fs::path& path) {
    std::string escaped;
    for (const char c : ninja_escaped(utf8_of(normal_path(path)), "$ :")) {
        escaped += c == '|' ? std::string("${bar}") : std::string(1, c);
    }
    return escaped;
}

std::string ninja_command_word(std::string_view word) {
    return ninja_escaped(command_word(word), "$");
}

constexpr std::string_view ninja_rules = R"(
rule plan
  command = $navbake --emit-ninja $out
  description = Planning the bake
  generator = 1
rule bake
  command = $navbake $only --stamp $out
  rspfile = $out.key
  rspfile_content = $key
  restat = 1
  description = Baking $name
  depfile = $stamp
rule link
  command = $navbake --link
  description = Publishing the world
  restat = 1
)";

std::string plan_steps(const fs::path& file, std::span<const fs::path> sources) {
    std::set<std::string> inputs;
    for (const fs::path& source : sources) inputs.insert(ninja_path(absolute_path(source)));
    if (const auto program = own_program_path()) inputs.insert(ninja_path(*program));
    const std::string self = ninja_path(absolute_path(file));

    std::string text = fmt::format("\nbuild {}: plan", self);
    for (const std::string& input : inputs) text += " $\n    " + input;
    text += "\n\n# Ninja refreshes its file only under the name that it was given.\n";
    for (const std::string& alias : std::set{ninja_path(file), ninja_path(file.filename())}) {
        if (alias != self) text += fmt::format("build {}: phony {}\n", alias, self);
    }
    text += "\n# A source that is deleted calls for a new plan, and is no error.\n";
    for (const std::string& input : inputs) text += fmt::format("build {}: phony\n", input);
    return text;
}

std::string bake_steps(const fs::path& file, const fs::path& folder, const fs::path& state, const BakeReport& report) {
    std::map<std::string, std::vector<std::uint64_t>> keys;
    for (const BakeReport::Chunk& chunk : report.chunks) keys[chunk.sublevel].push_back(chunk.key);
    std::string text = "\n";
    std::string stamps;
    for (const auto& [sublevel, chunk_keys] : keys) {
        const fs::path stamp = file_in(state, fmt::format("{:016x}.stamp", hash_bytes(as_bytes(sublevel))));
        text += fmt::format("build {}: bake\n  name = {}\n  only = {}\n  key = {:016x}\n  stamp = {}\n",
                            ninja_path(stamp), ninja_escaped(sublevel, "$"), ninja_command_word("--only=" + sublevel),
                            hash_bytes(std::as_bytes(std::span(chunk_keys))), ninja_path(stamp));
        stamps += " $\n    " + ninja_path(stamp);
    }
    return text + fmt::format("\nbuild {0}: link {1}{2}\n\ndefault {0}\n", ninja_path(baked_index_path(folder)),
                              ninja_path(file), stamps);
}

}  // namespace

void write_ninja_file(const fs::path& file, const fs::path& folder, std::span<const std::string> words,
                      std::span<const fs::path> sources, const BakeReport& report) {
    const fs::path self = absolute_path(file);
    const fs::path baked = absolute_path(folder);
    const fs::path state = fs::path(self) += ".state";
    std::string command = ninja_command_word(utf8_of(own_program_path().value_or("navbake")));
    for (const std::string& word : words) command += " " + ninja_command_word(word);

    const std::string text = fmt::format(
        "# Written by navbake --emit-ninja, and again whenever a source changes.\n"
        "bar = |\nbuilddir = {}\nnavbake = {} -o {}\n{}{}{}",
        ninja_path(state), command, ninja_command_word(utf8_of(baked)), ninja_rules, plan_steps(file, sources),
        bake_steps(self, baked, state, report));
    make_folders(state);
    // The file is written last. If its folder were newer and listed by a glob, Ninja would plan for ever.
    write_output_file(file, text);
}

}  // namespace nav::tools
