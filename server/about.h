// What the server says about itself. Each result is owned, and NULL if there was no memory.
#ifndef ARRAYD_SERVER_ABOUT_H
#define ARRAYD_SERVER_ABOUT_H

#include "server/transport.h"
#include "service/service.h"

#include <jansson.h>

json_t *about_server(Service *service, const TransportOptions *options, const Caller *caller);
json_t *about_devices(Scheduler *scheduler);
json_t *about_ops(const OpTable *table);

#endif
