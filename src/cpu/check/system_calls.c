#include "cpu/check/system_calls.h"

#include "base/arena.h"
#include "base/imports.h"
#include "cpu/check/watch.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#define ONE(start, size) &(struct iovec){(void *)(start), (size)}, 1

// X(result, name, parameters, arguments, whether it writes memory, buffers). stdio is here because
// it hands large buffers to the system from inside the C library.
#define CALLS(X)                                                                                   \
    X(ssize_t, read, (int file, void *to, size_t size), (file, to, size), true, ONE(to, size))     \
    X(ssize_t, write, (int file, const void *from, size_t size), (file, from, size), false,        \
      ONE(from, size))                                                                             \
    X(ssize_t, pread, (int file, void *to, size_t size, off_t at), (file, to, size, at), true,     \
      ONE(to, size))                                                                               \
    X(ssize_t, pwrite, (int file, const void *from, size_t size, off_t at),                        \
      (file, from, size, at), false, ONE(from, size))                                              \
    X(ssize_t, readv, (int file, const struct iovec *parts, int count), (file, parts, count),      \
      true, parts, count)                                                                          \
    X(ssize_t, writev, (int file, const struct iovec *parts, int count), (file, parts, count),     \
      false, parts, count)                                                                         \
    X(ssize_t, recv, (int file, void *to, size_t size, int flags), (file, to, size, flags), true,  \
      ONE(to, size))                                                                               \
    X(ssize_t, send, (int file, const void *from, size_t size, int flags),                         \
      (file, from, size, flags), false, ONE(from, size))                                           \
    X(size_t, fread, (void *to, size_t size, size_t count, FILE *stream),                          \
      (to, size, count, stream), true, ONE(to, (size * count)))                                    \
    X(size_t, fwrite, (const void *from, size_t size, size_t count, FILE *stream),                 \
      (from, size, count, stream), false, ONE(from, (size * count)))

#define DEFINE(Result, name, parameters, arguments, is_write, ...)                                 \
    static Result watched_##name parameters {                                                      \
        bool is_lent = watch_lend(__VA_ARGS__, is_write);                                          \
        Result result = name arguments;                                                            \
        if (is_lent) watch_take_back();                                                            \
        return result;                                                                             \
    }
CALLS(DEFINE)

void system_calls_intercept(void) {
#define REDIRECT_AS(symbol, name) {symbol, (void (*)(void))watched_##name},
#define REDIRECT(Result, name, ...) REDIRECT_AS(#name, name)
    static const Redirection redirections[] = {CALLS(REDIRECT) REDIRECT_AS("pread64", pread)
                                                   REDIRECT_AS("pwrite64", pwrite)};
    imports_redirect(redirections, COUNT_OF(redirections));
}
