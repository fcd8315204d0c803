#include "server/http/server.h"

#include "base/clock.h"
#include "base/log.h"
#include "server/http/reply.h"
#include "server/http/routes.h"
#include "server/listener.h"

#include <microhttpd.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    // libmicrohttpd clears this much for every request, so more of it slows small ones.
    CONNECTION_MEMORY = 128 * 1024,
    LARGEST_BLOCK = 1024 * 1024,   // of a streamed reply
    WHOLE_REPLY_BYTES = 16 * 1024, // of arrays; a reply with more is streamed
    SPARE_CONNECTIONS = 64,        // beyond the limit, so that a refusal can be answered
    REFUSED_IDLE_SECONDS = 2,
    LINGER_PAUSE_MS = 1000,
};

#define LINGER_TIME (10 * SECOND)
#define EXPECTING_TIME (200 * MICROSECOND)

struct HttpServer {
    Service *service;
    const TransportOptions *options;
    struct MHD_Daemon *daemon;
    atomic_int connections;
    atomic_int busy; // threads that serve a request or expect one
};

// A connection within the limit has the server as its context.
static void count_connection(void *argument, struct MHD_Connection *connection, void **admitted,
                             enum MHD_ConnectionNotificationCode event) {
    HttpServer *server = argument;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        atomic_fetch_sub(&server->connections, *admitted != NULL);
    } else if (atomic_fetch_add(&server->connections, 1) < server->options->max_connections) {
        *admitted = server;
    } else {
        atomic_fetch_sub(&server->connections, 1);
        MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                  (unsigned)REFUSED_IDLE_SECONDS);
    }
}

static ssize_t read_reply(void *argument, uint64_t position, char *out, size_t room) {
    (void)position;
    Exchange *exchange = argument;
    size_t filled;
    if (!document_fill(&exchange->reply, out, room, &filled)) {
        log_write(LOG_ERROR, "a reply was cut off: %s", exchange->context.error.message);
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    return filled ? (ssize_t)filled : MHD_CONTENT_READER_END_OF_STREAM;
}

// A small reply goes out in one write with its header. The request's buffer is reused for it.
static struct MHD_Response *create_response(Exchange *exchange) {
    Document *reply = &exchange->reply;
    const size_t data_bytes = document_array_bytes(reply);
    if (data_bytes > WHOLE_REPLY_BYTES) {
        const int64_t length = document_length(reply);
        return MHD_create_response_from_callback(length < 0 ? MHD_SIZE_UNKNOWN : (uint64_t)length,
                                                 MIN(4 * data_bytes, LARGEST_BLOCK), read_reply,
                                                 exchange, NULL);
    }
    Text *whole = &exchange->body;
    whole->length = 0;
    for (Span bytes = span_of("."); bytes.length > 0; text_append(whole, bytes.data, bytes.length))
        if (!document_read(reply, &bytes))
            return NULL;
    return whole->failed ? NULL
                         : MHD_create_response_from_buffer(whole->length, whole->data,
                                                           MHD_RESPMEM_PERSISTENT);
}

// Lets go of all that the request held first, so that its client finds the server as it was.
static void write_error(Exchange *exchange) {
    const Error *error = &exchange->context.error;
    if (error->kind == ERROR_INTERNAL)
        log_write(LOG_ERROR, "%s", error->message);
    document_close(&exchange->reply);
    context_finish(&exchange->context);
    text_free(&exchange->body);
    exchange->reply = (Document){&exchange->context};
    exchange->reply_format = FORMAT_JSON;
    reply_error(&exchange->reply, error);
}

static enum MHD_Result respond(Exchange *exchange) {
    const Error *error = &exchange->context.error;
    struct MHD_Response *response = error_failed(error) ? NULL : create_response(exchange);
    if (!response) {
        (void)FAIL_HOST_MEMORY(&exchange->context.error);
        write_error(exchange);
        if (!(response = create_response(exchange)))
            return MHD_NO;
    }
    MHD_add_response_header(response, "Content-Type", format_media_type(exchange->reply_format));
    // libmicrohttpd 0.9.75 would end the chunks of a body that it has not sent.
    if (exchange->is_head && document_length(&exchange->reply) < 0)
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    if (error->kind == ERROR_METHOD)
        MHD_add_response_header(response, "Allow", exchange->allow);
    if (error->kind == ERROR_BUSY)
        MHD_add_response_header(response, "Retry-After", "1");
    if (exchange->seed[0])
        MHD_add_response_header(response, "Arrayd-Seed", exchange->seed);
    const enum MHD_Result queued = MHD_queue_response(
        exchange->connection,
        error_failed(error) ? error_info(error->kind)->http_status : MHD_HTTP_OK, response);
    MHD_destroy_response(response);
    return queued;
}

static bool refuse_body(Exchange *exchange) {
    return FAIL(
        &exchange->context.error, ERROR_TOO_LARGE,
        "the body has more than the limit of %s; upload large arrays with PUT /v1/arrays/NAME",
        bytes_text(exchange->options->max_body).text);
}

static bool begin(Exchange *exchange, const char *method, const char *path) {
    const TransportOptions *options = exchange->options;
    exchange->is_head = strcmp(method, "HEAD") == 0;
    Integer length = 0;
    integer_parse(exchange_header(exchange, "Content-Length"), &length);
    const bool chunked = exchange_header(exchange, "Transfer-Encoding").length > 0;
    exchange->content_length = chunked ? -1 : (int64_t)MAX(0, MIN(length, INT64_MAX));
    if (!MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)
             ->socket_context)
        return FAIL(&exchange->context.error, ERROR_BUSY,
                    "the server has its limit of %d connections; try again shortly",
                    options->max_connections);
    const Span encoding = exchange_header(exchange, "Content-Encoding");
    if (encoding.length > 0 && !span_is(encoding, "identity"))
        return FAIL(&exchange->context.error, ERROR_VALUE,
                    "the Content-Encoding '%.*s' is not supported; send the body unpacked, or a "
                    "compressed .npz file",
                    SPAN_PRINT(encoding));
    if (!routes_begin(exchange, method, path))
        return false;
    return exchange->upload || exchange->content_length <= (int64_t)options->max_body ||
           refuse_body(exchange);
}

// An early reply closes the connection, which only a long body is worth.
static bool has_long_body(const Exchange *exchange) {
    return exchange->content_length < 0 || exchange->content_length > CONNECTION_MEMORY;
}

static int socket_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

// libmicrohttpd takes no reply in the middle of a body, and the rest may be many gigabytes. So this
// one is written to the socket, and the connection is then given up.
static enum MHD_Result interrupt_body(Exchange *exchange) {
    const unsigned status = error_info(exchange->context.error.kind)->http_status;
    write_error(exchange);
    const Span json = text_span(&exchange->reply.text);
    Text whole = {0};
    text_format(&whole,
                "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: application/json\r\n"
                "Content-Length: %zu\r\n\r\n%s",
                status, MHD_get_reason_phrase_for(status), json.length, json.data);
    exchange->unread =
        send(socket_of(exchange->connection), whole.data, whole.length, MSG_NOSIGNAL) > 0;
    text_free(&whole);
    return MHD_NO;
}

static enum MHD_Result take_body(Exchange *exchange, Span bytes) {
    if (context_failed(&exchange->context))
        return MHD_YES;
    if (exchange->upload)
        upload_feed(exchange->upload, bytes);
    else if (exchange->body.length + bytes.length > exchange->options->max_body)
        refuse_body(exchange);
    else
        text_append(&exchange->body, bytes.data, bytes.length);
    if (exchange->body.failed)
        (void)FAIL_HOST_MEMORY(&exchange->context.error);
    return context_failed(&exchange->context) && has_long_body(exchange) ? interrupt_body(exchange)
                                                                         : MHD_YES;
}

// Called once with the headers, then with each piece of the body, and then once more.
static enum MHD_Result handle(void *argument, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *data,
                              size_t *size, void **state) {
    (void)version;
    HttpServer *server = argument;
    Exchange *exchange = *state;
    if (!exchange) {
        if (!(exchange = *state = malloc(sizeof *exchange)))
            return MHD_NO;
        *exchange = (Exchange){server->service, server->options, connection,
                               .reply = {&exchange->context}, .reply_format = FORMAT_JSON};
        atomic_fetch_add(&server->busy, 1);
        service_begin_request(server->service, &exchange->context);
        exchange->unread = !begin(exchange, method, path) &&
                           (has_long_body(exchange) || exchange->context.error.kind == ERROR_BUSY ||
                            exchange_header(exchange, "Expect").length > 0);
        return exchange->unread ? respond(exchange) : MHD_YES;
    }
    if (*size > 0) {
        const Span bytes = {data, *size};
        *size = 0;
        return take_body(exchange, bytes);
    }
    if (!context_failed(&exchange->context))
        routes_finish(exchange);
    return respond(exchange);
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
static void expect_request(HttpServer *server, struct pollfd peer) {
    for (const int64_t end = clock_now() + EXPECTING_TIME;
         atomic_load(&server->busy) == 1 && poll(&peer, 1, 0) == 0 && clock_now() < end;)
        sched_yield();
}

static void complete(void *argument, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode ending) {
    HttpServer *server = argument;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    (void)ending;
    const bool lingers = exchange->unread && exchange->content_length != 0;
    document_close(&exchange->reply);
    context_finish(&exchange->context);
    text_free(&exchange->body);
    free(exchange);
    *state = NULL;
    const struct pollfd peer = {socket_of(connection), POLLIN, 0};
    expect_request(server, peer);
    atomic_fetch_sub(&server->busy, 1);
    if (lingers)
        linger(peer);
}

static void allow_open_files(rlim_t wanted) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = MIN(wanted, limit.rlim_max);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

HttpServer *http_start(Service *service, const TransportOptions *options, Error *error) {
    Listener listener;
    if (!listener_open("http", options->http_address, &listener, error))
        return NULL;
    const unsigned connections = (unsigned)options->max_connections + SPARE_CONNECTIONS;
    allow_open_files((rlim_t)connections + 1024);
    HttpServer *server = malloc(sizeof *server);
    if (server) {
        *server = (HttpServer){service, options, NULL, 0, 0};
        // clang-format off
        server->daemon = MHD_start_daemon(
            MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC,
            0, NULL, NULL, handle, server,
            MHD_OPTION_LISTEN_SOCKET, listener.socket,
            MHD_OPTION_CONNECTION_LIMIT, connections,
            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_MEMORY,
            MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)TRANSPORT_IDLE_SECONDS,
            MHD_OPTION_THREAD_STACK_SIZE, (size_t)TRANSPORT_STACK_BYTES,
            MHD_OPTION_NOTIFY_CONNECTION, count_connection, server,
            MHD_OPTION_NOTIFY_COMPLETED, complete, server,
            MHD_OPTION_END);
        // clang-format on
    }
    if (!server || !server->daemon) {
        close(listener.socket);
        free(server);
        error_set(error, ERROR_UNAVAILABLE, "cannot start the HTTP server on %s", listener.address);
        return NULL;
    }
    listener_announce(&listener, "http");
    return server;
}

void http_stop(HttpServer *server) {
    MHD_stop_daemon(server->daemon);
    free(server);
}
