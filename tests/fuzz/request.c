// The JSON bodies of a program, a call and a piece, with their inputs, and of a batch.
#include "fuzz.h"

#include "server/http/batch.h"
#include "server/http/request.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Span body = {(const char *)data, size};
    Context context;
    for (int is_json = 0; is_json <= 1; is_json++) {
        context_init(&context);
        require_outcome(request_read_program(&context, body, is_json, &(RestRequest){0}), &context);
        context_finish(&context);
    }
    context_init(&context);
    require_outcome(
        request_read_call(&context, body, &(RestRequest){.eval.function = span_of("sum")}),
        &context);
    context_finish(&context);
    context_init(&context);
    require_outcome(
        request_read_piece(&context, body, &(RestRequest){.piece.workspace = span_of("0")}),
        &context);
    context_finish(&context);
    context_init(&context);
    require_outcome(batch_read(&context, body, &(Batch){0}, &(int64_t){0}), &context);
    context_finish(&context);
    return 0;
}
