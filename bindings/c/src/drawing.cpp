#include "handles.h"
#include "values.h"

namespace nav::c {
namespace {

static_assert(static_cast<int>(SpaceKind::ground) == NAV_GROUND);

void add_polyline(ListWriter<LibnavLine>& list, std::span<const Vec3> points) {
    for (std::size_t i = 1; i < points.size(); ++i) list.add({to_c(points[i - 1]), to_c(points[i])});
}

}  // namespace
}  // namespace nav::c

using namespace nav::c;

LibnavResult nav_debug_boxes(LibnavQuery query, LibnavBoxKind kind, int32_t layer, const LibnavBox* within,
                             LibnavBox* boxes, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        if (kind < 0 || kind > NAV_MODIFIERS) refuse(NAV_INVALID_ARGUMENT, "'kind' is no LibnavBoxKind");
        const nav::Snapshot now = object_of<QueryObject>(query)->snapshot();
        const auto part = within != nullptr ? std::optional(from_c(*within)) : std::nullopt;
        ListWriter list(boxes, capacity, count);
        if (kind == NAV_MODIFIERS) {
            for (const nav::Modifier& modifier : now.annotations().modifiers) {
                if (!part || part->overlaps(modifier.volume)) list.add(to_c(modifier.volume));
            }
        } else {
            unwrap(nav::CellView(now).for_each_box({static_cast<nav::SpaceKind>(kind), layer, part},
                                                   [&](const nav::SpaceBox& box) { list.add(to_c(box.bounds)); }));
        }
        list.finish();
    });
}

LibnavResult nav_debug_links(LibnavQuery query, LibnavLine* lines, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const nav::Snapshot now = object_of<QueryObject>(query)->snapshot();
        ListWriter list(lines, capacity, count);
        for (const nav::Link& link : now.annotations().links) {
            if (unwrap(now.link_enabled(link.name))) list.add({to_c(link.from), to_c(link.to)});
        }
        for (const nav::Transition& leap : nav::list_leaps(now)) add_polyline(list, leap.arc);
        list.finish();
    });
}

LibnavResult nav_debug_routes(LibnavCrowd crowd, const uint64_t* agents, size_t agent_count, LibnavLine* lines,
                              size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        const auto object = object_of<CrowdObject>(crowd);
        ListWriter list(lines, capacity, count);
        for (const nav::AgentId agent : array_of(agents, agent_count, "agents"))
            add_polyline(list, object->crowd.route(agent));
        list.finish();
    });
}
