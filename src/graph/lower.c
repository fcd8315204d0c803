#include "graph/lower.h"

enum {
    MAX_DEPTH = 120, // bounds the recursion
    MAX_LAYOUTS = 96,
    MAX_VISITS = 2 * KERNEL_MAX_INSTRUCTIONS,

    // A value that another kernel also reads is computed in both, unless it costs more than this.
    SHARED_COST = 48,
    MAX_SHARED_BYTES = 1 << 30,

    // One that a broadcast would compute many times over is stored if it costs more than this.
    REPEATED_COST = 12,
    MIN_REPEATS = 8,
    MIN_REPEATED_ELEMENTS = 1 << 16,
    MAX_REPEATED_BYTES = 64 << 20,

    FAILED = -1,
};

// How the iteration space reaches a node.
typedef struct {
    int layout; // in Lowering.layouts: gives the node's row-major index at each position
    Scope scope;
    int depth;
    Node *viewed; // what the nearest view above looks at
    Node
        *stretch; // the top of the run of nodes above that correspond one for one; NULL: the target
} Path;

typedef struct {
    Node *node;
    int layout, scope, instruction, cost;
} Visit;

typedef struct {
    Task *task;
    Kernel *kernel;
    Node *anchor; // the reduction whose operand gives the iteration space, or NULL
    Shape space;
    Node *blocker;  // after a failure: what to write to memory first
    Node *proposed; // after a failure: an anchor to try again with
    bool full;      // after a failure: the kernel had no more room
    int cost, reductions;
    int layout_count, visit_count;
    Layout layouts[MAX_LAYOUTS];
    Visit visits[MAX_VISITS];
    bool follows_reduction[KERNEL_MAX_INSTRUCTIONS];
} Lowering;

static int overflow(Lowering *lowering) {
    lowering->full = true;
    return FAILED;
}

static int block_on(Lowering *lowering, Node *node) {
    lowering->blocker = node;
    return FAILED;
}

static int add_layout(Lowering *lowering, Layout layout) {
    for (int axis = 0; axis < lowering->space.axes; axis++)
        if (lowering->space.extents[axis] == 1)
            layout.strides[axis] = 0;
    for (int i = 0; i < lowering->layout_count; i++)
        if (layout_equal(&lowering->layouts[i], &layout, lowering->space.axes))
            return i;
    if (lowering->layout_count == MAX_LAYOUTS)
        return overflow(lowering);
    lowering->layouts[lowering->layout_count] = layout;
    return lowering->layout_count++;
}

static Instruction make(Code code, unsigned op, DType dtype, Scope scope) {
    return (Instruction){(uint8_t)code,
                         (uint8_t)op,
                         (uint8_t)dtype,
                         (uint8_t)scope,
                         KERNEL_UNUSED,
                         KERNEL_UNUSED,
                         {KERNEL_UNUSED, KERNEL_UNUSED, KERNEL_UNUSED}};
}

// Whether any instruction would fit, and the store after it.
static bool has_room(const Kernel *kernel) {
    const int accesses = kernel->access_count + 2, scalar_words = kernel->scalar_words + 2;
    return kernel->instruction_count + 2 <= KERNEL_MAX_INSTRUCTIONS &&
           accesses <= KERNEL_MAX_ACCESSES && scalar_words <= KERNEL_MAX_SCALAR_WORDS &&
           kernel_argument_words(kernel->outer_axes + kernel->inner_axes, accesses, scalar_words) <=
               KERNEL_MAX_WORDS;
}

// Adds the instruction unless the kernel has it already.
static int emit(Lowering *lowering, Instruction instruction) {
    Kernel *kernel = lowering->kernel;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (memcmp(&kernel->instructions[i], &instruction, sizeof instruction) == 0)
            return i;
    if (instruction.code != CODE_STORE && !has_room(kernel))
        return overflow(lowering);
    const int index = kernel->instruction_count++;
    kernel->instructions[index] = instruction;
    lowering->cost += instruction_cost(&instruction);
    bool follows = instruction.code == CODE_REDUCE;
    for (int i = 0; i < 3 && instruction.operands[i] != KERNEL_UNUSED; i++)
        follows |= lowering->follows_reduction[instruction.operands[i]];
    lowering->follows_reduction[index] = follows;
    return index;
}

// Emits an instruction with an access along `layout`, in `memory` or of a generator, and with
// `scalar_bytes` of arguments. Arguments are never shared by value: a kernel's code would then
// depend on them.
static int emit_leaf(Lowering *lowering, Instruction instruction, int layout, Node *memory,
                     const void *scalar, size_t scalar_bytes) {
    Kernel *kernel = lowering->kernel;
    if (layout != KERNEL_UNUSED)
        instruction.access = (int16_t)kernel->access_count;
    if (scalar)
        instruction.scalar = (int16_t)kernel->scalar_words;
    const int index = emit(lowering, instruction);
    if (index != FAILED && layout != KERNEL_UNUSED) {
        const Layout *along = &lowering->layouts[layout];
        Access *access = &kernel->accesses[kernel->access_count];
        access->offset = along->offset;
        memcpy(access->strides, along->strides, sizeof along->strides);
        lowering->task->nodes[kernel->access_count++] = memory;
    }
    if (index != FAILED && scalar) {
        const size_t words = (scalar_bytes + 7) / 8;
        memcpy(&kernel->scalars[kernel->scalar_words], scalar, words * 8);
        kernel->scalar_words += (int)words;
    }
    return index;
}

static int lower(Lowering *lowering, Node *node, Path path);

static bool has_operands(const Node *node) {
    return node->kind > NODE_RANDOM;
}

static bool is_computed(const Node *node) {
    return has_operands(node) && node->kind != NODE_VIEW && !node_in_memory(node);
}

static int lower_elementwise(Lowering *lowering, const Node *node, Code code, Path path) {
    Instruction instruction = make(code, node->op, node->dtype, path.scope);
    for (int i = 0; i < 3 && node->operands[i]; i++) {
        const int operand = lower(lowering, node->operands[i], path);
        if (operand == FAILED)
            return FAILED;
        instruction.operands[i] = (int16_t)operand;
    }
    return emit(lowering, instruction);
}

static int lower_view(Lowering *lowering, Node *view, Path path) {
    Node *source = view->operands[0];
    Layout composed;
    if (!layout_compose(&lowering->layouts[path.layout], &lowering->space, view->layout,
                        view->shape, &composed))
        return block_on(lowering, path.viewed ? path.viewed : lowering->anchor);
    if ((path.layout = add_layout(lowering, composed)) == FAILED)
        return FAILED;
    path.viewed = source;
    if (node_unreshaped(view) == view)
        path.stretch = source;

    const int before = lowering->cost;
    const int instruction = lower(lowering, source, path);
    const int64_t elements = lowering->space.size;
    if (instruction != FAILED && path.scope == SCOPE_ELEMENT && !node_in_memory(source) &&
        lowering->cost - before > REPEATED_COST && elements >= MIN_REPEATED_ELEMENTS &&
        elements / MIN_REPEATS >= source->shape->size && node_bytes(source) <= MAX_REPEATED_BYTES)
        return block_on(lowering, source);
    return instruction;
}

// The anchor's operand has its axes in the iteration space with the kept ones first.
static int place_of_axis(const Node *reduction, int axis) {
    const AxisSet before = ((AxisSet)1 << axis) - 1;
    if (reduction->axes >> axis & 1)
        return reduction->shape->axes + __builtin_popcountl(reduction->axes & before);
    return __builtin_popcountl(~reduction->axes & before);
}

static int lower_reduction(Lowering *lowering, Node *node, Path path) {
    const Node *anchor = lowering->anchor;
    Node *source = node->operands[0];
    if (path.stretch)
        return block_on(lowering, path.stretch);
    if (!anchor) {
        lowering->proposed = node;
        return FAILED;
    }
    if (node->axes != anchor->axes || !shape_equal(source->shape, anchor->operands[0]->shape) ||
        ++lowering->reductions > KERNEL_MAX_REDUCTIONS)
        return block_on(lowering, node);

    const Shape reduced = shape_reduce(source->shape, ~node->axes, true);
    const Layout of_source = layout_contiguous(source->shape), of_row = layout_contiguous(&reduced);
    Layout elements = {0}, indices = {0};
    for (int axis = 0; axis < source->shape->axes; axis++) {
        elements.strides[place_of_axis(node, axis)] = of_source.strides[axis];
        indices.strides[place_of_axis(node, axis)] =
            node->axes >> axis & 1 ? of_row.strides[axis] : 0;
    }
    const Path inside = {add_layout(lowering, elements), SCOPE_ELEMENT, path.depth, NULL, source};
    Instruction instruction = make(CODE_REDUCE, node->op, node->dtype, SCOPE_ROW);
    if (inside.layout == FAILED ||
        (instruction.operands[0] = (int16_t)lower(lowering, source, inside)) == FAILED)
        return FAILED;
    if (reducer_takes_index(node->op)) {
        const int layout = add_layout(lowering, indices);
        const Instruction index = make(CODE_INDEX, 0, DTYPE_INT64, SCOPE_ELEMENT);
        if (layout == FAILED || (instruction.operands[1] = (int16_t)emit_leaf(
                                     lowering, index, layout, NULL, NULL, 0)) == FAILED)
            return FAILED;
    }
    return emit(lowering, instruction);
}

static int lower_by_kind(Lowering *lowering, Node *node, Path path) {
    const Instruction load = make(CODE_LOAD, 0, node->dtype, path.scope);
    if (node_in_memory(node))
        return emit_leaf(lowering, load, path.layout, node, NULL, 0);
    if (++path.depth > MAX_DEPTH && is_computed(node))
        return block_on(lowering, node);
    switch (node->kind) {
    case NODE_CONSTANT:
        return emit_leaf(lowering, make(CODE_SCALAR, 0, node->dtype, path.scope), KERNEL_UNUSED,
                         NULL, &node->value, dtype_size(node->dtype));
    case NODE_INDEX:
        return emit_leaf(lowering, make(CODE_INDEX, 0, node->dtype, path.scope), path.layout, NULL,
                         NULL, 0);
    case NODE_RANDOM:
        return emit_leaf(lowering, make(CODE_RANDOM, node->op, node->dtype, path.scope),
                         path.layout, NULL, &node->key, sizeof node->key);
    case NODE_APPLY:
        return lower_elementwise(lowering, node, CODE_APPLY, path);
    case NODE_CAST:
        return lower_elementwise(lowering, node, CODE_CAST, path);
    case NODE_SELECT:
        return lower_elementwise(lowering, node, CODE_SELECT, path);
    case NODE_CHECK:
        return lower_elementwise(lowering, node, CODE_CHECK, path);
    case NODE_VIEW:
        return path.depth > 2 * MAX_DEPTH ? block_on(lowering, node)
                                          : lower_view(lowering, node, path);
    case NODE_REDUCE:
        return lower_reduction(lowering, node, path);
    default: // NODE_BITS: data is always in memory
        if (!node_in_memory(node->operands[0]))
            return block_on(lowering, node->operands[0]);
        return emit_leaf(lowering, load, path.layout, node->operands[0], NULL, 0);
    }
}

// After an overflow, the costliest finished part is split off; failing that, the deepest begun one.
static Node *choose_split(const Lowering *lowering, Node *unfinished, const Path *path) {
    const Visit *best = NULL;
    for (const Visit *visit = lowering->visits; visit < lowering->visits + lowering->visit_count;
         visit++)
        if (is_computed(visit->node) && (!best || visit->cost >= best->cost))
            best = visit;
    if (best)
        return best->node;
    if (unfinished == lowering->task->target)
        return NULL;
    // With nothing computed in the way, it is a long chain of views that does not fit.
    return is_computed(unfinished) || (path->viewed == unfinished && unfinished->kind == NODE_VIEW)
               ? unfinished
               : NULL;
}

// Returns the instruction that gives the node's value, or FAILED.
static int lower(Lowering *lowering, Node *node, Path path) {
    for (const Visit *visit = lowering->visits; visit < lowering->visits + lowering->visit_count;
         visit++)
        if (visit->node == node && visit->layout == path.layout && visit->scope == (int)path.scope)
            return visit->instruction;
    const int before = lowering->cost;
    int instruction = lower_by_kind(lowering, node, path);
    if (instruction != FAILED && lowering->visit_count == MAX_VISITS)
        instruction = overflow(lowering);
    if (instruction != FAILED)
        lowering->visits[lowering->visit_count++] =
            (Visit){node, path.layout, (int)path.scope, instruction, lowering->cost - before};
    else if (lowering->full && !lowering->blocker)
        lowering->blocker = choose_split(lowering, node, &path);
    return instruction;
}

// The topmost node that another kernel reads too, and that is dearer to compute again than to load.
static Node *find_shared(const Lowering *lowering) {
    const Visit *visits = lowering->visits;
    for (int i = 0; i < lowering->visit_count; i++) {
        visits[i].node->planning.seen = 0;
        visits[i].node->planning.counted = false;
    }
    for (int i = lowering->visit_count - 1; i >= 0; i--) {
        Node *node = visits[i].node;
        for (int k = 0; k < 3 && node->operands[k] && !node->planning.counted; k++)
            node->operands[k]->planning.seen += !node_in_memory(node);
        node->planning.counted = true;
    }
    for (int i = lowering->visit_count - 2; i >= 0; i--) {
        Node *node = visits[i].node;
        if (node->planning.seen >= node->planning.uses || node_in_memory(node))
            continue;
        if (node->kind == NODE_VIEW)
            node = node->operands[0];
        if (node && is_computed(node) &&
            (lowering->follows_reduction[visits[i].instruction] ||
             (visits[i].cost > SHARED_COST && node_bytes(node) <= MAX_SHARED_BYTES)))
            return node;
    }
    return NULL;
}

static void start(Lowering *lowering, Task *task, Node *anchor) {
    memset(lowering, 0, offsetof(Lowering, layouts));
    lowering->task = task;
    lowering->anchor = anchor;
    lowering->space = *(anchor ? anchor->operands[0] : task->target)->shape;
    for (int axis = 0; anchor && axis < lowering->space.axes; axis++)
        lowering->space.extents[place_of_axis(anchor, axis)] =
            anchor->operands[0]->shape->extents[axis];

    Kernel *kernel = lowering->kernel = &task->kernel;
    memset(kernel, 0, offsetof(Kernel, instructions));
    kernel->outer_axes = (anchor ? anchor : task->target)->shape->axes;
    kernel->inner_axes = lowering->space.axes - kernel->outer_axes;
    memcpy(kernel->extents, lowering->space.extents,
           (size_t)lowering->space.axes * sizeof(int64_t));
}

static Node *attempt(Lowering *lowering, Task *task, Node *anchor) {
    start(lowering, task, anchor);
    Node *target = task->target;
    const Path path = {add_layout(lowering, layout_contiguous((anchor ? anchor : target)->shape)),
                       anchor ? SCOPE_ROW : SCOPE_ELEMENT, 0, NULL, NULL};
    const int value = lower(lowering, target, path);
    if (value == FAILED)
        return lowering->proposed ? attempt(lowering, task, lowering->proposed) : lowering->blocker;
    Node *shared = find_shared(lowering);
    if (shared)
        return shared;
    Instruction store = make(CODE_STORE, 0, target->dtype, path.scope);
    store.operands[0] = (int16_t)value;
    emit_leaf(lowering, store, path.layout, target, NULL, 0);
    kernel_simplify(&task->kernel);
    return NULL;
}

Node *lower_task(Task *task) {
    Lowering lowering;
    return attempt(&lowering, task, NULL);
}
