// Which calls wait for the work before them, and which work waits for which.
#include "show.cuh"

// Holds a stream back. A call that waits is let go after a moment. One that should not is given
// much longer, so that a slow machine cannot change the answer.
struct Hold {
    volatile bool is_open, has_ended;
    int milliseconds;

    void begin(cudaStream_t stream, bool expects_wait) {
        is_open = has_ended = false;
        milliseconds = expects_wait ? 10 : 5000;
        MUST(cudaLaunchHostFunc(stream, run, this));
    }

    void end(const char *what, cudaError_t error) {
        printf("%s %s -> %s\n", what, has_ended ? "waits" : "returns", cudaGetErrorName(error));
        is_open = true;
        MUST(cudaDeviceSynchronize());
    }

    static void run(void *data) {
        Hold *hold = (Hold *)data;
        for (int i = 0; i < hold->milliseconds && !hold->is_open; i++) usleep(1000);
        hold->has_ended = true;
    }
} hold;

#define ASK(expects_wait, stream, ...)                                                             \
    (hold.begin(stream, expects_wait), hold.end(#__VA_ARGS__, (__VA_ARGS__)))

enum { PAGEABLE, PINNED, DEVICE, MANAGED, KINDS, SIZE = 64 };
static const char *const names[] = {"pageable", "pinned", "device", "managed"};
static char pageable[2 * SIZE], *memory[KINDS] = {pageable};
static cudaStream_t stream;

static void transfers() {
    for (int from = 0; from < KINDS; from++) {
        char *source = memory[from];
        for (int to = 0; to < KINDS; to++) {
            char *target = memory[to] + SIZE;
            printf("== %s to %s\n", names[from], names[to]);
            ASK(from != DEVICE || to != DEVICE, 0,
                cudaMemcpy(target, source, SIZE, cudaMemcpyDefault));
            ASK(to == PAGEABLE || (to == PINNED && from <= PINNED), stream,
                cudaMemcpyAsync(target, source, SIZE, cudaMemcpyDefault, stream));
        }
        if (from == PAGEABLE) continue;
        ASK(from != DEVICE, 0, cudaMemset(source, 0, SIZE));
        ASK(false, stream, cudaMemsetAsync(source, 0, SIZE, stream));
    }
    ASK(false, 0, cudaMemcpyPeer(memory[DEVICE] + SIZE, 0, memory[DEVICE], 0, SIZE));
}

__global__ void fetch(cudaTextureObject_t texture, int *result) {
    *result = tex1Dfetch<int>(texture, 0);
}

static void texture_in_use() {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory[DEVICE], cudaCreateChannelDesc<int>(), SIZE};
    cudaTextureDesc sampling = {};
    cudaTextureObject_t texture;
    int *result = device_array<int>(1);
    MUST(cudaCreateTextureObject(&texture, &resource, &sampling, NULL));
    fetch<<<1, 1, 0, stream>>>(texture, result);
    MUST(cudaDeviceSynchronize());
    MUST(cudaMemsetAsync(memory[DEVICE], 1, SIZE, stream));
    hold.begin(stream, false);
    fetch<<<1, 1, 0, stream>>>(texture, result);
    hold.end("cudaDestroyTextureObject", cudaDestroyTextureObject(texture));
    print_array("fetched", result, 1);
}

static void legacy_wait_for_past_event() {
    cudaStream_t first, second;
    cudaEvent_t past;
    MUST(cudaStreamCreate(&first));
    MUST(cudaStreamCreate(&second));
    MUST(cudaEventCreate(&past));
    MUST(cudaEventRecord(past, first));
    MUST(cudaEventSynchronize(past));
    hold.begin(first, true);
    MUST(cudaStreamWaitEvent(cudaStreamLegacy, past));
    MUST(cudaMemsetAsync(memory[DEVICE], 0, SIZE, second));
    hold.end("a stream behind the legacy one", cudaStreamSynchronize(second));
}

int main() {
    MUST(cudaMallocHost(&memory[PINNED], 2 * SIZE));
    MUST(cudaMalloc(&memory[DEVICE], 2 * SIZE));
    MUST(cudaMallocManaged(&memory[MANAGED], 2 * SIZE));
    MUST(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    transfers();
    texture_in_use();
    legacy_wait_for_past_event();
    SHOW(cudaFreeAsync(memory[MANAGED], stream));
}
