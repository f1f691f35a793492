#include <toml++/toml.h>

#include <algorithm>

#include "config/toml_value.h"
#include "core/failure.h"
#include "core/paths.h"
#include "core/text.h"

namespace nav::detail {
namespace {

/// `rest` follows a backslash.
bool is_toml_escape(std::string_view rest) {
    if (rest.starts_with('u') || rest.starts_with('U')) {
        const std::size_t digits = rest[0] == 'u' ? 4 : 8;
        return rest.find_first_not_of("0123456789abcdefABCDEF", 1) > digits;
    }
    return std::string_view("btnfr\"\\\n").find(rest.substr(0, 1)) != std::string_view::npos;
}

/// Doubles each backslash of a one-line "string" that starts no escape. Valid TOML passes unchanged.
std::string with_backslashes_escaped(std::string_view text) {
    std::string result;
    std::string_view closer;
    while (!text.empty()) {
        std::size_t taken = 1;
        if (closer.empty()) {
            for (const std::string_view opener : {R"(""")", "'''", "\"", "'", "#"}) {
                if (!text.starts_with(opener)) continue;
                closer = opener == "#" ? "\n" : opener;
                taken = opener.size();
                break;
            }
        } else if (text[0] == '\\' && closer[0] == '"') {
            if (closer.size() == 1 && !is_toml_escape(text.substr(1))) result += '\\';
            taken = 2;
        } else if (text.starts_with(closer)) {
            // The text of a multi-line string may itself end in quotes.
            if (closer.size() == 3) taken = text.find_first_not_of(closer[0]);
            closer = {};
        }
        result += text.substr(0, taken);
        text.remove_prefix(std::min(taken, text.size()));
    }
    return result;
}

TomlValue converted(const toml::node& node, std::string_view key, const std::string& file) {
    TomlValue value{
        TomlValue::Compound::date, {}, std::string(key), fmt::format("{}:{}", file, node.source().begin.line)};
    if (const toml::table* table = node.as_table()) {
        value.content = TomlValue::Compound::table;
        for (const auto& [name, member] : *table) value.members.push_back(converted(member, name.str(), file));
    } else if (const toml::array* array = node.as_array()) {
        value.content = TomlValue::Compound::array;
        for (const toml::node& member : *array) value.members.push_back(converted(member, key, file));
    } else if (node.is_string()) {
        value.content = node.as_string()->get();
    } else if (node.is_integer()) {
        value.content = node.as_integer()->get();
    } else if (node.is_floating_point()) {
        value.content = node.as_floating_point()->get();
    } else if (node.is_boolean()) {
        value.content = node.as_boolean()->get();
    }
    return value;
}

}  // namespace

TomlValue read_toml(const std::filesystem::path& file) {
    const std::string saved = valid_utf8(read_text(file));
    std::string text;
    for (Lines lines(saved); lines.next();) text.append(lines.text()) += '\n';
    try {
        return converted(toml::parse(with_backslashes_escaped(text)), "", utf8_of(file));
    } catch (const toml::parse_error& error) {
        const std::size_t number = error.source().begin.line;
        std::string shown;
        for (Lines lines(text); lines.next();) {
            if (lines.number() == number) shown = " at " + excerpt(trimmed(lines.text()));
        }
        std::string cause(error.description());
        if (cause.starts_with("Error ")) cause[0] = 'e';
        if (cause.find("inline table") != std::string::npos && cause.find("\\n") != std::string::npos) {
            cause += "; a table in { } must stay on one line";
        }
        fail("{}:{}: not valid TOML{}: {}", utf8_of(file), number, shown, cause);
    }
}

}  // namespace nav::detail
