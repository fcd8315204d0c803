#include "graph/replay/abreast.h"

#include "backend/ir/overlap.h"

enum { MOST_ACCESSES = 128 }; // each store is compared with all of them

int64_t abreast_measure(const Recording *recording, const Trend *trend) {
    int64_t largest = 0, accesses = 0;
    if (trend->changes_sizes || trend->moves_state)
        return 0;
    for (int i = 0; i < recording->launch_count; i++) {
        const Kernel *kernel = &recording->launches[i]->kernel;
        const int axes = kernel->outer_axes + kernel->inner_axes + kernel->loop_axes + 1;
        if (kernel->instruction_count == 0 || axes > SHAPE_MAX_AXES ||
            kernel_argument_words(axes, kernel->access_count, kernel->scalar_words) >
                KERNEL_MAX_WORDS ||
            kernel_find(kernel, CODE_SORT) || kernel_find(kernel, CODE_SCATTER) ||
            (accesses += kernel->access_count) > MOST_ACCESSES)
            return 0;
        largest = MAX(largest, kernel_outer_count(kernel) * kernel_inner_count(kernel));
    }
    return largest;
}

typedef struct {
    const Kernel *kernel;
    const Instruction *user;
    int64_t step;
} Moving;

static Moving find_moving(const Trend *trend, const Kernel *kernel, const Instruction *user) {
    return (Moving){kernel, user, trend_step_of(trend, &kernel->accesses[user->access].offset)};
}

// Whether `a` in one of `count` iterations may meet `b` in a later one. Where they move alike, the
// first iteration stands for all.
static bool meets_later(Moving a, Moving b, int64_t count) {
    Footprint early, late;
    footprint_find(&early, a.kernel, a.user);
    footprint_find(&late, b.kernel, b.user);
    footprint_repeat(&early, 0, a.step, a.step == b.step ? 1 : count - 1);
    footprint_repeat(&late, b.step, b.step, count - 1);
    return footprints_overlap(&early, &late);
}

// Within one iteration, a kernel's own load and store must stay apart too.
static bool may_meet(Moving store, Moving other, int64_t count) {
    if (other.user->code == CODE_GATHER ||
        dtype_size(other.user->dtype) != dtype_size(store.user->dtype))
        return true;
    const bool drifts = other.kernel == store.kernel && other.step != store.step;
    Footprint written, read;
    if (drifts) {
        footprint_find(&written, store.kernel, store.user);
        footprint_find(&read, other.kernel, other.user);
        footprint_repeat(&read, 0, other.step - store.step, count);
    }
    return (drifts && footprints_overlap(&written, &read)) || meets_later(store, other, count) ||
           meets_later(other, store, count);
}

static bool is_apart_from_all(const Recording *recording, const Trend *trend, Moving store,
                              int block, int64_t count) {
    for (int i = 0; i < recording->launch_count; i++) {
        const RecordedLaunch *launch = recording->launches[i];
        const Kernel *kernel = &launch->kernel;
        for (const Instruction *user = kernel->instructions;
             user < kernel->instructions + kernel->instruction_count; user++)
            if (user->access != KERNEL_UNUSED && launch->blocks[user->access] == block &&
                may_meet(store, find_moving(trend, kernel, user), count))
                return false;
    }
    return true;
}

static bool are_independent(const Recording *recording, const Trend *trend, int64_t count) {
    for (int i = 0; i < recording->launch_count; i++) {
        const RecordedLaunch *launch = recording->launches[i];
        const Kernel *kernel = &launch->kernel;
        for (const Instruction *user = kernel->instructions;
             user < kernel->instructions + kernel->instruction_count; user++) {
            const int block =
                user->access == KERNEL_UNUSED ? NO_BLOCK : launch->blocks[user->access];
            // An iteration's own blocks are laid end to end, which a moving offset would undo.
            if (block >= recording->state_count &&
                (recording->blocks[block].bytes % (int64_t)dtype_size(user->dtype) != 0 ||
                 find_moving(trend, kernel, user).step != 0))
                return false;
            if (user->code == CODE_STORE && block < recording->state_count &&
                !is_apart_from_all(recording, trend, find_moving(trend, kernel, user), block,
                                   count))
                return false;
        }
    }
    return true;
}

int64_t abreast_count(const Recording *recording, const Trend *trend, int64_t most) {
    if (most < ABREAST_FEWEST || !are_independent(recording, trend, ABREAST_FEWEST))
        return 1;
    int64_t known = ABREAST_FEWEST;
    for (int64_t tried = most; known < most; tried = (known + most + 1) / 2)
        if (are_independent(recording, trend, tried))
            known = tried;
        else
            most = tried - 1;
    return known;
}

static void insert_first(int64_t *numbers, int count, int64_t number) {
    memmove(numbers + 1, numbers, (size_t)count * sizeof *numbers);
    numbers[0] = number;
}

void abreast_widen(Kernel *wide, const Recording *recording, const Trend *trend,
                   const RecordedLaunch *launch, int64_t count) {
    const Kernel *kernel = &launch->kernel;
    const int axes = kernel->outer_axes + kernel->inner_axes;
    kernel_copy(wide, kernel);
    insert_first(wide->extents, axes, count);
    for (const Instruction *user = kernel->instructions;
         user < kernel->instructions + kernel->instruction_count; user++) {
        if (user->access == KERNEL_UNUSED)
            continue;
        const int block = launch->blocks[user->access];
        insert_first(wide->accesses[user->access].strides, axes,
                     block < recording->state_count
                         ? find_moving(trend, kernel, user).step
                         : recording->blocks[block].bytes / (int64_t)dtype_size(user->dtype));
    }
    wide->outer_axes++;
    kernel_simplify(wide);
}
