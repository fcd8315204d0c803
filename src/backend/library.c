#include "backend/library.h"

enum {
    CALL_WORK = 1 << 10,
    ITERATIVE_FACTOR = 16, // by how much an eigenvalue problem is slower than an LU of its size
};

double library_item_work(const LibraryCall *call) {
    const double m = (double)call->m, n = (double)call->n, k = (double)call->k;
    switch (call->routine) {
    case LIBRARY_MULTIPLY:
    case LIBRARY_LU_SOLVE:
        return CALL_WORK + m * n * k;
    case LIBRARY_SVD:
    case LIBRARY_EIGH:
    case LIBRARY_EIG:
        return ITERATIVE_FACTOR * (CALL_WORK + m * n * MAX(n, k));
    case LIBRARY_FOURIER: {
        const double size = (double)fourier_size(&call->fourier);
        return 4 * size * log2(size);
    }
    default:
        return CALL_WORK + m * n * MIN(m, n);
    }
}

int64_t fourier_size(const Fourier *fourier) {
    int64_t size = fourier->inner;
    for (int axis = 0; axis < fourier->axes; axis++)
        size *= fourier->lengths[axis];
    return size;
}

int64_t fourier_rough_part(int64_t length, int largest) {
    for (int factor = 2; factor <= largest && length > 1; factor++)
        while (length % factor == 0)
            length /= factor;
    return length;
}

int64_t fourier_fast_length(int64_t least) {
    Integer best = 2 * (Integer)least;
    for (Integer fives = 1; fives < best; fives *= 5)
        for (Integer odd = fives; odd < best; odd *= 3) {
            Integer length = odd;
            while (length < least)
                length *= 2;
            best = MIN(best, length);
        }
    return (int64_t)best;
}
