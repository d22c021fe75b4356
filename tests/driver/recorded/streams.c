#include "../calls.h"

#define FLAG (words + 1)

static CUstream blocking, other, independent;

static void hold(CUstream stream) {
    *FLAG = 0;
    MUST(LAUNCH("await", 1, 1, stream, AT(FLAG)));
}

static void let_go(void) { *FLAG = 1; }

static void default_streams(void) {
    hold(blocking);
    MUST(append(2, blocking));
    MUST(append(3, NULL));
    MUST(append(4, other));
    MUST(append(5, CU_STREAM_LEGACY));
    MUST(append(6, CU_STREAM_PER_THREAD));
    MUST(append(1, independent));
    SHOW(cuStreamSynchronize(independent));
    SHOW(cuStreamQuery(other));
    let_go();
    VALUE(take_digits());

    hold(blocking);
    SHOW(cuStreamQuery(NULL));
    SHOW(cuStreamQuery(other));
    SHOW(cuStreamSynchronize(CU_STREAM_PER_THREAD));
    // Only a kernel of another stream ends this wait.
    MUST(LAUNCH("store", 1, 1, independent, AT(FLAG)));
    SHOW(cuStreamSynchronize(blocking));
}

static void events(void) {
    CUevent first, second, untimed;
    float time;
    SHOW(cuEventCreate(&first, 8));
    SHOW(cuEventCreate(&first, CU_EVENT_INTERPROCESS));
    MUST(cuEventCreate(&first, 0));
    MUST(cuEventCreate(&second, CU_EVENT_BLOCKING_SYNC));
    MUST(cuEventCreate(&untimed, CU_EVENT_DISABLE_TIMING));
    SHOW(cuEventQuery(first));
    SHOW(cuEventElapsedTime(&time, first, second));
    SHOW(cuEventRecordWithFlags(first, blocking, CU_EVENT_RECORD_EXTERNAL));
    MUST(cuEventRecord(first, blocking));
    hold(blocking);
    MUST(append(1, blocking));
    MUST(cuEventRecord(second, blocking));
    MUST(cuEventRecord(untimed, blocking));
    MUST(cuStreamWaitEvent(independent, untimed, 0));
    // A wait is for the record that was the latest then.
    MUST(cuEventRecord(untimed, other));
    MUST(append(2, independent));
    SHOW(cuEventSynchronize(untimed));
    SHOW(cuEventQuery(second));
    SHOW(cuEventElapsedTime(&time, first, second));
    let_go();
    VALUE(take_digits());
    SHOW(cuEventElapsedTime(&time, first, untimed));
    SHOW(cuEventElapsedTime(&time, second, first));
    VALUE(time < 0);
    SHOW(cuEventDestroy(first));
    SHOW(cuEventDestroy(NULL));
}

static void on_host(void *digit) { words[0] = words[0] * 10 + (unsigned)(uintptr_t)digit; }

static void on_callback(CUstream stream, CUresult status, void *data) {
    CUdeviceptr pointer;
    printf("callback: own stream %d, %s\n", stream == data, name_of(status));
    SHOW(cuMemAlloc(&pointer, 4));
}

static void host_work(void) {
    hold(blocking);
    MUST(append(1, blocking));
    MUST(cuLaunchHostFunc(blocking, on_host, (void *)2));
    MUST(append(3, blocking));
    MUST(cuStreamAddCallback(blocking, on_callback, blocking, 0));
    SHOW(cuStreamAddCallback(blocking, on_callback, NULL, 1));
    let_go();
    VALUE(take_digits());

    MUST(cuStreamWaitValue32(blocking, ADDRESS(words + 2), 5, CU_STREAM_WAIT_VALUE_GEQ));
    MUST(append(2, blocking));
    MUST(append(1, independent));
    MUST(cuStreamWriteValue32(independent, ADDRESS(words + 2), 6, 0));
    SHOW(cuStreamSynchronize(blocking));
    VALUE(take_digits());
}

static void pageable_source(void) {
    CUdeviceptr device;
    unsigned value = 1;
    MUST(cuMemAlloc(&device, sizeof value));
    hold(blocking);
    MUST(cuMemcpyHtoDAsync(device, &value, sizeof value, blocking));
    value = 2;
    let_go();
    MUST(cuMemcpyDtoHAsync(&value, device, sizeof value, blocking));
    VALUE(value);
}

static void lifetime(void) {
    CUstream stream;
    int priority;
    SHOW(cuStreamCreate(&stream, 2));
    MUST(cuStreamCreateWithPriority(&stream, 0, -99));
    MUST(cuStreamGetPriority(stream, &priority));
    VALUE(priority);
    hold(stream);
    MUST(append(1, stream));
    SHOW(cuStreamDestroy(stream));
    MUST(append(2, NULL));
    let_go();
    VALUE(take_digits());
    SHOW(cuStreamDestroy(NULL));
}

int main(void) {
    start();
    MUST(cuStreamCreate(&blocking, 0));
    MUST(cuStreamCreate(&other, 0));
    MUST(cuStreamCreate(&independent, CU_STREAM_NON_BLOCKING));
    default_streams();
    events();
    host_work();
    pageable_source();
    lifetime();
}
