// Renders a picture, with one thread for each pixel.
//     heddle run demo.cu -- [FILE.png [WIDTH]]
#include "../check.h"
#include "picture.h"
#include "scene.h"

#include <sys/ioctl.h>
#include <unistd.h>
#include <vector>

constexpr int RAYS_PER_PIXEL = 8;

static __device__ unsigned char develop(float light) {
    return 255 * sqrtf(1 - __expf(-light)) + 0.5f;
}

__global__ void render(uchar3 *pixels, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    Vector eye = {13, 13, -31}, forward = normalize(Vector{0, 4.2f, 0} - eye);
    Vector right = normalize(cross({0, 1, 0}, forward)), up = cross(forward, right);
    Vector light = {};
    for (int ray = 0; ray < RAYS_PER_PIXEL; ray++) {
        // No two rays share a row or a column of the pixel.
        float u = x + (ray + 0.5f) / RAYS_PER_PIXEL - 0.5f * width;
        float v = y + (ray * 3 % RAYS_PER_PIXEL + 0.5f) / RAYS_PER_PIXEL - 0.5f * height;
        light = light + trace(eye, normalize(forward * width + right * u - up * v));
    }
    light = light * (1.0f / RAYS_PER_PIXEL);
    pixels[y * width + x] = {develop(light.x), develop(light.y), develop(light.z)};
}

// Returns the milliseconds that it took.
static float timed_render(uchar3 *pixels, int width, int height) {
    dim3 block(16, 8), grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    // The first launch of a kernel also translates it for the device.
    render<<<1, block>>>(pixels, width, height);
    return milliseconds([&] { render<<<grid, block>>>(pixels, width, height); });
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "demo.png";
    int width = argc > 2 ? atoi(argv[2]) : 1280, height = width / 16 * 9;
    if (width < 16 || width > 16384) {
        fprintf(stderr, "The width must be from 16 to 16384.\n");
        return 2;
    }

    cudaDeviceProp device;
    CHECK(cudaGetDeviceProperties(&device, 0));
    std::vector<uchar3> pixels(width * height);
    size_t size = pixels.size() * sizeof(uchar3);
    uchar3 *device_pixels;
    CHECK(cudaMalloc(&device_pixels, size));
    float time = timed_render(device_pixels, width, height);
    CHECK(cudaMemcpy(pixels.data(), device_pixels, size, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(device_pixels));

    Picture picture = {width, height, pixels.data()};
    winsize terminal;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && !getenv("NO_COLOR"))
        preview(picture, terminal.ws_col ? min(terminal.ws_col, 128) : 80);
    if (!save_png(picture, path)) {
        perror(path);
        return 1;
    }
    printf("%s rendered %d x %d pixels in %.1f ms: %.1f million rays a second.\n", device.name,
           width, height, time, 1e-3 * pixels.size() * RAYS_PER_PIXEL / time);
    printf("The picture is in %s\n", path);
}
