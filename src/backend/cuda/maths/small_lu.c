// The launches of kernels/small_lu.cuh. cuBLAS needs a list of addresses for such stacks, and takes
// ten times as long over the smallest matrices.
#include "backend/cuda/emit.h"
#include "backend/cuda/maths/call.h"
#include "backend/cuda/module.h"

#include <stdio.h>

typedef struct {
    void *matrices, *sides, *pivots, *statuses;
    i64 teams, columns;
} Arguments;

static int team_size(const LibraryCall *call) {
    int size = 1;
    while (size < call->n)
        size *= 2;
    return size;
}

static bool build(void *argument, Context *context, Compiled *compiled) {
    const GpuCall *on = argument;
    const LibraryCall *call = on->call;
    Text source = {0};
    emit_file(&source, "prelude.h");
    emit_file(&source, "launch.h");
    emit_type(&source, dtype_part(call->dtype), false);
    if (dtype_is_complex(call->dtype)) {
        emit_file(&source, "complex_math.h");
        emit_type(&source, call->dtype, false);
    }
    emit_file(&source, "warp.cuh");
    text_format(&source, "#define T %s\n#define N %d\n#define TEAM %d\n#define SOLVES %d\n",
                dtype_kernel_type(call->dtype), (int)call->n, team_size(call),
                call->routine == LIBRARY_LU_SOLVE);
    emit_file(&source, "small_lu.cuh");
    return gpu_build(on->gpu, context, &source, compiled);
}

// The call keeps its lane through a compile, as it does while a library loads.
static const Compiled *find_kernel(GpuCall *on) {
    const LibraryCall *call = on->call;
    Context *context = on->context;
    char key[32];
    snprintf(key, sizeof key, "lu %d %d %d", call->routine, call->dtype, (int)call->n);
    bool (*const pause)(void *) = context->pause.call;
    context->pause.call = NULL;
    const Compiled *compiled = cache_get(&on->gpu->cache, context, span_of(key), build, on);
    context->pause.call = pause;
    return compiled;
}

bool gpu_small_lu(GpuCall *on) {
    const LibraryCall *call = on->call;
    const Compiled *compiled = find_kernel(on);
    const int64_t columns = call->routine == LIBRARY_LU_SOLVE ? call->k : 1;
    const int64_t step = gpu_items_at_once(on);
    bool ok = compiled != NULL;
    for (int64_t item = 0; ok && item < call->batch; item += step) {
        Arguments arguments = {library_item(call, 0, item),
                               library_item(call, 2, item),
                               library_item(call, 1, item),
                               library_item(call, LIBRARY_STATUS, item),
                               MIN(step, call->batch - item) * columns,
                               columns};
        ok = gpu_start(on->lane, compiled,
                       divide_up(arguments.teams * team_size(call), BLOCK_THREADS), 1, &arguments,
                       on->error) &&
             gpu_call_between(on, item + step);
    }
    return ok;
}
