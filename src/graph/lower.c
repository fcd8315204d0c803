#include "graph/draft.h"
#include "graph/overwrite.h"

enum {
    MAX_DEPTH = 120, // bounds the recursion

    // A value that another kernel also reads is computed in both, unless it costs more than this.
    SHARED_COST = 48,
    MAX_SHARED_BYTES = 1 << 30,

    // One that a broadcast would compute many times over is stored if it costs more than this.
    REPEATED_COST = 12,
    MIN_REPEATS = 8,
    MIN_REPEATED_ELEMENTS = 1 << 16,
    MAX_REPEATED_BYTES = 64 << 20,

    // A reduction of so few elements is unrolled into its consumer, if it has enough results for
    // their memory to matter more than a kernel for each length.
    MAX_UNROLLED = 8,
    MIN_UNROLLED_RESULTS = 1 << 12,
};

// How the iteration space reaches a node.
typedef struct {
    int layout; // in Draft.layouts: gives the node's row-major index at each position
    Scope scope;
    int depth;
    Node *viewed; // what the nearest view above looks at
    // The top of the run of nodes above that correspond one for one; NULL for the target.
    Node *stretch;
} Path;

static int block_on(Draft *draft, Node *node) {
    draft->blocker = node;
    return FAILED;
}

static int lower(Draft *draft, Node *node, Path path);

static bool is_computed(const Node *node) {
    return node_has_operands(node) && node->kind != NODE_VIEW && !node_in_memory(node);
}

static int lower_elementwise(Draft *draft, const Node *node, Code code, Path path) {
    Instruction instruction = draft_instruction(code, node->op, node->dtype, path.scope);
    for (int i = 0; i < 3 && node->operands[i]; i++) {
        const int operand = lower(draft, node->operands[i], path);
        if (operand == FAILED)
            return FAILED;
        instruction.operands[i] = (int16_t)operand;
    }
    return draft_emit(draft, instruction);
}

// The layout by which the space reaches what `node` views through `layout`.
static int look_through(Draft *draft, const Node *node, const Layout *layout, const Path *path) {
    Layout composed;
    if (!layout_compose(&draft->layouts[path->layout], &draft->space, layout, node->shape,
                        &composed))
        return block_on(draft, path->viewed ? path->viewed : draft->anchor);
    return draft_layout(draft, composed);
}

static int lower_gather(Draft *draft, const Node *node, Path path) {
    Node *source = node->operands[0];
    if (!node_in_memory(source))
        return block_on(draft, source);
    Instruction gather = draft_instruction(CODE_GATHER, 0, node->dtype, path.scope);
    const int layout = look_through(draft, node, node->layout, &path);
    if (layout == FAILED ||
        (gather.operands[0] = (int16_t)lower(draft, node->operands[1], path)) == FAILED)
        return FAILED;
    return draft_emit_leaf(draft, gather, layout, source, NULL, 0);
}

static int lower_view(Draft *draft, Node *view, Path path) {
    Node *source = view->operands[0];
    if ((path.layout = look_through(draft, view, view->layout, &path)) == FAILED)
        return FAILED;
    path.viewed = source;
    if (node_unreshaped(view) == view)
        path.stretch = source;

    const int before = draft->cost;
    const int instruction = lower(draft, source, path);
    const int64_t elements = draft->space.size;
    if (instruction != FAILED && path.scope == SCOPE_ELEMENT && !node_in_memory(source) &&
        draft->cost - before > REPEATED_COST && elements >= MIN_REPEATED_ELEMENTS &&
        elements / MIN_REPEATS >= source->shape->size && node_bytes(source) <= MAX_REPEATED_BYTES)
        return block_on(draft, source);
    return instruction;
}

static int emit_from(Draft *draft, Instruction instruction, int first, int second) {
    instruction.operands[0] = (int16_t)first;
    instruction.operands[1] = (int16_t)second;
    return first == FAILED ? FAILED : draft_emit(draft, instruction);
}

static int emit_cast(Draft *draft, int value, DType dtype, Scope scope) {
    if (value == FAILED || draft->kernel->instructions[value].dtype == dtype)
        return value;
    return emit_from(draft, draft_instruction(CODE_CAST, 0, dtype, scope), value, KERNEL_UNUSED);
}

// The view of a reduction's operand that gives each result its element number `step`.
static Layout find_slice(const Node *reduction, int64_t step) {
    const Shape *shape = reduction->operands[0]->shape;
    const Layout own = layout_contiguous(shape);
    Layout slice = {0};
    for (int axis = shape->axes - 1; axis >= 0; axis--) {
        if (reduction->axes >> axis & 1) {
            slice.offset += step % shape->extents[axis] * own.strides[axis];
            step /= shape->extents[axis];
        } else {
            slice.strides[draft_place_of_axis(reduction, axis)] = own.strides[axis];
        }
    }
    return slice;
}

// For a reduction that cannot be this kernel's own: `obstacle` is what it would be stored as.
static int unroll_or_block(Draft *draft, Node *node, Path path, Node *obstacle) {
    static const ScalarOp ops[] = {[REDUCER_sum] = SCALAR_add,
                                   [REDUCER_prod] = SCALAR_multiply,
                                   [REDUCER_min] = SCALAR_minimum,
                                   [REDUCER_max] = SCALAR_maximum};
    Node *source = node->operands[0];
    const int64_t count = shape_count(source->shape, node->axes);
    if (count > MAX_UNROLLED || node->shape->size < MIN_UNROLLED_RESULTS ||
        node->op == REDUCER_spread || reducer_takes_index(node->op))
        return block_on(draft, obstacle);
    const Instruction join = draft_instruction(CODE_APPLY, ops[node->op], node->dtype, path.scope);
    int total = FAILED;
    for (int64_t step = 0; step < count; step++) {
        const Layout slice = find_slice(node, step);
        const Path inside = {look_through(draft, node, &slice, &path), path.scope, path.depth, node,
                             source};
        const int value = inside.layout == FAILED ? FAILED
                                                  : emit_cast(draft, lower(draft, source, inside),
                                                              node->dtype, path.scope);
        total = step == 0 || value == FAILED ? value : emit_from(draft, join, total, value);
        if (total == FAILED)
            return draft->full ? block_on(draft, obstacle) : FAILED;
    }
    return total;
}

static int lower_reduction(Draft *draft, Node *node, Path path) {
    const Node *anchor = draft->anchor;
    Node *source = node->operands[0];
    if (path.stretch)
        return unroll_or_block(draft, node, path, path.stretch);
    if (!anchor) {
        draft->proposed = node;
        return FAILED;
    }
    if (node->axes != anchor->axes || !shape_equal(source->shape, anchor->operands[0]->shape) ||
        ++draft->reductions > KERNEL_MAX_REDUCTIONS)
        return unroll_or_block(draft, node, path, node);

    const Shape reduced = shape_reduce(source->shape, ~node->axes, true);
    const Layout of_row = layout_contiguous(&reduced);
    Layout indices = {0};
    for (int axis = 0; axis < source->shape->axes; axis++)
        indices.strides[draft_place_of_axis(node, axis)] =
            node->axes >> axis & 1 ? of_row.strides[axis] : 0;
    const Path inside = {draft_operand_layout(draft, node), SCOPE_ELEMENT, path.depth, NULL,
                         source};
    Instruction instruction = draft_instruction(CODE_REDUCE, node->op, node->dtype, SCOPE_ROW);
    if (inside.layout == FAILED ||
        (instruction.operands[0] = (int16_t)lower(draft, source, inside)) == FAILED)
        return FAILED;
    if (reducer_takes_index(node->op)) {
        const int layout = draft_layout(draft, indices);
        const Instruction index = draft_instruction(CODE_INDEX, 0, DTYPE_INT64, SCOPE_ELEMENT);
        if (layout == FAILED || (instruction.operands[1] = (int16_t)draft_emit_leaf(
                                     draft, index, layout, NULL, NULL, 0)) == FAILED)
            return FAILED;
    }
    return draft_emit(draft, instruction);
}

static int lower_by_kind(Draft *draft, Node *node, Path path) {
    const Instruction load = draft_instruction(CODE_LOAD, 0, node->dtype, path.scope);
    if (node_in_memory(node))
        return draft_emit_leaf(draft, load, path.layout, node, NULL, 0);
    if (++path.depth > MAX_DEPTH && is_computed(node))
        return block_on(draft, node);
    switch (node->kind) {
    case NODE_CONSTANT:
        return draft_emit_leaf(draft, draft_instruction(CODE_SCALAR, 0, node->dtype, path.scope),
                               KERNEL_UNUSED, NULL, &node->value, dtype_size(node->dtype));
    case NODE_INDEX:
        return draft_emit_leaf(draft, draft_instruction(CODE_INDEX, 0, node->dtype, path.scope),
                               path.layout, NULL, NULL, 0);
    case NODE_RANDOM:
        return draft_emit_leaf(draft,
                               draft_instruction(CODE_RANDOM, node->op, node->dtype, path.scope),
                               path.layout, NULL, &node->key, sizeof node->key);
    case NODE_APPLY:
        return lower_elementwise(draft, node, CODE_APPLY, path);
    case NODE_CAST:
        return lower_elementwise(draft, node, CODE_CAST, path);
    case NODE_SELECT:
        return lower_elementwise(draft, node, CODE_SELECT, path);
    case NODE_CHECK:
        return lower_elementwise(draft, node, CODE_CHECK, path);
    case NODE_BOUND:
        return lower_elementwise(draft, node, CODE_BOUND, path);
    case NODE_GATHER:
        return lower_gather(draft, node, path);
    case NODE_SCAN:
    case NODE_SORT:
    case NODE_UPDATE:
        return block_on(draft, node);
    case NODE_VIEW:
        return path.depth > 2 * MAX_DEPTH ? block_on(draft, node) : lower_view(draft, node, path);
    case NODE_REDUCE:
        return lower_reduction(draft, node, path);
    default: // NODE_BITS: data is always in memory
        if (!node_in_memory(node->operands[0]))
            return block_on(draft, node->operands[0]);
        return draft_emit_leaf(draft, load, path.layout, node->operands[0], NULL, 0);
    }
}

// After an overflow, the costliest finished part is split off; failing that, the deepest begun one.
static Node *choose_split(const Draft *draft, Node *unfinished, const Path *path) {
    const Visit *best = NULL;
    for (const Visit *visit = draft->visits; visit < draft->visits + draft->visit_count; visit++)
        if (is_computed(visit->node) && (!best || visit->cost >= best->cost))
            best = visit;
    if (best)
        return best->node;
    if (unfinished == draft->task->target)
        return NULL;
    // With nothing computed in the way, it is a long chain of views that does not fit.
    return is_computed(unfinished) || (path->viewed == unfinished && unfinished->kind == NODE_VIEW)
               ? unfinished
               : NULL;
}

// Returns the instruction that gives the node's value, or FAILED.
static int lower(Draft *draft, Node *node, Path path) {
    for (const Visit *visit = draft->visits; visit < draft->visits + draft->visit_count; visit++)
        if (visit->node == node && visit->layout == path.layout && visit->scope == (int)path.scope)
            return visit->instruction;
    const int before = draft->cost;
    int instruction = lower_by_kind(draft, node, path);
    if (instruction != FAILED && draft->visit_count == MAX_VISITS)
        instruction = draft_overflow(draft);
    if (instruction != FAILED)
        draft->visits[draft->visit_count++] =
            (Visit){node, path.layout, (int)path.scope, instruction, draft->cost - before};
    else if (draft->full && !draft->blocker)
        draft->blocker = choose_split(draft, node, &path);
    return instruction;
}

// The topmost node that another kernel reads too, and that is dearer to compute again than to load.
static Node *find_shared(const Draft *draft) {
    const Visit *visits = draft->visits;
    for (int i = 0; i < draft->visit_count; i++) {
        visits[i].node->planning.seen = 0;
        visits[i].node->planning.counted = false;
    }
    // An update or a scan is no visit, but reads its operands all the same.
    const Node *target = draft->task->target;
    for (int k = 0; k < 3 && target->operands[k] && visits[draft->visit_count - 1].node != target;
         k++)
        target->operands[k]->planning.seen++;
    for (int i = draft->visit_count - 1; i >= 0; i--) {
        Node *node = visits[i].node;
        for (int k = 0; k < 3 && node->operands[k] && !node->planning.counted; k++)
            node->operands[k]->planning.seen += !node_in_memory(node);
        node->planning.counted = true;
    }
    for (int i = draft->visit_count - 1; i >= 0; i--) {
        Node *node = visits[i].node;
        if (node == target || node->planning.seen >= node->planning.uses || node_in_memory(node))
            continue;
        if (node->kind == NODE_VIEW)
            node = node->operands[0];
        if (node && is_computed(node) &&
            (draft->follows_reduction[visits[i].instruction] ||
             (visits[i].cost > SHARED_COST && node_bytes(node) <= MAX_SHARED_BYTES)))
            return node;
    }
    return NULL;
}

// Each of these gives the target's values to `store`, and returns the layout to store them along.

static int lower_plain(Draft *draft, Node *node, Instruction *store) {
    const Path path = {
        draft_layout(draft, layout_contiguous((draft->anchor ? draft->anchor : node)->shape)),
        store->scope, 0, NULL, NULL};
    store->operands[0] = (int16_t)lower(draft, node, path);
    return store->operands[0] == FAILED ? FAILED : path.layout;
}

static int lower_scan(Draft *draft, const Node *node, Instruction *store) {
    Node *source = node->operands[0];
    const Path path = {draft_operand_layout(draft, node), SCOPE_ELEMENT, 0, source, source};
    const Instruction scan = draft_instruction(
        CODE_SCAN, node->op, reducer_result(node->op, source->dtype), SCOPE_ELEMENT);
    const int running = emit_from(draft, scan, lower(draft, source, path), KERNEL_UNUSED);
    store->operands[0] = (int16_t)emit_cast(draft, running, node->dtype, SCOPE_ELEMENT);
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
    return path.layout == FAILED ? FAILED : look_through(draft, values, node->layout, &path);
}

// What an update or a scan can have written to memory first, so that it only loads.
static Node *lazy_operand(const Node *target) {
    for (int k = 0; k < 3 && target->operands[k]; k++)
        if (node_has_operands(target->operands[k]) && !node_in_memory(target->operands[k]))
            return target->operands[k];
    return NULL;
}

static Node *attempt(Draft *draft, Task *task, Node *anchor) {
    Node *target = task->target;
    const bool scans = target->kind == NODE_SCAN, updates = target->kind == NODE_UPDATE;
    draft_start(draft, task, (updates ? target->operands[1] : target)->shape,
                scans ? target : anchor);
    draft->anchor = anchor;
    Instruction store =
        draft_instruction(CODE_STORE, 0, target->dtype, anchor ? SCOPE_ROW : SCOPE_ELEMENT);
    const int layout = scans     ? lower_scan(draft, target, &store)
                       : updates ? lower_update(draft, target, &store)
                                 : lower_plain(draft, target, &store);
    if (layout == FAILED && draft->proposed)
        return attempt(draft, task, draft->proposed);
    if (layout == FAILED)
        return draft->blocker ? draft->blocker : lazy_operand(target);
    Node *shared = find_shared(draft);
    if (shared)
        return shared;
    draft_emit_leaf(draft, store, layout, target, NULL, 0);
    kernel_simplify(&task->kernel);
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
    store.operands[0] = (int16_t)emit_from(
        draft, draft_instruction(CODE_SORT, target->op, target->dtype, SCOPE_ELEMENT), loaded,
        KERNEL_UNUSED);
    draft_emit_leaf(draft, store, layout, target, NULL, 0);
    return NULL;
}

Node *lower_task(Task *task) {
    Node *base = task->target->kind == NODE_UPDATE ? task->target->operands[0] : NULL;
    task->base = base && base->kind != NODE_BLANK ? base : NULL;
    if (task->base && !node_in_memory(base))
        return base;
    Draft draft;
    if (task->target->kind == NODE_SORT)
        return lower_sort(&draft, task);
    return attempt(&draft, task, NULL);
}
