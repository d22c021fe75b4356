// flags: --extended-lambda
// What fetches return, for each shape, format, filter and address mode.
#include "show.cuh"

#include <initializer_list>

enum { LANES = 40 };

// Places inside and outside a texture of 4 texels, in steps that the filter's weights can hold.
__device__ float place(int axis) { return (threadIdx.x * (11 + 6 * axis) % 97 - 32.0f) / 8; }

template <class Fetch> __global__ void fetch_all(float *results, Fetch fetch) {
    results[threadIdx.x] = fetch();
}

template <class Fetch> static void print_fetches(const char *name, Fetch fetch) {
    static float *results = device_array<float>(LANES);
    float copy[LANES];
    fetch_all<<<1, LANES>>>(results, fetch);
    MUST(cudaMemcpy(copy, results, sizeof copy, cudaMemcpyDeviceToHost));
    printf("%s:", name);
    for (float value : copy) printf(" %.5g", value);
    printf("\n");
}

#define FETCH(...) print_fetches(#__VA_ARGS__, [=] __device__ { return (float)(__VA_ARGS__); })

template <class Channel> static void fill(cudaArray_t array, int first) {
    cudaChannelFormatDesc format;
    cudaMemcpy3DParms copy = {};
    MUST(cudaArrayGetInfo(&format, &copy.extent, NULL, array));
    Channel values[4 * 4 * 6 * 4];
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) values[i] = first + i * i % 23 * 4;
    size_t row = copy.extent.width * (format.x + format.y + format.z + format.w) / 8;
    copy.extent.height += !copy.extent.height;
    copy.extent.depth += !copy.extent.depth;
    copy.srcPtr = make_cudaPitchedPtr(values, row, copy.extent.width, copy.extent.height);
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    MUST(cudaMemcpy3D(&copy));
}

static cudaTextureObject_t make_texture(cudaResourceDesc resource, cudaTextureDesc sampling) {
    cudaTextureObject_t made = 0;
    MUST(cudaCreateTextureObject(&made, &resource, &sampling, NULL));
    return made;
}

template <class Texel, class Channel = Texel>
static cudaTextureObject_t make_texture(cudaExtent extent, cudaTextureDesc sampling,
                                        unsigned flags = 0, int first = 0) {
    cudaResourceDesc resource = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    MUST(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    fill<Channel>(resource.res.array.array, first);
    return make_texture(resource, sampling);
}

static void modes(cudaTextureFilterMode filter, cudaTextureAddressMode address, bool normalized) {
    printf("== filter %d, address %d, normalized %d\n", filter, address, normalized);
    cudaTextureDesc sampling = {{address, address, address}, filter};
    sampling.normalizedCoords = normalized;
    sampling.borderColor[0] = -64;
    float s = normalized ? 0.25f : 1;
    auto line = make_texture<float>({4, 0, 0}, sampling),
         plane = make_texture<float2, float>({4, 4, 0}, sampling);
    auto volume = make_texture<float>({4, 4, 4}, sampling);
    FETCH(tex1D<float>(line, s * place(0)));
    FETCH(tex2D<float2>(plane, s * place(0), s * place(1)).y);
    FETCH(tex3D<float>(volume, s * place(0), s * place(1) / 2, s * (threadIdx.x % 9) / 2));
}

static void shapes_and_formats() {
    cudaTextureDesc point = {}, scaled = {};
    scaled.readMode = cudaReadModeNormalizedFloat;
    auto layers = make_texture<float>({4, 4, 3}, point, cudaArrayLayered);
    auto cube = make_texture<float>({4, 4, 6}, point, cudaArrayCubemap);
    auto pairs = make_texture<short2, short>({4, 4, 0}, point, cudaArrayTextureGather, -40);
    auto bytes = make_texture<uchar4, unsigned char>({4, 4, 0}, scaled, 0, 160);
    auto signs = make_texture<signed char>({4, 4, 0}, scaled, 0, -128);
    auto other = make_texture<float>({4, 4, 3}, point, cudaArrayLayered, 1000);
    FETCH(tex2DLayered<float>(layers, place(0), place(1), threadIdx.x % 4));
    FETCH(tex2DLayered<float>(threadIdx.x % 3 ? layers : other, place(0), 1, 1));
    FETCH(threadIdx.x % 2 ? tex2DLayered<float>(layers, place(0), 1, 1) : -1);
    FETCH(texCubemap<float>(cube, place(0) - 1.01f, place(1) - 2.03f, place(2) - 2.07f));
    FETCH(tex2D<short2>(pairs, place(0), place(1)).y);
    FETCH(tex2Dgather<short4>(pairs, place(0), place(1), 1).x);
    FETCH(tex2Dgather<short4>(pairs, place(0), place(1), 0).z);
    FETCH(tex2D<float4>(bytes, place(0), place(1)).w);
    FETCH(tex2D<float>(signs, place(0), place(1)));

    int host[4] = {5, 6, 7, 8}, *memory = device_array<int>(4);
    MUST(cudaMemcpy(memory, host, sizeof host, cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, cudaCreateChannelDesc<int>(), sizeof host};
    auto linear = make_texture(resource, point);
    FETCH(tex1Dfetch<int>(linear, threadIdx.x % 8 - 2));
}

static void mipmaps(cudaTextureFilterMode between_levels) {
    cudaResourceDesc resource = {cudaResourceTypeMipmappedArray};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    MUST(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {4, 4, 0}, 3));
    for (int level = 0; level < 3; level++) {
        cudaArray_t array;
        MUST(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
        fill<float>(array, 100 * level);
    }
    cudaTextureDesc sampling = {};
    sampling.normalizedCoords = sampling.disableTrilinearOptimization = 1;
    sampling.mipmapFilterMode = between_levels;
    sampling.maxMipmapLevelClamp = 2;
    auto mipmap = make_texture(resource, sampling);
    FETCH(tex2DLod<float>(mipmap, place(0) / 4, place(1) / 4, threadIdx.x % 12 / 4.0f - 0.375f));
}

int main() {
    for (auto filter : {cudaFilterModePoint, cudaFilterModeLinear}) {
        for (int address = cudaAddressModeWrap; address <= cudaAddressModeBorder; address++)
            modes(filter, (cudaTextureAddressMode)address, true);
        modes(filter, cudaAddressModeWrap, false);
        mipmaps(filter);
    }
    shapes_and_formats();
}
