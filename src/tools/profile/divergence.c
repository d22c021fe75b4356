// Advice on branches. A branch's *shadow* is the code between it and the point where its ways must
// meet again. Its waste is the warp instructions that the shadow would save if warps there were as
// full as those that enter it. Shadows nest, so the smallest are charged first, and then count as
// mended.
#include "ptx/flow.h"
#include "tools/profile/advice.h"
#include "tools/profile/words.h"

#include <stdlib.h>

// Of the kernel's instructions. Bounds tests and work for the first few threads are usual, so a
// branch that does not mix its lanes must waste more, and a good deal for each warp.
static const double LEAST_RAGGED_SHARE = 0.2, LEAST_TIDY_SHARE = 0.35, LEAST_TIDY_PER_WARP = 40;

typedef struct Node Node;
typedef LIST(Node *) NodeList;

// A stretch that ran, or the function's end.
struct Node {
    uint32_t length;
    double warps, lanes, mended_warps;
    const Instruction *branch; // its last, if that diverged
    NodeList successors, predecessors;
    uint32_t order; // from 1, in postorder from the end backwards
    Node *meeting;  // its immediate post-dominator
    NodeList shadow;
    const Node *found_for, *charged_to; // the latest branch whose shadow it was in
};

typedef struct Graph {
    Arena *arena;
    const PtxBody *body;
    Node *nodes; // by position, with the end behind the last
    NodeList postorder;
} Graph;

static void connect(Graph *graph, Node *from, size_t position) {
    Node *to = &graph->nodes[position];
    if (position < graph->body->instructions.count && !to->warps) return;
    LIST_PUSH(graph->arena, &from->successors, to);
    LIST_PUSH(graph->arena, &to->predecessors, from);
}

static void connect_stretch(Graph *graph, uint32_t first) {
    Node *node = &graph->nodes[first];
    uint32_t next = first + node->length;
    const PtxInstruction *last = &graph->body->instructions.items[next - 1];
    PtxOpcode opcode = last->mnemonic->opcode;
    bool goes_on = !ptx_ends_stretch(last) || opcode == PTX_CALL;
    node->branch = graph->nodes[next - 1].branch;
    if (goes_on || last->guard) connect(graph, node, next);
    if (opcode == PTX_BRA) {
        connect(graph, node, last->operands[0].label->position);
    } else if (opcode == PTX_BRX) {
        const PtxOperand *targets = last->operands[1].label->targets;
        for (unsigned i = 0; i < targets->count; i++)
            connect(graph, node, targets->elements[i].label->position);
    } else if (!goes_on) {
        connect(graph, node, graph->body->instructions.count);
    }
}

static Graph build_graph(Arena *arena, const ProfiledKernel *kernel, const PtxFunction *function) {
    size_t count = function->body->instructions.count;
    Graph graph = {arena, function->body, .nodes = NEW_ARRAY(arena, Node, count + 1)};
    LIST_EACH (at, &kernel->instructions) {
        if ((*at)->function != function) continue;
        Node *node = &graph.nodes[position_in(function, (*at)->ptx)];
        node->mended_warps = node->warps += (double)(*at)->counts[COUNT_WARP_INSTRUCTIONS];
        node->lanes += (double)(*at)->counts[COUNT_ACTIVE_LANES];
        if ((*at)->splits.count) node->branch = *at;
    }
    for (uint32_t i = 0; i < count; i++) {
        graph.nodes[i].length = ptx_stretch_length(graph.body, i);
        if (graph.nodes[i].length && graph.nodes[i].warps) connect_stretch(&graph, i);
    }
    return graph;
}

static void order_backwards(Graph *graph, Node *node) {
    node->order = UINT32_MAX;
    LIST_EACH (predecessor, &node->predecessors)
        if (!(*predecessor)->order) order_backwards(graph, *predecessor);
    LIST_PUSH(graph->arena, &graph->postorder, node);
    node->order = (uint32_t)graph->postorder.count;
}

static Node *common_meeting(Node *a, Node *b) {
    while (a != b) {
        while (a->order < b->order) a = a->meeting;
        while (b->order < a->order) b = b->meeting;
    }
    return a;
}

// After Cooper, Harvey and Kennedy, on the reversed graph.
static void find_meetings(Graph *graph) {
    Node *end = &graph->nodes[graph->body->instructions.count];
    order_backwards(graph, end);
    end->meeting = end;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = graph->postorder.count - 1; i--;) {
            Node *node = graph->postorder.items[i], *meeting = NULL;
            LIST_EACH (next, &node->successors)
                if ((*next)->meeting) meeting = meeting ? common_meeting(meeting, *next) : *next;
            changed |= meeting != node->meeting;
            node->meeting = meeting;
        }
    }
}

static void find_shadow(Arena *arena, Node *branch) {
    NodeList *shadow = &branch->shadow;
    for (size_t done = 0; done <= shadow->count; done++) {
        LIST_EACH (next, &(done ? shadow->items[done - 1] : branch)->successors) {
            if (*next == branch->meeting || (*next)->found_for == branch) continue;
            (*next)->found_for = branch;
            LIST_PUSH(arena, shadow, *next);
        }
    }
}

static int compare_shadows(const void *left, const void *right) {
    const Node *a = *(const Node *const *)left, *b = *(const Node *const *)right;
    if (a->shadow.count != b->shadow.count) return a->shadow.count < b->shadow.count ? -1 : 1;
    uint64_t first = a->branch->splits.count, second = b->branch->splits.count;
    return first != second ? (first < second) - (first > second) : (a < b) - (a > b);
}

typedef struct Charge {
    double waste, instructions, lanes; // the last two of the whole shadow
    double entering_lanes;             // in a warp
    bool is_loop;
} Charge;

static Charge charge(Node *branch) {
    Charge result = {.entering_lanes = branch->lanes / branch->warps};
    LIST_EACH (node, &branch->shadow) (*node)->charged_to = branch;
    result.is_loop = branch->charged_to == branch;
    LIST_EACH (node, &branch->shadow)
        LIST_EACH (from, &(*node)->predecessors)
            if (result.is_loop && (*from)->charged_to != branch &&
                (*from)->lanes > result.entering_lanes * (*from)->warps)
                result.entering_lanes = (*from)->lanes / (*from)->warps;
    LIST_EACH (at, &branch->shadow) {
        Node *node = *at;
        double needed = node->lanes / result.entering_lanes;
        result.instructions += node->warps * node->length;
        result.lanes += node->lanes * node->length;
        if (needed >= node->mended_warps) continue;
        result.waste += (node->mended_warps - needed) * node->length;
        node->mended_warps = needed;
    }
    return result;
}

static void advise_on_branch(Arena *arena, const ProfiledKernel *kernel, Node *node,
                             AdviceList *candidates) {
    Charge cost = charge(node);
    const Splits *splits = &node->branch->splits;
    double share = cost.waste / (double)kernel->counts[COUNT_WARP_INSTRUCTIONS];
    bool is_ragged = 2 * splits->ragged >= splits->count;
    if (is_from_library(kernel, node->branch) ||
        share < (is_ragged ? LEAST_RAGGED_SHARE : LEAST_TIDY_SHARE) ||
        (!is_ragged && cost.waste < LEAST_TIDY_PER_WARP * (double)kernel->record.warps))
        return;
    const char *cause = "The threads of a warp go different ways here, and it runs both in turn";
    const char *remedy = "Let the 32 threads of a warp take the same way: choose by "
                         "threadIdx.x / 32, give the work to the first threads instead of every "
                         "other one, or sort the data by the condition.";
    if (cost.is_loop) {
        cause = "The threads of a warp leave this loop at different times, and wait for the last";
        remedy = "Give neighbouring threads similar amounts of work, or let a whole warp share "
                 "each long item.";
    } else if (splits->lanes - splits->taken_lanes == splits->count ||
               splits->taken_lanes == splits->count) {
        cause = "One thread of the warp goes its own way here, and the others wait";
        remedy = "Share that work among the threads; for a sum, use a tree in shared memory or "
                 "__shfl_down_sync.";
    }
    const char *problem = string_format(
        arena, "%s. With %s of 32 lanes active, that wastes %.0f%% of the kernel's instructions.",
        cause, say_mean(arena, (uint64_t)cost.lanes, (uint64_t)cost.instructions), 100 * share);
    LIST_PUSH(
        arena, candidates,
        (Advice){kernel, node->branch, NULL, problem, remedy, INSTRUCTION_WEIGHT * cost.waste});
}

void advise_on_divergence(Profile *profile, const ProfiledKernel *kernel, AdviceList *candidates) {
    Arena scratch = {0};
    bool *seen = NEW_ARRAY(&scratch, bool, kernel->module->ptx->functions.count);
    LIST_EACH (at, &kernel->instructions) {
        const PtxFunction *function = (*at)->function;
        if (!(*at)->splits.count || (*at)->line->is_library || seen[function->index]) continue;
        seen[function->index] = true;
        Graph graph = build_graph(&scratch, kernel, function);
        find_meetings(&graph);
        NodeList branches = {0};
        LIST_EACH (node, &graph.postorder) {
            if (!(*node)->branch) continue;
            find_shadow(&scratch, *node);
            LIST_PUSH(&scratch, &branches, *node);
        }
        if (branches.count)
            qsort((void *)branches.items, branches.count, sizeof(Node *), compare_shadows);
        LIST_EACH (node, &branches) advise_on_branch(profile->arena, kernel, *node, candidates);
    }
    arena_free(&scratch);
}
