// Reads the fields that say on what terms an array is stored or changed.
#ifndef ARRAYD_SERVER_GRPC_TERMS_H
#define ARRAYD_SERVER_GRPC_TERMS_H

#include "service/handles.h"

// Of a message about one array.
typedef struct {
    bool has_version;
    uint64_t version;
    double ttl_s, grace_s;
    bool has_persist, persist;
} TermFields;

#define CONDITION_OF(message) ((TermFields){(message)->condition_case != 0, (message)->if_version})
#define LEASE_FIELDS(message) .ttl_s = (message)->ttl_s, .grace_s = (message)->grace_s
#define STORING_FIELDS(message)                                                                    \
    LEASE_FIELDS(message), .has_persist = (message)->persistence_case != 0,                        \
                           .persist = (message)->persist
#define TERMS_OF(message)                                                                          \
    ((TermFields){(message)->condition_case != 0, (message)->if_version, STORING_FIELDS(message)})

// The condition is on `name`, and lies in the arena.
bool terms_read(Context *context, TermFields fields, Span name, Terms *terms);

// The batch borrows the refs.
bool terms_read_batch(Context *context, char *const *refs, size_t count, Batch *batch);

#endif
