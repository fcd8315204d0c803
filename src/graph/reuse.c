#include "graph/reuse.h"

#include "graph/fold.h"

enum {
    // A value that is needed twice is computed twice, unless it costs more than this.
    SHARED_COST = 48,
    MAX_SHARED_BYTES = 1 << 30,

    MAX_SIBLING_DISTANCE = 16, // in the run's list, which keeps planning linear
};

// The reduction with the arithmetic that follows it alone, such as a mean's division.
static Node *find_top(Node *node) {
    for (Node *reader; node->planning.uses == 1 && (reader = node->planning.reader);
         node = reader) {
        const Node *other = reader->operands[reader->operands[0] == node];
        const bool follows = (reader->kind == NODE_APPLY || reader->kind == NODE_CAST) &&
                             (!other || other->kind == NODE_CONSTANT);
        if (node_in_memory(reader) || (!follows && node_unreshaped(reader) == reader))
            break;
    }
    return node_unreshaped(node);
}

static bool is_visited(const Draft *draft, const Node *node) {
    for (int i = 0; i < draft->visit_count; i++)
        if (draft->visits[i].node == node)
            return true;
    return false;
}

static bool adopt(Draft *draft, Node *sibling) {
    const Mark mark = draft_mark(draft);
    const Path path = {draft_layout(draft, layout_contiguous(draft->anchor->shape)), SCOPE_ROW};
    Instruction store = draft_instruction(CODE_STORE, 0, sibling->dtype, SCOPE_ROW);
    draft->first_reused = mark.instructions;
    store.operands[0] = (int16_t)lower_node(draft, sibling, path);
    if (store.operands[0] == FAILED || draft->first_reused == mark.instructions ||
        !draft_has_room(draft)) {
        draft_return_to(draft, mark);
        return false;
    }
    draft_emit_leaf(draft, store, path.layout, sibling, NULL, 0);
    return true;
}

void reuse_adopt_siblings(Draft *draft, const Pointers *reductions) {
    const size_t place = draft->anchor->planning.place;
    const size_t end = MIN(place + MAX_SIBLING_DISTANCE, reductions->count);
    Node **next = draft->task->siblings;
    draft->keeps_rows = false;
    for (size_t i = place - MIN(place, MAX_SIBLING_DISTANCE);
         i < end && draft->reductions < KERNEL_MAX_REDUCTIONS; i++) {
        Node *node = reductions->items[i];
        if (node->planning.is_fused || !fold_matches(node, draft->anchor) ||
            is_visited(draft, node))
            continue;
        // One that a further kernel would unroll need not reach memory at all.
        Node *top = find_top(node);
        if ((top->planning.is_target || !fold_is_unrolled(node)) && adopt(draft, top))
            *next++ = top;
    }
}

static bool is_dear(const Visit *visit, const Node *node) {
    return visit->cost > SHARED_COST && node_bytes(node) <= MAX_SHARED_BYTES;
}

static Node *find_repeated(const Draft *draft) {
    if (!kernel_find(draft->kernel, CODE_REPEAT))
        return NULL;
    Passes passes;
    kernel_find_passes(draft->kernel, &passes);
    for (int i = draft->visit_count - 1; passes.count > 1 && i >= 0; i--) {
        const Visit *visit = &draft->visits[i];
        if (__builtin_popcount(passes.of[visit->instruction]) > 1 &&
            visit->node != draft->task->target && node_is_computed(visit->node) &&
            is_dear(visit, visit->node))
            return visit->node;
    }
    return NULL;
}

Node *reuse_find_stored(const Draft *draft, int own_visits) {
    const Visit *visits = draft->visits;
    for (int i = 0; i < draft->visit_count; i++) {
        visits[i].node->planning.seen = 0;
        visits[i].node->planning.counted = false;
    }
    // An update or a scan is no visit, but reads its operands all the same.
    const Node *target = draft->task->target;
    const bool is_visit = target->kind != NODE_UPDATE && target->kind != NODE_SCAN;
    for (int k = 0; k < 3 && target->operands[k] && !is_visit; k++)
        target->operands[k]->planning.seen++;
    for (int i = draft->visit_count - 1; i >= 0; i--) {
        Node *node = visits[i].node;
        for (int k = 0; k < 3 && node->operands[k] && !node->planning.counted; k++)
            node->operands[k]->planning.seen += !node_in_memory(node);
        node->planning.counted = true;
    }
    for (int i = own_visits - 1; i >= 0; i--) {
        Node *node = visits[i].node;
        if (node == target || task_has_sibling(draft->task, node) ||
            node->planning.seen >= node->planning.uses || node_in_memory(node))
            continue;
        if (node->kind == NODE_VIEW)
            node = node->operands[0];
        if (node && node_is_computed(node) &&
            (draft->follows_reduction[visits[i].instruction] || is_dear(&visits[i], node)))
            return node;
    }
    return find_repeated(draft);
}
