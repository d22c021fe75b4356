// A plan is a graph in the form that launches use: steps in an order that respects the edges, with
// child graphs spliced in. It is Work, and never changes, so updates leave launches in flight
// alone.
#ifndef HEDDLE_CPU_GRAPH_PLAN_H
#define HEDDLE_CPU_GRAPH_PLAN_H

#include "cpu/graph/graph.h"

// Fails with CUDA_ERROR_INVALID_VALUE if the graph has a cycle.
CUresult plan_compile(const Graph *graph, Work **plan);

// Makes a task for each step, to run after `gate` and at its position. Retains the last in `*end`.
// With `frees_first`, memory that the plan allocates may still be in use from an earlier launch.
CUresult plan_launch(Work *plan, bool frees_first, Task *gate, Task **end);

#endif
