// The current device, and the primary contexts that stand behind devices.
#include "runtime/registry.h"

#include <pthread.h>

enum { MAX_DEVICES = 64 };

_Thread_local ThreadState this_thread;

static pthread_mutex_t primaries_lock = PTHREAD_MUTEX_INITIALIZER;
static CUcontext primaries[MAX_DEVICES];

cudaError_t cudaGetDeviceCount(int *count) {
    REQUIRE(count, cudaErrorInvalidValue);
    *count = 0;
    TRY(cuInit(0));
    TRY(cuDeviceGetCount(count));
    if (*count > MAX_DEVICES) *count = MAX_DEVICES;
    return cudaSuccess;
}

cudaError_t device_check(int device) {
    int count;
    TRY(cudaGetDeviceCount(&count));
    REQUIRE(device >= 0 && device < count, cudaErrorInvalidDevice);
    return cudaSuccess;
}

cudaError_t context_primary(int device, CUcontext *context) {
    TRY(device_check(device));
    unsigned flags;
    int active;
    pthread_mutex_lock(&primaries_lock);
    CUresult result = cuDevicePrimaryCtxGetState(device, &flags, &active);
    if (result == CUDA_SUCCESS && !(active && primaries[device]))
        result = cuDevicePrimaryCtxRetain(&primaries[device], device);
    *context = primaries[device];
    pthread_mutex_unlock(&primaries_lock);
    return outcome(result);
}

static int device_of_primary(CUcontext context) {
    int found = -1;
    pthread_mutex_lock(&primaries_lock);
    for (int device = 0; context && device < MAX_DEVICES; device++)
        if (primaries[device] == context) found = device;
    pthread_mutex_unlock(&primaries_lock);
    return found;
}

bool context_is_primary(CUcontext context) { return device_of_primary(context) >= 0; }

cudaError_t cudaGetDevice(int *device) {
    REQUIRE(device, cudaErrorInvalidValue);
    if (cuCtxGetDevice(device) == CUDA_SUCCESS) return cudaSuccess;
    CUcontext context;
    TRY(cuInit(0));
    TRY(cuCtxGetCurrent(&context));
    // A primary context that was reset is still current, and still names its device.
    *device = device_of_primary(context);
    if (*device < 0) *device = this_thread.device;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    CUcontext context;
    TRY(context_primary(device, &context));
    this_thread.device = device;
    return outcome(cuCtxSetCurrent(context));
}

cudaError_t context_enter(void) {
    CUresult result = cuCtxGetId(NULL, &this_thread.context);
    // NVIDIA's driver also gives a kernel's fault here, which is no reason to change the context.
    if (result != CUDA_ERROR_NOT_INITIALIZED && result != CUDA_ERROR_INVALID_CONTEXT &&
        result != CUDA_ERROR_CONTEXT_IS_DESTROYED)
        return outcome(result);
    int device;
    TRY(cudaGetDevice(&device));
    TRY(cudaSetDevice(device));
    return outcome(cuCtxGetId(NULL, &this_thread.context));
}

cudaError_t context_current(CUcontext *context) {
    TRY(context_enter());
    return outcome(cuCtxGetCurrent(context));
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
    CUcontext context;
    TRY(context_enter());
    TRY(cuStreamGetCtx(stream, &context));
    TRY(cuCtxPushCurrent(context));
    CUresult result = cuCtxGetDevice(device);
    TRY(cuCtxPopCurrent(&context));
    return outcome(result);
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
    REQUIRE(count >= 0 && (devices || count == 0), cudaErrorInvalidValue);
    for (int i = 0; i < count; i++) TRY(device_check(devices[i]));
    this_thread.device = count ? devices[0] : 0;
    return cudaSuccess;
}

// Host memory can always be mapped, and the driver refuses to be told so.
static cudaError_t set_flags(int device, unsigned flags) {
    unsigned schedule = flags & cudaDeviceScheduleMask;
    REQUIRE(!(flags & ~cudaDeviceMask) && !(schedule & (schedule - 1)), cudaErrorInvalidValue);
    return outcome(cuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost));
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    int device;
    TRY(cudaGetDevice(&device));
    return set_flags(device, flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
    REQUIRE(flags, cudaErrorInvalidValue);
    if (cuCtxGetFlags(flags) != CUDA_SUCCESS) {
        int device, active;
        TRY(cudaGetDevice(&device));
        TRY(cuDevicePrimaryCtxGetState(device, flags, &active));
    }
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
    TRY(device_check(device));
    REQUIRE(!(flags & ~cudaInitDeviceFlagsAreValid), cudaErrorInvalidValue);
    if (flags) TRY(set_flags(device, deviceFlags));
    CUcontext context;
    return context_primary(device, &context);
}

// NVIDIA's runtime leaves the primary context alone if the thread has another, or none yet.
cudaError_t cudaDeviceReset(void) {
    int device, is_active;
    unsigned flags;
    CUcontext current, primary;
    TRY(cudaGetDevice(&device));
    TRY(cuDevicePrimaryCtxGetState(device, &flags, &is_active));
    if (is_active) {
        TRY(cuCtxGetCurrent(&current));
        TRY(context_primary(device, &primary));
        if (current != primary) return cudaSuccess;
    }
    TRY(cuDevicePrimaryCtxReset(device));
    return registry_place_managed();
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    CUcontext context;
    TRY(context_enter());
    TRY(context_primary(peer, &context));
    return outcome(cuCtxEnablePeerAccess(context, flags));
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    CUcontext context;
    TRY(context_enter());
    TRY(context_primary(peer, &context));
    return outcome(cuCtxDisablePeerAccess(context));
}
