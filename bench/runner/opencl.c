// Runs OpenCL C on the first CPU device of the platform that OCL_ICD_VENDORS chooses.
#define CL_TARGET_OPENCL_VERSION 120
#include "device.h"

#include <CL/cl.h>
#include <stdio.h>

struct Device {
    char version[256];
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffers[MAX_ARGUMENTS];
};

static void require(cl_int result, const char *call) {
    if (result != CL_SUCCESS) fail("%s gave error %d", call, result);
}

#define REQUIRE(function, ...) require(function(__VA_ARGS__), #function)

// For the functions that return an object, and their status through a last parameter.
#define CREATE(object, function, ...)                                                              \
    do {                                                                                           \
        cl_int status = CL_SUCCESS;                                                                \
        object = function(__VA_ARGS__, &status);                                                   \
        require(status, #function);                                                                \
    } while (0)

Device *device_open(void) {
    Device *device = allocate(sizeof *device);
    cl_platform_id platform = NULL;
    REQUIRE(clGetPlatformIDs, 1, &platform, NULL);
    REQUIRE(clGetDeviceIDs, platform, CL_DEVICE_TYPE_CPU, 1, &device->id, NULL);
    REQUIRE(clGetDeviceInfo, device->id, CL_DRIVER_VERSION, sizeof device->version, device->version,
            NULL);
    CREATE(device->context, clCreateContext, NULL, 1, &device->id, NULL, NULL);
    CREATE(device->queue, clCreateCommandQueue, device->context, device->id, 0);
    return device;
}

const char *device_name(const Device *device) { return device->version; }

void device_upload(Device *device, const Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++) {
        const Argument *argument = &workload->arguments[i];
        if (!argument->size) continue;
        CREATE(device->buffers[i], clCreateBuffer, device->context, CL_MEM_READ_WRITE,
               argument->size, NULL);
        REQUIRE(clEnqueueWriteBuffer, device->queue, device->buffers[i], CL_TRUE, 0, argument->size,
                argument->value.pointer, 0, NULL, NULL);
    }
}

void device_build(Device *device, const Workload *workload, const char *text, const char *options) {
    CREATE(device->program, clCreateProgramWithSource, device->context, 1, &text, NULL);
    if (clBuildProgram(device->program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        char log[8192] = "";
        clGetProgramBuildInfo(device->program, device->id, CL_PROGRAM_BUILD_LOG, sizeof log, log,
                              NULL);
        fputs(log, stderr);
        fail("the kernel does not build");
    }
    CREATE(device->kernel, clCreateKernel, device->program, workload->name);
    for (int i = 0; i < workload->argument_count; i++) {
        const Argument *argument = &workload->arguments[i];
        if (argument->size)
            REQUIRE(clSetKernelArg, device->kernel, i, sizeof(cl_mem), &device->buffers[i]);
        else
            REQUIRE(clSetKernelArg, device->kernel, i, sizeof(cl_int), &argument->value);
    }
}

void device_launch(Device *device, const Workload *workload) {
    Shape grid = workload->grid, block = workload->block;
    size_t local[] = {block.x, block.y, block.z};
    size_t global[] = {grid.x * local[0], grid.y * local[1], grid.z * local[2]};
    cl_uint dimensions = global[2] > 1 ? 3 : global[1] > 1 ? 2 : 1;
    REQUIRE(clEnqueueNDRangeKernel, device->queue, device->kernel, dimensions, NULL, global, local,
            0, NULL, NULL);
}

void device_wait(Device *device) { REQUIRE(clFinish, device->queue); }

void device_download(Device *device, int argument, void *to, size_t size) {
    REQUIRE(clEnqueueReadBuffer, device->queue, device->buffers[argument], CL_TRUE, 0, size, to, 0,
            NULL, NULL);
}

void device_unload(Device *device, const Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++)
        if (workload->arguments[i].size) REQUIRE(clReleaseMemObject, device->buffers[i]);
    REQUIRE(clReleaseKernel, device->kernel);
    REQUIRE(clReleaseProgram, device->program);
}
