// One connection of the load generator, which repeats one exchange.
#ifndef ARRAYD_TESTS_BENCH_CLIENT_H
#define ARRAYD_TESTS_BENCH_CLIENT_H

#include "base/span.h"

#include <stdint.h>

enum { CLIENT_PIECE_BYTES = 1 << 20 };

typedef struct {
    uint16_t port;
    const char *target;        // "POST /v1/eval", or a gRPC method's path
    const char *body;          // text, or a first message in hexadecimal
    size_t pieces;             // of bytes that are all 1, to send after it
    bool polls;                // waits awake, as CUDA's own waits do
    const char *authorization; // the header's value, or NULL
} Job;

typedef struct {
    // NULL on failure.
    void *(*open)(const Job *job);
    // True once a whole reply has come and says that all is well. Adds the bytes of its body.
    bool (*exchange)(void *connection, size_t *received);
    void (*close)(void *connection);
} Protocol;

extern const Protocol http_protocol, grpc_protocol;

#endif
