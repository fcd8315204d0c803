#include "backend/ir/kernel.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int64_t count_between(const Kernel *kernel, int first, int end) {
    int64_t count = 1;
    for (int axis = first; axis < end; axis++)
        count *= kernel->extents[axis];
    return count;
}

int64_t kernel_outer_count(const Kernel *kernel) {
    return count_between(kernel, 0, kernel->outer_axes);
}

int64_t kernel_inner_count(const Kernel *kernel) {
    return count_between(kernel, kernel->outer_axes, kernel->outer_axes + kernel->inner_axes);
}

int64_t kernel_count_trips(const Kernel *kernel, unsigned loop_axes) {
    int64_t count = 1;
    for (; loop_axes; loop_axes &= loop_axes - 1)
        count *= kernel->trips[__builtin_ctz(loop_axes)];
    return count;
}

unsigned kernel_moving_loop_axes(const Kernel *kernel, const Access *access) {
    unsigned axes = 0;
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        axes |= (unsigned)(access->steps[axis] != 0) << axis;
    return axes;
}

int kernel_find_loop_body(const Kernel *kernel, const Instruction *loop,
                          uint8_t body[KERNEL_MAX_INSTRUCTIONS]) {
    const int end = (int)(loop - kernel->instructions);
    bool is_needed[KERNEL_MAX_INSTRUCTIONS] = {false};
    // Inner loops have the higher bits, and what they read may belong to this one.
    for (int i = end; i >= 0; i--) {
        const Instruction *reader = &kernel->instructions[i];
        if (i == end || (is_needed[i] && reader->loop >= loop->over))
            for (int k = 0; k < 3 && reader->operands[k] != KERNEL_UNUSED; k++)
                is_needed[reader->operands[k]] = true;
    }
    int count = 0;
    for (int i = 0; i < end; i++)
        if (is_needed[i] && kernel->instructions[i].loop == loop->over)
            body[count++] = (uint8_t)i;
    return count;
}

static int count_loop_cost(const Kernel *kernel, const Instruction *loop) {
    uint8_t body[KERNEL_MAX_INSTRUCTIONS];
    int cost = 1;
    for (int i = kernel_find_loop_body(kernel, loop, body) - 1; i >= 0; i--)
        cost += kernel_instruction_cost(kernel, &kernel->instructions[body[i]]);
    return (int)MIN(cost * kernel_count_trips(kernel, loop->over),
                    INT_MAX / KERNEL_MAX_INSTRUCTIONS / 64);
}

int kernel_instruction_cost(const Kernel *kernel, const Instruction *instruction) {
    const int width = dtype_is_complex(instruction->dtype) ? 4 : 1;
    switch (instruction->code) {
    case CODE_SCALAR:
    case CODE_REPEAT:
        return 0;
    case CODE_LOAD:
        return 4;
    case CODE_GATHER:
    case CODE_SCATTER:
        return 8;
    case CODE_SORT:
        return 200;
    case CODE_RANDOM:
        return instruction->op == DISTRIBUTION_NORMAL ? 16 : 10;
    case CODE_APPLY:
        return width * scalar_op_info(instruction->op)->cost;
    case CODE_LOOP:
        return count_loop_cost(kernel, instruction);
    default:
        return 1;
    }
}

int kernel_element_cost(const Kernel *kernel) {
    int cost = 1;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].scope == SCOPE_ELEMENT && !kernel->instructions[i].loop)
            cost += kernel_instruction_cost(kernel, &kernel->instructions[i]);
    return cost;
}

const Instruction *kernel_find(const Kernel *kernel, Code code) {
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].code == code)
            return &kernel->instructions[i];
    return NULL;
}

int64_t kernel_count_touched(const Kernel *kernel, const Instruction *user) {
    int64_t count = 1;
    for (int axis = 0; axis < kernel->outer_axes + kernel->inner_axes; axis++)
        if (kernel->accesses[user->access].strides[axis] != 0)
            count *= kernel->extents[axis];
    return count;
}

enum { ANY_AXIS = -1 };

// The store of elements, or else the largest of their accesses that move along `axis`.
static const Instruction *find_largest(const Kernel *kernel, int axis) {
    const Instruction *largest = NULL;
    int64_t most = 0;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *user = &kernel->instructions[i];
        if (user->access == KERNEL_UNUSED || user->code == CODE_INDEX ||
            user->scope != SCOPE_ELEMENT ||
            (axis != ANY_AXIS && kernel->accesses[user->access].strides[axis] == 0))
            continue;
        if (user->code == CODE_STORE)
            return user;
        const int64_t bytes = kernel_count_touched(kernel, user) * (int64_t)dtype_size(user->dtype);
        if (bytes > most) {
            most = bytes;
            largest = user;
        }
    }
    return largest;
}

const Instruction *kernel_main_access(const Kernel *kernel) {
    const Instruction *main = find_largest(kernel, ANY_AXIS);
    if (!main || main->code == CODE_STORE || kernel->inner_axes == 0 ||
        kernel_count_touched(kernel, main) >= kernel_outer_count(kernel))
        return main;
    const Access *results = &kernel->accesses[kernel->access_count - 1];
    for (int axis = 0; axis < kernel->outer_axes; axis++) {
        const Instruction *along = results->strides[axis] == 1 ? find_largest(kernel, axis) : NULL;
        if (along)
            return along;
    }
    return main;
}

// How far the main access moves along an axis. One that it does not move along counts as slowest.
static int64_t pace(const Kernel *kernel, const Instruction *main, int axis) {
    const int64_t stride = main ? kernel->accesses[main->access].strides[axis] : 0;
    return stride == 0 ? INT64_MAX : llabs(stride);
}

static void swap(int64_t *values, int a, int b) {
    const int64_t held = values[a];
    values[a] = values[b];
    values[b] = held;
}

static void swap_axes(Kernel *kernel, int a, int b) {
    swap(kernel->extents, a, b);
    for (int i = 0; i < kernel->access_count; i++)
        swap(kernel->accesses[i].strides, a, b);
}

static bool walk_as_one(const Kernel *kernel, int slow, int fast) {
    for (int i = 0; i < kernel->access_count; i++) {
        const int64_t *strides = kernel->accesses[i].strides;
        if (strides[slow] != strides[fast] * kernel->extents[fast])
            return false;
    }
    return true;
}

// Sorts and merges the axes in [first, end), and moves them to begin at `to`. Returns their number.
static int simplify_axes(Kernel *kernel, const Instruction *main, int first, int end, int to) {
    for (int next = first + 1; next < end; next++)
        for (int axis = next;
             axis > first && pace(kernel, main, axis - 1) < pace(kernel, main, axis); axis--)
            swap_axes(kernel, axis - 1, axis);
    int count = 0;
    for (int axis = first; axis < end; axis++) {
        if (kernel->extents[axis] == 1)
            continue;
        if (count > 0 && walk_as_one(kernel, to + count - 1, axis))
            kernel->extents[axis] *= kernel->extents[to + --count];
        swap_axes(kernel, axis, to + count++);
    }
    return count;
}

static void insert_unit_axis(Kernel *kernel, int place) {
    const int last = kernel->outer_axes + kernel->inner_axes;
    kernel->extents[last] = 1;
    for (int i = 0; i < kernel->access_count; i++)
        kernel->accesses[i].strides[last] = 0;
    for (int axis = last; axis > place; axis--)
        swap_axes(kernel, axis - 1, axis);
}

bool kernel_loads_turned(const Kernel *kernel, const Instruction *instruction, int axis,
                         int other) {
    if (instruction->code != CODE_LOAD || instruction->scope != SCOPE_ELEMENT)
        return false;
    const int64_t *strides = kernel->accesses[instruction->access].strides;
    return llabs(strides[axis]) == 1 && llabs(strides[other]) > 1 &&
           kernel->extents[axis] >= KERNEL_SHORTEST_TURNED &&
           kernel->extents[other] >= KERNEL_SHORTEST_TURNED;
}

bool kernel_loads_along(const Kernel *kernel, const Instruction *instruction, int axis) {
    return kernel_loads_turned(kernel, instruction, axis,
                               kernel->outer_axes + kernel->inner_axes - 1);
}

static void bring_transposed_axis(Kernel *kernel) {
    const int place = kernel->outer_axes - 2;
    for (int i = 0; i < kernel->instruction_count; i++)
        for (int axis = 0; axis <= place; axis++)
            if (kernel_loads_along(kernel, &kernel->instructions[i], axis)) {
                for (; axis < place; axis++)
                    swap_axes(kernel, axis, axis + 1);
                return;
            }
}

// Rows that read the same part of an array too large for the cache come one after another. That
// scatters the results, which costs more than reading a short row again if it has many.
static void gather_rereading_rows(Kernel *kernel) {
    enum { CACHED_ELEMENTS = 1 << 20, SHORTEST_ROW = 17 };
    const Instruction *main = kernel_main_access(kernel);
    if (!main || main->code != CODE_LOAD || kernel_runs_across_rows(kernel) ||
        kernel_inner_count(kernel) < MIN(SHORTEST_ROW, kernel->extents[0]))
        return;
    const int64_t elements = kernel_outer_count(kernel) * kernel_inner_count(kernel);
    if (kernel->accesses[main->access].strides[0] == 0 &&
        kernel->accesses[main->access].strides[kernel->outer_axes - 1] != 0 &&
        elements / kernel->extents[0] >= CACHED_ELEMENTS)
        for (int axis = 1; axis < kernel->outer_axes; axis++)
            swap_axes(kernel, axis - 1, axis);
}

void kernel_simplify(Kernel *kernel) {
    const Instruction *main = kernel_main_access(kernel);
    const int outer = kernel->outer_axes, end = outer + kernel->inner_axes;
    kernel->outer_axes = simplify_axes(kernel, main, 0, outer, 0);
    kernel->inner_axes = simplify_axes(kernel, main, outer, end, kernel->outer_axes);
    if (kernel->outer_axes == 0) {
        insert_unit_axis(kernel, 0);
        kernel->outer_axes = 1;
    }
    for (int i = 0; i < kernel->instruction_count && kernel->inner_axes == 0; i++)
        if (kernel->instructions[i].scope == SCOPE_ROW) {
            insert_unit_axis(kernel, kernel->outer_axes);
            kernel->inner_axes = 1;
        }
    if (kernel->inner_axes == 0)
        bring_transposed_axis(kernel);
    else
        gather_rereading_rows(kernel);
}

void kernel_describe_copy(Kernel *kernel, DType dtype, int axes, const int64_t *extents,
                          const Access *from, const Access *to) {
    enum { NONE = KERNEL_UNUSED };
    kernel->outer_axes = axes;
    kernel->inner_axes = kernel->loop_axes = kernel->scalar_words = 0;
    kernel->instruction_count = kernel->access_count = 2;
    memcpy(kernel->extents, extents, (size_t)axes * sizeof *extents);
    kernel->instructions[0] =
        (Instruction){CODE_LOAD, 0, (uint8_t)dtype, SCOPE_ELEMENT, 0, NONE, {NONE, NONE, NONE}};
    kernel->instructions[1] =
        (Instruction){CODE_STORE, 0, (uint8_t)dtype, SCOPE_ELEMENT, 1, NONE, {0, NONE, NONE}};
    kernel->accesses[0] = *from;
    kernel->accesses[1] = *to;
    kernel_simplify(kernel);
}

void kernel_copy(Kernel *to, const Kernel *from) {
    memcpy(to, from,
           offsetof(Kernel, instructions) + (size_t)from->instruction_count * sizeof(Instruction));
    memcpy(to->scalars, from->scalars, (size_t)from->scalar_words * sizeof *from->scalars);
    memcpy(to->accesses, from->accesses, (size_t)from->access_count * sizeof(Access));
}

void kernel_find_passes(const Kernel *kernel, Passes *passes) {
    int after[KERNEL_MAX_INSTRUCTIONS]; // how many passes must end before a value is known
    passes->count = 1;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        after[i] = instruction->scope == SCOPE_ROW;
        for (int k = 0; k < 3 && instruction->operands[k] != KERNEL_UNUSED; k++)
            after[i] =
                MAX(after[i], after[instruction->operands[k]] + (instruction->code == CODE_REDUCE));
        passes->count = MAX(passes->count, after[i] + (instruction->scope == SCOPE_ELEMENT));
        passes->of[i] = (uint8_t)(instruction->scope == SCOPE_ROW ? 1 << (after[i] - 1) : 0);
    }
    for (int i = kernel->instruction_count - 1; i >= 0; i--) {
        const Instruction *instruction = &kernel->instructions[i];
        if (passes->of[i] == 0) // nothing reads it
            passes->of[i] = (uint8_t)(1 << (passes->count - 1));
        for (int k = 0; k < 3 && instruction->operands[k] != KERNEL_UNUSED; k++)
            if (kernel->instructions[instruction->operands[k]].scope == SCOPE_ELEMENT)
                passes->of[instruction->operands[k]] |= passes->of[i];
    }
}

bool kernel_runs_across_rows(const Kernel *kernel) {
    const Instruction *main = kernel_main_access(kernel);
    const int last_outer = kernel->outer_axes - 1, last_inner = last_outer + kernel->inner_axes;
    return pace(kernel, main, last_outer) < pace(kernel, main, last_inner) &&
           !kernel_find(kernel, CODE_REPEAT);
}

bool kernel_is_table(const Kernel *kernel) {
    // Over more trips, a CPU would lose the pairs' cache lines from one trip to the next.
    enum { FEWEST_PAIRS = 1 << 18, SHORTEST_SIDE = 8, MOST_TRIPS = 48, MOST_TRIP_COST = 32 };
    const int down = kernel->outer_axes - 1, across = down + 1;
    if (kernel->loop_axes != 1 || kernel->inner_axes != 1 ||
        kernel->trips[0] <= KERNEL_LONGEST_IN_ORDER || kernel->trips[0] > MOST_TRIPS ||
        MIN(kernel->extents[down], kernel->extents[across]) < SHORTEST_SIDE ||
        kernel_outer_count(kernel) * kernel->extents[across] < FEWEST_PAIRS ||
        kernel_element_cost(kernel) > MOST_TRIP_COST * kernel->trips[0])
        return false;
    int sides = 0;
    for (const Instruction *user = kernel->instructions;
         user < kernel->instructions + kernel->instruction_count; user++) {
        if (user->code == CODE_REPEAT || user->code == CODE_SCAN)
            return false;
        if (user->code != CODE_LOAD || !user->loop)
            continue;
        const Access *access = &kernel->accesses[user->access];
        if (access->steps[0] != 1 || (access->strides[down] && access->strides[across]))
            return false;
        sides |= (llabs(access->strides[down]) > 1) | (llabs(access->strides[across]) > 1) << 1;
    }
    return sides == 3;
}

Schedule kernel_schedule(const Kernel *kernel) {
    if (kernel->inner_axes == 0)
        return kernel->outer_axes == 1 ? SCHEDULE_FLAT : SCHEDULE_STRIDED;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        if (instruction->code == CODE_SCAN)
            return SCHEDULE_SCAN;
        if (instruction->code == CODE_SORT)
            return SCHEDULE_SORT;
        if (instruction->code == CODE_REPEAT)
            return SCHEDULE_RESIDENT_ROW;
    }
    return kernel_runs_across_rows(kernel) ? SCHEDULE_COLUMN : SCHEDULE_ROW;
}
