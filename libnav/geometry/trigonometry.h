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

/// Takes any angle of up to a million turns, and errs by about 1e-16 of it. It is fifty times as fast.
SineAndCosine quick_sine_and_cosine(double radians);

/// Returns the angle from the x axis to the point, from -pi to pi, with an error below 1e-15.
double angle_of(double x, double y);

}  // namespace nav::detail
