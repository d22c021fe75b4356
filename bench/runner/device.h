// What a runner needs of a way to run kernels. Each runner is linked with one implementation, and
// has one workload loaded at a time. A failure is answered through fail().
#ifndef HEDDLE_BENCH_DEVICE_H
#define HEDDLE_BENCH_DEVICE_H

#include "workload.h"

typedef struct Device Device;

Device *device_open(void);
const char *device_name(const Device *device);
// Copies the workload's buffers to the device.
void device_upload(Device *device, const Workload *workload);
// Builds the kernel from a program's text, with a compiler's options.
void device_build(Device *device, const Workload *workload, const char *text, const char *options);
void device_launch(Device *device, const Workload *workload);
void device_wait(Device *device);
void device_download(Device *device, int argument, void *to, size_t size);
// Undoes device_upload and device_build.
void device_unload(Device *device, const Workload *workload);

// Answers the current command with an error, and ends the runner.
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
