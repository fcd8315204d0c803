// The memory of a sort, which is the same on every backend. Each pass reads one pair of arrays, of
// keys and of their positions, and writes the other, so that the last one writes the result.
#ifndef ARRAYD_BACKEND_SORTING_H
#define ARRAYD_BACKEND_SORTING_H

#include "backend/device.h"

typedef struct {
    DType dtype; // of the keys
    int64_t rows, length;
    int passes;
    void *source, *keys[2], *positions[2]; // the positions are NULL if they are not wanted
    void *extra;
    void *scratch;
    size_t scratch_bytes;
} Sorting;

// Of a merge sort whose first pass makes runs of `first_run` keys; each further one doubles them.
int sorting_count_merges(const Kernel *kernel, int64_t first_run);

// For a kernel of SCHEDULE_SORT.
bool sorting_open(Sorting *sorting, Lane *lane, Context *context, const Kernel *kernel,
                  void *const *addresses, int passes, size_t extra_bytes);
void sorting_close(const Sorting *sorting, Lane *lane, Context *context);

// The SORT_ARRAYS of a pass. The first pass reads no positions.
void sorting_arrays(const Sorting *sorting, int pass, void **arrays);

#endif
