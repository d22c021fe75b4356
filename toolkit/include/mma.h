// Products of small matrices that a warp holds in its registers.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#if defined(__cplusplus) && defined(__CUDACC__)
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

// How elements are stored: `Storage` in a fragment, `Memory` behind a pointer, `packed` to each.
template <class Storage, class Memory = Storage, int Packed = 1> struct __stored_as {
    using storage = Storage;
    using memory = Memory;
    static constexpr int packed = Packed;
};
template <class Element> struct __storage : __stored_as<Element> {};
template <> struct __storage<precision::tf32> : __stored_as<float> {};
template <> struct __storage<experimental::precision::u4> : __stored_as<unsigned, void, 8> {};
template <> struct __storage<experimental::precision::s4> : __stored_as<int, void, 8> {};
template <> struct __storage<experimental::precision::b1> : __stored_as<unsigned, void, 32> {};

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
class fragment {
    static constexpr bool __is_a = __heddle::is_same<Use, matrix_a>::value;
    static constexpr bool __is_b = __heddle::is_same<Use, matrix_b>::value;

public:
    using element_type = Element;
    using storage_element_type = typename __storage<Element>::storage;

    // Factors in half precision hold each element more than once.
    enum {
        num_elements = (__is_a || __is_b) && __heddle::is_same<Element, __half>::value
                           ? 16
                           : (__is_b ? Depth : Rows) * (__is_a ? Depth : Columns) / 32,
        num_storage_elements = num_elements / __storage<Element>::packed,
    };
    alignas(8) storage_element_type x[num_storage_elements];
};

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
__HEDDLE_DEVICE void fill_fragment(fragment<Use, Rows, Columns, Depth, Element, Layout> &to,
                                   const typename __storage<Element>::storage &value) {
#pragma unroll
    for (int i = 0; i < to.num_storage_elements; i++) to.x[i] = value;
}

#define __HEDDLE_FILL_PACKED(Element, bits)                                                        \
    template <class Use, int Rows, int Columns, int Depth, class Layout>                           \
    __HEDDLE_DEVICE void fill_fragment(                                                            \
        fragment<Use, Rows, Columns, Depth, experimental::precision::Element, Layout> &to,         \
        const __storage<experimental::precision::Element>::storage &value) {                       \
        to.x[0] = (value & ((1u << bits) - 1)) * (~0u / ((1u << bits) - 1));                       \
    }
__HEDDLE_FILL_PACKED(u4, 4)
__HEDDLE_FILL_PACKED(s4, 4)
__HEDDLE_FILL_PACKED(b1, 1)
#undef __HEDDLE_FILL_PACKED

__HEDDLE_DEVICE float __float_to_tf32(float x) { return __int_as_float(__nvvm_f2tf32_rna(x)); }

// Clang's builtins move fragments as arrays of words.
template <class Word, class Fragment> struct __registers {
    Word words[sizeof(Fragment::x) / (sizeof(Word))];

    __registers() = default;
    __HEDDLE_DEVICE_MEMBER __registers(const Fragment &from) {
        __builtin_memcpy(words, from.x, sizeof words);
    }
    __HEDDLE_DEVICE_MEMBER void copy_to(Fragment &to) const {
        __builtin_memcpy(static_cast<void *>(to.x), words, sizeof words);
    }
};
template <class Word, class Fragment>
__HEDDLE_DEVICE __registers<Word, Fragment> __in_words(const Fragment &from) {
    return from;
}

#define __HEDDLE_BY_COLUMN(Layout) int(__heddle::is_same<Layout, col_major>::value)

#define __HEDDLE_FACTOR(use, shape, Element, Word, load)                                           \
    template <class Layout>                                                                        \
    __HEDDLE_DEVICE void load_matrix_sync(fragment<use, __HEDDLE_LIST shape, Element, Layout> &to, \
                                          const __storage<Element>::memory *from,                  \
                                          unsigned stride) {                                       \
        __registers<Word, fragment<use, __HEDDLE_LIST shape, Element, Layout>> loaded;             \
        load(loaded.words, (const Word *)from, stride, __HEDDLE_BY_COLUMN(Layout));                \
        loaded.copy_to(to);                                                                        \
    }
#define __HEDDLE_FACTORS(shape, Element, Word, stem, suffix)                                       \
    __HEDDLE_FACTOR(matrix_a, shape, Element, Word, stem##_ld_a##suffix)                           \
    __HEDDLE_FACTOR(matrix_b, shape, Element, Word, stem##_ld_b##suffix)

#define __HEDDLE_SUMS(shape, Element) fragment<accumulator, __HEDDLE_LIST shape, Element>
#define __HEDDLE_ACCUMULATOR(shape, Element, Word, load, store)                                    \
    __HEDDLE_YIELDING __HEDDLE_DEVICE void load_matrix_sync(__HEDDLE_SUMS(shape, Element) & to,    \
                                                            const Element *from, unsigned stride,  \
                                                            layout_t layout) {                     \
        __registers<Word, __HEDDLE_SUMS(shape, Element)> loaded;                                   \
        if (layout == mem_row_major)                                                               \
            load(loaded.words, (const Word *)from, stride, 0);                                     \
        else                                                                                       \
            load(loaded.words, (const Word *)from, stride, 1);                                     \
        loaded.copy_to(to);                                                                        \
    }                                                                                              \
    __HEDDLE_YIELDING __HEDDLE_DEVICE void store_matrix_sync(                                      \
        Element *to, const __HEDDLE_SUMS(shape, Element) & from, unsigned stride,                  \
        layout_t layout) {                                                                         \
        if (layout == mem_row_major)                                                               \
            store((Word *)to, __in_words<Word>(from).words, stride, 0);                            \
        else                                                                                       \
            store((Word *)to, __in_words<Word>(from).words, stride, 1);                            \
    }

// Defines d = a * b + c. The statements at the end do it, with __HEDDLE_OPERANDS.
#define __HEDDLE_PRODUCT(name, shape, Element, Word, In, InWord, Out, OutWord, options, ...)       \
    template <class LayoutA, class LayoutB>                                                        \
    __HEDDLE_DEVICE void name(__HEDDLE_SUMS(shape, Out) & d,                                       \
                              const fragment<matrix_a, __HEDDLE_LIST shape, Element, LayoutA> &a,  \
                              const fragment<matrix_b, __HEDDLE_LIST shape, Element, LayoutB> &b,  \
                              const __HEDDLE_SUMS(shape, In) & c, __HEDDLE_LIST options) {         \
        constexpr int layouts = 2 * __HEDDLE_BY_COLUMN(LayoutA) + __HEDDLE_BY_COLUMN(LayoutB);     \
        auto left = __in_words<Word>(a);                                                           \
        auto right = __in_words<Word>(b);                                                          \
        auto addend = __in_words<InWord>(c);                                                       \
        __registers<OutWord, __HEDDLE_SUMS(shape, Out)> result;                                    \
        __VA_ARGS__;                                                                               \
        result.copy_to(d);                                                                         \
    }
#define __HEDDLE_OPERANDS result.words, left.words, right.words, addend.words, layouts

// PTX no longer saturates floating-point products.
#define __HEDDLE_REAL_PRODUCT(shape, Element, Word, In, InWord, Out, OutWord, builtin)             \
    __HEDDLE_PRODUCT(mma_sync, shape, Element, Word, In, InWord, Out, OutWord, (bool = false),     \
                     builtin(__HEDDLE_OPERANDS, 0))
#define __HEDDLE_INTEGER_PRODUCT(shape, Element, stem, suffix)                                     \
    __HEDDLE_FACTORS(shape, Element, int, stem, suffix)                                            \
    __HEDDLE_PRODUCT(mma_sync, shape, Element, int, int, int, int, int, (bool saturate = false),   \
                     saturate ? stem##_mma##suffix(__HEDDLE_OPERANDS, 1)                           \
                              : stem##_mma##suffix(__HEDDLE_OPERANDS, 0))
#define __HEDDLE_INTEGER_SUMS(shape, stem)                                                         \
    __HEDDLE_ACCUMULATOR(shape, int, int, stem##_ld_c, stem##_st_c_i32)

#define __HEDDLE_MAIN_SHAPE(shape, halves, bytes, brains)                                          \
    __HEDDLE_FACTORS(shape, __half, int, halves, )                                                 \
    __HEDDLE_FACTORS(shape, __nv_bfloat16, int, brains, )                                          \
    __HEDDLE_ACCUMULATOR(shape, __half, int, halves##_ld_c_f16, halves##_st_c_f16)                 \
    __HEDDLE_ACCUMULATOR(shape, float, float, halves##_ld_c_f32, halves##_st_c_f32)                \
    __HEDDLE_REAL_PRODUCT(shape, __half, int, __half, int, __half, int, halves##_mma_f16f16)       \
    __HEDDLE_REAL_PRODUCT(shape, __half, int, __half, int, float, float, halves##_mma_f32f16)      \
    __HEDDLE_REAL_PRODUCT(shape, __half, int, float, float, __half, int, halves##_mma_f16f32)      \
    __HEDDLE_REAL_PRODUCT(shape, __half, int, float, float, float, float, halves##_mma_f32f32)     \
    __HEDDLE_REAL_PRODUCT(shape, __nv_bfloat16, int, float, float, float, float, brains##_mma_f32) \
    __HEDDLE_INTEGER_SUMS(shape, bytes)                                                            \
    __HEDDLE_INTEGER_PRODUCT(shape, signed char, bytes, _s8)                                       \
    __HEDDLE_INTEGER_PRODUCT(shape, unsigned char, bytes, _u8)
__HEDDLE_MAIN_SHAPE((16, 16, 16), __hmma_m16n16k16, __imma_m16n16k16, __mma_bf16_m16n16k16)
__HEDDLE_MAIN_SHAPE((32, 8, 16), __hmma_m32n8k16, __imma_m32n8k16, __mma_bf16_m32n8k16)
__HEDDLE_MAIN_SHAPE((8, 32, 16), __hmma_m8n32k16, __imma_m8n32k16, __mma_bf16_m8n32k16)

__HEDDLE_FACTORS((16, 16, 8), precision::tf32, int, __mma_tf32_m16n16k8, )
__HEDDLE_ACCUMULATOR((16, 16, 8), float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__HEDDLE_REAL_PRODUCT((16, 16, 8), precision::tf32, int, float, float, float, float,
                      __mma_tf32_m16n16k8_mma_f32)

__HEDDLE_FACTORS((8, 8, 4), double, double, __dmma_m8n8k4, )
__HEDDLE_ACCUMULATOR((8, 8, 4), double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__HEDDLE_REAL_PRODUCT((8, 8, 4), double, double, double, double, double, double,
                      __dmma_m8n8k4_mma_f64)

__HEDDLE_INTEGER_SUMS((8, 8, 32), __imma_m8n8k32)
__HEDDLE_INTEGER_PRODUCT((8, 8, 32), experimental::precision::s4, __imma_m8n8k32, _s4)
__HEDDLE_INTEGER_PRODUCT((8, 8, 32), experimental::precision::u4, __imma_m8n8k32, _u4)

#if __HEDDLE_ARCH >= 800
#define __HEDDLE_COUNT_AND __bmma_m8n8k128_mma_and_popc_b1(__HEDDLE_OPERANDS)
#else
#define __HEDDLE_COUNT_AND __trap()
#endif
__HEDDLE_INTEGER_SUMS((8, 8, 128), __bmma_m8n8k128)
__HEDDLE_FACTORS((8, 8, 128), experimental::precision::b1, int, __bmma_m8n8k128, _b1)
__HEDDLE_PRODUCT(bmma_sync, (8, 8, 128), experimental::precision::b1, int, int, int, int, int,
                 (experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                  experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC),
                 operation == experimental::bmmaBitOpAND
                     ? __HEDDLE_COUNT_AND
                     : __bmma_m8n8k128_mma_xor_popc_b1(__HEDDLE_OPERANDS))

} // namespace wmma
} // namespace nvcuda
#endif

#endif
