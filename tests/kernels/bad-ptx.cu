// PTX that cannot be loaded.
#include "cases.h"

#include <cuda.h>

CASE(unknown_instruction_is_named_with_its_line) {
    const char *ptx = ".version 7.0\n"
                      ".target sm_80\n"
                      ".address_size 64\n"
                      ".visible .entry kernel() {\n"
                      "    .reg .b32 %r<2>;\n"
                      "    mov.u32 %r0, 1;\n"
                      "    frobnicate.u32 %r1, %r0;\n"
                      "    ret;\n"
                      "}\n";
    char log[1000] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    CUmodule module = nullptr;
    EXPECT(cudaFree(nullptr), cudaSuccess);
    EXPECT(cuModuleLoadDataEx(&module, ptx, 2, options, values), CUDA_ERROR_INVALID_PTX);
    puts(log);
    EXPECT(strstr(log, "frobnicate") != nullptr, true);
    EXPECT(strstr(log, "line 7") || strstr(log, ":7:"), true);
}
