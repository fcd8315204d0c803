// cuFFT, with the plans that a lane used last.
#include "backend/cuda/maths/call.h"

#include <cufft.h>
#include <stdlib.h>

#define CUFFT_SYMBOLS(X)                                                                           \
    X(cufftCreate)                                                                                 \
    X(cufftDestroy)                                                                                \
    X(cufftSetAutoAllocation)                                                                      \
    X(cufftMakePlanMany64)                                                                         \
    X(cufftSetStream)                                                                              \
    X(cufftSetWorkArea)                                                                            \
    X(cufftExecC2C) X(cufftExecR2C) X(cufftExecC2R) X(cufftExecZ2Z) X(cufftExecD2Z) X(cufftExecZ2D)

enum {
    KEPT_PLANS = 16,
    MAX_KEPT_TABLE_BYTES = 16 << 20, // for all of a lane's plans, and at most 1/256 of the limit
};

// All that decides a plan. It has no padding, so that memcmp compares it.
typedef struct {
    long long type, axes, lengths[FOURIER_MAX_AXES], batch, inner;
} PlanKey;

typedef struct {
    PlanKey key;
    cufftHandle handle;
    size_t work_bytes, table_bytes;
} Plan;

typedef struct Planner {
    CUFFT_SYMBOLS(SYMBOL_MEMBER)
    int count;
    Plan plans[KEPT_PLANS + 1]; // the latest first
} Planner;

static bool check(GpuCall *on, cufftResult status) {
    return gpu_call_check(on, "cuFFT", (int)status, status == CUFFT_ALLOC_FAILED);
}

void gpu_close_planner(Planner *planner) {
    for (int i = 0; planner && i < planner->count; i++)
        planner->cufftDestroy(planner->plans[i].handle);
    free(planner);
}

static PlanKey key_of(const LibraryCall *call) {
    static const cufftType types[2][3] = {{CUFFT_C2C, CUFFT_R2C, CUFFT_C2R},
                                          {CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D}};
    const Fourier *fourier = &call->fourier;
    PlanKey key = {types[call->dtype == DTYPE_COMPLEX128][fourier->real ? 1 + fourier->inverse : 0],
                   fourier->axes, .batch = call->batch, .inner = fourier->inner};
    for (int axis = 0; axis < fourier->axes; axis++)
        key.lengths[axis] = fourier->lengths[axis];
    return key;
}

// cuFFT allocates a plan's tables itself and does not say how large they are. Only Bluestein's are
// of note: a chirp, and its transform at up to four times the length.
static size_t estimate_table_bytes(const LibraryCall *call) {
    size_t elements = 0;
    for (int axis = 0; axis < call->fourier.axes; axis++)
        if (fourier_rough_part(call->fourier.lengths[axis], FOURIER_GPU_RADIX) > 1)
            elements += 5 * (size_t)call->fourier.lengths[axis];
    return elements * dtype_size(call->dtype);
}

static bool refuse_size(const LibraryCall *part, Error *error) {
    return FAIL(error, ERROR_TOO_LARGE,
                "cuFFT cannot transform %s elements at once with these lengths; pad them to even "
                "lengths with no prime factor above 7, or work on a part",
                integer_text(part->batch * fourier_size(&part->fourier)).text);
}

// A large batch goes in parts. Each has an even number of items, since cuFFT needs real arrays to
// be aligned as complex ones are.
static int64_t count_items_in_part(const Fourier *fourier) {
    const int64_t fitting = FOURIER_LARGEST_PLAN / fourier_size(fourier);
    return MAX(2, fitting - fitting % 2);
}

// The two limits that cuFFT documents for cufftMakePlanMany64.
bool gpu_can_transform(const LibraryCall *call, Error *reason) {
    const Fourier *fourier = &call->fourier;
    LibraryCall part = *call;
    part.batch = MIN(call->batch, count_items_in_part(fourier));
    const int64_t size = part.batch * fourier_size(fourier);
    const bool is_odd = fourier->real && fourier->lengths[fourier->axes - 1] % 2;
    if ((size > FOURIER_LARGEST_PLAN && is_odd) ||
        (size > 2 * FOURIER_LARGEST_PLAN && fourier_is_rough(fourier, FOURIER_GPU_RADIX)))
        return refuse_size(&part, reason);
    return true;
}

static bool check_plan(GpuCall *on, cufftResult status) {
    return status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED
               ? refuse_size(on->call, on->error)
               : check(on, status);
}

static bool make_plan(GpuCall *on, const Planner *planner, Plan *plan) {
    PlanKey key = plan->key;
    // Without `embed` both sides are contiguous. With it, the inner axis is the batch.
    long long *embed = key.inner > 1 ? key.lengths : NULL;
    const long long signal = fourier_size(&on->call->fourier), last = key.lengths[key.axes - 1];
    const long long spectrum = on->call->fourier.real ? signal / last * (last / 2 + 1) : signal;
    const bool inverse = on->call->fourier.inverse;
    const long long from = embed ? 1 : inverse ? spectrum : signal;
    const long long to = embed ? 1 : inverse ? signal : spectrum;
    if (!gpu_call_started(on, "cuFFT", (int)planner->cufftCreate(&plan->handle)))
        return false;
    if (check(on, planner->cufftSetAutoAllocation(plan->handle, 0)) &&
        check_plan(on, planner->cufftMakePlanMany64(plan->handle, (int)key.axes, key.lengths, embed,
                                                    key.inner, from, embed, key.inner, to,
                                                    (cufftType)key.type, key.batch * key.inner,
                                                    &plan->work_bytes)) &&
        gpu_call_await_setup(on) &&
        check(on, planner->cufftSetStream(plan->handle, on->lane->stream)))
        return true;
    planner->cufftDestroy(plan->handle);
    return false;
}

// Puts the call's plan first. Its tables are charged to the call, as memory that nothing uses.
static bool find_plan(GpuCall *on, Planner *planner) {
    Plan plan = {key_of(on->call), .table_bytes = estimate_table_bytes(on->call)};
    if (plan.table_bytes && !gpu_call_scratch(on, plan.table_bytes))
        return false;
    int place = 0;
    while (place < planner->count &&
           memcmp(&planner->plans[place].key, &plan.key, sizeof plan.key) != 0)
        place++;
    if (place < planner->count)
        plan = planner->plans[place];
    else if (make_plan(on, planner, &plan))
        planner->count++;
    else
        return false;
    memmove(planner->plans + 1, planner->plans, (size_t)place * sizeof plan);
    planner->plans[0] = plan;
    return true;
}

// Destroys the plans that are too many or too large to keep, once the lane has finished with them.
static void trim_plans(GpuCall *on, Planner *planner) {
    size_t room = MIN(MAX_KEPT_TABLE_BYTES, on->gpu->device.memory_limit / 256);
    int kept = 0;
    for (int i = 0; i < planner->count; i++) {
        const Plan plan = planner->plans[i];
        if (kept < KEPT_PLANS && plan.table_bytes <= room) {
            room -= plan.table_bytes;
            planner->plans[kept++] = plan;
        } else {
            gpu_watch(on->lane, on->context);
            planner->cufftDestroy(plan.handle);
        }
    }
    planner->count = kept;
}

static cufftResult execute(const Planner *planner, const Plan *plan, const LibraryCall *call) {
    void *from = call->arrays[0].data, *to = call->arrays[1].data;
    const int direction = call->fourier.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    switch (plan->key.type) {
    case CUFFT_C2C:
        return planner->cufftExecC2C(plan->handle, from, to, direction);
    case CUFFT_Z2Z:
        return planner->cufftExecZ2Z(plan->handle, from, to, direction);
    case CUFFT_R2C:
        return planner->cufftExecR2C(plan->handle, from, to);
    case CUFFT_D2Z:
        return planner->cufftExecD2Z(plan->handle, from, to);
    case CUFFT_C2R:
        return planner->cufftExecC2R(plan->handle, from, to);
    default:
        return planner->cufftExecZ2D(plan->handle, from, to);
    }
}

static bool transform(GpuCall *on, Planner *planner) {
    if (!find_plan(on, planner))
        return false;
    const Plan *plan = &planner->plans[0];
    void *work = gpu_call_scratch(on, plan->work_bytes);
    const bool ok = work && check(on, planner->cufftSetWorkArea(plan->handle, work)) &&
                    check(on, execute(planner, plan, on->call));
    trim_plans(on, planner);
    return ok && !context_failed(on->context);
}

static bool transform_parts(GpuCall *on, Planner *planner) {
    const LibraryCall *whole = on->call;
    const int64_t items = count_items_in_part(&whole->fourier);
    LibraryCall part = *whole;
    on->call = &part;
    bool ok = true;
    for (int64_t item = 0; ok && item < whole->batch; item += items) {
        part.batch = MIN(items, whole->batch - item);
        for (int array = 0; array < 2; array++)
            part.arrays[array].data = library_item(whole, array, item);
        ok = transform(on, planner) &&
             (item + items >= whole->batch || gpu_watch(on->lane, on->context));
        gpu_call_free_scratch(on);
    }
    on->call = whole;
    return ok;
}

bool gpu_fourier(GpuCall *on) {
#define CUFFT_SYMBOL(name) {#name, offsetof(Planner, name)},
    static const Symbol symbols[] = {CUFFT_SYMBOLS(CUFFT_SYMBOL)};
    static const Library library = {PART_CUFFT, symbols, COUNT_OF(symbols)};
    GpuMaths *maths = on->lane->maths;
    if (!maths->planner && !(maths->planner = gpu_call_open(on, &library, sizeof(Planner))))
        return false;
    return transform_parts(on, maths->planner);
}
