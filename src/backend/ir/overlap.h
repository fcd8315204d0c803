// Whether two strided accesses to one array can meet in an element.
#ifndef ARRAYD_BACKEND_IR_OVERLAP_H
#define ARRAYD_BACKEND_IR_OVERLAP_H

#include "backend/ir/kernel.h"

enum { FOOTPRINT_MAX_AXES = KERNEL_MAX_AXES + KERNEL_MAX_LOOP_AXES + 1 };

// The elements lowest + sum(strides * i), for each i from 0 to `reaches`.
typedef struct {
    int axes;
    int64_t lowest, highest;
    int64_t strides[FOOTPRINT_MAX_AXES], reaches[FOOTPRINT_MAX_AXES]; // all above 0
} Footprint;

// Of a LOAD or a STORE.
void footprint_find(Footprint *footprint, const Kernel *kernel, const Instruction *user);

// Makes it the union of itself moved by `first`, first + stride and so on, `count` times in all.
void footprint_repeat(Footprint *footprint, int64_t first, int64_t stride, int64_t count);

// It may be true where that would take long to rule out.
bool footprints_overlap(const Footprint *a, const Footprint *b);

// Whether `store` could change an element before `load` has read it, if both are in one array.
bool kernel_store_conflicts(const Kernel *kernel, const Instruction *load,
                            const Instruction *store);

#endif
