#include "authoring/manifest/name_pattern.h"

namespace nav::detail {

bool wildcard_match(std::string_view pattern, std::string_view name) {
    const auto after_character = [&](std::size_t at) {
        for (++at; at < name.size() && (static_cast<unsigned char>(name[at]) & 0xC0) == 0x80;) ++at;
        return at;
    };
    // After a mismatch only the last star takes more text, because it can match whatever an earlier star could.
    std::size_t star = std::string_view::npos;
    std::size_t star_end = 0;
    std::size_t next = 0;
    for (std::size_t at = 0; at < name.size();) {
        if (next < pattern.size() && pattern[next] == '*') {
            star = next++;
            star_end = at;
        } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == name[at])) {
            at = pattern[next++] == '?' ? after_character(at) : at + 1;
        } else if (star != std::string_view::npos) {
            next = star + 1;
            at = star_end = after_character(star_end);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace nav::detail
