// Each difference of dialect, where it is hardest to see; and text that only looks like one.
#include "kinds.cuh"
#include <cstdio>

template <typename T> struct Box;
template <typename T> int operator<<(Box<T>, int);
template <typename T> struct Box {
    friend int operator<< <T>(Box, int);
};
template <typename T> int operator<<(Box<T>, int x) { return x + 1; }

template <typename T> __global__ void spaces(T *out) {
    Sum sum = Sum(thrice(same(managed[1]))) + Sum(table[*out]);
    *out = sum.value;
}

__global__ void count(int *out) { atomicAdd(out, 1); }

int *out;
void show(const char *title) {
    cudaDeviceSynchronize();
    printf("%s %d\n", title, *out);
    *out = 0;
}

int main() {
    cudaMallocManaged(&out, sizeof *out);
    *out = 0;
    LAUNCH(shared_objects<int>, out);
    show("shared");
    dynamic_struct<Cell<int>><<<1, 1, sizeof(Cell<int>)>>>(out);
    show("dynamic");
    launch_template(out);
    show("registers");
    struct Launcher {
        void operator()() { CONFIGURE(count, {1, 2}, {2, 1, 1})(out); }
    };
    Launcher()();
    show("shape");
    count << < 8 >> 1, // here's >> > in a comment
        2 >> > (out);
    show("lines");
    managed[1] += either();
    const int values[2] = {1000, 2000};
    fill_table(values);
    spaces<<<1, 1>>>(out);
    show("spaces");
    printf("k << <1, {2}>> > __device__ __shared__ %%laneid %s %d %d\n", R"x(" << <1 >> > )x",
           Box<int>() << 1, 1'000 << 1);
}
