#include "graph/draft.h"

int draft_place_of_axis(const Node *folding, int axis) {
    const AxisSet before = ((AxisSet)1 << axis) - 1;
    if (folding->axes >> axis & 1)
        return folding->operands[0]->shape->axes - __builtin_popcountl(folding->axes & ~before);
    return __builtin_popcountl(~folding->axes & before);
}

void draft_start(Draft *draft, Task *task, const Shape *shape, const Node *folding) {
    memset(draft, 0, offsetof(Draft, layouts));
    draft->task = task;
    draft->space = *(folding ? folding->operands[0]->shape : shape);
    for (int axis = 0; folding && axis < draft->space.axes; axis++)
        draft->space.extents[draft_place_of_axis(folding, axis)] =
            folding->operands[0]->shape->extents[axis];

    Kernel *kernel = draft->kernel = &task->kernel;
    memset(kernel, 0, offsetof(Kernel, instructions));
    kernel->inner_axes = folding ? __builtin_popcountl(folding->axes) : 0;
    kernel->outer_axes = draft->space.axes - kernel->inner_axes;
    memcpy(kernel->extents, draft->space.extents, (size_t)draft->space.axes * sizeof(int64_t));
}

int draft_overflow(Draft *draft) {
    draft->full = true;
    return FAILED;
}

int draft_block_on(Draft *draft, Node *node) {
    draft->blocker = node;
    return FAILED;
}

int draft_layout(Draft *draft, Layout layout) {
    for (int axis = 0; axis < draft->space.axes; axis++)
        if (draft->space.extents[axis] == 1)
            layout.strides[axis] = 0;
    for (int i = 0; i < draft->layout_count; i++)
        if (layout_equal(&draft->layouts[i], &layout, draft->space.axes))
            return i;
    if (draft->layout_count == MAX_LAYOUTS)
        return draft_overflow(draft);
    draft->layouts[draft->layout_count] = layout;
    return draft->layout_count++;
}

bool draft_has_room(const Draft *draft) {
    const Kernel *kernel = draft->kernel;
    const int accesses = kernel->access_count + 2, scalar_words = kernel->scalar_words + 2;
    return kernel->instruction_count + 2 <= KERNEL_MAX_INSTRUCTIONS &&
           accesses <= KERNEL_MAX_ACCESSES && scalar_words <= KERNEL_MAX_SCALAR_WORDS &&
           kernel_argument_words(kernel->outer_axes + kernel->inner_axes, accesses, scalar_words) <=
               KERNEL_MAX_WORDS;
}

int draft_emit(Draft *draft, Instruction instruction) {
    Kernel *kernel = draft->kernel;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (memcmp(&kernel->instructions[i], &instruction, sizeof instruction) == 0)
            return i;
    if (instruction.code != CODE_STORE && instruction.code != CODE_SCATTER &&
        !draft_has_room(draft))
        return draft_overflow(draft);
    const int index = kernel->instruction_count++;
    kernel->instructions[index] = instruction;
    draft->cost += instruction_cost(&instruction);
    bool follows = instruction.code == CODE_REDUCE;
    for (int i = 0; i < 3 && instruction.operands[i] != KERNEL_UNUSED; i++)
        follows |= draft->follows_reduction[instruction.operands[i]];
    draft->follows_reduction[index] = follows;
    return index;
}

int draft_emit_from(Draft *draft, Instruction instruction, int first, int second) {
    instruction.operands[0] = (int16_t)first;
    instruction.operands[1] = (int16_t)second;
    return first == FAILED ? FAILED : draft_emit(draft, instruction);
}

int draft_emit_cast(Draft *draft, int value, DType dtype, Scope scope) {
    if (value == FAILED || draft->kernel->instructions[value].dtype == dtype)
        return value;
    return draft_emit_from(draft, draft_instruction(CODE_CAST, 0, dtype, scope), value,
                           KERNEL_UNUSED);
}

int draft_emit_leaf(Draft *draft, Instruction instruction, int layout, Node *memory,
                    const void *scalar, size_t scalar_bytes) {
    Kernel *kernel = draft->kernel;
    if (layout != KERNEL_UNUSED)
        instruction.access = (int16_t)kernel->access_count;
    if (scalar)
        instruction.scalar = (int16_t)kernel->scalar_words;
    const int index = draft_emit(draft, instruction);
    if (index != FAILED && layout != KERNEL_UNUSED) {
        const Layout *along = &draft->layouts[layout];
        Access *access = &kernel->accesses[kernel->access_count];
        access->offset = along->offset;
        memcpy(access->strides, along->strides, sizeof along->strides);
        draft->task->nodes[kernel->access_count++] = memory;
    }
    if (index != FAILED && scalar) {
        const size_t words = (scalar_bytes + 7) / 8;
        memcpy(&kernel->scalars[kernel->scalar_words], scalar, words * 8);
        kernel->scalar_words += (int)words;
    }
    return index;
}

int draft_operand_layout(Draft *draft, const Node *folding) {
    const Layout own = layout_contiguous(folding->operands[0]->shape);
    Layout layout = {0};
    for (int axis = 0; axis < draft->space.axes; axis++)
        layout.strides[draft_place_of_axis(folding, axis)] = own.strides[axis];
    return draft_layout(draft, layout);
}

Mark draft_mark(const Draft *draft) {
    const Kernel *kernel = draft->kernel;
    return (Mark){
        kernel->instruction_count, kernel->access_count, kernel->scalar_words, draft->cost,
        draft->reductions,         draft->layout_count,  draft->visit_count};
}

void draft_return_to(Draft *draft, Mark mark) {
    draft->kernel->instruction_count = mark.instructions;
    draft->kernel->access_count = mark.accesses;
    draft->kernel->scalar_words = mark.scalar_words;
    draft->cost = mark.cost;
    draft->reductions = mark.reductions;
    draft->layout_count = mark.layouts;
    draft->visit_count = mark.visits;
    draft->blocker = NULL;
    draft->full = false;
}
