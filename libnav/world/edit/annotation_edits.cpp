// The members of `Edit` for modifiers and links.

#include "base/message.h"
#include "format/annotations.h"
#include "world/edit/draft.h"

namespace nav {
namespace {

std::ptrdiff_t position_of_modifier(const detail::LiveAnnotations& all, ModifierId id) {
    const auto found = std::ranges::find(all.modifier_ids, id);
    if (found == all.modifier_ids.end()) detail::fail(ErrorCode::unknown_name, "there is no modifier {}", id);
    return found - all.modifier_ids.begin();
}

}  // namespace

ModifierId Edit::add_modifier(const Modifier& modifier) {
    return draft_->attempt([&] {
        detail::validate(modifier);
        draft_->annotations().modifiers.push_back(modifier);
        return draft_->annotations().modifier_ids.emplace_back(++draft_->ids().modifier);
    });
}

void Edit::move_modifier(ModifierId id, const Bounds& volume) {
    draft_->attempt([&] {
        Modifier& modifier = draft_->annotations().modifiers[position_of_modifier(draft_->annotations(), id)];
        modifier.volume = volume;
        detail::validate(modifier);
    });
}

void Edit::remove_modifier(ModifierId id) {
    draft_->attempt([&] {
        detail::LiveAnnotations& all = draft_->annotations();
        const std::ptrdiff_t position = position_of_modifier(all, id);
        all.modifiers.erase(all.modifiers.begin() + position);
        all.modifier_ids.erase(all.modifier_ids.begin() + position);
    });
}

void Edit::add_link(const Link& link) {
    draft_->attempt([&] {
        detail::validate(link);
        detail::LiveAnnotations& all = draft_->annotations();
        if (std::ranges::count(all.links, link.name, &Link::name) > 0)
            detail::fail_argument("the world has a link {} already", detail::excerpt(link.name));
        all.links.push_back(link);
        all.links_enabled.push_back(link.enabled);
    });
}

void Edit::move_link(const std::string& name, const Vec3& from, const Vec3& to) {
    draft_->attempt([&] {
        Link& link = draft_->annotations().links[detail::find_link(draft_->annotations(), name)];
        link.from = from;
        link.to = to;
        detail::validate(link);
    });
}

void Edit::remove_link(const std::string& name) {
    draft_->attempt([&] {
        detail::LiveAnnotations& all = draft_->annotations();
        const auto position = static_cast<std::ptrdiff_t>(detail::find_link(all, name));
        all.links.erase(all.links.begin() + position);
        all.links_enabled.erase(all.links_enabled.begin() + position);
    });
}

void Edit::set_link(const std::string& name, bool enabled) {
    draft_->attempt(
        [&] { draft_->annotations().links_enabled[detail::find_link(draft_->annotations(), name)] = enabled; });
}

}  // namespace nav
