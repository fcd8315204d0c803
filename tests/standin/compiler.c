// Linked round arrayd's own call of NVRTC, whichever that is. The kernel is really compiled, and
// then its image is swapped for what driver.c loads: the compiler's version, the target and the
// source.
#include "backend/cuda/compiler.h"

#include "standin.h"

__typeof__(compiler_compile) __real_compiler_compile, __wrap_compiler_compile;

bool __wrap_compiler_compile(const Compiler *compiler, const char *source, Text *image,
                             Error *error) {
    if (!__real_compiler_compile(compiler, standin_fault("compile") ? "#error a fault" : source,
                                 image, error))
        return false;
    if (compiler_makes_ptx(compiler) ? !strstr(image->data, "\n.target sm_")
                                     : !span_starts_with(text_span(image), "\177ELF"))
        return FAIL(error, ERROR_INTERNAL, "the image is not one for %s", compiler->target);
    text_free(image);
    text_format(image, "%d %s\n%s", compiler->version, compiler->target, source);
    return !image->failed || FAIL_HOST_MEMORY(error);
}
