#include "graph/advance.h"

#include "base/clock.h"
#include "graph/batch.h"
#include "graph/node.h"
#include "graph/run.h"
#include "graph/twins.h"

// How far a batch runs ahead: some milliseconds of a GPU's work, and of the host's.
#define MOST_WORK_AHEAD 0x1p33
#define MOST_TIME_AHEAD (2 * MILLISECOND)

// The node to compute for this one; NULL if it is in memory or costs nothing to generate.
static Node *find_target(Node *node) {
    node = node_unreshaped(node);
    return node->shape->size > 0 && (node_has_operands(node) || node->kind == NODE_RANDOM) ? node
                                                                                           : NULL;
}

// An update could not be done in place while a held node still has to read its base, as `t` has in
// `t = a[i].copy(); a[i] = a[j]`. So held nodes that are small beside that base are computed too.
static bool add_small_readers(Graph *graph, Pointers *targets, const Pointers *held) {
    size_t most = 0;
    bool traced = false;
    for (size_t i = 0; i < targets->count; i++) {
        const Node *target = targets->items[i], *base = target;
        while (base->kind == NODE_UPDATE)
            base = base->operands[0];
        if (base == target || !plan_owns_buffer(graph, base))
            continue;
        if (!traced && !plan_trace(graph, held, targets, &(Pointers){0}))
            return false;
        traced = true;
        if (base->traced == graph->traces)
            most = MAX(most, node_bytes(base) / 2);
    }
    for (size_t i = 0; most > 0 && i < held->count; i++) {
        Node *node = find_target(held->items[i]);
        if (node && node_bytes(node) <= most && !context_push(graph->context, targets, node))
            return false;
    }
    return true;
}

bool graph_advance(Graph *graph, const Pointers *wanted, const Pointers *held) {
    Context *context = graph->context;
    Pointers targets = {0};
    twins_forget(graph);
    for (size_t i = 0; i < wanted->count; i++) {
        Node *node = find_target(wanted->items[i]);
        if (node && !context_push(context, &targets, node))
            return false;
    }
    if (targets.count == 0)
        return graph_keep_pace(graph);
    Plan plan = {0};
    const bool ok = add_small_readers(graph, &targets, held) &&
                    plan_create(graph, &targets, held, &plan) && batch_launch(graph, &plan);
    plan_forget(graph, &plan);
    if (!ok || graph->batch.work > MOST_WORK_AHEAD)
        return graph_wait(graph) && ok;
    return graph_keep_pace(graph);
}

void graph_pretend(const Pointers *wanted) {
    for (size_t i = 0; i < wanted->count; i++) {
        Node *node = find_target(wanted->items[i]);
        if (node)
            node_become_data(node);
    }
}

bool graph_keep_pace(Graph *graph) {
    return graph_is_idle(graph) || clock_now() - graph->batch.began < MOST_TIME_AHEAD ||
           graph_wait(graph);
}

bool graph_keep(Graph *graph, const Pointers *held, Pointers *kept) {
    Pointers found;
    if (!plan_trace(graph, held, NULL, &found))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        const Node *node = found.items[i];
        const bool has_layout =
            node->kind == NODE_VIEW || node->kind == NODE_GATHER || node->kind == NODE_UPDATE;
        const void *const parts[] = {node, node->shape, node->buffer,
                                     has_layout ? node->layout : NULL};
        for (size_t k = 0; k < COUNT_OF(parts); k++)
            if (parts[k] && !context_push(graph->context, kept, parts[k]))
                return false;
    }
    twins_forget(graph);
    graph->spare_tasks = NULL;
    graph->dropped = graph->nodes - (int64_t)found.count;
    return true;
}
