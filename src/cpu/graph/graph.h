// Graphs as a program builds them. An executable graph is a clone, compiled to a Plan.
#ifndef HEDDLE_CPU_GRAPH_GRAPH_H
#define HEDDLE_CPU_GRAPH_GRAPH_H

#include "cpu/stream/stream.h"

typedef struct CUgraphNode_st Node;

enum {
    MEMORY_NODE_TYPES = 1 << CU_GRAPH_NODE_TYPE_MEM_ALLOC | 1 << CU_GRAPH_NODE_TYPE_MEM_FREE,
    // A graph with such nodes can be neither cloned nor made a child.
    UNIQUE_NODE_TYPES = MEMORY_NODE_TYPES | 1 << CU_GRAPH_NODE_TYPE_CONDITIONAL
};

// The value that a conditional node tests. Its handle is the address of `value`, where kernels
// store.
typedef struct Condition {
    Work work; // sets it to its default, if it has one
    _Atomic uint32_t value;
    uint32_t initial;
    bool has_default, is_used;
} Condition;

typedef struct CUgraph_st {
    Object object;
    Node *owner;    // the child-graph or conditional node that it belongs to, if any
    Pointers nodes; // in the order of creation
    // Each entry holds a reference.
    Pointers conditions, user_objects;
    bool is_being_captured;
} Graph;

struct CUgraphNode_st {
    Object object;
    Graph *graph;
    size_t index;
    uint64_t id, original_id; // the latter of the node that it is a clone of
    Pointers predecessors, successors;

    CUgraphNodeType type;
    // For a conditional node, its Condition. A child-graph node has empty work.
    Work *work;
    Pointers bodies;
    CUgraphConditionalNodeType conditional_type;
    Hints hints;
    int is_cooperative;
    bool is_disabled;
};

bool graph_exists(CUgraph graph);
bool node_exists(CUgraphNode node);

// These return NULL if memory runs out.
Graph *graph_create(Node *owner);
Graph *graph_clone(const Graph *graph, Node *owner);

CUresult graph_check_dependencies(const Graph *graph, const CUgraphNode *dependencies,
                                  size_t count);
// Takes over the caller's reference to the work, and gives the node the work's type.
CUresult graph_add_node(Graph *graph, Work *work, const CUgraphNode *dependencies, size_t count,
                        Node **node);
void graph_remove_node(Node *node);
// The clone of `original` in the graph or its bodies, or NULL.
Node *graph_find_clone(const Graph *graph, const Node *original);
// Whether it or a body has a node whose type is among the bits of `types`. A library's call does
// not count as a host node.
bool graph_has_types(const Graph *graph, unsigned types);

// Replaces the parameters of a node, which must keep its type. May give up the lock.
CUresult node_set_parameters(Node *node, CUgraphNodeParams *parameters);

// Retains each of the works, and adds it to `to`.
bool works_copy(Pointers *to, const Pointers *works);
void works_release(Pointers *works);

#define ENTER_GRAPH(graph)                                                                         \
    ENTER();                                                                                       \
    REQUIRE(graph_exists(graph))

#define ENTER_NODE(node)                                                                           \
    ENTER();                                                                                       \
    REQUIRE(node_exists(node))

#endif
