// To add a key or a built-in type, describe it here. The reader then checks it, and the viewer's editor offers it.

#include "authoring/needs/schema.h"

#include "agents/needs/built_in.h"

namespace nav::detail {
namespace {

const TomlValue::Words guide_choices = {"path", "flow_field"};

constexpr KeySchema required_where_key{.name = "where", .form = KeyForm::properties, .initial = R"({ kind = "item" })"};
constexpr KeySchema need_name_key{.name = "need", .form = KeyForm::need, .hint = "its own"};

ActionMaker read_go_to(const CheckedTable& table) {
    const Vec3 offset = table.point("offset");
    JourneyQuery query;
    query.target = table.has("at") ? Target(table.point("at") + offset) : Target(EntityTarget{.offset = offset});
    query.arrival_distance = table.find_number("distance");
    query.follows_target = table.flag("re_aim");
    query.guide = table.choice("guide") == 0 ? Guide::path : Guide::flow_field;
    return go_to_action(query);
}

std::vector<TypeSchema<ActionMaker>> built_in_actions() {
    using enum KeyForm;
    const KeySchema reach{.name = "reach", .form = amount, .hint = "from the agent's size"};
    return {
        {.name = "find",
         .keys = {required_where_key, {.name = "max_cost", .form = amount, .hint = "no limit"}},
         .item = ItemUse::chooses,
         .make =
             [](const CheckedTable& table) {
                 return find_action(table.properties("where"), table.find_number("max_cost"));
             }},
        {.name = "go_to",
         .keys = {{.name = "at", .form = point, .hint = "the item, or x, y, z"},
                  {.name = "offset", .form = point, .hint = "0, 0, 0"},
                  {.name = "distance", .form = amount, .hint = "the agent's radius"},
                  {"re_aim", flag},
                  {.name = "guide", .form = choice, .hint = "path", .choices = guide_choices}},
         .item = ItemUse::needs,
         .item_unless = "at",
         .make = read_go_to},
        {.name = "wait",
         .keys = {{.name = "seconds", .form = amount, .initial = "1"}},
         .make = [](const CheckedTable& table) { return wait_action(table.number("seconds")); }},
        {.name = "use",
         .keys = {{.name = "seconds", .form = amount, .fallback = 0}, reach, {"consume", flag}},
         .make =
             [](const CheckedTable& table) {
                 return use_action(table.number("seconds"), table.find_number("reach"), table.flag("consume"));
             }},
        {.name = "pick_up",
         .keys = {reach},
         .item = ItemUse::takes,
         .make = [](const CheckedTable& table) { return pick_up_action(table.find_number("reach")); }},
        {.name = "drop",
         .keys = {{"set", properties}},
         .item = ItemUse::chooses,
         .make = [](const CheckedTable& table) { return drop_action(table.properties("set")); }},
    };
}

RequiredRange read_required_range(const CheckedTable& table) {
    return {table.find_number("at_least").value_or(-Bounds::infinity),
            table.find_number("at_most").value_or(Bounds::infinity)};
}

NeedRequirement read_exists(const CheckedTable& table) {
    return require_match_within(table.properties("where"), table.flag("free"), Bounds::infinity);
}

NeedRequirement read_near(const CheckedTable& table) {
    if (!table.has("where")) return require_item_within(table.number("distance"));
    return require_match_within(table.properties("where"), table.flag("free"), table.number("distance"));
}

std::vector<TypeSchema<NeedRequirement>> built_in_requirements() {
    using enum KeyForm;
    const KeySchema at_least{"at_least", number};
    const KeySchema at_most{.name = "at_most", .form = number, .not_below = "at_least"};
    const std::vector<std::string_view> range{"at_least", "at_most"};
    constexpr std::string_view property_with_range = "'property' goes together with 'at_least' or 'at_most'";
    return {
        {.name = "level",
         .keys = {need_name_key, at_least, at_most},
         .dependencies = {{.wanted = range, .message = "a 'level' needs 'at_least' or 'at_most'"}},
         .make =
             [](const CheckedTable& table) { return require_level(table.need("need"), read_required_range(table)); }},
        {.name = "carrying",
         .keys = {{"where", properties}},
         .make = [](const CheckedTable& table) { return require_carrying(table.properties("where")); }},
        {.name = "exists", .keys = {required_where_key, {"free", flag}}, .make = read_exists},
        {.name = "near",
         .keys = {{.name = "distance", .form = amount, .initial = "1"}, {"where", properties}, {"free", flag}},
         .dependencies = {{.given = {"free"}, .wanted = {"where"}, .message = "'requirement' needs 'where'"}},
         .item = ItemUse::needs,
         .item_unless = "where",
         .without_item = "there is no item here to be near; give 'where', or put this after a 'find'",
         .make = read_near},
        {.name = "item",
         .keys = {{"where", properties}, {"property", name}, at_least, at_most},
         .dependencies = {{.given = {"property"}, .wanted = range, .message = property_with_range},
                          {.given = range, .wanted = {"property"}, .message = property_with_range}},
         .item = ItemUse::needs,
         .without_item = "there is no item here; put this on a 'find' or a later action",
         .make =
             [](const CheckedTable& table) {
                 return require_item(table.properties("where"), table.name("property"), read_required_range(table));
             }},
    };
}

}  // namespace

NeedsSchema needs_schema() {
    using enum KeyForm;
    return {
        .need = {{.name = "name", .form = name, .initial = R"("need")"},
                 {.name = "min", .form = number, .fallback = 0},
                 {.name = "max", .form = number, .fallback = 100},
                 {.name = "start", .form = number, .hint = "min"},
                 {.name = "rate", .form = number, .fallback = 0, .hint = "each second"},
                 {"curve", curve},
                 {.name = "retry", .form = amount, .fallback = 1, .hint = "second"},
                 {"iterator", iterator},
                 {"method", tables}},
        .method =
            {{"name", name}, {"interruptible", flag}, {"requirement", tables}, {"action", tables}, {"effect", tables}},
        .action = {{"in_use", flag},
                   {"keep_in_use", flag},
                   {.name = "timeout", .form = positive, .hint = "none"},
                   {"requirement", tables}},
        .requirement = {{"not", flag}},
        .effect = {need_name_key, {.name = "change", .form = number, .initial = "-50"}},
        .action_types = built_in_actions(),
        .requirement_types = built_in_requirements(),
        .iterators = {{"in_order", methods_in_order}, {"random", methods_at_random}, {"in_turn", methods_in_turn}},
    };
}

}  // namespace nav::detail
