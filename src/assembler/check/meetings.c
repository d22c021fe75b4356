// Tells the driver where threads meet or order their memory, and where they part for good.
#include "assembler/check/checker.h"
#include "assembler/ir/order.h"

static void call(IrBuilder *b, NativeServiceId service, IrValue *site, IrValue *first,
                 IrValue *second) {
    ir_service(b, service, 1 + (first != NULL) + (second != NULL),
               (IrValue *[]){site, first, second}, 0, NULL);
}

static void check_wait(Checker *c, IrBuilder *b, IrValue *wait) {
    if (wait->immediate == WAIT_NONE) return;
    require_defined(c, wait, wait->operands[0]);
    if (wait->immediate == WAIT_WARP) {
        call(b, SERVICE_CHECK_WARP, add_site(c, wait, (CheckSite){0}), wait->operands[0], NULL);
        return;
    }
    CheckSite site = {0};
    if (wait->immediate == WAIT_ARRIVE) site.flags |= SITE_ARRIVES;
    if (belongs_to(wait, PTX_BARRIER) && !is_modified(wait, "aligned"))
        site.flags |= SITE_MAY_DIVERGE;
    call(b, SERVICE_CHECK_BARRIER, add_site(c, wait, site), wait->operands[0], wait->operands[1]);
}

static void check_copies(Checker *c, IrBuilder *b, IrValue *fence) {
    bool is_partial = belongs_to(fence, PTX_CP_ASYNC_WAIT);
    CheckSite site = {0};
    if (!is_partial) site.flags |= SITE_COMMITS;
    if (!belongs_to(fence, PTX_CP_ASYNC_COMMIT)) site.flags |= SITE_AWAITS;
    uint64_t kept = is_partial ? fence->place.instruction->operands[0].value : 0;
    call(b, SERVICE_CHECK_COPIES, add_site(c, fence, site), ir_constant(b, IR_I32, kept), NULL);
    ir_remove(fence);
}

// A build for the checker ends a kernel with an event if its threads cannot return early.
static void check_event(Checker *c, IrBuilder *b, IrValue *fence) {
    if (c->has_waits) call(b, SERVICE_CHECK_REACH, add_site(c, fence, (CheckSite){0}), NULL, NULL);
    ir_remove(fence);
}

void check_meeting(Checker *c, IrValue *value) {
    IrBuilder b = ir_before(c->function, value);
    if (value->op == IR_WAIT)
        check_wait(c, &b, value);
    else if (belongs_to(value, PTX_PMEVENT))
        check_event(c, &b, value);
    else if (!belongs_to(value, PTX_FENCE) && !belongs_to(value, PTX_MEMBAR))
        check_copies(c, &b, value);
    else if (!is_modified(value, "proxy"))
        call(&b, SERVICE_CHECK_FENCE, add_site(c, value, (CheckSite){.scope = scope_of(value)}),
             NULL, NULL);
}

static bool calls(const IrBlock *block, NativeServiceId service) {
    EACH_VALUE (value, block)
        if (value->op == IR_SERVICE && value->immediate == service) return true;
    return false;
}

// A store of a phi may be the ends of two arms that the optimiser has joined.
static bool does_work(const IrBlock *block) {
    return calls(block, SERVICE_CHECK_REACH) || calls(block, SERVICE_CHECK_ATOMIC) ||
           calls(block, SERVICE_PRINTF) ||
           (calls(block, SERVICE_CHECK_STORE) &&
            !(block->first->op == IR_PHI && block->last->op == IR_EXIT));
}

static void mark_behind(bool *marks, const IrBlock *block) {
    for (unsigned i = 0; i < block->successor_count; i++) {
        const IrBlock *next = block->successors[i];
        if (marks[next->index]) continue;
        marks[next->index] = true;
        mark_behind(marks, next);
    }
}

typedef struct Edge {
    IrBlock *from, *to;
    NativeServiceId service;
} Edge;

typedef LIST(Edge) EdgeList;

// A thread that returns early is excused from barriers, as on the GPU. One that goes round the last
// barrier, to do the work that follows it, is not.
static void find_bypasses(Checker *c, EdgeList *edges) {
    size_t count = c->function->blocks.count;
    bool *before_barrier = NEW_ARRAY(c->arena, bool, count);
    bool *behind_barrier = NEW_ARRAY(c->arena, bool, count);
    bool *before_work = NEW_ARRAY(c->arena, bool, count);
    EACH_BLOCK (block, c->function) {
        if (!calls(block, SERVICE_CHECK_BARRIER)) continue;
        ir_mark_leading_to(before_barrier, block);
        mark_behind(behind_barrier, block);
    }
    EACH_BLOCK (block, c->function)
        if (behind_barrier[block->index] && does_work(block))
            ir_mark_leading_to(before_work, block);
    EACH_BLOCK (block, c->function) {
        for (unsigned i = 0; block->successor_count == 2 && i < 2; i++) {
            IrBlock *to = block->successors[i];
            if (before_barrier[block->successors[!i]->index] && !before_barrier[to->index] &&
                before_work[to->index])
                LIST_PUSH(c->arena, edges, (Edge){block, to, SERVICE_CHECK_BYPASS});
        }
    }
}

// What remains of a wait for a flag that is not volatile: the compiler reads it once.
static bool never_changes(const IrFunction *function, const IrLoop *loop) {
    for (uint32_t i = loop->header->index; i <= loop->last; i++)
        EACH_VALUE (value, function->blocks.items[i])
            if (!ir_has(value->op, PURE) && value->op != IR_JUMP && value->op != IR_BRANCH &&
                value->op != IR_SERVICE_IF)
                return false;
    return true;
}

void check_departures(Checker *c) {
    IrFunction *function = c->function;
    EdgeList edges = {0};
    find_bypasses(c, &edges);
    EACH_BLOCK (block, function) {
        if (!ir_is_header(block) || !never_changes(function, block->loop)) continue;
        LIST_EACH (from, &block->predecessors)
            if (ir_loop_contains(block->loop, *from))
                LIST_PUSH(c->arena, &edges, (Edge){*from, block, SERVICE_CHECK_ENDLESS});
    }
    LIST_EACH (edge, &edges) {
        IrValue *site = add_site(c, edge->from->last, (CheckSite){0});
        IrBuilder b = ir_before(function, ir_split_edge(function, edge->from, edge->to)->last);
        call(&b, edge->service, site, NULL, NULL);
    }
}
