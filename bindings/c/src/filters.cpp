#include "handles.h"
#include "nav/named_options.h"

namespace nav::c {
namespace {

void set_option(LibnavFilter filter, const char* key, PathOptionValue value) {
    const auto object = object_of<FilterObject>(filter);
    object->options = unwrap(apply_path_options(object->options, {{text_of(key), std::move(value)}}));
}

}  // namespace

std::shared_ptr<const FilterObject> filter_of(LibnavFilter filter) {
    static const auto defaults = std::make_shared<FilterObject>();
    return filter.id == 0 ? defaults : object_of<FilterObject>(filter);
}

}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_filter_create(LibnavWorld world, const char* name, LibnavFilter* filter) {
    return guarded(__func__, [&] {
        LibnavFilter& made = required(filter, "filter");
        auto object = std::make_shared<FilterObject>();
        if (const std::string named = text_of(name); !named.empty())
            object->options = unwrap(object_of<WorldObject>(world)->world.snapshot().filter(named));
        made = {add_object(std::move(object))};
    });
}

LibnavResult nav_filter_set_flag(LibnavFilter filter, const char* key, bool value) {
    return guarded(__func__, [&] { set_option(filter, key, value); });
}

LibnavResult nav_filter_set_number(LibnavFilter filter, const char* key, double value) {
    return guarded(__func__, [&] { set_option(filter, key, value); });
}

LibnavResult nav_filter_set_name(LibnavFilter filter, const char* key, const char* value) {
    return guarded(__func__, [&] { set_option(filter, key, text_of(value)); });
}

LibnavResult nav_filter_set_names(LibnavFilter filter, const char* key, const char* const* values, size_t count) {
    return guarded(__func__, [&] { set_option(filter, key, texts_of(values, count, "values")); });
}

LibnavResult nav_filter_set_altitude(LibnavFilter filter, double min, double max) {
    return guarded(__func__, [&] { set_option(filter, "altitude", nav::AltitudeBand{min, max}); });
}

LibnavResult nav_filter_set_medium_cost(LibnavFilter filter, const char* medium, double cost) {
    return guarded(__func__, [&] {
        const nav::MediumCost own{text_of(medium), cost};
        nav::MediumCosts costs = object_of<FilterObject>(filter)->options.traveller.medium_costs;
        std::erase_if(costs, [&](const nav::MediumCost& other) { return other.medium == own.medium; });
        costs.push_back(own);
        set_option(filter, "medium_costs", std::move(costs));
    });
}
