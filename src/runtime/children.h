// The host's half of launches from device code; see heddle/runtime/launch_queue.h.
#ifndef HEDDLE_RUNTIME_CHILDREN_H
#define HEDDLE_RUNTIME_CHILDREN_H

#include "runtime/registry.h"

// Fills in the kernel of that name, and whether it is a parent.
cudaError_t kernel_find(CUmodule module, const char *name, Kernel *kernel);

// Starts the kernel alone. `extra` is cuLaunchKernel's.
CUresult kernel_start(CUfunction function, const cudaLaunchConfig_t *launch, void **arguments,
                      void **extra);

// Starts a parent and all its descendants, and waits for them.
cudaError_t children_launch(Kernel parent, const cudaLaunchConfig_t *launch, void **arguments,
                            void **extra);

// For a parent that would have to run inside a graph.
cudaError_t children_refuse_graph(void);

#endif
