#include "world/graph/ground/facets.h"

namespace nav::detail {
namespace {

/// A floor may be this many voxels off its facet's plane.
constexpr double most_off_the_plane = 1;
/// The lower plane of a sloping facet may be this many voxels above its floor. The feet need some room above that.
constexpr double most_lift = 0.25;
constexpr double least_facet_room = 0.5;

using BlockBands = std::array<std::array<Band, Facet::size>, Facet::size>;

/// Follows a floor over a block, from its run in the block's first row. Returns false where the floor has a gap, or
/// where a walk might mistake another storey for it.
bool gather_block(const StackBands& bands, const StackBands::Run* run, int first_x, int first_row, BlockBands& block) {
    for (int row = 0; row < Facet::size; ++row) {
        if (row > 0) run = bands.find(first_x, first_row + row, block[row - 1][0]).run;
        if (run == nullptr || run->from > first_x || run->to < first_x + Facet::size) return false;
        const bool is_first = run == bands.runs_in(first_row + row).data();
        for (int x = 0; x < Facet::size; ++x) {
            const Band& band = block[row][x] = bands.band(*run, first_x + x);
            const std::int32_t thickness = band.high - band.low;
            if (!is_first &&
                bands.find(first_x + x, first_row + row, {band.low - thickness, band.high + thickness}).run != run)
                return false;
        }
    }
    return true;
}

/// Fits a plane to the floor by least squares. A level floor stays exactly level.
Facet plane_through(const BlockBands& block, int first_x, int first_row) {
    constexpr double middle = (Facet::size - 1) / 2.0;
    constexpr double sum_of_squares = Facet::size * Facet::size * (Facet::size * Facet::size - 1) / 12.0;
    const double first = block[0][0].surface();
    double sum = 0;
    std::array<double, 2> moments{};
    for (int row = 0; row < Facet::size; ++row) {
        for (int x = 0; x < Facet::size; ++x) {
            const double rise = block[row][x].surface() - first;
            sum += rise;
            moments = {moments[0] + rise * (x - middle), moments[1] + rise * (row - middle)};
        }
    }
    Facet facet{
        .gain = {static_cast<float>(moments[0] / sum_of_squares), static_cast<float>(moments[1] / sum_of_squares)},
        .slopes = block[0][0].slopes};
    facet.height = first + sum / (Facet::size * Facet::size) -
                   facet.height_at(first_x + Facet::size / 2.0, first_row + Facet::size / 2.0);
    return facet;
}

std::optional<Facet> facet_of(const BlockBands& block, int first_x, int first_row) {
    Facet facet = plane_through(block, first_x, first_row);
    const double within_a_column = (std::abs(facet.gain[0]) + std::abs(facet.gain[1])) / 2.0;
    double low = -Bounds::infinity;
    double high = Bounds::infinity;
    for (int row = 0; row < Facet::size; ++row) {
        for (int x = 0; x < Facet::size; ++x) {
            const Band& band = block[row][x];
            const double height = facet.height_at(first_x + x + 0.5, first_row + row + 0.5);
            if (band.slopes != facet.slopes ||
                std::abs(band.surface() - height) > (band.slopes ? most_off_the_plane : 0))
                return std::nullopt;
            low = std::max(low, band.low - height + within_a_column);
            high = std::min(high, band.high - height - within_a_column);
        }
    }
    if (low > (facet.slopes ? most_lift : 0) || high < std::max(low, 0.0) + least_facet_room) return std::nullopt;
    facet.low = static_cast<float>(low);
    facet.high = static_cast<float>(high);
    return facet;
}

}  // namespace

Facets::Facets(const StackBands& bands) {
    BlockBands block;
    for (std::size_t number = 0; number + 1 < first_.size(); ++number) {
        const int x = static_cast<int>(number) % blocks_in_a_row * Facet::size;
        const int row = static_cast<int>(number) / blocks_in_a_row * Facet::size;
        for (const StackBands::Run& run : bands.runs_in(row)) {
            if (!gather_block(bands, &run, x, row, block)) continue;
            if (const std::optional<Facet> facet = facet_of(block, x, row)) facets_.push_back(*facet);
        }
        first_[number + 1] = static_cast<std::uint32_t>(facets_.size());
    }
    facets_.shrink_to_fit();
}

}  // namespace nav::detail
