// The twins that cuda.h names under CUDA_API_PER_THREAD_DEFAULT_STREAM. Each makes its function's
// call while the null stream stands for the thread's own.
#include "cpu/per_thread.h"

static _Thread_local bool is_in_twin;

CUstream null_stream(void) { return is_in_twin ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY; }

#define TWIN(twin, name, parameters, arguments)                                                    \
    CUresult twin parameters {                                                                     \
        is_in_twin = true;                                                                         \
        CUresult twin_result = name arguments;                                                     \
        is_in_twin = false;                                                                        \
        return twin_result;                                                                        \
    }
#include "driver/twins.def"
