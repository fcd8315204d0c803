// cuda_backend.h for a build that found no CUDA toolkit.
#include "backend/cuda/cuda_backend.h"

#include <stdlib.h>

static bool refuse(Error *error) {
    return FAIL(
        error, ERROR_UNAVAILABLE,
        "this arrayd was built without CUDA; run deploy/quickstart on the GPU's machine, or "
        "give CMake -DARRAYD_CUDA_ROOT=DIR");
}

Cuda *cuda_open(const char *path, const char *architecture, Error *error) {
    (void)path, (void)architecture;
    Cuda *cuda = malloc(1);
    if (!cuda)
        (void)FAIL_HOST_MEMORY(error);
    return cuda;
}

void cuda_close(Cuda *cuda) {
    free(cuda);
}

CudaVersions cuda_versions(Cuda *cuda) {
    (void)cuda;
    return (CudaVersions){0};
}

bool cuda_count_devices(Cuda *cuda, int *count, Error *error) {
    (void)cuda;
    *count = 0;
    return refuse(error);
}

Device *cuda_open_device(Cuda *cuda, int index, Error *error) {
    (void)cuda, (void)index;
    refuse(error);
    return NULL;
}

Generator *generator_create(Cuda *cuda, Context *context, Device *device, GeneratorKind kind,
                            uint64_t seed) {
    (void)cuda, (void)device, (void)kind, (void)seed;
    refuse(&context->error);
    return NULL;
}

const uint64_t *sobol_directions(Cuda *cuda, Error *error) {
    (void)cuda;
    refuse(error);
    return NULL;
}

bool generator_draw(Generator *generator, Lane *lane, Distribution distribution, DType dtype,
                    void *memory, size_t count, Error *error) {
    (void)generator, (void)lane, (void)distribution, (void)dtype, (void)memory, (void)count;
    return refuse(error);
}
