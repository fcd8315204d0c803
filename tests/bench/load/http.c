#include "base/numbers.h"
#include "base/text.h"
#include "client.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    const Job *job;
    int socket;
    Text request;
    char piece[CLIENT_PIECE_BYTES], buffer[CLIENT_PIECE_BYTES];
} Connection;

static void close_connection(void *argument) {
    Connection *connection = argument;
    close(connection->socket);
    text_free(&connection->request);
    free(connection);
}

static void *open_connection(const Job *job) {
    Connection *connection = malloc(sizeof *connection);
    if (!connection)
        return NULL;
    connection->job = job;
    connection->socket = socket(AF_INET, SOCK_STREAM, 0);
    connection->request = (Text){0};
    memset(connection->piece, 1, sizeof connection->piece);
    text_format(&connection->request, "%s HTTP/1.1\r\nHost: 127.0.0.1\r\n", job->target);
    if (job->authorization)
        text_format(&connection->request, "Authorization: %s\r\n", job->authorization);
    text_format(&connection->request, "Content-Length: %zu\r\n\r\n%s",
                strlen(job->body) + job->pieces * CLIENT_PIECE_BYTES, job->body);
    const struct sockaddr_in address = {AF_INET, htons(job->port), {htonl(INADDR_LOOPBACK)}};
    if (connect(connection->socket, (const struct sockaddr *)&address, sizeof address) == 0 &&
        setsockopt(connection->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0)
        return connection;
    close_connection(connection);
    return NULL;
}

static bool send_all(const Connection *connection, Span bytes) {
    return send(connection->socket, bytes.data, bytes.length, MSG_NOSIGNAL) ==
           (ssize_t)bytes.length;
}

// The count of bytes put at `offset` of the buffer, or 0.
static size_t receive(Connection *connection, size_t offset) {
    ssize_t count;
    do {
        count =
            recv(connection->socket, connection->buffer + offset,
                 sizeof connection->buffer - 1 - offset, connection->job->polls ? MSG_DONTWAIT : 0);
    } while (count < 0 && errno == EAGAIN);
    return (size_t)MAX(count, 0);
}

static bool exchange(void *argument, size_t *received) {
    Connection *connection = argument;
    char *reply = connection->buffer;
    bool ok = send_all(connection, text_span(&connection->request));
    for (size_t i = 0; ok && i < connection->job->pieces; i++)
        ok = send_all(connection, (Span){connection->piece, CLIENT_PIECE_BYTES});
    const char *end = NULL;
    size_t length = 0, count;
    while (ok && !end && (count = receive(connection, length)) > 0) {
        reply[length += count] = '\0';
        end = strstr(reply, "\r\n\r\n");
    }
    const char *field = end ? strstr(reply, "Content-Length:") : NULL;
    if (!field || strncmp(reply, "HTTP/1.1 200", 12) != 0)
        return false;
    const size_t body = strtoul(field + 15, NULL, 10), whole = (size_t)(end + 4 - reply) + body;
    while (length < whole && (count = receive(connection, 0)) > 0)
        length += count;
    *received += body;
    return length == whole;
}

const Protocol http_protocol = {open_connection, exchange, close_connection};
