#include "backend/cuda/stream/launcher.h"

#include "base/clock.h"
#include "base/machine.h"
#include "base/thread.h"

#include <sched.h>
#include <stdlib.h>

enum { SLOTS = 32, SPINS_BEFORE_YIELD = 256 };

// It spins for so long without work, which spans the wait between two batches of a loop.
#define PATIENCE (MILLISECOND / 2)

struct Launcher {
    Gpu *gpu;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t woken;
    bool is_closing;
    atomic_bool is_borrowed, is_asleep; // the second changes under the mutex
    _Atomic CUresult status;
    // Each thread writes one of the counts, and the slots keep them from sharing a cache line.
    atomic_size_t submitted;
    QueuedLaunch slots[SLOTS];
    atomic_size_t launched;
};

// The other thread may be waiting for this core.
static void spin(unsigned *count) {
    if (++*count % SPINS_BEFORE_YIELD == 0)
        sched_yield();
}

static void wake(Launcher *launcher) {
    pthread_mutex_lock(&launcher->mutex);
    launcher->is_asleep = false;
    pthread_cond_signal(&launcher->woken);
    pthread_mutex_unlock(&launcher->mutex);
}

// A submitter that did not see it asleep has its launch seen here. False once it is closing.
static bool sleep_until_woken(Launcher *launcher) {
    pthread_mutex_lock(&launcher->mutex);
    launcher->is_asleep = true;
    while (launcher->is_asleep && !launcher->is_closing &&
           launcher->launched == launcher->submitted)
        pthread_cond_wait(&launcher->woken, &launcher->mutex);
    launcher->is_asleep = false;
    const bool goes_on = !launcher->is_closing;
    pthread_mutex_unlock(&launcher->mutex);
    return goes_on;
}

CUresult launcher_launch_now(const Gpu *gpu, QueuedLaunch *launch) {
    void *arguments = launch->words;
    return gpu->driver->cuLaunchKernel(launch->function, launch->blocks, launch->splits, 1,
                                       launch->threads, 1, 1, 0, launch->stream, &arguments, NULL);
}

static void launch_next(Launcher *launcher) {
    QueuedLaunch *next = &launcher->slots[launcher->launched % SLOTS];
    if (launcher->status == CUDA_SUCCESS)
        launcher->status = gpu_enter(launcher->gpu, &(Error){0})
                               ? launcher_launch_now(launcher->gpu, next)
                               : CUDA_ERROR_INVALID_CONTEXT;
    launcher->launched++;
}

static void *serve(void *argument) {
    Launcher *launcher = argument;
    while (sleep_until_woken(launcher)) {
        unsigned spins = 0;
        for (int64_t busy = clock_now(); clock_now() - busy < PATIENCE; spin(&spins))
            for (; launcher->launched != launcher->submitted; busy = clock_now())
                launch_next(launcher);
    }
    return NULL;
}

Launcher *launcher_open(Gpu *gpu) {
    Launcher *launcher = machine_core_count() > 1 ? calloc(1, sizeof *launcher) : NULL;
    if (!launcher)
        return NULL;
    launcher->gpu = gpu;
    pthread_mutex_init(&launcher->mutex, NULL);
    pthread_cond_init(&launcher->woken, NULL);
    if (thread_start(&launcher->thread, serve, launcher))
        return launcher;
    free(launcher);
    return NULL;
}

void launcher_close(Launcher *launcher) {
    if (!launcher)
        return;
    pthread_mutex_lock(&launcher->mutex);
    launcher->is_closing = true;
    pthread_mutex_unlock(&launcher->mutex);
    wake(launcher);
    pthread_join(launcher->thread, NULL);
    free(launcher);
}

bool launcher_borrow(Launcher *launcher) {
    if (launcher->is_asleep) {
        wake(launcher);
        return false;
    }
    return !launcher->is_borrowed && !atomic_exchange(&launcher->is_borrowed, true);
}

QueuedLaunch *launcher_reserve(Launcher *launcher) {
    for (unsigned spins = 0; launcher->submitted - launcher->launched == SLOTS;)
        spin(&spins);
    return &launcher->slots[launcher->submitted % SLOTS];
}

void launcher_submit(Launcher *launcher) {
    launcher->submitted++;
    if (launcher->is_asleep)
        wake(launcher);
}

CUresult launcher_drain(Launcher *launcher) {
    for (unsigned spins = 0; launcher->launched != launcher->submitted;)
        spin(&spins);
    return launcher->status;
}

void launcher_return(Launcher *launcher) {
    launcher->status = CUDA_SUCCESS;
    launcher->is_borrowed = false;
}
