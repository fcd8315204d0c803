// Reads the body of POST /v1/release and POST /v1/renew.
#ifndef ARRAYD_SERVER_HTTP_BATCH_H
#define ARRAYD_SERVER_HTTP_BATCH_H

#include "server/http/field.h"
#include "service/handles.h"

// The batch borrows the body. With a NULL `lease`, the body may have no ttl_s or grace_s.
bool batch_read(Context *context, Span body, Batch *batch, int64_t *lease);

// A list of strings.
bool batch_read_refs(const Field *field, Batch *batch);

#endif
