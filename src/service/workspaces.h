// Workspaces: streams of numbered pieces, which a client sends without waiting for their replies.
//
// A workspace only keeps the order. Its arrays are ordinary handles in the store. A piece that has
// run is answered again without running, so a client may send again whatever has no reply.
#ifndef ARRAYD_SERVICE_WORKSPACES_H
#define ARRAYD_SERVICE_WORKSPACES_H

#include "service/piece.h"

enum {
    WORKSPACE_NAME_DIGITS = 20,
    WORKSPACE_MAX_IN_FLIGHT = 256, // so many of the latest pieces are answered again
};

#define WORKSPACE_MAX_NUMBER ((UINT64_C(1) << 40) - 1)

// A workspace that is not known begins with this piece. A piece outlasts its connection for a few
// seconds, in which the client may send it again; then it is cancelled.
bool workspaces_run(Service *service, Context *context, const PieceRequest *request,
                    StepReport *report);

// Cancels the piece that is running, waits for it, and refuses later ones.
bool workspaces_end(Service *service, Context *context, Span name);

void workspaces_keep_house(Workspaces *workspaces);

// Once no request is running.
void workspaces_close(Workspaces *workspaces);

#endif
