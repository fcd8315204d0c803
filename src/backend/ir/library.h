// One call of a maths library, the same for both backends: what kernel.h is to fused work.
//
// Matrices are column-major, as BLAS and LAPACK have them, and but for a product's operands they
// are contiguous. No extent is 0. A matrix's extents fit in an int, and in a factorisation so does
// their product. `dtype` is float32, float64, complex64 or complex128.
//
// A result's memory comes with whatever another request left in it, and nobody may read it unless
// the call succeeds. A backend checks every status, and clears the results and the workspace of a
// factorisation first, so that even a routine that gives up in silence discloses nothing.
#ifndef ARRAYD_BACKEND_IR_LIBRARY_H
#define ARRAYD_BACKEND_IR_LIBRARY_H

#include "array/dtype.h"

// With the arrays of each, in order. Those marked * are read and then overwritten by a result.
typedef enum {
    // A (m, k), B (k, n), and their product. Some devices also support it in float16.
    LIBRARY_MULTIPLY,
    // A* (n, n), and its int32 pivots, counted from 1.
    LIBRARY_LU,
    // The two results of LIBRARY_LU, and the right-hand sides* (n, k).
    LIBRARY_LU_SOLVE,
    // A* (n, n), of which only the lower triangle counts, before and after.
    LIBRARY_CHOLESKY,
    // A* (m, n), which becomes R and the reflectors, and their min(m, n) scales.
    LIBRARY_QR,
    // k reflectors in a matrix* (m, n), which becomes Q, and their scales. m >= n >= k.
    LIBRARY_QR_EXPAND,
    // A* (m, n) with m >= n, and its n singular values. Unless k is 0: U (m, k) and V^H (n, n).
    // In a small stack k is 0 or m, and the last is V itself.
    LIBRARY_SVD,
    // Hermitian A* (n, n), which becomes the eigenvectors unless k is 0, and its eigenvalues.
    LIBRARY_EIGH,
    // A* (n, n), its complex eigenvalues and, unless k is 0, its eigenvectors. Those of a real
    // matrix are real: a conjugate pair has its real and imaginary parts in two columns.
    LIBRARY_EIG,
    // The input and the output of `fourier`, unscaled; `dtype` is complex. The inverse of a real
    // transform overwrites its input.
    LIBRARY_FOURIER,
} LibraryRoutine;

enum {
    // The place of a factorisation's int32 for each matrix: 0, or LAPACK's positive `info`. A
    // negative one, for an argument that was refused, fails the call.
    LIBRARY_STATUS = 4,
    LIBRARY_ARRAYS,
    LIBRARY_SMALL_ORDER = 32,
    FOURIER_MAX_AXES = 3,
    // A length with a larger prime factor than these is transformed by Bluestein's convolution.
    FOURIER_CPU_RADIX = 13,
    FOURIER_GPU_RADIX = 127,
};

// Up to this many elements, cuFFT takes any lengths.
#define FOURIER_LARGEST_PLAN (INT64_C(1) << 31)

typedef struct {
    char *data;      // NULL where the routine has no such array
    int64_t stride;  // bytes from one item of the batch to the next; 0 repeats a product's operand
    int64_t leading; // for a product's operands: elements from one stored column to the next,
    bool transposed; // and whether what is stored is the operand's transpose
    bool is_result;  // it is only written
} LibraryArray;

// Over the middle axes of a row-major array of shape (batch, lengths..., inner).
typedef struct {
    bool inverse;
    // The signal is real, and the spectrum's last axis has length / 2 + 1 elements. An inverse has
    // one axis, and real numbers at the frequencies 0 and length / 2.
    bool real;
    int axes;
    int64_t lengths[FOURIER_MAX_AXES]; // each at least 2
    int64_t inner;                     // 1, unless the transform is complex and the batch is 1
} Fourier;

typedef struct {
    LibraryRoutine routine;
    DType dtype;
    int64_t batch, m, n, k;
    Fourier fourier;
    LibraryArray arrays[LIBRARY_ARRAYS];
} LibraryCall;

// Where one item of the batch has its part of an array.
static inline void *library_item(const LibraryCall *call, int array, int64_t item) {
    const LibraryArray *of = &call->arrays[array];
    return of->data ? of->data + item * of->stride : NULL;
}

// A GPU factorises these all at once; for singular values and eigenvalues, by Jacobi's method.
static inline bool library_is_small_stack(int64_t batch, int64_t rows) {
    return batch > 1 && rows <= LIBRARY_SMALL_ORDER;
}

// Roughly the multiplications for one item of the batch.
double library_item_work(const LibraryCall *call);

// Roughly how long one step of the call, which nothing can interrupt, might take on a slow device
// of that kind.
double library_step_seconds(const LibraryCall *call, bool on_gpu);

static inline bool library_has_long_steps(const LibraryCall *call, bool on_gpu) {
    return library_step_seconds(call, on_gpu) > 1;
}

const char *library_routine_name(LibraryRoutine routine);

// Fails with the negative `info` that a factorisation of `library` gave.
bool library_refuse_argument(const LibraryCall *call, const char *library, int info, Error *error);

// Fails because a factorisation's workspace is too large for `library`.
bool library_refuse_workspace(const LibraryCall *call, const char *library, Error *error);

// Whether a length has a prime factor above `largest`.
bool fourier_is_rough(const Fourier *fourier, int largest);

// The elements in the signal of one item of the batch.
int64_t fourier_size(const Fourier *fourier);

// What is left of `length` without its prime factors up to `largest`.
int64_t fourier_rough_part(int64_t length, int largest);

// The first length from `least` with no prime factor above 5.
int64_t fourier_fast_length(int64_t least);

#endif
