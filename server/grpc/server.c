// All events come through one completion queue. The thread that finds a new call there leaves the
// queue to others and serves the call itself, which saves the hop to a worker. So threads that
// poll never block, and there are always some.
#include "server/grpc/server.h"

#include "base/clock.h"
#include "server/grpc/methods.h"
#include "server/listener.h"

#include <grpc/grpc_security.h>
#if __has_include(<grpc/credentials.h>)
#include <grpc/credentials.h>
#endif
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_WANTED_POLLING = 16, SPARE_THREAD_SECONDS = 10 };

// In which calls may end by themselves when the server stops.
#define GRACE_TIME (200 * MILLISECOND)

// Where gRPC puts the next call of one method.
typedef struct {
    Event event;
    const Method *method; // NULL for those that are unknown
    void *registration;
    grpc_call *call;
    grpc_call_details details;
    grpc_metadata_array metadata;
    grpc_byte_buffer *request;
} Door;

struct GrpcServer {
    Service *service;
    const TransportOptions *options;
    grpc_server *server;
    grpc_completion_queue *queue;

    pthread_mutex_t mutex; // guards the next four
    pthread_cond_t changed;
    int polling, serving; // threads
    // What may still use the queue: the doors, the calls that have not ended, and the shutdown.
    size_t holds;

    Event shutdown;
    Door doors[]; // one for each method, and a last one for all others
};

static void open_door(GrpcServer *server, Door *door) {
    grpc_completion_queue *queue = server->queue;
    if (door->method)
        grpc_server_request_registered_call(
            server->server, door->registration, &door->call, &door->details.deadline,
            &door->metadata, door->method->request ? &door->request : NULL, queue, queue, door);
    else
        grpc_server_request_call(server->server, &door->call, &door->details, &door->metadata,
                                 queue, queue, door);
}

static void *poll_queue(void *argument);

// With the mutex held.
static bool add_thread(GrpcServer *server) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, TRANSPORT_STACK_BYTES);
    const bool started = pthread_create(&thread, &attributes, poll_queue, server) == 0;
    pthread_attr_destroy(&attributes);
    server->polling += started;
    return started;
}

// The threads that poll also read the sockets, so streams under way need one each. More than are
// needed slow small calls, which then land on cold cores.
static int wanted_polling(const GrpcServer *server) {
    return MIN(1 + server->serving, MOST_WANTED_POLLING);
}

static bool leave_queue(GrpcServer *server) {
    pthread_mutex_lock(&server->mutex);
    bool may = server->serving < server->options->max_connections;
    while (may && server->polling <= wanted_polling(server) && add_thread(server)) {
    }
    may &= server->polling > 1;
    server->polling -= may;
    server->serving += may;
    pthread_mutex_unlock(&server->mutex);
    return may;
}

static void return_to_queue(GrpcServer *server) {
    pthread_mutex_lock(&server->mutex);
    server->serving--;
    server->polling++;
    pthread_mutex_unlock(&server->mutex);
}

// Ends this thread's polling if it is spare or the queue has closed.
static bool retire(GrpcServer *server, bool closed) {
    pthread_mutex_lock(&server->mutex);
    const bool retired = closed || server->polling > wanted_polling(server);
    server->polling -= retired;
    pthread_cond_signal(&server->changed);
    pthread_mutex_unlock(&server->mutex);
    return retired;
}

static void hold_queue(GrpcServer *server, bool held) {
    pthread_mutex_lock(&server->mutex);
    if (held)
        server->holds++;
    else if (--server->holds == 0)
        pthread_cond_signal(&server->changed);
    pthread_mutex_unlock(&server->mutex);
}

static void admit(GrpcServer *server, Door *door) {
    const Method *method = door->method;
    Rpc *rpc = rpc_create(server->service, server->options, door->call,
                          door->details.deadline.tv_sec < INT64_MAX, door->request);
    if (rpc && !method)
        methods_refuse(slice_span(&door->details.method), &rpc->context.error);
    grpc_call_details_destroy(&door->details);
    grpc_call_details_init(&door->details);
    door->metadata.count = 0;
    door->request = NULL;
    open_door(server, door);
    if (!rpc)
        return;
    const bool has_left = method && leave_queue(server);
    if (has_left || (method && method->is_probe)) {
        methods_serve(method, rpc);
        rpc_settle(rpc);
    } else {
        error_set(&rpc->context.error, ERROR_BUSY,
                  "the server has its limit of %d calls under way; try again shortly",
                  server->options->max_connections);
    }
    if (has_left)
        return_to_queue(server);
    rpc_finish(rpc);
}

static void *poll_queue(void *argument) {
    GrpcServer *server = argument;
    for (;;) {
        const grpc_event next = grpc_completion_queue_next(
            server->queue, gpr_time_from_seconds(SPARE_THREAD_SECONDS, GPR_TIMESPAN), NULL);
        Event *event = next.tag;
        if (next.type != GRPC_OP_COMPLETE) {
            if (retire(server, next.type == GRPC_QUEUE_SHUTDOWN))
                return NULL;
        } else if (event->rpc) {
            rpc_notify(event, next.success);
        } else if (event == &server->shutdown || !next.success) {
            hold_queue(server, false);
        } else {
            hold_queue(server, true);
            admit(server, (Door *)event);
            hold_queue(server, false);
        }
    }
}

#define SETTING(name, number)                                                                      \
    {                                                                                              \
        GRPC_ARG_INTEGER, name, {                                                                  \
            .integer = (number)                                                                    \
        }                                                                                          \
    }

static grpc_server *create_server(const TransportOptions *options) {
    grpc_arg settings[] = {
        SETTING(GRPC_ARG_MAX_RECEIVE_MESSAGE_LENGTH, (int)MIN(options->max_body, INT32_MAX)),
        // Otherwise a second server would quietly take half of the first one's connections.
        SETTING(GRPC_ARG_ALLOW_REUSEPORT, 0),
        // Finds clients that have vanished, and lets clients look for the server likewise.
        SETTING(GRPC_ARG_KEEPALIVE_TIME_MS, 1000 * TRANSPORT_IDLE_SECONDS),
        SETTING(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1),
        SETTING(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000),
    };
    return grpc_server_create(&(grpc_channel_args){COUNT_OF(settings), settings}, NULL);
}

// gRPC does not say why it cannot listen, so the address is tried first. Where the port was left to
// the system, gRPC gets its own.
static bool listen_on(grpc_server *server, const char *address, Listener *listener, Error *error) {
    if (!listener_open("grpc", address, listener, error))
        return false;
    close(listener->socket);
    char *port = strrchr(listener->address, ':') + 1;
    const size_t room = (size_t)(listener->address + sizeof listener->address - port);
    snprintf(port, room, "%s", strrchr(address, ':') + 1);
    grpc_server_credentials *credentials = grpc_insecure_server_credentials_create();
    const int bound = grpc_server_add_http2_port(server, listener->address, credentials);
    grpc_server_credentials_release(credentials);
    snprintf(port, room, "%d", bound);
    return bound > 0 || FAIL(error, ERROR_UNAVAILABLE, "cannot serve gRPC on %s", address);
}

// Once the queue has been shut down and drained.
static void destroy(GrpcServer *server) {
    for (Door *door = server->doors; door <= server->doors + method_count; door++) {
        grpc_call_details_destroy(&door->details);
        grpc_metadata_array_destroy(&door->metadata);
    }
    grpc_server_destroy(server->server);
    grpc_completion_queue_destroy(server->queue);
    grpc_shutdown_blocking();
    free(server);
}

static void register_methods(GrpcServer *server) {
    for (size_t i = 0; i <= method_count; i++) {
        Door *door = &server->doors[i];
        grpc_call_details_init(&door->details);
        grpc_metadata_array_init(&door->metadata);
        if (i == method_count)
            return;
        door->method = &methods[i];
        door->registration = grpc_server_register_method(
            server->server, methods[i].path, NULL,
            methods[i].request ? GRPC_SRM_PAYLOAD_READ_INITIAL_BYTE_BUFFER : GRPC_SRM_PAYLOAD_NONE,
            0);
    }
}

GrpcServer *rpc_server_start(Service *service, const TransportOptions *options, Error *error) {
    GrpcServer *server = calloc(1, sizeof *server + (method_count + 1) * sizeof(Door));
    if (!server) {
        (void)FAIL_HOST_MEMORY(error);
        return NULL;
    }
    // gRPC allocates for each message, and fresh pages for each would halve a stream's speed.
    mallopt(M_MMAP_THRESHOLD, 8 * RPC_CHUNK_BYTES);
    mallopt(M_TRIM_THRESHOLD, 32 * RPC_CHUNK_BYTES);
    grpc_init();
    *server = (GrpcServer){service,
                           options,
                           create_server(options),
                           grpc_completion_queue_create_for_next(NULL),
                           PTHREAD_MUTEX_INITIALIZER,
                           PTHREAD_COND_INITIALIZER,
                           .holds = method_count + 2};
    grpc_server_register_completion_queue(server->server, server->queue, NULL);
    register_methods(server);
    Listener listener;
    pthread_mutex_lock(&server->mutex);
    const bool ok = listen_on(server->server, options->grpc_address, &listener, error) &&
                    (add_thread(server) || FAIL(error, ERROR_UNAVAILABLE, "cannot start a thread"));
    pthread_mutex_unlock(&server->mutex);
    if (!ok) {
        grpc_completion_queue_shutdown(server->queue);
        destroy(server);
        return NULL;
    }
    grpc_server_start(server->server);
    for (size_t i = 0; i <= method_count; i++)
        open_door(server, &server->doors[i]);
    listener_announce(&listener, "grpc");
    return server;
}

void rpc_server_stop(GrpcServer *server) {
    grpc_server_shutdown_and_notify(server->server, server->queue, &server->shutdown);
    pthread_mutex_lock(&server->mutex);
    for (const int64_t end = clock_now() + GRACE_TIME; server->holds > 0 && clock_now() < end;)
        clock_wait(&server->changed, &server->mutex, end);
    pthread_mutex_unlock(&server->mutex);
    grpc_server_cancel_all_calls(server->server);

    pthread_mutex_lock(&server->mutex);
    while (server->holds > 0)
        pthread_cond_wait(&server->changed, &server->mutex);
    grpc_completion_queue_shutdown(server->queue);
    while (server->polling > 0)
        pthread_cond_wait(&server->changed, &server->mutex);
    pthread_mutex_unlock(&server->mutex);
    destroy(server);
}
