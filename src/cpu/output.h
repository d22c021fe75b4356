// Text that kernels have printed and the host has yet to write. Needs no lock of its own.
#ifndef HEDDLE_CPU_OUTPUT_H
#define HEDDLE_CPU_OUTPUT_H

#include "base/text.h"

#include <stdio.h>

// Zero is empty.
typedef struct Output {
    char *bytes;
    size_t length, capacity;
} Output;

// Text for which there is no memory is dropped, as a GPU drops what its buffer cannot hold.
void output_add(Output *output, const char *bytes, size_t length);
void output_format(Output *output, const char *format, ...) PRINTF_LIKE(2);
// Leaves the output empty.
void output_write(Output *output, FILE *file);

#endif
