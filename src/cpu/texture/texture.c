#include "cpu/texture/texture.h"

#include "base/guard.h"
#include "cpu/graph/capture.h"
#include "cpu/memory/allocation.h"

// The oldest first.
static Chain retired;

static void finish_texture(void *object) {
    Texture *texture = object;
    if (texture->retired_at) chain_remove(&retired, &texture->among_retired);
}

static const ObjectType texture_type = {finish_texture};

Texture *texture_create_reference(ReferenceKind kind) {
    Texture *texture = object_create(&texture_type, sizeof *texture, NULL);
    if (!texture) return NULL;
    texture->kind = kind;
    texture->format = (TexelFormat){CHANNEL_FLOAT, sizeof(float), 1, false, CU_AD_FORMAT_FLOAT};
    return texture;
}

ReferenceKind texture_reference_kind(uint64_t handle) {
    const Texture *texture = (const Texture *)handle;
    return object_is(texture, &texture_type) ? texture->kind : REFERENCE_NONE;
}

const Texture *texture_of_handle(uint64_t handle) {
    const Texture *texture = (const Texture *)handle;
    if (!texture || texture->object.type != &texture_type)
        guard_abandon(CUDA_ERROR_ILLEGAL_ADDRESS);
    return texture;
}

static CUresult bind_memory(Texture *texture, CUdeviceptr start, size_t width, size_t height,
                            size_t pitch) {
    REQUIRE(start % ALLOCATION_ALIGNMENT == 0 && allocation_at(start));
    texture->levels[0] = (Level){(char *)start, {width, height, 1}, pitch, 0};
    texture->level_count = 1;
    return CUDA_SUCCESS;
}

static CUresult bind_arrays(Texture *texture, Array *const *arrays, unsigned count) {
    texture->format = arrays[0]->format;
    texture->level_count = count;
    for (unsigned i = 0; i < count; i++) texture->levels[i] = arrays[i]->level;
    return CUDA_SUCCESS;
}

static CUresult bind(Texture *texture, const CUDA_RESOURCE_DESC *resource) {
    REQUIRE(resource && !resource->flags);
    texture->resource = *resource;
    const __typeof__(resource->res) *of = &resource->res;
    switch (resource->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        REQUIRE_OR(array_exists(of->array.hArray), CUDA_ERROR_INVALID_HANDLE);
        return bind_arrays(texture, &of->array.hArray, 1);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        REQUIRE_OR(mipmap_exists(of->mipmap.hMipmappedArray), CUDA_ERROR_INVALID_HANDLE);
        return bind_arrays(texture, of->mipmap.hMipmappedArray->levels,
                           of->mipmap.hMipmappedArray->level_count);
    case CU_RESOURCE_TYPE_LINEAR:
        TRY(texel_format(of->linear.format, of->linear.numChannels, &texture->format));
        size_t width = of->linear.sizeInBytes / texel_size(texture->format);
        REQUIRE(width <= MAX_LINEAR_TEXTURE);
        return bind_memory(texture, of->linear.devPtr, width, 1, of->linear.sizeInBytes);
    case CU_RESOURCE_TYPE_PITCH2D:
        TRY(texel_format(of->pitch2D.format, of->pitch2D.numChannels, &texture->format));
        size_t pitch = of->pitch2D.pitchInBytes;
        REQUIRE(pitch % TEXTURE_PITCH_ALIGNMENT == 0 &&
                of->pitch2D.width <=
                    MINIMUM(pitch / texel_size(texture->format), MAX_TEXTURE_WIDTH));
        REQUIRE(of->pitch2D.width && of->pitch2D.height &&
                of->pitch2D.height <= MAX_TEXTURE_HEIGHT);
        return bind_memory(texture, of->pitch2D.devPtr, of->pitch2D.width, of->pitch2D.height,
                           pitch);
    }
    return CUDA_ERROR_INVALID_VALUE;
}

// The plain view formats come in threes, of 1, 2 and 4 channels, for each of these in turn.
static CUresult reinterpret(Texture *texture, CUresourceViewFormat view) {
    static const CUarray_format formats[] = {CU_AD_FORMAT_UNSIGNED_INT8,  CU_AD_FORMAT_SIGNED_INT8,
                                             CU_AD_FORMAT_UNSIGNED_INT16, CU_AD_FORMAT_SIGNED_INT16,
                                             CU_AD_FORMAT_UNSIGNED_INT32, CU_AD_FORMAT_SIGNED_INT32,
                                             CU_AD_FORMAT_HALF,           CU_AD_FORMAT_FLOAT};
    if (view == CU_RES_VIEW_FORMAT_NONE) return CUDA_SUCCESS;
    if ((unsigned)view > CU_RES_VIEW_FORMAT_FLOAT_4X32)
        return device_lacks("compressed formats of texels");
    size_t size = texel_size(texture->format);
    TRY(texel_format(formats[(view - 1) / 3], 1U << (view - 1) % 3, &texture->format));
    return texel_size(texture->format) == size ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

static CUresult apply_view(Texture *texture, const CUDA_RESOURCE_VIEW_DESC *view) {
    REQUIRE(texture->resource.resType <= CU_RESOURCE_TYPE_MIPMAPPED_ARRAY &&
            view->width == texture->levels[0].size[0]);
    REQUIRE(view->firstMipmapLevel <= view->lastMipmapLevel &&
            view->lastMipmapLevel < texture->level_count);
    REQUIRE(view->firstLayer <= view->lastLayer && view->lastLayer < texture->levels[0].size[2]);
    TRY(reinterpret(texture, view->format));
    texture->view = *view;
    texture->has_view = true;
    texture->level_count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    for (unsigned i = 0; i < texture->level_count; i++) {
        Level *level = &texture->levels[i];
        *level = texture->levels[view->firstMipmapLevel + i];
        if (!view->lastLayer) continue;
        REQUIRE(view->lastLayer < level->size[2]);
        level->start += view->firstLayer * level->slice_pitch;
        level->size[2] = view->lastLayer - view->firstLayer + 1;
    }
    return CUDA_SUCCESS;
}

static CUresult create(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource,
                       const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view,
                       Context *context) {
    REQUIRE(handle && sampling &&
            (unsigned)(sampling->filterMode | sampling->mipmapFilterMode) <=
                CU_TR_FILTER_MODE_LINEAR);
    for (int i = 0; i < 3; i++)
        REQUIRE((unsigned)sampling->addressMode[i] <= CU_TR_ADDRESS_MODE_BORDER);
    TRY(capture_forbid_unsafe());
    Texture described = {.sampling = *sampling};
    TRY(bind(&described, resource));
    if (view) TRY(apply_view(&described, view));
    if (sampling->flags & CU_TRSF_SEAMLESS_CUBEMAP &&
        sampling->filterMode == CU_TR_FILTER_MODE_LINEAR)
        return device_lacks("filtering across the edges of a cube (seamlessCubemap)");
    Texture *texture = object_create(&texture_type, sizeof *texture, context);
    REQUIRE_MEMORY(texture);
    described.object = texture->object;
    *texture = described;
    *handle = (uintptr_t)texture;
    return CUDA_SUCCESS;
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
    ENTER_CONTEXT(context);
    return create(texture, resource, sampling, view, context);
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
    ENTER_CONTEXT(context);
    REQUIRE(resource && resource->resType == CU_RESOURCE_TYPE_ARRAY);
    return create(surface, resource, &(CUDA_TEXTURE_DESC){0}, NULL, context);
}

static Texture *object_of(CUtexObject handle) {
    Texture *texture = (Texture *)handle;
    return object_is(texture, &texture_type) && texture->object.context && !texture->retired_at
               ? texture
               : NULL;
}

// Programs destroy a texture right after the launch that uses it, and a GPU lets them without a
// wait. So it goes at some later call, once the tasks before it have ended.
static void retire(Texture *texture) {
    texture->retired_at = device_new_id();
    chain_append(&retired, &texture->among_retired);
    for (Texture *oldest; (oldest = ITEM(retired.first, Texture, among_retired));) {
        if (!tasks_are_done_up_to(oldest->object.context, oldest->retired_at)) break;
        object_destroy(oldest);
    }
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
    ENTER_ANY_CONTEXT();
    if (!texture) return CUDA_SUCCESS;
    TRY(capture_forbid_unsafe());
    REQUIRE(object_of(texture));
    retire(object_of(texture));
    return CUDA_SUCCESS;
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) { return cuTexObjectDestroy(surface); }

#define GETTER(name, Type, member, handle, condition)                                              \
    CUresult name(Type *member, CUtexObject handle) {                                              \
        ENTER_ANY_CONTEXT();                                                                       \
        const Texture *found = object_of(handle);                                                  \
        REQUIRE(member && found && (condition));                                                   \
        *member = found->member;                                                                   \
        return CUDA_SUCCESS;                                                                       \
    }

GETTER(cuTexObjectGetResourceDesc, CUDA_RESOURCE_DESC, resource, texture, true)
GETTER(cuTexObjectGetTextureDesc, CUDA_TEXTURE_DESC, sampling, texture, true)
GETTER(cuTexObjectGetResourceViewDesc, CUDA_RESOURCE_VIEW_DESC, view, texture, found->has_view)
GETTER(cuSurfObjectGetResourceDesc, CUDA_RESOURCE_DESC, resource, surface, true)

// A launch sees a reference as it was then, so a change waits for the launches before it.
static CUresult prepare_change(CUtexref reference) {
    Context *context;
    TRY(context_current(&context));
    TRY(context_synchronize(context));
    REQUIRE_HANDLE(reference, &texture_type);
    return CUDA_SUCCESS;
}

#define ENTER_REFERENCE(reference)                                                                 \
    ENTER();                                                                                       \
    TRY(prepare_change(reference))

CUresult cuTexRefSetArray(CUtexref reference, CUarray array, unsigned flags) {
    ENTER_REFERENCE(reference);
    REQUIRE(flags <= CU_TRSA_OVERRIDE_FORMAT);
    return bind(reference,
                &(CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_ARRAY, .res.array = {array}});
}

CUresult cuSurfRefSetArray(CUsurfref reference, CUarray array, unsigned flags) {
    return cuTexRefSetArray((CUtexref)reference, array, flags);
}

CUresult cuTexRefSetMipmappedArray(CUtexref reference, CUmipmappedArray mipmap, unsigned flags) {
    ENTER_REFERENCE(reference);
    REQUIRE(flags <= CU_TRSA_OVERRIDE_FORMAT);
    reference->sampling.maxMipmapLevelClamp = MAX_LEVELS;
    return bind(reference, &(CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                                                 .res.mipmap = {mipmap}});
}

static void measure_linear(Texture *reference) {
    if (reference->resource.resType == CU_RESOURCE_TYPE_LINEAR)
        reference->levels[0].size[0] =
            reference->levels[0].row_pitch / texel_size(reference->format);
}

CUresult cuTexRefSetAddress_v2(size_t *offset, CUtexref reference, CUdeviceptr pointer,
                               size_t size) {
    ENTER_REFERENCE(reference);
    size_t excess = pointer % ALLOCATION_ALIGNMENT;
    GIVE(offset, excess);
    reference->level_count = 0;
    if (!pointer) return CUDA_SUCCESS;
    TRY(bind_memory(reference, pointer - excess, 0, 1, size + excess));
    reference->resource.resType = CU_RESOURCE_TYPE_LINEAR;
    measure_linear(reference);
    return CUDA_SUCCESS;
}

CUresult cuTexRefSetAddress2D_v3(CUtexref reference, const CUDA_ARRAY_DESCRIPTOR *descriptor,
                                 CUdeviceptr pointer, size_t pitch) {
    ENTER_REFERENCE(reference);
    REQUIRE(descriptor);
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_PITCH2D,
                                   .res.pitch2D = {pointer, descriptor->Format,
                                                   descriptor->NumChannels, descriptor->Width,
                                                   descriptor->Height, pitch}};
    CUresult result = bind(reference, &resource);
    if (result) reference->level_count = 0;
    return result;
}

// A format of another size unbinds all but linear memory, whose length is in bytes.
CUresult cuTexRefSetFormat(CUtexref reference, CUarray_format format, int channels) {
    ENTER_REFERENCE(reference);
    TexelFormat texel;
    TRY(texel_format(format, (unsigned)channels, &texel));
    if (reference->resource.resType != CU_RESOURCE_TYPE_LINEAR &&
        texel_size(texel) != texel_size(reference->format))
        reference->level_count = 0;
    reference->format = texel;
    measure_linear(reference);
    return CUDA_SUCCESS;
}

CUresult cuTexRefSetAddressMode(CUtexref reference, int dimension, CUaddress_mode mode) {
    ENTER_REFERENCE(reference);
    REQUIRE((unsigned)dimension < 3 && (unsigned)mode <= CU_TR_ADDRESS_MODE_BORDER);
    reference->sampling.addressMode[dimension] = mode;
    return CUDA_SUCCESS;
}

CUresult cuTexRefSetFilterMode(CUtexref reference, CUfilter_mode mode) {
    ENTER_REFERENCE(reference);
    REQUIRE((unsigned)mode <= CU_TR_FILTER_MODE_LINEAR);
    reference->sampling.filterMode = mode;
    return CUDA_SUCCESS;
}

CUresult cuTexRefSetFlags(CUtexref reference, unsigned flags) {
    ENTER_REFERENCE(reference);
    reference->sampling.flags = flags;
    return CUDA_SUCCESS;
}

CUresult cuTexRefCreate(CUtexref *reference) {
    ENTER_CONTEXT(context);
    REQUIRE(reference);
    REQUIRE_MEMORY(*reference = texture_create_reference(REFERENCE_TEXTURE));
    (*reference)->is_standalone = true;
    return CUDA_SUCCESS;
}

CUresult cuTexRefDestroy(CUtexref reference) {
    ENTER_REFERENCE(reference);
    REQUIRE(reference->is_standalone);
    object_destroy(reference);
    return CUDA_SUCCESS;
}

static bool is_bound_to(const Texture *reference, CUresourcetype type) {
    return reference->level_count && reference->resource.resType == type;
}

#define REFERENCE_QUERY(place, condition, value)                                                   \
    ENTER_ANY_CONTEXT();                                                                           \
    REQUIRE_HANDLE(reference, &texture_type);                                                      \
    REQUIRE(place && (condition));                                                                 \
    *place = (value);                                                                              \
    return CUDA_SUCCESS

CUresult cuTexRefGetAddress_v2(CUdeviceptr *pointer, CUtexref reference) {
    REFERENCE_QUERY(pointer,
                    is_bound_to(reference, CU_RESOURCE_TYPE_LINEAR) ||
                        is_bound_to(reference, CU_RESOURCE_TYPE_PITCH2D),
                    (CUdeviceptr)reference->levels[0].start);
}

CUresult cuTexRefGetArray(CUarray *array, CUtexref reference) {
    REFERENCE_QUERY(array, is_bound_to(reference, CU_RESOURCE_TYPE_ARRAY),
                    reference->resource.res.array.hArray);
}

CUresult cuSurfRefGetArray(CUarray *array, CUsurfref reference) {
    return cuTexRefGetArray(array, (CUtexref)reference);
}

CUresult cuTexRefGetAddressMode(CUaddress_mode *mode, CUtexref reference, int dimension) {
    REFERENCE_QUERY(mode, (unsigned)dimension < 3, reference->sampling.addressMode[dimension]);
}

CUresult cuTexRefGetFilterMode(CUfilter_mode *mode, CUtexref reference) {
    REFERENCE_QUERY(mode, true, reference->sampling.filterMode);
}

CUresult cuTexRefGetFlags(unsigned *flags, CUtexref reference) {
    REFERENCE_QUERY(flags, true, reference->sampling.flags);
}

CUresult cuTexRefGetFormat(CUarray_format *format, int *channels, CUtexref reference) {
    ENTER_ANY_CONTEXT();
    REQUIRE_HANDLE(reference, &texture_type);
    GIVE(format, reference->format.name);
    GIVE(channels, (int)reference->format.channel_count);
    return CUDA_SUCCESS;
}
