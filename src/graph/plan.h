// Orders the kernels that put a set of nodes into memory.
#ifndef ARRAYD_GRAPH_PLAN_H
#define ARRAYD_GRAPH_PLAN_H

#include "graph/lower.h"

typedef struct {
    Task *first;   // each task comes after those that it reads
    Node **inputs; // the nodes already in memory that the targets need or are
    size_t input_count;
} Plan;

// Reorders `targets`, none of which is empty. The plan is in the arena.
bool plan_create(Graph *graph, Node **targets, size_t count, Plan *plan);

// Makes the nodes forget their tasks. Call it after plan_create, whatever that returned.
void plan_forget(const Plan *plan);

// The most device memory that the tasks' targets take at one time.
size_t plan_peak_bytes(const Plan *plan);

// Calls release(argument, task) for each temporary that `reader` is the last to read.
void plan_each_spent(const Task *reader, void (*release)(void *, Task *), void *argument);

#endif
