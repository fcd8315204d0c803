// A GPU's lanes, and the launches on them.
#ifndef ARRAYD_BACKEND_CUDA_STREAM_LANE_H
#define ARRAYD_BACKEND_CUDA_STREAM_LANE_H

#include "backend/block_cache.h"
#include "backend/cuda/stream/launcher.h"
#include "backend/cuda/tape/specialists.h"
#include "backend/cuda/tape/writer.h"
#include "backend/cuda/variant.h"

enum {
    GPU_TICKETS = 4096,          // the most tiles and teams that a split reduction may have
    GPU_SCRATCH_BYTES = 2 << 20, // partial states beyond this come from the pool
};

typedef struct GpuLane {
    Lane lane;
    struct GpuLane *next;        // of its GPU
    cudaStream_t stream;         // within a batch, reach it through gpu_stream
    Launcher *launcher;          // while the batch has borrowed it
    int launches;                // of the batch, until then
    bool is_in_loop;             // its request has made many launches
    CUresult refusal;            // of the batch's first launch that failed; later ones are dropped
    TapeWriter pending;          // small kernels that the stream does not have yet
    HeldSpecialists specialists; // of the batch
    Interpreted interpreted;
    QueuedLaunch direct; // the next launch, without a launcher
    // While launches are also gathered in a CUDA graph, and nothing else has used the stream.
    struct {
        cudaGraph_t graph;
        CUgraphNode latest;
        int count;
    } capture;
    struct GpuMaths *maths; // NULL until the first library call
    cudaEvent_t began, ended;
    u32 *tickets;      // and after them the scratch
    BlockCache spares; // small blocks that the batch has freed, for its later kernels alone
    // Which of the batch's kernels sets the signal `finished`. A wait clears both.
    enum { ANNOUNCER_NONE, ANNOUNCER_LATEST, ANNOUNCER_EARLIER } announcer;
} GpuLane;

// These are in queue.c.

// The lane's stream, once it has all the launches so far.
cudaStream_t gpu_stream(GpuLane *lane);

// The same, but false, with the error set, if the driver refused one of them.
bool gpu_drain(GpuLane *lane, Error *error);

// Fill in the first, and then call the second.
QueuedLaunch *gpu_reserve_launch(GpuLane *lane);
bool gpu_submit_launch(GpuLane *lane, QueuedLaunch *launch, Error *error);

// Puts a kernel on the pending tape, which is launched when it is full or the stream is needed.
bool gpu_put_on_tape(GpuLane *lane, const Kernel *kernel, const Steps *steps,
                     void *const *addresses, Error *error);

// Launches the pending tape, if there is one, as the last of its batch.
void gpu_end_tape(GpuLane *lane, bool announces);

// Launches a grid of `blocks` by `splits`, with the kernel's one argument.
bool gpu_start(GpuLane *lane, const Compiled *compiled, int64_t blocks, int64_t splits,
               void *arguments, Error *error);
bool gpu_clear(GpuLane *lane, void *memory, size_t bytes, Error *error);

// The backend's functions.
void gpu_begin_capture(Lane *lane);
const void *gpu_end_capture(Lane *lane, Context *context);
bool gpu_launch_captured(Lane *lane, Context *context, const void *captured);

// Waits until the lane is idle, and is then context_check.
bool gpu_watch(GpuLane *lane, Context *context);

bool gpu_sort(Lane *lane, Context *context, const Kernel *kernel, const Variant *variant,
              const Compiled *compiled, void *const *addresses);

// The backend's functions; backend.h has their contracts.
Lane *gpu_lane_open(Device *device, bool urgent, Error *error);
void gpu_lane_close(Lane *lane);
bool gpu_begin(Lane *lane, Context *context);
bool gpu_wait(Lane *lane, Context *context, bool brief);

uint64_t gpu_identify(const Device *device, const Kernel *kernel);
const void *gpu_prepare(Device *device, Context *context, const Kernel *kernel);
bool gpu_still_suits(const void *prepared);
bool gpu_launch(Lane *lane, Context *context, const Kernel *kernel, const void *prepared,
                void *const *addresses);

#endif
