#include <toml++/toml.h>

#include <algorithm>

#include "authoring/text/text.h"
#include "authoring/text/toml_text.h"
#include "authoring/text/toml_value.h"
#include "authoring/text/value_limits.h"
#include "base/ascii.h"
#include "base/failure.h"
#include "base/message.h"
#include "platform/paths.h"

namespace nav::detail {
namespace {

TomlValue converted(const toml::node& node, std::string_view key, const std::string& file) {
    TomlValue value{
        TomlValue::Compound::date, {}, std::string(key), fmt::format("{}:{}", file, node.source().begin.line)};
    if (key.size() > max_name_bytes) {
        value.refuse(fmt::format("the key {} is longer than the limit of {} bytes", excerpt(key), max_name_bytes),
                     ErrorCode::limit_exceeded);
    }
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

[[noreturn]] void refuse_syntax(const toml::parse_error& error, std::string_view text, const std::string& file) {
    const auto [number, column] = error.source().begin;
    std::string shown;
    std::string hint;
    for (Lines lines(text); lines.next();) {
        if (lines.number() != number) continue;
        const std::string_view line = lines.text();
        // The parser counts characters from 1, and every byte but a continuation byte starts one.
        std::size_t at = 0;
        for (std::size_t characters = 0; at < line.size(); ++at) {
            if ((line[at] & 0xC0) != 0x80 && ++characters >= column) break;
        }
        shown = " at " + excerpt(trimmed(line));
        hint = text::typo_hint(line, at);
    }
    std::string cause(error.description());
    if (cause.starts_with("Error ")) cause[0] = 'e';
    if (cause.find("inline table") != std::string::npos && cause.find("\\n") != std::string::npos) {
        hint = "; a table in { } must stay on one line";
    }
    fail_input("{}:{}: not valid TOML{}: {}{}", file, number, shown, cause, hint);
}

}  // namespace

TomlValue read_toml(const std::filesystem::path& file) {
    const std::string name = utf8_of(file);
    const std::string text = strict_toml(read_text(file, max_toml_bytes), name);
    try {
        return converted(toml::parse(text), "", name);
    } catch (const toml::parse_error& error) {
        refuse_syntax(error, text, name);
    }
}

}  // namespace nav::detail
