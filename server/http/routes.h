// The routes of the REST API.
#ifndef ARRAYD_SERVER_HTTP_ROUTES_H
#define ARRAYD_SERVER_HTTP_ROUTES_H

#include "server/http/exchange.h"

bool routes_is_probe(const char *path);

// When the headers have come: finds the route, and whether the client may use it.
bool routes_admit(Exchange *exchange, const char *method, const char *path);

// After that: checks what can be checked without the body.
bool routes_begin(Exchange *exchange);

// When the body has come: serves the request and writes the reply, or sets the context's error.
void routes_finish(Exchange *exchange);

#endif
