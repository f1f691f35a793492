#include "authoring/import/gltf/json_shape.h"

#include <algorithm>
#include <cmath>

#include "base/failure.h"
#include "base/message.h"

namespace nav::detail {
namespace json_shapes {

JsonShape need(JsonShape shape) {
    shape.required = true;
    return shape;
}

JsonShape record(Name name, Parts parts) {
    return {JsonShape::Kind::object, name, false, 0, {}, std::move(parts)};
}

JsonShape list_of(Name name, JsonShape part) {
    return {JsonShape::Kind::list, name, false, 0, {}, {std::move(part)}};
}

JsonShape records(Name name, Parts parts) {
    return list_of(name, record({}, std::move(parts)));
}

JsonShape numbers(Name name, std::uint64_t count) {
    return {JsonShape::Kind::list, name, false, count, {}, {{JsonShape::Kind::number}}};
}

JsonShape index_into(Name name, Name target) {
    return {JsonShape::Kind::reference, name, false, 0, target};
}

JsonShape up_to(Name name, std::uint64_t most) {
    return {JsonShape::Kind::whole, name, false, most};
}

}  // namespace json_shapes

namespace {

class ShapeChecker {
public:
    explicit ShapeChecker(const nlohmann::json& root) : root_(root) {}

    void check(nlohmann::json& value, const JsonShape& shape) {
        switch (shape.kind) {
            case JsonShape::Kind::object:
                return check_object(value, shape);
            case JsonShape::Kind::list:
                return check_list(value, shape);
            case JsonShape::Kind::text:
                return expect(value.is_string(), value, "text");
            case JsonShape::Kind::label:
                if (!value.is_string()) value = value.is_number() ? value.dump() : "";
                return;
            case JsonShape::Kind::length:
                return expect(value.is_number() && value >= 0, value, "a length of at least 0");
            case JsonShape::Kind::flag:
                return expect(value.is_boolean(), value, "true or false");
            case JsonShape::Kind::number:
                return expect(value.is_number(), value, "a number");
            case JsonShape::Kind::whole:
                return check_whole(value, shape.limit);
            case JsonShape::Kind::reference:
                return check_reference(value, shape.target);
        }
    }

private:
    struct Step {
        std::string_view member;  ///< Empty in a list.
        std::size_t element = 0;
    };

    [[noreturn]] void refuse(std::string_view cause) const {
        std::string place;
        for (const auto& [member, element] : path_) {
            place +=
                member.empty() ? fmt::format("[{}]", element) : fmt::format("{}{}", place.empty() ? "" : ".", member);
        }
        fail_input("{}: {}", place.empty() ? "this is not a glTF file" : place, cause);
    }

    void expect(bool met, const nlohmann::json& value, std::string_view wanted) const {
        if (!met) refuse(fmt::format("expected {}, but found {}", wanted, excerpt(value.dump())));
    }

    void check_object(nlohmann::json& value, const JsonShape& shape) {
        expect(value.is_object(), value, "an object");
        for (auto member = value.begin(); member != value.end();) {
            const auto part = std::ranges::find(shape.parts, std::string_view(member.key()), &JsonShape::name);
            if (part == shape.parts.end()) {
                member = value.erase(member);
                continue;
            }
            path_.push_back({part->name});
            check(*member++, *part);
            path_.pop_back();
        }
        for (const JsonShape& part : shape.parts) {
            if (part.required && !value.contains(part.name)) refuse(fmt::format("'{}' is missing", part.name));
        }
    }

    void check_list(nlohmann::json& value, const JsonShape& shape) {
        expect(value.is_array(), value, "a list");
        if (shape.limit != 0 && value.size() != shape.limit) {
            refuse(fmt::format("expected {} numbers, but found {}", shape.limit, value.size()));
        }
        for (std::size_t i = 0; i < value.size(); ++i) {
            path_.push_back({{}, i});
            check(value[i], shape.parts.front());
            path_.pop_back();
        }
    }

    /// glTF lets a whole number be written as 3.0, which tinygltf would skip.
    void check_whole(nlohmann::json& value, std::uint64_t most) const {
        const double number = value.is_number() ? value.get<double>() : -1;
        if (number < 0 || number > static_cast<double>(most) || number != std::floor(number)) {
            expect(false, value, fmt::format("a whole number from 0 to {}", most));
        }
        value = static_cast<std::uint64_t>(number);
    }

    void check_reference(nlohmann::json& value, std::string_view target) const {
        check_whole(value, INT_MAX);
        const auto list = root_.find(target);
        const std::size_t count = list == root_.end() ? 0 : list->size();
        if (const auto index = value.get<std::size_t>(); index >= count) {
            refuse(fmt::format("there is no {}[{}]; the file has {}", target, index, count));
        }
    }

    const nlohmann::json& root_;
    std::vector<Step> path_;
};

}  // namespace

void check_json_shape(nlohmann::json& value, const JsonShape& shape, const nlohmann::json& root) {
    ShapeChecker(root).check(value, shape);
}

}  // namespace nav::detail
