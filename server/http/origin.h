// Which web pages may call. A page must not be able to drive a server on its reader's machine.
#ifndef ARRAYD_SERVER_HTTP_ORIGIN_H
#define ARRAYD_SERVER_HTTP_ORIGIN_H

#include "server/http/exchange.h"

// Whether the request comes from a page of one of --allow-origin.
bool origin_is_allowed(const Exchange *exchange);

// Refuses a request that any other site's page made, or that came by a host name that is not this
// server's.
bool origin_check(Exchange *exchange);

#endif
