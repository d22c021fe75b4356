#include "cpu/texture/array.h"

#include "cpu/graph/capture.h"

static void finish_array(void *object) { heap_give_back(((Array *)object)->piece); }

static void finish_mipmap(void *object) {
    const Mipmap *mipmap = object;
    for (unsigned i = 0; i < mipmap->level_count; i++) object_destroy(mipmap->levels[i]);
}

static const ObjectType array_type = {finish_array}, mipmap_type = {finish_mipmap};

bool array_exists(CUarray array) { return object_is(array, &array_type); }

bool mipmap_exists(CUmipmappedArray mipmap) { return object_is(mipmap, &mipmap_type); }

CUresult texel_format(CUarray_format format, unsigned channel_count, TexelFormat *texel) {
    REQUIRE(channel_count == 1 || channel_count == 2 || channel_count == 4);
#define FORMAT(NAME, kind, size, is_normalized)                                                    \
    case CU_AD_FORMAT_##NAME:                                                                      \
        *texel = (TexelFormat){CHANNEL_##kind, size, channel_count, is_normalized, format};        \
        return CUDA_SUCCESS
#define NORMALIZED(NAME, kind, size)                                                               \
    case CU_AD_FORMAT_##NAME##X1:                                                                  \
    case CU_AD_FORMAT_##NAME##X2: FORMAT(NAME##X4, kind, size, true)
    switch (format) {
        FORMAT(UNSIGNED_INT8, UNSIGNED, 1, false);
        FORMAT(UNSIGNED_INT16, UNSIGNED, 2, false);
        FORMAT(UNSIGNED_INT32, UNSIGNED, 4, false);
        FORMAT(SIGNED_INT8, SIGNED, 1, false);
        FORMAT(SIGNED_INT16, SIGNED, 2, false);
        FORMAT(SIGNED_INT32, SIGNED, 4, false);
        FORMAT(HALF, FLOAT, 2, false);
        FORMAT(FLOAT, FLOAT, 4, false);
        NORMALIZED(UNORM_INT8, UNSIGNED, 1);
        NORMALIZED(UNORM_INT16, UNSIGNED, 2);
        NORMALIZED(SNORM_INT8, SIGNED, 1);
        NORMALIZED(SNORM_INT16, SIGNED, 2);
    default: break;
    }
#undef NORMALIZED
#undef FORMAT
    REQUIRE(format == CU_AD_FORMAT_UNORM_INT_101010_2 ||
            (format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_YUV444_16bit_SemiPlanar));
    return device_lacks("compressed, packed or video formats of texels");
}

static bool has_slices_as_layers(const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    return shape->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
}

static bool is_valid_shape(const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    size_t width = shape->Width, height = shape->Height, depth = shape->Depth;
    if (!width || shape->Flags >= 2 * CUDA_ARRAY3D_TEXTURE_GATHER) return false;
    if ((shape->Flags & CUDA_ARRAY3D_TEXTURE_GATHER) && (!height || depth)) return false;
    if ((shape->Flags & CUDA_ARRAY3D_CUBEMAP) &&
        (width != height || depth % CUBE_FACES ||
         (depth != CUBE_FACES && !(shape->Flags & CUDA_ARRAY3D_LAYERED))))
        return false;
    if (has_slices_as_layers(shape))
        return depth && depth <= MAX_TEXTURE_LAYERS &&
               MAXIMUM(width, height) <= MAX_TEXTURE_LAYERED;
    size_t side = MAXIMUM(width, height);
    if (depth)
        return height && side <= MAX_TEXTURE_3D &&
               depth <= (side <= MAX_TEXTURE_3D / 2 ? 2 * MAX_TEXTURE_3D : MAX_TEXTURE_3D);
    return width <= MAX_TEXTURE_WIDTH && height <= MAX_TEXTURE_HEIGHT;
}

static CUresult create_array(CUarray *result, const CUDA_ARRAY3D_DESCRIPTOR *shape,
                             Context *owner) {
    REQUIRE(result && shape && is_valid_shape(shape));
    TexelFormat format;
    TRY(texel_format(shape->Format, shape->NumChannels, &format));
    TRY(capture_forbid_unsafe());
    Array *array = object_create(&array_type, sizeof *array, owner);
    REQUIRE_MEMORY(array);
    array->descriptor = *shape;
    array->format = format;
    Level *level = &array->level;
    *level = (Level){.size = {shape->Width, MAXIMUM(shape->Height, 1), MAXIMUM(shape->Depth, 1)}};
    level->row_pitch = shape->Width * texel_size(format);
    level->slice_pitch = level->row_pitch * level->size[1];
    if (!(array->piece = heap_take(level->slice_pitch * level->size[2]))) {
        object_destroy(array);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    level->start = array->piece->start;
    *result = array;
    return CUDA_SUCCESS;
}

CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *descriptor) {
    ENTER_CONTEXT(context);
    return create_array(array, descriptor, context);
}

CUresult cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *descriptor) {
    REQUIRE(descriptor);
    return cuArray3DCreate_v2(
        array, &(CUDA_ARRAY3D_DESCRIPTOR){descriptor->Width, descriptor->Height, 0,
                                          descriptor->Format, descriptor->NumChannels, 0});
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *descriptor, CUarray array) {
    ENTER();
    REQUIRE_HANDLE(array, &array_type);
    REQUIRE(descriptor);
    *descriptor = array->descriptor;
    return CUDA_SUCCESS;
}

CUresult cuArrayGetDescriptor_v2(CUDA_ARRAY_DESCRIPTOR *descriptor, CUarray array) {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    TRY(cuArray3DGetDescriptor_v2(&shape, array));
    REQUIRE(descriptor && !shape.Depth);
    *descriptor =
        (CUDA_ARRAY_DESCRIPTOR){shape.Width, shape.Height, shape.Format, shape.NumChannels};
    return CUDA_SUCCESS;
}

static CUresult destroy(void *handle, const ObjectType *type) {
    ENTER_CONTEXT(context);
    TRY(capture_forbid_unsafe());
    TRY(context_synchronize(context));
    REQUIRE_HANDLE(handle, type);
    // A mipmap's levels go with the mipmap.
    if (((Object *)handle)->context) object_destroy(handle);
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array) { return destroy(array, &array_type); }

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) { return destroy(mipmap, &mipmap_type); }

// Returns whether any extent was larger than 1.
static bool halve(CUDA_ARRAY3D_DESCRIPTOR *shape) {
    size_t *extents[] = {&shape->Width, &shape->Height, &shape->Depth};
    bool is_smaller = false;
    for (size_t i = 0; i < COUNT_OF(extents) - has_slices_as_layers(shape); i++) {
        if (*extents[i] <= 1) continue;
        *extents[i] /= 2;
        is_smaller = true;
    }
    return is_smaller;
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *descriptor,
                                unsigned levels) {
    ENTER_CONTEXT(context);
    REQUIRE(mipmap && descriptor);
    Mipmap *made = object_create(&mipmap_type, sizeof *made, context);
    REQUIRE_MEMORY(made);
    CUDA_ARRAY3D_DESCRIPTOR shape = *descriptor;
    do {
        CUresult result = create_array(&made->levels[made->level_count], &shape, NULL);
        if (result) {
            object_destroy(made);
            return result;
        }
    } while (++made->level_count < levels && halve(&shape));
    *mipmap = made;
    return CUDA_SUCCESS;
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level) {
    ENTER();
    REQUIRE_HANDLE(mipmap, &mipmap_type);
    REQUIRE(array && level < mipmap->level_count);
    *array = mipmap->levels[level];
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format, unsigned channels,
                                            CUdevice device) {
    ENTER();
    TRY(device_check(device));
    REQUIRE(width);
    TexelFormat texel;
    TRY(texel_format(format, channels, &texel));
    *width = MAX_LINEAR_TEXTURE;
    return CUDA_SUCCESS;
}
