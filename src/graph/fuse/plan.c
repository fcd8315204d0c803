// Graphs may be a million nodes deep, so they are walked with lists in the arena.
#include "graph/fuse/plan.h"

#include "graph/build/node.h"
#include "graph/fuse/explain.h"
#include "graph/fuse/fuse.h"
#include "graph/fuse/invocation.h"
#include "graph/fuse/overwrite.h"

#include <stdlib.h>

// A call's results are computed together, so whatever reaches one of them reaches all.
static Node *fellow_result(const Node *node, int i) {
    return node->kind == NODE_CALL ? node->invocation->results[i] : NULL;
}

// `reader` is NULL for a target.
static bool count_use(Graph *graph, Pointers *unvisited, Node *node, Node *reader) {
    if (node->planning.run == graph->runs) {
        node->planning.uses++;
        return true;
    }
    memset(&node->planning, 0, sizeof node->planning);
    node->planning.run = graph->runs;
    node->planning.uses = 1;
    node->planning.reader = reader;
    node->planning.is_target = !reader;
    node->planning.is_kept = node_is_input(node);
    return context_push(graph->context, unvisited, node);
}

static bool count_uses(Graph *graph, const Pointers *targets, const Pointers *held, Plan *plan) {
    Pointers unvisited = {0};
    graph->runs++;
    for (size_t i = 0; i < targets->count; i++)
        if (!count_use(graph, &unvisited, targets->items[i], NULL))
            return false;
    while (unvisited.count > 0) {
        Node *node = unvisited.items[--unvisited.count];
        if (node_is_input(node) && !context_push(graph->context, &plan->inputs, node))
            return false;
        node->planning.place = plan->reductions.count;
        if (node->kind == NODE_REDUCE && !context_push(graph->context, &plan->reductions, node))
            return false;
        for (int i = 0; i < 3 && node->operands[i]; i++)
            if (!count_use(graph, &unvisited, node->operands[i], node))
                return false;
        for (int i = 0; i < LIBRARY_ARRAYS; i++)
            if (fellow_result(node, i) &&
                !count_use(graph, &unvisited, fellow_result(node, i), node))
                return false;
    }
    // A held node counts as used once more, so that it is stored if it is costly to compute again.
    for (size_t i = 0; held && i < held->count; i++) {
        Node *node = held->items[i];
        node->planning.uses += node->planning.run == graph->runs;
    }
    return true;
}

// The node that a task's access `i` reads, or NULL. The last access is the target's store, for
// which this gives the base of an update.
static Node *source_of(const Task *task, int i) {
    if (i == task->kernel.access_count - 1)
        return task->base;
    return task_has_sibling(task, task->nodes[i]) ? NULL : task->nodes[i];
}

static int compare_latest_first(const void *a, const void *b) {
    const int64_t x = (*(Node *const *)a)->id, y = (*(Node *const *)b)->id;
    return (x < y) - (x > y);
}

static bool append(Graph *graph, Task *task, Task ***end) {
    for (int i = 0; i < task->kernel.access_count; i++)
        if (source_of(task, i))
            source_of(task, i)->planning.last_reader = task;
    for (Node **sibling = task->siblings; *sibling; sibling++) {
        Task *placeholder = task_create(graph);
        if (!placeholder)
            return false;
        placeholder->target = *sibling;
        append(graph, placeholder, end);
    }
    task->target->planning.task = **end = task;
    *end = &task->next;
    return true;
}

static bool create_tasks(Graph *graph, Pointers *targets, Plan *plan) {
    Context *context = graph->context;
    // The earliest is planned first, so that a target which another one needs is loaded there.
    if (targets->count > 1)
        qsort(targets->items, targets->count, sizeof(Node *), compare_latest_first);
    Pointers pending = {0};
    for (size_t i = 0; i < targets->count; i++)
        if (!context_push(context, &pending, targets->items[i]))
            return false;

    Task *task = NULL, **end = &plan->first;
    while (pending.count > 0) {
        Node *node = pending.items[pending.count - 1];
        if (node_in_memory(node)) {
            pending.count--;
            continue;
        }
        if (!context_check(context) || (!task && !(task = task_create(graph))))
            return false;
        task->target = node;
        Node *needed = fuse_task(graph, task, &plan->reductions);
        if (needed ? !context_push(context, &pending, needed) : !append(graph, task, &end))
            return false;
        task = needed ? task : NULL;
    }
    return true;
}

static bool reach(Graph *graph, Pointers *found, Node *node) {
    const bool is_new = node->traced != graph->traces;
    node->traced = graph->traces;
    return !is_new || context_push(graph->context, found, node);
}

bool plan_trace(Graph *graph, const Pointers *roots, const Pointers *ends, Pointers *found) {
    graph->traces++;
    *found = (Pointers){0};
    for (size_t i = 0; ends && i < ends->count; i++)
        ((Node *)ends->items[i])->traced = graph->traces;
    for (size_t i = 0; i < roots->count; i++)
        if (!reach(graph, found, roots->items[i]))
            return false;
    for (int i = 0; i < graph->checks.count; i++)
        if (!reach(graph, found, graph->checks.items[i].status))
            return false;
    for (size_t i = 0; i < found->count; i++) {
        const Node *node = found->items[i];
        if (node->planning.task)
            continue;
        for (int k = 0; k < 3 && node->operands[k]; k++)
            if (!reach(graph, found, node->operands[k]))
                return false;
        for (int k = 0; k < LIBRARY_ARRAYS; k++)
            if (fellow_result(node, k) && !reach(graph, found, fellow_result(node, k)))
                return false;
    }
    return true;
}

bool plan_owns_buffer(const Graph *graph, const Node *node) {
    const Buffer *buffer = node->buffer;
    if (!buffer)
        return node->is_simulated;
    return buffer_is_private(buffer, graph->context) && buffer->nodes <= 1 &&
           buffer->bytes == node_bytes(node);
}

// Keeps in memory only what the held nodes need. Constants and random draws are generated again.
static bool keep_only_held(Graph *graph, const Pointers *held, Plan *plan) {
    for (size_t i = 0; i < plan->inputs.count; i++) {
        Node *node = plan->inputs.items[i];
        node->planning.is_kept = !plan_owns_buffer(graph, node);
    }
    Pointers found;
    if (!plan_trace(graph, held, NULL, &found))
        return false;
    for (size_t i = 0; i < found.count; i++) {
        Node *node = found.items[i];
        node->planning.is_kept = node_is_input(node) || node_has_operands(node);
        if (node_is_input(node) && node->planning.run != graph->runs &&
            !context_push(graph->context, &plan->inputs, node))
            return false;
    }
    return true;
}

static bool is_dead_after(const Task *reader, const Node *node) {
    return node && node->planning.last_reader == reader && !node->planning.is_kept;
}

static bool reads_elsewhere(const Task *call, const Node *base) {
    for (int i = 0; i < call->kernel.access_count; i++)
        if (call->nodes[i] == base)
            return true;
    return false;
}

static Node *find_donor(const Task *task) {
    if (task->invocation)
        return is_dead_after(task, task->base) && !reads_elsewhere(task, task->base) ? task->base
                                                                                     : NULL;
    if (task->base)
        return is_dead_after(task, task->base) && overwrite_is_safe(task, task->base) ? task->base
                                                                                      : NULL;
    for (int i = 0; i < task->kernel.access_count && task->kernel.inner_axes == 0; i++) {
        Node *node = source_of(task, i);
        if (is_dead_after(task, node) && node_bytes(node) == node_bytes(task->target) &&
            overwrite_is_safe(task, node))
            return node;
    }
    return NULL;
}

// Whether a kernel may run to its end whatever the deadline: its work is short, or in proportion to
// the array that it writes.
static bool may_run_through(const Task *task) {
    enum { SHORT_WORK = 1 << 26, WORK_PER_ELEMENT = 1024 };
    return !task->invocation && task->kernel.instruction_count > 0 &&
           kernel_work(&task->kernel) <=
               MAX(SHORT_WORK, WORK_PER_ELEMENT * (double)task->target->shape->size);
}

// See Graph's `atomic`. Returns the last task if it may take an input's memory.
static Task *spare_inputs(const Plan *plan) {
    Task *last = plan->first;
    while (last && last->next)
        last = last->next;
    last = last && may_run_through(last) ? last : NULL;
    for (size_t i = 0; i < plan->inputs.count; i++)
        ((Node *)plan->inputs.items[i])->planning.last_reader = last;
    return last;
}

// Call it after the trace of the held nodes.
static void offer_replaced(const Graph *graph, Task *last) {
    Node *old = graph->atomic.replaced ? node_unreshaped(graph->atomic.replaced) : NULL;
    if (old && last && !last->donor && !last->base && last->target->kind != NODE_SORT &&
        old->traced != graph->traces && !old->planning.task && plan_owns_buffer(graph, old) &&
        node_bytes(old) == node_bytes(last->target) && !reads_elsewhere(last, old))
        last->donor = old;
}

bool plan_create(Graph *graph, Pointers *targets, const Pointers *held, Boundary boundary,
                 Plan *plan) {
    *plan = (Plan){0};
    if (!count_uses(graph, targets, held, plan))
        return false;
    for (size_t i = 0; i < targets->count; i++) {
        Node *target = targets->items[i];
        target->planning.boundary = boundary == BOUNDARY_ITERATION && target->kind == NODE_UPDATE
                                        ? BOUNDARY_WRITE
                                        : boundary;
    }
    if (!create_tasks(graph, targets, plan) || (held && !keep_only_held(graph, held, plan)))
        return false;
    for (size_t i = 0; i < targets->count; i++)
        ((Node *)targets->items[i])->planning.is_kept = true;
    Task *last = graph->atomic.is_on && held ? spare_inputs(plan) : NULL;
    for (Task **link = &plan->first, *task; (task = *link); link = &task->next) {
        if (task->invocation)
            invocation_keep(task, held != NULL);
        if (!(task->donor = find_donor(task)) && task->base && !overwrite_copy_rest(graph, link))
            return false;
    }
    offer_replaced(graph, last);
    return true;
}

bool plan_simulate(Graph *graph, const Plan *plan) {
    for (const Task *task = plan->first; task; task = task->next) {
        if (!explain_task(graph, task))
            return false;
        task->target->is_simulated = task->target->planning.is_kept;
    }
    graph->checks.count = 0;
    return true;
}

void plan_forget(Graph *graph, const Plan *plan) {
    for (Task *task = plan->first, *next; task; task = next) {
        next = task->next;
        task->next = graph->spare_tasks;
        graph->spare_tasks = task;
        task->target->planning.task = NULL;
        if (task->target->buffer || task->target->is_simulated)
            node_become_data(task->target);
    }
}

void plan_each_dead(const Task *reader, void (*release)(void *, Node *), void *argument) {
    for (int i = 0; i < reader->kernel.access_count; i++) {
        Node *node = source_of(reader, i);
        bool first_read = is_dead_after(reader, node) && node != reader->donor;
        for (int earlier = 0; earlier < i; earlier++)
            first_read &= source_of(reader, earlier) != node;
        if (first_read)
            release(argument, node);
    }
}

static void subtract_bytes(void *total, Node *node) {
    *(Integer *)total -= node_bytes(node);
}

size_t plan_peak_bytes(const Plan *plan) {
    Integer held = 0, peak = 0;
    for (const Task *task = plan->first; task; task = task->next) {
        if (task == task->target->planning.task && !task->donor)
            held += node_bytes(task->target);
        peak = MAX(peak, held);
        plan_each_dead(task, subtract_bytes, &held);
    }
    return (size_t)MIN(peak, SIZE_MAX / 2);
}
