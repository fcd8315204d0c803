// A request's way through the service: its id, its admission, and its entry in the metrics and the
// log. A transport opens one for each request, and calls nothing else before it is admitted.
#ifndef ARRAYD_SERVICE_TICKET_H
#define ARRAYD_SERVICE_TICKET_H

#include "service/action.h"
#include "service/service.h"

enum { TICKET_MAX_ID = 64 };

typedef struct {
    Service *service;
    Context *context;
    Channel channel;
    Action action;
    bool is_active; // a drain waits for it
    char id[TICKET_MAX_ID + 1];
} Ticket;

// Begins the context too. `id` is the client's own for the request; one that is empty, too long or
// not a plain word is replaced.
void ticket_open(Ticket *ticket, Service *service, Context *context, Channel channel, Span id);

// Finds who calls, from the value of the Authorization header, and whether they may.
bool ticket_admit(Ticket *ticket, Action action, Span authorization);

// The same for a caller who is known.
bool ticket_admit_caller(Ticket *ticket, Action action, const Caller *caller);

// The request's error as its client is to be told it.
Error ticket_error(const Ticket *ticket);

// Once the reply is on its way. The context may have finished.
void ticket_close(Ticket *ticket);

// In place of that, for a request that never began.
void ticket_withdraw(Ticket *ticket);

#endif
