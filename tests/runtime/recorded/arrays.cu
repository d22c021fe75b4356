// Arrays, copies to and from them, and texture and surface objects.
#include "show.cuh"

const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
const cudaMemcpyKind across = cudaMemcpyDeviceToDevice;

static void print_format(cudaChannelFormatDesc format) {
    printf("format %d %d %d %d kind %d\n", format.x, format.y, format.z, format.w, format.f);
}

static void describe(cudaArray_t array) {
    cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    MUST(cudaArrayGetInfo(&format, &extent, &flags, array));
    printf("%zu x %zu x %zu, flags %u, ", extent.width, extent.height, extent.depth, flags);
    print_format(format);
}

static void allocation() {
    print_format(cudaCreateChannelDesc<char>());
    print_format(cudaCreateChannelDesc<ushort2>());
    print_format(cudaCreateChannelDesc<float3>());
    print_format(cudaCreateChannelDesc<double>());
    print_format(cudaCreateChannelDescHalf4());
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>(),
                          half = cudaCreateChannelDescHalf();
    const cudaChannelFormatDesc bad[] = {
        {32, 32, 32, 0, cudaChannelFormatKindFloat}, {8, 0, 0, 0, cudaChannelFormatKindFloat},
        {8, 16, 0, 0, cudaChannelFormatKindSigned},  {8, 0, 8, 0, cudaChannelFormatKindSigned},
        {64, 0, 0, 0, cudaChannelFormatKindFloat},   {32, 0, 0, 0, cudaChannelFormatKindNone}};
    for (const cudaChannelFormatDesc &each : bad) SHOW(cudaMallocArray(&array, &each, 4, 4));
    SHOW(cudaMallocArray(&array, NULL, 4, 4));
    SHOW(cudaMallocArray(NULL, &format, 4, 4));
    SHOW(cudaMallocArray(&array, &format, 0, 4));
    SHOW(cudaMallocArray(&array, &format, 1 << 24, 4));
    SHOW(cudaMallocArray(&array, &format, 4, 4, cudaArrayLayered));
    SHOW(cudaMallocArray(&array, &half, 5));
    describe(array);
    SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 0, 2)));
    SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 0, 2), cudaArrayLayered));
    describe(array);
    SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 4, 5), cudaArrayCubemap));
    SHOW(cudaMalloc3DArray(&array, &format, make_cudaExtent(4, 4, 6), cudaArrayCubemap));
    SHOW(cudaGetChannelDesc(&half, array));
    print_format(half);
    SHOW(cudaFreeArray(array));
    SHOW(cudaFreeArray(NULL));
    SHOW(cudaGetChannelDesc(&half, NULL));
    cudaMipmappedArray_t mipmap;
    SHOW(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(16, 8, 0), 3));
    SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 2));
    describe(array);
    SHOW(cudaGetMipmappedArrayLevel(&array, mipmap, 3));
    SHOW(cudaFreeMipmappedArray(mipmap));
    SHOW(cudaFreeMipmappedArray(NULL));
}

static void copies() {
    short host[24], back[24] = {}, *linear = device_array<short>(24);
    for (int i = 0; i < 24; i++) host[i] = i + 1;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<short>();
    cudaArray_t a, b, volume, row;
    MUST(cudaMallocArray(&a, &format, 4, 4));
    MUST(cudaMallocArray(&b, &format, 3, 4));
    MUST(cudaMallocArray(&row, &format, 6));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 8, 4, up));
    SHOW(cudaMemcpy2DToArrayAsync(a, 2, 1, host + 20, 4, 4, 2, cudaMemcpyDefault));
    SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 2, 0, 6, 4));
    SHOW(cudaMemcpy2DFromArray(linear, 6, b, 0, 0, 6, 4, across));
    print_array("b", linear, 12);
    SHOW(cudaMemcpyToArray(a, 4, 0, host + 10, 22, up));
    SHOW(cudaMemcpyFromArray(back, a, 0, 0, 32, down));
    print_array("a", back, 16);
    SHOW(cudaMemcpyArrayToArray(b, 2, 0, a, 6, 0, 18));
    SHOW(cudaMemcpyFromArrayAsync(linear, b, 0, 0, 24, across));
    print_array("b", linear, 12);
    SHOW(cudaMemcpyToArray(row, 0, 0, host, 12, up));
    SHOW(cudaMemcpy2DFromArray(back, 8, row, 4, 0, 8, 1, down));
    print_array("row", back, 4);
    SHOW(cudaMemcpyToArray(a, 0, 0, host, 34, up));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 8, 8, 4, down));
    SHOW(cudaMemcpy2DToArray(a, 0, 0, host, 4, 8, 4, up));
    SHOW(cudaMemcpy2DToArray(a, 2, 0, host, 8, 8, 4, up));
    SHOW(cudaMemcpy2DToArray(NULL, 0, 0, host, 8, 8, 4, up));
    SHOW(cudaMemcpy2DFromArray(back, 8, a, 0, 0, 8, 4, up));
    SHOW(cudaMemcpy2DArrayToArray(b, 0, 0, a, 0, 0, 2, 2, up));

    MUST(cudaMalloc3DArray(&volume, &format, make_cudaExtent(4, 3, 2)));
    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(host, 8, 4, 3);
    in.dstArray = out.srcArray = volume;
    in.extent = make_cudaExtent(4, 3, 2);
    in.kind = up;
    SHOW(cudaMemcpy3D(&in));
    out.srcPos = make_cudaPos(1, 1, 0);
    out.dstPtr = make_cudaPitchedPtr(back, 4, 2, 2);
    out.extent = make_cudaExtent(2, 2, 2);
    out.kind = down;
    SHOW(cudaMemcpy3D(&out));
    print_array("corner", back, 8);
    in.kind = down;
    SHOW(cudaMemcpy3D(&in));
    in.kind = cudaMemcpyHostToHost;
    SHOW(cudaMemcpy3D(&in));
    out.srcPtr = in.srcPtr;
    SHOW(cudaMemcpy3D(&out));
}

static void objects() {
    cudaResourceDesc resource = {}, found_resource;
    cudaTextureDesc sampling = {}, found;
    cudaTextureObject_t image;
    cudaSurfaceObject_t canvas;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>(),
                          wide = cudaCreateChannelDesc<int>();
    SHOW(cudaCreateTextureObject(&image, NULL, &sampling, NULL));
    MUST(cudaMallocArray(&resource.res.array.array, &format, 4, 4, cudaArraySurfaceLoadStore));
    sampling.filterMode = cudaFilterModeLinear;
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    sampling.readMode = cudaReadModeNormalizedFloat;
    sampling.normalizedCoords = 1;
    sampling.addressMode[1] = cudaAddressModeBorder;
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    SHOW(cudaGetTextureObjectTextureDesc(&found, image));
    printf("%d %d %d %d\n", found.addressMode[1], found.filterMode, found.readMode,
           found.normalizedCoords);
    SHOW(cudaDestroyTextureObject(image));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaCreateSurfaceObject(&canvas, &resource));
    SHOW(cudaGetSurfaceObjectResourceDesc(&found_resource, canvas));
    VALUE(found_resource.res.array.array == resource.res.array.array);
    SHOW(cudaDestroySurfaceObject(canvas));

    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {device_array<int>(256), wide, 1024};
    SHOW(cudaCreateSurfaceObject(&canvas, &resource));
    sampling = {};
    sampling.readMode = cudaReadModeNormalizedFloat;
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    resource.res.linear.desc = cudaCreateChannelDesc<float>();
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    sampling = {};
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    SHOW(cudaGetTextureObjectTextureDesc(&found, image));
    VALUE(found.readMode);
    SHOW(cudaGetTextureObjectResourceDesc(&found_resource, image));
    VALUE(found_resource.res.linear.sizeInBytes);
    print_format(found_resource.res.linear.desc);
    resource.res.linear.devPtr = device_array<int>(512) + 1;
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {device_array<int>(256), wide, 5, 4, 20};
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
    resource.res.pitch2D.pitchInBytes = 32;
    SHOW(cudaCreateTextureObject(&image, &resource, &sampling, NULL));
}

int main() {
    PART(allocation);
    PART(copies);
    PART(objects);
}
