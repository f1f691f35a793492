#include <nlohmann/json.hpp>
#include <set>

#include "common/failure.h"
#include "common/input/text.h"
#include "common/json/json_file.h"
#include "common/platform/files.h"

namespace nav::tools {
namespace {

/// Returns an ending for the error message, which names the likely typo where the parser stopped, at byte `at`.
std::string json_hint(std::string_view text, std::size_t at) {
    if (std::string hint = nav::text::typo_hint(text, at); !hint.empty()) return hint;
    const std::string_view before = trimmed(text.substr(0, at));
    const std::string rest = lower_case(text.substr(at, 3));
    if (rest.empty()) return {};
    if (before.ends_with(',') && (rest[0] == ']' || rest[0] == '}')) return "; remove the comma before it";
    if (rest[0] == '#' || rest[0] == '/') return "; JSON has no comments";
    if (rest[0] == '\'') return "; put text in double quotes";
    if (rest == "nan" || rest == "inf" || (before.ends_with('n') && rest.starts_with("an"))) {
        return "; numbers must be finite";
    }
    // The parser may be some letters into the word.
    const std::size_t start = at == 0 ? 0 : text.find_last_of(" \t\r\n,:[{", at - 1) + 1;
    const std::string_view from_word = text.substr(start, 24);
    return ", at " + excerpt(from_word.substr(0, from_word.find_first_of("\r\n")));
}

/// Builds a `Json` from the events of nlohmann-json's parser.
class JsonBuilder {
public:
    /// Messages start with the file and the line, or without a file give the byte. The arguments must outlive it.
    JsonBuilder(std::string_view text, std::string_view file) : text_(text), file_(file) {}

    Json parse() && {
        // The parser would take a zero byte for the end, and ignore the rest.
        if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos)
            refuse_at(zero + 1, "a zero byte");
        nlohmann::json::sax_parse(text_, this);
        return std::move(root_);
    }

    bool null() { return add({}); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(std::int64_t value) { return add(value); }
    bool number_unsigned(std::uint64_t value) { return add(value); }
    bool number_float(double value, const std::string& /*text*/) { return add(value); }
    bool string(std::string& text) { return add(std::move(text)); }
    static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(); }
    bool start_array(std::size_t /*size*/) { return open(); }
    bool end_object() { return close(std::move(open_.back().members)); }
    bool end_array() { return close(std::move(open_.back().elements)); }

    bool key(std::string& name) {
        if (!open_.back().keys.insert(name).second) refuse(fmt::format("the key {} is given twice", excerpt(name)));
        open_.back().members.push_back({std::move(name), {}});
        return true;
    }

    [[noreturn]] bool parse_error(std::size_t position, const std::string& /*token*/,
                                  const std::exception& error) const {
        // The library's text reads "[id] place and context - cause; last read: 'input'".
        std::string_view cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(' ') + 1);
        cause = cause.substr(0, cause.find("; last read"));
        if (cause.starts_with("number overflow")) cause = "a number is too large";
        if (cause.ends_with("after backslash")) cause = "a backslash starts no escape; write / in paths, or double it";
        if (cause.starts_with("unexpected end of input") || cause.find("an empty input") != std::string_view::npos) {
            cause = file_.empty() ? "it ends too soon; write it all on one line" : "it is empty or cut off";
        }
        refuse_at(position, cause);
    }

private:
    struct Container {
        Json::Array elements;
        Json::Object members;
        std::set<std::string> keys;
    };

    [[noreturn]] void refuse(std::string_view cause) const { fail("{}{}{}", file_, file_.empty() ? "" : ": ", cause); }

    /// `position` counts bytes from 1.
    [[noreturn]] void refuse_at(std::size_t position, std::string_view cause) const {
        const std::string hint = position > text_.size() ? "" : json_hint(text_, position - 1);
        if (file_.empty()) fail("invalid JSON at byte {}: {}{}", position, cause, hint);
        std::size_t line = 1;
        for (Lines lines(text_.substr(0, position)); lines.next();) line = lines.number();
        fail("{}:{}: invalid JSON: {}{}", file_, line, cause, hint);
    }

    bool open() {
        if (open_.size() == max_nesting) refuse(fmt::format("the JSON is nested more than {} deep", max_nesting));
        open_.emplace_back();
        return true;
    }

    bool close(Json finished) {
        open_.pop_back();
        return add(std::move(finished));
    }

    bool add(Json value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (open_.back().members.empty()) {
            open_.back().elements.push_back(std::move(value));
        } else {
            open_.back().members.back().value = std::move(value);
        }
        return true;
    }

    std::string_view text_;
    std::string_view file_;
    std::vector<Container> open_;
    Json root_;
};

}  // namespace

Json Json::parse(std::string_view text) {
    return JsonBuilder(text, {}).parse();
}

Json parse_json_file(std::string_view text, const std::string& file) {
    return JsonBuilder(text, file).parse();
}

Json read_json_file(const std::string& file) {
    return parse_json_file(read_text(path_from_utf8(file)), file);
}

}  // namespace nav::tools
