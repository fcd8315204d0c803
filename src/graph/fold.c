#include "graph/fold.h"

enum {
    // A reduction of so few elements is unrolled into its consumer, if it has enough results for
    // their memory to matter more than a kernel for each length.
    MAX_UNROLLED = 8,
    MIN_UNROLLED_RESULTS = 1 << 12,
    MAX_COORDINATES = 4,

    // A row stays on chip if it fits the caches. One block takes it, so long ones must be many.
    LONGEST_KEPT = 1 << 17,
    LONGEST_KEPT_ALONE = 1 << 13,
    MANY_KEPT_ROWS = 512,
    MAX_SEARCHED = 32, // nodes between a broadcast and its reduction
};

bool fold_is_unrolled(const Node *node) {
    return shape_count(node->operands[0]->shape, node->axes) <= MAX_UNROLLED &&
           node->shape->size >= MIN_UNROLLED_RESULTS && node->op != REDUCER_spread &&
           !reducer_takes_index(node->op);
}

bool fold_matches(const Node *a, const Node *b) {
    return a->axes == b->axes && shape_equal(a->operands[0]->shape, b->operands[0]->shape);
}

// A few squares cancel nothing, so a squared length that ends as float32 is added in float32, which
// gives NumPy's bits. Conversions would cost a GPU more than all the rest.
static bool is_squared_length(const Node *node, int64_t count) {
    const Node *terms = node_unreshaped(node->operands[0]), *reader = node->planning.reader;
    return node->op == REDUCER_sum && count <= MAX_COORDINATES && terms->dtype == DTYPE_FLOAT32 &&
           terms->kind == NODE_APPLY && terms->op == SCALAR_multiply &&
           terms->operands[0] == terms->operands[1] && node->planning.uses == 1 && reader &&
           reader->kind == NODE_CAST && reader->dtype == DTYPE_FLOAT32;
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
    if (!fold_is_unrolled(node))
        return draft_block_on(draft, obstacle);
    const DType dtype = is_squared_length(node, count) ? source->dtype : node->dtype;
    const Instruction join = draft_instruction(CODE_APPLY, ops[node->op], dtype, path.scope);
    int total = FAILED;
    for (int64_t step = 0; step < count; step++) {
        const Layout slice = find_slice(node, step);
        const Path inside = {lower_layout(draft, node, &slice, &path), path.scope, path.depth, node,
                             source};
        const int value =
            inside.layout == FAILED
                ? FAILED
                : draft_emit_cast(draft, lower_node(draft, source, inside), dtype, path.scope);
        total = step == 0 || value == FAILED ? value : draft_emit_from(draft, join, total, value);
        if (total == FAILED)
            return draft->full ? draft_block_on(draft, obstacle) : FAILED;
    }
    total = draft_emit_cast(draft, total, node->dtype, path.scope);
    return total == FAILED ? draft_block_on(draft, obstacle) : total;
}

int fold_lower(Draft *draft, Node *node, Path path) {
    const Node *anchor = draft->anchor;
    Node *source = node->operands[0];
    if (path.stretch)
        return unroll_or_block(draft, node, path, path.stretch);
    if (!anchor) {
        draft->proposed = node;
        return FAILED;
    }
    if (path.scope != SCOPE_ROW || !fold_matches(node, anchor) ||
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
        (instruction.operands[0] = (int16_t)lower_node(draft, source, inside)) == FAILED)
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

// A reduction not in memory that `node` is computed from one for one.
static Node *search(Node *node, int *budget) {
    node = node_unreshaped(node);
    if (node_in_memory(node) || --*budget < 0)
        return NULL;
    Node *found = node->kind == NODE_REDUCE ? node : NULL;
    const bool is_elementwise = node->kind >= NODE_APPLY && node->kind <= NODE_BOUND;
    for (int i = 0; is_elementwise && !found && i < 3 && node->operands[i]; i++)
        found = search(node->operands[i], budget);
    return found;
}

Node *fold_find_kept(Draft *draft, Node *source, const Path *path) {
    const Shape *space = &draft->space;
    if (!draft->keeps_rows || path->scope != SCOPE_ELEMENT || source->shape->size >= space->size)
        return NULL;
    Node *node = search(source, &(int){MAX_SEARCHED});
    if (!node || !shape_equal(node->operands[0]->shape, space) || fold_is_unrolled(node) ||
        (draft->anchor && !fold_matches(node, draft->anchor)))
        return NULL;
    const int outer = space->axes - __builtin_popcountl(node->axes);
    const int64_t rows = node->shape->size, length = space->size / rows;
    if (node->axes >> outer << outer != node->axes ||
        length > (rows >= MANY_KEPT_ROWS ? LONGEST_KEPT : LONGEST_KEPT_ALONE))
        return NULL;
    const Layout along = layout_contiguous(node->shape), *own = &draft->layouts[path->layout];
    for (int axis = 0; axis < space->axes; axis++)
        if (space->extents[axis] > 1 &&
            own->strides[axis] != (axis < outer ? along.strides[axis] : 0))
            return NULL;
    return node;
}

int fold_repeat(Draft *draft, Node *source, Node *kept, Path path) {
    if (!draft->anchor) {
        draft->proposed = kept;
        draft->stores_elements = true;
        return FAILED;
    }
    path.scope = SCOPE_ROW;
    path.stretch = NULL;
    return draft_emit_from(draft, draft_instruction(CODE_REPEAT, 0, source->dtype, SCOPE_ELEMENT),
                           lower_node(draft, source, path), KERNEL_UNUSED);
}
