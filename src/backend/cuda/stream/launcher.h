// A thread that makes a loop's launches, while the request's own thread plans the next ones. Each
// takes some microseconds of the host's time, so together they halve that of a small step.
//
// A GPU has one launcher, which one lane at a time borrows. Its launches keep their order, and
// nothing else may go into that lane's stream until it has been drained.
#ifndef ARRAYD_BACKEND_CUDA_STREAM_LAUNCHER_H
#define ARRAYD_BACKEND_CUDA_STREAM_LAUNCHER_H

#include "backend/cuda/gpu.h"

typedef struct {
    CUfunction function;
    cudaStream_t stream;
    unsigned blocks, splits, threads;
    uint64_t words[KERNEL_MAX_WORDS];
} QueuedLaunch;

// Hands it to the driver, from this thread.
CUresult launcher_launch_now(const Gpu *gpu, QueuedLaunch *launch);

typedef struct Launcher Launcher;

// NULL if the machine has no core or thread to spare.
Launcher *launcher_open(Gpu *gpu);
void launcher_close(Launcher *launcher);

// False if another lane has it, or if it was asleep; this wakes it for a later try.
bool launcher_borrow(Launcher *launcher);

// Fill in the first, and then call the second.
QueuedLaunch *launcher_reserve(Launcher *launcher);
void launcher_submit(Launcher *launcher);

// Waits until the driver has all launches. Gives the status of the first that it refused since the
// launcher was borrowed; those after it are dropped.
CUresult launcher_drain(Launcher *launcher);

// After it has been drained.
void launcher_return(Launcher *launcher);

#endif
