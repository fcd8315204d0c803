#include "backend/cuda/compiler.h"

#include <stdio.h>

enum { MAX_ARCHITECTURES = 128 };

bool compiler_init(Compiler *compiler, Cuda *cuda, int compute_capability, Error *error) {
    const Nvrtc *nvrtc = compiler->nvrtc = cuda_nvrtc(cuda, error);
    if (!nvrtc)
        return false;
    const char *forced = cuda_forced_architecture(cuda);
    if (forced) {
        snprintf(compiler->target, sizeof compiler->target, "%s", forced);
        return true;
    }
    int count = 0, known[MAX_ARCHITECTURES], best = 0;
    if (nvrtc->nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MAX_ARCHITECTURES ||
        nvrtc->nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
        return FAIL(error, ERROR_UNAVAILABLE, "NVRTC does not say which GPUs it supports");
    for (int i = 0; i < count; i++)
        if (known[i] <= compute_capability)
            best = MAX(best, known[i]);
    if (best == 0)
        return FAIL(
            error, ERROR_UNAVAILABLE,
            "this NVRTC is too new for a GPU of compute capability %d.%d; name a CUDA 12 or "
            "11.8 toolkit with --cuda-path",
            compute_capability / 10, compute_capability % 10);
    snprintf(compiler->target, sizeof compiler->target, "%s_%d",
             best == compute_capability ? "sm" : "compute", best);
    return true;
}

typedef nvrtcResult (*SizeGetter)(nvrtcProgram, size_t *);
typedef nvrtcResult (*Getter)(nvrtcProgram, char *);

static bool fetch(nvrtcProgram program, SizeGetter get_size, Getter get, Text *text) {
    size_t size = 0;
    char *end = get_size(program, &size) == NVRTC_SUCCESS ? text_reserve(text, size) : NULL;
    if (!end || get(program, end) != NVRTC_SUCCESS)
        return false;
    text_advance(text, size);
    return true;
}

bool compiler_compile(const Compiler *compiler, const char *source, Text *image, Error *error) {
    const Nvrtc *nvrtc = compiler->nvrtc;
    char architecture[64];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s", compiler->target);
    // A user's multiply and add stay two roundings, as in NumPy.
    const char *const options[] = {architecture, "--std=c++17", "--fmad=false", "-w"};

    nvrtcProgram program;
    nvrtcResult status = nvrtc->nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL);
    if (status != NVRTC_SUCCESS)
        return FAIL(error, ERROR_INTERNAL, "NVRTC failed: %s", nvrtc->nvrtcGetErrorString(status));
    status = nvrtc->nvrtcCompileProgram(program, COUNT_OF(options), options);
    bool ok = status == NVRTC_SUCCESS;
    if (!ok) {
        Text log = {0};
        fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &log);
        error_set(error, ERROR_INTERNAL, "NVRTC cannot compile a kernel for %s: %s: %s",
                  compiler->target, nvrtc->nvrtcGetErrorString(status), text_span(&log).data);
        text_free(&log);
    } else if (span_starts_with(span_of(compiler->target), "sm_")) {
        ok = fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, image);
    } else {
        ok = fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, image);
    }
    nvrtc->nvrtcDestroyProgram(&program);
    return ok || FAIL_HOST_MEMORY(error);
}
