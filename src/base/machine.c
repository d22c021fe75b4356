#include "base/machine.h"

#include "base/system_file.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

#if defined __x86_64__
#include <cpuid.h>
#include <xmmintrin.h>

void processor_name(char name[PROCESSOR_NAME_SIZE]) {
    const unsigned first_leaf = 0x80000002;
    unsigned words[13] = {0};
    for (unsigned i = 0, *at = words; i < 3; i++, at += 4)
        __get_cpuid(first_leaf + i, at, at + 1, at + 2, at + 3);
    const char *start = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(start);
    while (length && start[length - 1] == ' ') length--;
    snprintf(name, PROCESSOR_NAME_SIZE, "%.*s", length, start);
}

void digest_add_processor(Digest *digest) {
    static const unsigned leaves[][2] = {{1, 0}, {7, 0}, {7, 1}, {0xd, 0}, {0x80000001, 0}};
    for (size_t i = 0; i < sizeof leaves / sizeof *leaves; i++) {
        unsigned words[4] = {0};
        __get_cpuid_count(leaves[i][0], leaves[i][1], words, words + 1, words + 2, words + 3);
        if (leaves[i][0] == 1) words[1] = 0; // holds the number of the core that asks
        digest_add(digest, words, sizeof words);
    }
}

uint64_t float_mode_reset(void) {
    unsigned mode = _mm_getcsr();
    _mm_setcsr(_MM_MASK_MASK);
    return mode;
}

void float_mode_restore(uint64_t mode) { _mm_setcsr((unsigned)mode); }

void float_mode_flush(void) {
    enum { DENORMALS_ARE_ZERO = 1 << 6 };
    _mm_setcsr(_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | DENORMALS_ARE_ZERO);
}

#elif defined __aarch64__

void processor_name(char name[PROCESSOR_NAME_SIZE]) {
    snprintf(name, PROCESSOR_NAME_SIZE, "AArch64");
}

void digest_add_processor(Digest *digest) {
    unsigned long features[] = {getauxval(AT_HWCAP), getauxval(AT_HWCAP2)};
    digest_add(digest, features, sizeof features);
}

uint64_t float_mode_reset(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    float_mode_restore(0);
    return mode;
}

void float_mode_restore(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }

void float_mode_flush(void) {
    enum { FLUSH_TO_ZERO = 1 << 24 };
    float_mode_restore(FLUSH_TO_ZERO);
}

#else
#error "Heddle runs on x86-64 and AArch64"
#endif

uint64_t machine_memory_size(void) {
    uint64_t size = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit = system_file_number("/sys/fs/cgroup/memory.max", 0);
    if (!limit) limit = system_file_number("/sys/fs/cgroup/memory/memory.limit_in_bytes", 0);
    return limit && limit < size ? limit : size;
}

uint64_t time_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static struct timespec to_timespec(uint64_t nanoseconds) {
    return (struct timespec){(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                             (long)(nanoseconds % NANOSECONDS_PER_SECOND)};
}

bool thread_start(void *(*body)(void *), const char *name, size_t stack_size) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    static const int own[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPROF};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) sigdelset(&blocked, own[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_t thread;
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&thread, &attributes, body, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (!started) return false;
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    return true;
}

void thread_yield(void) { sched_yield(); }

void thread_sleep(uint64_t nanoseconds) {
    struct timespec length = to_timespec(nanoseconds);
    nanosleep(&length, NULL);
}

void condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t nanoseconds) {
    struct timespec end = to_timespec(time_now() + nanoseconds);
    pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &end);
}

StackBounds thread_stack_bounds(void) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return (StackBounds){0};
    void *low = NULL;
    size_t size = 0;
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
    return (StackBounds){(uintptr_t)low, (uintptr_t)low + size};
}
