// flags: -lcublas
// The interface without handles, with NVTX ranges around it.
#include "operands.cuh"

#include <cublas.h>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>

#define SHOW(output, ...) ((__VA_ARGS__), REPORT(#__VA_ARGS__, cublasGetError(), output, 9))

int main() {
    nvtxEventAttributes_t event = {NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE};
    event.messageType = NVTX_MESSAGE_TYPE_ASCII;
    event.message.ascii = "all";
    nvtxRangeId_t range = nvtxRangeStartEx(&event);
    nvtxNameCudaStreamA(nullptr, "default");
    STATUS(event.size);
    STATUS(nvtxRangePush("products"));

    STATUS(cublasInit());
    Array<float> a(1), b(2), c(3);
    Array<double> x(4), y(5);
    SHOW(c, cublasSgemm('n', 'T', 5, 4, 3, 2, a, 8, b, 7, -1, c, 6));
    SHOW(c, cublasSgemm('x', 'T', 5, 4, 3, 2, a, 8, b, 7, -1, c, 6));
    SHOW(c, cublasSgemv('t', 5, 4, 2, a, 8, b, 1, -1, c, 1));
    SHOW(c, cublasSsyrk('u', 'n', 5, 3, 2, a, 8, 1, c, 6));
    SHOW(b, cublasStrsm('r', 'l', 'n', 'u', 4, 3, 2, a, 8, b, 7));
    SHOW(y, cublasDaxpy(9, 3, x, 1, y, 2));
    STATUS(cublasDdot(9, x, 1, y, 1));
    STATUS(cublasIsamax(9, a, 1));
    void *memory;
    STATUS(cublasAlloc(4, 4, &memory));
    STATUS(cublasFree(memory));
    STATUS(cublasShutdown());

    STATUS(nvtxRangePop());
    nvtxRangeEnd(range);
}
