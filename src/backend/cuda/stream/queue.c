// How a lane's launches reach its stream: on a tape, through the launcher, directly, or again as a
// CUDA graph.
#include "backend/cuda/stream/lane.h"

#include <stdlib.h>

enum {
    // A launcher pays only in a loop that runs ahead, after so many launches of its batch.
    LAUNCHER_AFTER_LAUNCHES = 3,
    FEWEST_CAPTURED = 8, // launching a graph costs as much as a few kernels
};

static Gpu *gpu_of(const GpuLane *lane) {
    return (Gpu *)lane->lane.device;
}

static bool check_launches(GpuLane *lane, Error *error) {
    return gpu_check_driver(gpu_of(lane), lane->refusal, "launch a kernel", error);
}

static void drop_capture(GpuLane *lane) {
    if (lane->capture.graph)
        cudaGraphDestroy(lane->capture.graph);
    lane->capture.graph = NULL;
}

static void capture(GpuLane *lane, QueuedLaunch *launch) {
    void *arguments = launch->words;
    const CUDA_KERNEL_NODE_PARAMS node = {
        launch->function, launch->blocks, launch->splits, 1, launch->threads, 1, 1, 0, &arguments};
    CUgraphNode before = lane->capture.latest;
    const size_t dependencies = lane->capture.count++ > 0;
    if (gpu_of(lane)->driver->cuGraphAddKernelNode(&lane->capture.latest, lane->capture.graph,
                                                   dependencies ? &before : NULL, dependencies,
                                                   &node) != CUDA_SUCCESS)
        drop_capture(lane);
}

static QueuedLaunch *reserve(GpuLane *lane) {
    Launcher *launcher = gpu_of(lane)->launcher;
    if (launcher && !lane->launcher && ++lane->launches > LAUNCHER_AFTER_LAUNCHES &&
        lane->is_in_loop && lane->refusal == CUDA_SUCCESS && launcher_borrow(launcher))
        lane->launcher = launcher;
    return lane->launcher ? launcher_reserve(lane->launcher) : &lane->direct;
}

static void note_launch(GpuLane *lane) {
    if (lane->announcer == ANNOUNCER_LATEST)
        lane->announcer = ANNOUNCER_EARLIER;
}

static void submit(GpuLane *lane, QueuedLaunch *launch) {
    launch->stream = lane->stream;
    note_launch(lane);
    if (lane->capture.graph)
        capture(lane, launch);
    if (lane->launcher)
        launcher_submit(lane->launcher);
    else if (lane->refusal == CUDA_SUCCESS)
        lane->refusal = launcher_launch_now(gpu_of(lane), launch);
}

static void flush(GpuLane *lane) {
    Tape *tape = &lane->pending.tape;
    if (tape->used == 0)
        return;
    const Gpu *gpu = gpu_of(lane);
    const Compiled *specialist =
        gpu->specialists
            ? specialists_find(gpu->specialists, &lane->specialists, &lane->interpreted, tape)
            : NULL;
    QueuedLaunch *launch = reserve(lane);
    launch->function = (specialist ? specialist : gpu->tape_reader)->function;
    launch->blocks = launch->splits = 1;
    // Threads that have no element still help to read a long tape.
    launch->threads = MAX(lane->pending.threads, (unsigned)divide_up(tape->used, 2 * WARP) * WARP);
    tape->signals = lane->lane.signals;
    memcpy(launch->words, tape, offsetof(Tape, words) + tape->used * sizeof *tape->words);
    tape->used = tape->announces = lane->pending.threads = 0;
    submit(lane, launch);
}

void gpu_end_tape(GpuLane *lane, bool announces) {
    announces &= lane->pending.tape.used > 0 && lane->announcer == ANNOUNCER_NONE;
    lane->pending.tape.announces = announces;
    flush(lane);
    if (announces)
        lane->announcer = ANNOUNCER_LATEST;
}

bool gpu_put_on_tape(GpuLane *lane, const Kernel *kernel, const Steps *steps,
                     void *const *addresses, Error *error) {
    while (!tape_write(&lane->pending, kernel, steps, addresses))
        flush(lane);
    return check_launches(lane, error);
}

QueuedLaunch *gpu_reserve_launch(GpuLane *lane) {
    flush(lane);
    return reserve(lane);
}

bool gpu_submit_launch(GpuLane *lane, QueuedLaunch *launch, Error *error) {
    submit(lane, launch);
    return check_launches(lane, error);
}

cudaStream_t gpu_stream(GpuLane *lane) {
    drop_capture(lane);
    flush(lane);
    if (lane->launcher && lane->refusal == CUDA_SUCCESS)
        lane->refusal = launcher_drain(lane->launcher);
    return lane->stream;
}

bool gpu_drain(GpuLane *lane, Error *error) {
    gpu_stream(lane);
    return check_launches(lane, error);
}

bool gpu_clear(GpuLane *lane, void *memory, size_t bytes, Error *error) {
    return gpu_check(gpu_of(lane), cudaMemsetAsync(memory, 0, bytes, gpu_stream(lane)),
                     "clear memory", error);
}

bool gpu_start(GpuLane *lane, const Compiled *compiled, int64_t blocks, int64_t splits,
               void *arguments, Error *error) {
    if (!gpu_drain(lane, error))
        return false;
    note_launch(lane);
    lane->refusal = gpu_of(lane)->driver->cuLaunchKernel(compiled->function, (unsigned)blocks,
                                                         (unsigned)splits, 1, BLOCK_THREADS, 1, 1,
                                                         0, lane->stream, &arguments, NULL);
    return check_launches(lane, error);
}

void gpu_begin_capture(Lane *lane) {
    GpuLane *own = (GpuLane *)lane;
    if (!gpu_enter(gpu_of(own), &(Error){0}))
        return;
    flush(own);
    own->capture.count = 0;
    if (cudaGraphCreate(&own->capture.graph, 0) != cudaSuccess)
        own->capture.graph = NULL;
}

typedef struct {
    Gpu *gpu;
    cudaGraphExec_t graph;
    HeldSpecialists specialists;
} Captured;

// The driver keeps a graph until its launches have ended.
static void destroy(void *object) {
    Captured *captured = object;
    if (gpu_enter(captured->gpu, &(Error){0}))
        cudaGraphExecDestroy(captured->graph);
    specialists_let_go(&captured->specialists);
    free(captured);
}

// A driver from before CUDA 11.4 refuses, and the kernels are then launched one by one.
const void *gpu_end_capture(Lane *lane, Context *context) {
    GpuLane *own = (GpuLane *)lane;
    flush(own);
    Captured *captured = own->capture.graph && own->capture.count >= FEWEST_CAPTURED
                             ? malloc(sizeof *captured)
                             : NULL;
    const bool ok = captured && cudaGraphInstantiateWithFlags(&captured->graph, own->capture.graph,
                                                              0) == cudaSuccess;
    drop_capture(own);
    if (!ok) {
        cudaGetLastError();
        free(captured);
        return NULL;
    }
    captured->gpu = gpu_of(own);
    specialists_share(&captured->specialists, &own->specialists);
    return context_defer(context, destroy, captured) ? captured : NULL;
}

bool gpu_launch_captured(Lane *lane, Context *context, const void *captured) {
    GpuLane *own = (GpuLane *)lane;
    if (!gpu_enter(gpu_of(own), &context->error) || !gpu_drain(own, &context->error))
        return false;
    note_launch(own);
    return gpu_check(gpu_of(own), cudaGraphLaunch(((const Captured *)captured)->graph, own->stream),
                     "launch a kernel", &context->error);
}
