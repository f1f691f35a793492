#include "inspect/explain/separation.h"

#include "world/edit/world_change.h"

namespace nav::detail {
namespace {

using Kind = Barrier::Kind;

/// Lifts every possible barrier, and then puts back as many as it can while the ends stay joined. Those that remain
/// lifted are the answer.
class BarrierSearch {
public:
    BarrierSearch(const WorldState& world, const Ends& ends) : world_(world), ends_(ends) {
        add_world_candidates();
        add_traveller_candidates();
        for (const IndexedPiece& piece : world.index->pieces) {
            if (!world.absent_pieces->contains(piece.name)) add(Kind::piece, piece.name);
        }
    }

    std::vector<Barrier> run() {
        std::vector<Barrier> barriers;
        if (candidates_.empty() && world_.absent_pieces->empty()) return barriers;
        if (!joined() && !(world_.agent.walk && joined_with_all_pieces())) return barriers;
        put_back(candidates_);
        for (const Candidate& candidate : candidates_) {
            if (candidate.lifted) barriers.push_back(candidate.barrier);
        }
        return barriers;
    }

private:
    struct Candidate {
        Barrier barrier;
        /// The barrier's position among the links, the obstacles or the pairs of mediums, according to its kind.
        std::size_t number = 0;
        bool lifted = true;
    };

    void add(Kind kind, std::string name, std::size_t number = 0) {
        candidates_.push_back({{kind, std::move(name)}, number});
    }

    /// A piece may carry a walker's ground, so it can be its absence that parts the ends.
    bool joined_with_all_pieces() {
        std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.barrier.kind == Kind::piece; });
        for (const std::string& name : *world_.absent_pieces) add(Kind::piece_off, name);
        return joined();
    }

    void add_world_candidates() {
        const std::vector<std::string>& mediums = world_.areas->mediums();
        for (std::size_t pair = 0; pair < mediums.size() * mediums.size(); ++pair) {
            const MediumRule rule = rule_for(pair);
            if (rule.from != rule.to) add(Kind::no_rule, rule.from + " to " + rule.to, pair);
        }
        const std::vector<Link>& links = world_.annotations->links;
        for (std::size_t i = 0; i < links.size(); ++i) {
            if (links[i].one_way) add(Kind::one_way, links[i].name, i);
        }
        for (std::size_t i = 0; i < world_.obstacles->size(); ++i) {
            const ObstacleKey key = (*world_.obstacles)[i].key();
            add(key.carried ? Kind::entity : Kind::obstacle, std::to_string(key.id), i);
        }
        for (std::size_t i = 0; i < links.size(); ++i) {
            if (!world_.annotations->links_enabled[i]) add(Kind::link_off, links[i].name, i);
        }
    }

    void add_traveller_candidates() {
        const Traveller& traveller = ends_.traveller;
        for (const std::string& area : traveller.exclude_areas) add(Kind::area, area);
        for (const std::string& medium : world_.areas->mediums()) {
            if (!traveller.mediums.empty()) add(Kind::medium, medium);
        }
        std::vector<std::string> abilities;
        for (const Link& link : world_.annotations->links) abilities.push_back(link.ability);
        for (const MediumRule& rule : world_.annotations->rules) abilities.push_back(rule.ability);
        std::ranges::sort(abilities);
        abilities.erase(std::unique(abilities.begin(), abilities.end()), abilities.end());
        for (const std::string& ability : abilities) {
            if (!ability.empty()) add(Kind::ability, ability);
        }
    }

    [[nodiscard]] MediumRule rule_for(std::size_t pair) const {
        const std::vector<std::string>& mediums = world_.areas->mediums();
        return {.from = mediums[pair / mediums.size()], .to = mediums[pair % mediums.size()], .one_way = true};
    }

    /// Puts back those of `some` that need not be lifted. It works by halves, so a thousand obstacles take few trials.
    void put_back(std::span<Candidate> some) {
        for (Candidate& candidate : some) candidate.lifted = false;
        if (joined()) return;
        for (Candidate& candidate : some) candidate.lifted = true;
        if (some.size() == 1) return;
        put_back(some.first(some.size() / 2));
        put_back(some.subspan(some.size() / 2));
    }

    /// Tests the ends in a copy of the world that lacks the lifted barriers.
    [[nodiscard]] bool joined() const {
        Ends ends = ends_;
        const auto annotations = std::make_shared<LiveAnnotations>(*world_.annotations);
        const auto absent = std::make_shared<AbsentPieces>(*world_.absent_pieces);
        const auto obstacles = std::make_shared<Obstacles>();
        WorldChange change{.obstacles = obstacles, .annotations = annotations, .absent_pieces = absent};
        for (const auto& [barrier, number, lifted] : candidates_) {
            const bool blocks = barrier.kind == Kind::obstacle || barrier.kind == Kind::entity;
            if (blocks && !lifted) obstacles->push_back((*world_.obstacles)[number]);
            if (!lifted) continue;
            if (blocks) change.obstructed.push_back((*world_.obstacles)[number].voxels());
            if (barrier.kind == Kind::no_rule) annotations->rules.push_back(rule_for(number));
            if (barrier.kind == Kind::one_way) annotations->links[number].one_way = false;
            if (barrier.kind == Kind::link_off) annotations->links_enabled[number] = true;
            if (barrier.kind == Kind::piece) absent->insert(barrier.name);
            if (barrier.kind == Kind::piece_off) absent->erase(barrier.name);
            if (barrier.kind == Kind::area) std::erase(ends.traveller.exclude_areas, barrier.name);
            if (barrier.kind == Kind::medium) ends.traveller.mediums.push_back(barrier.name);
            if (barrier.kind == Kind::ability) ends.traveller.abilities.push_back(barrier.name);
        }
        return joins(Access::snapshot(apply_change(world_, change)), ends);
    }

    const WorldState& world_;
    const Ends& ends_;
    std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<Barrier> find_barriers(const WorldState& world, const Ends& ends) {
    return BarrierSearch(world, ends).run();
}

}  // namespace nav::detail
