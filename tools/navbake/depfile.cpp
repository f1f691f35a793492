#include "navbake/depfile.h"

#include "common/failure.h"
#include "common/input/text.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

/// Make reads these characters as syntax, and has no escape for them that Ninja knows too.
std::filesystem::path safe_for_make(const std::filesystem::path& path) {
    const std::string name = utf8_of(path);
    // To Make, a name that ends in a parenthesis is a member of an archive.
    const bool is_member = name.ends_with(')');
    const std::size_t syntax = name.find_first_of("=;|");
    if (syntax == std::string::npos && !is_member) return path;
    if (syntax == std::string::npos && path_kind(path) == PathKind::folder) return path / ".";
    fail("{}: Make would misread the '{}' of this name in a depfile; rename it, or use --emit-ninja", name,
         syntax == std::string::npos ? ')' : name[syntax]);
}

std::string make_word(std::filesystem::path path, DepfileReaders readers) {
    if (readers == DepfileReaders::make_and_ninja) path = safe_for_make(path);
    // The colon of a drive is not escaped, since Make and Ninja on Windows know it.
    std::string word = utf8_of(path.root_name());
    for (const char c : utf8_of(path).substr(word.size())) {
        if (c == '\n' || c == '\r' || c == '\t') {
            fail("{}: a depfile cannot hold a line break or a tab; rename it", excerpt(utf8_of(path)));
        }
        if (c == ' ' || c == '#' || c == ':') word += '\\';
        if (c == '$') word += '$';
        word += c;
    }
    return word;
}

}  // namespace

void write_depfile(const std::filesystem::path& file, const std::filesystem::path& target,
                   std::span<const std::filesystem::path> inputs, DepfileReaders readers) {
    std::string text = make_word(target, readers) + ":";
    for (const std::filesystem::path& input : inputs) text += " \\\n  " + make_word(input, readers);
    text += '\n';
    for (const std::filesystem::path& input : inputs) text += make_word(input, readers) + ":\n";
    if (file.has_parent_path()) make_folders(file.parent_path());
    write_output_file(file, text);
}

}  // namespace nav::tools
