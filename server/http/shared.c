// While a handler runs, libmicrohttpd leaves the socket alone. Every signal is read before the
// handler returns, or else the connection ends.
#include "server/http/shared.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#define HEADER "Arrayd-Shared-Memory"

enum { SLOT_BYTES = 1 << 18, SLOTS = 4, RING_BYTES = SLOTS * SLOT_BYTES, POLL_MS = 100 };

bool shared_read_length(Exchange *exchange, int64_t *length) {
    Error *error = &exchange->context.error;
    const Span text = exchange_header(exchange, HEADER);
    *length = -1;
    if (text.length == 0)
        return true;
    Integer number;
    if (!integer_parse(text, &number) || number < 0 || number > INT64_MAX)
        return FAIL(error, ERROR_VALUE, HEADER ": %.*s is not a count of bytes", SPAN_PRINT(text));
    if (!exchange->peer->is_local || exchange->content_length != 0)
        return FAIL(error, ERROR_VALUE,
                    HEADER " is for a request without a body on the Unix socket");
    *length = (int64_t)number;
    return true;
}

static bool hang_up(Exchange *exchange) {
    shutdown(exchange->peer->socket, SHUT_RDWR);
    return FAIL(&exchange->context.error, ERROR_CANCELLED, "the connection ended before the reply");
}

static bool await(Exchange *exchange, short event) {
    struct pollfd socket = {exchange->peer->socket, event, 0};
    const int64_t end = clock_now() + exchange->options->idle_seconds * SECOND;
    while (poll(&socket, 1, POLL_MS) <= 0)
        if (context_interrupted(&exchange->context) || clock_now() > end)
            return false;
    return true;
}

// `file` goes along unless it is -1.
static bool send_signal(Exchange *exchange, int file) {
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof file)];
    } control = {
        {.cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&control.header), &file, sizeof file);
    const struct msghdr message = {.msg_iov = &(struct iovec){".", 1},
                                   .msg_iovlen = 1,
                                   .msg_control = file < 0 ? NULL : &control,
                                   .msg_controllen = file < 0 ? 0 : sizeof control};
    while (sendmsg(exchange->peer->socket, &message, MSG_NOSIGNAL | MSG_DONTWAIT) != 1)
        if (errno != EAGAIN || !await(exchange, POLLOUT))
            return hang_up(exchange);
    return true;
}

static bool receive_signal(Exchange *exchange) {
    char signal;
    ssize_t count;
    while ((count = recv(exchange->peer->socket, &signal, 1, MSG_DONTWAIT)) != 1)
        if (count == 0 || errno != EAGAIN || !await(exchange, POLLIN))
            return hang_up(exchange);
    return true;
}

static void unmap(void *ring) {
    munmap(ring, RING_BYTES);
}

// It is sealed, so that the client cannot take pages away from beneath the server.
static char *open_ring(Exchange *exchange) {
    Context *context = &exchange->context;
    if (!context_charge(context, RING_BYTES))
        return NULL;
    const int file = memfd_create("arrayd", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    char *ring =
        file >= 0 && ftruncate(file, RING_BYTES) == 0 &&
                fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0
            ? mmap(NULL, RING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file, 0)
            : MAP_FAILED;
    const bool ok = (ring != MAP_FAILED || FAIL_HOST_MEMORY(&context->error)) &&
                    context_defer(context, unmap, ring) && send_signal(exchange, file);
    if (file >= 0)
        close(file);
    return ok ? ring : NULL;
}

bool shared_receive(Exchange *exchange, int64_t length) {
    peer_enter(exchange->peer, PHASE_RECEIVING, 0);
    const char *ring = open_ring(exchange);
    for (int64_t done = 0; ring && done < length; done += SLOT_BYTES) {
        const Span slot = {ring + done % RING_BYTES, (size_t)MIN(length - done, SLOT_BYTES)};
        if (!receive_signal(exchange))
            return false;
        peer_enter(exchange->peer, PHASE_RECEIVING, slot.length);
        if (!context_failed(&exchange->context))
            upload_feed(exchange->upload, slot);
        if (!send_signal(exchange, -1))
            return false;
    }
    peer_enter(exchange->peer, PHASE_WORKING, 0);
    return !context_failed(&exchange->context);
}

bool shared_send(Exchange *exchange, int64_t length) {
    Context *context = &exchange->context;
    if (document_length(&exchange->reply) != length)
        return FAIL(&context->error, ERROR_VALUE,
                    HEADER ": the reply does not have %" PRId64 " bytes", length);
    peer_enter(exchange->peer, PHASE_SENDING, 0);
    char *ring = open_ring(exchange);
    int unread = 0;
    for (int64_t done = 0; ring && done < length; done += SLOT_BYTES, unread++) {
        size_t filled;
        if (unread == SLOTS)
            unread -= receive_signal(exchange);
        if (context_failed(context) ||
            !document_fill(&exchange->reply, ring + done % RING_BYTES, SLOT_BYTES, &filled) ||
            !send_signal(exchange, -1))
            return hang_up(exchange);
    }
    while (unread > 0 && receive_signal(exchange))
        unread--;
    document_close(&exchange->reply);
    exchange->reply = (Document){context};
    return !context_failed(context);
}
