// The device code that host objects carry, and the modules made from it. Not thread-safe: the
// registry holds its lock around these calls.
#ifndef HEDDLE_RUNTIME_IMAGE_H
#define HEDDLE_RUNTIME_IMAGE_H

#include "runtime/runtime.h"

typedef struct Image Image;

// `list` holds the images in use; the objects of one device link share theirs. Returns NULL when
// memory has run out.
Image *image_retain(Image **list, const void *bytes);
void image_release(Image **list, Image *image);

// The image's module in the current context, loaded on first use.
cudaError_t image_module(Image *list, Image *image, CUmodule *module);

// Whether that is its module in some context.
bool image_has_module(const Image *image, CUmodule module);

#endif
