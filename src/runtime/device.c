// What can be asked about a device or the driver without starting a context.
#include "runtime/runtime.h"

#include "base/arena.h"

#include <string.h>

typedef struct Property {
    unsigned short offset, size;
    enum cudaDeviceAttr attribute;
} Property;

static const Property property_table[] = {
#define PROPERTY(field, attribute)                                                                 \
    {offsetof(struct cudaDeviceProp, field), sizeof((struct cudaDeviceProp *)0)->field,            \
     cudaDevAttr##attribute},
#include "runtime/properties.def"
};

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    TRY(device_check(device));
    return outcome(cuDeviceGetAttribute(value, (CUdevice_attribute)attribute, device));
}

// An attribute that the driver does not know stands for a feature that the device lacks.
static int attribute_or_zero(int attribute, int device) {
    int value;
    return cuDeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS ? value : 0;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    REQUIRE(properties, cudaErrorInvalidValue);
    TRY(device_check(device));
    *properties = (struct cudaDeviceProp){0};
    TRY(cuDeviceGetName(properties->name, sizeof properties->name, device));
    TRY(cuDeviceGetUuid(&properties->uuid, device));
    TRY(cuDeviceTotalMem(&properties->totalGlobalMem, device));
    for (size_t i = 0; i < COUNT_OF(property_table); i++) {
        Property property = property_table[i];
        void *field = (char *)properties + property.offset;
        int value = attribute_or_zero(property.attribute, device);
        if (property.size == sizeof(size_t))
            *(size_t *)field = (unsigned)value;
        else
            *(int *)field = value;
    }
    properties->unifiedFunctionPointers =
        attribute_or_zero(CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS, device);
    return cudaSuccess;
}

// One point for each wish that the device meets. A field that is zero or negative wishes nothing.
static int score(const struct cudaDeviceProp *found, const struct cudaDeviceProp *wanted) {
    return (wanted->name[0] && strncmp(found->name, wanted->name, sizeof found->name) == 0) +
           (wanted->major > 0 && found->major >= wanted->major) +
           (wanted->major > 0 && found->major == wanted->major && found->minor >= wanted->minor) +
           (wanted->totalGlobalMem && found->totalGlobalMem >= wanted->totalGlobalMem);
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted) {
    REQUIRE(device && wanted, cudaErrorInvalidValue);
    int count, best = -1;
    TRY(cudaGetDeviceCount(&count));
    for (int candidate = 0; candidate < count; candidate++) {
        struct cudaDeviceProp found;
        TRY(cudaGetDeviceProperties(&found, candidate));
        if (score(&found, wanted) <= best) continue;
        best = score(&found, wanted);
        *device = candidate;
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *busId) {
    TRY(cuInit(0));
    return outcome(cuDeviceGetByPCIBusId(device, busId));
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    TRY(device_check(device));
    TRY(device_check(peer));
    TRY(cuDeviceCanAccessPeer(can, device, peer));
    if (device == peer) *can = 0;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
    REQUIRE(version, cudaErrorInvalidValue);
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
    REQUIRE(version, cudaErrorInvalidValue);
    // Programs take version 0 to mean that there is no driver.
    if (cuDriverGetVersion(version) != CUDA_SUCCESS) *version = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function, unsigned version,
                                             unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *status) {
    TRY(cuInit(0));
    return outcome(cuGetProcAddress(name, function, (int)version, flags,
                                    (CUdriverProcAddressQueryResult *)status));
}

cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status) {
    // A driver older than this runtime refuses to be asked for a version that it does not know.
    int version;
    TRY(cuDriverGetVersion(&version));
    if (version > CUDART_VERSION) version = CUDART_VERSION;
    return cudaGetDriverEntryPointByVersion(name, function, version, flags, status);
}
