// A thread that loads adjacent fields and does the same to each, as in a row of a matrix tile,
// makes the gang transpose what it loaded. But if nothing else in that work differs between the
// lanes, it does not matter which lane does which field, and the data can stay as it lies in
// memory: of eight threads with G fields each, lane l of the j-th value takes element 8j + l.
//
// This pass does so for a region's sums: groups of G values that are restored, updated alike and
// saved. Their slots keep the new arrangement, and the other regions, which seldom touch them,
// find each thread's own field there.
#include "assembler/analysis/address.h"
#include "assembler/ir/edit.h"
#include "assembler/passes/passes.h"
#include "assembler/regions/regions.h"

enum { CHUNK = 8, MAX_FIELDS = 8 };

// Values that do the same to each field.
typedef struct Group {
    IrValue *members[MAX_FIELDS];
    unsigned count;
} Group;

// What a value is made of, apart from which field it takes.
typedef struct Likeness {
    uint64_t hash;
    const IrValue *field; // the first that it depends on
} Likeness;

typedef struct Matcher {
    const Lanes *lanes;
    Arena *arena;
    Likeness *likenesses; // by value id
    Group **group_of;     // by value id
    LIST(Group *) groups, saves;
} Matcher;

static bool is_dense_load(const Lanes *lanes, const IrValue *load) {
    unsigned count = load->access.count;
    if (load->op != IR_LOAD || load->access.order != IR_PLAIN || count < 2 || CHUNK % count)
        return false;
    Address address;
    analyse_address(lanes, load, &address);
    return !address.guess && address.is_private && address.run == CHUNK &&
           address_steps_by(lanes, &address, count * (load->type / 8));
}

static Likeness likeness_of(Matcher *m, const IrValue *value) {
    Likeness *known = &m->likenesses[value->id];
    if (known->hash) return *known;
    if (is_flat(m->lanes, value, CHUNK)) return (Likeness){value->id + IR_OP_COUNT, NULL};
    if (value->op == IR_PART)
        return (Likeness){value->operands[0]->id + IR_OP_COUNT,
                          is_dense_load(m->lanes, value->operands[0]) ? value : NULL};
    Likeness likeness = *known = (Likeness){value->op + 1, NULL};
    for (unsigned i = 0; i < value->operand_count; i++) {
        Likeness operand = likeness_of(m, value->operands[i]);
        likeness.hash = (likeness.hash * 0x9e3779b97f4a7c15 + operand.hash) | 1ULL << 63;
        if (!likeness.field) likeness.field = operand.field;
    }
    return *known = likeness;
}

static bool are_alike(const Matcher *m, const Group *group) {
    const IrValue *first = group->members[0];
    if (!first->block || flow_of(m->lanes, first->block)->waiting) return false;
    if (first->op == IR_PHI && flow_of(m->lanes, first->block)->joins) return false;
    for (unsigned i = 0; i < group->count; i++) {
        const IrValue *member = group->members[i];
        if (member->op != first->op || member->type != first->type || member->block != first->block)
            return false;
        bool alike =
            member->op == IR_PART
                ? member->immediate == i && member->operands[0] == first->operands[0]
            : ir_has(member->op, PURE)
                ? member->immediate == first->immediate
                : member->op == IR_PHI || member->op == IR_RESTORE || member->op == IR_SAVE;
        if (!alike) return false;
    }
    return first->op != IR_PART || (first->operands[0]->access.count == group->count &&
                                    is_dense_load(m->lanes, first->operands[0]));
}

static bool match(Matcher *m, const Group *candidate) {
    const IrValue *first = candidate->members[0];
    const Group *known = m->group_of[first->id];
    bool is_one_value = true, is_known = known && known->count == candidate->count;
    for (unsigned i = 0; i < candidate->count; i++) {
        is_one_value &= candidate->members[i] == first;
        is_known = is_known && known->members[i] == candidate->members[i];
    }
    if (is_known || is_one_value) return is_known || is_flat(m->lanes, first, CHUNK);
    if (!are_alike(m, candidate)) return false;

    Group *group = arena_copy(m->arena, candidate, sizeof *candidate);
    LIST_PUSH(m->arena, &m->groups, group);
    for (unsigned i = 0; i < group->count; i++) {
        if (m->group_of[group->members[i]->id]) return false;
        m->group_of[group->members[i]->id] = group;
    }
    for (unsigned i = 0; first->op != IR_PART && i < first->operand_count; i++) {
        Group operands = {.count = group->count};
        for (unsigned j = 0; j < group->count; j++)
            operands.members[j] = group->members[j]->operands[i];
        if (!match(m, &operands)) return false;
    }
    return true;
}

// Sorts the saves that depend on a field into groups. Returns false if they do not fall into any.
static bool group_saves(Matcher *m) {
    Table by_likeness = {0};
    EACH_BLOCK (block, m->lanes->function) {
        EACH_VALUE (value, block) {
            Likeness likeness =
                value->op == IR_SAVE ? likeness_of(m, value->operands[0]) : (Likeness){0};
            if (!likeness.field) continue;
            void **place =
                table_place(m->arena, &by_likeness, &likeness.hash, sizeof likeness.hash);
            if (!*place) LIST_PUSH(m->arena, &m->saves, *place = NEW(m->arena, Group));
            Group *group = *place;
            group->count = likeness.field->operands[0]->access.count;
            if (group->members[likeness.field->immediate] || value->operands[0]->type < IR_I32)
                return false;
            group->members[likeness.field->immediate] = value;
        }
    }
    LIST_EACH (group, &m->saves)
        for (unsigned i = 0; i < (*group)->count; i++)
            if (!(*group)->members[i]) return false;
    return m->saves.count;
}

// Where a slot's values are found after the change.
typedef struct Move {
    const Group *saves;
    unsigned field;
    uint64_t first_row, row_size; // in the frame
} Move;

static Move *move_of(const Table *moves, const IrValue *value) {
    if (value->op != IR_RESTORE && value->op != IR_SAVE) return NULL;
    return table_find(moves, &value->immediate, sizeof value->immediate);
}

// Whether nothing outside the groups sees their values or their slots.
static bool is_closed(const Matcher *m, const Table *moves) {
    EACH_BLOCK (block, m->lanes->function) {
        EACH_VALUE (value, block) {
            const Group *group = m->group_of[value->id];
            const Move *move = move_of(moves, value);
            for (unsigned i = 0; !group && i < value->operand_count; i++)
                if (m->group_of[value->operands[i]->id]) return false;
            if (value->op != IR_RESTORE && value->op != IR_SAVE) continue;
            if (!group != !move) return false;
            const Move *leader = group ? move_of(moves, group->members[0]) : NULL;
            if (group &&
                (group->members[move->field] != value || !leader || leader->saves != move->saves))
                return false;
        }
    }
    return true;
}

static IrValue *scaled_thread_bits(IrBuilder *b, uint64_t mask, uint64_t scale) {
    IrValue *bits = ir_with(b, IR_AND, ir_leaf(b, IR_THREAD, IR_I32, 0), mask);
    return ir_with(b, IR_MUL, ir_resize(b, IR_I64, false, bits), scale);
}

static void load_untransposed(IrFunction *function, IrValue *load) {
    IrBuilder b = ir_before(function, load);
    uint64_t size = load->type / 8, count = load->access.count;
    IrValue *address = ir_binary(&b, IR_SUB, load->operands[0],
                                 scaled_thread_bits(&b, CHUNK - 1, (count - 1) * size));
    IrValue *vectors[MAX_FIELDS];
    for (unsigned i = 0; i < count; i++)
        ir_load(&b, (IrAccess){load->access.space, IR_PLAIN, 1}, load->type,
                ir_with(&b, IR_ADD, address, i * CHUNK * size), &vectors[i]);
    ir_replace_parts(load, vectors);
}

// Turns a restore or save in another region into an access to the thread's own field.
static void access_own_field(IrFunction *function, IrValue *value, const Move *move) {
    IrBuilder b = ir_before(function, value);
    IrValue *data = value->op == IR_SAVE ? ir_resolve(value->operands[0]) : value;
    uint64_t size = data->type / 8, count = move->saves->count, per_row = CHUNK / count;
    IrValue *address = ir_binary(&b, IR_ADD, scaled_thread_bits(&b, -CHUNK, size),
                                 scaled_thread_bits(&b, per_row - 1, count * size));
    address = ir_binary(&b, IR_ADD, address,
                        scaled_thread_bits(&b, CHUNK - per_row, move->row_size / per_row));
    address = ir_with(&b, IR_ADD, address, move->first_row + move->field * size);
    const IrAccess word = {IR_FRAME, IR_PLAIN, 1};
    if (value->op == IR_SAVE) {
        ir_store(&b, word, address, &data);
        ir_remove(value);
    } else {
        ir_load(&b, word, data->type, address, &data);
        ir_replace(value, data);
    }
}

static void rearrange(Kernel *kernel, const Matcher *m, const Table *moves) {
    IrFunction *home = m->lanes->function;
    LIST_EACH (saves, &m->saves) {
        uint64_t row_size =
            padded_thread_count(kernel) * ((*saves)->members[0]->operands[0]->type / 8) +
            CACHE_LINE_SIZE;
        uint64_t first_row = reserve_frame(kernel, (*saves)->count * row_size);
        for (unsigned i = 0; i < (*saves)->count; i++)
            *move_of(moves, (*saves)->members[i]) = (Move){*saves, i, first_row, row_size};
    }
    LIST_EACH (group, &m->groups)
        if ((*group)->members[0]->op == IR_PART)
            load_untransposed(home, (*group)->members[0]->operands[0]);
    LIST_EACH (region, &kernel->regions) {
        EACH_BLOCK (block, region->function) {
            EACH_VALUE_SAFE (value, block) {
                const Move *move = move_of(moves, value);
                if (move && region->function == home)
                    value->immediate = move->first_row + move->field * move->row_size;
                else if (move)
                    access_own_field(region->function, value, move);
            }
        }
        ir_apply_replacements(region->function);
        simplify(region->function);
        merge_accesses(region->function);
    }
}

static void try_region(Kernel *kernel, IrFunction *function, Arena *scratch) {
    close_loops(function);
    Matcher m = {.lanes = analyse_lanes(function, CHUNK),
                 .arena = scratch,
                 .likenesses = NEW_ARRAY(scratch, Likeness, function->value_count),
                 .group_of = NEW_ARRAY(scratch, Group *, function->value_count)};
    if (!group_saves(&m)) return;
    Table moves = {0};
    LIST_EACH (saves, &m.saves) {
        if (!match(&m, *saves)) return;
        for (unsigned i = 0; i < (*saves)->count; i++) {
            const uint64_t *slot = &(*saves)->members[i]->immediate;
            void **place = table_place(scratch, &moves, slot, sizeof *slot);
            if (*place) return;
            *place = arena_copy(scratch, &(Move){.saves = *saves, .field = i}, sizeof(Move));
        }
    }
    bool has_sums = false;
    LIST_EACH (group, &m.groups) has_sums |= (*group)->members[0]->op == IR_RESTORE;
    if (has_sums && is_closed(&m, &moves)) rearrange(kernel, &m, &moves);
}

void keep_fields_in_place(Kernel *kernel) {
    uint32_t threads = kernel->function->thread_count;
    if (kernel->scheduled || kernel->thins || !threads || threads % WARP_SIZE) return;
    Arena scratch = {0};
    LIST_EACH (region, &kernel->regions) try_region(kernel, region->function, &scratch);
    arena_free(&scratch);
}
