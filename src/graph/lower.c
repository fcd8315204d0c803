#include "graph/lower.h"

#include "graph/fold.h"

enum {
    MAX_DEPTH = 120, // bounds the recursion

    // A value that a broadcast would compute many times over is stored if it costs more than this.
    REPEATED_COST = 12,
    MIN_REPEATS = 8,
    MIN_REPEATED_ELEMENTS = 1 << 16,
    MAX_REPEATED_BYTES = 64 << 20,
};

static int lower_elementwise(Draft *draft, const Node *node, Code code, Path path) {
    Instruction instruction = draft_instruction(code, node->op, node->dtype, path.scope);
    for (int i = 0; i < 3 && node->operands[i]; i++) {
        const int operand = lower_node(draft, node->operands[i], path);
        if (operand == FAILED)
            return FAILED;
        instruction.operands[i] = (int16_t)operand;
    }
    return draft_emit(draft, instruction);
}

int lower_layout(Draft *draft, const Node *node, const Layout *layout, const Path *path) {
    Layout composed;
    if (!layout_compose(&draft->layouts[path->layout], &draft->space, layout, node->shape,
                        &composed))
        return draft_block_on(draft, path->viewed ? path->viewed : draft->anchor);
    return draft_layout(draft, composed);
}

static int lower_gather(Draft *draft, const Node *node, Path path) {
    Node *source = node->operands[0];
    if (!node_in_memory(source))
        return draft_block_on(draft, source);
    Instruction gather = draft_instruction(CODE_GATHER, 0, node->dtype, path.scope);
    const int layout = lower_layout(draft, node, node->layout, &path);
    if (layout == FAILED ||
        (gather.operands[0] = (int16_t)lower_node(draft, node->operands[1], path)) == FAILED)
        return FAILED;
    return draft_emit_leaf(draft, gather, layout, source, NULL, 0);
}

static int lower_view(Draft *draft, Node *view, Path path) {
    Node *source = view->operands[0];
    if ((path.layout = lower_layout(draft, view, view->layout, &path)) == FAILED)
        return FAILED;
    path.viewed = source;
    Node *kept = fold_find_kept(draft, source, &path);
    if (kept)
        return fold_repeat(draft, source, kept, path);
    if (node_unreshaped(view) == view)
        path.stretch = source;

    const int before = draft->cost;
    const int instruction = lower_node(draft, source, path);
    const int64_t elements = draft->space.size;
    if (instruction != FAILED && path.scope == SCOPE_ELEMENT && !node_in_memory(source) &&
        draft->cost - before > REPEATED_COST && elements >= MIN_REPEATED_ELEMENTS &&
        elements / MIN_REPEATS >= source->shape->size && node_bytes(source) <= MAX_REPEATED_BYTES)
        return draft_block_on(draft, source);
    return instruction;
}

static int lower_by_kind(Draft *draft, Node *node, Path path) {
    const Instruction load = draft_instruction(CODE_LOAD, 0, node->dtype, path.scope);
    if (node_in_memory(node))
        return draft_emit_leaf(draft, load, path.layout, node, NULL, 0);
    if (++path.depth > MAX_DEPTH && node_is_computed(node))
        return draft_block_on(draft, node);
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
        return draft_block_on(draft, node);
    case NODE_VIEW:
        return path.depth > 2 * MAX_DEPTH ? draft_block_on(draft, node)
                                          : lower_view(draft, node, path);
    case NODE_REDUCE:
        return fold_lower(draft, node, path);
    default: // NODE_BITS: data is always in memory
        if (!node_in_memory(node->operands[0]))
            return draft_block_on(draft, node->operands[0]);
        return draft_emit_leaf(draft, load, path.layout, node->operands[0], NULL, 0);
    }
}

// After an overflow, the costliest finished part is split off; failing that, the deepest begun one.
static Node *choose_split(const Draft *draft, Node *unfinished, const Path *path) {
    const Visit *best = NULL;
    for (const Visit *visit = draft->visits; visit < draft->visits + draft->visit_count; visit++)
        if (node_is_computed(visit->node) && (!best || visit->cost >= best->cost))
            best = visit;
    if (best)
        return best->node;
    if (unfinished == draft->task->target)
        return NULL;
    // With nothing computed in the way, it is a long chain of views that does not fit.
    return node_is_computed(unfinished) ||
                   (path->viewed == unfinished && unfinished->kind == NODE_VIEW)
               ? unfinished
               : NULL;
}

int lower_node(Draft *draft, Node *node, Path path) {
    for (const Visit *visit = draft->visits; visit < draft->visits + draft->visit_count; visit++)
        if (visit->node == node && visit->layout == path.layout &&
            visit->scope == (int)path.scope) {
            if (node->kind != NODE_CONSTANT && node->shape->size >= draft->space.size)
                draft->first_reused = MIN(draft->first_reused, visit->instruction);
            return visit->instruction;
        }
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
