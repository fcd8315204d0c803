#include "graph/lower.h"
#include "graph/overwrite.h"
#include "graph/reuse.h"

Task *task_create(Graph *graph) {
    Task *task = graph->spare_tasks;
    if (task)
        graph->spare_tasks = task->next;
    else if (!(task = context_reserve(graph->context, 1, sizeof *task)))
        return NULL;
    return memset(task, 0, offsetof(Task, kernel) + offsetof(Kernel, instructions));
}

// Each of these gives the target's values to `store`, and returns the layout to store them along.

static int lower_plain(Draft *draft, Node *node, Instruction *store) {
    const Node *along = draft->anchor && store->scope == SCOPE_ROW ? draft->anchor : node;
    const Path path = {draft_layout(draft, layout_contiguous(along->shape)), store->scope};
    store->operands[0] = (int16_t)lower_node(draft, node, path);
    return store->operands[0] == FAILED ? FAILED : path.layout;
}

static int lower_scan(Draft *draft, const Node *node, Instruction *store) {
    Node *source = node->operands[0];
    const Path path = {draft_operand_layout(draft, node), SCOPE_ELEMENT, 0, source, source};
    const Instruction scan = draft_instruction(
        CODE_SCAN, node->op, reducer_result(node->op, source->dtype), SCOPE_ELEMENT);
    const int running =
        draft_emit_from(draft, scan, lower_node(draft, source, path), KERNEL_UNUSED);
    store->operands[0] = (int16_t)draft_emit_cast(draft, running, node->dtype, SCOPE_ELEMENT);
    return store->operands[0] == FAILED ? FAILED : path.layout;
}

static int lower_update(Draft *draft, const Node *node, Instruction *store) {
    Node *values = node->operands[1], *distances = node->operands[2];
    if (distances) {
        if (lower_plain(draft, distances, store) == FAILED)
            return FAILED;
        *store = (Instruction){CODE_SCATTER,
                               (uint8_t)node->op,
                               store->dtype,
                               store->scope,
                               KERNEL_UNUSED,
                               KERNEL_UNUSED,
                               {KERNEL_UNUSED, store->operands[0], KERNEL_UNUSED}};
    }
    const Path path = {lower_plain(draft, values, store), .viewed = values};
    return path.layout == FAILED ? FAILED : lower_layout(draft, values, node->layout, &path);
}

// What an update or a scan can have written to memory first, so that it only loads.
static Node *lazy_operand(const Node *target) {
    for (int k = 0; k < 3 && target->operands[k]; k++)
        if (node_has_operands(target->operands[k]) && !node_in_memory(target->operands[k]))
            return target->operands[k];
    return NULL;
}

// Whether a large array is read across the rows, which a row kept on chip would do piecemeal.
static bool loads_across_rows(const Kernel *kernel) {
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel_loads_along(kernel, &kernel->instructions[i], kernel->outer_axes - 1))
            return true;
    return false;
}

// What one attempt at a task takes as given.
typedef struct {
    const Pointers *reductions;
    bool keeps_rows;
    Node *anchor;
    Scope stored;
} Premises;

static Node *attempt(Draft *draft, Task *task, Premises given) {
    Node *target = task->target;
    const bool scans = target->kind == NODE_SCAN, updates = target->kind == NODE_UPDATE;
    draft_start(draft, task, (updates ? target->operands[1] : target)->shape,
                scans ? target : given.anchor);
    draft->anchor = given.anchor;
    draft->keeps_rows = given.keeps_rows && !scans && !updates;
    Instruction store = draft_instruction(CODE_STORE, 0, target->dtype, given.stored);
    const int layout = scans     ? lower_scan(draft, target, &store)
                       : updates ? lower_update(draft, target, &store)
                                 : lower_plain(draft, target, &store);
    if (layout == FAILED && draft->proposed) {
        given.anchor = draft->proposed;
        given.stored = draft->stores_elements ? SCOPE_ELEMENT : SCOPE_ROW;
        return attempt(draft, task, given);
    }
    if (layout == FAILED)
        return draft->blocker ? draft->blocker : lazy_operand(target);
    const bool is_kept = kernel_find(&task->kernel, CODE_REPEAT);
    const int own_visits = draft->visit_count;
    if (given.anchor && !updates && !is_kept)
        reuse_adopt_siblings(draft, given.reductions);
    draft_emit_leaf(draft, store, layout, target, NULL, 0);
    kernel_simplify(&task->kernel);
    if (is_kept && loads_across_rows(&task->kernel))
        return attempt(draft, task, (Premises){given.reductions});
    Node *stored = reuse_find_stored(draft, own_visits);
    if (stored)
        return stored;
    return updates && overwrite_wants_values_apart(task) ? lazy_operand(target) : NULL;
}

static Node *lower_sort(Draft *draft, Task *task) {
    Node *target = task->target, *keys = target->operands[0];
    if (!node_in_memory(keys))
        return keys;
    const int64_t length = target->shape->extents[target->shape->axes - 1];
    const Shape rows = {2, target->shape->size, {target->shape->size / length, length}};
    draft_start(draft, task, &rows, NULL);
    task->kernel.outer_axes = task->kernel.inner_axes = 1;
    const int layout = draft_layout(draft, layout_contiguous(&rows));
    const int loaded = draft_emit_leaf(
        draft, draft_instruction(CODE_LOAD, 0, keys->dtype, SCOPE_ELEMENT), layout, keys, NULL, 0);
    Instruction store = draft_instruction(CODE_STORE, 0, target->dtype, SCOPE_ELEMENT);
    store.operands[0] = (int16_t)draft_emit_from(
        draft, draft_instruction(CODE_SORT, target->op, target->dtype, SCOPE_ELEMENT), loaded,
        KERNEL_UNUSED);
    draft_emit_leaf(draft, store, layout, target, NULL, 0);
    return NULL;
}

Node *task_fuse(Task *task, const Pointers *reductions) {
    Node *base = task->target->kind == NODE_UPDATE ? task->target->operands[0] : NULL;
    memset(task->siblings, 0, sizeof task->siblings);
    task->base = base && base->kind != NODE_BLANK ? base : NULL;
    if (task->base && !node_in_memory(base))
        return base;
    Draft draft;
    if (task->target->kind == NODE_SORT)
        return lower_sort(&draft, task);
    Node *needed = attempt(&draft, task, (Premises){reductions, true});
    for (int i = 0; !needed && i < draft.visit_count; i++)
        draft.visits[i].node->planning.is_fused = true;
    return needed;
}
