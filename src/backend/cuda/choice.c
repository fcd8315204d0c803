#include "backend/cuda/choice.h"

#include "backend/cuda/module.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_ARCHITECTURES = 128 };

// NVRTC asks the loader for its builtins by name at the first compile, and the loader does not look
// beside it. But a library of that name that is open already will do.
static bool open_builtins(Copy *copy) {
    const Path name = path_format("libnvrtc-builtins.so.%d.%d", VERSION_PRINT(copy->version));
    return copy_open_neighbour(copy, name.text) || dlopen(name.text, RTLD_NOW | RTLD_LOCAL) ||
           copy_reject(copy, "its %s is missing or damaged", name.text);
}

static bool open_compiler(Copy *copy, Compiler *compiler) {
#define NVRTC_SYMBOL(name) {#name, offsetof(Nvrtc, name)},
    static const Symbol symbols[] = {NVRTC_SYMBOLS(NVRTC_SYMBOL)};
    void *handle = copy_open(copy, PART_NVRTC);
    if (!handle)
        return false;
    const char *missing = symbols_bind(handle, symbols, COUNT_OF(symbols), &compiler->nvrtc);
    if (missing)
        return copy_reject(copy, "it lacks %s", missing);
    int major, minor;
    struct stat file;
    if (compiler->nvrtc.nvrtcVersion(&major, &minor) != NVRTC_SUCCESS ||
        stat(copy->path.text, &file) != 0)
        return copy_reject(copy, "it does not tell its version");
    compiler->version = copy->version = major * 1000 + minor * 10;
    compiler->library_bytes = (size_t)file.st_size;
    return open_builtins(copy);
}

// The GPU's own architecture, or PTX if the GPU is newer than the NVRTC. With a capability of 0,
// the newest that it knows.
static bool pick_target(Copy *copy, Compiler *compiler, const char *forced, int capability) {
    const Nvrtc *nvrtc = &compiler->nvrtc;
    const int wanted = forced ? (int)strtol(strchr(forced, '_') + 1, NULL, 10) : capability;
    int count = 0, known[MAX_ARCHITECTURES], best = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MAX_ARCHITECTURES ||
        nvrtc->nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
        return copy_reject(copy, "it does not tell which GPUs it supports");
    for (int i = 0; i < count; i++)
        if (!wanted || known[i] <= wanted)
            best = MAX(best, known[i]);
    if (best == 0 || (forced && best != wanted))
        return copy_reject(copy, "it cannot compile for compute capability %d.%d",
                           CAPABILITY_PRINT(wanted));
    if (forced)
        snprintf(compiler->target, sizeof compiler->target, "%s", forced);
    else
        snprintf(compiler->target, sizeof compiler->target, "%s_%d",
                 best < wanted ? "compute" : "sm", best);
    return true;
}

// A driver takes a cubin from any NVRTC of its major version, but no PTX that is newer than itself.
static bool check_ptx(Copy *copy, const Compiler *compiler, int driver) {
    return !driver || !compiler_makes_ptx(compiler) || compiler->version <= driver ||
           copy_reject(copy, "its PTX for %s is too new for a driver of CUDA %d.%d",
                       compiler->target, VERSION_PRINT(driver));
}

static bool pass_trial(Copy *copy, const Compiler *compiler, Gpu *gpu) {
    Error error = {0};
    return gpu_try_compiler(gpu, compiler, &error) ||
           copy_reject(copy, "a trial kernel failed: %s", error.message);
}

bool choose_compiler(Cuda *cuda, Gpu *gpu, Compiler *compiler, Copies *copies) {
    const int driver = cuda_survey(cuda)->version;
    const int capability = gpu ? gpu->device.compute_capability : 0;
    Error ignored = {0};
    const Folders *folders = cuda_folders(cuda, &ignored);
    if (!folders || !copies_find(copies, folders, PART_NVRTC, &ignored))
        return false;
    copies_sort(copies);
    const Copy *chosen = NULL;
    for (size_t i = 0; i < copies->count; i++) {
        Copy *copy = &copies->items[i];
        if (!copy_suits(copy, driver, capability))
            continue;
        if (chosen)
            copy_reject(copy, "the chosen one %s",
                        chosen->folder->is_named > copy->folder->is_named ? "is in --cuda-path"
                        : chosen->version > copy->version                 ? "is newer"
                                                                          : "was found first");
        else
            copy->chosen =
                open_compiler(copy, compiler) &&
                pick_target(copy, compiler, cuda_options(cuda)->architecture, capability) &&
                check_ptx(copy, compiler, driver) && pass_trial(copy, compiler, gpu);
        if (copy->chosen)
            chosen = copy;
    }
    if (chosen)
        cuda_note_compiler(cuda, chosen, capability);
    return chosen != NULL;
}
