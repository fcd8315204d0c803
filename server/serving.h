// A server's life: it starts the listeners, keeps house, and ends on a signal or a failed device.
#ifndef ARRAYD_SERVER_SERVING_H
#define ARRAYD_SERVER_SERVING_H

#include "server/options.h"

// Call it before any thread has started. Returns the exit status.
int serving_run(const Options *options);

#endif
