#include "backend/cuda/compiler.h"

#include <stdio.h>

// A user's multiply and add stay two roundings, as in NumPy.
#define OPTIONS "--std=c++17", "--fmad=false", "-w"

bool compiler_makes_ptx(const Compiler *compiler) {
    return !span_starts_with(span_of(compiler->target), "sm_");
}

DiskKey compiler_key(const Compiler *compiler, const char *source) {
    static const char *const options[] = {OPTIONS};
    char name[256];
    int length = snprintf(name, sizeof name, "%d %zu %s", compiler->version,
                          compiler->library_bytes, compiler->target);
    for (size_t i = 0; i < COUNT_OF(options); i++)
        length += snprintf(name + length, sizeof name - (size_t)length, " %s", options[i]);
    return disk_key(span_of(name), span_of(source));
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
    const Nvrtc *nvrtc = &compiler->nvrtc;
    char architecture[64];
    snprintf(architecture, sizeof architecture, "--gpu-architecture=%s", compiler->target);
    const char *const options[] = {architecture, OPTIONS, "--minimal"};
    // The last came with 12.4. It only leaves out declarations, which shortens the compile.
    const int option_count = (int)COUNT_OF(options) - (compiler->version < 12040);

    nvrtcProgram program;
    nvrtcResult status = nvrtc->nvrtcCreateProgram(&program, source, "kernel.cu", 0, NULL, NULL);
    if (status != NVRTC_SUCCESS)
        return FAIL(error, ERROR_INTERNAL, "NVRTC failed: %s", nvrtc->nvrtcGetErrorString(status));
    status = nvrtc->nvrtcCompileProgram(program, option_count, options);
    bool ok = status == NVRTC_SUCCESS;
    if (!ok) {
        Text log = {0};
        fetch(program, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &log);
        error_set(error, ERROR_INTERNAL, "NVRTC cannot compile a kernel for %s: %s: %s",
                  compiler->target, nvrtc->nvrtcGetErrorString(status), text_span(&log).data);
        text_free(&log);
    } else if (!compiler_makes_ptx(compiler)) {
        ok = fetch(program, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, image);
    } else {
        ok = fetch(program, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, image);
    }
    nvrtc->nvrtcDestroyProgram(&program);
    return ok || FAIL_HOST_MEMORY(error);
}
