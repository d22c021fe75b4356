// Three polished balls on a woven cloth, in low sunlight. The cloth is a distance function: a ray
// may safely advance by the distance to the nearest yarn, again and again, until it touches one.
#pragma once

#include "vector.h"

constexpr float PI = 3.14159265f;
constexpr float CLOTH_TOP = 0.6f, FAR = 600;

struct Ball {
    Vector center;
    float radius;
    Vector tint;
};

constexpr int BALL_COUNT = 3;
__constant__ Ball balls[BALL_COUNT] = {
    {{1, 6.4f, 2}, 6, {0.92f, 0.92f, 0.95f}},
    {{-9.5f, 3.4f, -3}, 3, {1, 0.68f, 0.28f}},
    {{9, 2.4f, -6}, 2, {0.95f, 0.5f, 0.4f}},
};

// The tartan: the colours of successive yarns, in both directions.
__constant__ Vector dyes[] = {{0.01f, 0.04f, 0.16f},
                              {0.01f, 0.22f, 0.26f},
                              {0.62f, 0.04f, 0.02f},
                              {0.85f, 0.45f, 0.04f},
                              {0.80f, 0.74f, 0.60f}};
__constant__ char stripes[] = "00000411111100222222232222222001";

inline __device__ Vector sunward() { return normalize({-0.8f, 0.45f, -0.15f}); }

// The nearest of the yarns that run one way. Each dips under every other one that it crosses.
inline __device__ float yarn_distance(float across, float along, float height) {
    float yarn = rintf(across);
    float sideways = across - yarn, above = height - 0.24f * __cosf(PI * (along + yarn));
    return sqrtf(0.5f * sideways * sideways + above * above) - 0.3f;
}

inline __device__ float warp_distance(Vector p) { return yarn_distance(p.x, p.z, p.y); }
inline __device__ float weft_distance(Vector p) { return yarn_distance(p.z, p.x, -p.y); }
inline __device__ float cloth_distance(Vector p) {
    return fminf(warp_distance(p), weft_distance(p));
}

// How far the ray goes before it meets the cloth, or FAR.
inline __device__ float march(Vector origin, Vector direction) {
    if (direction.y >= 0) return FAR;
    float travelled = fmaxf((CLOTH_TOP - origin.y) / direction.y, 0);
    for (int step = 0; step < 48 && travelled < FAR; step++) {
        Vector p = origin + direction * travelled;
        float gap = fminf(cloth_distance(p), p.y + CLOTH_TOP);
        if (gap < 0.0002f * travelled) break;
        travelled += gap;
    }
    return fminf(travelled, FAR);
}

// From 0 in full shadow to 1. A ray to the sun that passes close to something is partly shaded.
inline __device__ float sunlight(Vector p) {
    float light = 1;
    for (int step = 1; step <= 8; step++) {
        float reach = 0.16f * step;
        light = fminf(light, 0.5f + 4 * cloth_distance(p + sunward() * reach) / reach);
    }
    for (const Ball &ball : balls) {
        Vector offset = ball.center - p;
        float reach = dot(offset, sunward());
        float miss = sqrtf(fmaxf(dot(offset, offset) - reach * reach, 0)) - ball.radius;
        if (reach > 0) light = fminf(light, 0.5f + 8 * miss / reach);
    }
    return __saturatef(light);
}

// The share of the sky that neither the yarns above nor the balls hide.
inline __device__ float skylight(Vector p) {
    float light = __saturatef(0.35f + 1.2f * p.y);
    for (const Ball &ball : balls) {
        Vector offset = ball.center - p;
        light *= 1 - ball.radius * ball.radius / dot(offset, offset) * normalize(offset).y;
    }
    return light;
}

inline __device__ Vector sky(Vector direction) {
    float glow = fmaxf(dot(direction, sunward()), 0);
    Vector color =
        mix({0.05f, 0.17f, 0.55f}, {1.25f, 0.72f, 0.42f}, __expf(-5 * fmaxf(direction.y, 0)));
    return color + Vector{1, 0.6f, 0.25f} * (0.7f * __powf(glow, 6) + 30 * __powf(glow, 400));
}

inline __device__ Vector shade_cloth(Vector p, Vector direction) {
    float here = cloth_distance(p), nudge = 0.01f;
    Vector normal = normalize({cloth_distance(p + Vector{nudge, 0, 0}) - here,
                               cloth_distance(p + Vector{0, nudge, 0}) - here + 1e-6f,
                               cloth_distance(p + Vector{0, 0, nudge}) - here});
    bool is_warp = warp_distance(p) < weft_distance(p);
    float across = is_warp ? p.x : p.z, along = is_warp ? p.z : p.x;
    float fibres = 0.8f + 0.2f * __cosf(38 * across + 14 * along);
    Vector dye = dyes[stripes[(int)rintf(across) & 31] - '0'] * fibres;

    Vector sun = Vector{3.4f, 2.6f, 1.8f} * (sunlight(p) * fmaxf(dot(normal, sunward()), 0));
    float sheen = __powf(fmaxf(dot(reflect(direction, normal), sunward()), 0), 12);
    return dye * (sun + Vector{0.6f, 0.65f, 0.85f} * skylight(p)) + sun * (0.2f * sheen * fibres);
}

// The light that arrives along a ray, which the balls may reflect a few times.
inline __device__ Vector trace(Vector origin, Vector direction) {
    Vector tint = {1, 1, 1};
    for (int bounce = 0; bounce < 4; bounce++) {
        float nearest = direction.y < 0 ? -origin.y / direction.y : FAR;
        const Ball *hit = nullptr;
        for (const Ball &ball : balls) {
            Vector offset = ball.center - origin;
            float middle = dot(offset, direction);
            float depth = ball.radius * ball.radius - dot(offset, offset) + middle * middle;
            if (depth > 0 && middle > 0 && middle - sqrtf(depth) < nearest)
                nearest = middle - sqrtf(depth), hit = &ball;
        }
        if (!hit) break;
        origin = origin + direction * nearest;
        direction = reflect(direction, normalize(origin - hit->center));
        tint = tint * hit->tint;
    }
    float distance = march(origin, direction);
    if (distance == FAR) return tint * sky(direction);
    float haze = 1 - __expf(-4 * distance * distance / (FAR * FAR));
    return tint * mix(shade_cloth(origin + direction * distance, direction), sky(direction), haze);
}
