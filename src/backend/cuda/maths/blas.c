// cuBLAS: matrix products, and LU for batches of small matrices.
#include "backend/cuda/maths/call.h"

#include <cublas_v2.h>
#include <stdlib.h>

#define CUBLAS_SYMBOLS(X)                                                                          \
    X(cublasCreate_v2)                                                                             \
    X(cublasDestroy_v2)                                                                            \
    X(cublasSetStream_v2)                                                                          \
    X(cublasSetWorkspace_v2)                                                                       \
    X(cublasSetMathMode)                                                                           \
    X(cublasGemmEx)                                                                                \
    X(cublasGemmStridedBatchedEx)                                                                  \
    EACH_DTYPE(X, cublas, gemm_v2)                                                                 \
    EACH_DTYPE(X, cublas, gemmStridedBatched)                                                      \
    EACH_DTYPE(X, cublas, getrfBatched) EACH_DTYPE(X, cublas, getrsBatched)

// A large product is cut into panels, between which the deadline is seen.
enum {
    PANEL_LAUNCHES = 64, // a panel's multiplications, in the work of a kernel's launch
    PANEL_COLUMNS = 256, // a panel has a multiple of these
};

typedef struct Blas {
    CUBLAS_SYMBOLS(SYMBOL_MEMBER)
    cublasHandle_t handle;
} Blas;

static bool check(GpuCall *on, cublasStatus_t status) {
    return gpu_call_check(on, "cuBLAS", (int)status, status == CUBLAS_STATUS_ALLOC_FAILED);
}

void gpu_close_blas(Blas *blas) {
    if (blas && blas->handle)
        blas->cublasDestroy_v2(blas->handle);
    free(blas);
}

static Blas *open_blas(GpuCall *on) {
#define CUBLAS_SYMBOL(name) {#name, offsetof(Blas, name)},
    static const Symbol symbols[] = {CUBLAS_SYMBOLS(CUBLAS_SYMBOL)};
    static const Library library = {PART_CUBLAS, symbols, COUNT_OF(symbols)};
    Blas *blas = gpu_call_open(on, &library, sizeof *blas);
    cublasHandle_t handle;
    if (blas && gpu_call_started(on, "cuBLAS", (int)blas->cublasCreate_v2(&handle))) {
        blas->handle = handle;
        // The default mode never uses TF32. The flag keeps the partial sums of float16 in float32.
        if (gpu_call_await_setup(on) &&
            check(on, blas->cublasSetStream_v2(handle, on->lane->stream)) &&
            check(on, blas->cublasSetMathMode(handle,
                                              CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)))
            return blas;
    }
    gpu_close_blas(blas);
    return NULL;
}

// The lane's handle, with a workspace of the size that NVIDIA recommends if the limit is not tight.
// Its size picks the algorithm, so it must not depend on the load.
static const Blas *enter_blas(GpuCall *on) {
    GpuMaths *maths = on->lane->maths;
    if (!maths->blas && !(maths->blas = open_blas(on)))
        return NULL;
    const Device *device = &on->gpu->device;
    const size_t recommended = (size_t)(device->compute_capability >= 90 ? 32 : 4) << 20;
    const size_t bytes = MIN(recommended, device->memory_limit / 16);
    void *workspace = gpu_call_scratch(on, bytes);
    const Blas *blas = maths->blas;
    return workspace && check(on, blas->cublasSetWorkspace_v2(blas->handle, workspace, bytes))
               ? blas
               : NULL;
}

static cublasOperation_t operation(const LibraryArray *array) {
    return array->transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
}

// `columns` of the result from `column`, in `items` products from `item`. The routines that end in
// Ex take any dtype but need compute capability 5.0, so only float16 goes to them.
static cublasStatus_t multiply_panel(const Blas *blas, const LibraryCall *call, int64_t item,
                                     int items, int64_t column, int columns) {
    const LibraryArray *a = &call->arrays[0], *b = &call->arrays[1], *c = &call->arrays[2];
    const DType dtype = call->dtype;
    const int64_t size = (int64_t)dtype_size(dtype);
    // The scale factors have the type of the sums, which for float16 is float32.
    const bool wide = dtype_part(dtype) == DTYPE_FLOAT64;
    const Scalar unit = wide ? (Scalar){.as_c128 = {1, 0}} : (Scalar){.as_c64 = {1, 0}};
    const Scalar nothing = {0};
    const void *one = &unit, *zero = &nothing;

    const void *left = library_item(call, 0, item);
    const void *right =
        (char *)library_item(call, 1, item) + column * (b->transposed ? 1 : b->leading) * size;
    void *result = (char *)library_item(call, 2, item) + column * call->m * size;
    const int m = (int)call->m, k = (int)call->k, lda = (int)a->leading, ldb = (int)b->leading;
    cublasHandle_t handle = blas->handle;
    if (dtype == DTYPE_FLOAT16 && items == 1)
        return blas->cublasGemmEx(handle, operation(a), operation(b), m, columns, k, one, left,
                                  CUDA_R_16F, lda, right, CUDA_R_16F, ldb, zero, result, CUDA_R_16F,
                                  m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    if (dtype == DTYPE_FLOAT16)
        return blas->cublasGemmStridedBatchedEx(
            handle, operation(a), operation(b), m, columns, k, one, left, CUDA_R_16F, lda,
            a->stride / size, right, CUDA_R_16F, ldb, b->stride / size, zero, result, CUDA_R_16F, m,
            c->stride / size, items, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    if (items == 1)
        return TYPED_CALL(dtype, blas, cublas, gemm_v2, handle, operation(a), operation(b), m,
                          columns, k, one, left, lda, right, ldb, zero, result, m);
    return TYPED_CALL(dtype, blas, cublas, gemmStridedBatched, handle, operation(a), operation(b),
                      m, columns, k, one, left, lda, a->stride / size, right, ldb, b->stride / size,
                      zero, result, m, c->stride / size, items);
}

bool gpu_multiply(GpuCall *on) {
    const LibraryCall *call = on->call;
    const bool in_doubles = dtype_part(call->dtype) == DTYPE_FLOAT64;
    const double panel_work = PANEL_LAUNCHES * (double)gpu_launch_work(on->gpu, in_doubles);
    const double work = library_item_work(call), fitting = panel_work / work;
    const bool is_long = work * (double)call->batch > panel_work;
    const int64_t items = (int64_t)MAX(1, MIN(fitting, GPU_BATCH_ITEMS));
    const int64_t columns =
        (int64_t)ceil(MIN(fitting, 1) * (double)call->n / PANEL_COLUMNS) * PANEL_COLUMNS;
    const Blas *blas = enter_blas(on);
    bool ok = blas != NULL;
    for (int64_t item = 0; ok && item < call->batch; item += items)
        for (int64_t column = 0; ok && column < call->n; column += columns)
            ok = check(on, multiply_panel(blas, call, item, (int)MIN(items, call->batch - item),
                                          column, (int)MIN(columns, call->n - column))) &&
                 (!is_long || gpu_watch(on->lane, on->context));
    return ok;
}

bool gpu_batched_lu(GpuCall *on) {
    const LibraryCall *call = on->call;
    const bool solves = call->routine == LIBRARY_LU_SOLVE;
    const int n = (int)call->n;
    const Blas *blas = enter_blas(on);
    void **matrices = blas ? gpu_call_addresses(on, 0) : NULL;
    void **sides = matrices && solves ? gpu_call_addresses(on, 2) : matrices;
    const int64_t step = gpu_batch_items(on);
    bool ok = sides != NULL;
    for (int64_t item = 0; ok && item < call->batch; item += step) {
        const int items = (int)MIN(step, call->batch - item);
        void *a = matrices + item, *b = sides + item;
        int *pivots = library_item(call, 1, item);
        int info = 0; // a solve's is on the host
        ok = check(on,
                   solves
                       ? TYPED_CALL(call->dtype, blas, cublas, getrsBatched, blas->handle,
                                    CUBLAS_OP_N, n, (int)call->k, a, n, pivots, b, n, &info, items)
                       : TYPED_CALL(call->dtype, blas, cublas, getrfBatched, blas->handle, n, a, n,
                                    pivots, library_item(call, LIBRARY_STATUS, item), items)) &&
             (info == 0 || library_refuse_argument(call, "cuBLAS", info, on->error)) &&
             gpu_call_between(on, item + step);
    }
    return ok;
}
