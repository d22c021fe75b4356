// Runs each workload's plain loop, in place of its kernel.
#include "device.h"

#include <stdlib.h>
#include <string.h>

struct Device {
    Value values[MAX_ARGUMENTS];
};

Device *device_open(void) { return allocate(sizeof(Device)); }

const char *device_name(const Device *device) {
    (void)device;
    return "GCC " __VERSION__;
}

void device_upload(Device *device, const Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++) {
        const Argument *argument = &workload->arguments[i];
        device->values[i] = argument->value;
        if (argument->size)
            device->values[i].pointer =
                memcpy(allocate(argument->size), argument->value.pointer, argument->size);
    }
}

void device_build(Device *device, const Workload *workload, const char *text, const char *options) {
    (void)device, (void)workload, (void)text, (void)options;
}

void device_launch(Device *device, const Workload *workload) { workload->plain(device->values); }

void device_wait(Device *device) { (void)device; }

void device_download(Device *device, int argument, void *to, size_t size) {
    memcpy(to, device->values[argument].pointer, size);
}

void device_unload(Device *device, const Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++)
        if (workload->arguments[i].size) free(device->values[i].pointer);
}
