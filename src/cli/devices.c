// `heddle devices`
#include "cli/cli.h"
#include "driver/loader.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define FIND(driver, name) ((__typeof__(&(name)))dlsym((driver), #name))

static int attribute(void *driver, CUdevice device, CUdevice_attribute which) {
    int value = 0;
    FIND(driver, cuDeviceGetAttribute)(&value, which, device);
    return value;
}

static int print_devices(void *driver, const char *kind, bool is_chosen) {
    int count = 0;
    if (FIND(driver, cuInit)(0) != CUDA_SUCCESS ||
        FIND(driver, cuDeviceGetCount)(&count) != CUDA_SUCCESS)
        printf("  %s: its driver does not start\n", kind);
    for (CUdevice device = 0; device < count; device++) {
        char name[256] = "";
        size_t memory = 0;
        FIND(driver, cuDeviceGetName)(name, sizeof name, device);
        FIND(driver, cuDeviceTotalMem_v2)(&memory, device);
        printf("%c %s %d: %s, compute capability %d.%d, %d multiprocessors, %.1f GiB\n",
               is_chosen ? '*' : ' ', kind, device, name,
               attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
               attribute(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
               attribute(driver, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
               (double)memory / (1 << 30));
    }
    return is_chosen ? count : 0;
}

int command_devices(const Invocation *invocation) {
    (void)invocation;
    Error notice = {0}, gpu_error, cpu_error;
    bool has_gpu_driver;
    void *chosen = driver_choose(&notice);
    void *gpu = driver_open_gpu(&has_gpu_driver, &gpu_error), *cpu = driver_open_cpu(&cpu_error);
    int usable = 0;
    if (gpu)
        usable += print_devices(gpu, "gpu", gpu == chosen);
    else
        printf("  gpu: none (%s)\n", gpu_error.message);
    if (cpu)
        usable += print_devices(cpu, "cpu", cpu == chosen);
    else
        printf("  cpu: none (%s)\n", cpu_error.message);
    if (!usable) return fail(EXIT_FAILURE, &notice);
    puts("Programs use what is marked *. HEDDLE_DEVICE=cpu or gpu chooses.");
    return EXIT_SUCCESS;
}
