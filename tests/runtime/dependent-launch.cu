// flags: -arch=sm_90
// A grid that may start early still sees what the one before it wrote, once it has waited.
#include "recorded/show.cuh"

__global__ void append(int *digits, int digit) {
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
    *digits = *digits * 10 + digit;
}

int main() {
    int *digits = device_array<int>(1), result;
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t launch = {1, 1, 0, cudaStreamPerThread, &early, 1};
    for (int digit = 1; digit <= 3; digit++)
        SUCCEEDS(cudaLaunchKernelEx(&launch, append, digits, digit));
    SUCCEEDS(cudaMemcpy(&result, digits, sizeof result, cudaMemcpyDeviceToHost));
    CHECK(result == 123);
}
