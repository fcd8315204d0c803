#include "backend/ir/overlap.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TRIALS = 64 };

// Axes of one stride act as one. The longest stride comes first.
static void add_term(int64_t *strides, int64_t *reaches, int *count, int64_t stride,
                     int64_t reach) {
    int place = 0;
    while (place < *count && strides[place] > stride)
        place++;
    if (place < *count && strides[place] == stride) {
        reaches[place] += reach;
        return;
    }
    for (int later = (*count)++; later > place; later--) {
        strides[later] = strides[later - 1];
        reaches[later] = reaches[later - 1];
    }
    strides[place] = stride;
    reaches[place] = reach;
}

void footprint_repeat(Footprint *footprint, int64_t first, int64_t stride, int64_t count) {
    footprint->lowest += first + MIN(stride, 0) * (count - 1);
    footprint->highest += first + MAX(stride, 0) * (count - 1);
    if (stride != 0 && count > 1)
        add_term(footprint->strides, footprint->reaches, &footprint->axes, llabs(stride),
                 count - 1);
}

void footprint_find(Footprint *footprint, const Kernel *kernel, const Instruction *user) {
    const Access *access = &kernel->accesses[user->access];
    footprint->axes = 0;
    footprint->lowest = footprint->highest = access->offset;
    for (int axis = 0; axis < kernel->outer_axes + kernel->inner_axes; axis++)
        footprint_repeat(footprint, 0, access->strides[axis], kernel->extents[axis]);
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        footprint_repeat(footprint, 0, access->steps[axis], kernel->trips[axis]);
}

typedef struct {
    int count, trials;
    int64_t strides[2 * FOOTPRINT_MAX_AXES], reaches[2 * FOOTPRINT_MAX_AXES];
} Terms;

// Whether the terms from `first` on, which add up to `most` at most, may add up to `total`. In
// slices of an array each stride passes over the shorter ones, which leaves few multiples to try.
static bool may_add_up(Terms *terms, int first, int64_t most, int64_t total) {
    if (first == terms->count || ++terms->trials > MOST_TRIALS)
        return total == 0 || first < terms->count;
    const int64_t stride = terms->strides[first], rest = most - stride * terms->reaches[first];
    for (int64_t times = divide_up(MAX(total - rest, 0), stride);
         times <= terms->reaches[first] && times * stride <= total; times++)
        if (may_add_up(terms, first + 1, rest, total - times * stride))
            return true;
    return false;
}

// Counted up from a's lowest element and down from b's highest, a common one makes up the distance.
bool footprints_overlap(const Footprint *a, const Footprint *b) {
    if (a->lowest > b->highest || b->lowest > a->highest)
        return false;
    Terms terms;
    terms.count = terms.trials = 0;
    for (int axis = 0; axis < a->axes; axis++)
        add_term(terms.strides, terms.reaches, &terms.count, a->strides[axis], a->reaches[axis]);
    for (int axis = 0; axis < b->axes; axis++)
        add_term(terms.strides, terms.reaches, &terms.count, b->strides[axis], b->reaches[axis]);
    return may_add_up(&terms, 0, a->highest - a->lowest + b->highest - b->lowest,
                      b->highest - a->lowest);
}

bool kernel_store_conflicts(const Kernel *kernel, const Instruction *load,
                            const Instruction *store) {
    if (load->code != CODE_LOAD || store->code != CODE_STORE ||
        dtype_size(load->dtype) != dtype_size(store->dtype))
        return true;
    const Access *read = &kernel->accesses[load->access],
                 *written = &kernel->accesses[store->access];
    const size_t bytes = (size_t)(kernel->outer_axes + kernel->inner_axes) * sizeof(int64_t);
    if (load->scope == store->scope && !load->loop && read->offset == written->offset &&
        memcmp(read->strides, written->strides, bytes) == 0)
        return false;
    Footprint a, b;
    footprint_find(&a, kernel, load);
    footprint_find(&b, kernel, store);
    return footprints_overlap(&a, &b);
}
