// The part of a variant that says how many neighbours a thread takes at once, and how it loads
// them.
#ifndef ARRAYD_BACKEND_CUDA_PACKING_H
#define ARRAYD_BACKEND_CUDA_PACKING_H

#include "backend/cuda/variant.h"

// Sets the width and the masks but `crosswise`, given the method and the axes. Returns whether a
// column reduction takes its rows in runs.
bool packing_choose(const Kernel *kernel, Variant *variant);

// Marks the loads that kernels/run.cuh takes, `rows` positions at once.
void packing_find_runs(const Kernel *kernel, Variant *variant, int rows);

#endif
