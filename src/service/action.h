// What a request can ask for, over either transport.
#ifndef ARRAYD_SERVICE_ACTION_H
#define ARRAYD_SERVICE_ACTION_H

#include "base/tenant.h"

#include <stdbool.h>

// Its name in metrics and logs, the least role that may ask for it, and whether it is still served
// while the server drains. A program that stores needs ROLE_WRITE too.
#define ACTIONS(X)                                                                                 \
    X(UNKNOWN, "unknown", ROLE_READ, true)                                                         \
    X(PROBE, "probe", ROLE_NONE, true)                                                             \
    X(STATIC, "static", ROLE_NONE, true) /* what is the same on every server */                    \
    X(ABOUT, "about", ROLE_READ, true)                                                             \
    X(METRICS, "metrics", ROLE_MONITOR, true)                                                      \
    X(STREAM, "stream", ROLE_READ, true) /* its requests are counted by themselves */              \
    X(EVAL, "eval", ROLE_READ, false)                                                              \
    X(CALL, "call", ROLE_READ, false)                                                              \
    X(PIECE, "piece", ROLE_WRITE, false)                                                           \
    X(END_WORKSPACE, "end_workspace", ROLE_WRITE, true)                                            \
    X(UPLOAD, "upload", ROLE_WRITE, false)                                                         \
    X(APPEND, "append", ROLE_WRITE, false)                                                         \
    X(PATCH, "patch", ROLE_WRITE, false)                                                           \
    X(DOWNLOAD, "download", ROLE_READ, false)                                                      \
    X(DESCRIBE, "describe", ROLE_READ, true)                                                       \
    X(LIST, "list", ROLE_READ, true)                                                               \
    X(DELETE, "delete", ROLE_WRITE, false)                                                         \
    X(RELEASE, "release", ROLE_WRITE, false)                                                       \
    X(RENEW, "renew", ROLE_READ, true)                                                             \
    X(PUT_MODULE, "put_module", ROLE_WRITE, false)                                                 \
    X(GET_MODULES, "get_modules", ROLE_READ, true)                                                 \
    X(DELETE_MODULE, "delete_module", ROLE_WRITE, false)                                           \
    X(JOBS, "jobs", ROLE_READ, true)

#define ACTION_ENUMERATOR(name, text, role, drains) ACTION_##name,
typedef enum { ACTIONS(ACTION_ENUMERATOR) ACTION_COUNT } Action;

typedef struct {
    const char *name;
    Role role;
    bool outlasts_drain;
} ActionInfo;

const ActionInfo *action_info(Action action);

// How a request came. An async program runs as a second request, of the last kind.
typedef enum { CHANNEL_HTTP, CHANNEL_GRPC, CHANNEL_JOB, CHANNEL_COUNT } Channel;

const char *channel_name(Channel channel);

#endif
