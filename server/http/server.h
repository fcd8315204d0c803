// The REST listener. Each connection has a thread, on which its requests run.
#ifndef ARRAYD_SERVER_HTTP_SERVER_H
#define ARRAYD_SERVER_HTTP_SERVER_H

#include "server/transport.h"
#include "service/service.h"

typedef struct HttpServer HttpServer;

// Borrows the service and the options, where it notes what it has bound. `*started` stays as it is
// if there is nothing to serve. Once it is set, it must be stopped, even after a failure.
bool http_start(Service *service, TransportOptions *options, HttpServer **started, Error *error);

// Waits for the requests under way, so cancel them first.
void http_stop(HttpServer *server);

#endif
