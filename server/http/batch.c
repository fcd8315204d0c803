#include "server/http/batch.h"

bool batch_read_refs(const Field *field, Batch *batch) {
    // Counted first, so that a list which is far too long takes no memory.
    size_t commas = 0;
    for (size_t i = 0; i < field->text.length; i++)
        commas += field->text.data[i] == ',';
    JsonMembers refs;
    if (!handles_check_batch(commas + 1, &field->context->error) ||
        !field_read_members(field, "[", "a list of names and ids", &refs) ||
        !(batch->refs = context_allocate(field->context, refs.count, sizeof(Span))))
        return false;
    for (batch->count = 0; batch->count < refs.count; batch->count++)
        if (!json_decode_string(field->context, refs.items[batch->count].value,
                                &batch->refs[batch->count]))
            return false;
    return true;
}

bool batch_read(Context *context, Span body, Batch *batch, int64_t *lease) {
    Error *error = &context->error;
    const Span text = span_trim(span_skip_mark(body));
    JsonMembers members = {0};
    *batch = (Batch){0};
    if (span_starts_with(text, "{") && !json_split(context, text, &members))
        return false;
    for (size_t i = 0; i < members.count && !error_failed(error); i++) {
        const Span key = members.items[i].key;
        const Field field = {context, NULL, members.items[i].value, true};
        if (span_is(key, "refs")) {
            if (!batch_read_refs(&field, batch))
                error_prefix(error, "refs");
        } else if (!lease || !span_among(key, "ttl_s grace_s")) {
            error_set(error, ERROR_VALUE, "the field \"%.*s\" is unknown", SPAN_PRINT(key));
        } else if (span_is(field.text, "null")) {
            continue;
        } else if (span_is(key, "ttl_s")) {
            if (!field_read_lease(&field, lease))
                error_prefix(error, "ttl_s");
        } else if (!field_read_grace(&field, &batch->grace)) {
            error_prefix(error, "grace_s");
        }
    }
    return !error_failed(error) &&
           (batch->refs ||
            FAIL(error, ERROR_VALUE, "the body must be an object such as {\"refs\": [\"x\"]}"));
}
