// The surface instructions that no CUDA function stands for: sured, sust.p and istypep.
#include "show.cuh"

enum { ROW_BYTES = 32, ROWS = 2, PLANES = 2, WORDS = ROW_BYTES * ROWS * PLANES / 4 };

struct Surface {
    cudaSurfaceObject_t handle;
    cudaArray_t array;
    cudaExtent extent;
    unsigned words[WORDS];

    Surface(cudaChannelFormatKind kind, int bits, int channels, int dimensions, int flags = 0) {
        cudaChannelFormatDesc format = {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                        channels > 2 ? bits : 0, kind};
        size_t width = 8 * ROW_BYTES / (bits * channels);
        extent = make_cudaExtent(width, dimensions > 1 ? ROWS : 0, dimensions > 2 ? PLANES : 0);
        MUST(cudaMalloc3DArray(&array, &format, extent, cudaArraySurfaceLoadStore | flags));
        extent = make_cudaExtent(width, dimensions > 1 ? ROWS : 1, dimensions > 2 ? PLANES : 1);
        for (unsigned i = 0; i < WORDS; i++) words[i] = 0x9e3779b9 * (i + 1);
        copy(cudaMemcpyHostToDevice);
        cudaResourceDesc resource = describe();
        MUST(cudaCreateSurfaceObject(&handle, &resource));
    }

    cudaResourceDesc describe() {
        cudaResourceDesc resource = {cudaResourceTypeArray};
        resource.res.array.array = array;
        return resource;
    }

    void copy(cudaMemcpyKind kind) {
        cudaMemcpy3DParms copy = {};
        bool is_upload = kind == cudaMemcpyHostToDevice;
        (is_upload ? copy.srcPtr : copy.dstPtr) = make_cudaPitchedPtr(words, ROW_BYTES, 0, ROWS);
        (is_upload ? copy.dstArray : copy.srcArray) = array;
        copy.extent = extent;
        copy.kind = kind;
        MUST(cudaMemcpy3D(&copy));
    }

    void print(const char *name) {
        printf("%s: %s", name, cudaGetErrorName(cudaDeviceSynchronize()));
        if (cudaPeekAtLastError() == cudaSuccess) {
            copy(cudaMemcpyDeviceToHost);
            for (size_t i = 0; i < extent.height * extent.depth * ROW_BYTES / 4; i++)
                printf("%s%08x", i % 8 ? " " : "\n  ", words[i]);
        }
        printf("\n");
    }
};

#define AT_1 "[%0, {%1}]"
#define AT_2 "[%0, {%1, %2}]"
#define AT_3 "[%0, {%1, %2, %3, %3}]"

// Many threads meet at each place, and some are outside the surface.
#define REDUCTIONS(X)                                                                              \
    X(0, "b.add.1d.u32.zero", 1, 4, Unsigned, 32, 1, "%4")                                         \
    X(1, "b.add.2d.s32.clamp", 2, 4, Signed, 32, 1, "%4")                                          \
    X(2, "b.add.3d.u64.zero", 3, 8, Unsigned, 32, 2, "%5")                                         \
    X(3, "b.min.1d.u32.clamp", 1, 4, Signed, 32, 1, "%4")                                          \
    X(4, "b.min.1d.s32.zero", 1, 4, Unsigned, 32, 1, "%4")                                         \
    X(5, "b.max.2d.u64.clamp", 2, 8, Unsigned, 32, 2, "%5")                                        \
    X(6, "b.max.1d.s64.zero", 1, 8, Unsigned, 32, 2, "%5")                                         \
    X(7, "b.and.3d.b32.zero", 3, 4, Unsigned, 8, 4, "%4")                                          \
    X(8, "b.or.3d.b32.clamp", 3, 4, Float, 32, 1, "%4")                                            \
    X(9, "p.add.2d.b32.zero", 2, 1, Unsigned, 32, 1, "%4")                                         \
    X(10, "p.min.1d.b32.clamp", 1, 1, Unsigned, 32, 1, "%4")                                       \
    X(11, "p.min.1d.b32.zero", 1, 1, Signed, 32, 1, "%4")                                          \
    X(12, "p.max.1d.b64.zero", 1, 1, Unsigned, 32, 2, "%5")                                        \
    X(13, "p.max.1d.b64.clamp", 1, 1, Signed, 32, 2, "%5")                                         \
    X(14, "p.or.3d.b32.zero", 3, 1, Signed, 32, 1, "%4")

__global__ void reduce(cudaSurfaceObject_t surface, int which) {
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long value = 0xd1342543de82ef95 * (thread + 1);
    int x = thread % 11 - 1, y = thread % 3, z = thread % 2;
#define REDUCE(number, form, dimensions, step, kind, bits, channels, operand)                      \
    if (which == number)                                                                           \
        asm volatile("sured." form " " AT_##dimensions ", " operand ";" ::"l"(surface),            \
                     "r"(x * step), "r"(y), "r"(z), "r"((unsigned)(value >> 32)), "l"(value));
    REDUCTIONS(REDUCE)
}

static void reductions(){
#define RUN(number, form, dimensions, step, kind, bits, channels, operand)                         \
    {                                                                                              \
        Surface surface(cudaChannelFormatKind##kind, bits, channels, dimensions);                  \
        reduce<<<3, 40>>>(surface.handle, number);                                                 \
        surface.print("sured." form " on " #kind);                                                 \
    }
    REDUCTIONS(RUN)}

__constant__ unsigned samples[16] = {
    1,
    200,
    0x12345,
    0xffffffff,
    0xffffff00,
    0x80000000,
    0x3f801fff,
    0xbf803000,
    0x477ff800,
    0x7f800000,
    0x7fc12345,
    0x33c00000,
    0x387fffff,
    0x7f7fffff,
    0xff800001,
    0x8000
};

// Thread x writes sample x - 1.
__global__ void store(cudaSurfaceObject_t surface, int channels, int dimensions) {
    int x = threadIdx.x - 1;
    unsigned v[4];
    for (int i = 0; i < 4; i++) v[i] = samples[(x * channels + i) & 15];
#define STORE(form, place, values)                                                                 \
    asm volatile("sust.p." form " " place ", " values ";" ::"l"(surface), "r"(x), "r"(1), "r"(1),  \
                 "r"(v[0]), "r"(v[1]), "r"(v[2]), "r"(v[3]))
    if (dimensions == 3)
        STORE("3d.v4.b32.zero", AT_3, "{%4, %5, %6, %7}");
    else if (dimensions == 2)
        STORE("2d.v2.b32.zero", AT_2, "{%4, %5}");
    else if (channels == 1)
        STORE("1d.b32.zero", AT_1, "{%4}");
    else
        STORE("1d.v4.b32.zero", AT_1, "{%4, %5, %6, %7}");
}

static void stores() {
    for (int kind = cudaChannelFormatKindSigned; kind <= cudaChannelFormatKindFloat; kind++) {
        for (int bits = kind == cudaChannelFormatKindFloat ? 16 : 8; bits <= 32; bits *= 2) {
            for (int channels = 1; channels <= 4; channels *= 2) {
                Surface surface((cudaChannelFormatKind)kind, bits, channels, 1);
                store<<<1, 40>>>(surface.handle, channels, 1);
                printf("kind %d, %d x %d bits, ", kind, channels, bits);
                surface.print("sust.p.1d");
            }
        }
    }
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        Surface surface(cudaChannelFormatKindUnsigned, 16, 4, dimensions);
        store<<<1, 40>>>(surface.handle, 4, dimensions);
        surface.print(dimensions == 2 ? "sust.p.2d of too few channels" : "sust.p.3d");
    }
}

__global__ void stray(cudaSurfaceObject_t surface, int which, int x) {
    if (which == 0) asm volatile("sust.p.1d.b32.clamp " AT_1 ", {%1};" ::"l"(surface), "r"(x));
    if (which == 1) asm volatile("sust.p.1d.b32.trap " AT_1 ", {%1};" ::"l"(surface), "r"(x));
    if (which == 2) asm volatile("sured.b.add.1d.u32.trap " AT_1 ", %1;" ::"l"(surface), "r"(x));
}

template <int which, int x> static void edge() {
    Surface surface(cudaChannelFormatKindUnsigned, 32, 1, 1);
    stray<<<1, 1>>>(surface.handle, which, x);
    surface.print("stray");
}

__global__ void classify(unsigned long long handle, int *kinds) {
    asm("{ .reg .pred is<3>;"
        "istypep.texref is0, %3; istypep.samplerref is1, %3; istypep.surfref is2, %3;"
        "selp.s32 %0, 1, 0, is0; selp.s32 %1, 1, 0, is1; selp.s32 %2, 1, 0, is2; }"
        : "=r"(kinds[0]), "=r"(kinds[1]), "=r"(kinds[2])
        : "l"(handle));
}

static void kinds() {
    Surface surface(cudaChannelFormatKindUnsigned, 32, 1, 1);
    cudaResourceDesc resource = surface.describe();
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    MUST(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    int *kinds = device_array<int>(3);
    classify<<<1, 1>>>(texture, kinds);
    print_array("a texture object", kinds, 3);
    classify<<<1, 1>>>(surface.handle, kinds);
    print_array("a surface object", kinds, 3);
    classify<<<1, 1>>>(0, kinds);
    print_array("no object", kinds, 3);
}

int main() {
    PART(reductions);
    PART(stores);
    PART((edge<0, 99>));
    PART((edge<1, 8>));
    PART((edge<2, 32>));
    PART((edge<2, 2>));
    PART(kinds);
}
