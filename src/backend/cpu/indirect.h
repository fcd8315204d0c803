// The instructions whose place in memory depends on data, for a run of up to BLOCK_ELEMENTS
// positions. kernel.h says what they do.
#ifndef ARRAYD_BACKEND_CPU_INDIRECT_H
#define ARRAYD_BACKEND_CPU_INDIRECT_H

#include "backend/cpu/walk.h"

void indirect_bound(i64 *out, const i64 *indices, const i64 *extents, size_t count,
                    Signals *signals);
void indirect_gather(const Walk *walk, int64_t first, size_t count, size_t size, const void *memory,
                     const i64 *distances, void *block);
void indirect_scatter(const Walk *walk, int64_t first, size_t count, const Instruction *scatter,
                      void *memory, const i64 *distances, const void *block);

#endif
