#include "backend/cuda/tape/writer.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(Tape) <= KERNEL_MAX_WORDS * sizeof(u64), "a tape is a kernel's argument");

bool tape_fits(const Kernel *kernel) {
    const int axes = kernel->outer_axes + kernel->inner_axes;
    int64_t elements = 1;
    for (int axis = 0; axis < axes && elements <= KERNEL_MOST_SMALL; axis++)
        elements *= kernel->extents[axis];
    if (elements > KERNEL_MOST_SMALL || kernel->loop_axes > 1 ||
        axes + kernel->loop_axes > TAPE_AXES ||
        (kernel->loop_axes && kernel->trips[0] > KERNEL_LONGEST_IN_ORDER))
        return false;
    for (const Access *access = kernel->accesses; access < kernel->accesses + kernel->access_count;
         access++) {
        int64_t reach = kernel->loop_axes ? llabs(access->steps[0]) * (kernel->trips[0] - 1) : 0;
        for (int axis = 0; axis < axes; axis++)
            reach += llabs(access->strides[axis]) * (kernel->extents[axis] - 1);
        if (reach > INT32_MAX)
            return false;
    }
    return true;
}

// A short row is one thread's, so that its terms are taken in order. The others get as many threads
// as they can use.
static TapeStep describe(const Kernel *kernel, const Steps *steps) {
    const int axes = kernel->outer_axes + kernel->inner_axes;
    TapeStep step = {.first_operation = (u16)steps_head_words(kernel),
                     .rows = (u16)kernel_outer_count(kernel),
                     .length = (u16)kernel_inner_count(kernel),
                     .scans = steps->scans,
                     .axes = (u8)axes};
    if (step.length > KERNEL_LONGEST_IN_ORDER)
        step.team_bits = (u8)MIN(log2_up(step.length), log2_up(TAPE_THREADS) - log2_up(step.rows));
    for (int axis = 0; axis + 1 < axes; axis++) {
        step.extents[axis] = (u32)kernel->extents[axes - 1 - axis];
        step.magics[axis] = ((1U << 24) + step.extents[axis] - 1) / step.extents[axis];
    }
    if (kernel->loop_axes)
        step.extents[TAPE_AXES - 1] = (u32)kernel->trips[0];
    return step;
}

static void write_access(u64 *words, const Kernel *kernel, const Instruction *user,
                         void *const *addresses) {
    const int axes = kernel->outer_axes + kernel->inner_axes;
    const Access *given = &kernel->accesses[user->access];
    TapeAccess access = {given->offset};
    if (user->code != CODE_INDEX && user->code != CODE_RANDOM)
        access.base =
            (intptr_t)addresses[user->access] + access.base * (i64)dtype_size(user->dtype);
    for (int axis = 0; axis < axes; axis++)
        access.strides[axis] = (i32)given->strides[axes - 1 - axis];
    if (kernel->loop_axes)
        access.strides[TAPE_AXES - 1] = (i32)given->steps[0];
    memcpy(words + (size_t)user->access * sizeof access / sizeof *words, &access, sizeof access);
}

// The scalars, and after them the accesses.
static void write_arguments(u64 *words, const Kernel *kernel, void *const *addresses) {
    memcpy(words, kernel->scalars, (size_t)kernel->scalar_words * sizeof *words);
    for (const Instruction *user = kernel->instructions;
         user < kernel->instructions + kernel->instruction_count; user++) {
        if (user->access != KERNEL_UNUSED)
            write_access(words + kernel->scalar_words, kernel, user, addresses);
        else if (user->code == CODE_SCALAR && !dtype_is_inexact(user->dtype))
            words[user->scalar] = (u64)dtype_read_integer(user->dtype, &words[user->scalar]);
    }
}

bool tape_write(TapeWriter *writer, const Kernel *kernel, const Steps *steps,
                void *const *addresses) {
    Tape *tape = &writer->tape;
    TapeStep step = describe(kernel, steps);
    if ((int)tape->used + steps->count * step.first_operation + steps->operation_count > TAPE_WORDS)
        return false;
    const TapeOperation *operations = steps->operations;
    for (int pass = 0; pass < steps->count; pass++) {
        const struct StepRuns runs = steps->runs[pass];
        const size_t count = (size_t)runs.loads + runs.before + runs.joins + runs.after;
        u64 *words = tape->words + tape->used;
        step.words = (u16)(step.first_operation + count);
        step.loads = runs.loads;
        step.before = runs.before;
        step.joins = runs.joins;
        step.after = runs.after;
        step.repeats = pass + 1 < steps->count;
        memcpy(words, &step, sizeof step);
        write_arguments(words + sizeof step / sizeof *words, kernel, addresses);
        memcpy(words + step.first_operation, operations, count * sizeof *operations);
        operations += count;
        tape->used += step.words;
    }
    const unsigned busy = (unsigned)divide_up(step.rows << step.team_bits, WARP) * WARP;
    writer->threads = MAX(writer->threads, MIN(busy, TAPE_THREADS));
    return true;
}
