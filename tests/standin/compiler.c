// Linked round arrayd's own call of NVRTC, whichever that is. The kernel is really compiled, and
// then its image is swapped for what driver.c loads: the compiler's version, the target and the
// source.
#include "backend/cuda/compiler.h"

#include "standin.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

__typeof__(compiler_compile) __real_compiler_compile, __wrap_compiler_compile;

static bool describe(const Compiler *compiler, const char *source, Text *image, Error *error) {
    text_format(image, "%d %s\n%s", compiler->version, compiler->target, source);
    return !image->failed || FAIL_HOST_MEMORY(error);
}

// The empty file which says that NVRTC has compiled this source since the binary was linked.
static void name_receipt(const Compiler *compiler, const char *source, char path[PATH_MAX]) {
    struct stat binary = {0};
    stat("/proc/self/exe", &binary);
    snprintf(path, PATH_MAX, "%s/%ld-%016" PRIx64, STANDIN_KERNELS, (long)binary.st_mtime,
             compiler_key(compiler, source).low);
}

bool __wrap_compiler_compile(const Compiler *compiler, const char *source, Text *image,
                             Error *error) {
    char receipt[PATH_MAX];
    name_receipt(compiler, source, receipt);
    const bool is_known = standin_setting("STANDIN_REMEMBERS", 0) && access(receipt, F_OK) == 0;
    // The tape takes seconds, so only the tests that ask for it have that really compiled.
    const bool is_spared =
        strstr(source, "struct Interpreted") && !standin_setting("STANDIN_COMPILES_TAPE", 0);
    const bool is_faulty = standin_fault("compile");
    if (!is_faulty && (is_known || is_spared))
        return describe(compiler, source, image, error);
    if (!__real_compiler_compile(compiler, is_faulty ? "#error a fault" : source, image, error))
        return false;
    if (compiler_makes_ptx(compiler) ? !strstr(image->data, "\n.target sm_")
                                     : !span_starts_with(text_span(image), "\177ELF"))
        return FAIL(error, ERROR_INTERNAL, "the image is not one for %s", compiler->target);
    mknod(receipt, S_IFREG | 0644, 0);
    text_free(image);
    return describe(compiler, source, image, error);
}
