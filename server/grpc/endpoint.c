#include "server/grpc/endpoint.h"

#include "base/numbers.h"

#include <grpc/grpc_security.h>
#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SETTING(name, number)                                                                      \
    {                                                                                              \
        GRPC_ARG_INTEGER, name, {                                                                  \
            .integer = (number)                                                                    \
        }                                                                                          \
    }

enum { QUOTA_MARGIN_BYTES = 64 << 20, CORE_OF_GRPC_1_51 = 29 };

// With its EventEngine listener, gRPC reads the sockets in a pool of its own, and a call wakes
// several threads in turn. Without it, the thread that polls the queue reads the call and serves
// it. 1.51 has only that way, and would log the name as an error. Only the environment can choose,
// and that can be changed safely only before the process has threads.
__attribute__((constructor)) static void read_sockets_in_polling_threads(void) {
    if (strtol(grpc_version_string(), NULL, 10) > CORE_OF_GRPC_1_51)
        setenv("GRPC_EXPERIMENTS", "-event_engine_listener", false);
}

grpc_server *endpoint_create(const TransportOptions *options, size_t host_memory_limit) {
    // Beyond its quota gRPC ends calls at random, so it is only the last resort: connections.c ends
    // the right ones sooner.
    grpc_resource_quota *quota = grpc_resource_quota_create("arrayd");
    grpc_resource_quota_resize(quota, MIN(host_memory_limit, SIZE_MAX / 4) + QUOTA_MARGIN_BYTES);
    const int handshake_seconds =
        MIN(options->idle_seconds, options->has_tokens ? TRANSPORT_STRANGER_SECONDS : 120);
    grpc_arg settings[] = {
        {GRPC_ARG_POINTER,
         GRPC_ARG_RESOURCE_QUOTA,
         {.pointer = {quota, grpc_resource_quota_arg_vtable()}}},
        // gRPC would inflate a message whole before it looks at the size.
        SETTING(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0),
        SETTING(GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, (int)MIN(options->max_body, INT32_MAX)),
        // Otherwise a second server would quietly take half of the first one's connections.
        SETTING(GRPC_ARG_ALLOW_REUSEPORT, 0),
        SETTING(GRPC_ARG_MAX_CONNECTION_IDLE_MS, 1000 * options->idle_seconds),
        SETTING(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, 1000 * handshake_seconds),
        // Finds clients that have vanished, and lets clients look for the server likewise.
        SETTING(GRPC_ARG_KEEPALIVE_TIME_MS, 1000 * options->idle_seconds),
        SETTING(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1),
        SETTING(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000),
    };
    grpc_server *server =
        grpc_server_create(&(grpc_channel_args){COUNT_OF(settings), settings}, NULL);
    grpc_resource_quota_unref(quota);
    return server;
}

// gRPC does not say why it cannot listen, so the address is tried first. Where the port was left to
// the system, gRPC gets its own.
bool endpoint_listen(grpc_server *server, const TransportOptions *options, Listener *listener,
                     Error *error) {
    const char *address = options->grpc_address;
    if (!listener_open("grpc", address, options, listener, error))
        return false;
    close(listener->socket);
    char *port = strrchr(listener->address, ':') + 1;
    const size_t room = (size_t)(listener->address + sizeof listener->address - port);
    snprintf(port, room, "%s", strrchr(address, ':') + 1);
    grpc_ssl_pem_key_cert_pair pair = {options->tls_key, options->tls_certificate};
    grpc_server_credentials *credentials =
        options->tls_key ? grpc_ssl_server_credentials_create(NULL, &pair, 1, false, NULL)
                         : grpc_insecure_server_credentials_create();
    const int bound = grpc_server_add_http2_port(server, listener->address, credentials);
    grpc_server_credentials_release(credentials);
    snprintf(port, room, "%d", bound);
    listener->port = bound;
    return bound > 0 || FAIL(error, ERROR_UNAVAILABLE, "cannot serve gRPC on %s%s", address,
                             options->tls_key ? LISTENER_TLS_ADVICE : "");
}
