#include <map>

#include "entities/helpers.h"
#include "nav/inspect.h"
#include "query/nearest/nearby.h"
#include "support/catch.h"
#include "world/graph/world_state.h"

namespace nav::test {
namespace {

using EntityModel = std::map<EntityId, Entity>;

constexpr Bounds store_space{{-900, -900, -900}, {900, 900, 900}};

Properties random_properties(Random& random) {
    Properties properties{{"kind", std::to_string(random.below(3))}};
    if (random.below(2) == 0) properties["level"] = static_cast<double>(random.below(40));
    if (random.below(4) == 0) properties["lit"] = random.below(2) == 0;
    return properties;
}

/// Makes the same random change in the world and in its model. `growth` changes in 10 add an entity.
void change_both(Random& random, std::size_t growth, Edit& edit, EntityModel& model) {
    if (model.empty() || random.below(10) < growth) {
        Entity entity{random.point_in(store_space), random_properties(random)};
        entity.id = edit.add_entity(entity);
        model[entity.id] = entity;
        return;
    }
    Entity& entity = model.lower_bound(1 + random.below(model.rbegin()->first))->second;
    const std::size_t choice = random.below(6);
    if (choice == 0) {
        entity.at = random.point_in(random.below(9) == 0 ? store_space.grown(1e9) : store_space);
        edit.move_entity(entity.id, entity.at);
    } else if (choice == 1) {
        entity.properties = random_properties(random);
        edit.set_properties(entity.id, entity.properties);
    } else if (choice == 2) {
        if (edit.reserve(entity.id, 7)) entity.holder = 7;
    } else {
        edit.remove_entity(entity.id);
        model.erase(EntityId{entity.id});
    }
}

void check_against(const EntityModel& model, const Snapshot& world, Random& random) {
    EntityModel listed;
    for (const Entity* entity : list_entities(world)) listed[entity->id] = *find_entity(world, entity->id);
    REQUIRE(listed == model);

    const Properties where = random_properties(random);
    Ids expected;
    for (const auto& [id, entity] : model) {
        if (std::ranges::includes(entity.properties, where) && entity.holder == 0) expected.push_back(id);
    }
    const EntityFilter filter{.where = where, .skip_reserved = true};
    CHECK(ids_of(list_entities(world, filter)) == expected);

    const Vec3 from = random.point_in(store_space);
    std::ranges::stable_sort(expected, {}, [&](EntityId id) { return distance(from, model.at(id).at); });
    detail::Nearby nearby;
    nearby.begin(*detail::Access::state(world).entities, filter, from);
    Ids in_order;
    while (const Entity* entity = nearby.next()) in_order.push_back(entity->id);
    CHECK(in_order == expected);
}

std::uint64_t resident_bytes_of(const World& world) {
    return report_memory(world.snapshot()).total.resident_bytes;
}

TEST_CASE("every snapshot of the entity store agrees with a plain map, also after later edits") {
    Random random(1);
    World world = unwrap(World::create(unit_agent()));
    EntityModel model;
    std::vector<std::pair<EntityModel, Snapshot>> history;
    for (int round = 0; round < 20; ++round) {
        REQUIRE(world.edit([&](Edit& edit) {
            for (int i = 0; i < 200; ++i) change_both(random, round < 9 ? 7 : 0, edit, model);
        }));
        history.emplace_back(model, world.snapshot());
    }
    for (const auto& [then, snapshot] : history) check_against(then, snapshot, random);
}

TEST_CASE("an entity's id is never used again, and a group that fails changes nothing") {
    World world = unwrap(World::create(unit_agent()));
    const EntityId first = add(world, {});
    REQUIRE(world.edit([&](Edit& edit) { edit.remove_entity(first); }));
    EntityId lost = 0;
    const Result<> failed = world.edit([&](Edit& edit) {
        lost = edit.add_entity({});
        edit.move_entity(first, {});
    });
    REQUIRE_FALSE(failed);
    CHECK(failed.error().message == "there is no entity 1");
    const EntityId next = add(world, {});
    CHECK((first < lost && lost < next));
    CHECK(ids_of(list_entities(world.snapshot())) == Ids{next});
    CHECK_THROWS(add(world, {.at = {NAN, 0, 0}}));
    CHECK_THROWS(add(world, {.sublevel = "nowhere"}));
}

TEST_CASE("a property matches only a value of its own type") {
    World world = unwrap(World::create(unit_agent()));
    const std::vector<PropertyValue> values{false, -0.0, std::string("0"), JsonText{"0"}};
    for (const PropertyValue& value : values) add(world, {.properties = {{"a", value}}});
    for (std::size_t i = 0; i < values.size(); ++i) {
        CHECK(ids_of(list_entities(world.snapshot(), {.where = {{"a", values[i]}}})) == Ids{i + 1});
    }
    CHECK(ids_of(list_entities(world.snapshot(), {.where = {{"a", 0.0}}})) == Ids{2});
}

TEST_CASE("only the holder of a reservation can release it") {
    World world = unwrap(World::create(unit_agent()));
    const EntityId id = add(world, {});
    const auto answers = unwrap(world.edit([&](Edit& edit) {
        return std::vector{edit.reserve(id, 1), edit.reserve(id, 1), edit.reserve(id, 2),    edit.release(id, 2),
                           edit.release(id, 1), edit.reserve(id, 2), edit.reserve(id + 1, 2)};
    }));
    CHECK(answers == std::vector{true, true, false, false, true, true, false});
    CHECK(list_entities(world.snapshot(), {.skip_reserved = true, .holder = 1}).empty());
    CHECK(list_entities(world.snapshot(), {.skip_reserved = true, .holder = 2}).size() == 1);
    CHECK_FALSE(world.edit([&](Edit& edit) { return edit.reserve(id, 0); }));
}

TEST_CASE("removed entities leave no memory behind") {
    World world = unwrap(World::create(unit_agent()));
    const std::uint64_t empty = resident_bytes_of(world);
    Random random(2);
    REQUIRE(world.edit([&](Edit& edit) {
        for (int i = 0; i < 3000; ++i) edit.add_entity({random.point_in(store_space), random_properties(random)});
    }));
    const std::uint64_t full = resident_bytes_of(world);
    REQUIRE(world.edit([&](Edit& edit) {
        for (EntityId id = 1; id <= 3000; ++id) {
            if (id % 100 != 0) edit.remove_entity(id);
        }
    }));
    CHECK(resident_bytes_of(world) - empty < (full - empty) / 40);
}

}  // namespace
}  // namespace nav::test
