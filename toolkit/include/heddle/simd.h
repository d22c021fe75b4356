// Arithmetic on the two halfwords or four bytes of a word, and the dynamic-programming intrinsics.
#ifndef HEDDLE_SIMD_H
#define HEDDLE_SIMD_H

namespace __heddle {

// Element `index` of a word. An element is narrow enough for any operation on it to fit in an int.
template <class Element> __HEDDLE_BOTH int element(unsigned word, int index) {
    return Element(word >> 8 * sizeof(Element) * index);
}

template <class Element> __HEDDLE_BOTH int clamp_to(int x) {
    constexpr bool is_signed = Element(-1) < 0;
    constexpr int highest = (1 << (8 * sizeof(Element) - is_signed)) - 1;
    return min(max(x, is_signed ? ~highest : 0), highest);
}

template <class Element, class Operation>
__HEDDLE_BOTH unsigned elementwise(unsigned a, unsigned b, Operation operation) {
    constexpr int bits = 8 * sizeof(Element);
    unsigned word = 0;
#pragma unroll
    for (int i = 0; i < 32 / bits; i++)
        word |= (operation(element<Element>(a, i), element<Element>(b, i)) & ~(~0u << bits))
                << bits * i;
    return word;
}

__HEDDLE_BOTH unsigned sum_of_2(unsigned word) { return (word & 0xffff) + (word >> 16); }
__HEDDLE_BOTH unsigned sum_of_4(unsigned word) {
    return sum_of_2((word & 0xff00ff) + (word >> 8 & 0xff00ff));
}

} // namespace __heddle

#define __HEDDLE_PACKED(name, Element, result)                                                     \
    __HEDDLE_YIELDING __HEDDLE_BOTH unsigned name(unsigned left, unsigned right) {                 \
        return __heddle::elementwise<Element>(left, right,                                         \
                                              [](int a, int b) -> int { return result; });         \
    }
#define __HEDDLE_PACKED_UNARY(name, result)                                                        \
    __HEDDLE_YIELDING __HEDDLE_BOTH unsigned name(unsigned a) { return result; }
#define __HEDDLE_PACKED_COMPARISON(name, Element, relation)                                        \
    __HEDDLE_PACKED(__vset##name, Element, a relation b)                                           \
    __HEDDLE_PACKED(__vcmp##name, Element, -(a relation b))

#define __HEDDLE_PACKED_BY_SIGN(sign, count, Element)                                              \
    __HEDDLE_PACKED(__vadd##sign##s##count, Element, __heddle::clamp_to<Element>(a + b))           \
    __HEDDLE_PACKED(__vsub##sign##s##count, Element, __heddle::clamp_to<Element>(a - b))           \
    __HEDDLE_PACKED(__vabsdiff##sign##count, Element, a < b ? b - a : a - b)                       \
    __HEDDLE_PACKED(__vavg##sign##count, Element, (a + b + (a + b >= 0)) >> 1)                     \
    __HEDDLE_PACKED(__vmin##sign##count, Element, min(a, b))                                       \
    __HEDDLE_PACKED(__vmax##sign##count, Element, max(a, b))                                       \
    __HEDDLE_PACKED_COMPARISON(lt##sign##count, Element, <)                                        \
    __HEDDLE_PACKED_COMPARISON(le##sign##count, Element, <=)                                       \
    __HEDDLE_PACKED_COMPARISON(gt##sign##count, Element, >)                                        \
    __HEDDLE_PACKED_COMPARISON(ge##sign##count, Element, >=)                                       \
    __HEDDLE_YIELDING __HEDDLE_BOTH unsigned __vsad##sign##count(unsigned a, unsigned b) {         \
        return __heddle::sum_of_##count(__vabsdiff##sign##count(a, b));                            \
    }

#define __HEDDLE_PACKED_BY_COUNT(count, Size)                                                      \
    __HEDDLE_PACKED_BY_SIGN(s, count, signed Size)                                                 \
    __HEDDLE_PACKED_BY_SIGN(u, count, unsigned Size)                                               \
    __HEDDLE_PACKED(__vadd##count, unsigned Size, a + b)                                           \
    __HEDDLE_PACKED(__vsub##count, unsigned Size, a - b)                                           \
    __HEDDLE_PACKED(__vhaddu##count, unsigned Size, (a + b) >> 1)                                  \
    __HEDDLE_PACKED_COMPARISON(eq##count, unsigned Size, ==)                                       \
    __HEDDLE_PACKED_COMPARISON(ne##count, unsigned Size, !=)                                       \
    __HEDDLE_PACKED_UNARY(__vneg##count, __vsub##count(0, a))                                      \
    __HEDDLE_PACKED_UNARY(__vnegss##count, __vsubss##count(0, a))                                  \
    __HEDDLE_PACKED_UNARY(__vabs##count, __vabsdiffs##count(a, 0))                                 \
    __HEDDLE_PACKED_UNARY(__vabsss##count, __vmaxs##count(a, __vnegss##count(a)))
__HEDDLE_PACKED_BY_COUNT(2, short)
__HEDDLE_PACKED_BY_COUNT(4, char)

#define __HEDDLE_TERNARY(Word, name, result)                                                       \
    __HEDDLE_YIELDING __HEDDLE_BOTH Word name(Word a, Word b, Word c) { return result; }
#define __HEDDLE_WRAPPING_ADD(a, b) (unsigned(a) + unsigned(b))

#define __HEDDLE_DYNAMIC(extreme, type, Word, add, pick)                                           \
    __HEDDLE_TERNARY(Word, __vi##extreme##3_##type, pick(pick(a, b), c))                           \
    __HEDDLE_TERNARY(Word, __viadd##extreme##_##type, pick(Word(add(a, b)), c))
#define __HEDDLE_RECTIFIED(extreme, type, Word, pick, larger)                                      \
    __HEDDLE_TERNARY(Word, __vi##extreme##3_##type##_relu,                                         \
                     larger(__vi##extreme##3_##type(a, b, c), 0))                                  \
    __HEDDLE_TERNARY(Word, __viadd##extreme##_##type##_relu,                                       \
                     larger(__viadd##extreme##_##type(a, b, c), 0))                                \
    __HEDDLE_YIELDING __HEDDLE_BOTH Word __vi##extreme##_##type##_relu(Word a, Word b) {           \
        return larger(pick(a, b), 0);                                                              \
    }
#define __HEDDLE_CHOOSING(extreme, sign, Word)                                                     \
    __HEDDLE_DYNAMIC(extreme, sign##32, Word, __HEDDLE_WRAPPING_ADD, extreme)                      \
    __HEDDLE_DYNAMIC(extreme, sign##16x2, unsigned, __vadd2, __v##extreme##sign##2)                \
    __HEDDLE_YIELDING __HEDDLE_BOTH Word __vib##extreme##_##sign##32(Word a, Word b,               \
                                                                     bool *chose_a) {              \
        *chose_a = extreme(a, b) == a;                                                             \
        return extreme(a, b);                                                                      \
    }                                                                                              \
    __HEDDLE_YIELDING __HEDDLE_BOTH unsigned __vib##extreme##_##sign##16x2(                        \
        unsigned a, unsigned b, bool *high_chose_a, bool *low_chose_a) {                           \
        unsigned chosen = __v##extreme##sign##2(a, b);                                             \
        *high_chose_a = (chosen ^ a) >> 16 == 0;                                                   \
        *low_chose_a = (chosen ^ a) << 16 == 0;                                                    \
        return chosen;                                                                             \
    }
#define __HEDDLE_DYNAMIC_PROGRAMMING(extreme)                                                      \
    __HEDDLE_CHOOSING(extreme, s, int)                                                             \
    __HEDDLE_CHOOSING(extreme, u, unsigned)                                                        \
    __HEDDLE_RECTIFIED(extreme, s32, int, extreme, max)                                            \
    __HEDDLE_RECTIFIED(extreme, s16x2, unsigned, __v##extreme##s2, __vmaxs2)
__HEDDLE_DYNAMIC_PROGRAMMING(min)
__HEDDLE_DYNAMIC_PROGRAMMING(max)

#undef __HEDDLE_DYNAMIC_PROGRAMMING
#undef __HEDDLE_CHOOSING
#undef __HEDDLE_RECTIFIED
#undef __HEDDLE_DYNAMIC
#undef __HEDDLE_WRAPPING_ADD
#undef __HEDDLE_TERNARY
#undef __HEDDLE_PACKED_BY_COUNT
#undef __HEDDLE_PACKED_BY_SIGN
#undef __HEDDLE_PACKED_COMPARISON
#undef __HEDDLE_PACKED_UNARY
#undef __HEDDLE_PACKED

#endif
