#include "server/grpc/terms.h"

bool terms_read(Context *context, TermFields fields, Span name, Terms *terms) {
    Error *error = &context->error;
    terms->has_persist = fields.has_persist;
    terms->persist = fields.persist;
    if (fields.ttl_s != 0 && !handles_read_ttl(fields.ttl_s, &terms->lease, error)) {
        error_prefix(error, "ttl_s");
        return false;
    }
    if (!handles_read_grace(fields.grace_s, &terms->grace, error)) {
        error_prefix(error, "grace_s");
        return false;
    }
    if (!fields.has_version)
        return true;
    if (name.length == 0)
        return FAIL(error, ERROR_VALUE, "if_version needs a name to store under");
    Condition *condition = context_allocate(context, 1, sizeof *condition);
    if (!condition)
        return false;
    *condition = (Condition){name, fields.version};
    terms->conditions = condition;
    terms->condition_count = 1;
    return true;
}

bool terms_read_batch(Context *context, char *const *refs, size_t count, Batch *batch) {
    if (!handles_check_batch(count, &context->error))
        return false;
    *batch = (Batch){context_allocate(context, count, sizeof(Span)), count};
    for (size_t i = 0; batch->refs && i < count; i++)
        batch->refs[i] = span_of(refs[i]);
    return batch->refs != NULL;
}
