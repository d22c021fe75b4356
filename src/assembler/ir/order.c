#include "assembler/ir/order.h"

#include "assembler/ir/edit.h"

enum { UNREACHED = UINT32_MAX >> 1, REACHED = UNREACHED - 1 };

static void visit(IrBlock *block, IrBlock **postorder, size_t *count) {
    block->index = REACHED;
    for (unsigned i = block->successor_count; i--;)
        if (block->successors[i]->index == UNREACHED) visit(block->successors[i], postorder, count);
    postorder[(*count)++] = block;
}

static void sort_in_reverse_postorder(IrFunction *function, Arena *scratch) {
    IrBlock **postorder = NEW_ARRAY(scratch, IrBlock *, function->blocks.count);
    size_t count = 0;
    EACH_BLOCK (block, function) {
        block->index = UNREACHED;
        block->dominator = NULL;
        block->loop = NULL;
    }
    visit(function->blocks.items[0], postorder, &count);
    EACH_BLOCK (block, function)
        for (unsigned i = 0; block->index == UNREACHED && i < block->successor_count; i++)
            if (block->successors[i]->index != UNREACHED)
                ir_forget_predecessor(block->successors[i], block);
    function->blocks.count = count;
    for (size_t i = 0; i < count; i++) {
        function->blocks.items[i] = postorder[count - 1 - i];
        function->blocks.items[i]->index = i;
    }
}

static IrBlock *intersect(IrBlock *a, IrBlock *b) {
    while (a != b) {
        if (a->index > b->index)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

// Cooper, Harvey and Kennedy's iteration, then a numbering that answers dominance in one step.
static void find_dominators(IrFunction *function, Arena *scratch) {
    IrBlock **blocks = function->blocks.items;
    size_t count = function->blocks.count;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 1; i < count; i++) {
            IrBlock *dominator = NULL;
            // From the last, so that a chain of exits to one block is climbed only once.
            for (size_t j = blocks[i]->predecessors.count; j--;) {
                IrBlock *predecessor = blocks[i]->predecessors.items[j];
                if (predecessor->dominator || predecessor == blocks[0])
                    dominator = dominator ? intersect(dominator, predecessor) : predecessor;
            }
            changed |= dominator != blocks[i]->dominator;
            blocks[i]->dominator = dominator;
        }
    }
    uint32_t *descendants = NEW_ARRAY(scratch, uint32_t, count);
    for (size_t i = count; --i;) descendants[blocks[i]->dominator->index] += descendants[i] + 1;
    blocks[0]->tree_first = blocks[0]->tree_last = 0;
    // Until its last child is placed, tree_last is the last number that a block has given out.
    for (size_t i = 1; i < count; i++) {
        IrBlock *parent = blocks[i]->dominator;
        blocks[i]->tree_first = blocks[i]->tree_last = parent->tree_last + 1;
        parent->tree_last += descendants[i] + 1;
    }
}

static void add_to_loop(IrLoop *loop, IrBlock *block) {
    if (block->loop) {
        IrLoop *outermost = block->loop;
        while (outermost->parent) outermost = outermost->parent;
        if (outermost == loop) return;
        outermost->parent = loop;
        block = outermost->header;
    } else {
        block->loop = loop;
    }
    LIST_EACH (predecessor, &block->predecessors) add_to_loop(loop, *predecessor);
}

static bool find_loops(IrFunction *function) {
    for (size_t i = function->blocks.count; i--;) {
        IrBlock *header = function->blocks.items[i];
        LIST_EACH (latch, &header->predecessors) {
            if ((*latch)->index < header->index) continue;
            if (!ir_dominates(header, *latch)) return false;
            if (!header->loop) {
                header->loop = NEW(function->arena, IrLoop);
                header->loop->header = header;
            }
            add_to_loop(header->loop, *latch);
        }
    }
    EACH_BLOCK (block, function)
        if (ir_is_header(block))
            block->loop->depth = block->loop->parent ? block->loop->parent->depth + 1 : 1;
    return true;
}

static bool is_inside(const IrBlock *block, const IrLoop *loop) {
    const IrLoop *around = block->loop;
    while (around && around->depth > loop->depth) around = around->parent;
    return around == loop;
}

typedef struct Children {
    IrBlockList inside; // dominated, and in the same loop
    IrBlockList behind; // of a header: dominated from within its loop, but outside it
} Children;

static void place(IrFunction *function, const Children *children, IrBlock *block) {
    const Children *own = &children[block->index];
    block->index = function->blocks.count;
    function->blocks.items[function->blocks.count++] = block;
    LIST_EACH (child, &own->inside) place(function, children, *child);
    if (ir_is_header(block)) block->loop->last = function->blocks.count - 1;
    LIST_EACH (child, &own->behind) place(function, children, *child);
}

static void sort_compactly(IrFunction *function, Arena *scratch) {
    Children *children = NEW_ARRAY(scratch, Children, function->blocks.count);
    EACH_BLOCK (block, function) {
        if (!block->dominator) continue;
        IrBlockList *list = &children[block->dominator->index].inside;
        for (IrLoop *loop = block->dominator->loop; loop && !is_inside(block, loop);
             loop = loop->parent)
            list = &children[loop->header->index].behind;
        LIST_PUSH(scratch, list, block);
    }
    function->blocks.count = 0;
    place(function, children, function->blocks.items[0]);
}

bool ir_order_blocks(IrFunction *function) {
    Arena scratch = {0};
    sort_in_reverse_postorder(function, &scratch);
    find_dominators(function, &scratch);
    bool reducible = find_loops(function);
    if (reducible) sort_compactly(function, &scratch);
    arena_free(&scratch);
    return reducible;
}

IrBlock *ir_common_dominator(IrBlock *a, const IrBlock *b) {
    while (!ir_dominates(a, b)) a = a->dominator;
    return a;
}

void ir_mark_leading_to(bool *marks, const IrBlock *block) {
    if (marks[block->index]) return;
    marks[block->index] = true;
    LIST_EACH (predecessor, &block->predecessors) ir_mark_leading_to(marks, *predecessor);
}
