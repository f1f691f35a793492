#include "navbake/depfile.h"

#include "common/failure.h"
#include "common/input/text.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

std::string make_word(const std::filesystem::path& path) {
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
                   std::span<const std::filesystem::path> inputs) {
    std::string text = make_word(target) + ":";
    for (const std::filesystem::path& input : inputs) text += " \\\n  " + make_word(input);
    text += '\n';
    for (const std::filesystem::path& input : inputs) text += make_word(input) + ":\n";
    if (file.has_parent_path()) make_folders(file.parent_path());
    overwrite_file(file, as_bytes(text));
}

}  // namespace nav::tools
