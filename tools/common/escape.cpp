#include "common/escape.h"

#include <fmt/core.h>

#include <cstdint>

#include "common/text.h"

namespace nav::tools {
namespace {

struct Character {
    std::string_view bytes;
    std::uint32_t code = 0;
    /// When false, `bytes` is one stray byte and `code` its value.
    bool valid = false;
};

/// Removes the first character from `text`, which is not empty.
Character take_character(std::string_view& text) {
    const auto [code, size] = first_sequence(text);
    const Character character = size == 0 ? Character{text.substr(0, 1), static_cast<unsigned char>(text.front())}
                                          : Character{text.substr(0, size), code, true};
    text.remove_prefix(character.bytes.size());
    return character;
}

}  // namespace

std::string printable(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const Character character = take_character(text);
        if (character.valid && !steers_terminal(character.code)) {
            out += character.bytes;
        } else if (character.bytes.size() == 1) {
            out += fmt::format("\\x{:02x}", character.code);
        } else {
            out += fmt::format("\\u{:04x}", character.code);
        }
    }
    return out;
}

std::string xml_text(std::string_view text) {
    const std::string shown = printable(text);
    std::string out;
    for (std::string_view rest = shown; !rest.empty();) {
        const Character character = take_character(rest);
        if (character.code == 0xfffe || character.code == 0xffff) {
            out += fmt::format("\\u{:04x}", character.code);
        } else if (character.bytes.find_first_of("<>&\"'") == 0) {
            out += fmt::format("&#{};", character.code);
        } else {
            out += character.bytes;
        }
    }
    return out;
}

std::string csv_text(std::string_view text) {
    std::string cell = printable(text);
    const std::size_t first = cell.find_first_not_of(' ');
    if (first != std::string::npos && cell.find_first_of("=+-@", first) == first) cell.insert(cell.begin(), '\'');
    if (cell.find_first_of("\",;") == std::string::npos) return cell;
    std::string quoted = "\"";
    for (const char byte : cell) quoted.append(byte == '"' ? 2 : 1, byte);
    return quoted + '"';
}

}  // namespace nav::tools
