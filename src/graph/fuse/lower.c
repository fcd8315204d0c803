#include "graph/fuse/lower.h"

#include "graph/fuse/reduction.h"

enum {
    MAX_DEPTH = 120,         // bounds the recursion
    MAX_LOOP_COST = 1 << 14, // for one element, between two looks at the deadline

    // A value that a broadcast would compute many times over is stored if it costs more than this.
    REPEATED_COST = 12,
    MIN_REPEATS = 8,
    MIN_REPEATED_ELEMENTS = 1 << 16,
    MAX_REPEATED_BYTES = 64 << 20,
    MAX_REPEATED_SHARE = 3, // or so many times the kernel's result, as an image with its edges is
};

static int lower_elementwise(KernelBuilder *builder, const Node *node, Code code, Path path) {
    Instruction instruction = builder_instruction(code, node->op, node->dtype, path.scope);
    for (int i = 0; i < 3 && node->operands[i]; i++) {
        const int operand = lower_node(builder, node->operands[i], path);
        if (operand == FAILED)
            return FAILED;
        instruction.operands[i] = (int16_t)operand;
    }
    return builder_emit(builder, instruction);
}

int lower_layout(KernelBuilder *builder, const Node *node, const Layout *layout, const Path *path) {
    Layout composed;
    if (!layout_compose(&builder->layouts[path->layout], &builder->positions, layout, node->shape,
                        &composed))
        return builder_materialize(builder, path->viewed ? path->viewed : builder->anchor,
                                   BOUNDARY_RESHAPED);
    return builder_layout(builder, composed);
}

static int lower_gather(KernelBuilder *builder, const Node *node, Path path) {
    Node *source = node->operands[0];
    if (!node_in_memory(source))
        return builder_materialize(builder, source, BOUNDARY_GATHERED);
    Instruction gather = builder_instruction(CODE_GATHER, 0, node->dtype, path.scope);
    const int layout = lower_layout(builder, node, node->layout, &path);
    if (layout == FAILED ||
        (gather.operands[0] = (int16_t)lower_node(builder, node->operands[1], path)) == FAILED)
        return FAILED;
    return builder_emit_leaf(builder, gather, layout, source, NULL, 0);
}

// Gives a reduction a loop, and finds for each trip its operand's element and the index that argmin
// reports. Both are left as they are along the space.
static unsigned open_loop(KernelBuilder *builder, const Node *node, unsigned around, Layout *terms,
                          Layout *indices) {
    const Shape *shape = node->operands[0]->shape;
    const Layout own = layout_contiguous(shape);
    int64_t trips[SHAPE_MAX_AXES] = {1}, steps[SHAPE_MAX_AXES] = {0};
    int axes = 0;
    for (int axis = 0; axis < shape->axes; axis++)
        if (node->axes >> axis & 1 && shape->extents[axis] > 1) {
            trips[axes] = shape->extents[axis];
            steps[axes++] = own.strides[axis];
        }
    const unsigned loop = builder_open_loop(builder, around, MAX(axes, 1), trips);
    int64_t later_trips = 1;
    for (int i = axes - 1; loop && i >= 0; later_trips *= trips[i--]) {
        const int axis = builder->space.axes + __builtin_ctz(loop) + i;
        terms->strides[axis] = steps[i];
        indices->strides[axis] = later_trips;
    }
    return loop;
}

// The view of a reduction's operand that has the first term of each result.
static Layout find_first_terms(const Node *reduction) {
    const Shape *shape = reduction->operands[0]->shape;
    const Layout own = layout_contiguous(shape);
    Layout first = {0};
    for (int axis = 0; axis < shape->axes; axis++)
        if (!(reduction->axes >> axis & 1))
            first.strides[reduction_axis_position(reduction, axis)] = own.strides[axis];
    return first;
}

// Emits a REDUCE or a LOOP of the values that `inside` reaches.
static int lower_terms(KernelBuilder *builder, const Node *node, Instruction instruction,
                       Path inside, const Layout *indices) {
    if (inside.layout == FAILED || (instruction.operands[0] = (int16_t)lower_node(
                                        builder, node->operands[0], inside)) == FAILED)
        return FAILED;
    if (reducer_takes_index(node->op)) {
        const int layout = builder_layout(builder, *indices);
        const Instruction index = builder_instruction(CODE_INDEX, 0, DTYPE_INT64, inside.scope);
        if (layout == FAILED || (instruction.operands[1] = (int16_t)builder_emit_leaf(
                                     builder, index, layout, NULL, NULL, 0)) == FAILED)
            return FAILED;
    }
    return builder_emit(builder, instruction);
}

static int lower_loop(KernelBuilder *builder, Node *node, Path path) {
    const Layout first_terms = find_first_terms(node);
    const int first = lower_layout(builder, node, &first_terms, &path);
    if (first == FAILED)
        return FAILED;
    Layout terms = builder->layouts[first], indices = {0};
    Instruction loop = builder_instruction(CODE_LOOP, node->op, node->dtype, path.scope);
    loop.loop = (uint8_t)builder_loop_of(builder, path.layout);
    if (!(loop.over = (uint8_t)open_loop(builder, node, loop.loop, &terms, &indices)))
        return builder_overflow(builder);
    const Path inside = {builder_layout(builder, terms), path.scope, path.depth, node,
                         node->operands[0]};
    const int index = lower_terms(builder, node, loop, inside, &indices);
    const Kernel *kernel = builder->kernel;
    if (index != FAILED &&
        kernel_instruction_cost(kernel, &kernel->instructions[index]) > MAX_LOOP_COST)
        return builder_overflow(builder);
    return index;
}

// A long loop must not repeat work, nor be left to the one thread that finishes a row.
static bool suits_long_loop(const KernelBuilder *builder, const Node *node, const Path *path) {
    return builder->allows_long_loops && path->scope == SCOPE_ELEMENT &&
           reduction_fits_loop(node) &&
           builder_count_evaluations(builder, path->layout, path->scope) <=
               (double)node->shape->size &&
           !builder_has_visited(builder, node);
}

// For a reduction that cannot be one of the kernel's own. Failing a loop, `stored` goes to memory.
static int loop_or_materialize(KernelBuilder *builder, Node *node, Path path, Node *stored) {
    if (!reduction_is_short(node) && !suits_long_loop(builder, node, &path))
        return builder_materialize(builder, stored, BOUNDARY_REDUCTION);
    const int loop = lower_loop(builder, node, path);
    return loop == FAILED && builder->is_full ? builder_materialize(builder, stored, BOUNDARY_FULL)
                                              : loop;
}

static int lower_reduction(KernelBuilder *builder, Node *node, Path path) {
    const Node *anchor = builder->anchor;
    Node *source = node->operands[0];
    if (path.split_point)
        return loop_or_materialize(builder, node, path, path.split_point);
    if (suits_long_loop(builder, node, &path) && reduction_slides(node)) {
        const Checkpoint checkpoint = builder_checkpoint(builder);
        const int loop = lower_loop(builder, node, path);
        // If the loop does not fit, the reduction can still be the anchor.
        if (loop != FAILED || (!builder->is_full && builder->materialized != node))
            return loop;
        builder_roll_back(builder, checkpoint);
    }
    if (!anchor) {
        builder->proposed_anchor = node;
        return FAILED;
    }
    if (path.scope != SCOPE_ROW || !reduction_matches(node, anchor) ||
        ++builder->reductions > KERNEL_MAX_REDUCTIONS)
        return loop_or_materialize(builder, node, path, node);

    const Shape reduced = shape_reduce(source->shape, ~node->axes, true);
    const Layout of_row = layout_contiguous(&reduced);
    Layout indices = {0};
    for (int axis = 0; axis < source->shape->axes; axis++)
        indices.strides[reduction_axis_position(node, axis)] =
            node->axes >> axis & 1 ? of_row.strides[axis] : 0;
    const Path inside = {builder_operand_layout(builder, node), SCOPE_ELEMENT, path.depth, NULL,
                         source};
    return lower_terms(builder, node,
                       builder_instruction(CODE_REDUCE, node->op, node->dtype, SCOPE_ROW), inside,
                       &indices);
}

// Gives each element its row's value of `source`, which follows the `resident` reduction.
static int lower_repeat(KernelBuilder *builder, Node *source, Node *resident, Path path) {
    if (!builder->anchor) {
        builder->proposed_anchor = resident;
        builder->stores_elements = true;
        return FAILED;
    }
    path.scope = SCOPE_ROW;
    path.split_point = NULL;
    return builder_emit_from(builder,
                             builder_instruction(CODE_REPEAT, 0, source->dtype, SCOPE_ELEMENT),
                             lower_node(builder, source, path), KERNEL_UNUSED);
}

static int lower_view(KernelBuilder *builder, Node *view, Path path) {
    Node *source = view->operands[0];
    if ((path.layout = lower_layout(builder, view, view->layout, &path)) == FAILED)
        return FAILED;
    path.viewed = source;
    Node *resident =
        builder->allows_resident_rows && path.scope == SCOPE_ELEMENT &&
                !builder_loop_of(builder, path.layout)
            ? reduction_find_resident(source, &builder->space, &builder->layouts[path.layout])
            : NULL;
    if (resident && (!builder->anchor || reduction_matches(resident, builder->anchor)))
        return lower_repeat(builder, source, resident, path);
    if (node_unreshaped(view) == view)
        path.split_point = source;

    const int before = builder->cost;
    const int instruction = lower_node(builder, source, path);
    if (instruction == FAILED || path.scope != SCOPE_ELEMENT || node_in_memory(source) ||
        builder->cost - before <= REPEATED_COST)
        return instruction;
    const double evaluations = builder_count_evaluations(builder, path.layout, path.scope);
    if (evaluations >= MIN_REPEATED_ELEMENTS &&
        evaluations / MIN_REPEATS >= (double)source->shape->size &&
        node_bytes(source) <=
            MAX(MAX_REPEATED_BYTES, MAX_REPEATED_SHARE * node_bytes(builder->task->target)))
        return builder_materialize(builder, source, BOUNDARY_BROADCAST);
    return instruction;
}

// Of a node whose value or key is an argument of the kernel.
static int lower_argument(KernelBuilder *builder, const Node *node, const Path *path) {
    const bool draws = node->kind == NODE_RANDOM;
    const int first = builder->kernel->scalar_words;
    const int index = builder_emit_leaf(
        builder,
        builder_instruction(draws ? CODE_RANDOM : CODE_SCALAR, node->op, node->dtype, path->scope),
        draws ? path->layout : KERNEL_UNUSED, NULL, &node->value,
        draws ? sizeof node->key : dtype_size(node->dtype));
    const bool varies = node->kind != NODE_CONSTANT && node->parameter != NO_PARAMETER;
    for (int word = first; varies && word < builder->kernel->scalar_words; word++)
        builder->task->parameters[word] = (int16_t)(2 * node->parameter + word - first);
    return index;
}

static int lower_by_kind(KernelBuilder *builder, Node *node, Path path) {
    const Instruction load = builder_instruction(CODE_LOAD, 0, node->dtype, path.scope);
    if (node_in_memory(node))
        return builder_emit_leaf(builder, load, path.layout, node, NULL, 0);
    if (++path.depth > MAX_DEPTH && node_is_computed(node))
        return builder_materialize(builder, node, BOUNDARY_FULL);
    switch (node->kind) {
    case NODE_CONSTANT:
    case NODE_PARAMETER:
    case NODE_RANDOM:
        return lower_argument(builder, node, &path);
    case NODE_INDEX:
        return builder_emit_leaf(builder,
                                 builder_instruction(CODE_INDEX, 0, node->dtype, path.scope),
                                 path.layout, NULL, NULL, 0);
    case NODE_APPLY:
        return lower_elementwise(builder, node, CODE_APPLY, path);
    case NODE_CAST:
        return lower_elementwise(builder, node, CODE_CAST, path);
    case NODE_SELECT:
        return lower_elementwise(builder, node, CODE_SELECT, path);
    case NODE_CHECK:
        return lower_elementwise(builder, node, CODE_CHECK, path);
    case NODE_BOUND:
        return lower_elementwise(builder, node, CODE_BOUND, path);
    case NODE_GATHER:
        return lower_gather(builder, node, path);
    case NODE_SCAN:
        return builder_materialize(builder, node, BOUNDARY_SCAN);
    case NODE_SORT:
        return builder_materialize(builder, node, BOUNDARY_SORT);
    case NODE_UPDATE:
        return builder_materialize(builder, node, BOUNDARY_WRITE);
    case NODE_CALL:
        return builder_materialize(builder, node, BOUNDARY_LIBRARY);
    case NODE_VIEW:
        return path.depth > 2 * MAX_DEPTH ? builder_materialize(builder, node, BOUNDARY_FULL)
                                          : lower_view(builder, node, path);
    case NODE_REDUCE:
        return lower_reduction(builder, node, path);
    default: // NODE_BITS, since data is always in memory
        if (!node_in_memory(node->operands[0]))
            return builder_materialize(builder, node->operands[0], BOUNDARY_REINTERPRETED);
        return builder_emit_leaf(builder, load, path.layout, node->operands[0], NULL, 0);
    }
}

// After an overflow, the costliest node that was lowered whole gets a kernel of its own. If there
// is none, the deepest node that was begun does.
static Node *choose_split(const KernelBuilder *builder, Node *unfinished, const Path *path) {
    const Visit *best = NULL;
    for (const Visit *visit = builder->visits; visit < builder->visits + builder->visit_count;
         visit++)
        if (node_is_computed(visit->node) && (!best || visit->cost >= best->cost))
            best = visit;
    if (best)
        return best->node;
    if (unfinished == builder->task->target)
        return NULL;
    // If no computed node is in the way, what does not fit is a long chain of views.
    return node_is_computed(unfinished) ||
                   (path->viewed == unfinished && unfinished->kind == NODE_VIEW)
               ? unfinished
               : NULL;
}

int lower_node(KernelBuilder *builder, Node *node, Path path) {
    for (const Visit *visit = builder->visits; visit < builder->visits + builder->visit_count;
         visit++)
        if (visit->node == node && visit->layout == path.layout &&
            visit->scope == (int)path.scope) {
            if (node->kind != NODE_CONSTANT && node->shape->size >= builder->space.size)
                builder->first_reused = MIN(builder->first_reused, visit->instruction);
            return visit->instruction;
        }
    const int before = builder->cost;
    int instruction = lower_by_kind(builder, node, path);
    if (instruction != FAILED && builder->visit_count == MAX_VISITS)
        instruction = builder_overflow(builder);
    if (instruction != FAILED)
        builder->visits[builder->visit_count++] =
            (Visit){node, path.layout, (int)path.scope, instruction, builder->cost - before};
    else if (builder->is_full && !builder->materialized)
        builder_materialize(builder, choose_split(builder, node, &path), BOUNDARY_FULL);
    return instruction;
}
