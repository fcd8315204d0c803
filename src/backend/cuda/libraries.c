#include "backend/cuda/libraries.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct Cuda {
    const char *path, *architecture;
    pthread_mutex_t mutex;
    bool has_driver, has_nvrtc, has_curand;
    Driver driver;
    Nvrtc nvrtc;
    Curand curand;
};

// The NVRTC of the build's own major version suits every driver that the build does.
#if CUDART_VERSION >= 13000
#define NVRTC_SONAMES "libnvrtc.so.13 libnvrtc.so.12 libnvrtc.so.11.2"
#elif CUDART_VERSION >= 12000
#define NVRTC_SONAMES "libnvrtc.so.12 libnvrtc.so.11.2 libnvrtc.so.13"
#else
#define NVRTC_SONAMES "libnvrtc.so.11.2 libnvrtc.so.12 libnvrtc.so.13"
#endif

static void open_companions(const char *folder, Span prefix) {
    char pattern[2 * PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s%.*s.so.*", folder, SPAN_PRINT(prefix));
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        dlopen(found.gl_pathv[i], RTLD_NOW | RTLD_LOCAL);
    globfree(&found);
}

// `folder` ends in a slash, or is empty for the loader's own search.
static void *open_in(const char *folder, const Library *library) {
    for (Span rest = span_of(library->sonames); rest.length > 0;) {
        char path[2 * PATH_MAX];
        const Span soname = span_split(&rest, ' ');
        snprintf(path, sizeof path, "%s%.*s", folder, SPAN_PRINT(soname));
        if (folder[0] && library->needs && access(path, R_OK) == 0)
            for (Span needs = span_of(library->needs); needs.length > 0;)
                open_companions(folder, span_split(&needs, ' '));
        void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        if (handle && folder[0] && library->companion)
            open_companions(folder, span_of(library->companion));
        if (handle)
            return handle;
    }
    return NULL;
}

static void *open_under(const char *root, const Library *library) {
    static const char *const folders[] = {"", "lib64/", "lib/", "lib/arrayd/"};
    void *handle = NULL;
    for (size_t i = 0; root && root[0] && !handle && i < COUNT_OF(folders); i++) {
        char folder[PATH_MAX + 16];
        snprintf(folder, sizeof folder, "%s/%s", root, folders[i]);
        handle = open_in(folder, library);
    }
    return handle;
}

static void *open_library(const Cuda *cuda, const Library *library) {
    char install[PATH_MAX] = "";
    if (readlink("/proc/self/exe", install, sizeof install - 1) > 0)
        for (int up = 0; up < 2 && strrchr(install, '/'); up++)
            *strrchr(install, '/') = '\0';
    const char *const roots[] = {cuda->path,          install,          getenv("CUDA_PATH"),
                                 getenv("CUDA_HOME"), ARRAYD_CUDA_ROOT, "/usr/local/cuda"};
    void *handle = NULL;
    for (size_t i = 0; !handle && i < COUNT_OF(roots); i++)
        handle = open_under(roots[i], library);
    return handle ? handle : open_in("", library);
}

static bool bind_symbols(void *handle, const Library *library, void *table, Error *error) {
    if (!handle)
        return FAIL(error, ERROR_UNAVAILABLE, "%s was not found (looked for %s); %s",
                    library->title, library->sonames, library->remedy);
    for (size_t i = 0; i < library->symbol_count; i++) {
        const void *address = dlsym(handle, library->symbols[i].name);
        if (!address)
            return FAIL(error, ERROR_UNAVAILABLE, "the %s that was found is too old: it lacks %s",
                        library->title, library->symbols[i].name);
        memcpy((char *)table + library->symbols[i].offset, &address, sizeof address);
    }
    return true;
}

bool cuda_bind(const Cuda *cuda, const Library *library, void *table, Error *error) {
    return bind_symbols(open_library(cuda, library), library, table, error);
}

static void *load(Cuda *cuda, const Library *library, bool *loaded, void *table, Error *error) {
    pthread_mutex_lock(&cuda->mutex);
    if (!*loaded) {
        // The driver must be the one that the runtime opens, not a toolkit's stub.
        void *handle = table == &cuda->driver ? open_in("", library) : open_library(cuda, library);
        *loaded = bind_symbols(handle, library, table, error);
    }
    const bool ok = *loaded;
    pthread_mutex_unlock(&cuda->mutex);
    return ok ? table : NULL;
}

const Driver *cuda_driver(Cuda *cuda, Error *error) {
#define DRIVER_SYMBOL(name) {#name, offsetof(Driver, name)},
    static const Symbol symbols[] = {DRIVER_SYMBOLS(DRIVER_SYMBOL)};
    static const Library library = {"NVIDIA's driver", "libcuda.so.1", NULL,
                                    "install it",      symbols,        COUNT_OF(symbols)};
    return load(cuda, &library, &cuda->has_driver, &cuda->driver, error);
}

const Nvrtc *cuda_nvrtc(Cuda *cuda, Error *error) {
#define NVRTC_SYMBOL(name) {#name, offsetof(Nvrtc, name)},
    static const Symbol symbols[] = {NVRTC_SYMBOLS(NVRTC_SYMBOL)};
    static const Library library = {"NVRTC",        NVRTC_SONAMES, "libnvrtc-builtins",
                                    TOOLKIT_REMEDY, symbols,       COUNT_OF(symbols)};
    return load(cuda, &library, &cuda->has_nvrtc, &cuda->nvrtc, error);
}

const Curand *cuda_curand(Cuda *cuda, Error *error) {
#define CURAND_SYMBOL(name) {#name, offsetof(Curand, name)},
    static const Symbol symbols[] = {CURAND_SYMBOLS(CURAND_SYMBOL)};
    static const Library library = {"cuRAND",       "libcurand.so.10", NULL,
                                    TOOLKIT_REMEDY, symbols,           COUNT_OF(symbols)};
    return load(cuda, &library, &cuda->has_curand, &cuda->curand, error);
}

const char *cuda_forced_architecture(const Cuda *cuda) {
    return cuda->architecture;
}

Cuda *cuda_open(const char *path, const char *architecture, Error *error) {
    if (path && access(path, X_OK) != 0) {
        error_set(error, ERROR_VALUE, "--cuda-path: there is no folder %s", path);
        return NULL;
    }
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    cuda->path = path;
    cuda->architecture = architecture;
    pthread_mutex_init(&cuda->mutex, NULL);
    return cuda;
}

void cuda_close(Cuda *cuda) {
    pthread_mutex_destroy(&cuda->mutex);
    free(cuda);
}

// The first word of the kernel module's banner that looks like a version.
static void read_driver_release(char *release, size_t size) {
    char line[256] = "";
    FILE *file = fopen("/proc/driver/nvidia/version", "re");
    if (!file)
        return;
    for (Span rest = span_of(fgets(line, sizeof line, file) ? line : ""); rest.length > 0;) {
        const Span word = span_split(&rest, ' ');
        if (!release[0] && word.length > 3 && strspn(word.data, "0123456789.") >= word.length)
            snprintf(release, size, "%.*s", SPAN_PRINT(word));
    }
    fclose(file);
}

CudaVersions cuda_versions(Cuda *cuda) {
    CudaVersions versions = {.runtime = CUDART_VERSION};
    if (cudaDriverGetVersion(&versions.driver) != cudaSuccess)
        versions.driver = 0;
    read_driver_release(versions.driver_release, sizeof versions.driver_release);
    Error ignored = {0};
    const Nvrtc *nvrtc = cuda_nvrtc(cuda, &ignored);
    int major, minor;
    if (nvrtc && nvrtc->nvrtcVersion(&major, &minor) == NVRTC_SUCCESS)
        versions.nvrtc = major * 1000 + minor * 10;
    return versions;
}

bool cuda_count_devices(Cuda *cuda, int *count, Error *error) {
    *count = 0;
    const cudaError_t status = cudaGetDeviceCount(count);
    if (status == cudaSuccess && *count > 0)
        return true;
    const int driver = cuda_versions(cuda).driver;
    if (driver == 0)
        return FAIL(
            error, ERROR_UNAVAILABLE,
            "NVIDIA's driver (libcuda.so.1) was not found; install it, or start a container "
            "with --gpus all");
    if (status == cudaErrorInsufficientDriver)
        return FAIL(error, ERROR_UNAVAILABLE,
                    "the driver supports CUDA %d.%d but this arrayd was built with CUDA %d; update "
                    "the driver, or build with an older toolkit",
                    driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return FAIL(error, ERROR_UNAVAILABLE, "CUDA finds no usable GPU: %s",
                cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status));
}
