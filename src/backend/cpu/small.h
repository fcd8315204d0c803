// Runs a map or a reduction of up to a block straight from its description. For so few elements,
// making a routine would cost more than the work.
#ifndef ARRAYD_BACKEND_CPU_SMALL_H
#define ARRAYD_BACKEND_CPU_SMALL_H

#include "backend/cpu/loops.h"
#include "backend/cpu/routine.h"

enum { SMALL_MAX_INSTRUCTIONS = 48 };

// Room for the values of each instruction.
typedef struct {
    _Alignas(CACHE_LINE_BYTES) char bytes[(SMALL_MAX_INSTRUCTIONS + 2) * BLOCK_ELEMENTS *
                                          sizeof(Scalar)];
} SmallScratch;

// What is looked up once for each instruction.
typedef union {
    Loop loop;
    const ReducerLoops *reducer;
} SmallStep;

// Whether the kernel has few enough elements and axes.
bool small_fits(const Kernel *kernel);

// Fills a step for each instruction. False if one needs a routine.
bool small_prepare(const Kernel *kernel, SmallStep *steps);

void small_run(const Kernel *kernel, const SmallStep *steps, void *const *addresses,
               SmallScratch *scratch);

#endif
