// What threads do together: warp functions, barriers, atomics, and loads and stores with hints.
#include "record.h"

#define SHUFFLES(value)                                                                            \
    RECORD(__shfl_sync(~0u, value, a, width)), RECORD(__shfl_up_sync(~0u, value, 3, width)),       \
        RECORD(__shfl_down_sync(~0u, value, 5)), RECORD(__shfl_xor_sync(~0u, value, 9, width))

RECORDING(warps) {
    START;
    unsigned a = recorder.random(0), lane = recorder.thread % warpSize;
    unsigned part = lane % 3 ? 0xb6db6db6 : 0x49249249;
    int width = 1 << recorder.thread / 32 % 6, same;
    long wide = recorder.random(1);
    auto moved = threadIdx;
    moved.y += 3;
    const unsigned &larger = blockDim.y < gridDim.x ? gridDim.x : blockDim.y;
    RECORD(moved), RECORD(dim3(blockDim)), RECORD(lane % 2 ? threadIdx : blockIdx), RECORD(larger);
    SHUFFLES(a), SHUFFLES(wide), SHUFFLES(float(a)), SHUFFLES(double(wide)), SHUFFLES(short(a));
    RECORD(__all_sync(~0u, a % 40)), RECORD(__any_sync(~0u, a % 40 == 0));
    RECORD(__uni_sync(~0u, a % 40)), RECORD(__ballot_sync(~0u, a & 2));
    RECORD(__match_any_sync(~0u, a % 5)), RECORD(__match_any_sync(part, wide >> 62 << 40));
    RECORD(__match_all_sync(~0u, float(a % 40 == 0), &same)), RECORD(same);
    RECORD(__syncthreads_count(a & 1)), RECORD(__syncthreads_and(a % 300));
    RECORD(__syncthreads_or(a % 300 == 0));
    RECORD(__reduce_add_sync(part, a)), RECORD(__reduce_min_sync(~0u, int(a)));
    RECORD(__reduce_max_sync(part, a)), RECORD(__reduce_and_sync(part, a | a << 1 | a << 2));
    RECORD(__reduce_or_sync(part, 1u << a % 32)), RECORD(__reduce_xor_sync(~0u, a));
}

__device__ uint4 cells[thread_count];

// Records what a call returns and what it leaves in the thread's own cell.
#define UPDATE(function, ...)                                                                      \
    *cell = first, RECORD(function(cell, __VA_ARGS__)), RECORD(*(volatile decltype(first) *)cell)
#define SCOPES(function, ...)                                                                      \
    UPDATE(function, __VA_ARGS__), UPDATE(function##_block, __VA_ARGS__),                          \
        UPDATE(function##_system, __VA_ARGS__)

template <class Value> RECORDING(integer_atomics) {
    START;
    Value *cell = (Value *)&cells[recorder.thread];
    Value first = recorder.integer(0), other = recorder.integer(1);
    SCOPES(atomicMin, other), SCOPES(atomicMax, other), SCOPES(atomicAnd, other);
    SCOPES(atomicOr, other), SCOPES(atomicXor, other);
}

template <class Value> RECORDING(exchanges) {
    START;
    __shared__ Value shared[block_size];
    Value *cell = blockIdx.x ? &shared[threadIdx.x] : (Value *)&cells[recorder.thread];
    Value first = recorder.integer(0), other = recorder.integer(1);
    SCOPES(atomicAdd, other), SCOPES(atomicExch, other), SCOPES(atomicCAS, other, other + 7);
}

RECORDING(other_atomics) {
    START;
    {
        unsigned *cell = &cells[recorder.thread].x, first = recorder.integer(0);
        unsigned other = recorder.integer(1);
        SCOPES(atomicInc, other), SCOPES(atomicDec, other), SCOPES(atomicSub, other);
    }
    {
        float *cell = (float *)&cells[recorder.thread], first = int(recorder.random(0));
        SCOPES(atomicAdd, 1000.5f), SCOPES(atomicExch, 2.5f);
    }
    {
        double *cell = (double *)&cells[recorder.thread], first = recorder.real(0);
        SCOPES(atomicAdd, recorder.real(1));
    }
    unsigned short *cell = (unsigned short *)&cells[recorder.thread] + 1,
                   first = recorder.thread % 2;
    UPDATE(atomicCAS, 1, 0x8001);
}

__constant__ uint4 constants[2];
__device__ uint4 read_only[2] = {{0x81828384, 2, 3, 4}, {5, 6, 7, 8}};

template <class Value> RECORDING(hints) {
    START;
    Value *cell = (Value *)&cells[recorder.thread];
    auto make = [&](int index) {
        return bits_as<Value>(make_ulonglong2(recorder.random(index) >> 2, recorder.random(3)));
    };
    RECORD(__ldg((const Value *)&read_only[recorder.thread % 2]));
    __stwb(cell, make(0)), RECORD(__ldca(cell));
    __stcg(cell, make(1)), RECORD(__ldcg(cell));
    __stcs(cell, make(2)), RECORD(__ldcs(cell));
    __stwt(cell, make(3)), RECORD(__ldcv(cell)), RECORD(__ldlu(cell));
}

RECORDING(spaces) {
    START;
    __shared__ int shared[block_size];
    int local[4] = {};
    const void *places[] = {shared, cells, local, constants};
    const void *place = places[recorder.thread % 3];
    RECORD(__isShared(place)), RECORD(__isGlobal(place)), RECORD(__isLocal(place));
    RECORD(__cvta_generic_to_shared(shared + threadIdx.x) - __cvta_generic_to_shared(shared));
    RECORD(__cvta_shared_to_generic(__cvta_generic_to_shared(shared)) == shared);
}

int main(int argc, char **argv) {
    Report report(argc, argv);
    report.run("warps", warps, dim3(16, 16));
    report.run("int", integer_atomics<int>);
    report.run("unsigned long long", integer_atomics<unsigned long long>);
    report.run("unsigned", exchanges<unsigned>);
    report.run("unsigned long long", exchanges<unsigned long long>);
    report.run("other atomics", other_atomics);
    report.run("char", hints<char>);
    report.run("uchar2", hints<uchar2>);
    report.run("float", hints<float>);
    report.run("double", hints<double>);
    report.run("int4", hints<int4>);
    report.run("spaces", spaces);
}
