#include "common/input/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "common/failure.h"

namespace nav::tools {

std::uint64_t hash_bytes(ByteView bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::string read_text(const std::filesystem::path& file) {
    return unwrap(text::read_file(file));
}

std::string decode_text(std::string_view bytes, std::string_view source) {
    return unwrap(text::decode(bytes, source));
}

std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string_view take_word(std::string_view& text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
    text.remove_prefix(word.size());
    return word;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return lower;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    result.reserve(text.size());
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    result += text;
    return result;
}

bool has_decimal_comma(std::string_view word) {
    return word.find(',') != std::string_view::npos && !word.ends_with(',') && parse_number(replaced(word, ",", "."));
}

std::string long_line_problem() {
    return fmt::format("the line is longer than the limit of {} MiB", max_line_bytes >> 20);
}

bool Lines::next() {
    if (rest_.empty()) return false;
    line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line_.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    if (line_.size() > max_line_bytes && !source_.empty()) fail("{}:{}: {}", source_, number_, long_line_problem());
    return true;
}

}  // namespace nav::tools
