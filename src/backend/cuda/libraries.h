// NVIDIA's libraries, opened at run time from lists of symbols so that one binary starts with or
// without them. Once opened, a library stays until the process ends.
#ifndef ARRAYD_BACKEND_CUDA_LIBRARIES_H
#define ARRAYD_BACKEND_CUDA_LIBRARIES_H

#include "backend/cuda/cuda_backend.h"
#include "backend/cuda/disk.h"

#include <cuda.h>
#include <curand.h>
#include <nvrtc.h>

#define DRIVER_SYMBOLS(X)                                                                          \
    X(cuGetErrorString)                                                                            \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuModuleGetFunction)                                                                         \
    X(cuLaunchKernel)                                                                              \
    X(cuGraphAddKernelNode)

#define NVRTC_SYMBOLS(X)                                                                           \
    X(nvrtcVersion)                                                                                \
    X(nvrtcGetErrorString)                                                                         \
    X(nvrtcGetNumSupportedArchs)                                                                   \
    X(nvrtcGetSupportedArchs)                                                                      \
    X(nvrtcCreateProgram)                                                                          \
    X(nvrtcDestroyProgram)                                                                         \
    X(nvrtcCompileProgram)                                                                         \
    X(nvrtcGetProgramLogSize)                                                                      \
    X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX)

#define CURAND_SYMBOLS(X)                                                                          \
    X(curandCreateGenerator)                                                                       \
    X(curandCreateGeneratorHost)                                                                   \
    X(curandDestroyGenerator)                                                                      \
    X(curandSetPseudoRandomGeneratorSeed)                                                          \
    X(curandGetDirectionVectors64)                                                                 \
    X(curandSetStream)                                                                             \
    X(curandGenerateUniform)                                                                       \
    X(curandGenerateUniformDouble) X(curandGenerateNormal) X(curandGenerateNormalDouble)

#define SYMBOL_MEMBER(name) __typeof__(name) *(name);
typedef struct {
    DRIVER_SYMBOLS(SYMBOL_MEMBER)
} Driver;
typedef struct {
    NVRTC_SYMBOLS(SYMBOL_MEMBER)
} Nvrtc;
typedef struct {
    CURAND_SYMBOLS(SYMBOL_MEMBER)
} Curand;

// Each is borrowed from `cuda`; NULL, with the error set, where the library cannot be opened.
const Driver *cuda_driver(Cuda *cuda, Error *error);
const Curand *cuda_curand(Cuda *cuda, Error *error);
const Folders *cuda_folders(Cuda *cuda, Error *error);

typedef struct {
    const char *name;
    size_t offset; // of its pointer in the table
} Symbol;

typedef struct {
    Part part;
    const Symbol *symbols;
    size_t symbol_count;
} Library;

// Opens any other library of the toolkit, and fills the caller's table.
bool cuda_bind(Cuda *cuda, const Library *library, void *table, Error *error);

// Fills a table from an open library. Returns the first name that it lacks, or NULL.
const char *symbols_bind(void *handle, const Symbol *symbols, size_t count, void *table);

// The other libraries are then taken from the same toolkit as this NVRTC, where it has them. Of
// several GPUs, the oldest decides.
void cuda_note_compiler(Cuda *cuda, const Copy *nvrtc, int capability);

const CudaOptions *cuda_options(const Cuda *cuda);
Disk *cuda_disk(Cuda *cuda);

// The version that arrayd was built with.
int cuda_runtime(void);

#endif
