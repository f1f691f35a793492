#include "geometry/trigonometry.h"

#include <cmath>
#include <numbers>

#include "support/catch.h"

namespace nav::detail {

TEST_CASE("sines and cosines are within the last bit of the C library's, and nearly always equal") {
    int unequal = 0;
    for (int tenths = -3600; tenths <= 3600; ++tenths) {
        if (tenths % 900 == 0) continue;
        const double radians = tenths / 10.0 * std::numbers::pi / 180;
        const SineAndCosine ours = sine_and_cosine(radians);
        for (const auto& [value, reference] :
             {std::pair(ours.sine, std::sin(radians)), {ours.cosine, std::cos(radians)}}) {
            if (std::nextafter(reference, value) != value) FAIL(tenths << " tenths of a degree");
            unequal += value != reference ? 1 : 0;
        }
    }
    CHECK(unequal < 14400 / 20);
}

TEST_CASE("a sine has the same bits everywhere") {
    // These are the nearest doubles, by exact fractions. The GNU C library gets one wrong on some processors.
    const SineAndCosine ours = sine_and_cosine(48 * std::numbers::pi / 180);
    CHECK(ours.sine == 0x1.7c7d7a833bec1p-1);
    CHECK(ours.cosine == 0x1.5698496e20bd8p-1);
    CHECK(std::signbit(sine_and_cosine(-0.0).sine));
}

}  // namespace nav::detail
