// What arrayd takes from cuRAND. XORWOW is its default generator, and CuPy's.
#include "backend/cuda/gpu.h"
#include "backend/cuda/stream/lane.h"

// A draw goes in pieces, so that it can be interrupted and no count needs more than 31 bits. The
// generators interleave 4,096 or 81,920 sequences, and a piece is a whole number of rounds of both.
enum { ROUND = 81920, HOST_PIECE = 32 * ROUND, GPU_PIECE = 8192 * ROUND };

// About the additions that one normal value costs.
enum { VALUE_COST = 64 };

struct Generator {
    Context *context;
    const Curand *curand;
    Gpu *gpu; // NULL for the host's generator
    curandGenerator_t handle;
};

static bool check(curandStatus_t status, Error *error) {
    return status == CURAND_STATUS_SUCCESS ||
           FAIL(error, status == CURAND_STATUS_ALLOCATION_FAILED ? ERROR_MEMORY : ERROR_INTERNAL,
                "cuRAND failed with status %d", (int)status);
}

static void destroy(void *object) {
    Generator *generator = object;
    Error ignored = {0};
    if (generator->gpu)
        gpu_enter(generator->gpu, &ignored);
    generator->curand->curandDestroyGenerator(generator->handle);
}

static Generator *create(const GeneratorLibrary *library, Context *context, Device *device,
                         GeneratorKind kind, uint64_t seed) {
    Error *error = &context->error;
    Generator *generator = context_allocate(context, 1, sizeof *generator);
    const Curand *curand = cuda_curand(library->state, error);
    if (!generator || !curand)
        return NULL;
    generator->context = context;
    generator->curand = curand;
    generator->gpu = device->backend->launch == gpu_launch ? (Gpu *)device : NULL;
    if (generator->gpu && !gpu_enter(generator->gpu, error))
        return NULL;
    const curandStatus_t status =
        (generator->gpu ? curand->curandCreateGenerator : curand->curandCreateGeneratorHost)(
            &generator->handle,
            kind == GENERATOR_XORWOW ? CURAND_RNG_PSEUDO_XORWOW : CURAND_RNG_PSEUDO_MRG32K3A);
    const bool ok =
        check(status, error) && context_defer(context, destroy, generator) &&
        check(curand->curandSetPseudoRandomGeneratorSeed(generator->handle, seed), error);
    return ok ? generator : NULL;
}

static curandStatus_t draw_piece(const Generator *generator, Distribution distribution, DType dtype,
                                 void *memory, size_t count) {
    const Curand *curand = generator->curand;
    curandGenerator_t handle = generator->handle;
    const bool single = dtype == DTYPE_FLOAT32;
    if (distribution == DISTRIBUTION_NORMAL)
        return single ? curand->curandGenerateNormal(handle, memory, count, 0, 1)
                      : curand->curandGenerateNormalDouble(handle, memory, count, 0, 1);
    return single ? curand->curandGenerateUniform(handle, memory, count)
                  : curand->curandGenerateUniformDouble(handle, memory, count);
}

static size_t choose_piece(const Gpu *gpu, DType dtype) {
    const int64_t values = gpu ? gpu_launch_work(gpu, dtype == DTYPE_FLOAT64) / VALUE_COST : 0;
    return (size_t)MIN(MAX(1, values / HOST_PIECE) * HOST_PIECE, GPU_PIECE);
}

static bool draw(Generator *generator, Lane *lane, Distribution distribution, DType dtype,
                 void *memory, size_t count, Error *error) {
    if (generator->gpu &&
        (!gpu_enter(generator->gpu, error) ||
         !check(generator->curand->curandSetStream(generator->handle, gpu_stream((GpuLane *)lane)),
                error)))
        return false;
    const size_t piece = choose_piece(generator->gpu, dtype);
    for (size_t done = 0; done < count; done += piece)
        if (!context_check(generator->context) ||
            !check(draw_piece(generator, distribution, dtype,
                              (char *)memory + done * dtype_size(dtype), MIN(piece, count - done)),
                   error))
            return false;
    return true;
}

static const uint64_t *sobol_directions(const GeneratorLibrary *library, Error *error) {
    const Curand *curand = cuda_curand(library->state, error);
    curandDirectionVectors64_t *vectors;
    return curand && check(curand->curandGetDirectionVectors64(&vectors,
                                                               CURAND_DIRECTION_VECTORS_64_JOEKUO6),
                           error)
               ? (const uint64_t *)vectors
               : NULL;
}

GeneratorLibrary cuda_generators(Cuda *cuda) {
    return (GeneratorLibrary){cuda, create, draw, sobol_directions};
}
