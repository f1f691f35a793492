#include "inspect/cells/outer_faces.h"

#include <map>

namespace nav::detail {
namespace {

/// The part of the sweep line that crosses one face of a box. `upper` is set for the face at the box's upper end.
struct FaceSpan {
    std::int32_t from = 0;
    std::int32_t to = 0;
    std::uint32_t material = 0;
    bool upper = false;

    friend auto operator<=>(const FaceSpan&, const FaceSpan&) = default;
};

/// The rectangle that a span covers while the sweep line moves from `first` up to `end`.
struct FacePatch {
    FaceSpan span;
    std::int32_t first = 0;
    std::int32_t end = 0;
};

/// The parts of the spans that no other covers. `active` is sorted by `from`, and at most two overlap anywhere.
std::vector<FaceSpan> uncovered_spans(const std::vector<FacePatch>& active) {
    std::vector<FaceSpan> spans;
    const auto add = [&](FaceSpan span, std::int32_t to) {
        span.to = to;
        if (span.from >= to) return;
        const bool joins =
            !spans.empty() && spans.back() == FaceSpan{spans.back().from, span.from, span.material, span.upper};
        if (joins) {
            spans.back().to = to;
        } else {
            spans.push_back(span);
        }
    };
    FaceSpan rest = active.front().span;
    for (const auto& [next, first, end] : std::span(active).subspan(1)) {
        add(rest, std::min(rest.to, next.from));
        const std::int32_t covered = std::max(next.from, std::min(rest.to, next.to));
        if (next.to > rest.to) rest = next;
        rest.from = covered;
    }
    add(rest, rest.to);
    return spans;
}

/// Sweeps a line over one plane's patches. A rectangle lasts for as long as its span stays the same.
std::vector<FacePatch> uncovered_patches(std::vector<FacePatch>& patches) {
    std::ranges::sort(patches, {}, &FacePatch::first);
    std::vector<FacePatch> done;
    std::vector<FacePatch> active;
    std::vector<FacePatch> growing;
    for (auto next = patches.begin(); next != patches.end() || !active.empty();) {
        std::int32_t at = next != patches.end() ? next->first : active.front().end;
        for (const FacePatch& patch : active) at = std::min(at, patch.end);
        std::erase_if(active, [&](const FacePatch& patch) { return patch.end == at; });
        for (; next != patches.end() && next->first == at; ++next) {
            active.insert(std::ranges::upper_bound(active, next->span, {}, &FacePatch::span), *next);
        }
        std::vector<FacePatch> now;
        for (const FaceSpan& span : active.empty() ? std::vector<FaceSpan>() : uncovered_spans(active)) {
            now.push_back({span, at});
        }
        for (const FacePatch& patch : growing) {
            const auto same = std::ranges::lower_bound(now, patch.span, {}, &FacePatch::span);
            if (same != now.end() && same->span == patch.span) {
                same->first = patch.first;
            } else {
                done.push_back({patch.span, patch.first, at});
            }
        }
        growing = std::move(now);
    }
    return done;
}

}  // namespace

void for_each_outer_face(std::span<const PaintedBox> boxes, double voxel_size,
                         const std::function<void(const SpaceFace&)>& visit) {
    for (int axis = 0; axis < 3; ++axis) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        std::map<std::int32_t, std::vector<FacePatch>> planes;
        for (const auto& [box, material] : boxes) {
            planes[box.lo[axis]].push_back({{box.lo[u], box.hi[u], material, false}, box.lo[v], box.hi[v]});
            planes[box.hi[axis]].push_back({{box.lo[u], box.hi[u], material, true}, box.lo[v], box.hi[v]});
        }
        for (auto& [level, patches] : planes) {
            for (const auto& [span, first, end] : uncovered_patches(patches)) {
                SpaceFace face{.material = span.material};
                auto& corners = face.corners;
                for (Vec3& corner : corners) corner[axis] = level * voxel_size;
                corners[0][u] = corners[3][u] = span.from * voxel_size;
                corners[1][u] = corners[2][u] = span.to * voxel_size;
                corners[0][v] = corners[1][v] = first * voxel_size;
                corners[2][v] = corners[3][v] = end * voxel_size;
                if (!span.upper) std::swap(corners[1], corners[3]);
                visit(face);
            }
        }
    }
}

}  // namespace nav::detail
