// Functions of other signatures, as functions of two real numbers.
#pragma once

// A whole number of magnitude under `limit`, made from any number.
__host__ __device__ inline int small_integer(double x, int limit) {
    return fabs(x) < limit ? int(x) : 3;
}

#define WRAPPER(name, ...)                                                                         \
    template <class Real> __device__ Real name(Real x, Real y) { __VA_ARGS__; }

namespace wrapped {

#define BY_TYPE(name)                                                                              \
    template <class... Rest> __device__ auto name##_of(float x, Rest... rest) {                    \
        return ::name##f(x, rest...);                                                              \
    }                                                                                              \
    template <class... Rest> __device__ auto name##_of(double x, Rest... rest) {                   \
        return ::name(x, rest...);                                                                 \
    }
BY_TYPE(norm3d)
BY_TYPE(rnorm3d)
BY_TYPE(norm4d)
BY_TYPE(rnorm4d)

WRAPPER(norm3d, return norm3d_of(x, y, x))
WRAPPER(rnorm3d, return rnorm3d_of(x, y, x))
WRAPPER(norm4d, return norm4d_of(x, y, x, y))
WRAPPER(rnorm4d, return rnorm4d_of(x, y, x, y))
WRAPPER(steep_pow, return ::pow(x, fabs(y) < 1e30f ? y * 1024 : y))
WRAPPER(sincos, Real sine, cosine; ::sincos(x, &sine, &cosine); return y > 0 ? sine : cosine)
WRAPPER(sincospi, Real sine, cosine; ::sincospi(x, &sine, &cosine); return y > 0 ? sine : cosine)
WRAPPER(jn, return ::jn(abs(small_integer(y, 129)), x))
WRAPPER(yn, return ::yn(abs(small_integer(y, 129)), x))
WRAPPER(remquo, int quotient; return ::isnan(::remquo(x, y, &quotient)) ? NAN : quotient % 8)
WRAPPER(ldexp, return ::ldexp(x, small_integer(y, 4000)))
WRAPPER(frexp, int exponent; Real fraction = ::frexp(x, &exponent);
        return y > 0 ? fraction : exponent)
WRAPPER(modf, Real whole, fraction = ::modf(x, &whole); return y > 0 ? whole : fraction)

} // namespace wrapped
