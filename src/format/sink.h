// Where a reader puts the array that it reads.
#ifndef ARRAYD_FORMAT_SINK_H
#define ARRAYD_FORMAT_SINK_H

#include "backend/transfer.h"

typedef struct Sink {
    Context *context;
    // The device for about so many bytes; the same at every call. NULL for the request's host
    // memory.
    Device *(*device)(struct Sink *sink, size_t bytes);
    uint64_t packed, inflated; // the compressed bytes that have been sent, and what they gave
} Sink;

static inline Buffer *sink_create_buffer(Sink *sink, size_t bytes) {
    if (!sink->device)
        return buffer_create_on_host(sink->context, bytes);
    return device_create_buffer(sink->device(sink, bytes), NULL, sink->context, bytes);
}

#endif
