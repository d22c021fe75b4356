// The launch interface of CUDA 3, which keeps the shape and the arguments in the function.
#include "cpu/module/module.h"

#include <string.h>

static CUresult find_state(CUfunction *function) {
    TRY(function_resolve(function));
    if (!(*function)->legacy) REQUIRE_MEMORY((*function)->legacy = calloc(1, sizeof(LegacyLaunch)));
    return CUDA_SUCCESS;
}

#define ENTER_LEGACY(function)                                                                     \
    ENTER();                                                                                       \
    TRY(find_state(&(function)))

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
    ENTER_LEGACY(function);
    REQUIRE(x > 0 && y > 0 && z > 0);
    memcpy(function->legacy->block, (uint32_t[]){x, y, z}, sizeof function->legacy->block);
    return CUDA_SUCCESS;
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned size) {
    ENTER_LEGACY(function);
    function->legacy->shared_size = size;
    return CUDA_SUCCESS;
}

CUresult cuParamSetSize(CUfunction function, unsigned size) {
    ENTER_LEGACY(function);
    REQUIRE(size <= sizeof function->legacy->parameters);
    function->legacy->parameter_size = size;
    return CUDA_SUCCESS;
}

CUresult cuParamSetv(CUfunction function, int offset, void *bytes, unsigned size) {
    ENTER_LEGACY(function);
    REQUIRE(bytes && offset >= 0 && (size_t)offset + size <= sizeof function->legacy->parameters);
    memcpy(function->legacy->parameters + offset, bytes, size);
    return CUDA_SUCCESS;
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
    return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
    return cuParamSetv(function, offset, &value, sizeof value);
}

// A module's texture references are always at its kernels' disposal.
CUresult cuParamSetTexRef(CUfunction function, int unit, CUtexref reference) {
    ENTER_FUNCTION(function);
    REQUIRE(unit == CU_PARAM_TR_DEFAULT && reference);
    return CUDA_SUCCESS;
}

static CUresult read_state(CUfunction function, LegacyLaunch *state) {
    ENTER_LEGACY(function);
    *state = *function->legacy;
    return CUDA_SUCCESS;
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
    LegacyLaunch state;
    TRY(read_state(function, &state));
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, state.parameters, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &state.parameter_size, CU_LAUNCH_PARAM_END};
    return cuLaunchKernel(function, width, height, 1, state.block[0], state.block[1],
                          state.block[2], state.shared_size, stream, NULL, extra);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
    return cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cuLaunch(CUfunction function) { return cuLaunchGrid(function, 1, 1); }
