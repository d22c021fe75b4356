// Puts races into words, with the cure that fits who the two parties are.
#include "cpu/check/device/state.h"

static Actor actor_of_record(Record record, char action[PHRASE_SIZE]) {
    const Episode *episode = history_find(record.serial);
    Actor actor = {.operation = episode->operation};
    if (episode->kernel && record_site(record) != UNKNOWN_SITE) {
        actor = actor_of(episode, record.serial - episode->first_serial, record.when & THREAD_MASK,
                         record_site(record));
        actor.has_block = actor.has_thread = record.serial < episode->first_mark;
        snprintf(action, PHRASE_SIZE, "the other access is this %s",
                 access_noun(&check_sites(episode->kernel)[record_site(record)]));
    } else {
        snprintf(action, PHRASE_SIZE, "the other access is a %s by this %s",
                 record.what & RECORD_WRITES ? "write" : "read", order_noun(episode->operation));
    }
    actor.action = action;
    return actor;
}

// A wait that is missing between two streams shows in each array that they share, and both ways.
static uint64_t key_of_operation(uint32_t number) {
    return key_of_pair(order_origin(number)->trace, FINDING_STREAM_RACE);
}

static void report_stream_race(Finding *finding, const char *noun, const char *place) {
    char message[MESSAGE_SIZE];
    uint32_t other = finding->actors[1].operation;
    snprintf(message, sizeof message, "%s of %s races with a %s that is not ordered before it",
             noun, place, order_noun(other));
    const uint64_t keys[] = {key_of_operation(finding->actors[0].operation),
                             key_of_operation(other)};
    finding->kind = FINDING_STREAM_RACE;
    finding->message = message;
    finding->group = group_by(keys, COUNT_OF(keys));
    check_report(finding);
    finding->message = NULL;
}

void report_race_of_operation(const Operation *operation, const Tracked *allocation,
                              uint64_t address, bool is_write, Record other) {
    char action[PHRASE_SIZE], place[PHRASE_SIZE], noun[PHRASE_SIZE];
    other.when = (other.when & ~THREAD_MASK) | record_thread(other, __builtin_ctz(other.what));
    Finding finding = {.actors = {{.operation = operation->number}, actor_of_record(other, action)},
                       .allocation = allocation};
    describe_place(NULL, allocation, address, place);
    snprintf(noun, sizeof noun, "this %s's %s", order_noun(operation->number),
             is_write ? "write" : "read");
    report_stream_race(&finding, noun, place);
}

static const char *cure_of(const Monitor *monitor, const HeldRace *race) {
    const CheckSite *own = &monitor->sites[race->touch.site],
                    *other = &monitor->sites[record_site(race->other)];
    if (own->flags & other->flags & SITE_UPDATES && own->scope && other->scope)
        return "volatile does not make an update atomic; use atomicAdd or its kin";
    if (own->scope && other->scope && race->distance == IN_GRID)
        return "an atomic that ends in _block is atomic only within its block; use the plain form";
    bool may_use_flag = race->distance == IN_GRID ? monitor->has_used_flags : race->follows_flag;
    if (may_use_flag && !own->scope && !other->scope)
        return "if a flag or lock is meant to order them, put __threadfence() between the data and "
               "the atomic that hands it over";
    if ((own->flags | other->flags) & SITE_UPDATES &&
        (own->flags & SITE_WRITES ? other : own)->flags & (SITE_UPDATES | SITE_IS_UPDATED))
        return "use an atomic such as atomicAdd, or give each thread a place of its own";
    if (own->flags & other->flags & SITE_WRITES && own == other)
        return "give each thread a place of its own, or let only one write";
    if (race->distance == IN_GRID)
        return "blocks run in any order: end the kernel between the two accesses, or make both "
               "atomic";
    return race->distance == IN_WARP
               ? "put __syncwarp() or __syncthreads() between the two; a warp's threads need not "
                 "run in step"
               : "put __syncthreads() between the two accesses";
}

static void report_race(const Monitor *monitor, const HeldRace *race) {
    const GridMonitor *grid = monitor->grid;
    char action[PHRASE_SIZE], place[PHRASE_SIZE], message[MESSAGE_SIZE];
    const Touch *touch = &race->touch;
    const char *noun = access_noun(&monitor->sites[touch->site]);
    Finding finding = {
        .kind = FINDING_RACE,
        .message = message,
        .allocation = touch->allocation,
        .actors = {actor_of(grid->episode, monitor->index, touch->thread, touch->site),
                   actor_of_record(race->other, action)}};
    describe_place(grid->kernel, touch->allocation, touch->address, place);
    if (race->distance == BETWEEN_STREAMS) {
        report_stream_race(&finding, noun, place);
        return;
    }
    static const char *const OTHERS[] = {"another thread of its warp", "another warp of its block",
                                         "another block"};
    const char *other = access_noun(&monitor->sites[record_site(race->other)]);
    snprintf(message, sizeof message, "%s of %s races with %s %s by %s", noun, place,
             *other == 'a' ? "an" : "a", other, OTHERS[race->distance]);
    finding.cure = cure_of(monitor, race);
    // One missing barrier shows in all that passes between the threads at that point.
    const uint64_t keys[] = {
        key_of_line(&finding.actors[0]), key_of_line(&finding.actors[1]),
        key_of_pair(grid->kernel, (uint64_t)race->interval << 1 | !touch->allocation)};
    finding.group = group_by(keys, COUNT_OF(keys));
    check_report(&finding);
}

void report_races(Monitor *monitor) {
    // The farthest comes first, since its cure also mends the nearer ones.
    for (int distance = DISTANCE_COUNT; monitor->races.count && distance--;)
        LIST_EACH (race, &monitor->races)
            if ((int)race->distance == distance && !monitor->grid->lasting->has_bad_meeting)
                report_race(monitor, race);
    monitor->races.count = 0;
}
