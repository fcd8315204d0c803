#include "backend/cuda/unrolling.h"

#include "backend/cuda/pattern.h"

enum {
    // Smaller work is not worth a compile for each number of trips.
    LARGE_ELEMENTS = 1 << 12,
    MOST_COMPILED_TRIPS = 16, // along one axis
    TRIPS_TOGETHER = 4,       // of a loop that is not unrolled whole, so that their loads overlap
    MOST_PRELOADED_TRIPS = 8,
    MOST_PRELOADS = 32, // of a pack, since each takes registers until it is used
};

static int count_trip_cost(const Kernel *kernel, const Instruction *loop) {
    return kernel_instruction_cost(kernel, loop) / (int)kernel_count_trips(kernel, loop->over);
}

// A loop is unrolled from its last axis outwards, as far as the budget goes. Returns the other
// axes.
static unsigned find_rolled_axes(const Kernel *kernel, const Instruction *loop) {
    int64_t cost = count_trip_cost(kernel, loop);
    unsigned rolled = loop->over;
    for (int axis = kernel->loop_axes - 1; axis >= 0; axis--) {
        if (!(rolled >> axis & 1))
            continue;
        cost *= kernel->trips[axis];
        if (kernel->trips[axis] > MOST_COMPILED_TRIPS || cost > UNROLL_BUDGET)
            break;
        rolled &= ~(1U << axis);
    }
    return rolled;
}

static void find_unit_steps(const Kernel *kernel, Variant *variant) {
    for (int access = 0; access < kernel->access_count; access++)
        for (int axis = 0; axis < kernel->loop_axes; axis++)
            variant->unit_steps[axis] |= (uint32_t)(kernel->accesses[access].steps[axis] == 1)
                                         << access;
}

// The loads of a short loop that no other loop moves are in flight with those outside loops.
static void find_preloads(const Kernel *kernel, Variant *variant, unsigned rolled) {
    int64_t room = MOST_PRELOADS;
    for (const Instruction *load = kernel->instructions;
         load < kernel->instructions + kernel->instruction_count; load++) {
        if (load->code != CODE_LOAD || load->scope != SCOPE_ELEMENT || !load->loop ||
            load->loop & rolled)
            continue;
        const unsigned moving = kernel_moving_loop_axes(kernel, &kernel->accesses[load->access]);
        const int64_t trips = kernel_count_trips(kernel, load->loop);
        if ((moving & ~(unsigned)load->loop) == 0 && trips <= MIN(MOST_PRELOADED_TRIPS, room)) {
            variant->preloaded |= pattern_bit(load);
            room -= trips;
        }
    }
}

// The trips of a table's loop that one aligned access can serve, in each of its loads.
static int choose_trip_run(const Kernel *kernel) {
    int64_t multiples = TRIPS_TOGETHER | kernel->trips[0];
    for (const Instruction *load = kernel->instructions;
         load < kernel->instructions + kernel->instruction_count; load++) {
        if (load->code != CODE_LOAD || !load->loop)
            continue;
        multiples |= kernel->accesses[load->access].offset;
        for (int axis = 0; axis < kernel->outer_axes + kernel->inner_axes; axis++)
            multiples |= kernel->accesses[load->access].strides[axis];
    }
    return (int)(multiples & -multiples);
}

void unrolling_choose(const Kernel *kernel, Variant *variant) {
    variant->loop_unroll = variant->trip_run = 1;
    if (kernel_is_table(kernel)) {
        variant->trip_run = (uint8_t)choose_trip_run(kernel);
        variant->loop_unroll = TRIPS_TOGETHER;
        find_unit_steps(kernel, variant);
        return;
    }
    if (kernel->loop_axes == 0 ||
        kernel_outer_count(kernel) * kernel_inner_count(kernel) < LARGE_ELEMENTS)
        return;
    unsigned rolled = 0;
    int costliest_trip = 0;
    for (const Instruction *loop = kernel->instructions;
         loop < kernel->instructions + kernel->instruction_count; loop++)
        if (loop->code == CODE_LOOP) {
            rolled |= find_rolled_axes(kernel, loop);
            costliest_trip = MAX(costliest_trip, count_trip_cost(kernel, loop));
        }
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        variant->trips[axis] = (uint8_t)(rolled >> axis & 1 ? 0 : kernel->trips[axis]);
    if (rolled && TRIPS_TOGETHER * costliest_trip <= UNROLL_BUDGET)
        variant->loop_unroll = TRIPS_TOGETHER;
    find_unit_steps(kernel, variant);
    find_preloads(kernel, variant, rolled);
}
