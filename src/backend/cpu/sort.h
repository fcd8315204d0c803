// Sorts by merging runs of doubling length. Threads share each pass by parts of its output, so a
// single long row keeps them all busy.
#ifndef ARRAYD_BACKEND_CPU_SORT_H
#define ARRAYD_BACKEND_CPU_SORT_H

#include "backend/backend.h"
#include "backend/cpu/workers.h"

bool sort_run(Workers *workers, Lane *lane, Context *context, const Kernel *kernel,
              void *const *addresses);

#endif
