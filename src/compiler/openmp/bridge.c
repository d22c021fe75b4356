// Clang compiles the OpenMP directives of a .cu file into calls to LLVM's runtime, and GCC those of
// the program's other files into calls to libgomp. Two runtimes in one process disagree about
// thread numbers and teams, so this file answers Clang's calls with libgomp's.
//
// It is an archive member behind -lcudart, so only programs that use OpenMP get it. A construct
// that it lacks, such as taskloop, is an undefined __kmpc_ symbol at the link.
// NOLINTBEGIN(misc-unused-parameters): Clang fixes the signatures.
#include "compiler/openmp/interface.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// The loop that a thread is taking chunks from.
typedef struct Loop {
    bool is_ordered, has_first_chunk, is_empty;
    long first, end, last_iteration;
} Loop;

// Clang's calls carry no context. A region puts aside the loop that it is nested in.
static _Thread_local Loop loop;
static _Thread_local unsigned next_team_size;

typedef struct Outer {
    Loop loop;
    struct Outer *next;
} Outer;
static _Thread_local Outer *outer;

// A directive has no way to report an error.
static _Noreturn void give_up(const char *reason) {
    fprintf(stderr, "heddle: OpenMP: %s\n", reason);
    abort();
}

static void *allocate(size_t size) {
    enum { ALIGNMENT = 64 };
    void *memory;
    if (posix_memalign(&memory, ALIGNMENT, size)) give_up("out of memory");
    return memory;
}

// Parallel regions

enum { MOST_CAPTURES = 256 };

typedef struct Region {
    void (*body)(int32_t *thread, int32_t *bound_thread, ...);
    void *captures[MOST_CAPTURES];
} Region;

#define FOUR(array, i) array[i], array[(i) + 1], array[(i) + 2], array[(i) + 3]
#define SIXTEEN(array, i)                                                                          \
    FOUR(array, i), FOUR(array, (i) + 4), FOUR(array, (i) + 8), FOUR(array, (i) + 12)
#define SIXTY_FOUR(array, i)                                                                       \
    SIXTEEN(array, i), SIXTEEN(array, (i) + 16), SIXTEEN(array, (i) + 32), SIXTEEN(array, (i) + 48)

// The body takes one word for each capture, and ignores the rest.
static void enter_region(void *data) {
    const Region *region = data;
    Loop around = loop;
    int32_t thread = 0;
    region->body(&thread, &thread, SIXTY_FOUR(region->captures, 0),
                 SIXTY_FOUR(region->captures, 64), SIXTY_FOUR(region->captures, 128),
                 SIXTY_FOUR(region->captures, 192));
    loop = around;
}

void __kmpc_fork_call(void *place, int32_t count, void (*body)(int32_t *, int32_t *, ...), ...) {
    if (count > MOST_CAPTURES) give_up("a parallel region uses more than 256 outer variables");
    Region region = {.body = body};
    va_list captures;
    va_start(captures, body);
    for (int32_t i = 0; i < count; i++) region.captures[i] = va_arg(captures, void *);
    va_end(captures);
    unsigned size = next_team_size;
    next_team_size = 0;
    GOMP_parallel(enter_region, &region, size, 0);
}

void __kmpc_serialized_parallel(CALLER) {
    Outer *saved = allocate(sizeof *saved);
    *saved = (Outer){loop, outer};
    outer = saved;
    next_team_size = 0;
    GOMP_parallel_start(NULL, NULL, 1);
}

void __kmpc_end_serialized_parallel(CALLER) {
    GOMP_parallel_end();
    Outer *saved = outer;
    loop = saved->loop;
    outer = saved->next;
    free(saved);
}

// Clang only hands this number back to us.
int32_t __kmpc_global_thread_num(void *place) { return 0; }
void __kmpc_push_num_threads(CALLER, int32_t count) { next_team_size = (unsigned)count; }
void __kmpc_push_proc_bind(CALLER, int32_t policy) {}

// Loops. Clang counts their iterations from zero in steps of one, and bounds include both ends.

enum {
    SCHEDULE_STATIC_CHUNKED = 33,
    SCHEDULE_STATIC,
    SCHEDULE_DYNAMIC,
    SCHEDULE_GUIDED,
    SCHEDULE_RUNTIME,
    SCHEDULE_ORDERED_OFFSET = 32,
    SCHEDULE_MASK = 0xff,
};

typedef struct Share {
    int64_t lower, upper, stride;
    bool has_last;
} Share;

static Share share_statically(int32_t schedule, int64_t upper, int64_t chunk) {
    int64_t count = upper + 1, threads = omp_get_num_threads(), me = omp_get_thread_num();
    if ((schedule & SCHEDULE_MASK) != SCHEDULE_STATIC) {
        if (chunk < 1) chunk = 1;
        if (chunk > count) chunk = count;
        int64_t lower = me * chunk < count ? me * chunk : count;
        return (Share){lower, lower + chunk - 1, chunk * threads, me == upper / chunk % threads};
    }
    int64_t size = count / threads + (me < count % threads);
    int64_t lower = me * (count / threads) + (me < count % threads ? me : count % threads);
    return (Share){lower, lower + size - 1, count, size && lower + size == count};
}

static void start_loop(int32_t schedule, long upper, long chunk) {
    schedule &= SCHEDULE_MASK;
    loop = (Loop){.is_ordered = schedule > SCHEDULE_STATIC_CHUNKED + SCHEDULE_ORDERED_OFFSET - 1,
                  .has_first_chunk = true,
                  .last_iteration = upper};
    if (loop.is_ordered) schedule -= SCHEDULE_ORDERED_OFFSET;
    if (schedule == SCHEDULE_RUNTIME) {
        loop.is_empty =
            !(loop.is_ordered ? GOMP_loop_ordered_runtime_start
                              : GOMP_loop_runtime_start)(0, upper + 1, 1, &loop.first, &loop.end);
        return;
    }
    GompLoopStart *start =
        loop.is_ordered ? GOMP_loop_ordered_guided_start : GOMP_loop_guided_start;
    if (schedule == SCHEDULE_DYNAMIC)
        start = loop.is_ordered ? GOMP_loop_ordered_dynamic_start : GOMP_loop_dynamic_start;
    else if (schedule <= SCHEDULE_STATIC)
        start = loop.is_ordered ? GOMP_loop_ordered_static_start : GOMP_loop_static_start;
    loop.is_empty =
        !start(0, upper + 1, 1, schedule == SCHEDULE_STATIC ? 0 : chunk, &loop.first, &loop.end);
}

static bool next_chunk(void) {
    if (!loop.has_first_chunk)
        loop.is_empty = !(loop.is_ordered ? GOMP_loop_ordered_runtime_next
                                          : GOMP_loop_runtime_next)(&loop.first, &loop.end);
    loop.has_first_chunk = false;
    if (loop.is_empty) GOMP_loop_end_nowait();
    return !loop.is_empty;
}

#define DEFINE_LOOPS(suffix, Index, Step)                                                          \
    void __kmpc_for_static_init_##suffix(CALLER, int32_t schedule, int32_t *has_last,              \
                                         Index *lower, Index *upper, Step *stride, Step step,      \
                                         Step chunk) {                                             \
        Share share = share_statically(schedule, (int64_t)*upper, chunk);                          \
        *has_last = share.has_last;                                                                \
        *lower = (Index)share.lower;                                                               \
        *upper = (Index)share.upper;                                                               \
        *stride = (Step)share.stride;                                                              \
    }                                                                                              \
    void __kmpc_dispatch_init_##suffix(CALLER, int32_t schedule, Index lower, Index upper,         \
                                       Step step, Step chunk) {                                    \
        start_loop(schedule, (long)upper, chunk);                                                  \
    }                                                                                              \
    int32_t __kmpc_dispatch_next_##suffix(CALLER, int32_t *has_last, Index *lower, Index *upper,   \
                                          Step *stride) {                                          \
        if (!next_chunk()) return false;                                                           \
        *has_last = loop.end > loop.last_iteration;                                                \
        *lower = (Index)loop.first;                                                                \
        *upper = (Index)(loop.end - 1);                                                            \
        *stride = 1;                                                                               \
        return true;                                                                               \
    }                                                                                              \
    void __kmpc_dispatch_fini_##suffix(CALLER) {}

DEFINE_LOOPS(4, int32_t, int32_t)
DEFINE_LOOPS(4u, uint32_t, int32_t)
DEFINE_LOOPS(8, int64_t, int64_t)
DEFINE_LOOPS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(CALLER) {}
void __kmpc_dispatch_deinit(CALLER) {}

// Synchronisation

void __kmpc_barrier(CALLER) { GOMP_barrier(); }
void __kmpc_flush(void *place) { atomic_thread_fence(memory_order_seq_cst); }
// The two compilers name their locks differently, so a critical section in a .cu file does not
// exclude one that GCC compiled.
void __kmpc_critical(CALLER, void **name) { GOMP_critical_name_start(name); }
void __kmpc_critical_with_hint(CALLER, void **name, uint32_t hint) {
    GOMP_critical_name_start(name);
}
void __kmpc_end_critical(CALLER, void **name) { GOMP_critical_name_end(name); }
void __kmpc_ordered(CALLER) { GOMP_ordered_start(); }
void __kmpc_end_ordered(CALLER) { GOMP_ordered_end(); }
int32_t __kmpc_master(CALLER) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(CALLER) {}
int32_t __kmpc_single(CALLER) { return GOMP_single_start(); }
void __kmpc_end_single(CALLER) {}

void __kmpc_copyprivate(CALLER, size_t size, void *data, void (*copy)(void *to, void *from),
                        int32_t is_source) {
    // libgomp picks the thread that publishes, so that one publishes a place for the real source.
    void *volatile place_of_source = NULL;
    void *volatile *shared = GOMP_single_copy_start();
    if (!shared) GOMP_single_copy_end((void *)(shared = &place_of_source));
    if (is_source) *shared = data;
    GOMP_barrier();
    if (!is_source) copy(data, *shared);
    GOMP_barrier();
}

// The answer 1 has each thread add its own part to the shared result, here under a lock.
int32_t __kmpc_reduce_nowait(CALLER, int32_t count, size_t size, void *data, void *combine,
                             void **lock) {
    GOMP_critical_name_start(lock);
    return 1;
}

int32_t __kmpc_reduce(CALLER, int32_t count, size_t size, void *data, void *combine, void **lock) {
    return __kmpc_reduce_nowait(place, thread, count, size, data, combine, lock);
}

void __kmpc_end_reduce_nowait(CALLER, void **lock) { GOMP_critical_name_end(lock); }

void __kmpc_end_reduce(CALLER, void **lock) {
    GOMP_critical_name_end(lock);
    GOMP_barrier();
}

// Tasks

// Clang and libgomp have the same bit for `final`.
enum { TASK_IS_FINAL = 2, TASK_HAS_DESTRUCTORS = 8 };

// Lies just before the task. An untied task queues itself again at each of its scheduling points.
typedef struct TaskHeader {
    _Alignas(64) atomic_int pending_runs;
    int32_t flags;
} TaskHeader;

static TaskHeader *header_of(Task *task) { return (TaskHeader *)task - 1; }

Task *__kmpc_omp_task_alloc(CALLER, int32_t flags, size_t size, size_t shared_size,
                            TaskBody *body) {
    size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    TaskHeader *header = allocate(sizeof *header + size + shared_size);
    *header = (TaskHeader){.flags = flags};
    Task *task = (Task *)(header + 1);
    *task = (Task){.shared = (char *)task + size, .body = body};
    return task;
}

static void finish_run(Task *task) {
    if (atomic_fetch_sub(&header_of(task)->pending_runs, 1) > 1) return;
    if (header_of(task)->flags & TASK_HAS_DESTRUCTORS) task->destroy(0, task);
    free(header_of(task));
}

static void run_task(void *data) {
    Task *task = *(Task **)data;
    task->body(0, task);
    finish_run(task);
}

static int32_t queue_task(Task *task, bool may_wait) {
    // Its next part must not become a child of the part before, or taskwait would miss it.
    if (atomic_fetch_add(&header_of(task)->pending_runs, 1))
        run_task((void *)&task);
    else
        GOMP_task(run_task, (void *)&task, NULL, sizeof task, _Alignof(Task *), may_wait,
                  header_of(task)->flags & TASK_IS_FINAL, NULL, 0, NULL);
    return 0;
}

int32_t __kmpc_omp_task(CALLER, Task *task) { return queue_task(task, true); }

// Running each at once, in the order of their creation, meets all their dependences.
int32_t __kmpc_omp_task_with_deps(CALLER, Task *task, ...) { return queue_task(task, false); }
void __kmpc_omp_taskwait_deps_51(CALLER, ...) {}

void __kmpc_omp_task_begin_if0(CALLER, Task *task) {
    atomic_fetch_add(&header_of(task)->pending_runs, 1);
}
void __kmpc_omp_task_complete_if0(CALLER, Task *task) { finish_run(task); }
void __kmpc_taskgroup(CALLER) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(CALLER) { GOMP_taskgroup_end(); }

int32_t __kmpc_omp_taskwait(CALLER) {
    GOMP_taskwait();
    return 0;
}

int32_t __kmpc_omp_taskyield(CALLER, int32_t part) {
    GOMP_taskyield();
    return 0;
}
// NOLINTEND(misc-unused-parameters)
