// tape-images OUTPUT TARGET...: compiles the kernel that interprets tapes for each target, such as
// 90, and writes the cubins as `tape_images`. Targets that this NVRTC lacks are left out.
#include "backend/cuda/compiler.h"
#include "backend/cuda/tape/source.h"
#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_TARGETS = 64 };

static bool is_supported(int target) {
    int count = 0, supported[MOST_TARGETS];
    if (nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > MOST_TARGETS ||
        nvrtcGetSupportedArchs(supported) != NVRTC_SUCCESS)
        return false;
    while (count > 0 && supported[count - 1] != target)
        count--;
    return count > 0;
}

static bool write_image(FILE *out, Compiler *compiler, const char *source, int target) {
    Text image = {0};
    Error error = {0};
    snprintf(compiler->target, sizeof compiler->target, "sm_%d", target);
    const bool ok = compiler_compile(compiler, source, &image, &error);
    fprintf(out, "    {%d, (const uint64_t[]){", target);
    for (size_t at = 0; ok && at < image.length; at += sizeof(uint64_t)) {
        unsigned long word = 0;
        memcpy(&word, image.data + at, MIN(sizeof word, image.length - at));
        fprintf(out, "%#lx,\n", word);
    }
    fputs("}},\n", out);
    fputs(error.message, stderr);
    text_free(&image);
    return ok;
}

int main(int count, char **arguments) {
#define LINKED(name) name,
    Compiler compiler = {{NVRTC_SYMBOLS(LINKED)}};
    int major = 0, minor = 0;
    nvrtcVersion(&major, &minor);
    compiler.version = 1000 * major + 10 * minor;
    Text source = {0};
    tape_emit_source(&source, NULL);
    FILE *out = count > 1 && !source.failed ? fopen(arguments[1], "w") : NULL;
    bool ok =
        out &&
        fputs("#include \"backend/cuda/tape/images.h\"\n\nconst TapeImage tape_images[] = {\n",
              out) >= 0;
    for (int i = 2; ok && i < count; i++) {
        const int target = (int)strtol(arguments[i], NULL, 10);
        ok = !is_supported(target) || write_image(out, &compiler, source.data, target);
    }
    ok = out && fputs("    {0},\n};\n", out) >= 0 && fclose(out) == 0 && ok;
    text_free(&source);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
