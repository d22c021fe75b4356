// The parts of the C and C++ libraries that device code may call, and the standard headers that
// nvcc includes implicitly. The driver supplies vprintf, __assertfail, malloc and free.
#ifndef HEDDLE_LIBC_H
#define HEDDLE_LIBC_H

extern "C" {
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ void *malloc(__heddle::size_t size) noexcept;
__device__ void free(void *address) noexcept;
__device__ void __assertfail(const char *message, const char *file, unsigned line,
                             const char *function, __heddle::size_t character_size);

// The tables of abstract classes refer to these.
__device__ inline void __cxa_pure_virtual() { __builtin_trap(); }
__device__ inline void __cxa_deleted_virtual() { __builtin_trap(); }
}

// What glibc's `assert` calls.
[[noreturn]] __HEDDLE_DEVICE void __assert_fail(const char *message, const char *file,
                                                unsigned line, const char *function) {
    __assertfail(message, file, line, function, sizeof(char));
    __builtin_unreachable();
}

__HEDDLE_DEVICE void *memcpy(void *to, const void *from, __heddle::size_t size) {
    return __builtin_memcpy(to, from, size);
}
__HEDDLE_DEVICE void *memset(void *to, int byte, __heddle::size_t size) {
    return __builtin_memset(to, byte, size);
}
__HEDDLE_DEVICE long clock() { return clock64(); }

__HEDDLE_DEVICE int abs(int x) { return __builtin_elementwise_abs(x); }
__HEDDLE_DEVICE long abs(long x) { return __builtin_elementwise_abs(x); }
__HEDDLE_DEVICE long long abs(long long x) { return __builtin_elementwise_abs(x); }
__HEDDLE_DEVICE long labs(long x) { return abs(x); }
__HEDDLE_DEVICE long long llabs(long long x) { return abs(x); }

#include <assert.h>
#include <stddef.h>

// Sources for NVRTC expect no C library, and so define `int64_t` and the like in their own ways.
#ifdef __CUDACC_RTC__
typedef long clock_t;
#else
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

// Clang wraps this header, and adds the device's `new` and `delete`.
#include <new>
#include <utility>

// Again, in case <cstdlib> came before this file.
namespace std {
using ::abs;
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
} // namespace std

#ifdef __cpp_aligned_new
// The address that malloc gave is kept just below the aligned block.
__device__ inline void *operator new(size_t size, std::align_val_t alignment) {
    size_t slack = size_t(alignment) - 1 + sizeof(void *);
    char *block = static_cast<char *>(malloc(size + slack));
    if (!block) return block;
    char *aligned = block + slack - size_t(block + slack) % size_t(alignment);
    memcpy(aligned - sizeof block, &block, sizeof block);
    return aligned;
}
__device__ inline void operator delete(void *address, std::align_val_t) noexcept {
    if (!address) return;
    void *block;
    memcpy(&block, static_cast<char *>(address) - sizeof block, sizeof block);
    free(block);
}
__device__ inline void *operator new[](size_t size, std::align_val_t alignment) {
    return operator new(size, alignment);
}
__device__ inline void operator delete[](void *address, std::align_val_t alignment) noexcept {
    operator delete(address, alignment);
}
__device__ inline void operator delete(void *address, size_t, std::align_val_t alignment) noexcept {
    operator delete(address, alignment);
}
__device__ inline void operator delete[](void *address, size_t,
                                         std::align_val_t alignment) noexcept {
    operator delete(address, alignment);
}
#endif

#endif
