#pragma once

// The C library's functions differ in the last bit between systems, and even between processors. These use only the
// operations that IEEE 754 defines exactly, so they give the same bits everywhere.

namespace nav::detail {

struct SineAndCosine {
    double sine;
    double cosine;
};

/// The angle is at most one turn either way. The error before the final rounding is below 1e-28, so the results are
/// nearly always the nearest doubles. It takes about a microsecond.
SineAndCosine sine_and_cosine(double radians);

}  // namespace nav::detail
