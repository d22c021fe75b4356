// With this macro, the default stream of every call is the thread's own.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM

#include "../calls.h"

static unsigned long long id_of(CUstream stream) {
    unsigned long long id;
    MUST(cuStreamGetId(stream, &id));
    return id;
}

static void show_lookup(cuuint64_t flags) {
    __typeof__(cuStreamGetId) *get_id;
    unsigned long long id;
    MUST(cuGetProcAddress("cuStreamGetId", (void **)&get_id, CUDA_VERSION, flags, NULL));
    MUST(get_id(NULL, &id));
    printf("looked up with flags %d: %s\n", (int)flags,
           id == id_of(CU_STREAM_PER_THREAD) ? "per thread" : "legacy");
}

// The legacy stream would wait here for the other one.
static void pass_a_held_stream(void) {
    CUstream held;
    CUdeviceptr cell;
    unsigned value = 0;
    MUST(cuMemAlloc(&cell, sizeof value));
    MUST(cuStreamCreate(&held, CU_STREAM_DEFAULT));
    MUST(LAUNCH("await", 1, 1, held, AT(words + 1)));
    MUST(append(1, held));
    MUST(append(2, NULL));
    SHOW(cuStreamSynchronize(NULL));
    SHOW(cuMemsetD32(cell, 7, 1));
    SHOW(cuMemcpyDtoH(&value, cell, sizeof value));
    VALUE(value);
    words[1] = 1;
    VALUE(take_digits());
}

// The legacy stream cannot be captured.
static void capture(void) {
    CUgraph graph;
    size_t count;
    SHOW(cuStreamBeginCapture(NULL, CU_STREAM_CAPTURE_MODE_GLOBAL));
    MUST(append(3, NULL));
    MUST(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph));
    MUST(cuGraphGetNodes(graph, NULL, &count));
    VALUE(count);
}

int main(void) {
    start();
    VALUE(id_of(NULL) == id_of(CU_STREAM_PER_THREAD));
    VALUE(id_of(NULL) == id_of(CU_STREAM_LEGACY));
    show_lookup(CU_GET_PROC_ADDRESS_DEFAULT);
    show_lookup(CU_GET_PROC_ADDRESS_LEGACY_STREAM);
    show_lookup(CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    pass_a_held_stream();
    capture();
}
