#include "geometry/trigonometry.h"

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace nav::detail {
namespace {

/// A number of twice a double's precision, as the sum of two (Dekker, "A Floating-Point Technique for Extending the
/// Available Precision", 1971).
struct DoubleDouble {
    double high = 0;
    double low = 0;
};

DoubleDouble exact_sum(double a, double b) {
    const double sum = a + b;
    const double b_in_sum = sum - a;
    return {sum, (a - (sum - b_in_sum)) + (b - b_in_sum)};
}

/// Splits a double into halves of 26 bits, whose products are exact.
DoubleDouble split_in_halves(double value) {
    const double scaled = value * (0x1p27 + 1);
    const double high = scaled - (scaled - value);
    return {high, value - high};
}

DoubleDouble exact_product(double a, double b) {
    const DoubleDouble x = split_in_halves(a);
    const DoubleDouble y = split_in_halves(b);
    const double product = a * b;
    return {product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

DoubleDouble operator+(const DoubleDouble& a, const DoubleDouble& b) {
    const DoubleDouble sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

DoubleDouble operator*(const DoubleDouble& a, double b) {
    const DoubleDouble product = exact_product(a.high, b);
    return exact_sum(product.high, product.low + a.low * b);
}

DoubleDouble operator/(const DoubleDouble& a, double b) {
    const double quotient = a.high / b;
    return exact_sum(quotient, (a + exact_product(-quotient, b)).high / b);
}

}  // namespace

SineAndCosine sine_and_cosine(double radians) {
    // The terms of the two Taylor series take turns. For a whole turn, the last is below 1e-33.
    constexpr int terms = 60;
    std::array<DoubleDouble, 2> sums{};
    DoubleDouble term{1};
    for (int power = 0; power < terms; ++power) {
        sums[power % 2] = sums[power % 2] + term;
        term = term * (power % 2 == 0 ? radians : -radians) / (power + 1);
    }
    // The sum would lose the sign of a zero.
    return {radians == 0 ? radians : sums[1].high, sums[0].high};
}

SineAndCosine quick_sine_and_cosine(double radians) {
    constexpr double quarter = std::numbers::pi / 2;
    const double quarters = std::floor(radians / quarter + 0.5);
    const double rest = radians - quarters * quarter;
    double sine = 1;
    double cosine = 1;
    constexpr std::array sine_ratios{1.0 / 272, 1.0 / 210, 1.0 / 156, 1.0 / 110, 1.0 / 72, 1.0 / 42, 1.0 / 20, 1.0 / 6};
    constexpr std::array cosine_ratios{1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90,
                                       1.0 / 56,  1.0 / 30,  1.0 / 12,  1.0 / 2};
    for (std::size_t term = 0; term < sine_ratios.size(); ++term) {
        sine = 1 - sine * (rest * rest * sine_ratios[term]);
        cosine = 1 - cosine * (rest * rest * cosine_ratios[term]);
    }
    sine *= rest;
    const std::array<double, 4> round{sine, cosine, -sine, -cosine};
    const auto first = static_cast<std::size_t>(static_cast<std::int64_t>(quarters) & 3);
    return {round[first], round[(first + 1) & 3]};
}

double angle_of(double x, double y) {
    if (y == 0) return x < 0 ? std::numbers::pi : 0;
    if (x < 0) return std::copysign(std::numbers::pi, y) - angle_of(-x, y);
    // Adding a point's distance to its x halves its angle. The series is short for an eighth of a right angle.
    for (int halvings = 0; halvings < 3; ++halvings) x += std::sqrt(x * x + y * y);
    const double tangent = y / x;
    double sum = 0;
    for (int power = 23; power > 0; power -= 2) sum = 1.0 / power - sum * (tangent * tangent);
    return 8 * tangent * sum;
}

}  // namespace nav::detail
