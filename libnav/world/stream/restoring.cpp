// A save holds the baked things as they were then, and as the game had changed them. So what the game changed comes
// from the save, and all else from the world's own bake.
#include <deque>

#include "base/enum_name.h"
#include "base/message.h"
#include "world/edit/entity_edits.h"
#include "world/entities/entity_table.h"
#include "world/stream/saving.h"
#include "world/stream/streaming.h"

namespace nav::detail {
namespace {

using MisfitKind = RestoreReport::Misfit::Kind;

/// For each of the bake's things, its earlier self in the save, or null.
template <class Saved>
using EarlierSelves = std::vector<const Saved*>;

/// Pairs things that have one key, in order, among those that have no partner yet.
template <class Saved, class KeyOf>
void pair_by(const std::vector<Saved>& saved, const std::vector<Saved>& baked, const KeyOf& key_of,
             EarlierSelves<Saved>& selves) {
    const std::set<const Saved*> taken(selves.begin(), selves.end());
    std::map<std::invoke_result_t<KeyOf, const Saved&>, std::deque<const Saved*>> waiting;
    for (const Saved& one : saved) {
        if (!taken.contains(&one)) waiting[key_of(one)].push_back(&one);
    }
    for (std::size_t i = 0; i < baked.size() && !waiting.empty(); ++i) {
        const auto same = selves[i] == nullptr ? waiting.find(key_of(baked[i])) : waiting.end();
        if (same == waiting.end()) continue;
        selves[i] = same->second.front();
        same->second.pop_front();
        if (same->second.empty()) waiting.erase(same);
    }
}

std::array<double, 3> as_key(const Vec3& point) {
    return {point.x, point.y, point.z};
}

/// An entity without a name goes by all its properties.
std::pair<std::string, Properties> entity_identity(const Entity& entity) {
    const auto name = entity.properties.find("name");
    return {entity.sublevel, name == entity.properties.end() ? entity.properties : Properties{*name}};
}

EarlierSelves<Entity> match_entities(const std::vector<Entity>& saved, const std::vector<Entity>& baked) {
    EarlierSelves<Entity> selves(baked.size());
    pair_by(
        saved, baked, [](const Entity& one) { return std::pair(entity_identity(one), as_key(one.at)); }, selves);
    pair_by(saved, baked, entity_identity, selves);
    // A named entity may have moved to another sublevel.
    const auto by_name_alone = [](const Entity& one) {
        auto identity = entity_identity(one);
        if (one.properties.contains("name")) identity.first.clear();
        return identity;
    };
    pair_by(saved, baked, by_name_alone, selves);
    return selves;
}

EarlierSelves<ListedModifier> match_modifiers(const std::vector<ListedModifier>& saved,
                                              const std::vector<Modifier>& modifiers) {
    std::vector<ListedModifier> baked;
    baked.reserve(modifiers.size());
    for (const Modifier& modifier : modifiers) baked.push_back({modifier});
    const auto names = [](const ListedModifier& one) { return std::pair(one.modifier.area, one.modifier.medium); };
    const auto place = [&](const ListedModifier& one) {
        return std::tuple(names(one), as_key(one.modifier.volume.min), as_key(one.modifier.volume.max));
    };
    EarlierSelves<ListedModifier> selves(baked.size());
    pair_by(saved, baked, place, selves);
    // Modifiers without names have only their costs to tell them apart.
    const auto kind = [&](const ListedModifier& one) {
        const bool is_named = !one.modifier.area.empty() || !one.modifier.medium.empty();
        return std::pair(names(one), is_named ? 0 : one.modifier.cost);
    };
    pair_by(saved, baked, kind, selves);
    return selves;
}

/// Makes in `properties` the changes that led from `before` to `after`.
void repeat_changes(const Properties& before, const Properties& after, Properties& properties) {
    for (const auto& [key, value] : before) {
        if (!after.contains(key)) properties.erase(key);
    }
    for (const auto& [key, value] : after) {
        const auto old = before.find(key);
        if (old == before.end() || old->second != value) properties.insert_or_assign(key, value);
    }
}

Link with_ends_of(const Link& ends, Link link) {
    link.from = ends.from;
    link.to = ends.to;
    return link;
}

template <class Thing, class Key>
std::map<Key, const Thing*> by_key(const std::vector<Thing>& things, Key Thing::*key) {
    std::map<Key, const Thing*> found;
    for (const Thing& thing : things) found.emplace(thing.*key, &thing);
    return found;
}

class Restorer {
public:
    Restorer(Draft& draft, const SavedWorld& saved)
        : draft_(draft), saved_(saved), world_(draft.before()), index_(*world_.index) {}

    RestoreReport run() && {
        restore_sublevels();
        restore_pieces();
        restore_obstacles();
        restore_entities();
        restore_modifiers();
        restore_links();
        draft_.set_baked_ids(std::move(ids_));
        report_.sublevels.assign(loaded_.begin(), loaded_.end());
        return std::move(report_);
    }

private:
    void leave_out(MisfitKind kind, const std::string& name, std::string_view why) {
        const bool is_number = kind == MisfitKind::entity || kind == MisfitKind::modifier;
        report_.misfits.push_back(
            {kind, name, fmt::format("{} {} {}", to_string(kind), is_number ? name : excerpt(name), why)});
    }

    [[nodiscard]] bool conflicts_with_loaded(std::uint32_t sublevel) const {
        return std::ranges::any_of(world_.sublevels->exclusive(), [&](std::uint32_t exclusive) {
            return std::ranges::any_of(index_.sublevels[exclusive].incompatible, [&](std::uint32_t other) {
                return (exclusive == sublevel && loaded_.contains(index_.sublevels[other].name)) ||
                       (other == sublevel && loaded_.contains(index_.sublevels[exclusive].name));
            });
        });
    }

    void restore_sublevels() {
        for (const std::string& name : saved_.loaded) {
            const std::optional<std::uint32_t> sublevel = world_.sublevels->find(index_, name);
            if (!sublevel || (!draft_.is_loaded(name) && !can_load(world_, *sublevel))) {
                leave_out(MisfitKind::sublevel, name, "is not in the bake");
            } else if (conflicts_with_loaded(*sublevel)) {
                leave_out(MisfitKind::sublevel, name, "can no longer be loaded with the others");
            } else {
                loaded_.insert(name);
            }
        }
        for (std::uint32_t sublevel = 0; sublevel < index_.sublevels.size(); ++sublevel) {
            const std::string& name = index_.sublevels[sublevel].name;
            const bool was_loaded = draft_.is_loaded(name);
            // A sublevel that the save knows nothing of stays as it is.
            const bool is_new = !saved_.loaded.contains(name) && !saved_.unloaded.contains(name);
            if (is_new && was_loaded && !conflicts_with_loaded(sublevel)) loaded_.insert(name);
            if (was_loaded && !loaded_.contains(name)) unload_sublevel(draft_, name);
            if (!was_loaded && loaded_.contains(name)) load_sublevel(draft_, name);
        }
    }

    void restore_pieces() {
        draft_.absent_pieces().clear();
        for (const std::string& name : saved_.absent_pieces) {
            if (std::ranges::binary_search(index_.pieces, name, {}, &IndexedPiece::name)) {
                draft_.absent_pieces().insert(name);
            } else {
                leave_out(MisfitKind::piece, name, "was off, and is not in the bake");
            }
        }
    }

    void restore_obstacles() {
        for (const PlacedObstacle& obstacle : *world_.obstacles) {
            if (!obstacle.key().carried && !saved_.obstacles.contains(obstacle.key().id))
                draft_.take_obstacle(obstacle.key());
        }
        for (const auto& [id, obstacle] : saved_.obstacles) draft_.put_obstacle({.id = id}, obstacle);
    }

    /// Returns the entities that the world is to have.
    std::map<EntityId, Entity> wanted_entities() {
        const EarlierSelves<Entity> selves = match_entities(saved_.baked_entities, index_.entities);
        std::set<EntityId> removed(saved_.removed_entities.begin(), saved_.removed_entities.end());
        auto changed = by_key(saved_.entities, &Entity::id);
        std::map<EntityId, Entity> wanted;
        for (std::size_t position = 0; position < selves.size(); ++position) {
            const Entity* earlier = selves[position];
            Entity entity = index_.entities[position];
            entity.id = ids_.entities.emplace_back(earlier != nullptr ? earlier->id : ++draft_.ids().entity);
            if (removed.erase(entity.id) > 0 || !loaded_.contains(entity.sublevel)) continue;
            if (const auto own = changed.extract(entity.id); own && earlier != nullptr) {
                if (own.mapped()->at != earlier->at) entity.at = own.mapped()->at;
                repeat_changes(earlier->properties, own.mapped()->properties, entity.properties);
                entity.holder = own.mapped()->holder;
            }
            wanted.emplace(entity.id, std::move(entity));
        }
        const auto once_baked = by_key(saved_.baked_entities, &Entity::id);
        for (const auto& [id, entity] : changed) {
            if (!entity->sublevel.empty() && !loaded_.contains(entity->sublevel)) {
                leave_out(MisfitKind::entity, std::to_string(id),
                          fmt::format("belongs to sublevel {}, which is not loaded", excerpt(entity->sublevel)));
            } else if (once_baked.contains(id)) {
                leave_out(MisfitKind::entity, std::to_string(id), "had been changed, and is not in the bake");
            } else {
                wanted.emplace(id, *entity);
            }
        }
        for (const EntityId id : removed)
            leave_out(MisfitKind::entity, std::to_string(id), "had been removed, and is not in the bake");
        return wanted;
    }

    void restore_entities() {
        std::map<EntityId, Entity> wanted = wanted_entities();
        const auto& records = world_.entities->records();
        for (auto at = records.lower_bound(0); at != records.end(); at = records.next(at)) {
            const auto same = wanted.find(records[at].key);
            if (same != wanted.end() && same->second == *records[at].entity) {
                wanted.erase(same);
            } else {
                take_entity(draft_, records[at].key);
            }
        }
        for (auto& entry : wanted) put_entity(draft_, std::move(entry.second));
    }

    void restore_modifiers() {
        LiveAnnotations& live = draft_.annotations();
        live.modifiers.clear();
        live.modifier_ids.clear();
        const auto add = [&](ModifierId id, const Modifier& modifier) {
            live.modifier_ids.push_back(id);
            live.modifiers.push_back(modifier);
        };
        const auto selves = match_modifiers(saved_.baked_modifiers, index_.annotations.modifiers);
        auto left = by_key(saved_.modifiers, &ListedModifier::id);
        const std::set<const ListedModifier*> matched(selves.begin(), selves.end());
        for (const ListedModifier& earlier : saved_.baked_modifiers) {
            if (!matched.contains(&earlier) && !left.contains(earlier.id))
                leave_out(MisfitKind::modifier, std::to_string(earlier.id), "had been removed, and is not in the bake");
        }
        for (std::size_t position = 0; position < selves.size(); ++position) {
            const ListedModifier* earlier = selves[position];
            const ModifierId id =
                ids_.modifiers.emplace_back(earlier != nullptr ? earlier->id : ++draft_.ids().modifier);
            Modifier modifier = index_.annotations.modifiers[position];
            if (earlier != nullptr) {
                const auto own = left.extract(id);
                if (!own) continue;
                if (own.mapped()->modifier.volume != earlier->modifier.volume)
                    modifier.volume = own.mapped()->modifier.volume;
            }
            add(id, modifier);
        }
        const auto once_baked = by_key(saved_.baked_modifiers, &ListedModifier::id);
        for (const auto& [id, own] : left) {
            const auto earlier = once_baked.find(id);
            if (earlier == once_baked.end()) {
                add(id, own->modifier);
            } else if (earlier->second->modifier != own->modifier) {
                leave_out(MisfitKind::modifier, std::to_string(id), "had been moved, and is not in the bake");
            }
        }
    }

    void restore_links() {
        LiveAnnotations& live = draft_.annotations();
        live.links.clear();
        live.links_enabled.clear();
        const auto add = [&](const Link& link, bool enabled) {
            live.links.push_back(link);
            live.links_enabled.push_back(enabled);
        };
        const auto once_baked = by_key(saved_.baked_links, &Link::name);
        const auto baked = by_key(index_.annotations.links, &Link::name);
        for (const Link& own : saved_.links) {
            const bool enabled = !saved_.disabled_links.contains(own.name);
            const auto earlier = once_baked.find(own.name);
            const auto now = baked.find(own.name);
            const bool is_as_baked = earlier != once_baked.end() && *earlier->second == own;
            if (earlier == once_baked.end() && now != baked.end()) {
                leave_out(MisfitKind::link, own.name, "had been added, and the bake now has one of that name");
            } else if (earlier != once_baked.end() && now == baked.end()) {
                if (!is_as_baked || enabled != own.enabled)
                    leave_out(MisfitKind::link, own.name, "had been changed, and is not in the bake");
            } else if (earlier != once_baked.end() && with_ends_of(own, *earlier->second) == own) {
                add(is_as_baked ? *now->second : with_ends_of(own, *now->second),
                    enabled == own.enabled ? now->second->enabled : enabled);
            } else {
                add(own, enabled);
            }
        }
        for (const Link& link : index_.annotations.links) {
            if (!once_baked.contains(link.name)) add(link, link.enabled);
        }
        const auto kept = by_key(saved_.links, &Link::name);
        for (const Link& link : saved_.baked_links) {
            if (!kept.contains(link.name) && !baked.contains(link.name))
                leave_out(MisfitKind::link, link.name, "had been removed, and is not in the bake");
        }
    }

    Draft& draft_;
    const SavedWorld& saved_;
    const WorldState& world_;
    const Index& index_;
    /// The sublevels that are loaded afterwards.
    std::set<std::string> loaded_;
    BakedIds ids_;
    RestoreReport report_;
};

}  // namespace

RestoreReport plan_restore(Draft& draft, const SavedWorld& saved) {
    return Restorer(draft, saved).run();
}

}  // namespace nav::detail

std::string_view nav::to_string(RestoreReport::Misfit::Kind kind) {
    return detail::enum_name(kind, {"sublevel", "piece", "entity", "modifier", "link"});
}
