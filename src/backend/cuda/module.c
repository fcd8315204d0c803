#include "backend/cuda/module.h"

#include "base/clock.h"

enum { TRIAL_THREADS = 32 };

// The square root comes from NVRTC's builtins. tests/standin/driver.c imitates this kernel.
static const char trial_source[] = "extern \"C\" __global__ void trial(double *roots) {\n"
                                   "    const double n = threadIdx.x + 1;\n"
                                   "    roots[threadIdx.x] = sqrt(n * n);\n"
                                   "}\n";

static bool load(Gpu *gpu, const void *image, const char *name, Compiled *compiled, Error *error) {
    CUmodule module;
    CUfunction function;
    if (!gpu_enter(gpu, error) ||
        !gpu_check_driver(gpu, gpu->driver->cuModuleLoadData(&module, image), "load a kernel",
                          error))
        return false;
    if (!gpu_check_driver(gpu, gpu->driver->cuModuleGetFunction(&function, module, name),
                          "find a kernel", error)) {
        gpu->driver->cuModuleUnload(module);
        return false;
    }
    *compiled = (Compiled){module, function};
    return true;
}

bool gpu_load(Gpu *gpu, const void *image, Compiled *compiled) {
    return load(gpu, image, "run", compiled, &(Error){0});
}

void gpu_unload(void *gpu, void *module) {
    Error ignored = {0};
    if (gpu_enter(gpu, &ignored))
        ((Gpu *)gpu)->driver->cuModuleUnload(module);
}

// An entry that the driver refuses counts as a miss, and is compiled again.
static bool load_cached(Gpu *gpu, DiskKey key, Compiled *compiled) {
    Text image = {0};
    const bool ok =
        disk_read(cuda_disk(gpu->cuda), key, &image) && gpu_load(gpu, image.data, compiled);
    text_free(&image);
    return ok;
}

static bool build(Gpu *gpu, Context *context, const char *source, Compiled *compiled) {
    const DiskKey key = compiler_key(&gpu->compiler, source);
    if (load_cached(gpu, key, compiled)) {
        context->progress.cache_hits++;
        return true;
    }
    if (context->before_compile.call)
        context->before_compile.call(context->before_compile.owner, &gpu->device);
    Text image = {0};
    const int64_t began = clock_now();
    bool ok = compiler_compile(&gpu->compiler, source, &image, &context->error);
    context->progress.compile_ms += (double)(clock_now() - began) / MILLISECOND;
    ok = ok && load(gpu, image.data, "run", compiled, &context->error);
    if (ok)
        disk_write(cuda_disk(gpu->cuda), key, text_span(&image));
    context->progress.compiled += ok;
    text_free(&image);
    return ok;
}

bool gpu_build(Gpu *gpu, Context *context, Text *source, Compiled *compiled) {
    const bool ok = (!source->failed || FAIL_HOST_MEMORY(&context->error)) &&
                    build(gpu, context, source->data, compiled);
    text_free(source);
    return ok;
}

static bool check_roots(const Stage *stage, Error *error) {
    const double *roots = (const double *)stage->bytes;
    for (int i = 0; i < TRIAL_THREADS; i++)
        if (roots[i] != i + 1)
            return FAIL(error, ERROR_UNAVAILABLE, "it gave %g in place of %d", roots[i], i + 1);
    return true;
}

static bool run_trial(Gpu *gpu, CUfunction function, Error *error) {
    const size_t bytes = TRIAL_THREADS * sizeof(double);
    Device *device = &gpu->device;
    cudaStream_t stream = gpu->housekeeping;
    void *roots = gpu_allocate(device, NULL, bytes, error), *arguments[] = {&roots};
    if (!roots)
        return FAIL(error, ERROR_MEMORY, "%s has no free memory", device->name);
    Stage *stage = gpu_stage_take(device, error);
    const bool ok =
        stage && gpu_check(gpu, cudaMemsetAsync(roots, 0, bytes, stream), "clear memory", error) &&
        gpu_check_driver(gpu,
                         gpu->driver->cuLaunchKernel(function, 1, 1, 1, TRIAL_THREADS, 1, 1, 0,
                                                     stream, arguments, NULL),
                         "launch a kernel", error) &&
        gpu_check(gpu, cudaStreamSynchronize(stream), "run a kernel", error) &&
        gpu_stage_copy(device, stage, COPY_TO_HOST, roots, bytes, error) &&
        gpu_stage_wait(device, stage, error) && check_roots(stage, error);
    if (stage)
        gpu_stage_return(device, stage);
    gpu_free(device, NULL, roots, bytes);
    return ok;
}

bool gpu_try_compiler(Gpu *gpu, const Compiler *compiler, Error *error) {
    Text image = {0};
    Compiled compiled = {0};
    const bool ok = compiler_compile(compiler, trial_source, &image, error) &&
                    (!gpu || (load(gpu, image.data, "trial", &compiled, error) &&
                              run_trial(gpu, compiled.function, error)));
    if (compiled.module)
        gpu->driver->cuModuleUnload(compiled.module);
    text_free(&image);
    return ok;
}
