// Arithmetic on points, directions and colours.
#pragma once

struct Vector {
    float x, y, z;
};

inline __device__ Vector operator+(Vector a, Vector b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline __device__ Vector operator-(Vector a, Vector b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline __device__ Vector operator*(Vector a, Vector b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline __device__ Vector operator*(Vector a, float s) { return {a.x * s, a.y * s, a.z * s}; }
inline __device__ float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline __device__ Vector normalize(Vector a) { return a * rsqrtf(dot(a, a)); }
inline __device__ Vector mix(Vector a, Vector b, float share) { return a + (b - a) * share; }
inline __device__ Vector reflect(Vector a, Vector normal) {
    return a - normal * (2 * dot(a, normal));
}

inline __device__ Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
