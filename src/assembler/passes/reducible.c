// A cycle with several entries gets a new header: every edge to an entry sets a selector and goes
// to the header, which dispatches on it. Lanes can then stand at different entries in one turn of
// the loop, and no code is copied. Cycles within the loop are treated in the same way.
#include "assembler/ir/edit.h"
#include "assembler/ir/order.h"
#include "assembler/passes/passes.h"

typedef struct Node {
    uint32_t scope; // the search that the block takes part in
    uint32_t number, lowest;
    bool on_stack;
} Node;

typedef struct Search {
    IrFunction *function;
    LIST(Node) nodes; // by block index
    IrBlockList stack;
    uint32_t scope, counter;
} Search;

typedef LIST(IrBlockList) Cycles;

static Node *node_of(Search *search, const IrBlock *block) {
    return &search->nodes.items[block->index];
}

static void open_scope(Search *search, IrBlockList blocks) {
    while (search->nodes.count < search->function->blocks.count)
        LIST_PUSH(search->function->arena, &search->nodes, (Node){0});
    search->scope++;
    LIST_EACH (block, &blocks) *node_of(search, *block) = (Node){.scope = search->scope};
}

// Tarjan's strongly connected components.
static void find_cycles(Search *search, IrBlock *block, Cycles *cycles) {
    Arena *arena = search->function->arena;
    Node *node = node_of(search, block);
    node->number = node->lowest = ++search->counter;
    node->on_stack = true;
    LIST_PUSH(arena, &search->stack, block);
    for (unsigned i = 0; i < block->successor_count; i++) {
        Node *next = node_of(search, block->successors[i]);
        if (next->scope != search->scope) continue;
        if (!next->number) find_cycles(search, block->successors[i], cycles);
        if (next->on_stack && next->lowest < node->lowest) node->lowest = next->lowest;
    }
    if (node->lowest != node->number) return;
    IrBlockList cycle = {0};
    while (node->on_stack) {
        IrBlock *member = LIST_POP(&search->stack);
        node_of(search, member)->on_stack = false;
        LIST_PUSH(arena, &cycle, member);
    }
    if (cycle.count > 1) LIST_PUSH(arena, cycles, cycle);
}

static void add_dispatch(IrFunction *function, IrBlockList entries) {
    uint32_t selector = ir_new_register(function, IR_I32);
    IrBlock *header = ir_new_block(function);
    header->dispatches = true;
    for (size_t i = 0; i < entries.count; i++) {
        IrBlock *entry = entries.items[i];
        while (entry->predecessors.count) {
            IrBlock *setter = ir_split_edge(function, entry->predecessors.items[0], entry);
            IrBuilder b = ir_before(function, setter->last);
            ir_set(&b, selector, ir_constant(&b, IR_I32, i));
            ir_redirect_edge(function, setter, entry, header);
        }
    }
    IrBuilder b = {.function = function, .block = header};
    for (size_t i = 0; i + 1 < entries.count; i++) {
        IrBlock *rest = i + 2 < entries.count ? ir_new_block(function) : entries.items[i + 1];
        ir_branch(&b, ir_with(&b, IR_EQ, ir_get(&b, selector), i), entries.items[i], rest);
        b.block = rest;
    }
}

static void repair(Search *search, IrBlockList blocks) {
    Arena *arena = search->function->arena;
    Cycles cycles = {0};
    open_scope(search, blocks);
    LIST_EACH (block, &blocks)
        if (!node_of(search, *block)->number) find_cycles(search, *block, &cycles);

    LIST_EACH (cycle, &cycles) {
        open_scope(search, *cycle);
        IrBlockList entries = {0}, others = {0};
        LIST_EACH (block, cycle) {
            bool entered = false;
            LIST_EACH (predecessor, &(*block)->predecessors)
                entered |= node_of(search, *predecessor)->scope != search->scope;
            LIST_PUSH(arena, entered ? &entries : &others, *block);
        }
        if (entries.count > 1) add_dispatch(search->function, entries);
        // No edge within the loop leads to an entry any more, so inner cycles avoid them.
        repair(search, others);
    }
}

void make_reducible(IrFunction *function) {
    if (ir_order_blocks(function)) return;
    Search search = {.function = function};
    IrBlockList blocks = function->blocks;
    repair(&search, blocks);
    ir_order_blocks(function);
}
