// Joins a thread's accesses to adjacent fields into one. Alone, each field of an array of structs
// is a strided access that touches all the lanes' memory; together they are a plain load or store
// and a transposition.
#include "assembler/analysis/address.h"
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"

enum { MAX_FIELDS = 16, MAX_LOOKAHEAD = 64 };

typedef struct Member {
    IrValue *access;
    Address address;
    bool joins; // it is a plain load or store, and its lanes are not already adjacent
} Member;

typedef LIST(Member) MemberList;
typedef LIST(Member *) Group;

static int64_t size_of(const Member *member) {
    return (int64_t)member->access->access.count * (ir_access_type(member->access) / 8);
}

static bool same_base(const Member *a, const Member *b) {
    return a->access->access.space == b->access->access.space &&
           same_terms(&a->address, &b->address);
}

// Whether the two may not change places, for the sake of one thread's own order.
static bool conflict(const Member *a, const Member *b) {
    const IrValue *x = a->access, *y = b->access;
    if (!ir_is_access(y) || y->access.order == IR_ORDERED) return true;
    if (x->op == IR_LOAD && y->op == IR_LOAD) return false;
    IrSpace here = x->access.space, there = y->access.space;
    if (here == IR_READ_ONLY || there == IR_READ_ONLY) return false;
    if (here != there && here != IR_GENERIC && there != IR_GENERIC) return false;
    int64_t distance = b->address.displacement - a->address.displacement;
    return !same_base(a, b) || (distance < size_of(a) && -distance < size_of(b));
}

// Those that can move to the first one's place, searching in the direction of `step`.
static Group find_movable(Arena *arena, Member *members, size_t count, size_t first, int step) {
    Group movable = {0};
    LIST_PUSH(arena, &movable, &members[first]);
    const IrValue *leader = members[first].access;
    for (size_t i = first + step, seen = 0; i < count && seen < MAX_LOOKAHEAD; i += step, seen++) {
        Member *member = &members[i];
        bool fits = member->joins && member->access->op == leader->op &&
                    ir_access_type(member->access) == ir_access_type(leader) &&
                    same_base(member, &members[first]);
        for (size_t between = first; fits && between != i; between += step)
            fits = !conflict(member, &members[between]);
        if (fits) LIST_PUSH(arena, &movable, member);
    }
    return movable;
}

// The gapless run round the first, by rising address.
static Group find_run(Arena *arena, Group movable, unsigned *field_count) {
    Group run = {0};
    LIST_PUSH(arena, &run, movable.items[0]);
    *field_count = movable.items[0]->access->access.count;
    for (bool grew = true; grew;) {
        grew = false;
        LIST_EACH (at, &movable) {
            const Member *lowest = run.items[0], *highest = run.items[run.count - 1];
            int64_t start = (*at)->address.displacement;
            bool before = start + size_of(*at) == lowest->address.displacement;
            bool behind = start == highest->address.displacement + size_of(highest);
            if ((!before && !behind) || *field_count + (*at)->access->access.count > MAX_FIELDS)
                continue;
            LIST_PUSH(arena, &run, *at);
            for (size_t i = run.count - 1; before && i; i--) run.items[i] = run.items[i - 1];
            if (before) run.items[0] = *at;
            *field_count += (*at)->access->access.count;
            grew = true;
        }
    }
    return run;
}

static void join(IrFunction *function, Member *leader, Group run, unsigned field_count) {
    IrValue *old = leader->access, *fields[MAX_FIELDS];
    IrBuilder b = ir_before(function, old);
    IrAccess access = old->access;
    access.count = field_count;
    int64_t start = run.items[0]->address.displacement;
    IrValue *address = ir_with(&b, IR_ADD, old->operands[0], start - leader->address.displacement);
    unsigned field = 0;
    if (old->op == IR_STORE) {
        LIST_EACH (member, &run)
            for (unsigned i = 0; i < (*member)->access->access.count; i++)
                fields[field++] = (*member)->access->operands[1 + i];
        ir_store(&b, access, address, fields);
    } else {
        ir_load(&b, access, old->type, address, fields);
    }
    IrValue *joined = old->previous->op == IR_PART ? old->previous->operands[0] : old->previous;
    field = 0;
    LIST_EACH (member, &run) {
        ir_replace_parts((*member)->access, fields + field);
        field += (*member)->access->access.count;
        (*member)->joins = false;
    }
    leader->access = joined;
    leader->address.displacement = start;
}

static MemberList list_members(Arena *arena, const Lanes *lanes, IrBlock *block) {
    MemberList members = {0};
    EACH_VALUE (value, block) {
        bool orders = value->op == IR_FENCE || value->op == IR_SERVICE || value->op == IR_CONVERGE;
        if (!ir_is_access(value) && !orders) continue;
        Member member = {.access = value};
        if (ir_is_access(value)) {
            analyse_address(lanes, value, &member.address);
            member.joins = value->access.order == IR_PLAIN &&
                           !address_steps_by(lanes, &member.address, 0) &&
                           (value->access.count > 1 ||
                            !address_steps_by(lanes, &member.address, size_of(&member)));
        }
        LIST_PUSH(arena, &members, member);
    }
    return members;
}

void merge_accesses(IrFunction *function) {
    close_loops(function);
    const Lanes *lanes = analyse_lanes(function, WARP_SIZE);
    Arena scratch = {0};
    MemberList *lists = NEW_ARRAY(&scratch, MemberList, function->blocks.count);
    EACH_BLOCK (block, function) lists[block->index] = list_members(&scratch, lanes, block);
    EACH_BLOCK (block, function) {
        MemberList members = lists[block->index];
        // Loads move up to the first of a run, and stores down to the last.
        for (size_t turn = 0; turn < 2 * members.count; turn++) {
            bool loads = turn < members.count;
            size_t index = loads ? turn : 2 * members.count - 1 - turn;
            Member *leader = &members.items[index];
            if (!leader->joins || leader->access->op != (loads ? IR_LOAD : IR_STORE)) continue;
            unsigned field_count;
            Group movable =
                find_movable(&scratch, members.items, members.count, index, loads ? 1 : -1);
            Group run = find_run(&scratch, movable, &field_count);
            if (run.count > 1) join(function, leader, run, field_count);
        }
    }
    arena_free(&scratch);
    ir_apply_replacements(function);
}
