// The REST listener. Each connection has a thread, on which its requests run.
#ifndef ARRAYD_SERVER_HTTP_SERVER_H
#define ARRAYD_SERVER_HTTP_SERVER_H

#include "service/service.h"

typedef struct {
    const char *address;       // HOST:PORT
    const char *allowed_hosts; // separated by commas; may be NULL
    int max_connections;
    size_t max_body;
} HttpOptions;

enum { HTTP_IDLE_SECONDS = 300 };

typedef struct HttpServer HttpServer;

// Both arguments are borrowed.
HttpServer *http_start(Service *service, const HttpOptions *options, Error *error);

// Waits for the requests under way, so cancel them first.
void http_stop(HttpServer *server);

#endif
