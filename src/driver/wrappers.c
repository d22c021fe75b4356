// The calls that can start a parent. No driver knows Heddle's device runtime, so these serve it.
#include "base/arena.h"
#include "base/text.h"
#include "driver/family.h"
#include "driver/forward.h"
#include "driver/parents.h"
#include "driver/stages.h"
#include "driver/twins.h"

typedef struct Launch {
    const CUlaunchConfig *config;
    CUfunction function;
    void **arguments, **extra;
} Launch;

static CUresult start(const void *data) {
    const Launch *launch = data;
    return DIRECT(cuLaunchKernelEx, launch->config, launch->function, launch->arguments,
                  launch->extra);
}

static CUresult launch_configured(const CUlaunchConfig *config, CUfunction function,
                                  void **arguments, void **extra) {
    Launch launch = {config, function, arguments, extra};
    CUmodule module = config ? parent_module(function) : NULL;
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (module) TRY(cuStreamIsCapturing(config->hStream, &capture));
    return module && !capture ? family_run(module, config->hStream, start, &launch)
                              : start(&launch);
}

static CUstream or_per_thread(CUstream stream) { return stream ? stream : CU_STREAM_PER_THREAD; }

static CUresult launch_configured_per_thread(const CUlaunchConfig *config, CUfunction function,
                                             void **arguments, void **extra) {
    if (!config) return CUDA_ERROR_INVALID_VALUE;
    CUlaunchConfig own = *config;
    own.hStream = or_per_thread(own.hStream);
    return launch_configured(&own, function, arguments, extra);
}

#define SHAPE_PARAMETERS                                                                           \
    unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, unsigned block_y,         \
        unsigned block_z, unsigned shared_size
#define SHAPE grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_size

static CUresult launch_plain(CUfunction function, SHAPE_PARAMETERS, CUstream stream,
                             void **arguments, void **extra) {
    if (!program_has_parents())
        return DIRECT(cuLaunchKernel, function, SHAPE, stream, arguments, extra);
    return launch_configured(&(CUlaunchConfig){SHAPE, .hStream = stream}, function, arguments,
                             extra);
}

static CUresult launch_plain_per_thread(CUfunction function, SHAPE_PARAMETERS, CUstream stream,
                                        void **arguments, void **extra) {
    return launch_plain(function, SHAPE, or_per_thread(stream), arguments, extra);
}

static CUresult instantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
    TRY(DIRECT(cuGraphInstantiateWithFlags, executable, graph, flags));
    return stages_adopt(executable, graph);
}

static CUresult instantiate_with_log(CUgraphExec *executable, CUgraph graph, CUgraphNode *failed,
                                     char *log, size_t log_size) {
    TRY(DIRECT(cuGraphInstantiate_v2, executable, graph, failed, log, log_size));
    return stages_adopt(executable, graph);
}

#define INSTANTIATE_WITH_PARAMETERS(wrapper, name)                                                 \
    static CUresult wrapper(CUgraphExec *executable, CUgraph graph,                                \
                            CUDA_GRAPH_INSTANTIATE_PARAMS *parameters) {                           \
        TRY(DIRECT(name, executable, graph, parameters));                                          \
        CUresult result = stages_adopt(executable, graph);                                         \
        if (result) parameters->result_out = CUDA_GRAPH_INSTANTIATE_ERROR;                         \
        return result;                                                                             \
    }
INSTANTIATE_WITH_PARAMETERS(instantiate_with_parameters, cuGraphInstantiateWithParams)
INSTANTIATE_WITH_PARAMETERS(instantiate_per_thread, cuGraphInstantiateWithParams_ptsz)

static CUresult launch_graph(CUgraphExec executable, CUstream stream) {
    TRY(DIRECT(cuGraphLaunch, executable, stream));
    return stages_launch(executable, stream);
}

static CUresult launch_graph_per_thread(CUgraphExec executable, CUstream stream) {
    return launch_graph(executable, or_per_thread(stream));
}

static CUresult destroy_graph(CUgraphExec executable) {
    stages_forget(executable);
    return DIRECT(cuGraphExecDestroy, executable);
}

// The conditional makes the compiler compare the two types.
#define WRAP(name, wrapper) {#name, true ? (wrapper) : (name)}

void *wrapper_of(const char *name) {
    static const struct {
        const char *name;
        void *wrapper;
    } wrappers[] = {
        WRAP(cuModuleGetFunction, parents_find_kernel),
        WRAP(cuLaunchKernel, launch_plain),
        WRAP(cuLaunchKernel_ptsz, launch_plain_per_thread),
        WRAP(cuLaunchKernelEx, launch_configured),
        WRAP(cuLaunchKernelEx_ptsz, launch_configured_per_thread),
        WRAP(cuGraphInstantiateWithFlags, instantiate),
        WRAP(cuGraphInstantiate_v2, instantiate_with_log),
        WRAP(cuGraphInstantiateWithParams, instantiate_with_parameters),
        WRAP(cuGraphInstantiateWithParams_ptsz, instantiate_per_thread),
        WRAP(cuGraphLaunch, launch_graph),
        WRAP(cuGraphLaunch_ptsz, launch_graph_per_thread),
        WRAP(cuGraphExecDestroy, destroy_graph),
    };
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (string_equals(wrappers[i].name, name)) return wrappers[i].wrapper;
    return NULL;
}
