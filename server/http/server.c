#include "server/http/server.h"
#include "format/compression.h"

#include "backend/device.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/thread.h"
#include "server/http/response.h"
#include "server/http/routes.h"
#include "server/listener.h"

#include <microhttpd.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    // libmicrohttpd clears this much for every request, so more of it slows small ones.
    CONNECTION_MEMORY = 128 * 1024,
    LINGER_PAUSE_MS = 1000,
};

#define LINGER_TIME (10 * SECOND)
#define EXPECTING_TIME (200 * MICROSECOND)
// On the Unix socket of a GPU's server, whose client runs Python between two requests.
#define LOCAL_EXPECTING_TIME (2 * MILLISECOND)

struct HttpServer {
    Service *service;
    const TransportOptions *options;
    struct MHD_Daemon *daemon, *local_daemon; // either may be NULL
    Peers peers;
    atomic_int busy; // threads that serve a request or expect one
};

// A connection's context is its Peer.
static void note_connection(void *argument, struct MHD_Connection *connection, void **peer,
                            enum MHD_ConnectionNotificationCode event) {
    HttpServer *server = argument;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *peer = peers_join(
            &server->peers,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    else if (*peer)
        peers_leave(&server->peers, *peer);
}

// Called with each request's path and query, before they are decoded.
static void *note_target(void *argument, const char *target, struct MHD_Connection *connection) {
    (void)argument;
    Peer *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (peer)
        peer->target = head_note_target(target);
    return NULL;
}

static bool is_stranger(const Exchange *exchange) {
    return exchange->context.caller.role == ROLE_NONE;
}

static size_t most_body_bytes(const Exchange *exchange) {
    return is_stranger(exchange) ? TRANSPORT_STRANGER_BYTES : exchange->options->max_body;
}

static bool refuse_body(Exchange *exchange) {
    if (is_stranger(exchange))
        return FAIL(&exchange->context.error, ERROR_TOO_LARGE,
                    "without a token, a body may have %d bytes", TRANSPORT_STRANGER_BYTES);
    return FAIL(
        &exchange->context.error, ERROR_TOO_LARGE,
        "the body has more than the limit of %s; upload large arrays with PUT /v1/arrays/NAME",
        bytes_text(exchange->options->max_body).text);
}

// A caller with a token keeps the connection even if this request is refused.
static bool admit(HttpServer *server, Exchange *exchange, const char *method, const char *path) {
    const bool may_ask = routes_admit(exchange, method, path);
    if (is_stranger(exchange) || peers_admit(&server->peers, exchange->peer) ||
        routes_is_probe(path))
        return may_ask;
    return FAIL(&exchange->context.error, ERROR_BUSY,
                "the server has its limit of %d connections; try again shortly",
                exchange->options->max_connections);
}

static bool begin(HttpServer *server, Exchange *exchange, const char *method, const char *path) {
    exchange->is_head = strcmp(method, "HEAD") == 0;
    Integer length = 0;
    integer_parse(exchange_header(exchange, "Content-Length"), &length);
    const bool chunked = exchange_header(exchange, "Transfer-Encoding").length > 0;
    exchange->content_length = chunked ? -1 : (int64_t)MAX(0, MIN(length, INT64_MAX));
    if (context_failed(&exchange->context) || !admit(server, exchange, method, path))
        return false;
    if (!compression_parse(exchange_header(exchange, "Content-Encoding"), &exchange->compression,
                           &exchange->context.error))
        return false;
    if (!routes_begin(exchange))
        return false;
    if (exchange->compression && !exchange->upload)
        return FAIL(&exchange->context.error, ERROR_VALUE,
                    "only the upload of an array may have a Content-Encoding; send this body "
                    "unpacked");
    if (exchange->upload || exchange->content_length < 0)
        return true;
    const size_t bytes = (size_t)exchange->content_length;
    return bytes <= most_body_bytes(exchange)
               ? host_share_check(exchange->context.host.share, bytes, &exchange->context.error)
               : refuse_body(exchange);
}

// An early reply closes the connection, which only a long body is worth.
static bool has_long_body(const Exchange *exchange) {
    return exchange->content_length < 0 || exchange->content_length > CONNECTION_MEMORY;
}

// Nothing is read from a client that may not ask.
static bool is_refused_at_once(const Exchange *exchange) {
    const ErrorKind kind = exchange->context.error.kind;
    return has_long_body(exchange) || kind == ERROR_BUSY ||
           exchange_header(exchange, "Expect").length > 0 ||
           (exchange->content_length > 0 &&
            (kind == ERROR_UNAUTHENTICATED || kind == ERROR_FORBIDDEN));
}

static Exchange *open_exchange(HttpServer *server, struct MHD_Connection *connection,
                               const char *version) {
    Peer *peer =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    Exchange *exchange = peer ? malloc(sizeof *exchange) : NULL;
    if (!exchange)
        return NULL;
    *exchange = (Exchange){server->service,
                           server->options,
                           connection,
                           peer,
                           .body.payer = &exchange->context,
                           .reply = {&exchange->context, {.payer = &exchange->context}},
                           .status = MHD_HTTP_OK,
                           .media_type = format_media_type(FORMAT_JSON)};
    atomic_fetch_add(&server->busy, 1);
    ticket_open(&exchange->ticket, server->service, &exchange->context, CHANNEL_HTTP,
                exchange_header(exchange, "X-Request-Id"));
    exchange->context.cancel = &peer->is_gone;
    peer->takes_interim =
        !server->options->tls_certificate && strcmp(version, MHD_HTTP_VERSION_1_1) == 0;
    peer_enter(peer, PHASE_RECEIVING, 0);
    return exchange;
}

static enum MHD_Result take_body(Exchange *exchange, Span bytes) {
    if (context_failed(&exchange->context))
        return MHD_YES;
    if (exchange->upload)
        upload_feed(exchange->upload, bytes);
    else if (exchange->body.length + bytes.length > most_body_bytes(exchange))
        refuse_body(exchange);
    else
        text_append(&exchange->body, bytes.data, bytes.length);
    if (exchange->body.failed)
        (void)FAIL_HOST_MEMORY(&exchange->context.error);
    if (!context_failed(&exchange->context) || !has_long_body(exchange))
        return MHD_YES;
    exchange->unread = response_interrupt(exchange);
    return MHD_NO;
}

// Called once with the headers, then with each piece of the body, and then once more.
static enum MHD_Result handle(void *argument, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *size, void **state) {
    Exchange *exchange = *state;
    if (!exchange) {
        if (!(exchange = *state = open_exchange(argument, connection, version)))
            return MHD_NO;
        // Where a malformed request ends is in doubt, so its refusal closes the connection.
        const bool is_clear = head_check(connection, &exchange->peer->target, method, version,
                                         &exchange->absent_headers, &exchange->context.error);
        exchange->unread =
            !begin(argument, exchange, method, path) && (!is_clear || is_refused_at_once(exchange));
        return !exchange->unread || response_queue(exchange) ? MHD_YES : MHD_NO;
    }
    if (*size > 0) {
        const Span bytes = {data, *size};
        *size = 0;
        peer_enter(exchange->peer, PHASE_RECEIVING, bytes.length);
        return take_body(exchange, bytes);
    }
    peer_enter(exchange->peer, PHASE_WORKING, 0);
    if (!context_failed(&exchange->context))
        routes_finish(exchange);
    return response_queue(exchange) ? MHD_YES : MHD_NO;
}

// Closing a socket with unread data resets it, and a client that is still sending would lose the
// reply.
static void linger(struct pollfd peer) {
    char discarded[64 * 1024];
    shutdown(peer.fd, SHUT_WR);
    for (const int64_t end = clock_now() + LINGER_TIME;
         clock_now() < end && poll(&peer, 1, LINGER_PAUSE_MS) > 0 &&
         read(peer.fd, discarded, sizeof discarded) > 0;) {
    }
}

// A client that makes one call after another sends the next within microseconds, and waking a
// sleeping core for it costs as much as a small request. One thread of an otherwise idle server
// waits for it awake.
static void expect_request(HttpServer *server, const Peer *from) {
    struct pollfd peer = {from->socket, POLLIN, 0};
    const bool has_gpu = !device_is_cpu(server->service->scheduler.devices[0].device);
    for (const int64_t end =
             clock_now() + (from->is_local && has_gpu ? LOCAL_EXPECTING_TIME : EXPECTING_TIME);
         atomic_load(&server->busy) == 1 && poll(&peer, 1, 0) == 0 && clock_now() < end;)
        sched_yield();
}

static void complete(void *argument, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode ending) {
    HttpServer *server = argument;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    (void)connection;
    Peer *peer = exchange->peer;
    const struct pollfd socket = {peer->socket, POLLIN, 0};
    const bool lingers = exchange->unread && exchange->content_length != 0;
    if (ending != MHD_REQUEST_TERMINATED_COMPLETED_OK)
        error_set(&exchange->context.error, ERROR_CANCELLED,
                  "the connection ended before the reply");
    document_close(&exchange->reply);
    context_finish(&exchange->context);
    ticket_close(&exchange->ticket);
    text_free(&exchange->body);
    free(exchange);
    *state = NULL;
    expect_request(server, peer);
    atomic_fetch_sub(&server->busy, 1);
    if (lingers)
        linger(socket);
    peer_enter(peer, PHASE_WAITING, 0);
}

static struct MHD_Daemon *start_daemon(HttpServer *server, int socket, bool has_tls) {
    const TransportOptions *options = server->options;
    const unsigned connections =
        (unsigned)options->max_connections + TRANSPORT_SPARE_CONNECTIONS + PEERS_MOST_EVICTED;
    const struct MHD_OptionItem tls[] = {
        {has_tls ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, (void *)options->tls_key},
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)options->tls_certificate},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END},
    };
    // clang-format off
    return MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            (has_tls ? MHD_USE_TLS : 0),
        0, NULL, NULL, handle, server,
        MHD_OPTION_LISTEN_SOCKET, socket,
        MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)options->idle_seconds,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, server,
        MHD_OPTION_URI_LOG_CALLBACK, note_target, NULL,
        MHD_OPTION_NOTIFY_COMPLETED, complete, server,
        MHD_OPTION_ARRAY, tls,
        MHD_OPTION_END);
    // clang-format on
}

// Takes over both sockets, either of which may be -1.
static bool start_daemons(HttpServer *server, const Listener *listener, int local, Error *error) {
    const TransportOptions *options = server->options;
    if (local >= 0 && !(server->local_daemon = start_daemon(server, local, false))) {
        close(local);
        error_set(error, ERROR_UNAVAILABLE, "cannot start the HTTP server on %s",
                  options->socket_name);
    }
    if (listener->socket >= 0 &&
        !(server->daemon = start_daemon(server, listener->socket, options->tls_key != NULL))) {
        close(listener->socket);
        error_set(error, ERROR_UNAVAILABLE, "cannot start the HTTP server on %s%s",
                  listener->address, options->tls_key ? LISTENER_TLS_ADVICE : "");
    }
    return !error_failed(error);
}

bool http_start(Service *service, TransportOptions *options, HttpServer **started, Error *error) {
    Listener listener = {.socket = -1};
    int local = -1;
    if (strcmp(options->http_address, "off") != 0 &&
        !listener_open("http", options->http_address, options, &listener, error))
        return false;
    options->http_port = listener.port;
    const bool is_bound = listener_open_local(options, &local, error);
    if (listener.socket < 0 && local < 0)
        return is_bound;
    HttpServer *server = is_bound ? malloc(sizeof *server) : NULL;
    if (server)
        *server = (HttpServer){service, options};
    if (!server || !peers_open(&server->peers, options)) {
        free(server);
        close(listener.socket);
        close(local);
        listener_remove_local(options);
        return FAIL(error, ERROR_UNAVAILABLE, "cannot start the HTTP server");
    }
    *started = server;
    if (!start_daemons(server, &listener, local, error))
        return false;
    if (server->daemon)
        listener_announce(&listener, "http", options);
    if (server->local_daemon && strcmp(options->socket, "auto") != 0)
        log_write(LOG_INFO, "listening on unix:%s", options->socket_name);
    return true;
}

void http_stop(HttpServer *server) {
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    if (server->local_daemon)
        MHD_stop_daemon(server->local_daemon);
    listener_remove_local(server->options);
    peers_close(&server->peers);
    free(server);
}
