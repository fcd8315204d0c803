#include "backend/cuda/libraries.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TOOLKIT_REMEDY "install the CUDA %d toolkit, or name its folder with --cuda-path"

struct Cuda {
    CudaOptions options;
    Disk disk;

    pthread_mutex_t mutex; // guards this group, each of which is filled once
    bool knows_driver, knows_gpus, knows_folders, has_driver;
    Survey survey;
    Folders folders;
    Driver driver;

    // Written while the devices open, before any request.
    Path nvrtc_path;
    int nvrtc_version, capability;

    pthread_mutex_t opening; // guards the rest, and is held while a library loads
    void *parts[PART_COUNT];
    bool has_curand;
    Curand curand;
};

static bool check_options(const CudaOptions *options, Error *error) {
    if (options->path && access(options->path, X_OK) != 0)
        return FAIL(error, ERROR_VALUE, "--cuda-path: there is no folder %s", options->path);
    if (options->architecture &&
        (strlen(options->architecture) > 16 ||
         fnmatch("@(sm|compute)_+([0-9])?([af])", options->architecture, FNM_EXTMATCH) != 0))
        return FAIL(error, ERROR_VALUE, "--cuda-arch: '%s' is not such as sm_80 or compute_52",
                    options->architecture);
    if (options->tape && !span_among(span_of(options->tape), "auto off"))
        return FAIL(error, ERROR_VALUE, "--cuda-tape: '%s' is neither auto nor off", options->tape);
    return !options->allocator || span_among(span_of(options->allocator), "auto caching") ||
           FAIL(error, ERROR_VALUE, "--cuda-allocator: '%s' is neither auto nor caching",
                options->allocator);
}

Cuda *cuda_create(const CudaOptions *options, Error *error) {
    if (!check_options(options, error))
        return NULL;
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    cuda->options = *options;
    disk_init(&cuda->disk, options->cache_dir, options->cache_limit);
    pthread_mutex_init(&cuda->mutex, NULL);
    pthread_mutex_init(&cuda->opening, NULL);
    return cuda;
}

void cuda_close(Cuda *cuda) {
    pthread_mutex_destroy(&cuda->opening);
    pthread_mutex_destroy(&cuda->mutex);
    folders_free(&cuda->folders);
    disk_finish(&cuda->disk);
    free(cuda);
}

const CudaOptions *cuda_options(const Cuda *cuda) {
    return &cuda->options;
}

Disk *cuda_disk(Cuda *cuda) {
    return &cuda->disk;
}

int cuda_runtime(void) {
    int version;
    return cudaRuntimeGetVersion(&version) == cudaSuccess ? version : CUDART_VERSION;
}

static const Survey *survey_once(Cuda *cuda, bool with_gpus) {
    pthread_mutex_lock(&cuda->mutex);
    if (!cuda->knows_driver)
        survey_driver(&cuda->survey);
    if (with_gpus && !cuda->knows_gpus)
        survey_gpus(&cuda->survey);
    cuda->knows_driver = true;
    cuda->knows_gpus |= with_gpus;
    pthread_mutex_unlock(&cuda->mutex);
    return &cuda->survey;
}

const Survey *cuda_survey(Cuda *cuda) {
    return survey_once(cuda, true);
}

const Folders *cuda_folders(Cuda *cuda, Error *error) {
    pthread_mutex_lock(&cuda->mutex);
    const bool ok = cuda->knows_folders =
        cuda->knows_folders || search_folders(&cuda->folders, cuda->options.path, error);
    pthread_mutex_unlock(&cuda->mutex);
    return ok ? &cuda->folders : NULL;
}

bool cuda_count_devices(Cuda *cuda, int *count, Error *error) {
    const Survey *survey = cuda_survey(cuda);
    Diagnosis diagnosis;
    *count = survey->count;
    return diagnose_machine(survey, cuda_runtime(), &diagnosis) ||
           diagnosis_fail(&diagnosis, error);
}

void cuda_note_compiler(Cuda *cuda, const Copy *nvrtc, int capability) {
    if (cuda->capability && cuda->capability <= capability)
        return;
    cuda->nvrtc_path = nvrtc->path;
    cuda->nvrtc_version = nvrtc->version;
    cuda->capability = capability;
}

CudaVersions cuda_versions(Cuda *cuda) {
    const Survey *survey = survey_once(cuda, false);
    CudaVersions versions = {cuda_runtime(), survey->version, cuda->nvrtc_version};
    memcpy(versions.driver_release, survey->release, sizeof versions.driver_release);
    // Where no GPU has chosen one, it is the newest that there is.
    Error ignored = {0};
    Copies copies = {0};
    const Folders *folders = versions.nvrtc ? NULL : cuda_folders(cuda, &ignored);
    if (folders && copies_find(&copies, folders, PART_NVRTC, &ignored) && copies.count > 0) {
        copies_sort(&copies);
        versions.nvrtc = copies.items[0].version;
    }
    free(copies.items);
    return versions;
}

const char *symbols_bind(void *handle, const Symbol *symbols, size_t count, void *table) {
    for (size_t i = 0; i < count; i++) {
        const void *address = dlsym(handle, symbols[i].name);
        if (!address)
            return symbols[i].name;
        memcpy((char *)table + symbols[i].offset, &address, sizeof address);
    }
    return NULL;
}

const Driver *cuda_driver(Cuda *cuda, Error *error) {
#define DRIVER_SYMBOL(name) {#name, offsetof(Driver, name)},
    static const Symbol symbols[] = {DRIVER_SYMBOLS(DRIVER_SYMBOL)};
    void *library = cuda_survey(cuda)->library;
    pthread_mutex_lock(&cuda->mutex);
    const char *missing =
        cuda->has_driver ? NULL : symbols_bind(library, symbols, COUNT_OF(symbols), &cuda->driver);
    cuda->has_driver = !missing;
    pthread_mutex_unlock(&cuda->mutex);
    if (missing)
        error_set(error, ERROR_UNAVAILABLE, "NVIDIA's driver is too old: it lacks %s", missing);
    return missing ? NULL : &cuda->driver;
}

static int fitting_major(const Cuda *cuda) {
    return (cuda->nvrtc_version ? cuda->nvrtc_version : cuda_runtime()) / 1000;
}

static int count_shared_folders(const char *a, const char *b) {
    int count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

static void *open_if_suited(Copy *copy, Part part, int driver, int capability) {
    void *handle = copy_open(copy, part);
    if (!handle || (copy_identify(copy, part, handle) && copy_suits(copy, driver, capability)))
        return handle;
    // Left open, it would be what the loader gives to another library that asks for its soname.
    dlclose(handle);
    return NULL;
}

// The best is of the chosen NVRTC's major version, and nearest to it among the folders. It must
// suit a GPU of `capability`, unless that is 0.
static void *open_best(Cuda *cuda, Part part, int capability, Copies *copies, Error *error) {
    const Folders *folders = cuda_folders(cuda, error);
    if (!folders || !copies_find(copies, folders, part, error))
        return NULL;
    const int major = fitting_major(cuda);
    const int driver = capability ? cuda->survey.version : 0;
    for (size_t i = 0; i < copies->count; i++) {
        Copy *copy = &copies->items[i];
        copy->rank = (copy->oldest <= major && major <= copy->newest ? PATH_MAX : 0) +
                     count_shared_folders(copy->path.text, cuda->nvrtc_path.text);
    }
    copies_sort(copies);
    void *handle = NULL;
    for (size_t i = 0; i < copies->count; i++) {
        Copy *copy = &copies->items[i];
        if (!copy_suits(copy, driver, capability))
            continue;
        if (handle)
            copy_reject(copy, "the chosen one goes better with NVRTC, or was found first");
        else
            copy->chosen = (handle = open_if_suited(copy, part, driver, capability)) != NULL;
    }
    return handle;
}

Copies cuda_examine_part(Cuda *cuda, Part part) {
    Error ignored = {0};
    Copies copies = {0};
    // Where no GPU has found its NVRTC, the libraries are still judged for the oldest of them.
    const Survey *survey = cuda_survey(cuda);
    int capability = cuda->capability;
    for (int i = 0; !cuda->capability && i < survey->count; i++)
        capability = MIN(i > 0 ? capability : INT_MAX, survey->gpus[i].capability);
    open_best(cuda, part, capability, &copies, &ignored);
    return copies;
}

// With `opening` held.
static bool bind_part(Cuda *cuda, Part part, const Symbol *symbols, size_t count, void *table,
                      Error *error) {
    const char *title = part_info(part)->title;
    Copies copies = {0};
    if (!cuda->parts[part])
        cuda->parts[part] = open_best(cuda, part, cuda->capability, &copies, error);
    if (!cuda->parts[part] && copies.count > 0)
        error_set(error, ERROR_UNAVAILABLE, "%s cannot be used, since %s; " TOOLKIT_REMEDY,
                  copies.items[0].path.text, copies.items[0].reason, fitting_major(cuda));
    free(copies.items);
    if (!cuda->parts[part])
        return FAIL(error, ERROR_UNAVAILABLE, "%s (%s) was not found; " TOOLKIT_REMEDY, title,
                    part_info(part)->stem, fitting_major(cuda));
    const char *missing = symbols_bind(cuda->parts[part], symbols, count, table);
    return !missing || FAIL(error, ERROR_UNAVAILABLE,
                            "the %s that was found is too old: it lacks %s", title, missing);
}

bool cuda_bind(Cuda *cuda, const Library *library, void *table, Error *error) {
    pthread_mutex_lock(&cuda->opening);
    const bool ok =
        bind_part(cuda, library->part, library->symbols, library->symbol_count, table, error);
    pthread_mutex_unlock(&cuda->opening);
    return ok;
}

const Curand *cuda_curand(Cuda *cuda, Error *error) {
#define CURAND_SYMBOL(name) {#name, offsetof(Curand, name)},
    static const Symbol symbols[] = {CURAND_SYMBOLS(CURAND_SYMBOL)};
    pthread_mutex_lock(&cuda->opening);
    const bool ok = cuda->has_curand =
        cuda->has_curand ||
        bind_part(cuda, PART_CURAND, symbols, COUNT_OF(symbols), &cuda->curand, error);
    pthread_mutex_unlock(&cuda->opening);
    return ok ? &cuda->curand : NULL;
}
