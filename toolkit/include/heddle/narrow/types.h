// A 16-bit floating-point type, its pair, and their conversions.
//
// cuda_fp16.h and cuda_bf16.h each include this file and then arithmetic.h, after defining:
//   __HEDDLE_ONE, __HEDDLE_TWO     the types; programs declare them ahead as structs, not templates
//   __HEDDLE_ONE_RAW, __HEDDLE_TWO_RAW   their plain forms, already declared
//   __HEDDLE_NAME(before, after)   a function's name, with the type's word in the middle
//   __HEDDLE_NATIVE, __HEDDLE_PTX  Clang's and PTX's names for the type
//   __HEDDLE_FORMAT                the struct in formats.h
//   __HEDDLE_CONVERTS              1 unless the program has turned implicit conversions off

#define __HEDDLE_INTEGERS(X)                                                                       \
    X(short)                                                                                       \
    X(unsigned short) X(int) X(unsigned) X(long) X(unsigned long) X(long long) X(unsigned long long)

struct __HEDDLE_ONE {
    __HEDDLE_ONE() = default;
    __HEDDLE_BOTH_MEMBER constexpr __HEDDLE_ONE(const __HEDDLE_ONE_RAW &raw) : __x(raw.x) {}
    __HEDDLE_BOTH_MEMBER operator __HEDDLE_ONE_RAW() const { return {__x}; }
    __HEDDLE_BOTH_MEMBER operator __HEDDLE_ONE_RAW() const volatile { return {__x}; }
    __HEDDLE_BOTH_MEMBER __HEDDLE_ONE &operator=(const __HEDDLE_ONE_RAW &raw) {
        __x = raw.x;
        return *this;
    }
    __HEDDLE_BOTH_MEMBER void operator=(const __HEDDLE_ONE_RAW &raw) volatile { __x = raw.x; }

#if __HEDDLE_CONVERTS
#define __HEDDLE_FROM(Value)                                                                       \
    __HEDDLE_BOTH_MEMBER __HEDDLE_ONE(Value x)                                                     \
        : __x(__HEDDLE_FORMAT::narrow(__HEDDLE_FORMAT::before_narrowing(x), cudaRoundNearest)) {}  \
    __HEDDLE_BOTH_MEMBER __HEDDLE_ONE &operator=(Value x) { return *this = __HEDDLE_ONE(x); }
#define __HEDDLE_TO(Integer)                                                                       \
    __HEDDLE_BOTH_MEMBER operator Integer() const {                                                \
        return __heddle::to_integer<Integer>(__HEDDLE_FORMAT::widen(__x), cudaRoundZero);          \
    }
    __HEDDLE_FROM(float)
    __HEDDLE_FROM(double)
    __HEDDLE_INTEGERS(__HEDDLE_FROM)
    __HEDDLE_INTEGERS(__HEDDLE_TO)
    __HEDDLE_TO(char)
    __HEDDLE_TO(signed char)
    __HEDDLE_TO(unsigned char)
#undef __HEDDLE_TO
#undef __HEDDLE_FROM
    __HEDDLE_BOTH_MEMBER operator float() const { return __HEDDLE_FORMAT::widen(__x); }
    __HEDDLE_BOTH_MEMBER constexpr operator bool() const { return (__x & 0x7fff) != 0; }

    // From the other 16-bit type, which need not have been declared.
    template <class Other, class Format = typename Other::__format>
    __HEDDLE_BOTH_MEMBER explicit __HEDDLE_ONE(const Other &other)
        : __HEDDLE_ONE(Format::widen(__heddle::bit_cast<unsigned short>(other))) {}
#endif

    using __format = __HEDDLE_FORMAT;

protected:
    unsigned short __x; // CCCL reaches this by name.
};

struct alignas(4) __HEDDLE_TWO {
    __HEDDLE_ONE x, y;

    __HEDDLE_TWO() = default;
    __HEDDLE_BOTH_MEMBER constexpr __HEDDLE_TWO(const __HEDDLE_ONE &low, const __HEDDLE_ONE &high)
        : x(low), y(high) {}
    __HEDDLE_BOTH_MEMBER constexpr __HEDDLE_TWO(const __HEDDLE_TWO_RAW &raw)
        : x(__HEDDLE_ONE_RAW{raw.x}), y(__HEDDLE_ONE_RAW{raw.y}) {}
    __HEDDLE_BOTH_MEMBER operator __HEDDLE_TWO_RAW() const {
        return __heddle::bit_cast<__HEDDLE_TWO_RAW>(*this);
    }
};

#define __HEDDLE_FROM_BITS __HEDDLE_NAME(__ushort_as_, )
#define __HEDDLE_TO_BITS __HEDDLE_NAME(__, _as_ushort)
#define __HEDDLE_NARROW __HEDDLE_NAME(__float2, _rn)
#define __HEDDLE_WIDEN __HEDDLE_NAME(__, 2float)

#define __HEDDLE_AS_INTEGER(name, Integer)                                                         \
    __HEDDLE_BOTH __HEDDLE_ONE __HEDDLE_NAME(__##name##_as_, )(Integer bits) {                     \
        return __heddle::bit_cast<__HEDDLE_ONE>(bits);                                             \
    }                                                                                              \
    __HEDDLE_BOTH Integer __HEDDLE_NAME(__, _as_##name)(__HEDDLE_ONE x) {                          \
        return __heddle::bit_cast<Integer>(x);                                                     \
    }
__HEDDLE_AS_INTEGER(short, short)
__HEDDLE_AS_INTEGER(ushort, unsigned short)

__HEDDLE_BOTH float __HEDDLE_WIDEN(__HEDDLE_ONE x) {
    return __HEDDLE_FORMAT::widen(__HEDDLE_TO_BITS(x));
}

#define __HEDDLE_FROM(name, Value, suffix, mode)                                                   \
    __HEDDLE_BOTH __HEDDLE_ONE __HEDDLE_NAME(__##name##2, suffix)(Value x) {                       \
        return __HEDDLE_FROM_BITS(                                                                 \
            __HEDDLE_FORMAT::narrow(__HEDDLE_FORMAT::before_narrowing(x), mode));                  \
    }
#define __HEDDLE_TO(name, Integer, suffix, mode)                                                   \
    __HEDDLE_BOTH Integer __HEDDLE_NAME(__, 2##name##suffix)(__HEDDLE_ONE x) {                     \
        return __heddle::to_integer<Integer>(__HEDDLE_WIDEN(x), mode);                             \
    }
#define __HEDDLE_IN_EACH_MODE(DEFINE, name, Value)                                                 \
    DEFINE(name, Value, _rn, cudaRoundNearest)                                                     \
    DEFINE(name, Value, _rz, cudaRoundZero)                                                        \
    DEFINE(name, Value, _ru, cudaRoundPosInf)                                                      \
    DEFINE(name, Value, _rd, cudaRoundMinInf)
#define __HEDDLE_BOTH_WAYS(name, Integer)                                                          \
    __HEDDLE_IN_EACH_MODE(__HEDDLE_FROM, name, Integer)                                            \
    __HEDDLE_IN_EACH_MODE(__HEDDLE_TO, name, Integer)
__HEDDLE_FROM(float, float, , cudaRoundNearest)
__HEDDLE_FROM(double, double, , cudaRoundNearest)
__HEDDLE_IN_EACH_MODE(__HEDDLE_FROM, float, float)
__HEDDLE_BOTH_WAYS(short, short)
__HEDDLE_BOTH_WAYS(ushort, unsigned short)
__HEDDLE_BOTH_WAYS(int, int)
__HEDDLE_BOTH_WAYS(uint, unsigned)
__HEDDLE_BOTH_WAYS(ll, long long)
__HEDDLE_BOTH_WAYS(ull, unsigned long long)
__HEDDLE_TO(char, signed char, _rz, cudaRoundZero)
__HEDDLE_TO(uchar, unsigned char, _rz, cudaRoundZero)

__HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(make_, 2)(__HEDDLE_ONE x, __HEDDLE_ONE y) {
    return {x, y};
}
__HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(__halves2, 2)(__HEDDLE_ONE x, __HEDDLE_ONE y) {
    return {x, y};
}
__HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(__floats2, 2_rn)(float x, float y) {
#if __HEDDLE_ARCH >= 800
    typedef float Wide __attribute__((ext_vector_type(2)));
    typedef __HEDDLE_NATIVE Native __attribute__((ext_vector_type(2)));
    return __heddle::bit_cast<__HEDDLE_TWO>(__builtin_convertvector((Wide{x, y}), Native));
#else
    return {__HEDDLE_NARROW(x), __HEDDLE_NARROW(y)};
#endif
}
__HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(__float2, 2_rn)(float x) {
    return {__HEDDLE_NARROW(x), __HEDDLE_NARROW(x)};
}
__HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(__float22, 2_rn)(float2 pair) {
    return __HEDDLE_NAME(__floats2, 2_rn)(pair.x, pair.y);
}
__HEDDLE_BOTH float2 __HEDDLE_NAME(__, 22float2)(__HEDDLE_TWO pair) {
    return {__HEDDLE_WIDEN(pair.x), __HEDDLE_WIDEN(pair.y)};
}
__HEDDLE_BOTH __HEDDLE_TWO __lowhigh2highlow(__HEDDLE_TWO pair) { return {pair.y, pair.x}; }

#define __HEDDLE_PART(name, member)                                                                \
    __HEDDLE_BOTH float __##name##2float(__HEDDLE_TWO pair) {                                      \
        return __HEDDLE_WIDEN(pair.member);                                                        \
    }                                                                                              \
    __HEDDLE_BOTH __HEDDLE_ONE __HEDDLE_NAME(__##name##2, )(__HEDDLE_TWO pair) {                   \
        return pair.member;                                                                        \
    }                                                                                              \
    __HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(__##name##2, 2)(__HEDDLE_TWO pair) {                  \
        return {pair.member, pair.member};                                                         \
    }                                                                                              \
    __HEDDLE_BOTH __HEDDLE_TWO __HEDDLE_NAME(__##name##s2, 2)(__HEDDLE_TWO a, __HEDDLE_TWO b) {    \
        return {a.member, b.member};                                                               \
    }
__HEDDLE_PART(low, x)
__HEDDLE_PART(high, y)

#undef __HEDDLE_PART
#undef __HEDDLE_BOTH_WAYS
#undef __HEDDLE_IN_EACH_MODE
#undef __HEDDLE_TO
#undef __HEDDLE_FROM
#undef __HEDDLE_AS_INTEGER
#undef __HEDDLE_INTEGERS
