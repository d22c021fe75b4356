// Programs include this name. What it once declared now comes with the runtime.
#include <cuda_runtime.h>
