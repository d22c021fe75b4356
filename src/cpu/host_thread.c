#include "cpu/host_thread.h"

#include "base/guard.h"
#include "cpu/stream/stream.h"

static pthread_key_t key;
static bool has_key;

static void forget_thread(void *data) {
    HostThread *thread = data;
    device_lock();
    stream_forget_thread(thread);
    device_unlock();
    guard_release_thread();
    pointers_free(&thread->contexts);
    pointers_free(&thread->streams);
    free(thread);
}

HostThread *host_thread(void) {
    if (!has_key && !(has_key = pthread_key_create(&key, forget_thread) == 0)) return NULL;
    HostThread *thread = pthread_getspecific(key);
    if (thread || !(thread = calloc(1, sizeof *thread))) return thread;
    thread->id = device_new_id();
    if (pthread_setspecific(key, thread) == 0) return thread;
    free(thread);
    return NULL;
}
