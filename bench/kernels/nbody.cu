// The pull of all bodies on each, a shared tile of bodies at a time. A body's w is its mass.
#include "dialect.h"

KERNEL nbody(IN(float4) bodies, OUT(float4) accelerations, int n) {
    __shared__ float4 tile[THREADS];
    index_t i = GLOBAL_THREAD(x);
    float4 self = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (index_t start = 0; start < n; start += THREADS) {
        tile[THREAD(x)] = bodies[start + THREAD(x)];
        __syncthreads();
        for (int j = 0; j < THREADS; j++) {
            float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = tile[j].w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        __syncthreads();
    }
    accelerations[i] = make_float4(ax, ay, az, 0);
}
