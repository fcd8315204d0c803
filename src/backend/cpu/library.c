#include "backend/cpu/library.h"

#include "backend/device.h"

#include <dlfcn.h>
#include <stdio.h>

#define OPENBLAS_SONAME "libopenblas.so.0"

// A thread takes tasks for at least this much work at a time.
enum { SHARE_WORK = 1 << 20 };

typedef struct {
    const CpuTasks *tasks;
    const Context *context;
    int64_t share;
    char *scratch;
    size_t scratch_step;
    atomic_size_t threads;
    _Atomic int64_t next;
} Sharing;

static void take_tasks(void *job) {
    Sharing *sharing = job;
    const CpuTasks *tasks = sharing->tasks;
    const size_t thread = atomic_fetch_add(&sharing->threads, 1);
    void *scratch = sharing->scratch ? sharing->scratch + thread * sharing->scratch_step : NULL;
    while (!context_interrupted(sharing->context)) {
        const int64_t first = atomic_fetch_add(&sharing->next, sharing->share);
        if (first >= tasks->count)
            break;
        for (int64_t task = first; task < MIN(first + sharing->share, tasks->count); task++)
            tasks->run(tasks->state, task, scratch);
    }
}

bool cpu_share(const CpuCall *cpu, const CpuTasks *tasks) {
    Device *device = cpu->lane->device;
    Sharing sharing = {tasks, cpu->context, (int64_t)ceil(SHARE_WORK / tasks->work),
                       .scratch_step = (tasks->scratch_bytes + 63) / 64 * 64};
    size_t threads = (size_t)MIN(device->processors, divide_up(tasks->count, sharing.share));
    // Where memory is short, fewer threads work.
    if (sharing.scratch_step)
        threads = MAX(1, MIN(threads, device_room(device) / 2 / sharing.scratch_step));
    const size_t bytes = threads * sharing.scratch_step;
    if (bytes && !(sharing.scratch = device_allocate(device, cpu->lane, cpu->context, bytes)))
        return false;
    workers_run(cpu->workers, (int)threads - 1, take_tasks, &sharing);
    if (bytes)
        device_free(device, cpu->lane, cpu->context, sharing.scratch, bytes);
    return context_check(cpu->context);
}

static FortranRoutine find_symbol(void *library, const char *name, Error *error) {
    const void *address = dlsym(library, name);
    FortranRoutine routine;
    memcpy(&routine, &address, sizeof routine);
    if (!routine)
        error_set(error, ERROR_UNAVAILABLE,
                  "the OpenBLAS that was found lacks %s; install one that includes LAPACK", name);
    return routine;
}

// The loader keeps the library, so opening it again costs about a microsecond and needs no state.
FortranRoutine openblas_find(DType dtype, const char *name, Error *error) {
    void *library = dlopen(OPENBLAS_SONAME, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) {
        error_set(error, ERROR_UNAVAILABLE,
                  "OpenBLAS cannot be opened (%s); install it, on Debian or Ubuntu as libopenblas0",
                  dlerror());
        return NULL;
    }
    const bool single = dtype_part(dtype) == DTYPE_FLOAT32;
    char symbol[16];
    snprintf(symbol, sizeof symbol, "%c%s_", (dtype_is_complex(dtype) ? "zc" : "ds")[single], name);
    const FortranRoutine set_threads = find_symbol(library, "openblas_set_num_threads", error);
    const FortranRoutine routine = set_threads ? find_symbol(library, symbol, error) : NULL;
    if (routine)
        ((void (*)(int))set_threads)(1);
    dlclose(library);
    return routine;
}

bool cpu_call_library(Workers *workers, Lane *lane, Context *context, const LibraryCall *call) {
    const CpuCall cpu = {workers, lane, context, call};
    return call->routine == LIBRARY_MULTIPLY  ? cpu_multiply(&cpu)
           : call->routine == LIBRARY_FOURIER ? cpu_fourier(&cpu)
                                              : cpu_factor(&cpu);
}
