#include <fmt/format.h>

#include "common/entities/entity_json.h"
#include "common/output/escape.h"
#include "common/output/format.h"
#include "navquery/checks/status_text.h"
#include "navquery/diff/report.h"

namespace nav::tools {
namespace {

class DiffWriter {
public:
    explicit DiffWriter(TextStyle style) : markdown_(style == TextStyle::markdown) {}

    std::vector<std::string> write(const DiffReport& report) && {
        const BakeDiff& diff = report.diff;
        lines_.push_back(fmt::format("{}{}", markdown_ ? "### Navigation: " : "", headline(report)));
        section("Lost connections", diff.lost, [&](const auto& one) { return connection(one, "now"); });
        section("New connections", diff.gained, [&](const auto& one) { return connection(one, "formerly"); });
        if (report.routes) section("Routes", *report.routes, [&](const auto& one) { return route(one); });
        section("Closed space", diff.closed, [&](const auto& one) { return piece(one, "now"); });
        section("Opened space", diff.opened, [&](const auto& one) { return piece(one, "formerly"); });
        section("Sublevels", diff.sublevels, [&](const auto& one) { return sublevel(one); });
        section("Entities", diff.entities, [&](const auto& one) { return entity(one); });
        section("Links", diff.links, [&](const auto& one) { return link(one); });
        section("Also changed", diff.others, [](const std::string& one) { return one; });
        return std::move(lines_);
    }

private:
    static std::string headline(const DiffReport& report) {
        const BakeDiff& diff = report.diff;
        if (diff.same()) return "same";
        const auto voxels = [](const std::vector<SpaceChange>& pieces) {
            std::uint64_t sum = 0;
            for (const SpaceChange& piece : pieces) sum += piece.voxels;
            return sum;
        };
        return fmt::format("changed; {} lost and {} gained; {} closed and {} opened",
                           format_count(diff.lost.size(), "connection"), format_count(diff.gained.size()),
                           format_count(voxels(diff.closed), "voxel"), format_count(voxels(diff.opened)));
    }

    template <class Item, class Describe>
    void section(std::string_view title, const std::vector<Item>& items, const Describe& describe) {
        constexpr std::size_t most_listed = 10;
        if (items.empty()) return;
        lines_.emplace_back();
        lines_.push_back(markdown_ ? fmt::format("**{}**", title) : std::string(title));
        if (markdown_) lines_.emplace_back();
        const std::string bullet = markdown_ ? "- " : "  ";
        for (std::size_t i = 0; i < std::min(items.size(), most_listed); ++i)
            lines_.push_back(bullet + describe(items[i]));
        if (items.size() > most_listed)
            lines_.push_back(
                fmt::format("{}and {} more, which --json lists", bullet, format_count(items.size() - most_listed)));
    }

    [[nodiscard]] std::string name(std::string_view text) const {
        return markdown_ ? markdown_code(text) : fmt::format("'{}'", text);
    }

    [[nodiscard]] std::string blockers(const std::vector<Blocker>& all) const {
        constexpr std::size_t most_named = 5;
        std::vector<std::string> names;
        for (const Blocker& blocker : std::span(all).first(std::min(all.size(), most_named))) {
            const bool has_both = !blocker.node.empty() && !blocker.file.empty();
            names.push_back(has_both ? name(blocker.node) + " in " + name(blocker.file)
                                     : name(blocker.node + blocker.file));
        }
        if (all.size() > most_named) names.push_back(fmt::format("and {} more", all.size() - most_named));
        return "blocked by " + join(names);
    }

    /// A walker's limit names files and nodes in a sentence, so Markdown gets all of it as code.
    [[nodiscard]] std::string limit(const Blockage& blockage) const {
        return markdown_ ? markdown_code(describe_blockage(blockage)) : describe_blockage(blockage);
    }

    [[nodiscard]] std::string connection(const ConnectionChange& change, std::string_view when) const {
        const std::string ends = fmt::format("{}: {} to {}{}", name(change.agent), format_rounded_point(change.from),
                                             format_rounded_point(change.to),
                                             change.link.empty() ? "" : ", by the link " + name(change.link));
        if (change.blockage) return fmt::format("{}, {} {}", ends, when, limit(*change.blockage));
        if (!change.blockers.empty()) return fmt::format("{}, {} {}", ends, when, blockers(change.blockers));
        return change.link.empty() ? ends + ", with no named object between them" : ends;
    }

    [[nodiscard]] std::string piece(const SpaceChange& change, std::string_view when) const {
        const Blockage& cause = change.blockage;
        std::string reason = cause.blockers.empty() ? describe_blockage(cause) : blockers(cause.blockers);
        if (cause.measurement && !cause.blockers.empty()) reason = limit(cause);
        return fmt::format("{}: {} from {} to {}, {} {}", name(change.agent), format_count(change.voxels, "voxel"),
                           format_rounded_point(change.bounds.min), format_rounded_point(change.bounds.max), when,
                           reason);
    }

    [[nodiscard]] std::string route(const RouteChange& change) const {
        const std::string subject =
            fmt::format("{}: line {}, {} to {}", name(change.agent), change.scenario.line,
                        format_rounded_point(change.scenario.start), format_rounded_point(change.scenario.goal));
        if (!change.after) return fmt::format("{}, is lost ({})", subject, to_string(change.status));
        if (!change.before) return fmt::format("{}, is new, with length {:.5g}", subject, *change.after);
        return fmt::format("{}, grew from {:.5g} to {:.5g}", subject, *change.before, *change.after);
    }

    static std::string size(std::uint64_t before, std::uint64_t after) {
        return fmt::format("{} ({}{})", format_bytes(after), after < before ? '-' : '+',
                           format_bytes(std::max(before, after) - std::min(before, after)));
    }

    [[nodiscard]] std::string sublevel(const Changed<SublevelFiles>& change) const {
        const SublevelFiles before = change.before.value_or(SublevelFiles());
        const SublevelFiles after = change.after.value_or(SublevelFiles());
        return fmt::format("{} {}: chunks {}, collision files {}", name(change.after ? after.name : before.name),
                           verb(change), size(before.chunk_bytes, after.chunk_bytes),
                           size(before.collision_bytes, after.collision_bytes));
    }

    [[nodiscard]] std::string entity(const Changed<Entity>& change) const {
        const Entity shown = change.after.value_or(change.before.value_or(Entity()));
        std::string text = fmt::format("{} at {} in {} {}", name(format_properties(shown.properties)),
                                       format_rounded_point(shown.at), name(shown.sublevel), verb(change));
        if (!change.before || !change.after) return text;
        if (change.before->at != shown.at) text += "; it was at " + format_rounded_point(change.before->at);
        if (change.before->properties != shown.properties)
            text += "; it had " + name(format_properties(change.before->properties));
        return change.before->obstacle == shown.obstacle ? text : text + "; its obstacle differs";
    }

    [[nodiscard]] std::string link(const Changed<Link>& change) const {
        const auto describe = [&](const Link& one) {
            return fmt::format("{} to {}{}{}{}{}{}", format_rounded_point(one.from), format_rounded_point(one.to),
                               one.one_way ? ", one way" : "", one.enabled ? "" : ", off",
                               one.ability.empty() ? "" : ", needs " + name(one.ability),
                               one.action.empty() ? "" : ", action " + name(one.action),
                               one.cost ? fmt::format(", cost {}", *one.cost) : "");
        };
        const Link shown = change.after.value_or(change.before.value_or(Link()));
        const std::string text = fmt::format("{} {}: {}", name(shown.name), verb(change), describe(shown));
        return change.before && change.after ? text + "; it was " + describe(*change.before) : text;
    }

    template <class Thing>
    static std::string_view verb(const Changed<Thing>& change) {
        return !change.before ? "was added" : (!change.after ? "was removed" : "changed");
    }

    bool markdown_;
    std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> diff_lines(const DiffReport& report, TextStyle style) {
    return DiffWriter(style).write(report);
}

}  // namespace nav::tools
