#include "agents/simulation/event_names.h"

#include "agents/simulation/messages.h"
#include "format/annotations.h"

namespace nav::detail::simulation {
namespace {

class NameCheck {
public:
    explicit NameCheck(const Index& index) : index_(index) { known_.annotations.links = index.annotations.links; }

    void check(const Streaming& change, const std::string& origin) {
        for (const std::string& name : change.sublevels) at_origin(origin, [&] { find_sublevel(index_, name); });
    }
    void check(const PieceSwitch& change, const std::string& origin) {
        at_origin(origin, [&] { find_piece(index_, change.name); });
    }
    void check(const LinkSwitch& change, const std::string& origin) {
        at_origin(origin, [&] { find_link(known_.annotations, change.name); });
    }

    void check(const Blocking& change, const std::string& origin) {
        const ChangeKind placing = change.moves ? ChangeKind::move : ChangeKind::add;
        follow(known_.obstacles, change.obstacle ? placing : ChangeKind::remove, change.name,
               "obstacle, at that time, named", origin);
    }
    void check(const ModifierChange& change, const std::string& origin) {
        follow(known_.modifiers, change.kind, change.name, "modifier, at that time, named", origin);
    }

    void check(const LinkChange& change, const std::string& origin) {
        std::vector<Link>& links = known_.annotations.links;
        if (change.kind == ChangeKind::add) links.push_back(change.link);
        at_origin(origin, [&] {
            validate(known_.annotations);
            find_link(known_.annotations, change.link.name);
        });
        if (change.kind == ChangeKind::remove)
            std::erase_if(links, [&](const Link& link) { return link.name == change.link.name; });
    }

    void check(const Checkpoint& change, const std::string& origin) {
        if (change.restore) {
            index_among(save_names_, change.name, "save, at that time, named", origin);
            known_ = saves_[change.name];
        } else {
            save_names_.push_back(change.name);
            saves_[change.name] = known_;
        }
    }

    /// The other events name entities and agents, which are looked up elsewhere.
    template <class Change>
    void check(const Change& /*change*/, const std::string& /*origin*/) {}

private:
    struct Known {
        std::vector<std::string> obstacles;
        std::vector<std::string> modifiers;
        Annotations annotations;
    };

    static void follow(std::vector<std::string>& names, ChangeKind kind, const std::string& name, std::string_view noun,
                       const std::string& origin) {
        if (kind != ChangeKind::add) index_among(names, name, noun, origin);
        if (kind == ChangeKind::add && !name.empty()) names.push_back(name);
        if (kind == ChangeKind::remove) std::erase(names, name);
    }

    const Index& index_;
    Known known_;
    std::vector<std::string> save_names_;
    std::map<std::string, Known> saves_;
};

}  // namespace

void check_event_names(const ScenarioSpec& scenario, const Index& index) {
    NameCheck names(index);
    for (const TimedEvent& event : scenario.events)
        std::visit([&](const auto& change) { names.check(change, event.origin); }, event.change);
}

Traveller without_names_of_events(Traveller traveller, const ScenarioSpec& scenario) {
    for (const TimedEvent& event : scenario.events) {
        if (const auto* change = std::get_if<LinkChange>(&event.change))
            std::erase(traveller.abilities, change->link.ability);
        if (const auto* change = std::get_if<ModifierChange>(&event.change)) {
            std::erase(traveller.exclude_areas, change->modifier.area);
            std::erase(traveller.mediums, change->modifier.medium);
            std::erase_if(traveller.medium_costs,
                          [&](const MediumCost& each) { return each.medium == change->modifier.medium; });
        }
    }
    return traveller;
}

}  // namespace nav::detail::simulation
