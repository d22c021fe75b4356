// Runs PTX through the driver API, on whichever device HEDDLE_DEVICE chooses.
#include "device.h"

#include <cuda.h>

struct Device {
    char name[256];
    CUmodule module;
    CUfunction function;
    CUdeviceptr buffers[MAX_ARGUMENTS];
};

static void require(CUresult result, const char *call) {
    if (result == CUDA_SUCCESS) return;
    const char *name = "an unknown error";
    cuGetErrorName(result, &name);
    fail("%s gave %s", call, name);
}

#define REQUIRE(function, ...) require(function(__VA_ARGS__), #function)

Device *device_open(void) {
    Device *device = allocate(sizeof *device);
    CUdevice ordinal = 0;
    CUcontext context = NULL;
    REQUIRE(cuInit, 0);
    REQUIRE(cuDeviceGet, &ordinal, 0);
    REQUIRE(cuDeviceGetName, device->name, sizeof device->name, ordinal);
    REQUIRE(cuDevicePrimaryCtxRetain, &context, ordinal);
    REQUIRE(cuCtxSetCurrent, context);
    return device;
}

const char *device_name(const Device *device) { return device->name; }

void device_upload(Device *device, const Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++) {
        const Argument *argument = &workload->arguments[i];
        if (!argument->size) continue;
        REQUIRE(cuMemAlloc, &device->buffers[i], argument->size);
        REQUIRE(cuMemcpyHtoD, device->buffers[i], argument->value.pointer, argument->size);
    }
}

void device_build(Device *device, const Workload *workload, const char *text, const char *options) {
    if (*options) fail("PTX takes no options");
    REQUIRE(cuModuleLoadData, &device->module, text);
    REQUIRE(cuModuleGetFunction, &device->function, device->module, workload->name);
}

void device_launch(Device *device, const Workload *workload) {
    void *parameters[MAX_ARGUMENTS];
    for (int i = 0; i < workload->argument_count; i++) {
        const Argument *argument = &workload->arguments[i];
        parameters[i] = argument->size ? (void *)&device->buffers[i] : (void *)&argument->value;
    }
    Shape grid = workload->grid, block = workload->block;
    REQUIRE(cuLaunchKernel, device->function, grid.x, grid.y, grid.z, block.x, block.y, block.z, 0,
            NULL, parameters, NULL);
}

void device_wait(Device *device) {
    (void)device;
    require(cuCtxSynchronize(), "cuCtxSynchronize");
}

void device_download(Device *device, int argument, void *to, size_t size) {
    REQUIRE(cuMemcpyDtoH, to, device->buffers[argument], size);
}

void device_unload(Device *device, const Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++)
        if (workload->arguments[i].size) REQUIRE(cuMemFree, device->buffers[i]);
    REQUIRE(cuModuleUnload, device->module);
}
