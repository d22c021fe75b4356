// The structure of graphs: nodes and edges, clones, and questions about them.
#include "cpu/graph/graph.h"

#include "cpu/engine/callbacks.h"

bool works_copy(Pointers *to, const Pointers *works) {
    if (!pointers_reserve(to, works->count)) return false;
    for (size_t i = 0; i < works->count; i++) pointers_add(to, work_retain(works->items[i]));
    return true;
}

void works_release(Pointers *works) {
    for (size_t i = 0; i < works->count; i++) work_release(works->items[i]);
    pointers_free(works);
}

static void finish_node(void *object) {
    Node *node = object;
    for (size_t i = 0; i < node->bodies.count; i++) object_destroy(node->bodies.items[i]);
    work_release(node->work);
    pointers_free(&node->bodies);
    pointers_free(&node->predecessors);
    pointers_free(&node->successors);
}

static void finish_graph(void *object) {
    Graph *graph = object;
    for (size_t i = 0; i < graph->nodes.count; i++) object_destroy(graph->nodes.items[i]);
    pointers_free(&graph->nodes);
    works_release(&graph->conditions);
    works_release(&graph->user_objects);
}

static const ObjectType graph_type = {finish_graph}, node_type = {finish_node};

bool graph_exists(CUgraph graph) { return object_is(graph, &graph_type); }

bool node_exists(CUgraphNode node) { return object_is(node, &node_type); }

Graph *graph_create(Node *owner) {
    Graph *graph = object_create(&graph_type, sizeof *graph, NULL);
    if (graph) graph->owner = owner;
    return graph;
}

static bool is_in(const Graph *graph, CUgraphNode node) {
    return node_exists(node) && node->graph == graph;
}

static bool connect(Node *from, Node *to) {
    return pointers_reserve(&to->predecessors, 1) && pointers_add(&from->successors, to) &&
           pointers_add(&to->predecessors, from);
}

static void disconnect(Node *from, Node *to) {
    pointers_remove(&from->successors, to);
    pointers_remove(&to->predecessors, from);
}

CUresult graph_check_dependencies(const Graph *graph, const CUgraphNode *dependencies,
                                  size_t count) {
    REQUIRE(dependencies || !count);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(is_in(graph, dependencies[i]));
        for (size_t j = 0; j < i; j++) REQUIRE(dependencies[i] != dependencies[j]);
    }
    return CUDA_SUCCESS;
}

CUresult graph_add_node(Graph *graph, Work *work, const CUgraphNode *dependencies, size_t count,
                        Node **node) {
    CUresult result = graph_check_dependencies(graph, dependencies, count);
    Node *added = !result && work && pointers_reserve(&graph->nodes, 1)
                      ? object_create(&node_type, sizeof *added, NULL)
                      : NULL;
    if (!added) {
        work_release(work);
        return result ? result : CUDA_ERROR_OUT_OF_MEMORY;
    }
    *added = (Node){.object = added->object,
                    .graph = graph,
                    .index = graph->nodes.count,
                    .id = device_new_id(),
                    .type = work->type->node_type,
                    .work = work};
    pointers_add(&graph->nodes, added);
    for (size_t i = 0; i < count; i++) {
        if (connect(dependencies[i], added)) continue;
        graph_remove_node(added);
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *node = added;
    return CUDA_SUCCESS;
}

void graph_remove_node(Node *node) {
    while (node->predecessors.count) disconnect(node->predecessors.items[0], node);
    while (node->successors.count) disconnect(node, node->successors.items[0]);
    Pointers *nodes = &node->graph->nodes;
    pointers_remove(nodes, node);
    for (size_t i = node->index; i < nodes->count; i++) ((Node *)nodes->items[i])->index = i;
    object_destroy(node);
}

static bool clone_node(Graph *graph, const Node *original) {
    Node *node;
    if (graph_add_node(graph, work_retain(original->work), NULL, 0, &node) ||
        !pointers_reserve(&node->bodies, original->bodies.count))
        return false;
    node->original_id = original->id;
    node->type = original->type;
    node->conditional_type = original->conditional_type;
    node->hints = original->hints;
    node->is_cooperative = original->is_cooperative;
    for (size_t i = 0; i < original->bodies.count; i++) {
        Graph *body = graph_clone(original->bodies.items[i], node);
        if (!body) return false;
        pointers_add(&node->bodies, body);
    }
    return true;
}

static bool fill_clone(Graph *clone, const Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (!clone_node(clone, graph->nodes.items[i])) return false;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Pointers *predecessors = &((Node *)graph->nodes.items[i])->predecessors;
        for (size_t j = 0; j < predecessors->count; j++)
            if (!connect(clone->nodes.items[((Node *)predecessors->items[j])->index],
                         clone->nodes.items[i]))
                return false;
    }
    return works_copy(&clone->conditions, &graph->conditions) &&
           works_copy(&clone->user_objects, &graph->user_objects);
}

Graph *graph_clone(const Graph *graph, Node *owner) {
    Graph *clone = graph_create(owner);
    if (!clone || fill_clone(clone, graph)) return clone;
    object_destroy(clone);
    return NULL;
}

Node *graph_find_clone(const Graph *graph, const Node *original) {
    // Unless nodes have been removed, it has the same index.
    for (size_t i = 0, count = graph->nodes.count; i < count; i++) {
        Node *node = graph->nodes.items[(original->index + i) % count];
        if (node->original_id == original->id) return node;
        for (size_t j = 0; j < node->bodies.count; j++) {
            Node *found = graph_find_clone(node->bodies.items[j], original);
            if (found) return found;
        }
    }
    return NULL;
}

bool graph_has_types(const Graph *graph, unsigned types) {
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (types >> node->type & 1 && !work_is_library_call(node->work)) return true;
        for (size_t j = 0; j < node->bodies.count; j++)
            if (graph_has_types(node->bodies.items[j], types)) return true;
    }
    return false;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
    ENTER();
    REQUIRE(graph && !flags);
    REQUIRE_MEMORY(*graph = graph_create(NULL));
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) {
    ENTER_GRAPH(graph);
    REQUIRE(!graph->owner);
    REQUIRE_OR(!graph->is_being_captured, CUDA_ERROR_ILLEGAL_STATE);
    object_destroy(graph);
    return CUDA_SUCCESS;
}

CUresult cuGraphClone(CUgraph *clone, CUgraph graph) {
    ENTER_GRAPH(graph);
    REQUIRE(clone);
    REQUIRE_OR(!graph_has_types(graph, UNIQUE_NODE_TYPES), CUDA_ERROR_NOT_SUPPORTED);
    REQUIRE_MEMORY(*clone = graph_clone(graph, NULL));
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone) {
    ENTER_GRAPH(clone);
    REQUIRE(node && node_exists(original));
    REQUIRE(*node = graph_find_clone(clone, original));
    return CUDA_SUCCESS;
}

// Allocations share addresses according to the edges.
static CUresult check_removal(const Graph *graph) {
    return graph_has_types(graph, MEMORY_NODE_TYPES) ? CUDA_ERROR_NOT_SUPPORTED : CUDA_SUCCESS;
}

CUresult cuGraphDestroyNode(CUgraphNode node) {
    ENTER_NODE(node);
    TRY(check_removal(node->graph));
    graph_remove_node(node);
    return CUDA_SUCCESS;
}

// An answer that is a list: `*count` gives the room, and gets the length. With no array, it gets
// the full length.
typedef struct Listing {
    CUgraphNode *nodes, *others;
    CUgraphEdgeData *edges;
    size_t room, length;
} Listing;

static void list(Listing *listing, Node *node, Node *other) {
    size_t at = listing->length++;
    if (!listing->nodes || at >= listing->room) return;
    listing->nodes[at] = node;
    if (listing->others) listing->others[at] = other;
    if (listing->edges) listing->edges[at] = (CUgraphEdgeData){0};
}

static CUresult end_listing(Listing *listing, size_t *count) {
    *count = listing->nodes ? MINIMUM(listing->length, listing->room) : listing->length;
    while (listing->nodes && listing->length < listing->room) list(listing, NULL, NULL);
    return CUDA_SUCCESS;
}

static CUresult list_nodes(const Pointers *all, bool only_roots, CUgraphNode *nodes,
                           CUgraphEdgeData *edges, size_t *count) {
    REQUIRE(count);
    Listing listing = {.nodes = nodes, .edges = edges, .room = *count};
    for (size_t i = 0; i < all->count; i++) {
        Node *node = all->items[i];
        if (!only_roots || !node->predecessors.count) list(&listing, node, NULL);
    }
    return end_listing(&listing, count);
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
    ENTER_GRAPH(graph);
    return list_nodes(&graph->nodes, false, nodes, NULL, count);
}

CUresult cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count) {
    ENTER_GRAPH(graph);
    return list_nodes(&graph->nodes, true, nodes, NULL, count);
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *edges,
                                       size_t *count) {
    ENTER_NODE(node);
    return list_nodes(&node->predecessors, false, nodes, edges, count);
}

CUresult cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes,
                                         CUgraphEdgeData *edges, size_t *count) {
    ENTER_NODE(node);
    return list_nodes(&node->successors, false, nodes, edges, count);
}

CUresult cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to,
                            CUgraphEdgeData *edges, size_t *count) {
    ENTER_GRAPH(graph);
    REQUIRE(count && !from == !to);
    Listing listing = {from, to, edges, *count, 0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        for (size_t j = 0; j < node->predecessors.count; j++)
            list(&listing, node->predecessors.items[j], node);
    }
    return end_listing(&listing, count);
}

static CUresult check_edges(const Graph *graph, const CUgraphNode *from, const CUgraphNode *to,
                            size_t count, bool must_exist) {
    REQUIRE(!count || (from && to));
    for (size_t i = 0; i < count; i++) {
        REQUIRE(is_in(graph, from[i]) && is_in(graph, to[i]) && from[i] != to[i]);
        REQUIRE(pointers_have(&to[i]->predecessors, from[i]) == must_exist);
    }
    return CUDA_SUCCESS;
}

// Every edge is a full dependency, which also keeps the promise of a programmatic one.
CUresult cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *edges, size_t count) {
    (void)edges;
    ENTER_GRAPH(graph);
    TRY(check_edges(graph, from, to, count, false));
    for (size_t i = 0; i < count; i++)
        REQUIRE_MEMORY(pointers_have(&to[i]->predecessors, from[i]) || connect(from[i], to[i]));
    return CUDA_SUCCESS;
}

CUresult cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                      const CUgraphEdgeData *edges, size_t count) {
    (void)edges;
    ENTER_GRAPH(graph);
    TRY(check_edges(graph, from, to, count, true));
    TRY(check_removal(graph));
    for (size_t i = 0; i < count; i++) disconnect(from[i], to[i]);
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
    return cuGraphNodeGetDependencies_v2(node, nodes, NULL, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count) {
    return cuGraphNodeGetDependentNodes_v2(node, nodes, NULL, count);
}

CUresult cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count) {
    return cuGraphGetEdges_v2(graph, from, to, NULL, count);
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                size_t count) {
    return cuGraphAddDependencies_v2(graph, from, to, NULL, count);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   size_t count) {
    return cuGraphRemoveDependencies_v2(graph, from, to, NULL, count);
}
