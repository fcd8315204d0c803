// Passes a large body through shared memory, to or from a client on the Unix socket. It saves the
// kernel's two copies. docs/rest.md has the protocol.
#ifndef ARRAYD_SERVER_HTTP_SHARED_H
#define ARRAYD_SERVER_HTTP_SHARED_H

#include "server/http/exchange.h"

// The length of the body that is to come or go this way, or -1 if none is.
bool shared_read_length(Exchange *exchange, int64_t *length);

// Feeds that body to the upload.
bool shared_receive(Exchange *exchange, int64_t length);

// Sends the reply, which must have that length, and leaves it empty.
bool shared_send(Exchange *exchange, int64_t length);

#endif
