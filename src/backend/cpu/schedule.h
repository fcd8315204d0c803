// Runs a kernel's tasks on the device's threads.
#ifndef ARRAYD_BACKEND_CPU_SCHEDULE_H
#define ARRAYD_BACKEND_CPU_SCHEDULE_H

#include "backend/cpu/routine.h"
#include "backend/cpu/workers.h"

bool schedule_run(Workers *workers, Lane *lane, Context *context, const Routine *routine,
                  void *const *addresses);

#endif
