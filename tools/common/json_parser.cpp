#include <nlohmann/json.hpp>
#include <set>

#include "common/json.h"
#include "core/failure.h"

namespace nav::tools {
namespace {

/// Builds a `Json` from the events of nlohmann-json's parser.
class JsonBuilder {
public:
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
        if (!open_.back().keys.insert(name).second) detail::fail("the key '{}' is given twice", name);
        open_.back().members.push_back({std::move(name), {}});
        return true;
    }

    static bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& error) {
        // The library's text reads "[id] place and context - cause; last read: 'input'".
        std::string_view cause = error.what();
        const std::size_t dash = cause.find(" - ");
        cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(' ') + 1);
        detail::fail("invalid JSON at byte {}: {}", position, cause.substr(0, cause.find("; last read")));
    }

    Json take() { return std::move(root_); }

private:
    /// Values are written and destroyed by recursion.
    static constexpr std::size_t max_depth = 100;

    struct Container {
        Json::Array elements;
        Json::Object members;
        std::set<std::string> keys;
    };

    bool open() {
        if (open_.size() == max_depth) detail::fail("the JSON is nested more than {} deep", max_depth);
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

    std::vector<Container> open_;
    Json root_;
};

}  // namespace

Json Json::parse(std::string_view text) {
    // The parser would take a zero byte for the end, and ignore the rest.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
        detail::fail("invalid JSON at byte {}: a zero byte", zero + 1);
    }
    JsonBuilder builder;
    nlohmann::json::sax_parse(text, &builder);
    return builder.take();
}

}  // namespace nav::tools
