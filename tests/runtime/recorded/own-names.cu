// Since CUDA 12, programs may use the names of the old reference templates for their own things.
#include "show.cuh"

struct texture {
    int shade;
};

__device__ texture surface = {7};

__global__ void paint(texture *to) { to->shade = surface.shade; }

int main() {
    texture *painted = device_array<texture>(1);
    paint<<<1, 1>>>(painted);
    print_array("shade", &painted->shade, 1);
}
