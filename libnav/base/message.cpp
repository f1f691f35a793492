#include "base/message.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/ascii.h"
#include "base/utf8.h"

namespace nav::text {
namespace {

/// Selects control characters, and characters that take no room or reorder a line.
constexpr bool is_invisible(char32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0xA0) || (code >= 0x200B && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202F) || (code >= 0x2060 && code <= 0x2069) || code == 0xFEFF;
}

/// Counts the insertions, deletions, changes and swaps of neighbours between two words (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> table((a.size() + 1) * (b.size() + 1));
    const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& { return table[i * (b.size() + 1) + j]; };
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                at(i, j) = i + j;
                continue;
            }
            at(i, j) =
                std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
        }
    }
    return table.back();
}

}  // namespace

std::string excerpt(std::string_view value) {
    constexpr int most_characters = 80;
    std::size_t end = 0;
    for (int count = 0; count < most_characters && end < value.size(); ++count) {
        end += std::max<std::size_t>(detail::first_sequence(value.substr(end)).size, 1);
    }
    return fmt::format("'{}{}'", detail::escaped(value.substr(0, end), is_invisible), end < value.size() ? "..." : "");
}

std::string did_you_mean(std::string_view word, std::span<const std::string_view> names) {
    constexpr std::size_t longest_word = 200;
    if (word.empty() || word.size() > longest_word) return {};
    const std::string typed = detail::lower_case(word);
    const std::size_t most_edits = (typed.size() + 1) / 3;
    const std::string_view* best = nullptr;
    std::size_t least_edits = most_edits + 2;
    for (const std::string_view& name : names) {
        if (name.size() > longest_word) continue;
        const std::string candidate = detail::lower_case(name);
        const std::size_t edits = edit_distance(typed, candidate);
        // The start of a name, such as 'voxel' for 'voxel_size', ranks behind every near miss.
        const bool shortened = typed.size() >= 3 && candidate.starts_with(typed);
        if (edits > most_edits && !shortened) continue;
        if (const std::size_t rank = std::min(edits, most_edits + 1); rank < least_edits) {
            least_edits = rank;
            best = &name;
        }
    }
    return best == nullptr ? std::string() : fmt::format("; did you mean {}?", excerpt(*best));
}

std::string did_you_mean(std::string_view word, std::span<const std::string> names) {
    return did_you_mean(word, std::vector<std::string_view>(names.begin(), names.end()));
}

}  // namespace nav::text

namespace nav::detail {

std::string suggestion_for(std::string_view word, std::span<const std::string> names, std::size_t most_listed) {
    std::string suggestion = did_you_mean(word, names);
    if (!suggestion.empty() || names.empty() || names.size() > most_listed) return suggestion;
    return fmt::format("; choose from {}", fmt::join(names, ", "));
}

}  // namespace nav::detail
