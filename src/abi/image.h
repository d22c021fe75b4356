// How a host object carries its device code, for the compiler and the runtime.
//
// Each object's constructor hands an ImageWrapper to __cudaRegisterFatBinary, and then names its
// kernels and variables. Wrappers that point at the same image share one module, which is how the
// objects of one device link come to share their variables.
#ifndef HEDDLE_ABI_IMAGE_H
#define HEDDLE_ABI_IMAGE_H

#include <stdint.h>

#define IMAGE_MAGIC "\177HEDDLE"

enum { IMAGE_VERSION = 1, IMAGE_WRAPPER_MAGIC = 0x466243b1 };

typedef enum ImageFlags {
    // No device link has been run, so this image and others of the process may need each other.
    // Two more NUL-terminated strings follow the PTX: the symbols that it needs, and those that it
    // offers, each with a space after it. The runtime links an image with those that offer what it
    // needs and those that need what it offers; most images need and serve no other.
    IMAGE_RELOCATABLE = 1,
} ImageFlags;

// Has no alignment. NUL-terminated PTX follows it.
typedef struct __attribute__((packed)) ImageHeader {
    char magic[sizeof IMAGE_MAGIC];
    uint32_t version;
    uint32_t flags;    // ImageFlags
    uint64_t ptx_size; // without the NUL
} ImageHeader;

// Each wrapper points at this symbol, which only Heddle's runtime defines. A build system may pick
// up NVIDIA's library instead, which cannot read our images; the link then takes ours too, or
// fails.
#define IMAGE_RUNTIME_MARK __heddle_objects_need_heddles_libcudart

// Clang fixes this layout.
typedef struct ImageWrapper {
    uint32_t magic, version;
    const void *image; // an ImageHeader, or bare NUL-terminated PTX
    const void *runtime_mark;
} ImageWrapper;

#endif
