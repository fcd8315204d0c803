// cuSOLVER: factorisations, one matrix after another unless they are small. LU uses the routines
// with 32-bit pivots, as LAPACK's and cuBLAS's are, and the rest use those that take any dtype
// where there is one.
#include "backend/cuda/maths/call.h"

#include <cusolverDn.h>
#include <stdlib.h>

#define WITH_SIZE(X, name) X(name) X(name##_bufferSize)
#define CUSOLVER_SYMBOLS(X)                                                                        \
    X(cusolverDnCreate)                                                                            \
    X(cusolverDnDestroy)                                                                           \
    X(cusolverDnSetStream)                                                                         \
    X(cusolverDnCreateParams)                                                                      \
    X(cusolverDnDestroyParams)                                                                     \
    EACH_DTYPE(X, cusolverDn, getrf)                                                               \
    EACH_DTYPE(X, cusolverDn, getrf_bufferSize)                                                    \
    EACH_DTYPE(X, cusolverDn, getrs)                                                               \
    EACH_DTYPE(X, cusolverDn, potrfBatched)                                                        \
    X(cusolverDnCreateSyevjInfo)                                                                   \
    X(cusolverDnDestroySyevjInfo)                                                                  \
    X(cusolverDnCreateGesvdjInfo)                                                                  \
    X(cusolverDnDestroyGesvdjInfo)                                                                 \
    EACH_DTYPE(X, cusolverDn, gesvdjBatched)                                                       \
    EACH_DTYPE(X, cusolverDn, gesvdjBatched_bufferSize)                                            \
    WITH_SIZE(X, cusolverDnSsyevjBatched)                                                          \
    WITH_SIZE(X, cusolverDnDsyevjBatched)                                                          \
    WITH_SIZE(X, cusolverDnCheevjBatched)                                                          \
    WITH_SIZE(X, cusolverDnZheevjBatched)                                                          \
    WITH_SIZE(X, cusolverDnSorgqr)                                                                 \
    WITH_SIZE(X, cusolverDnDorgqr)                                                                 \
    WITH_SIZE(X, cusolverDnCungqr)                                                                 \
    WITH_SIZE(X, cusolverDnZungqr)                                                                 \
    WITH_SIZE(X, cusolverDnXpotrf)                                                                 \
    WITH_SIZE(X, cusolverDnXgeqrf) WITH_SIZE(X, cusolverDnXgesvd) WITH_SIZE(X, cusolverDnXsyevd)

// The general eigenvalue problem came with CUDA 12.6.2, so only its own calls ask for it. A build
// with older headers may still find a library that has it.
#if CUSOLVER_VERSION < 11701
#define GEEV_PARAMETERS                                                                            \
    cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cusolverEigMode_t, int64_t,         \
        cudaDataType, void *, int64_t, cudaDataType, void *, cudaDataType, void *, int64_t,        \
        cudaDataType, void *, int64_t, cudaDataType
cusolverStatus_t cusolverDnXgeev_bufferSize(GEEV_PARAMETERS, size_t *, size_t *);
cusolverStatus_t cusolverDnXgeev(GEEV_PARAMETERS, void *, size_t, void *, size_t, int *);
#endif
#define GEEV_SYMBOLS(X) WITH_SIZE(X, cusolverDnXgeev)

#define CUSOLVER_SYMBOL(name) {#name, offsetof(Solver, name)},

typedef struct Solver {
    CUSOLVER_SYMBOLS(SYMBOL_MEMBER)
    GEEV_SYMBOLS(SYMBOL_MEMBER)
    cusolverDnHandle_t handle;
    cusolverDnParams_t params;
    syevjInfo_t eigh_params;
    gesvdjInfo_t svd_params;
} Solver;

// While `device` is NULL, a routine is only asked for the sizes.
typedef struct {
    void *device, *host;
    size_t device_bytes, host_bytes;
    int count; // of elements on the device, for the routines of one dtype
} Workspace;

static bool check(GpuCall *on, cusolverStatus_t status) {
    return gpu_call_check(on, "cuSOLVER", (int)status, status == CUSOLVER_STATUS_ALLOC_FAILED);
}

void gpu_close_solver(Solver *solver) {
    if (solver && solver->params)
        solver->cusolverDnDestroyParams(solver->params);
    if (solver && solver->eigh_params)
        solver->cusolverDnDestroySyevjInfo(solver->eigh_params);
    if (solver && solver->svd_params)
        solver->cusolverDnDestroyGesvdjInfo(solver->svd_params);
    if (solver && solver->handle)
        solver->cusolverDnDestroy(solver->handle);
    free(solver);
}

static Solver *open_solver(GpuCall *on) {
    static const Symbol symbols[] = {CUSOLVER_SYMBOLS(CUSOLVER_SYMBOL)};
    static const Library library = {PART_CUSOLVER, symbols, COUNT_OF(symbols)};
    Solver *solver = gpu_call_open(on, &library, sizeof *solver);
    cusolverDnHandle_t handle;
    if (solver && gpu_call_started(on, "cuSOLVER", (int)solver->cusolverDnCreate(&handle))) {
        solver->handle = handle;
        if (gpu_call_await_setup(on) &&
            check(on, solver->cusolverDnSetStream(handle, on->lane->stream)) &&
            check(on, solver->cusolverDnCreateParams(&solver->params)) &&
            check(on, solver->cusolverDnCreateSyevjInfo(&solver->eigh_params)) &&
            check(on, solver->cusolverDnCreateGesvdjInfo(&solver->svd_params)))
            return solver;
    }
    gpu_close_solver(solver);
    return NULL;
}

static bool find_geev(GpuCall *on, Solver *solver) {
    static const Symbol symbols[] = {GEEV_SYMBOLS(CUSOLVER_SYMBOL)};
    static const Library library = {PART_CUSOLVER, symbols, COUNT_OF(symbols)};
    Error missing = {0};
    return solver->cusolverDnXgeev_bufferSize ||
           cuda_bind(on->gpu->cuda, &library, solver, &missing) ||
           FAIL(on->error, ERROR_UNAVAILABLE,
                "on a GPU this needs the cuSOLVER of CUDA 12.6.2 or later; use eigh for a "
                "symmetric matrix");
}

// These routines take the same arguments as their queries, up to the workspace.
#define RUN_OR_ASK(name, ...)                                                                      \
    (work->device ? solver->name(solver->handle, solver->params, __VA_ARGS__, work->device,        \
                                 work->device_bytes, work->host, work->host_bytes, info)           \
                  : solver->name##_bufferSize(solver->handle, solver->params, __VA_ARGS__,         \
                                              &work->device_bytes, &work->host_bytes))

static cusolverStatus_t run_routine(const Solver *solver, const LibraryCall *call, int64_t item,
                                    Workspace *work) {
    const DType dtype = call->dtype;
    const cudaDataType type = gpu_data_type(dtype), real = gpu_data_type(dtype_part(dtype));
    const int m = (int)call->m, n = (int)call->n, k = (int)call->k;
    const cusolverEigMode_t mode = k ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const signed char job = (signed char)(k == 0 ? 'N' : k == m ? 'A' : 'S');
    cusolverDnHandle_t handle = solver->handle;
    void *arrays[LIBRARY_ARRAYS];
    for (int i = 0; i < LIBRARY_ARRAYS; i++)
        arrays[i] = library_item(call, i, item);
    int *info = arrays[LIBRARY_STATUS];
    switch (call->routine) {
    case LIBRARY_LU:
        return work->device ? TYPED_CALL(dtype, solver, cusolverDn, getrf, handle, n, n, arrays[0],
                                         n, work->device, arrays[1], info)
                            : TYPED_CALL(dtype, solver, cusolverDn, getrf_bufferSize, handle, n, n,
                                         arrays[0], n, &work->count);
    case LIBRARY_LU_SOLVE:
        return work->device ? TYPED_CALL(dtype, solver, cusolverDn, getrs, handle, CUBLAS_OP_N, n,
                                         k, arrays[0], n, arrays[1], arrays[2], n, info)
                            : CUSOLVER_STATUS_SUCCESS;
    case LIBRARY_CHOLESKY:
        return RUN_OR_ASK(cusolverDnXpotrf, CUBLAS_FILL_MODE_LOWER, n, type, arrays[0], n, type);
    case LIBRARY_QR:
        return RUN_OR_ASK(cusolverDnXgeqrf, m, n, type, arrays[0], m, type, arrays[1], type);
    case LIBRARY_QR_EXPAND:
        if (work->device)
            return BY_DTYPE(dtype, solver, cusolverDnSorgqr, cusolverDnDorgqr, cusolverDnCungqr,
                            cusolverDnZungqr, handle, m, n, k, arrays[0], m, arrays[1],
                            work->device, work->count, info);
        return BY_DTYPE(dtype, solver, cusolverDnSorgqr_bufferSize, cusolverDnDorgqr_bufferSize,
                        cusolverDnCungqr_bufferSize, cusolverDnZungqr_bufferSize, handle, m, n, k,
                        arrays[0], m, arrays[1], &work->count);
    case LIBRARY_SVD:
        return RUN_OR_ASK(cusolverDnXgesvd, job, job, m, n, type, arrays[0], m, real, arrays[1],
                          type, arrays[2], m, type, arrays[3], n, type);
    case LIBRARY_EIGH:
        return RUN_OR_ASK(cusolverDnXsyevd, mode, CUBLAS_FILL_MODE_LOWER, n, type, arrays[0], n,
                          real, arrays[1], type);
    case LIBRARY_EIG:
        return RUN_OR_ASK(cusolverDnXgeev, CUSOLVER_EIG_MODE_NOVECTOR, mode, n, type, arrays[0], n,
                          real == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F, arrays[1], type, NULL, n,
                          type, arrays[2], n, type);
    default:
        return CUSOLVER_STATUS_NOT_SUPPORTED;
    }
}

static bool batched_cholesky(GpuCall *on, const Solver *solver) {
    const LibraryCall *call = on->call;
    const int n = (int)call->n;
    void **matrices = gpu_call_addresses(on, 0);
    bool ok = matrices != NULL;
    const int64_t step = gpu_batch_items(on);
    for (int64_t item = 0; ok && item < call->batch; item += step)
        ok = check(on, TYPED_CALL(call->dtype, solver, cusolverDn, potrfBatched, solver->handle,
                                  CUBLAS_FILL_MODE_LOWER, n, (void *)(matrices + item), n,
                                  library_item(call, LIBRARY_STATUS, item),
                                  (int)MIN(step, call->batch - item))) &&
             gpu_call_between(on, item + step);
    return ok;
}

// Jacobi's method for `count` matrices from `item` on. Its SVD writes vectors even if none are
// wanted, and then to `unwanted`.
static cusolverStatus_t run_jacobi(const Solver *solver, const LibraryCall *call, int64_t item,
                                   int count, char *unwanted, Workspace *work) {
    const DType dtype = call->dtype;
    const int m = (int)call->m, n = (int)call->n;
    const cusolverEigMode_t mode = call->k ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    cusolverDnHandle_t handle = solver->handle;
    void *a = library_item(call, 0, item), *values = library_item(call, 1, item);
    int *info = library_item(call, LIBRARY_STATUS, item);
    if (call->routine == LIBRARY_EIGH && work->device)
        return BY_DTYPE(dtype, solver, cusolverDnSsyevjBatched, cusolverDnDsyevjBatched,
                        cusolverDnCheevjBatched, cusolverDnZheevjBatched, handle, mode,
                        CUBLAS_FILL_MODE_LOWER, n, a, n, values, work->device, work->count, info,
                        solver->eigh_params, count);
    if (call->routine == LIBRARY_EIGH)
        return BY_DTYPE(dtype, solver, cusolverDnSsyevjBatched_bufferSize,
                        cusolverDnDsyevjBatched_bufferSize, cusolverDnCheevjBatched_bufferSize,
                        cusolverDnZheevjBatched_bufferSize, handle, mode, CUBLAS_FILL_MODE_LOWER, n,
                        a, n, values, &work->count, solver->eigh_params, count);
    void *u = unwanted ? unwanted : library_item(call, 2, item);
    void *v = unwanted ? unwanted + (size_t)count * (size_t)(m * m) * dtype_size(dtype)
                       : library_item(call, 3, item);
    return work->device
               ? TYPED_CALL(dtype, solver, cusolverDn, gesvdjBatched, handle, mode, m, n, a, m,
                            values, u, m, v, n, work->device, work->count, info, solver->svd_params,
                            count)
               : TYPED_CALL(dtype, solver, cusolverDn, gesvdjBatched_bufferSize, handle, mode, m, n,
                            a, m, values, u, m, v, n, &work->count, solver->svd_params, count);
}

static bool batched_jacobi(GpuCall *on, const Solver *solver) {
    const LibraryCall *call = on->call;
    const size_t size = dtype_size(call->dtype);
    const int64_t step = MIN(gpu_batch_items(on), call->batch);
    char *unwanted = NULL;
    if (call->routine == LIBRARY_SVD && call->k == 0 &&
        !(unwanted = gpu_call_scratch(on, (size_t)(2 * step * call->m * call->m) * size)))
        return false;
    Workspace work = {0};
    bool ok =
        check(on, run_jacobi(solver, call, 0, (int)step, unwanted, &work)) &&
        (work.count >= 0 || library_refuse_workspace(call, "cuSOLVER", on->error)) &&
        (work.device = gpu_call_scratch(on, (size_t)work.count * size)) &&
        (work.count == 0 || gpu_clear(on->lane, work.device, (size_t)work.count * size, on->error));
    for (int64_t item = 0; ok && item < call->batch; item += step)
        ok = check(on, run_jacobi(solver, call, item, (int)MIN(step, call->batch - item), unwanted,
                                  &work)) &&
             gpu_call_note_status(on, item) && gpu_call_between(on, item + step);
    return ok;
}

// Its queries compute in 32 bits, even those that take 64. Where they overflow they call the
// arguments invalid or give a negative count.
static bool size_workspace(GpuCall *on, const Solver *solver, Workspace *work) {
    const cusolverStatus_t status = run_routine(solver, on->call, 0, work);
    if (status == CUSOLVER_STATUS_INVALID_VALUE || work->count < 0)
        return library_refuse_workspace(on->call, "cuSOLVER", on->error);
    return check(on, status);
}

// The host's workspace is in use until the lane is idle, so with one this waits even after a
// failure.
static bool factor_item(GpuCall *on, const Solver *solver, int64_t item, Workspace *work) {
    const bool ok = context_check(on->context) &&
                    check(on, run_routine(solver, on->call, item, work)) &&
                    gpu_call_note_status(on, item);
    return work->host ? gpu_watch(on->lane, on->context) && ok
                      : ok && gpu_call_between(on, item + 1);
}

bool gpu_factor(GpuCall *on) {
    const LibraryCall *call = on->call;
    GpuMaths *maths = on->lane->maths;
    if (!maths->solver && !(maths->solver = open_solver(on)))
        return false;
    Solver *solver = maths->solver;
    if (call->routine == LIBRARY_CHOLESKY && gpu_is_batched(call))
        return batched_cholesky(on, solver);
    if ((call->routine == LIBRARY_SVD || call->routine == LIBRARY_EIGH) &&
        library_is_small_stack(call->batch, call->m))
        return batched_jacobi(on, solver);

    Workspace work = {0};
    if ((call->routine == LIBRARY_EIG && !find_geev(on, solver)) ||
        !size_workspace(on, solver, &work))
        return false;
    const size_t bytes = work.device_bytes + (size_t)work.count * dtype_size(call->dtype);
    if (!(work.device = gpu_call_scratch(on, bytes)) ||
        (bytes > 0 && !gpu_clear(on->lane, work.device, bytes, on->error)))
        return false;
    if (work.host_bytes && !(work.host = calloc(1, work.host_bytes)))
        return FAIL_HOST_MEMORY(on->error);
    bool ok = true;
    for (int64_t item = 0; ok && item < call->batch; item++)
        ok = factor_item(on, solver, item, &work);
    free(work.host);
    return ok;
}
