// The listening socket.
#ifndef ARRAYD_SERVER_HTTP_LISTENER_H
#define ARRAYD_SERVER_HTTP_LISTENER_H

#include "base/error.h"
#include "base/span.h"

typedef struct {
    int socket;
    bool is_loopback;
    char address[80]; // with the port that was bound
} Listener;

bool listener_open(const char *address, Listener *listener, Error *error);

// Splits HOST:PORT or [HOST]:PORT. The port may be absent.
void address_split(Span address, Span *host, Span *port);

#endif
