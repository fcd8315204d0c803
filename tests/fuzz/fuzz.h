// What the fuzz targets share.
#ifndef ARRAYD_TESTS_FUZZ_H
#define ARRAYD_TESTS_FUZZ_H

#include "base/context.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A parser fails exactly when it has set an error, and bad input is never the server's fault.
static inline void require_outcome(bool ok, const Context *context) {
    REQUIRE(ok != context_failed(context));
    REQUIRE(ok || (context->error.kind != ERROR_INTERNAL && context->error.message[0]));
}

#endif
