// What the operator tells both transports.
#ifndef ARRAYD_SERVER_TRANSPORT_H
#define ARRAYD_SERVER_TRANSPORT_H

#include <stddef.h>

typedef struct {
    const char *http_address, *grpc_address; // HOST:PORT, or "off"
    const char *allowed_hosts;               // separated by commas; may be NULL
    int max_connections;                     // of HTTP; of gRPC, the calls under way
    size_t max_body;                         // of HTTP; of gRPC, a message
} TransportOptions;

enum {
    TRANSPORT_IDLE_SECONDS = 300,
    TRANSPORT_STACK_BYTES = 8 << 20, // of a thread that runs programs
};

#endif
