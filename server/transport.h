// What the operator tells both transports.
#ifndef ARRAYD_SERVER_TRANSPORT_H
#define ARRAYD_SERVER_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>

// A stranger is a peer that has shown no token.
enum {
    TRANSPORT_STRANGER_SECONDS = 10,      // after which its connection is closed
    TRANSPORT_STRANGER_BYTES = 16 * 1024, // in its body or message
    TRANSPORT_SPARE_CONNECTIONS = 64,     // beyond the limit, so that a probe or a token gets in
};

typedef struct {
    const char *http_address, *grpc_address;     // HOST:PORT, or "off"
    const char *allowed_hosts, *allowed_origins; // separated by commas; may be NULL
    const char *tls_certificate, *tls_key;       // the text of PEM files; both NULL without TLS
    bool has_tokens;
    bool is_insecure;    // it may listen beyond loopback without them
    int max_connections; // of HTTP; of gRPC, the calls under way
    int idle_seconds;
    size_t max_body;    // of HTTP; of gRPC, a message
    const char *socket; // a path, "auto" or "off"

    // What the REST server has bound; 0 and empty where it has not.
    int http_port;
    char socket_name[108];
} TransportOptions;

#endif
