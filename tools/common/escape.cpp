#include "common/escape.h"

#include <fmt/core.h>

#include <array>
#include <cstdint>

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
    const auto lead = static_cast<unsigned char>(text.front());
    Character character{text.substr(0, 1), lead, lead < 0x80};
    const std::size_t size = lead >= 0xf0 ? 4 : (lead >= 0xe0 ? 3 : 2);
    if (lead >= 0xc0 && lead < 0xf8 && size <= text.size()) {
        constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
        std::uint32_t code = lead & (0x7fU >> size);
        bool continued = true;
        for (const char byte : text.substr(1, size - 1)) {
            continued = continued && (byte & 0xc0) == 0x80;
            code = (code << 6) | (byte & 0x3f);
        }
        const bool surrogate = code >= 0xd800 && code <= 0xdfff;
        if (continued && code >= least[size] && code <= 0x10ffff && !surrogate) {
            character = {text.substr(0, size), code, true};
        }
    }
    text.remove_prefix(character.bytes.size());
    return character;
}

/// C0 and C1 controls, line separators, and the marks that reorder the text after them.
bool steers_terminal(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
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

std::string json_string(std::string_view text) {
    std::string out = "\"";
    while (!text.empty()) {
        const Character character = take_character(text);
        if (!character.valid) {
            out += "\\ufffd";
        } else if (steers_terminal(character.code)) {
            out += fmt::format("\\u{:04x}", character.code);
        } else {
            if (character.code == '"' || character.code == '\\') out += '\\';
            out += character.bytes;
        }
    }
    return out + '"';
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
