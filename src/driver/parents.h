// Which of the program's kernels are parents: those that use the device runtime. The compiler marks
// each with a variable in its module.
#ifndef HEDDLE_DRIVER_PARENTS_H
#define HEDDLE_DRIVER_PARENTS_H

#include <cuda.h>
#include <stdbool.h>

// cuModuleGetFunction, which also notes whether the kernel is a parent.
CUresult parents_find_kernel(CUfunction *function, CUmodule module, const char *name);
bool program_has_parents(void);
// The kernel's module if it is a parent, or else NULL.
CUmodule parent_module(CUfunction function);

#endif
