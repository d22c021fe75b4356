// The functions of a region that analysis/sections.h has cut, and what passes between them.
//
// A section's function takes the index of a block, runs from there, and returns the index of the
// block that comes next. The region's own function calls them in a loop. The rest of the emitter
// uses values as if all were one function. At the end, each value that another function uses is
// given a slot of the exchange, which is a piece of the region's stack.
#include "assembler/emit/emitter.h"

#include <llvm-c/Target.h>
#include <string.h>

typedef struct Section {
    Code function;
    Code dispatch;          // the switch that goes to the block asked for
    LLVMBasicBlockRef call; // in the region's function
} Section;

struct Sections {
    SectionPlan plan;
    Section *items;
    bool *is_entered; // by block index
    Code home;        // the region's function
    Code next;        // a phi in it, for the index of the block that is to run
    Code exchange;
    uint64_t exchange_size;
};

enum { EXCHANGE_PARAMETER, BLOCK_PARAMETER };
enum { FEW_USERS = 4 };

static LLVMTypeRef section_type(Emitter *e) {
    return LLVMFunctionType(e->i32, (LLVMTypeRef[]){e->pointer, e->i32}, 2, false);
}

static void add_incoming(Code phi, Code value, LLVMBasicBlockRef from) {
    LLVMAddIncoming(phi, &value, &from, 1);
}

void begin_sections(Emitter *e, const SectionPlan *plan) {
    Sections *s = e->sections = NEW(e->arena, Sections);
    *s = (Sections){.plan = *plan,
                    .items = NEW_ARRAY(e->arena, Section, plan->count),
                    .is_entered = NEW_ARRAY(e->arena, bool, e->lanes->last_block + 2),
                    .home = e->function};
    s->is_entered[0] = true;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(e->b);
    LLVMPositionBuilderBefore(e->b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(s->home)));
    // Its size is set when the slots are known.
    s->exchange = LLVMBuildArrayAlloca(e->b, e->i8, constant_of(e->i64, 0), "exchange");
    LLVMSetAlignment(s->exchange, CACHE_LINE_SIZE);
    LLVMPositionBuilderAtEnd(e->b, before);
    go_on_in(e, new_block(e));
    s->next = LLVMBuildPhi(e->b, e->i32, "next");
    add_incoming(s->next, constant_of(e->i32, 0), before);
    e->region_prologue = e->prologue;
    e->prologue = LLVMCreateBuilderInContext(e->context);
}

void begin_section(Emitter *e, uint32_t number) {
    Sections *s = e->sections;
    size_t length;
    const char *name = LLVMGetValueName2(s->home, &length);
    add_function(e, string_format(e->arena, "%.*s.%u", (int)length, name, number), section_type(e));
    unsigned no_alias = LLVMGetEnumAttributeKindForName("noalias", strlen("noalias"));
    LLVMAddAttributeAtIndex(e->function, 1 + EXCHANGE_PARAMETER,
                            LLVMCreateEnumAttribute(e->context, no_alias, 0));
    begin_prologue(e);
    LLVMBasicBlockRef start = LLVMGetInsertBlock(e->b), never = new_block(e);
    Code dispatch = LLVMBuildSwitch(e->b, LLVMGetParam(e->function, BLOCK_PARAMETER), never, 1);
    go_on_in(e, never);
    LLVMBuildUnreachable(e->b);
    LLVMPositionBuilder(e->b, start, dispatch);
    s->items[number] = (Section){.function = e->function, .dispatch = dispatch};
}

LLVMBasicBlockRef leave_section(Emitter *e, uint32_t index) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(e->b), exit = new_block(e);
    LLVMPositionBuilderAtEnd(e->b, exit);
    LLVMBuildRet(e->b, constant_of(e->i32, index));
    LLVMPositionBuilderAtEnd(e->b, here);
    e->sections->is_entered[index] = true;
    return exit;
}

static Code function_of(Code instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

static Code slot_in(Emitter *e, const Sections *s, Code function, int64_t offset) {
    return byte_offset_by(
        e, function == s->home ? s->exchange : LLVMGetParam(function, EXCHANGE_PARAMETER), offset);
}

static int64_t add_slot(Emitter *e, Sections *s, LLVMTypeRef type) {
    uint64_t size = LLVMStoreSizeOfType(LLVMGetModuleDataLayout(e->module), type);
    uint64_t offset = round_up(s->exchange_size, size > 8 ? e->machine->vector_bits / 8 : 8);
    s->exchange_size = offset + size;
    return (int64_t)offset;
}

static void stand_behind(Emitter *e, const Sections *s, Code value) {
    Code next = LLVMGetNextInstruction(LLVMIsAArgument(value) ? s->exchange : value);
    while (LLVMIsAPHINode(next)) next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(e->b, next);
}

// A slot stays the same while another section runs, so it can be read at that one's start, where
// LLVM sees that the readings are equal. For a vector with few users, a short life matters more.
static void stand_for_use(Emitter *e, Code user, unsigned operand, bool reads_early) {
    Code before = user;
    if (reads_early)
        before = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(function_of(user)));
    else if (LLVMIsAPHINode(user))
        before = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand));
    LLVMPositionBuilderBefore(e->b, before);
}

// A variable moves into its slot. Any other value is copied there.
static void share_value(Emitter *e, Sections *s, Code value, Code owner) {
    LIST(Code) users = {0};
    bool is_variable = LLVMIsAAllocaInst(value), is_shared = false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && !is_shared; use = LLVMGetNextUse(use))
        is_shared = function_of(LLVMGetUser(use)) != owner;
    if (!is_shared) return;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (is_variable || function_of(LLVMGetUser(use)) != owner)
            LIST_PUSH(e->arena, &users, LLVMGetUser(use));

    LLVMTypeRef type = is_variable ? LLVMGetAllocatedType(value) : LLVMTypeOf(value);
    int64_t offset = add_slot(e, s, type);
    if (!is_variable) {
        stand_behind(e, s, value);
        store(e, value, slot_in(e, s, owner, offset));
    }
    bool reads_early = !is_variable && (!is_vector(value) || users.count > FEW_USERS);
    LIST_EACH (user, &users) {
        for (int i = 0; i < LLVMGetNumOperands(*user); i++) {
            if (LLVMGetOperand(*user, i) != value) continue;
            stand_for_use(e, *user, i, reads_early);
            Code slot = slot_in(e, s, function_of(*user), offset);
            LLVMSetOperand(*user, i, is_variable ? slot : load(e, type, slot));
        }
    }
}

static void share_values(Emitter *e, Sections *s, Code function) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (Code value = LLVMGetFirstInstruction(block); value;
             value = LLVMGetNextInstruction(value))
            share_value(e, s, value, function);
}

void end_sections(Emitter *e, const LLVMBasicBlockRef *entries) {
    Sections *s = e->sections;
    LLVMDisposeBuilder(e->prologue);
    e->prologue = e->region_prologue;
    e->region_prologue = NULL;
    e->function = s->home;
    LLVMBasicBlockRef top = LLVMGetInstructionParent(s->next), end = new_block(e);
    LLVMPositionBuilderAtEnd(e->b, top);
    Code dispatch = LLVMBuildSwitch(e->b, s->next, end, s->plan.count);
    for (Section *section = s->items; section < s->items + s->plan.count; section++) {
        go_on_in(e, section->call = new_block(e));
        Code next = LLVMBuildCall2(e->b, section_type(e), section->function,
                                   (Code[]){s->exchange, s->next}, 2, "");
        add_incoming(s->next, next, section->call);
        LLVMBuildBr(e->b, top);
    }
    for (uint32_t i = 0; i <= e->lanes->last_block; i++) {
        if (!s->is_entered[i]) continue;
        const Section *section = &s->items[s->plan.section_of[i]];
        LLVMAddCase(dispatch, constant_of(e->i32, i), section->call);
        LLVMAddCase(section->dispatch, constant_of(e->i32, i), entries[i]);
    }
    LLVMPositionBuilderAtEnd(e->b, end);
}

void connect_sections(Emitter *e) {
    Sections *s = e->sections;
    share_value(e, s, e->block, s->home);
    share_values(e, s, s->home);
    for (uint32_t i = 0; i < s->plan.count; i++) share_values(e, s, s->items[i].function);
    LLVMSetOperand(s->exchange, 0, constant_of(e->i64, s->exchange_size));
    e->sections = NULL;
}
