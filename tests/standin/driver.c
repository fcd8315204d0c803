// Modules and launches. The real NVRTC compiles each kernel, but its "cubin" is swapped for its
// source, which the host's C++ compiler builds against threads.hpp so that it can really run.
// STANDIN_LAUNCH_STATUS makes every launch give that status and run nothing.
#include "standin.h"

#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

static _Thread_local const char *latest_source;

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames) {
    __typeof__(nvrtcCreateProgram) *real = dlsym(RTLD_NEXT, __func__);
    latest_source = src;
    return real(prog, src, name, numHeaders, headers, includeNames);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet) {
    *cubinSizeRet = strlen(latest_source) + 1;
    return NVRTC_SUCCESS;
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin) {
    memcpy(cubin, latest_source, strlen(latest_source) + 1);
    return NVRTC_SUCCESS;
}

typedef void (*Grid)(const void *arguments, unsigned blocks, unsigned splits,
                     void (*check)(const void *, const char *));

typedef struct {
    Grid grid; // built at the first launch
    char source[];
} Module;

CUresult cuGetErrorString(CUresult error, const char **pStr) {
    *pStr = "an error of the stand-in";
    return CUDA_SUCCESS;
}
CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    Module *loaded = standin_create(sizeof *loaded + strlen(image) + 1);
    memcpy(loaded->source, image, strlen(image));
    *module = (CUmodule)loaded;
    return CUDA_SUCCESS;
}
CUresult cuModuleUnload(CUmodule hmod) {
    standin_destroy(hmod, __func__);
    return CUDA_SUCCESS;
}
CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    standin_require(hmod, 1, __func__);
    *hfunc = (CUfunction)hmod;
    return CUDA_SUCCESS;
}
CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
    standin_require(hfunc, 1, __func__);
    return CUDA_SUCCESS;
}
CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
    standin_require(hfunc, 1, __func__);
    *pi = attrib == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024
          : attrib == CU_FUNC_ATTRIBUTE_NUM_REGS            ? 32
                                                            : 0;
    return CUDA_SUCCESS;
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize) {
    standin_require(func, 1, __func__);
    *numBlocks = 2048 / blockSize;
    return CUDA_SUCCESS;
}

static Grid build(const char *source) {
    char path[] = "/tmp/arrayd-kernel-XXXXXX", command[1024];
    close(mkstemp(path));
    snprintf(command, sizeof command,
             "c++ -std=c++17 -w -shared -fPIC -ffp-contract=off -include '%s' -x c++ - -o %s",
             STANDIN_THREADS, path);
    FILE *compiler = popen(command, "w");
    if (!compiler)
        return NULL;
    fprintf(compiler, "%s\nDEFINE_GRID\n", source);
    void *library = pclose(compiler) == 0 ? dlopen(path, RTLD_NOW) : NULL;
    unlink(path);
    return library ? (Grid)dlsym(library, "grid") : NULL;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Module *module = (Module *)f;
    standin_require(module, 1, __func__);
    standin_require(hStream, 1, __func__);
    const char *forced = getenv("STANDIN_LAUNCH_STATUS");
    if (forced)
        return (CUresult)strtol(forced, NULL, 10);
    pthread_mutex_lock(&mutex);
    const Grid grid = module->grid = module->grid ? module->grid : build(module->source);
    if (grid)
        grid(kernelParams[0], gridDimX, gridDimY, standin_forbid_foreign);
    pthread_mutex_unlock(&mutex);
    return grid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}
