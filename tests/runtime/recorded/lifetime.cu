// Calls from the constructors and destructors of static objects.
#include "show.cuh"

__device__ int counter = 40;
__global__ void count() { counter++; }

static void count_and_print(const char *when) {
    int value = 0;
    count<<<1, 1>>>();
    MUST(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    printf("%s: %d\n", when, value);
}

struct Owner {
    int *memory;
    Owner() : memory(device_array<int>(1)) { count_and_print("constructor"); }
    ~Owner() {
        count_and_print("destructor");
        SHOW(cudaFree(memory));
    }
};

static Owner owner;

int main() { count_and_print("main"); }
