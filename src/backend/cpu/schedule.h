// Cuts a kernel into tasks and runs them on the device's threads. The cuts depend on the kernel
// alone, so results are the same for any number of threads.
#ifndef ARRAYD_BACKEND_CPU_SCHEDULE_H
#define ARRAYD_BACKEND_CPU_SCHEDULE_H

#include "backend/cpu/block.h"
#include "backend/cpu/workers.h"

bool schedule_run(Workers *workers, Lane *lane, Context *context, const Routine *routine,
                  void *const *addresses);

#endif
