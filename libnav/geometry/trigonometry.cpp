#include "geometry/trigonometry.h"

#include <array>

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

}  // namespace nav::detail
