// What a kind of device provides: one table of functions. Callers go through device.h and
// transfer.h, which add the accounting and the checks that are the same for all.
//
// Every function may be called from any thread. A lane is used by one thread at a time.
#ifndef ARRAYD_BACKEND_BACKEND_H
#define ARRAYD_BACKEND_BACKEND_H

#include "backend/block_cache.h"
#include "backend/ir/kernel.h"
#include "backend/ir/library.h"
#include "base/context.h"
#include "kernels/launch.h"

enum {
    LANE_SLOT_BYTES = 64 * 1024,
    STAGE_BYTES = 1024 * 1024,
};

typedef struct Backend Backend;

// Each of these three is the first member of the backend's own struct.
typedef struct Device {
    const Backend *backend;
    char name[16]; // such as "cuda:0"
    char model[128];
    int compute_capability; // such as 90; 0 for a CPU
    int processors;
    size_t memory_total, memory_limit;
    atomic_size_t memory_used;
    BlockCache freed;
    atomic_bool broken; // after an error that only a restart cures
} Device;

// An ordered queue of work on a device.
typedef struct Lane {
    Device *device;
    Signals *signals;
    unsigned char *slot; // LANE_SLOT_BYTES of host memory that kernels can write results to
    bool is_indivisible; // while set, a map is one launch, so that a refusal leaves nothing written
} Lane;

// STAGE_BYTES of host memory that the device copies to and from at full speed.
typedef struct Stage {
    unsigned char *bytes;
} Stage;

typedef enum { COPY_TO_DEVICE, COPY_TO_HOST } CopyDirection;

struct Backend {
    const char *kind;
    bool synchronous; // a kernel has finished when its launch returns
    void (*close)(Device *device);

    // An urgent lane's kernels go before those of other lanes.
    Lane *(*lane_open)(Device *device, bool urgent, Error *error);
    void (*lane_close)(Lane *lane);

    // With a lane, these take effect in its order, and a wait must follow; with NULL, at once.
    // A full device gives NULL and leaves the error unset.
    void *(*allocate)(Device *device, Lane *lane, size_t bytes, Error *error);
    void (*free)(Device *device, Lane *lane, void *memory, size_t bytes);
    // Optional: the bytes that a pool of the backend's own has taken from the system.
    size_t (*reserved)(Device *device);
    // Optional: gives what that pool does not use back to the system.
    void (*trim)(Device *device);

    // Compiles if need be, without a lane. The context holds the result.
    const void *(*prepare)(Device *device, Context *context, const Kernel *kernel);
    // Whether that also serves its kernel now that the extents, strides or offsets have changed. It
    // always does for other scalars.
    bool (*still_suits)(const void *prepared);
    // Of a backend that compiles: a number that is the same for kernels that share their code.
    uint64_t (*identify)(const Device *device, const Kernel *kernel);

    // A batch is begin, launches, wait. `addresses` has the memory of each access that is in
    // memory; a kernel may store where it loads, if no element that it writes is read at another
    // position. wait returns only when the lane is idle, even if it fails; unless the batch is
    // `brief`, it may sleep. A launch of long work goes in pieces, and stops between two if the
    // context is interrupted.
    bool (*begin)(Lane *lane, Context *context);
    bool (*launch)(Lane *lane, Context *context, const Kernel *kernel, const void *prepared,
                   void *const *addresses);
    bool (*wait)(Lane *lane, Context *context, bool brief);
    // Optional. The launches between the first two take place as usual. The second gives what
    // makes them again, on any lane and with less work for the host; or NULL. The context holds it,
    // and must go on holding their prepared kernels.
    void (*begin_capture)(Lane *lane);
    const void *(*end_capture)(Lane *lane, Context *context);
    bool (*launch_captured)(Lane *lane, Context *context, const void *captured);
    // False, with the reason, for a call that the device could never make. It looks at no data.
    bool (*supports_call)(const Device *device, const LibraryCall *call, Error *reason);
    // Takes the place of a launch. It opens its library if need be, and may wait for the lane.
    bool (*call_library)(Lane *lane, Context *context, const LibraryCall *call);

    // All NULL where the host can address the device's memory. stage_copy only starts a copy.
    Stage *(*stage_take)(Device *device, Error *error);
    void (*stage_return)(Device *device, Stage *stage);
    bool (*stage_copy)(Device *device, Stage *stage, CopyDirection direction, void *memory,
                       size_t bytes, Error *error);
    bool (*stage_wait)(Device *device, Stage *stage, Error *error);

    // Optional: whether it can copy from another device without the host, and that copy.
    bool (*reaches)(Device *device, const Device *source);
    bool (*copy_from)(Device *device, Context *context, void *to, const Device *source,
                      const void *from, size_t bytes);
};

#endif
