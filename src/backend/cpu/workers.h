// Threads that help whoever has a job. Several callers may have jobs at once; a caller always works
// on its own, so a long job cannot hold up a short one.
#ifndef ARRAYD_BACKEND_CPU_WORKERS_H
#define ARRAYD_BACKEND_CPU_WORKERS_H

#include "base/error.h"

typedef struct Workers Workers;

Workers *workers_open(int helpers, Error *error);
void workers_close(Workers *workers);

// Calls work(job) on this thread and on up to `helpers` idle ones, and returns when all have.
// `work` must take its tasks from the job until none is left.
void workers_run(Workers *workers, int helpers, void (*work)(void *job), void *job);

#endif
