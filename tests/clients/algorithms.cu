// Thrust's algorithms, and through them CUB's device primitives, judged by the C++ library's.
#include <algorithm>
#include <numeric>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <vector>

#include "expect.h"

static std::vector<int> on_host(const thrust::device_vector<int> &items) {
    std::vector<int> copy(items.size());
    thrust::copy(items.begin(), items.end(), copy.begin());
    return copy;
}

// Within a kernel, the device's policy runs in the calling thread.
__global__ void add_up(const int *items, int count, int *sum) {
    *sum = thrust::reduce(thrust::device, items, items + count);
}

int main() {
    // Many tiles, so that blocks look back at each other, and a last one that is not full.
    std::vector<int> items(100003), wanted(items.size());
    for (size_t i = 0; i < items.size(); i++) items[i] = i * 2654435761u % 20011 - 10000;
    thrust::device_vector<int> in(items), out(items.size());

    auto square = [] __host__ __device__(int item) { return (long)item * item; };
    EXPECT(thrust::transform_reduce(in.begin(), in.end(), square, 0L, thrust::plus<long>()) ==
           std::inner_product(items.begin(), items.end(), items.begin(), 0L));

    thrust::inclusive_scan(in.begin(), in.end(), out.begin());
    std::partial_sum(items.begin(), items.end(), wanted.begin());
    EXPECT(on_host(out) == wanted);

    add_up<<<1, 1>>>(in.data().get(), 1000, out.data().get());
    EXPECT(out[0] == wanted[999]);

    thrust::sort(in.begin(), in.end());
    std::sort(items.begin(), items.end());
    EXPECT(on_host(in) == items);
    return conclude();
}
