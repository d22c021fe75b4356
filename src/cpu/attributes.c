// What the device says about itself.
#include "abi/kernel.h"
#include "cpu/device.h"

#include <stdio.h>
#include <string.h>

#define BUS_ID "0000:00:00.0"

static int attribute_value(CUdevice_attribute attribute) {
    switch (attribute) {
#define ATTRIBUTE(NAME, value)                                                                     \
    case CU_DEVICE_ATTRIBUTE_##NAME: return value;
#include "cpu/attributes.def"
    default: return 0;
    }
}

static CUresult check_query(const void *answer, CUdevice device) {
    ENTER();
    REQUIRE(answer);
    return device_check(device);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    TRY(check_query(device, ordinal));
    *device = 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
    TRY(check_query(count, 0));
    *count = 1;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    TRY(check_query(name, device));
    REQUIRE(size > 0);
    char processor[PROCESSOR_NAME_SIZE];
    processor_name(processor);
    snprintf(name, (size_t)size, "Heddle CPU (%s)", processor);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
    TRY(check_query(uuid, device));
    Digest digest = {0};
    digest_add_processor(&digest);
    memcpy(uuid->bytes, &digest, sizeof uuid->bytes);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *size, CUdevice device) {
    TRY(check_query(size, device));
    *size = the_device.memory_size;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    TRY(check_query(value, device));
    REQUIRE(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
    *value = attribute_value(attribute);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetProperties(CUdevprop *properties, CUdevice device) {
    TRY(check_query(properties, device));
#define VALUE(NAME) attribute_value(CU_DEVICE_ATTRIBUTE_##NAME)
    *properties = (CUdevprop){
        .maxThreadsPerBlock = VALUE(MAX_THREADS_PER_BLOCK),
        .maxThreadsDim = {VALUE(MAX_BLOCK_DIM_X), VALUE(MAX_BLOCK_DIM_Y), VALUE(MAX_BLOCK_DIM_Z)},
        .maxGridSize = {VALUE(MAX_GRID_DIM_X), VALUE(MAX_GRID_DIM_Y), VALUE(MAX_GRID_DIM_Z)},
        .sharedMemPerBlock = VALUE(MAX_SHARED_MEMORY_PER_BLOCK),
        .totalConstantMemory = VALUE(TOTAL_CONSTANT_MEMORY),
        .SIMDWidth = VALUE(WARP_SIZE),
        .memPitch = VALUE(MAX_PITCH),
        .regsPerBlock = VALUE(MAX_REGISTERS_PER_BLOCK),
        .clockRate = VALUE(CLOCK_RATE),
        .textureAlign = VALUE(TEXTURE_ALIGNMENT),
    };
#undef VALUE
    return CUDA_SUCCESS;
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
    TRY(cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    return cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

CUresult cuDeviceGetPCIBusId(char *id, int size, CUdevice device) {
    TRY(check_query(id, device));
    REQUIRE(size > 0 && snprintf(id, (size_t)size, BUS_ID) < size);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *id) {
    TRY(check_query(device, 0));
    REQUIRE(id && strchr(id, ':'));
    REQUIRE_OR(!id[strspn(id, BUS_ID)], CUDA_ERROR_INVALID_DEVICE);
    *device = 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    TRY(check_query(can, device | peer));
    *can = 0;
    return CUDA_SUCCESS;
}

// The only device is not its own peer.
CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device,
                                 CUdevice peer) {
    (void)attribute;
    TRY(check_query(value, device | peer));
    return CUDA_ERROR_INVALID_DEVICE;
}
