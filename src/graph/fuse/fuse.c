#include "graph/fuse/fuse.h"

#include "graph/fuse/explain.h"
#include "graph/fuse/invocation.h"
#include "graph/fuse/lower.h"
#include "graph/fuse/overwrite.h"
#include "graph/fuse/reuse.h"

#include <stdlib.h>

// Each of the next three makes the target's values the operand of `store`, and returns the layout
// to store them along.

static int lower_plain(KernelBuilder *builder, Node *node, Instruction *store) {
    const Node *along = builder->anchor && store->scope == SCOPE_ROW ? builder->anchor : node;
    const Path path = {builder_layout(builder, layout_contiguous(along->shape)), store->scope};
    store->operands[0] = (int16_t)lower_node(builder, node, path);
    return store->operands[0] == FAILED ? FAILED : path.layout;
}

static int lower_scan(KernelBuilder *builder, const Node *node, Instruction *store) {
    Node *source = node->operands[0];
    const Path path = {builder_operand_layout(builder, node), SCOPE_ELEMENT, 0, source, source};
    const Instruction scan = builder_instruction(
        CODE_SCAN, node->op, reducer_result(node->op, source->dtype), SCOPE_ELEMENT);
    const int running =
        builder_emit_from(builder, scan, lower_node(builder, source, path), KERNEL_UNUSED);
    store->operands[0] = (int16_t)builder_emit_cast(builder, running, node->dtype, SCOPE_ELEMENT);
    return store->operands[0] == FAILED ? FAILED : path.layout;
}

static int lower_update(KernelBuilder *builder, const Node *node, Instruction *store) {
    Node *values = node->operands[1], *distances = node->operands[2];
    if (distances) {
        if (lower_plain(builder, distances, store) == FAILED)
            return FAILED;
        *store = (Instruction){CODE_SCATTER,
                               (uint8_t)node->op,
                               store->dtype,
                               store->scope,
                               KERNEL_UNUSED,
                               KERNEL_UNUSED,
                               {KERNEL_UNUSED, store->operands[0], KERNEL_UNUSED}};
    }
    const Path path = {lower_plain(builder, values, store), .viewed = values};
    return path.layout == FAILED ? FAILED : lower_layout(builder, values, node->layout, &path);
}

// An operand of an update or a scan that could be written to memory first, or NULL.
static Node *lazy_operand(const Node *target) {
    for (int k = 0; k < 3 && target->operands[k]; k++)
        if (node_has_operands(target->operands[k]) && !node_in_memory(target->operands[k]))
            return target->operands[k];
    return NULL;
}

// Whether a large array is read across the rows. A kernel that keeps each row on chip would use
// only one element of each cache line of it.
static bool loads_across_rows(const Kernel *kernel) {
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel_loads_along(kernel, &kernel->instructions[i], kernel->outer_axes - 1))
            return true;
    return false;
}

// Whether neighbouring threads would load far apart in each trip of a long loop.
static bool has_scattered_loop_loads(const Kernel *kernel) {
    enum { WIDEST_STRIDE = 2, SHORTEST_AXIS = 16 };
    const int fast =
        kernel->outer_axes - 1 + (kernel_runs_across_rows(kernel) ? 0 : kernel->inner_axes);
    for (const Instruction *load = kernel->instructions;
         load < kernel->instructions + kernel->instruction_count; load++)
        if (load->code == CODE_LOAD &&
            kernel_count_trips(kernel, load->loop) > KERNEL_LONGEST_IN_ORDER &&
            (llabs(kernel->accesses[load->access].strides[fast]) > WIDEST_STRIDE ||
             kernel->extents[fast] < SHORTEST_AXIS))
            return true;
    return false;
}

// Returns the node, which may be NULL, after noting why it must be written to memory.
static Node *end_kernel_at(Node *node, Boundary boundary) {
    if (node && !node->planning.is_target)
        node->planning.boundary = boundary;
    return node;
}

// What one attempt at a task takes as given.
typedef struct {
    const Pointers *reductions;
    bool allows_resident_rows, allows_long_loops;
    Node *anchor;
    Scope stored;
} Assumptions;

static Node *attempt(KernelBuilder *builder, Task *task, Assumptions given) {
    Node *target = task->target;
    const bool scans = target->kind == NODE_SCAN, updates = target->kind == NODE_UPDATE;
    builder_start(builder, task, (updates ? target->operands[1] : target)->shape,
                  scans ? target : given.anchor);
    builder->anchor = given.anchor;
    builder->allows_resident_rows = given.allows_resident_rows && !scans && !updates;
    builder->allows_long_loops = given.allows_long_loops;
    Instruction store = builder_instruction(CODE_STORE, 0, target->dtype, given.stored);
    const int layout = scans     ? lower_scan(builder, target, &store)
                       : updates ? lower_update(builder, target, &store)
                                 : lower_plain(builder, target, &store);
    if (layout == FAILED && builder->proposed_anchor) {
        given.anchor = builder->proposed_anchor;
        given.stored = builder->stores_elements ? SCOPE_ELEMENT : SCOPE_ROW;
        return attempt(builder, task, given);
    }
    if (layout == FAILED)
        return builder->materialized ? end_kernel_at(builder->materialized, builder->boundary)
                                     : end_kernel_at(lazy_operand(target), BOUNDARY_FULL);
    const bool is_resident = kernel_find(&task->kernel, CODE_REPEAT);
    const int own_visits = builder->visit_count;
    if (given.anchor && !updates && !is_resident)
        reuse_fuse_siblings(builder, given.reductions);
    builder_emit_leaf(builder, store, layout, target, NULL, 0);
    kernel_simplify(&task->kernel);
    if (is_resident && loads_across_rows(&task->kernel))
        return attempt(builder, task,
                       (Assumptions){given.reductions, false, given.allows_long_loops});
    if (task->kernel.loop_axes > 0 && given.allows_long_loops &&
        has_scattered_loop_loads(&task->kernel) && !kernel_is_table(&task->kernel))
        return attempt(builder, task,
                       (Assumptions){given.reductions, given.allows_resident_rows, false});
    Node *stored = reuse_find_stored(builder, own_visits);
    if (stored)
        return end_kernel_at(stored, BOUNDARY_SHARED);
    return updates && overwrite_needs_stored_values(task)
               ? end_kernel_at(lazy_operand(target), BOUNDARY_BEFORE_WRITE)
               : NULL;
}

static Node *lower_sort(KernelBuilder *builder, Task *task) {
    Node *target = task->target, *keys = target->operands[0];
    if (!node_in_memory(keys))
        return end_kernel_at(keys, BOUNDARY_SORTED);
    const int64_t length = target->shape->extents[target->shape->axes - 1];
    const Shape rows = {2, target->shape->size, {target->shape->size / length, length}};
    builder_start(builder, task, &rows, NULL);
    task->kernel.outer_axes = task->kernel.inner_axes = 1;
    const int layout = builder_layout(builder, layout_contiguous(&rows));
    const int loaded =
        builder_emit_leaf(builder, builder_instruction(CODE_LOAD, 0, keys->dtype, SCOPE_ELEMENT),
                          layout, keys, NULL, 0);
    Instruction store = builder_instruction(CODE_STORE, 0, target->dtype, SCOPE_ELEMENT);
    store.operands[0] = (int16_t)builder_emit_from(
        builder, builder_instruction(CODE_SORT, target->op, target->dtype, SCOPE_ELEMENT), loaded,
        KERNEL_UNUSED);
    builder_emit_leaf(builder, store, layout, target, NULL, 0);
    return NULL;
}

Node *fuse_task(Graph *graph, Task *task, const Pointers *reductions) {
    Node *base = task->target->kind == NODE_UPDATE ? task->target->operands[0] : NULL;
    memset(task->siblings, 0, sizeof task->siblings);
    task->base = base && base->kind != NODE_BLANK ? base : NULL;
    if (task->base && !node_in_memory(base))
        return end_kernel_at(base,
                             base->kind == NODE_UPDATE ? BOUNDARY_WRITE : BOUNDARY_WRITTEN_ARRAY);
    if (task->target->kind == NODE_CALL)
        return end_kernel_at(invocation_fill_task(task), BOUNDARY_LIBRARY_OPERAND);
    KernelBuilder builder;
    if (task->target->kind == NODE_SORT)
        return lower_sort(&builder, task);
    Node *needed = attempt(&builder, task, (Assumptions){reductions, true, true});
    if (needed)
        return needed;
    for (int i = 0; i < builder.visit_count; i++) {
        Node *node = builder.visits[i].node;
        node->planning.is_fused = true;
        if (graph->explanation && node->kind != NODE_CONSTANT && !node_in_memory(node))
            explain_note_line(graph, task, node);
    }
    explain_note_line(graph, task, task->target);
    return NULL;
}
