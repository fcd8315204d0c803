#include "graph/run/advance.h"

#include "base/clock.h"
#include "graph/build/node.h"
#include "graph/build/subexpression.h"
#include "graph/run/batch.h"
#include "graph/run/pending.h"
#include "graph/run/run.h"

// How far a batch runs ahead: some milliseconds of a GPU's work, and of the host's.
#define MOST_WORK_AHEAD 0x1p33
#define MOST_TIME_AHEAD (2 * MILLISECOND)

// The node to compute for this one; NULL if it is in memory or costs nothing to generate.
static Node *find_target(Node *node) {
    node = node_unreshaped(node);
    return node->shape->size > 0 && node->kind >= NODE_PARAMETER ? node : NULL;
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

// The plan stays empty if there is nothing to compute. Call plan_forget, whatever this returns.
static bool make_plan(Graph *graph, const Pointers *wanted, const Pointers *held, Plan *plan) {
    Pointers targets = {0};
    *plan = (Plan){0};
    subexpression_forget_all(graph);
    for (size_t i = 0; i < wanted->count; i++) {
        Node *node = find_target(wanted->items[i]);
        if (node && !context_push(graph->context, &targets, node))
            return false;
    }
    if (!checks_list(graph, &targets))
        return false;
    if (targets.count == 0)
        return true;
    const size_t wanted_count = targets.count;
    if (!add_small_readers(graph, &targets, held))
        return false;
    // plan_create reorders the list, so the small readers are told apart by a copy of it.
    Pointers readers = {0};
    for (size_t i = wanted_count; graph->explanation && i < targets.count; i++)
        if (!context_push(graph->context, &readers, targets.items[i]))
            return false;
    if (!plan_create(graph, &targets, held, BOUNDARY_ITERATION, plan))
        return false;
    for (size_t i = 0; i < readers.count; i++) {
        Node *reader = readers.items[i];
        if (reader->kind != NODE_UPDATE)
            reader->planning.boundary = BOUNDARY_BEFORE_WRITE;
    }
    return true;
}

bool graph_advance(Graph *graph, const Pointers *wanted, const Pointers *held) {
    Plan plan;
    const bool ok =
        make_plan(graph, wanted, held, &plan) && (!plan.first || batch_launch(graph, &plan));
    plan_forget(graph, &plan);
    if (!ok)
        graph_wait(graph);
    return ok && graph_keep_pace(graph);
}

static void pretend(const Pointers *wanted) {
    for (size_t i = 0; i < wanted->count; i++) {
        Node *node = find_target(wanted->items[i]);
        if (node)
            node_become_data(node);
    }
}

bool graph_simulate_advance(Graph *graph, const Pointers *wanted, const Pointers *held) {
    if (!graph->explanation) {
        pretend(wanted);
        return true;
    }
    Plan plan;
    const bool ok = make_plan(graph, wanted, held, &plan) && plan_simulate(graph, &plan);
    plan_forget(graph, &plan);
    return ok;
}

bool graph_keep_pace(Graph *graph) {
    return graph_is_idle(graph) ||
           (graph->batch.work <= MOST_WORK_AHEAD &&
            clock_now() - graph->batch.began < MOST_TIME_AHEAD) ||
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
                                     has_layout ? node->layout : NULL,
                                     node->kind == NODE_CALL ? node->invocation : NULL};
        for (size_t k = 0; k < COUNT_OF(parts); k++)
            if (parts[k] && !context_push(graph->context, kept, parts[k]))
                return false;
    }
    for (int i = 0; i < graph->checks.count; i++)
        if (!context_push(graph->context, kept, graph->checks.items[i].problem))
            return false;
    if (graph->windows && !context_push(graph->context, kept, graph->windows))
        return false;
    const Explanation *explanation = graph->explanation;
    if (explanation && (!context_push(graph->context, kept, explanation->kernels) ||
                        !context_push(graph->context, kept, explanation->lines)))
        return false;
    subexpression_forget_all(graph);
    graph->spare_tasks = NULL;
    graph->dropped = graph->nodes - (int64_t)found.count;
    return true;
}
