// An array of structs: particles fall, and bounce off the floor.
#include "dialect.h"

KERNEL particles(IN(Particle) before, OUT(Particle) after, float step, int n) {
    index_t i = GLOBAL_THREAD(x);
    if (i >= n) return;
    Particle p = before[i];
    p.vy -= 9.8f * step;
    if (p.y < 0) p.vy = 0.8f * fabsf(p.vy);
    p.x += p.vx * step;
    p.y += p.vy * step;
    p.z += p.vz * step;
    after[i] = p;
}
