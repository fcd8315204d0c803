#include "graph/fuse/builder.h"

#include "graph/fuse/reduction.h"

void builder_start(KernelBuilder *builder, Task *task, const Shape *shape, const Node *reduction) {
    memset(builder, 0, offsetof(KernelBuilder, layouts));
    builder->task = task;
    builder->space = *(reduction ? reduction->operands[0]->shape : shape);
    for (int axis = 0; reduction && axis < builder->space.axes; axis++)
        builder->space.extents[reduction_axis_position(reduction, axis)] =
            reduction->operands[0]->shape->extents[axis];
    builder->positions = builder->space;

    Kernel *kernel = builder->kernel = &task->kernel;
    memset(kernel, 0, offsetof(Kernel, instructions));
    kernel->inner_axes = reduction ? __builtin_popcountl(reduction->axes) : 0;
    kernel->outer_axes = builder->space.axes - kernel->inner_axes;
    memcpy(kernel->extents, builder->space.extents, (size_t)builder->space.axes * sizeof(int64_t));
}

int builder_overflow(KernelBuilder *builder) {
    builder->is_full = true;
    return FAILED;
}

int builder_materialize(KernelBuilder *builder, Node *node, Boundary boundary) {
    builder->materialized = node;
    builder->boundary = boundary;
    return FAILED;
}

int builder_layout(KernelBuilder *builder, Layout layout) {
    for (int axis = 0; axis < builder->positions.axes; axis++)
        if (builder->positions.extents[axis] == 1)
            layout.strides[axis] = 0;
    for (int i = 0; i < builder->layout_count; i++)
        if (layout_equal(&builder->layouts[i], &layout, builder->positions.axes))
            return i;
    if (builder->layout_count == MAX_LAYOUTS)
        return builder_overflow(builder);
    builder->layouts[builder->layout_count] = layout;
    return builder->layout_count++;
}

unsigned builder_loop_of(const KernelBuilder *builder, int layout) {
    const int64_t *steps = builder->layouts[layout].strides + builder->space.axes;
    for (int axis = builder->kernel->loop_axes - 1; axis >= 0; axis--)
        if (steps[axis] != 0)
            return builder->loop_of_axis[axis];
    return 0;
}

unsigned builder_open_loop(KernelBuilder *builder, unsigned around, int axes,
                           const int64_t *trips) {
    Kernel *kernel = builder->kernel;
    const size_t bytes = (size_t)axes * sizeof *trips;
    if (axes > KERNEL_MAX_LOOP_AXES)
        return 0;
    for (int first = 0; first + axes <= kernel->loop_axes; first++) {
        const unsigned loop = ((1U << axes) - 1) << first;
        if (builder->loop_of_axis[first] == loop && loop > around &&
            memcmp(kernel->trips + first, trips, bytes) == 0)
            return loop;
    }
    if (kernel->loop_axes + axes > KERNEL_MAX_LOOP_AXES ||
        builder->positions.axes + axes > SHAPE_MAX_AXES)
        return 0;
    const unsigned loop = ((1U << axes) - 1) << kernel->loop_axes;
    for (int i = 0; i < axes; i++) {
        builder->loop_of_axis[kernel->loop_axes] = (uint8_t)loop;
        kernel->trips[kernel->loop_axes++] = builder->positions.extents[builder->positions.axes++] =
            trips[i];
    }
    return loop;
}

double builder_count_evaluations(const KernelBuilder *builder, int layout, Scope scope) {
    const Kernel *kernel = builder->kernel;
    const int64_t *steps = builder->layouts[layout].strides + builder->space.axes;
    double count = (double)(scope == SCOPE_ROW ? kernel_outer_count(kernel) : builder->space.size);
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        count *= steps[axis] ? (double)kernel->trips[axis] : 1;
    return count;
}

bool builder_has_visited(const KernelBuilder *builder, const Node *node) {
    for (int i = 0; i < builder->visit_count; i++)
        if (builder->visits[i].node == node)
            return true;
    return false;
}

bool builder_has_room(const KernelBuilder *builder) {
    const Kernel *kernel = builder->kernel;
    const int accesses = kernel->access_count + 2, scalar_words = kernel->scalar_words + 2;
    return kernel->instruction_count + 2 <= KERNEL_MAX_INSTRUCTIONS &&
           accesses <= KERNEL_MAX_ACCESSES && scalar_words <= KERNEL_MAX_SCALAR_WORDS &&
           kernel_argument_words(builder->positions.axes, accesses, scalar_words) <=
               KERNEL_MAX_WORDS;
}

int builder_emit(KernelBuilder *builder, Instruction instruction) {
    Kernel *kernel = builder->kernel;
    if (kernel->loop_axes > 0 && instruction.code != CODE_LOOP)
        for (int i = 0; i < 3 && instruction.operands[i] != KERNEL_UNUSED; i++)
            instruction.loop =
                MAX(instruction.loop, kernel->instructions[instruction.operands[i]].loop);
    // An equal one comes after its operands, and none has the same access or scalar.
    const int16_t *operands = instruction.operands;
    const bool is_new = instruction.access != KERNEL_UNUSED || instruction.scalar != KERNEL_UNUSED;
    for (int i = MAX(operands[0], MAX(operands[1], operands[2])) + 1;
         !is_new && i < kernel->instruction_count; i++)
        if (memcmp(&kernel->instructions[i], &instruction, sizeof instruction) == 0)
            return i;
    if (instruction.code != CODE_STORE && instruction.code != CODE_SCATTER &&
        !builder_has_room(builder))
        return builder_overflow(builder);
    const int index = kernel->instruction_count++;
    kernel->instructions[index] = instruction;
    const int cost = kernel_instruction_cost(kernel, &kernel->instructions[index]);
    // The first trip of a loop has been counted with the instructions of its body.
    builder->cost += instruction.over
                         ? cost + 1 - cost / (int)kernel_count_trips(kernel, instruction.over)
                         : cost;
    bool follows = instruction.code == CODE_REDUCE;
    for (int i = 0; i < 3 && instruction.operands[i] != KERNEL_UNUSED; i++)
        follows |= builder->follows_reduction[instruction.operands[i]];
    builder->follows_reduction[index] = follows;
    return index;
}

int builder_emit_from(KernelBuilder *builder, Instruction instruction, int first, int second) {
    instruction.operands[0] = (int16_t)first;
    instruction.operands[1] = (int16_t)second;
    return first == FAILED ? FAILED : builder_emit(builder, instruction);
}

int builder_emit_cast(KernelBuilder *builder, int value, DType dtype, Scope scope) {
    if (value == FAILED || builder->kernel->instructions[value].dtype == dtype)
        return value;
    return builder_emit_from(builder, builder_instruction(CODE_CAST, 0, dtype, scope), value,
                             KERNEL_UNUSED);
}

int builder_emit_leaf(KernelBuilder *builder, Instruction instruction, int layout, Node *memory,
                      const void *scalar, size_t scalar_bytes) {
    Kernel *kernel = builder->kernel;
    if (layout != KERNEL_UNUSED) {
        instruction.access = (int16_t)kernel->access_count;
        instruction.loop = (uint8_t)builder_loop_of(builder, layout);
    }
    if (scalar)
        instruction.scalar = (int16_t)kernel->scalar_words;
    const int index = builder_emit(builder, instruction);
    if (index != FAILED && layout != KERNEL_UNUSED) {
        const Layout *along = &builder->layouts[layout];
        Access *access = &kernel->accesses[kernel->access_count];
        const size_t axes = (size_t)builder->space.axes;
        *access = (Access){along->offset};
        memcpy(access->strides, along->strides, axes * sizeof(int64_t));
        memcpy(access->steps, along->strides + axes, (size_t)kernel->loop_axes * sizeof(int64_t));
        builder->task->nodes[kernel->access_count++] = memory;
    }
    if (index != FAILED && scalar) {
        const size_t words = (scalar_bytes + 7) / 8;
        memcpy(&kernel->scalars[kernel->scalar_words], scalar, words * 8);
        for (size_t i = 0; i < words; i++)
            builder->task->parameters[kernel->scalar_words++] = NO_PARAMETER;
    }
    return index;
}

int builder_operand_layout(KernelBuilder *builder, const Node *reduction) {
    const Layout own = layout_contiguous(reduction->operands[0]->shape);
    Layout layout = {0};
    for (int axis = 0; axis < builder->space.axes; axis++)
        layout.strides[reduction_axis_position(reduction, axis)] = own.strides[axis];
    return builder_layout(builder, layout);
}

Checkpoint builder_checkpoint(const KernelBuilder *builder) {
    const Kernel *kernel = builder->kernel;
    return (Checkpoint){
        kernel->instruction_count, kernel->access_count,  kernel->scalar_words, builder->cost,
        builder->reductions,       builder->layout_count, builder->visit_count, kernel->loop_axes};
}

void builder_roll_back(KernelBuilder *builder, Checkpoint checkpoint) {
    builder->kernel->instruction_count = checkpoint.instructions;
    builder->kernel->access_count = checkpoint.accesses;
    builder->kernel->scalar_words = checkpoint.scalar_words;
    builder->kernel->loop_axes = checkpoint.loop_axes;
    builder->positions.axes = builder->space.axes + checkpoint.loop_axes;
    builder->cost = checkpoint.cost;
    builder->reductions = checkpoint.reductions;
    builder->layout_count = checkpoint.layouts;
    builder->visit_count = checkpoint.visits;
    builder->materialized = NULL;
    builder->is_full = false;
}
