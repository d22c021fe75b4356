// Reciprocal square roots, cube roots and Euclidean norms.
#ifndef HEDDLE_MATH_ROOTS_H
#define HEDDLE_MATH_ROOTS_H

#include <heddle/math/exact.h>

namespace __heddle {
namespace math {

__HEDDLE_BOTH float rsqrt(float x) {
    return __HEDDLE_BY_SIDE(__HEDDLE_SINGLE(rsqrt_approx)(x), float(1 / sqrt(double(x))));
}
__HEDDLE_BOTH double rsqrt(double x) {
    return __HEDDLE_BY_SIDE(__nvvm_rsqrt_approx_d(x), 1 / sqrt(x));
}

// One Newton step from an estimate of 1 / sqrt(x).
template <class Real> __HEDDLE_BOTH Real refine_rsqrt(sum<Real> x, Real estimate) {
    sum<Real> root = product(x, estimate);
    Real error = fma(-root.tail, estimate, fma(-root.head, estimate, 1));
    return fma(error * estimate, fma(error, 0.375, 0.5), estimate);
}

// No float has a reciprocal root so near to a tie that the double's rounding matters.
__HEDDLE_BOTH float rounded_rsqrt(float x) {
    float estimate = rsqrt(x);
    if (rarely(!is_positive_normal(estimate))) return estimate;
    return float(refine_rsqrt<double>({x, 0}, estimate));
}

// For finite x that is not zero: |x| = value * 8^exponent, with the value in [1/2, 4).
template <class Real> __HEDDLE_BOTH scaled<Real> decompose_cube(Real x) {
    scaled<Real> parts = decompose(fabs(x));
    int third = int(unsigned(parts.exponent + 1200) / 3) - 400;
    return {add_to_exponent(parts.value, parts.exponent - 3 * third), third};
}

template <class Real> __HEDDLE_BOTH Real moderate_rcbrt(Real x) {
    Real estimate = estimate_exp2(estimate_log2(float(x)) * (-1.0f / 3));
    Real error = fma(-x * estimate, estimate * estimate, 1);
    return fma(error * estimate, fma(error, 2.0 / 9, 1.0 / 3), estimate);
}

template <class Real> __HEDDLE_BOTH Real rcbrt(Real x) {
    if (rarely(x == 0 || !is_finite(x))) return 1 / x;
    scaled<Real> cube = decompose_cube(x);
    return copysign(add_to_exponent(moderate_rcbrt(cube.value), -cube.exponent), x);
}

// One Newton step from an estimate of cbrt(x), given about 1 / estimate^2.
template <class Real> __HEDDLE_BOTH Real refine_cbrt(Real x, Real estimate, Real slope) {
    return fma(fma(-estimate, estimate * estimate, x), slope * Real(1.0 / 3), estimate);
}

template <class Real> __HEDDLE_BOTH Real cbrt(Real x) {
    // The estimates cover the range of floats, but the residual of a tiny one would be subnormal.
    if (sizeof x == sizeof(float) && !rarely(!is_positive_normal(fabs(x) * Real(0x1p-30f)))) {
        Real estimate = copysign(estimate_exp2(estimate_log2(float(fabs(x))) * (1.0f / 3)), x);
        return refine_cbrt(x, estimate, reciprocal(estimate * estimate));
    }
    if (rarely(x == 0 || !is_finite(x))) return x;
    scaled<Real> cube = decompose_cube(x);
    Real inverse = moderate_rcbrt(cube.value), slope = inverse * inverse;
    Real root = refine_cbrt(cube.value, cube.value * slope, slope);
    return copysign(add_to_exponent(root, cube.exponent), x);
}

// The Euclidean norm of some numbers, scaled by a power of two so that no square overflows.
template <class Real> struct squares {
    sum<Real> total = {0, 0};
    Real largest = 0, scale;

    __HEDDLE_BOTH_MEMBER squares(int count, const Real *values) {
        __HEDDLE_UNFUSED
        for (int i = 0; i < count; i++) largest = fmax(largest, fabs(values[i]));
        constexpr int bias = format<Real>::bias;
        scale =
            two_to<Real>(max(bias - (high_word(largest) >> format<Real>::high_shift), 1 - bias));
        for (int i = 0; i < count; i++) {
            sum<Real> square = product(values[i] * scale, values[i] * scale);
            Real head = total.head + square.head, moved = head - total.head;
            Real lost = (total.head - (head - moved)) + (square.head - moved);
            total = {head, total.tail + (square.tail + lost)};
        }
    }

    // An infinity wins over a NaN.
    __HEDDLE_BOTH_MEMBER Real norm() const {
        __HEDDLE_UNFUSED
        return is_finite(largest) ? sqrt(total.head + total.tail) / scale : largest;
    }
    __HEDDLE_BOTH_MEMBER Real reciprocal_norm() const {
        if (rarely(total.head == 0 || !is_finite(largest))) return 1 / largest;
        return refine_rsqrt(total, rsqrt(total.head)) * scale;
    }
};

template <class Real> __HEDDLE_BOTH Real norm(int count, const Real *values) {
    return squares<Real>(count, values).norm();
}
template <class Real> __HEDDLE_BOTH Real rnorm(int count, const Real *values) {
    return squares<Real>(count, values).reciprocal_norm();
}
template <class Real, class... Rest> __HEDDLE_BOTH Real norm_of(Real first, Rest... rest) {
    Real values[] = {first, rest...};
    return norm(1 + sizeof...(rest), values);
}
template <class Real, class... Rest> __HEDDLE_BOTH Real rnorm_of(Real first, Rest... rest) {
    Real values[] = {first, rest...};
    return rnorm(1 + sizeof...(rest), values);
}

// Two squares need neither scaling nor compensation, unless their sum is near the ends of the
// range.
template <class Real> __HEDDLE_BOTH Real hypot(Real x, Real y) {
    Real square = fma(x, x, y * y);
    if (rarely(!is_positive_normal(square * two_to<Real>(-60)))) return norm_of(x, y);
    return sqrt(square);
}

} // namespace math
} // namespace __heddle

#endif
