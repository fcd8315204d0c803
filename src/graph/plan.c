#include "graph/plan.h"

#include <stdlib.h>

// Graphs may be a million nodes deep, so they are walked with a stack in the arena.
typedef struct {
    Node **nodes;
    size_t count, used; // `used` is the most that it has held
} Stack;

static bool push(Context *context, Stack *stack, Node *node) {
    if (stack->count == stack->used &&
        !(stack->nodes = context_grow(context, stack->nodes, stack->used++, sizeof(Node *))))
        return false;
    stack->nodes[stack->count++] = node;
    return true;
}

static bool count_use(Graph *graph, Stack *unvisited, Node *node) {
    if (node->planning.run == graph->runs) {
        node->planning.uses++;
        return true;
    }
    node->planning.run = graph->runs;
    node->planning.uses = 1;
    return push(graph->context, unvisited, node);
}

static bool count_uses(Graph *graph, Node **targets, size_t count, Plan *plan) {
    Stack unvisited = {0}, inputs = {0};
    graph->runs++;
    for (size_t i = 0; i < count; i++)
        if (!count_use(graph, &unvisited, targets[i]))
            return false;
    while (unvisited.count > 0) {
        Node *node = unvisited.nodes[--unvisited.count];
        if (node->buffer && !push(graph->context, &inputs, node))
            return false;
        for (int i = 0; i < 3 && node->operands[i] && !node->buffer; i++)
            if (!count_use(graph, &unvisited, node->operands[i]))
                return false;
    }
    plan->inputs = inputs.nodes;
    plan->input_count = inputs.count;
    return true;
}

static void note_reads(Task *task) {
    for (int i = 0; i < task->kernel.access_count; i++) {
        const Node *node = task->nodes[i];
        if (node && node != task->target && node->planning.task)
            node->planning.task->last_reader = task;
    }
}

static int compare_latest_first(const void *a, const void *b) {
    return (*(Node *const *)b)->id - (*(Node *const *)a)->id;
}

bool plan_create(Graph *graph, Node **targets, size_t count, Plan *plan) {
    Context *context = graph->context;
    *plan = (Plan){0};
    if (!count_uses(graph, targets, count, plan))
        return false;
    // The earliest is planned first, so that a target which another one needs is loaded there.
    qsort(targets, count, sizeof(Node *), compare_latest_first);
    Stack pending = {0};
    for (size_t i = 0; i < count; i++)
        if (!push(context, &pending, targets[i]))
            return false;

    Task *task = NULL, **end = &plan->first;
    while (pending.count > 0) {
        Node *node = pending.nodes[pending.count - 1];
        if (node_in_memory(node)) {
            pending.count--;
            continue;
        }
        if (!context_check(context) ||
            (!task && !(task = context_allocate(context, 1, sizeof *task))))
            return false;
        task->target = node;
        Node *needed = lower_task(task);
        if (needed && !push(context, &pending, needed))
            return false;
        if (!needed) {
            note_reads(task);
            node->planning.task = *end = task;
            end = &task->next;
            task = NULL;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (targets[i]->planning.task)
            targets[i]->planning.task->is_output = true;
    return true;
}

void plan_forget(const Plan *plan) {
    for (Task *task = plan->first; task; task = task->next)
        task->target->planning.task = NULL;
}

void plan_each_spent(const Task *reader, void (*release)(void *, Task *), void *argument) {
    for (int i = 0; i < reader->kernel.access_count; i++) {
        Task *writer = reader->nodes[i] ? reader->nodes[i]->planning.task : NULL;
        bool first_read = writer && writer->last_reader == reader && !writer->is_output;
        for (int earlier = 0; earlier < i; earlier++)
            first_read &= reader->nodes[earlier] != reader->nodes[i];
        if (first_read)
            release(argument, writer);
    }
}

static void subtract_bytes(void *total, Task *task) {
    *(UnsignedInteger *)total -= node_bytes(task->target);
}

size_t plan_peak_bytes(const Plan *plan) {
    UnsignedInteger held = 0, peak = 0;
    for (const Task *task = plan->first; task; task = task->next) {
        held += node_bytes(task->target);
        peak = MAX(peak, held);
        plan_each_spent(task, subtract_bytes, &held);
    }
    return (size_t)MIN(peak, SIZE_MAX / 2);
}
