// cuRAND's default generator, which is also CuPy's.
#include "backend/cuda/gpu.h"

struct Xorwow {
    const Curand *curand;
    Gpu *gpu; // NULL for the host's generator
    curandGenerator_t generator;
};

static bool check(curandStatus_t status, Error *error) {
    return status == CURAND_STATUS_SUCCESS ||
           FAIL(error, status == CURAND_STATUS_ALLOCATION_FAILED ? ERROR_MEMORY : ERROR_INTERNAL,
                "cuRAND failed with status %d", (int)status);
}

static void destroy(void *object) {
    Xorwow *xorwow = object;
    Error ignored = {0};
    if (xorwow->gpu)
        gpu_enter(xorwow->gpu, &ignored);
    xorwow->curand->curandDestroyGenerator(xorwow->generator);
}

Xorwow *xorwow_create(Cuda *cuda, Context *context, Device *device, uint64_t seed) {
    Error *error = &context->error;
    Xorwow *xorwow = context_allocate(context, 1, sizeof *xorwow);
    const Curand *curand = cuda_curand(cuda, error);
    if (!xorwow || !curand)
        return NULL;
    xorwow->curand = curand;
    xorwow->gpu = device->backend->launch == gpu_launch ? (Gpu *)device : NULL;
    if (xorwow->gpu && !gpu_enter(xorwow->gpu, error))
        return NULL;
    const curandStatus_t status =
        (xorwow->gpu ? curand->curandCreateGenerator : curand->curandCreateGeneratorHost)(
            &xorwow->generator, CURAND_RNG_PSEUDO_XORWOW);
    const bool ok =
        check(status, error) && context_defer(context, destroy, xorwow) &&
        check(curand->curandSetPseudoRandomGeneratorSeed(xorwow->generator, seed), error);
    return ok ? xorwow : NULL;
}

bool xorwow_generate(Xorwow *xorwow, Lane *lane, Distribution distribution, DType dtype,
                     void *memory, size_t count, Error *error) {
    const Curand *curand = xorwow->curand;
    curandGenerator_t generator = xorwow->generator;
    if (xorwow->gpu &&
        (!gpu_enter(xorwow->gpu, error) ||
         !check(curand->curandSetStream(generator, ((GpuLane *)lane)->stream), error)))
        return false;
    const bool single = dtype == DTYPE_FLOAT32;
    if (distribution == DISTRIBUTION_NORMAL)
        return check(single ? curand->curandGenerateNormal(generator, memory, count, 0, 1)
                            : curand->curandGenerateNormalDouble(generator, memory, count, 0, 1),
                     error);
    return check(single ? curand->curandGenerateUniform(generator, memory, count)
                        : curand->curandGenerateUniformDouble(generator, memory, count),
                 error);
}
