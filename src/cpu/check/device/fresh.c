// Which bytes of new managed or pinned memory the host has written.
//
// The host's writes are not seen, but the system knows which pages were ever touched. So when a
// kernel is the first operation to use an allocation, the other pages are unwritten. From then on
// the kernel's own touches hide the host's, and all of it counts as written as soon as the host may
// have had its turn: when another operation uses it, or the kernel reads a possible signal.
#include "base/page_map.h"
#include "base/pages.h"
#include "cpu/check/device/state.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void mark_touched(void *data, size_t start, size_t end) {
    Shadow *shadow = data;
    shadow_mark_written(shadow, start, MINIMUM(end, shadow->size));
}

void notice_host_writes(const GridMonitor *grid, const Tracked *allocation) {
    Shadow *shadow = allocation->shadow;
    uint32_t own = grid->operation->number;
    if (shadow->first_user == own && !grid->may_have_heard) return;
    pthread_mutex_lock(&lock);
    if (!shadow->first_user &&
        page_map_visit_touched((const void *)allocation->start,
                               round_up(allocation->size, page_size()), mark_touched, shadow))
        shadow->first_user = own;
    if (shadow->first_user != own || grid->may_have_heard) shadow_take_as_written(shadow);
    pthread_mutex_unlock(&lock);
}
