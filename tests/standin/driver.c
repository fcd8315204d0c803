// Modules and launches. An image is what compiler.c makes. It is refused where a real driver would
// refuse it; otherwise the host's C++ compiler builds its source against threads.hpp, so that it
// can really run.
#include "standin.h"

#include <cuda.h>
#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

typedef void (*Grid)(const void *arguments, unsigned blocks, unsigned splits, unsigned threads,
                     void (*check)(const void *, const char *));

typedef struct {
    Grid grid; // built at the first launch
    int nvrtc;
    bool is_trial;
    char source[];
} Module;

CUresult cuGetErrorString(CUresult error, const char **pStr) {
    *pStr = "an error of the stand-in";
    return CUDA_SUCCESS;
}

static CUresult check_image(int nvrtc, const char *target) {
    const int wanted = (int)strtol(strchr(target, '_') + 1, NULL, 10);
    const int capability = standin_capability(standin_device()), driver = standin_driver();
    const bool is_ptx = target[0] == 'c';
    if (wanted > capability || (!is_ptx && wanted / 10 != capability / 10))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (is_ptx && nvrtc > driver)
        return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    return nvrtc / 1000 > driver / 1000 ? CUDA_ERROR_INVALID_IMAGE : CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    char *target;
    const int nvrtc = (int)strtol(image, &target, 10), fault = standin_fault("load");
    const CUresult status = fault ? (CUresult)fault : check_image(nvrtc, target + 1);
    if (status != CUDA_SUCCESS)
        return status;
    const char *source = strchr(target, '\n') + 1;
    Module *loaded = standin_create(sizeof *loaded + strlen(source) + 1);
    loaded->nvrtc = nvrtc;
    memcpy(loaded->source, source, strlen(source));
    *module = (CUmodule)loaded;
    return CUDA_SUCCESS;
}
CUresult cuModuleUnload(CUmodule hmod) {
    standin_destroy(hmod, __func__);
    return CUDA_SUCCESS;
}
CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    standin_require(hmod, 1, __func__);
    ((Module *)hmod)->is_trial = strcmp(name, "trial") == 0;
    *hfunc = (CUfunction)hmod;
    return CUDA_SUCCESS;
}

static bool compile(const char *source, const char *path) {
    char command[2 * PATH_MAX];
    // Inlined without optimisation, a specialist's operations would overflow a thread's stack.
    const char *inlining = strstr(source, "struct Body0 {") ? "-Dalways_inline=unused" : "";
    // Linking C++'s library, which no kernel needs, would take as long as the compile.
    snprintf(command, sizeof command,
             "c++ -std=c++20 -w -shared -fPIC -ffp-contract=off -fno-exceptions %s -include '%s' "
             "-x c++ - -o '%s' -nodefaultlibs -lm -lgcc",
             inlining, STANDIN_THREADS, path);
    FILE *compiler = popen(command, "w");
    if (compiler)
        fprintf(compiler, "%s\nDEFINE_GRID\n", source);
    return compiler && pclose(compiler) == 0;
}

// What is built is kept in the build folder, for the other tests' servers.
static Grid build(const char *source) {
    struct stat header = {0};
    stat(STANDIN_THREADS, &header);
    char kept[PATH_MAX], fresh[PATH_MAX + 16];
    snprintf(kept, sizeof kept, "%s/%016" PRIx64 ".so", STANDIN_KERNELS,
             XXH3_64bits_withSeed(source, strlen(source), (uint64_t)header.st_mtime));
    snprintf(fresh, sizeof fresh, "%s.%d", kept, getpid());
    if (access(kept, R_OK) != 0 && (!compile(source, fresh) || rename(fresh, kept) != 0))
        return NULL;
    void *library = dlopen(kept, RTLD_NOW);
    return library ? (Grid)dlsym(library, "grid") : NULL;
}

// What the trial of module.c does, without a run of the C++ compiler at every start.
static CUresult run_trial(const Module *module, double *roots, unsigned threads) {
    standin_require(roots, threads * sizeof *roots, __func__);
    for (unsigned i = 0; i < threads; i++)
        roots[i] = module->nvrtc == standin_setting("STANDIN_WRONG_NVRTC", 0) ? -1.0 : i + 1;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    Module *module = (Module *)f;
    standin_require(module, 1, __func__);
    standin_require(hStream, 1, __func__);
    if (module->is_trial)
        return run_trial(module, *(double **)kernelParams[0], blockDimX);
    const int forced = standin_setting("STANDIN_LAUNCH_STATUS", -1);
    const int fault = standin_fault("launch");
    if (forced >= 0 || fault)
        return (CUresult)(fault ? fault : forced);
    pthread_mutex_lock(&mutex);
    const Grid grid = module->grid = module->grid ? module->grid : build(module->source);
    if (grid)
        grid(kernelParams[0], gridDimX, gridDimY, blockDimX, standin_forbid_foreign);
    pthread_mutex_unlock(&mutex);
    return grid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}
