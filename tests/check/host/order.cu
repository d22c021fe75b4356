// What the host and the streams have waited for.
#include "../scenes.h"

#include <atomic>
#include <cuda.h>
#include <fcntl.h>
#include <thread>
#include <unistd.h>

static int host[N];

// Leaves a copy of sevens to `result` in the stream.
static void download(cudaStream_t stream, int *result, int *data) {
    fill_on(stream, data, 7);
    OK(cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDeviceToHost, stream));
}

SCENE(pinned_read_early) {
    Device data;
    Pinned result;
    fill_on(0, data, 7);
    OK(cudaMemcpyAsync(result, data, BYTES, cudaMemcpyDeviceToHost)); // names: early-read
    EXPECT(result[N - 1] == 7);                                       // finds: early-read
    EXPECT(result[0] == 7);
}

SCENE(registered_read_early) {
    Device data;
    OK(cudaHostRegister(host, BYTES, 0));
    download(0, host, data);
    EXPECT(host[N / 2] == 7); // finds: early-read
    OK(cudaHostUnregister(host));
}

SCENE(source_changed_early) {
    Device data;
    Pinned source;
    source[0] = 1;
    OK(cudaMemcpyAsync(data, source, BYTES, cudaMemcpyHostToDevice)); // names: early-write
    EXPECT(*(volatile int *)source.at == 1);
    source[0] = 2; // finds: early-write
}

SCENE(managed_after_many_launches) {
    Managed data;
    for (int i = 0; i < 200; i++) fill<<<N / 256, 256>>>(data, i); // names: early-read
    EXPECT(data[5] == 199);                                        // finds: early-read
}

SCENE(neighbour_in_a_small_struct) {
    int *pair;
    OK(cudaMallocManaged(&pair, 2 * sizeof(int)));
    pair[1] = 5;
    fill<<<1, 1>>>(pair, 1);
    EXPECT(((volatile int *)pair)[1] == 5);
    EXPECT(((volatile int *)pair)[0] == 1); // finds: early-read
    OK(cudaFree(pair));
}

SCENE(wrong_event) {
    Device data;
    Pinned result;
    Stream stream;
    Event before;
    OK(cudaEventRecord(before, stream));
    download(stream, result, data);
    OK(cudaEventSynchronize(before));
    EXPECT(result[0] == 7); // finds: early-read
}

SCENE(default_stream_leaves_non_blocking) {
    Device data;
    Pinned result;
    Stream stream(cudaStreamNonBlocking);
    download(stream, result, data);
    OK(cudaStreamSynchronize(0));
    EXPECT(result[0] == 7); // finds: early-read
}

SCENE(every_way_to_wait) {
    Device data, other;
    Pinned result;
    Stream stream, second(cudaStreamNonBlocking);
    Event event;
    for (int way = 0; way < 10; way++) {
        download(stream, result, data);
        OK(cudaEventRecord(event, stream));
        int *spare;
        switch (way) {
        case 0: OK(cudaDeviceSynchronize()); break;
        case 1: OK(cudaStreamSynchronize(stream)); break;
        case 2: OK(cudaEventSynchronize(event)); break;
        case 3:
            while (cudaEventQuery(event) == cudaErrorNotReady) continue;
            break;
        case 4:
            while (cudaStreamQuery(stream) == cudaErrorNotReady) continue;
            break;
        case 5: OK(cudaStreamSynchronize(0)); break;
        case 6: OK(cudaMemcpy(host, data, 4, cudaMemcpyDeviceToHost)); break;
        case 7:
            OK(cudaStreamWaitEvent(second, event));
            OK(cudaStreamSynchronize(second));
            break;
        case 8:
            OK(cudaMalloc(&spare, 4));
            OK(cudaFree(spare));
            break;
        default: std::thread([&] { OK(cudaStreamSynchronize(stream)); }).join();
        }
        EXPECT(result[way] == 7);
        result[way] = 0;
    }
}

SCENE(copy_within_the_host_blocks) {
    Pinned from, to;
    from[0] = 3;
    OK(cudaMemcpyAsync(to, from, BYTES, cudaMemcpyHostToHost));
    EXPECT(to[0] == 3);
}

SCENE(told_by_a_host_function) {
    Device data;
    Pinned result;
    static std::atomic<bool> is_there;
    download(0, result, data);
    OK(cudaLaunchHostFunc(0, [](void *at) { is_there = *(int *)at == 7; }, result.at));
    while (!is_there) std::this_thread::yield();
    EXPECT(result[0] == 7);
}

SCENE(host_function_waits_for_the_host) {
    Device data;
    static std::atomic<bool> may_go_on;
    auto hold = [](void *) {
        while (!may_go_on) usleep(1000);
    };
    OK(cudaLaunchHostFunc(0, hold, nullptr));
    for (int i = 0; i < 100; i++) fill_on(0, data, i);
    may_go_on = true;
}

__global__ void answer(volatile int *flags, int *result) {
    while (!flags[0]) continue;
    *result = 42;
    __threadfence_system();
    flags[1] = 1;
}

SCENE(kernel_and_host_poll) {
    Pinned shared, result;
    volatile int *flags = shared;
    flags[0] = flags[1] = 0;
    answer<<<1, 1>>>(flags, result);
    flags[0] = 1;
    while (!flags[1]) std::this_thread::yield();
    EXPECT(result[0] == 42);
}

__global__ void count_up(int *total) { atomicAdd_system(total, 1); }

SCENE(atomics_shared_with_the_host) {
    int *total;
    OK(cudaMallocManaged(&total, sizeof *total));
    *total = 0;
    count_up<<<2, 64>>>(total);
    __atomic_fetch_add(total, 1, __ATOMIC_RELAXED);
    OK(cudaDeviceSynchronize());
    EXPECT(*total == 129);
    OK(cudaFree(total));
}

SCENE(streams_meet_at_a_value) {
    Device data, word;
    Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
    OK(cudaMemset(word, 0, 4));
    OK(cudaDeviceSynchronize());
    OK(cuStreamWaitValue32(second, (CUdeviceptr)word.at, 1, CU_STREAM_WAIT_VALUE_EQ));
    fill_on(second, data, 2);
    fill_on(first, data, 1);
    OK(cuStreamWriteValue32(first, (CUdeviceptr)word.at, 1, 0));
}

// The halves share a page, and the system must be able to reach the one that is not in use.
SCENE(system_call_beside_a_copy) {
    Device data;
    Pinned halves;
    const size_t cut = BYTES / 2 + 4080;
    fill_on(0, data, 1);
    int file = open("/dev/zero", O_RDWR);
    OK(cudaMemcpyAsync(halves, data, cut, cudaMemcpyDeviceToHost));
    EXPECT(read(file, (char *)halves.at + cut, BYTES - cut) == BYTES - cut);
    OK(cudaDeviceSynchronize());
    OK(cudaMemcpyAsync(data, halves + 40, BYTES - 160, cudaMemcpyHostToDevice));
    EXPECT(read(file, halves, 160) == 160);
}

SCENE(system_calls_on_a_small_buffer) {
    Device data;
    int *small, file = open("/dev/zero", O_RDWR), ends[2];
    OK(cudaMallocHost(&small, 64));
    OK(pipe(ends));
    fill_on(0, data, 1);
    OK(cudaMemcpyAsync(small, data, 32, cudaMemcpyDeviceToHost));
    EXPECT(read(file, small + 8, 32) == 32);
    EXPECT(write(ends[1], small + 8, 32) == 32);
    FILE *stream = fdopen(file, "r");
    setbuf(stream, nullptr);
    EXPECT(fread(small + 8, 4, 8, stream) == 8);
    EXPECT(small[0] == 1); // finds: early-read
    OK(cudaFreeHost(small));
}

SCENE(copy_begins_during_a_system_call) {
    Device data;
    int *small, ends[2];
    OK(cudaMallocHost(&small, 64));
    OK(pipe(ends));
    std::thread reader([&] { EXPECT(read(ends[0], small + 8, 4) == 4); });
    usleep(20000);
    fill_on(0, data, 1);
    OK(cudaMemcpyAsync(small, data, 32, cudaMemcpyDeviceToHost));
    EXPECT(write(ends[1], "four", 4) == 4);
    reader.join();
    OK(cudaFreeHost(small));
}

SCENE(result_saved_early) {
    Device data;
    Pinned result;
    FILE *file = tmpfile();
    download(0, result, data);
    EXPECT(fwrite(result, sizeof(int), N, file) == N); // finds: early-read
    host[0] = write(fileno(file), data, BYTES);        // finds: device-pointer
}

__global__ void await(volatile int *flag) {
    while (!*flag) continue;
}

// Longer than a kernel may poll while the host waits for it.
static void dawdle(void *) { usleep(1300000); }

SCENE(slow_host_function_releases_a_kernel) {
    Device flag;
    Stream first, second;
    OK(cudaMemset(flag, 0, 4));
    await<<<1, 1, 0, first>>>(flag);
    OK(cudaLaunchHostFunc(second, dawdle, nullptr));
    OK(cudaMemsetAsync(flag, 1, 4, second));
    OK(cudaDeviceSynchronize());
}

SCENE(slow_thread_releases_a_kernel) {
    Device flag;
    Stream first;
    OK(cudaMemset(flag, 0, 4));
    await<<<1, 1, 0, first>>>(flag);
    std::thread other([&] {
        Stream second;
        dawdle(nullptr);
        OK(cudaMemsetAsync(flag, 1, 4, second));
    });
    OK(cudaStreamSynchronize(first));
    other.join();
}

SCENE(copies_race) {
    Device data;
    Pinned source;
    Stream first, second;
    OK(cudaMemsetAsync(data, 0, BYTES, first));                           // names: stream-race
    OK(cudaMemcpyAsync(data, source, 8, cudaMemcpyHostToDevice, second)); // finds: stream-race
}

SCENE(default_stream_orders_blocking_ones) {
    Device data, other;
    Stream first, second;
    OK(cudaMemsetAsync(data, 0, BYTES, first));
    OK(cudaMemsetAsync(other, 0, BYTES, 0));
    OK(cudaMemsetAsync(data, 1, BYTES, second));
}

SCENE(freed_in_the_wrong_stream) {
    Stream first, second;
    int *data;
    OK(cudaMallocAsync(&data, BYTES, first));
    OK(cudaMemsetAsync(data, 0, BYTES, first)); // names: stream-race
    OK(cudaFreeAsync(data, second));            // finds: stream-race
}

SCENE(more_streams_than_lanes) {
    Device data;
    static Stream streams[300];
    for (int turn = 0; turn < 3; turn++)
        for (int i = 0; i < 300; i++) OK(cudaMemsetAsync(data + i, turn, 4, streams[i]));
}

SCENE(threads_with_their_own_streams) {
    auto work = [] {
        Device data;
        Pinned result;
        for (int i = 0; i < 50; i++) {
            download(cudaStreamPerThread, result, data);
            OK(cudaStreamSynchronize(cudaStreamPerThread));
            EXPECT(result[i] == 7);
            result[i] = 0;
        }
    };
    std::thread threads[] = {std::thread(work), std::thread(work), std::thread(work)};
    for (std::thread &thread : threads) thread.join();
}
