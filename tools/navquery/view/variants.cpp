#include "navquery/view/variants.h"

#include <algorithm>
#include <set>

namespace nav::tools {

std::vector<VariantSet> variant_sets(const WorldContents& contents) {
    enum class Rank : std::uint8_t { unseen, seen, without_volumes };
    std::vector<VariantSet> sets;
    std::set<std::string> seen;
    const auto rank_of = [&](const WorldContents::Sublevel& sublevel) {
        if (sublevel.volumes.empty()) return Rank::without_volumes;
        return seen.contains(sublevel.name) ? Rank::seen : Rank::unseen;
    };
    while (true) {
        VariantSet set;
        std::set<std::string> kept;
        const auto is_kept = [&](const std::string& name) { return kept.contains(name); };
        for (const Rank rank : {Rank::unseen, Rank::seen, Rank::without_volumes}) {
            for (const WorldContents::Sublevel& sublevel : contents.sublevels) {
                if (rank_of(sublevel) != rank || std::ranges::any_of(sublevel.conflicts, is_kept)) continue;
                kept.insert(sublevel.name);
                set.sublevels.push_back(sublevel.name);
                if (rank == Rank::unseen) set.added.push_back(sublevel.name);
            }
        }
        if (set.added.empty() && !sets.empty()) return sets;
        seen.insert(set.added.begin(), set.added.end());
        sets.push_back(std::move(set));
    }
}

}  // namespace nav::tools
