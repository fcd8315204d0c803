// Posts one request over and over on keep-alive connections, and prints the round trips as JSON.
//   load PORT PATH BODY CONNECTIONS SECONDS sleep|poll
// A client that polls keeps its core awake while it waits, as CUDA's own waits do.
#include "base/clock.h"
#include "base/numbers.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_SAMPLES = 1 << 18, WARM_UP = 5 };

typedef struct {
    pthread_t thread;
    uint16_t port;
    Span request;
    int64_t duration, elapsed;
    int64_t *samples;
    size_t count;
    bool polls, failed;
} Client;

// True once a whole reply with status 200 has come.
static bool exchange(int socket, const Client *client) {
    const Span request = client->request;
    char reply[16384];
    if (write(socket, request.data, request.length) != (ssize_t)request.length)
        return false;
    for (size_t length = 0;;) {
        const ssize_t count = recv(socket, reply + length, sizeof reply - 1 - length,
                                   client->polls ? MSG_DONTWAIT : 0);
        if (count < 0 && errno == EAGAIN)
            continue;
        if (count <= 0)
            return false;
        reply[length += (size_t)count] = '\0';
        const char *end = strstr(reply, "\r\n\r\n"), *field = strstr(reply, "Content-Length:");
        if (end && field && end + 4 + strtol(field + 15, NULL, 10) <= reply + length)
            return strncmp(reply, "HTTP/1.1 200", 12) == 0;
    }
}

static void *run(void *argument) {
    Client *client = argument;
    const int connection = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
    const struct sockaddr_in address = {AF_INET, htons(client->port), {htonl(INADDR_LOOPBACK)}};
    bool ok = connect(connection, (const struct sockaddr *)&address, sizeof address) == 0 &&
              setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) == 0;
    for (int i = 0; ok && i < WARM_UP; i++)
        ok = exchange(connection, client);
    const int64_t began = clock_now();
    while (ok && client->elapsed < client->duration && client->count < MAX_SAMPLES) {
        ok = exchange(connection, client);
        const int64_t elapsed = clock_now() - began;
        client->samples[client->count++] = elapsed - client->elapsed;
        client->elapsed = elapsed;
    }
    client->failed = !ok;
    close(connection);
    return NULL;
}

static int compare(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static bool measure(Client *clients, size_t count, int64_t *samples) {
    size_t started = 0, total = 0;
    int64_t longest = 1;
    while (started < count &&
           pthread_create(&clients[started].thread, NULL, run, &clients[started]) == 0)
        started++;
    bool ok = started == count;
    for (Client *client = clients; client < clients + started; client++) {
        pthread_join(client->thread, NULL);
        memmove(samples + total, client->samples, client->count * sizeof *samples);
        total += client->count;
        longest = MAX(longest, client->elapsed);
        ok &= !client->failed;
    }
    if (!ok || total == 0)
        return false;
    qsort(samples, total, sizeof *samples, compare);
    const int64_t median = samples[total / 2], slow = samples[total * 99 / 100];
    printf("{\"median_ms\": %.5f, \"p99_ms\": %.5f, \"per_second\": %.0f}\n",
           (double)median / MILLISECOND, (double)slow / MILLISECOND,
           (double)total / (double)longest * SECOND);
    return true;
}

int main(int argument_count, char **arguments) {
    const size_t count = argument_count == 7 ? strtoul(arguments[4], NULL, 10) : 0;
    if (count == 0) {
        fputs("usage: load PORT PATH BODY CONNECTIONS SECONDS sleep|poll\n", stderr);
        return 2;
    }
    Text request = {0};
    text_format(&request, "POST %s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %zu\r\n\r\n%s",
                arguments[2], strlen(arguments[3]), arguments[3]);
    Client *clients = calloc(count, sizeof *clients);
    int64_t *samples = calloc(count * MAX_SAMPLES, sizeof *samples);
    for (size_t i = 0; clients && samples && i < count; i++)
        clients[i] = (Client){.port = (uint16_t)strtoul(arguments[1], NULL, 10),
                              .request = text_span(&request),
                              .polls = strcmp(arguments[6], "poll") == 0,
                              .duration = (int64_t)(strtod(arguments[5], NULL) * SECOND),
                              .samples = samples + i * MAX_SAMPLES};
    const bool ok = clients && samples && measure(clients, count, samples);
    if (!ok)
        fputs("load: a request failed\n", stderr);
    free(samples);
    free(clients);
    text_free(&request);
    return !ok;
}
