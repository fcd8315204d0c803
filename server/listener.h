// The listening socket.
#ifndef ARRAYD_SERVER_LISTENER_H
#define ARRAYD_SERVER_LISTENER_H

#include "base/error.h"
#include "base/span.h"
#include "server/transport.h"

#define LISTENER_TLS_ADVICE "; --tls-key must be the unencrypted key of --tls-cert"

typedef struct {
    int socket;
    int port;
    bool is_loopback;
    char address[80]; // with the port that was bound
} Listener;

// `flag` is the one that gave the address, for messages. Beyond loopback it needs tokens, or leave
// to do without.
bool listener_open(const char *flag, const char *address, const TransportOptions *options,
                   Listener *listener, Error *error);

// The Unix socket of `options->socket`, whose name it sets. `bound` is -1 if there is to be none.
bool listener_open_local(TransportOptions *options, int *bound, Error *error);

// Removes its file, if it has one.
void listener_remove_local(const TransportOptions *options);

// Logs where clients are served, once they are.
void listener_announce(const Listener *listener, const char *scheme,
                       const TransportOptions *options);

// Splits HOST:PORT or [HOST]:PORT. The port may be absent.
void address_split(Span address, Span *host, Span *port);

#endif
