// Arithmetic, comparisons and math on a 16-bit floating-point type and its pair.
//
// This follows types.h, and undefines what both need. It also needs:
//   __HEDDLE_HAS_ARITHMETIC         1 if the architecture adds and multiplies it
//   __HEDDLE_HAS_ATOMICS            1 if it has atomic addition of it
//   __HEDDLE_ONE_OPERATORS, __HEDDLE_TWO_OPERATORS   1 unless the program has turned them off
//
// Without the instructions, an operation goes through a wider type, which rounds to the same
// result.

#define __HEDDLE_LANEWISE_1(QUALIFIERS, name2, name)                                               \
    QUALIFIERS __HEDDLE_TWO name2(__HEDDLE_TWO a) { return {name(a.x), name(a.y)}; }
#define __HEDDLE_LANEWISE_2(name2, name)                                                           \
    __HEDDLE_BOTH __HEDDLE_TWO name2(__HEDDLE_TWO a, __HEDDLE_TWO b) {                             \
        return {name(a.x, b.x), name(a.y, b.y)};                                                   \
    }

#if __HEDDLE_HAS_ARITHMETIC
#define __HEDDLE_ON(Number, count, name, contraction, result)                                      \
    __HEDDLE_BOTH Number name(Number left, Number right) {                                         \
        contraction typedef __HEDDLE_NATIVE Native __attribute__((ext_vector_type(count)));        \
        Native a = __heddle::bit_cast<Native>(left), b = __heddle::bit_cast<Native>(right);        \
        return __heddle::bit_cast<Number>(Native(result));                                         \
    }
#define __HEDDLE_BINARY(name, name2, contraction, result)                                          \
    __HEDDLE_ON(__HEDDLE_ONE, 1, name, contraction, result)                                        \
    __HEDDLE_ON(__HEDDLE_TWO, 2, name2, contraction, result)
#define __HEDDLE_FUSED(Number, count, name)                                                        \
    __HEDDLE_BOTH Number name(Number a, Number b, Number c) {                                      \
        typedef __HEDDLE_NATIVE Native __attribute__((ext_vector_type(count)));                    \
        return __heddle::bit_cast<Number>(__builtin_elementwise_fma(                               \
            __heddle::bit_cast<Native>(a), __heddle::bit_cast<Native>(b),                          \
            __heddle::bit_cast<Native>(c)));                                                       \
    }
__HEDDLE_FUSED(__HEDDLE_ONE, 1, __hfma)
__HEDDLE_FUSED(__HEDDLE_TWO, 2, __hfma2)
#undef __HEDDLE_FUSED
__HEDDLE_BINARY(__hmin, __hmin2, , __builtin_elementwise_minnum(a, b))
__HEDDLE_BINARY(__hmax, __hmax2, , __builtin_elementwise_maxnum(a, b))
#else
#define __HEDDLE_BINARY(name, name2, contraction, result)                                          \
    __HEDDLE_BOTH __HEDDLE_ONE name(__HEDDLE_ONE left, __HEDDLE_ONE right) {                       \
        float a = __HEDDLE_WIDEN(left), b = __HEDDLE_WIDEN(right);                                 \
        return __HEDDLE_NARROW(result);                                                            \
    }                                                                                              \
    __HEDDLE_LANEWISE_2(name2, name)
__HEDDLE_BOTH __HEDDLE_ONE __hfma(__HEDDLE_ONE a, __HEDDLE_ONE b, __HEDDLE_ONE c) {
    return __HEDDLE_NAME(__double2, )(__heddle::odd_sum(
        double(__HEDDLE_WIDEN(a)) * double(__HEDDLE_WIDEN(b)), double(__HEDDLE_WIDEN(c))));
}
__HEDDLE_BOTH __HEDDLE_TWO __hfma2(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c) {
    return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}
__HEDDLE_BINARY(__hmin, __hmin2, , b != b || a < b || (a == b && __builtin_signbit(a)) ? a : b)
__HEDDLE_BINARY(__hmax, __hmax2, , b != b || a > b || (a == b && __builtin_signbit(b)) ? a : b)
#endif

__HEDDLE_BOTH __HEDDLE_ONE __hdiv(__HEDDLE_ONE a, __HEDDLE_ONE b) {
    return __HEDDLE_NARROW(__HEDDLE_WIDEN(a) / __HEDDLE_WIDEN(b));
}
__HEDDLE_LANEWISE_2(__h2div, __hdiv)

__HEDDLE_BOTH bool __hisnan(__HEDDLE_ONE x) {
    return (__HEDDLE_TO_BITS(x) & 0x7fffu) > __HEDDLE_FORMAT::infinity;
}
__HEDDLE_BOTH int __hisinf(__HEDDLE_ONE x) {
    unsigned bits = __HEDDLE_TO_BITS(x);
    return (bits & 0x7fff) != __HEDDLE_FORMAT::infinity ? 0 : bits >> 15 ? -1 : 1;
}

namespace __heddle {

__HEDDLE_BOTH __HEDDLE_ONE nan_or(bool is_nan, __HEDDLE_ONE x) {
    return is_nan ? __HEDDLE_FROM_BITS(__HEDDLE_FORMAT::nan) : x;
}

// Clamps to [0, 1]; a NaN becomes 0.
__HEDDLE_BOTH __HEDDLE_ONE saturated(__HEDDLE_ONE x) {
    return __hmin(__hmax(x, __HEDDLE_FROM_BITS(0)), __HEDDLE_FROM_BITS(__HEDDLE_FORMAT::one));
}
__HEDDLE_LANEWISE_1(__HEDDLE_BOTH, saturated, saturated)

__HEDDLE_BOTH __HEDDLE_ONE rectified(__HEDDLE_ONE x) {
    return nan_or(__hisnan(x), __hmax(x, __HEDDLE_FROM_BITS(0)));
}
__HEDDLE_LANEWISE_1(__HEDDLE_BOTH, rectified, rectified)

} // namespace __heddle

#define __HEDDLE_OPERATION(name, symbol)                                                           \
    __HEDDLE_BINARY(name, name##2, , a symbol b)                                                   \
    __HEDDLE_BINARY(name##_rn, name##2_rn, __HEDDLE_UNFUSED, a symbol b)                           \
    __HEDDLE_BOTH __HEDDLE_ONE name##_sat(__HEDDLE_ONE a, __HEDDLE_ONE b) {                        \
        return __heddle::saturated(name##_rn(a, b));                                               \
    }                                                                                              \
    __HEDDLE_BOTH __HEDDLE_TWO name##2_sat(__HEDDLE_TWO a, __HEDDLE_TWO b) {                       \
        return __heddle::saturated(name##2_rn(a, b));                                              \
    }
__HEDDLE_OPERATION(__hadd, +)
__HEDDLE_OPERATION(__hsub, -)
__HEDDLE_OPERATION(__hmul, *)

#define __HEDDLE_CLAMPED_FMA(Number, name)                                                         \
    __HEDDLE_BOTH Number name##_sat(Number a, Number b, Number c) {                                \
        return __heddle::saturated(name(a, b, c));                                                 \
    }                                                                                              \
    __HEDDLE_BOTH Number name##_relu(Number a, Number b, Number c) {                               \
        return __heddle::rectified(name(a, b, c));                                                 \
    }
__HEDDLE_CLAMPED_FMA(__HEDDLE_ONE, __hfma)
__HEDDLE_CLAMPED_FMA(__HEDDLE_TWO, __hfma2)

#define __HEDDLE_KEEPING_NAN(name)                                                                 \
    __HEDDLE_BOTH __HEDDLE_ONE name##_nan(__HEDDLE_ONE a, __HEDDLE_ONE b) {                        \
        return __heddle::nan_or(__hisnan(a) || __hisnan(b), name(a, b));                           \
    }                                                                                              \
    __HEDDLE_LANEWISE_2(name##2_nan, name##_nan)
__HEDDLE_KEEPING_NAN(__hmin)
__HEDDLE_KEEPING_NAN(__hmax)

// The instruction leaves a NaN's bits unspecified; these keep them.
#define __HEDDLE_ON_SIGN(name, symbol, mask)                                                       \
    __HEDDLE_BOTH __HEDDLE_ONE name(__HEDDLE_ONE x) {                                              \
        return __HEDDLE_FROM_BITS((unsigned short)(__HEDDLE_TO_BITS(x) symbol mask));              \
    }                                                                                              \
    __HEDDLE_BOTH __HEDDLE_TWO name##2(__HEDDLE_TWO x) {                                           \
        return __heddle::bit_cast<__HEDDLE_TWO>(__heddle::bit_cast<unsigned>(x)                    \
                                                    symbol(mask * 0x10001u));                      \
    }
__HEDDLE_ON_SIGN(__habs, &, 0x7fff)
__HEDDLE_ON_SIGN(__hneg, ^, 0x8000)

// a * b + c on complex numbers.
__HEDDLE_BOTH __HEDDLE_TWO __hcmadd(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c) {
    return __hfma2({__hneg(a.y), a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c));
}

#define __HEDDLE_TRUTH(truth) __HEDDLE_FROM_BITS((truth) ? __HEDDLE_FORMAT::one : 0)
__HEDDLE_BOTH __HEDDLE_TWO __hisnan2(__HEDDLE_TWO a) {
    return {__HEDDLE_TRUTH(__hisnan(a.x)), __HEDDLE_TRUTH(__hisnan(a.y))};
}

#define __HEDDLE_COMPARISON(name, truth)                                                           \
    __HEDDLE_BOTH bool __h##name(__HEDDLE_ONE left, __HEDDLE_ONE right) {                          \
        float a = __HEDDLE_WIDEN(left), b = __HEDDLE_WIDEN(right);                                 \
        return truth;                                                                              \
    }                                                                                              \
    __HEDDLE_BOTH bool __hb##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b) {                             \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                         \
    }                                                                                              \
    __HEDDLE_BOTH __HEDDLE_TWO __h##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b) {                      \
        return {__HEDDLE_TRUTH(__h##name(a.x, b.x)), __HEDDLE_TRUTH(__h##name(a.y, b.y))};         \
    }                                                                                              \
    __HEDDLE_BOTH unsigned __h##name##2_mask(__HEDDLE_TWO a, __HEDDLE_TWO b) {                     \
        return (__h##name(a.x, b.x) ? 0xffff : 0) | (__h##name(a.y, b.y) ? 0xffff0000 : 0);        \
    }
#define __HEDDLE_RELATION(name, symbol)                                                            \
    __HEDDLE_COMPARISON(name, !__builtin_isunordered(a, b) && a symbol b)                          \
    __HEDDLE_COMPARISON(name##u, __builtin_isunordered(a, b) || a symbol b)
__HEDDLE_RELATION(eq, ==)
__HEDDLE_RELATION(ne, !=)
__HEDDLE_RELATION(lt, <)
__HEDDLE_RELATION(le, <=)
__HEDDLE_RELATION(gt, >)
__HEDDLE_RELATION(ge, >=)

#define __HEDDLE_OPERATOR(Result, Number, symbol, function)                                        \
    __HEDDLE_BOTH Result operator symbol(const Number &a, const Number &b) {                       \
        return function(a, b);                                                                     \
    }
#define __HEDDLE_ASSIGNING(Number, symbol, function)                                               \
    __HEDDLE_OPERATOR(Number, Number, symbol, function)                                            \
    __HEDDLE_BOTH Number &operator symbol## = (Number & a, const Number &b) {                      \
        return a = a symbol b;                                                                     \
    }
#define __HEDDLE_STEP(Number, symbol, ones)                                                        \
    __HEDDLE_BOTH Number &operator symbol##symbol(Number &x) { return x = x symbol ones; }         \
    __HEDDLE_BOTH Number operator symbol##symbol(Number &x, int) {                                 \
        Number old = x;                                                                            \
        x = x symbol ones;                                                                         \
        return old;                                                                                \
    }
#define __HEDDLE_OPERATORS(Number, two, all, divide, ones)                                         \
    __HEDDLE_ASSIGNING(Number, +, __hadd##two)                                                     \
    __HEDDLE_ASSIGNING(Number, -, __hsub##two)                                                     \
    __HEDDLE_ASSIGNING(Number, *, __hmul##two)                                                     \
    __HEDDLE_ASSIGNING(Number, /, divide)                                                          \
    __HEDDLE_STEP(Number, +, ones)                                                                 \
    __HEDDLE_STEP(Number, -, ones)                                                                 \
    __HEDDLE_BOTH Number operator+(const Number &x) { return x; }                                  \
    __HEDDLE_BOTH Number operator-(const Number &x) { return __hneg##two(x); }                     \
    __HEDDLE_OPERATOR(bool, Number, ==, all##eq##two)                                              \
    __HEDDLE_OPERATOR(bool, Number, !=, all##neu##two)                                             \
    __HEDDLE_OPERATOR(bool, Number, <, all##lt##two)                                               \
    __HEDDLE_OPERATOR(bool, Number, <=, all##le##two)                                              \
    __HEDDLE_OPERATOR(bool, Number, >, all##gt##two)                                               \
    __HEDDLE_OPERATOR(bool, Number, >=, all##ge##two)
#if __HEDDLE_ONE_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_ONE, , __h, __hdiv, __HEDDLE_TRUTH(true))
#endif
#if __HEDDLE_TWO_OPERATORS
__HEDDLE_OPERATORS(__HEDDLE_TWO, 2, __hb, __h2div, __HEDDLE_NAME(__float2, 2_rn)(1))
#endif

#ifdef __CUDACC__
#define __HEDDLE_MATH(name, result)                                                                \
    __HEDDLE_DEVICE __HEDDLE_ONE h##name(__HEDDLE_ONE narrow) {                                    \
        float x = __HEDDLE_WIDEN(narrow);                                                          \
        return __HEDDLE_NARROW(result);                                                            \
    }                                                                                              \
    __HEDDLE_LANEWISE_1(__HEDDLE_DEVICE, h2##name, h##name)
#define __HEDDLE_AS_FLOAT(name) __HEDDLE_MATH(name, __heddle::math::name(x))
__HEDDLE_AS_FLOAT(ceil)
__HEDDLE_AS_FLOAT(floor)
__HEDDLE_AS_FLOAT(trunc)
__HEDDLE_AS_FLOAT(rint)
__HEDDLE_AS_FLOAT(sqrt)
__HEDDLE_AS_FLOAT(rsqrt)
__HEDDLE_AS_FLOAT(exp)
__HEDDLE_AS_FLOAT(exp2)
__HEDDLE_AS_FLOAT(exp10)
__HEDDLE_AS_FLOAT(log)
__HEDDLE_AS_FLOAT(log2)
__HEDDLE_AS_FLOAT(log10)
__HEDDLE_AS_FLOAT(sin)
__HEDDLE_AS_FLOAT(cos)
__HEDDLE_AS_FLOAT(tanh)
__HEDDLE_MATH(rcp, 1 / x)
__HEDDLE_MATH(tanh_approx, __tanhf(x))

__HEDDLE_SHUFFLES(__HEDDLE_ONE)
__HEDDLE_SHUFFLES(__HEDDLE_TWO)

#if __HEDDLE_HAS_ATOMICS
#define __HEDDLE_ATOMIC_ADD(Number, Bits, class, type, add)                                        \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Number atomicAdd(Number *address, Number value) {            \
        Bits old;                                                                                  \
        asm volatile("atom.add.noftz." type " %0, [%1], %2;"                                       \
                     : "=" class(old)                                                              \
                     : "l"(address), class(__heddle::bit_cast<Bits>(value))                        \
                     : "memory");                                                                  \
        return __heddle::bit_cast<Number>(old);                                                    \
    }
#else
#define __HEDDLE_ATOMIC_ADD(Number, Bits, class, type, add)                                        \
    __HEDDLE_YIELDING __HEDDLE_DEVICE Number atomicAdd(Number *address, Number value) {            \
        Bits *bits = reinterpret_cast<Bits *>(address), seen = *bits, old;                         \
        do {                                                                                       \
            old = seen;                                                                            \
            Number total = add(__heddle::bit_cast<Number>(old), value);                            \
            seen = atomicCAS(bits, old, __heddle::bit_cast<Bits>(total));                          \
        } while (seen != old);                                                                     \
        return __heddle::bit_cast<Number>(old);                                                    \
    }
#endif
__HEDDLE_ATOMIC_ADD(__HEDDLE_ONE, unsigned short, "h", __HEDDLE_PTX, __hadd_rn)
__HEDDLE_ATOMIC_ADD(__HEDDLE_TWO, unsigned, "r", __HEDDLE_PTX "x2", __hadd2_rn)
#endif

// The other type's header defines these differently.
#undef __HEDDLE_ATOMIC_ADD
#undef __HEDDLE_BINARY
#undef __HEDDLE_HAS_ATOMICS
#undef __HEDDLE_HAS_ARITHMETIC
#undef __HEDDLE_ONE_OPERATORS
#undef __HEDDLE_TWO_OPERATORS
#undef __HEDDLE_CONVERTS
#undef __HEDDLE_PTX
#undef __HEDDLE_NATIVE
#undef __HEDDLE_FORMAT
#undef __HEDDLE_NAME
#undef __HEDDLE_TWO_RAW
#undef __HEDDLE_ONE_RAW
#undef __HEDDLE_TWO
#undef __HEDDLE_ONE
