// The names and texts of the driver API's results. Both are NULL for a value that is none.
#ifndef HEDDLE_DRIVER_RESULTS_H
#define HEDDLE_DRIVER_RESULTS_H

#include <cuda.h>

const char *result_name(CUresult result);
const char *result_text(CUresult result);

// Answers as cuGetErrorName and cuGetErrorString do.
CUresult result_give_string(const char **place, const char *string);

#endif
