// The methods that are served. Each decodes its request, calls the service, and encodes its reply
// or leaves the error in the call's context.
#ifndef ARRAYD_SERVER_GRPC_METHODS_H
#define ARRAYD_SERVER_GRPC_METHODS_H

#include "server/grpc/rpc.h"

// `request` is NULL where the client sends a stream.
typedef void Handler(Rpc *rpc, const void *request);

typedef struct Method {
    const char *path;
    Action action;
    const ProtobufCMessageDescriptor *request; // NULL where the client sends a stream
    Handler *serve;
} Method;

// Whether it never waits, and so is served however many calls are under way.
static inline bool method_is_probe(const Method *method) {
    return method->action == ACTION_PROBE && method->request;
}

extern const Method methods[];
extern const size_t method_count;

void methods_serve(const Method *method, Rpc *rpc);

// Sets the error for a path that is no method's.
void methods_refuse(Span path, Error *error);

// Whether a method belongs to the service of this full name.
bool methods_have_service(Span name);

Handler serve_eval, serve_call, serve_eval_stream;          // work.c
Handler serve_create, serve_sum, serve_mean, serve_randn;   // shortcuts.c
Handler serve_upload, serve_append, serve_patch;            // upload.c
Handler serve_download;                                     // download.c
Handler serve_get_array, serve_list_arrays, serve_delete;   // handles.c
Handler serve_release, serve_renew;                         // handles.c
Handler serve_run_piece, serve_end_workspace;               // workspaces.c
Handler serve_put_module, serve_get_module;                 // modules.c
Handler serve_delete_module, serve_list_modules;            // modules.c
Handler serve_get_job, serve_cancel_job, serve_list_jobs;   // jobs.c
Handler serve_get_info, serve_list_devices, serve_list_ops; // about.c
Handler serve_health_check, serve_health_watch;             // health.c
Handler serve_reflection;                                   // reflection.c

#endif
