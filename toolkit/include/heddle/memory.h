// Address spaces, and loads and stores with cache hints.
#ifndef HEDDLE_MEMORY_H
#define HEDDLE_MEMORY_H

#define __HEDDLE_SPACE(test, name, ptx, number)                                                    \
    __HEDDLE_DEVICE unsigned test(const void *address) { return __nvvm_isspacep_##ptx(address); }  \
    __HEDDLE_DEVICE __heddle::size_t __cvta_generic_to_##name(const void *address) {               \
        return (__heddle::size_t)(const __attribute__((address_space(number))) void *)address;     \
    }                                                                                              \
    __HEDDLE_DEVICE void *__cvta_##name##_to_generic(__heddle::size_t offset) {                    \
        return (void *)(__attribute__((address_space(number))) void *)offset;                      \
    }
__HEDDLE_SPACE(__isGlobal, global, global, 1)
__HEDDLE_SPACE(__isShared, shared, shared, 3)
__HEDDLE_SPACE(__isConstant, constant, const, 4)
__HEDDLE_SPACE(__isLocal, local, local, 5)
#undef __HEDDLE_SPACE

__HEDDLE_DEVICE unsigned __nvvm_get_smem_pointer(void *address) {
    return unsigned(__cvta_generic_to_shared(address));
}

// A hint about caching, which CCCL's annotated_ptr gives. The plain address means the same.
__HEDDLE_DEVICE void *__nv_associate_access_property(const void *address, unsigned long long) {
    return const_cast<void *>(address);
}

namespace __heddle {

// The bits that one instruction moves. Only a type that is aligned to its size has a carrier.
template <size_t Size, size_t Alignment> struct carrier {};
#define __HEDDLE_CARRIER(size, Bits, suffix)                                                       \
    template <> struct carrier<size, size> {                                                       \
        typedef Bits type;                                                                         \
        __HEDDLE_DEVICE type load_constant(const void *address) {                                  \
            return __nvvm_ldg_##suffix(static_cast<const type *>(address));                        \
        }                                                                                          \
    };
__HEDDLE_CARRIER(1, unsigned char, uc)
__HEDDLE_CARRIER(2, unsigned short, us)
__HEDDLE_CARRIER(4, unsigned, ui)
__HEDDLE_CARRIER(8, unsigned long long, ull)
#undef __HEDDLE_CARRIER

// LLVM splits the builtin's load of a vector, and forgets that the parts are constant.
template <> struct carrier<16, 16> {
    typedef uint4 type;
    __HEDDLE_DEVICE type load_constant(const void *address) {
        type bits;
        asm("ld.global.nc.v4.b32 {%0, %1, %2, %3}, [%4];"
            : "=r"(bits.x), "=r"(bits.y), "=r"(bits.z), "=r"(bits.w)
            : "l"(address));
        return bits;
    }
};

template <class Value> using carrier_of = carrier<sizeof(Value), alignof(Value)>;

} // namespace __heddle

template <class Value, class Bits = typename __heddle::carrier_of<Value>::type>
__HEDDLE_DEVICE Value __ldg(const Value *address) {
    return __builtin_bit_cast(Value, __heddle::carrier_of<Value>::load_constant(address));
}

// Values travel in 32-bit registers, which PTX allows to be wider than what is moved.
#define __HEDDLE_HINTED_LOAD(hint)                                                                 \
    template <class Value, class Bits = typename __heddle::carrier_of<Value>::type>                \
    __HEDDLE_DEVICE Value __ld##hint(const Value *address) {                                       \
        unsigned words[4];                                                                         \
        if (sizeof(Value) == 16)                                                                   \
            asm volatile("ld.global." #hint ".v4.b32 {%0, %1, %2, %3}, [%4];"                      \
                         : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])          \
                         : "l"(address)                                                            \
                         : "memory");                                                              \
        else if (sizeof(Value) == 8)                                                               \
            asm volatile("ld.global." #hint ".v2.b32 {%0, %1}, [%2];"                              \
                         : "=r"(words[0]), "=r"(words[1])                                          \
                         : "l"(address)                                                            \
                         : "memory");                                                              \
        else                                                                                       \
            asm volatile("ld.global." #hint ".u%2 %0, [%1];"                                       \
                         : "=r"(words[0])                                                          \
                         : "l"(address), "n"(8 * sizeof(Value))                                    \
                         : "memory");                                                              \
        Bits bits;                                                                                 \
        __builtin_memcpy(&bits, words, sizeof bits);                                               \
        return __builtin_bit_cast(Value, bits);                                                    \
    }
__HEDDLE_HINTED_LOAD(ca)
__HEDDLE_HINTED_LOAD(cg)
__HEDDLE_HINTED_LOAD(cs)
__HEDDLE_HINTED_LOAD(lu)
__HEDDLE_HINTED_LOAD(cv)
#undef __HEDDLE_HINTED_LOAD

#define __HEDDLE_HINTED_STORE(hint)                                                                \
    template <class Value, class = typename __heddle::carrier_of<Value>::type>                     \
    __HEDDLE_DEVICE void __st##hint(Value *address,                                                \
                                    typename __heddle::enable_if<true, Value>::type value) {       \
        unsigned words[4] = {};                                                                    \
        __builtin_memcpy(words, &value, sizeof value);                                             \
        if (sizeof value == 16)                                                                    \
            asm volatile("st.global." #hint ".v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(address),      \
                         "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])                \
                         : "memory");                                                              \
        else if (sizeof value == 8)                                                                \
            asm volatile("st.global." #hint ".v2.b32 [%0], {%1, %2};" ::"l"(address),              \
                         "r"(words[0]), "r"(words[1])                                              \
                         : "memory");                                                              \
        else                                                                                       \
            asm volatile("st.global." #hint ".u%2 [%0], %1;" ::"l"(address), "r"(words[0]),        \
                         "n"(8 * sizeof value)                                                     \
                         : "memory");                                                              \
    }
__HEDDLE_HINTED_STORE(wb)
__HEDDLE_HINTED_STORE(cg)
__HEDDLE_HINTED_STORE(cs)
__HEDDLE_HINTED_STORE(wt)
#undef __HEDDLE_HINTED_STORE

#endif
