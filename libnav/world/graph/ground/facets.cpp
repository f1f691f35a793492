#include "world/graph/ground/facets.h"

#include <map>

namespace nav::detail {
namespace {

/// A floor may be this many voxels off its facet's plane.
constexpr double most_off_the_plane = 1;
/// The lower plane of a sloping facet may be this many voxels above its floor. The feet need some room above that.
constexpr double most_lift = 0.25;
constexpr double least_facet_room = 0.5;

/// A band, and the middle of its column from the corner of the stack.
struct PlacedBand {
    double x;
    double across;
    Band band;
};

/// Moves to the front the bands of one storey: the first, and all that a walk might mistake for those. Returns how many
/// they are.
std::size_t gather_storey(std::span<PlacedBand> block) {
    const auto reach_of_band = [](const Band& band) {
        return Band{2 * band.low - band.high, 2 * band.high - band.low};
    };
    Band reach = reach_of_band(block.front().band);
    std::size_t count = 1;
    for (std::size_t before = 0; before != count;) {
        before = count;
        for (PlacedBand& placed : block.subspan(count)) {
            if (!placed.band.joins(reach)) continue;
            const Band own = reach_of_band(placed.band);
            reach = {std::min(reach.low, own.low), std::max(reach.high, own.high)};
            std::swap(placed, block[count++]);
        }
    }
    return count;
}

/// Fits a plane to a floor by least squares. A level floor stays exactly level.
Facet plane_through(std::span<const PlacedBand> floor) {
    const PlacedBand& first = floor.front();
    if (!first.band.slopes) return {first.band.surface()};
    const auto offset_of = [&](const PlacedBand& placed) {
        return Vec3{placed.x, placed.across, placed.band.surface() - first.band.surface()};
    };
    Vec3 mean;
    for (const PlacedBand& placed : floor) mean = mean + offset_of(placed);
    mean = mean / static_cast<double>(floor.size());
    // Columns in one line say nothing of the slope across it, and this makes that slope 0.
    constexpr double damping = 1e-3;
    Vec3 by_x{damping, 0, 0};
    Vec3 by_row{0, damping, 0};
    for (const PlacedBand& placed : floor) {
        const Vec3 offset = offset_of(placed) - mean;
        by_x = by_x + offset * offset.x;
        by_row = by_row + offset * offset.y;
    }
    const Vec3 normal = cross(by_x, by_row);
    Facet facet{.gain = {static_cast<float>(-normal.x / normal.z), static_cast<float>(-normal.y / normal.z)},
                .slopes = true};
    facet.height = first.band.surface() + mean.z - facet.height_at(mean.x, mean.y);
    return facet;
}

/// Returns how much a facet's plane rises from the middle of a column to that column's highest corner.
double rise_within_a_column(const Facet& facet) {
    return (std::abs(facet.gain[0]) + std::abs(facet.gain[1])) / 2.0;
}

/// Two bands of one column have no height in common, so a storey that has a facet has one band in a column at most.
std::optional<Facet> facet_of(std::span<const PlacedBand> floor) {
    Facet facet = plane_through(floor);
    const double within_a_column = rise_within_a_column(facet);
    const double leeway = facet.slopes ? most_off_the_plane : 0;
    double low = -Bounds::infinity;
    double high = Bounds::infinity;
    // A plane of least squares is far off a crease on one side only, and often fits once it is moved up or down. It may
    // be raised by any height between these two, which may be negative.
    double least_raise = -Bounds::infinity;
    double most_raise = Bounds::infinity;
    for (const auto& [x, across, band] : floor) {
        if (band.slopes != facet.slopes) return std::nullopt;
        const double height = facet.height_at(x, across);
        least_raise = std::max(least_raise, band.surface() - height - leeway);
        most_raise = std::min(most_raise, band.surface() - height + leeway);
        low = std::max(low, band.low - height + within_a_column);
        high = std::min(high, band.high - height - within_a_column);
    }
    least_raise = std::max(least_raise, low - (facet.slopes ? most_lift : 0));
    if (least_raise > most_raise) return std::nullopt;
    const double raise = std::clamp(0.0, least_raise, most_raise);
    if (high < std::max(low, raise) + least_facet_room) return std::nullopt;
    facet.height += raise;
    facet.low = static_cast<float>(low - raise);
    facet.high = static_cast<float>(high - raise);
    return facet;
}

/// Whether a line that comes into the block on one of these bands, which are not the facet's own, might seem to meet
/// the facet. The band that the line comes from is taken to be no thicker than the stack's `thickest`.
bool may_mislead(const Facet& facet, std::span<const PlacedBand> others, int thickest) {
    const double margin = thickest + rise_within_a_column(facet);
    return std::ranges::any_of(others, [&](const PlacedBand& other) {
        const double height = facet.height_at(other.x, other.across);
        return other.band.low < height + facet.high + margin && other.band.high > height + facet.low - margin;
    });
}

}  // namespace

Facets::Facets(const StackBands& bands) {
    std::vector<PlacedBand> block;
    std::vector<Facet> found;
    for (std::size_t number = 0; number < blocks_.size(); ++number) {
        const int first_x = static_cast<int>(number) % blocks_in_a_row * Facet::size;
        const int first_row = static_cast<int>(number) / blocks_in_a_row * Facet::size;
        block.clear();
        found.clear();
        for (int row = first_row; row < first_row + Facet::size; ++row) {
            for (const StackBands::Run& run : bands.runs_in(row)) {
                for (int x = std::max<int>(run.from, first_x); x < std::min<int>(run.to, first_x + Facet::size); ++x)
                    block.emplace_back() = {x + 0.5, row + 0.5, bands.band(run, x)};
            }
        }
        const std::span all(block);
        for (std::size_t first = 0, count = 0; first < all.size(); first += count) {
            count = gather_storey(all.subspan(first));
            const std::optional<Facet> facet = facet_of(all.subspan(first, count));
            if (facet && !may_mislead(*facet, all.first(first), bands.thickest()) &&
                !may_mislead(*facet, all.subspan(first + count), bands.thickest()))
                found.push_back(*facet);
        }
        blocks_[number] = stored(found);
    }
    facets_.shrink_to_fit();
    find_level_blocks();
}

void Facets::find_level_blocks() {
    const auto key_of = [](const Facet& facet) { return std::tuple(facet.height, facet.low, facet.high); };
    std::map<std::tuple<double, float, float>, std::uint64_t> blocks_by_facet;
    for (std::size_t number = 0; number < blocks_.size(); ++number) {
        for (const Facet& facet : std::span(facets_).subspan(blocks_[number].first, blocks_[number].count)) {
            if (!facet.slopes) blocks_by_facet[key_of(facet)] |= std::uint64_t{1} << number;
        }
    }
    for (Facet& facet : facets_) {
        if (!facet.slopes) facet.level_blocks = blocks_by_facet[key_of(facet)];
    }
}

/// Facets only save time, so a block in a tower of a thousand storeys can do without.
Facets::Block Facets::stored(std::span<const Facet> facets) {
    constexpr std::size_t most_in_a_block = 1000;
    if (facets.empty() || facets.size() > most_in_a_block) return {};
    const auto first = std::ranges::search(facets_, facets).begin() - facets_.begin();
    if (first == std::ssize(facets_)) facets_.insert(facets_.end(), facets.begin(), facets.end());
    return {static_cast<std::uint16_t>(first), static_cast<std::uint16_t>(facets.size())};
}

}  // namespace nav::detail
