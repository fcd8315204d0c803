// The REST listener. Each connection has a thread, on which its requests run.
#ifndef ARRAYD_SERVER_HTTP_SERVER_H
#define ARRAYD_SERVER_HTTP_SERVER_H

#include "server/transport.h"
#include "service/service.h"

typedef struct HttpServer HttpServer;

// Both arguments are borrowed.
HttpServer *http_start(Service *service, const TransportOptions *options, Error *error);

// Waits for the requests under way, so cancel them first.
void http_stop(HttpServer *server);

#endif
