// NVIDIA's libraries, opened at run time from lists of symbols so that one binary starts with or
// without them. Once opened, a library stays until the process ends.
#ifndef ARRAYD_BACKEND_CUDA_LIBRARIES_H
#define ARRAYD_BACKEND_CUDA_LIBRARIES_H

#include "backend/cuda/cuda_backend.h"

#include <cuda.h>
#include <curand.h>
#include <nvrtc.h>

#define DRIVER_SYMBOLS(X)                                                                          \
    X(cuGetErrorString)                                                                            \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload) X(cuModuleGetFunction) X(cuFuncSetAttribute) X(cuFuncGetAttribute)           \
        X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuLaunchKernel)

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
const Nvrtc *cuda_nvrtc(Cuda *cuda, Error *error);
const Curand *cuda_curand(Cuda *cuda, Error *error);

typedef struct {
    const char *name;
    size_t offset; // of its pointer in the table
} Symbol;

typedef struct {
    const char *title;
    const char *sonames; // in order of preference
    // A library that it opens by name itself, which fails unless that one is open already.
    const char *companion;
    const char *remedy;
    const Symbol *symbols;
    size_t symbol_count;
    // Libraries to open first from its own folder, where the loader may not look; or NULL.
    const char *needs;
} Library;

#define TOOLKIT_REMEDY "install the CUDA toolkit, or name its folder with --cuda-path"

// Opens any other library of the toolkit, and fills the caller's table.
bool cuda_bind(const Cuda *cuda, const Library *library, void *table, Error *error);

// What --cuda-arch asked for, or NULL.
const char *cuda_forced_architecture(const Cuda *cuda);

#endif
