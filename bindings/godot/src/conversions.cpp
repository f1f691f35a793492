#include "conversions.h"

#include <algorithm>

#include "classes.h"
#include "nav/named_options.h"

namespace nav::godot {
namespace {

bool is_pair_of_numbers(const Variant& array) {
    const std::vector<Variant> elements = array.elements();
    return elements.size() == 2 && std::ranges::all_of(elements, [](const Variant& element) {
               return element.type() == GDEXTENSION_VARIANT_TYPE_INT ||
                      element.type() == GDEXTENSION_VARIANT_TYPE_FLOAT;
           });
}

AltitudeBand band_from(const Variant& pair) {
    return {pair.at(0).number(), pair.at(1).number()};
}

PathOptionValue option_value_from(const Variant& value) {
    switch (value.type()) {
        case GDEXTENSION_VARIANT_TYPE_BOOL:
            return value.flag();
        case GDEXTENSION_VARIANT_TYPE_INT:
        case GDEXTENSION_VARIANT_TYPE_FLOAT:
            return value.number();
        case GDEXTENSION_VARIANT_TYPE_STRING:
        case GDEXTENSION_VARIANT_TYPE_STRING_NAME:
            return value.text();
        case GDEXTENSION_VARIANT_TYPE_VECTOR2:
            return band_from(value);
        case GDEXTENSION_VARIANT_TYPE_ARRAY:
            if (is_pair_of_numbers(value)) return band_from(value);
            return names_from(value);
        case GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY:
            return names_from(value);
        case GDEXTENSION_VARIANT_TYPE_DICTIONARY: {
            MediumCosts costs;
            for (const Variant& medium : value.call("keys").elements()) {
                costs.push_back({medium.text(), value[medium].number()});
            }
            return costs;
        }
        default:
            throw std::invalid_argument("expected a bool, a number, a String, a Vector2, an Array or a Dictionary");
    }
}

}  // namespace

std::vector<std::string> names_from(const Variant& array) {
    std::vector<std::string> names;
    for (const Variant& name : array.elements()) names.push_back(name.text());
    return names;
}

Variant array_of(const std::vector<std::string>& names) {
    Variant array = Variant::array();
    for (const std::string& name : names) array.append(name);
    return array;
}

PathOptions path_options_from(const Variant& dictionary, const Snapshot& world) {
    PathOptions base;
    PathOptionValues values;
    for (const Variant& key : dictionary.call("keys").elements()) {
        const std::string name = key.text();
        try {
            if (name == "filter") {
                base = checked(world.filter(dictionary[key].text()));
            } else {
                values.emplace(name, option_value_from(dictionary[key]));
            }
        } catch (const std::invalid_argument& mismatch) {
            throw std::invalid_argument("option '" + name + "': " + mismatch.what());
        }
    }
    return checked(apply_path_options(base, values));
}

Variant dictionary_of(const Transition& transition) {
    return Variant::dictionary({{"link", transition.link},
                                {"action", transition.action},
                                {"from", transition.from},
                                {"to", transition.to},
                                {"from_medium", transition.from_medium},
                                {"to_medium", transition.to_medium},
                                {"arc", transition.arc}});
}

}  // namespace nav::godot
