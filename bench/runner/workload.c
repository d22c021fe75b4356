#include "workload.h"

#include "../kernels/shapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const size_t element_sizes[] = {[BYTE] = 1, [INT] = 4, [FLOAT] = 4, [DOUBLE] = 8};

void *allocate(size_t size) {
    void *memory = NULL;
    if (posix_memalign(&memory, 64, size)) {
        fprintf(stderr, "no memory for %zu bytes\n", size);
        exit(1);
    }
    return memory;
}

static double read_element(Element element, const void *data, size_t index) {
    switch (element) {
    case BYTE: return ((const uint8_t *)data)[index];
    case INT: return ((const int *)data)[index];
    case FLOAT: return ((const float *)data)[index];
    default: return ((const double *)data)[index];
    }
}

static void write_element(Element element, void *data, size_t index, double value) {
    switch (element) {
    case BYTE: ((uint8_t *)data)[index] = (uint8_t)value; break;
    case INT: ((int *)data)[index] = (int)value; break;
    case FLOAT: ((float *)data)[index] = (float)value; break;
    default: ((double *)data)[index] = value;
    }
}

static Argument *add_buffer(Workload *workload, Element element, size_t count) {
    Argument *argument = &workload->arguments[workload->argument_count++];
    argument->element = element;
    argument->size = count * element_sizes[element];
    argument->value.pointer = allocate(argument->size);
    return argument;
}

void *add_input(Workload *workload, Element element, size_t count, double low, double high) {
    void *data = add_buffer(workload, element, count)->value.pointer;
    uint64_t state = workload->random_state;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        write_element(element, data, i, low + (high - low) * 0x1p-32 * (uint32_t)(state >> 32));
    }
    workload->random_state = state;
    return data;
}

void add_output(Workload *workload, Element element, size_t count) {
    Argument *argument = add_buffer(workload, element, count);
    argument->is_output = true;
    memset(argument->value.pointer, 0, argument->size);
}

void add_integer(Workload *workload, int integer) {
    workload->arguments[workload->argument_count++].value.integer = integer;
}

void add_real(Workload *workload, float real) {
    workload->arguments[workload->argument_count++].value.real = real;
}

void cover(Workload *workload, Shape threads, Shape block) {
    workload->block = block;
    workload->grid =
        (Shape){(threads.x + block.x - 1) / block.x, (threads.y + block.y - 1) / block.y,
                (threads.z + block.z - 1) / block.z};
}

void cover_line(Workload *workload, int count) {
    cover(workload, (Shape){count, 1, 1}, (Shape){THREADS, 1, 1});
}

static void compute_expected(Workload *workload) {
    Value values[MAX_ARGUMENTS];
    for (int i = 0; i < workload->argument_count; i++) {
        Argument *argument = &workload->arguments[i];
        values[i] = argument->value;
        if (!argument->is_output) continue;
        argument->expected = memcpy(allocate(argument->size), values[i].pointer, argument->size);
        values[i].pointer = argument->expected;
    }
    workload->plain(values);
}

bool workload_create(Workload *workload, const char *name, int scale) {
    static const struct {
        const char *name;
        void (*describe)(Workload *workload, int scale);
    } known[] = {
#define WORKLOAD(name) {#name, describe_##name},
#include "workloads.def"
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(name, known[i].name) != 0) continue;
        *workload = (Workload){.name = known[i].name};
        known[i].describe(workload, scale);
        compute_expected(workload);
        return true;
    }
    return false;
}

void workload_destroy(Workload *workload) {
    for (int i = 0; i < workload->argument_count; i++) {
        if (workload->arguments[i].size) free(workload->arguments[i].value.pointer);
        free(workload->arguments[i].expected);
    }
    *workload = (Workload){0};
}

double workload_traffic(const Workload *workload) {
    double bytes = workload->updated_bytes;
    for (int i = 0; i < workload->argument_count; i++) bytes += workload->arguments[i].size;
    return bytes;
}

bool workload_check(const Workload *workload, int argument, const void *found, char *message,
                    size_t message_size) {
    const Argument *output = &workload->arguments[argument];
    size_t count = output->size / element_sizes[output->element], wrong = 0, first = 0;
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        double size = fabs(read_element(output->element, output->expected, i));
        if (size > largest) largest = size;
    }
    for (size_t i = 0; i < count; i++) {
        double error = read_element(output->element, found, i) -
                       read_element(output->element, output->expected, i);
        if (!(fabs(error) <= workload->tolerance * largest) && wrong++ == 0) first = i;
    }
    if (wrong <= workload->outliers * count) return true;
    snprintf(message, message_size, "%zu of %zu results are wrong; number %zu is %.9g, not %.9g",
             wrong, count, first, read_element(output->element, found, first),
             read_element(output->element, output->expected, first));
    return false;
}
