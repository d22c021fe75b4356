// Texture and surface functions of each geometry: the order of their coordinates, and texel types.
#include "record.h"

constexpr int side = 8;
enum { LINE, PLANE, VOLUME, LINES, PLANES, CUBE, CUBES, GEOMETRIES };

struct Objects {
    cudaTextureObject_t textures[GEOMETRIES], linear, bytes;
    cudaSurfaceObject_t surfaces[GEOMETRIES];
};
__constant__ Objects objects;

RECORDING(fetches) {
    START;
    const cudaTextureObject_t *textures = objects.textures;
    float x = recorder.random(0) % side + 0.5f, y = recorder.random(1) % side + 0.5f;
    int layer = recorder.random(2) % 2;
    float z = layer ? 4.25f : -2.75f, u = x - 4.125f, v = y - 3.9375f;
    RECORD(tex1Dfetch<short4>(objects.linear, recorder.thread % 9));
    RECORD(tex1D<int>(textures[LINE], x)), RECORD(tex2D<int>(textures[PLANE], x, y));
    RECORD(tex3D<int>(textures[VOLUME], x, y, z));
    RECORD(tex1DLayered<int>(textures[LINES], x, layer));
    RECORD(tex2DLayered<int>(textures[PLANES], x, y, layer));
    RECORD(texCubemap<int>(textures[CUBE], u, v, z));
    RECORD(texCubemapLayered<int>(textures[CUBES], u, v, z, layer));
    RECORD(tex2DLod<int>(textures[PLANE], x, y, 0));
    RECORD(tex2DGrad<int>(textures[PLANE], x, y, make_float2(1, 0), make_float2(0, 1)));
    RECORD(tex2Dgather<uchar4>(objects.bytes, x + 0.25f, y + 0.25f, recorder.thread % 4));
    uchar4 texel;
    tex2D(&texel, objects.bytes, x, y), RECORD(texel);
}

RECORDING(writes) {
    START;
    const cudaSurfaceObject_t *surfaces = objects.surfaces;
    int x = recorder.thread % side * 4, y = recorder.thread / side, value = -recorder.thread;
    if (y >= side) return;
    if (y == 0)
        surf1Dwrite(value, surfaces[LINE], x), surf1DLayeredwrite(value, surfaces[LINES], x, 1);
    surf2Dwrite(value, surfaces[PLANE], x + 8, y, cudaBoundaryModeZero);
    surf3Dwrite(value, surfaces[VOLUME], x, y, 3),
        surf2DLayeredwrite(value, surfaces[PLANES], x, y, 1);
    surfCubemapwrite(value, surfaces[CUBE], x, y, 4);
    surfCubemapLayeredwrite(value, surfaces[CUBES], x, y, 7);
}

RECORDING(reads) {
    START;
    const cudaSurfaceObject_t *surfaces = objects.surfaces;
    int x = recorder.random(0) % side * 4, y = recorder.random(1) % side,
        z = recorder.random(2) % 6;
    RECORD(surf1Dread<int>(surfaces[LINE], x)), RECORD(surf3Dread<int>(surfaces[VOLUME], x, y, z));
    RECORD(surf2Dread<int>(surfaces[PLANE], x + 8, y - 2, cudaBoundaryModeClamp));
    RECORD(surf2Dread<int>(surfaces[PLANE], x - 8, y + 2, cudaBoundaryModeZero));
    RECORD(surf1DLayeredread<int>(surfaces[LINES], x, z % 2));
    RECORD(surf2DLayeredread<uchar4>(surfaces[PLANES], x, y, z % 2));
    RECORD(surfCubemapread<int>(surfaces[CUBE], x, y, z));
    RECORD(surfCubemapLayeredread<int>(surfaces[CUBES], x, y, 2 * z + 1));
}

std::vector<int> words() {
    std::vector<int> all(side * side * 12);
    for (size_t i = 0; i < all.size(); i++) all[i] = i * 2654435761u;
    return all;
}

cudaResourceDesc filled_array(cudaChannelFormatDesc format, cudaExtent extent, unsigned flags) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    check(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    std::vector<int> source = words();
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(side, max(extent.height, 1ul), max(extent.depth, 1ul));
    copy.srcPtr = make_cudaPitchedPtr(source.data(), side * 4, side, copy.extent.height);
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    check(cudaMemcpy3D(&copy));
    return resource;
}

cudaTextureObject_t texture_of(const cudaResourceDesc &resource, bool normalized = false) {
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp}};
    sampling.normalizedCoords = normalized;
    cudaTextureObject_t texture;
    check(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

int main(int argc, char **argv) {
    const struct {
        cudaExtent extent;
        unsigned flags;
    } shapes[GEOMETRIES] = {
        {{side, 0, 0}, 0},
        {{side, side, 0}, 0},
        {{side, side, side}, 0},
        {{side, 0, 2}, cudaArrayLayered},
        {{side, side, 2}, cudaArrayLayered},
        {{side, side, 6}, cudaArrayCubemap},
        {{side, side, 12}, cudaArrayCubemap | cudaArrayLayered},
    };
    Objects made;
    for (int i = 0; i < GEOMETRIES; i++) {
        cudaResourceDesc resource = filled_array(cudaCreateChannelDesc<int>(), shapes[i].extent,
                                                 shapes[i].flags | cudaArraySurfaceLoadStore);
        made.textures[i] = texture_of(resource, i >= CUBE);
        check(cudaCreateSurfaceObject(&made.surfaces[i], &resource));
    }
    made.bytes = texture_of(filled_array(cudaCreateChannelDesc<uchar4>(), shapes[PLANE].extent,
                                         cudaArrayTextureGather));
    cudaResourceDesc memory = {cudaResourceTypeLinear};
    memory.res.linear = {nullptr, cudaCreateChannelDesc<short4>(), 64};
    check(cudaMalloc(&memory.res.linear.devPtr, 64));
    check(cudaMemcpy(memory.res.linear.devPtr, words().data(), 64, cudaMemcpyHostToDevice));
    made.linear = texture_of(memory);
    check(cudaMemcpyToSymbol(objects, &made, sizeof made));

    Report report(argc, argv);
    report.run("fetches", fetches);
    report.run("writes", writes);
    report.run("reads", reads);
}
