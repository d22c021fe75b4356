// A workload is a kernel's launch with its data, and the same job as a plain OpenMP loop, which is
// both a peer and the judge of everyone's results.
#ifndef HEDDLE_BENCH_WORKLOAD_H
#define HEDDLE_BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_ARGUMENTS = 8 };

typedef enum Element { BYTE, INT, FLOAT, DOUBLE } Element;

typedef union Value {
    void *pointer;
    int integer;
    float real;
} Value;

// A scalar if `size` is 0, and otherwise a buffer whose first contents are at value.pointer.
typedef struct Argument {
    Value value;
    size_t size;
    Element element;
    bool is_output;
    void *expected;
} Argument;

typedef struct Shape {
    unsigned x, y, z;
} Shape;

typedef struct Workload {
    const char *name;
    Shape grid, block;
    Argument arguments[MAX_ARGUMENTS];
    int argument_count;
    // Takes the kernel's arguments.
    void (*plain)(const Value *arguments);
    // The least work of any solution, in single-precision operations; 0 if there is no clear count.
    double operations;
    // The error allowed, relative to the largest result, and the share of results that may exceed
    // it.
    double tolerance, outliers;
    // Of outputs that are read as well as written.
    size_t updated_bytes;
    uint64_t random_state;
} Workload;

// `scale` multiplies the size of the grid.
#define WORKLOAD(name) void describe_##name(Workload *workload, int scale);
#include "workloads.def"

// Returns false if there is no such workload.
bool workload_create(Workload *workload, const char *name, int scale);
void workload_destroy(Workload *workload);
// The bytes that any solution must read or write.
double workload_traffic(const Workload *workload);
// Returns false, with a message, if `found` is not the expected contents of an output.
bool workload_check(const Workload *workload, int argument, const void *found, char *message,
                    size_t message_size);

// For descriptions. The add_ functions each append an argument.
void *add_input(Workload *workload, Element element, size_t count, double low, double high);
void add_output(Workload *workload, Element element, size_t count);
void add_integer(Workload *workload, int integer);
void add_real(Workload *workload, float real);
// Launches enough blocks of this shape to cover the threads.
void cover(Workload *workload, Shape threads, Shape block);
// The same for `count` threads in a line, in blocks of THREADS.
void cover_line(Workload *workload, int count);

// Ends the program if there is no memory.
void *allocate(size_t size);

#endif
