#include "world/graph/ground/floor_plan.h"

#include <numeric>

namespace nav::detail {
namespace {

using BandRun = StackBands::Run;

/// One row of one stack.
struct BandRow {
    const StackBands& bands;
    int row;
};

/// Returns the run to which a walk steps from a column of `run`, if the walk back comes to `run` again, or else null.
const BandRun* run_beyond(const BandRow& own, const BandRun& run, int x, const BandRow& other, int other_x) {
    const StackBands::Found beyond = other.bands.find(other_x, other.row, own.bands.band(run, x));
    return beyond.run != nullptr && own.bands.find(x, own.row, beyond.band).run == &run ? beyond.run : nullptr;
}

/// The columns from `from` up to `to`, in which runs of two neighbouring rows join.
struct RunContact {
    const BandRun* own;
    const BandRun* other;
    std::uint8_t from;
    std::uint8_t to;
};

void find_run_contacts(const BandRow& own, const BandRow& other, std::vector<RunContact>& contacts) {
    contacts.clear();
    for (const BandRun& run : own.bands.runs_in(own.row)) {
        const BandRun* last = nullptr;
        for (std::uint8_t x = run.from; x < run.to; ++x) {
            const BandRun* const beyond = run_beyond(own, run, x, other, x);
            if (beyond != nullptr && beyond != last) contacts.push_back({&run, beyond, x, x});
            if (beyond != nullptr) ++contacts.back().to;
            last = beyond;
        }
    }
}

/// Whether two runs join nothing but each other, and do so wherever they are neighbours.
bool is_plain_contact(const RunContact& contact, std::span<const RunContact> all) {
    const auto shares_run = [&](const RunContact& one) { return one.own == contact.own || one.other == contact.other; };
    return contact.from == std::max(contact.own->from, contact.other->from) &&
           contact.to == std::min(contact.own->to, contact.other->to) && std::ranges::count_if(all, shares_run) == 1;
}

struct OwnedDoor {
    std::uint32_t owner;
    Door door;
};

void add_doors_on_side(const FloorPlan& plan, const Doors::PlannedStack& beside, bool towards_higher,
                       std::vector<OwnedDoor>& doors) {
    const std::uint8_t side = towards_higher ? tile_size : 0;
    const int x = towards_higher ? tile_size - 1 : 0;
    const auto first = static_cast<std::ptrdiff_t>(doors.size());
    for (std::uint8_t row = 0; row < tile_size; ++row) {
        for (const BandRun& run : plan.bands().runs_in(row)) {
            if (x < run.from || x >= run.to) continue;
            const BandRun* const beyond =
                run_beyond({plan.bands(), row}, run, x, {beside.plan->bands(), row}, tile_size - 1 - x);
            if (beyond == nullptr) continue;
            const OwnedDoor found{plan.polygon_of(run),
                                  {{side, row}, {side, row}, beside.plan->polygon_of(*beyond), beside.stack}};
            const auto begun = std::find_if(doors.begin() + first, doors.end(), [&](const OwnedDoor& one) {
                return one.door.hi[1] == row && one.owner == found.owner && one.door.polygon == found.door.polygon;
            });
            ++(begun == doors.end() ? doors.emplace_back(found) : *begun).door.hi[1];
        }
    }
}

void add_doors_past_last_row(const FloorPlan& plan, const Doors::PlannedStack& beside, bool towards_higher,
                             std::vector<OwnedDoor>& doors) {
    const std::uint8_t side = towards_higher ? tile_size : 0;
    const int row = towards_higher ? tile_size - 1 : 0;
    std::vector<RunContact> contacts;
    find_run_contacts({plan.bands(), row}, {beside.plan->bands(), tile_size - 1 - row}, contacts);
    for (const auto& [own, other, from, to] : contacts)
        doors.push_back(
            {plan.polygon_of(*own), {{from, side}, {to, side}, beside.plan->polygon_of(*other), beside.stack}});
}

}  // namespace

FloorPlan::FloorPlan(StackBands bands)
    : bands_(std::move(bands)),
      polygon_of_run_(bands_.runs().size()),
      runs_by_polygon_(bands_.runs().size()),
      widths_(bands_.runs().size()) {
    std::vector<RunContact> contacts;
    for (std::uint8_t row = 0; row < tile_size; ++row) {
        if (row > 0) find_run_contacts({bands_, row}, {bands_, row - 1}, contacts);
        for (const BandRun& run : bands_.runs_in(row)) {
            const auto own = std::ranges::equal_range(contacts, &run, {}, &RunContact::own);
            std::uint32_t& polygon = polygon_of_run_[bands_.number_of(run)];
            if (!own.empty() && is_plain_contact(own.front(), contacts)) {
                polygon = polygon_of(*own.front().other);
            } else {
                polygon = static_cast<std::uint32_t>(polygons_.size());
                polygons_.push_back({row, row});
                for (const RunContact& contact : own)
                    meetings_.push_back({polygon_of(*contact.other), polygon, contact.from, contact.to});
            }
            ++polygons_[polygon].end_row;
        }
    }
    std::uint32_t entries = 0;
    for (Polygon& polygon : polygons_)
        polygon.first_entry = std::exchange(entries, entries + polygon.end_row - polygon.first_row);
    for (int row = 0; row < tile_size; ++row) {
        for (const BandRun& run : bands_.runs_in(row)) {
            const Polygon& polygon = polygons_[polygon_of(run)];
            const std::uint32_t entry = polygon.first_entry + row - polygon.first_row;
            runs_by_polygon_[entry] = bands_.number_of(run);
            if (row == polygon.first_row) continue;
            const BandRun& before = run_of(polygon, row - 1);
            widths_[entry] = {std::max(before.from, run.from), std::min(before.to, run.to)};
        }
    }
    // A polygon's first entry is empty, so no repeat reaches into another polygon.
    const auto repeats_last = [&](std::size_t entry) {
        const Width& width = widths_[entry];
        return width.to > 0 && width.from == widths_[entry - 1].from && width.to == widths_[entry - 1].to;
    };
    for (std::size_t entry = 1; entry < widths_.size(); ++entry) {
        if (repeats_last(entry)) widths_[entry].repeats[0] += widths_[entry - 1].repeats[0];
    }
    for (std::size_t entry = widths_.size(); entry-- > 1;) {
        if (repeats_last(entry)) widths_[entry - 1].repeats[1] += widths_[entry].repeats[1];
    }
}

std::size_t FloorPlan::heap_bytes() const {
    return bands_.heap_bytes() + detail::heap_bytes(polygons_) + detail::heap_bytes(meetings_) +
           detail::heap_bytes(polygon_of_run_) + detail::heap_bytes(runs_by_polygon_) + detail::heap_bytes(widths_);
}

Doors::Doors(const PlannedStack& own, const std::array<PlannedStack, 4>& beside)
    : first_(own.plan->polygons().size() + 1) {
    std::vector<OwnedDoor> found;
    for (const auto& [earlier, later, from, to] : own.plan->meetings()) {
        const std::uint8_t row = own.plan->polygons()[later].first_row;
        found.push_back({earlier, {{from, row}, {to, row}, later, own.stack}});
        found.push_back({later, {{from, row}, {to, row}, earlier, own.stack}});
    }
    for (int side = 0; side < 4; ++side) {
        if (beside[side].plan != nullptr)
            (side < 2 ? add_doors_on_side : add_doors_past_last_row)(*own.plan, beside[side], side % 2 == 1, found);
    }
    for (const OwnedDoor& one : found) ++first_[one.owner + 1];
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    std::vector<std::uint32_t> next = first_;
    doors_.resize(found.size());
    for (const OwnedDoor& one : found) doors_[next[one.owner]++] = one.door;
}

}  // namespace nav::detail
