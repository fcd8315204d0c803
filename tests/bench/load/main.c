// Repeats one request on connections that stay open, and prints the round trips as JSON.
// LOAD_AUTHORIZATION is a value for that header.
#include "base/clock.h"
#include "base/numbers.h"
#include "client.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SAMPLES = 1 << 18 };

typedef struct {
    const Protocol *protocol;
    Job job;
    int64_t duration;
    pthread_barrier_t warm;
} Load;

typedef struct {
    Load *load;
    pthread_t thread;
    int64_t elapsed, *samples;
    size_t count, received;
    bool failed;
} Client;

static void *run(void *argument) {
    Client *client = argument;
    Load *load = client->load;
    void *connection = load->protocol->open(&load->job);
    bool ok = connection && load->protocol->exchange(connection, &(size_t){0});
    pthread_barrier_wait(&load->warm);
    const int64_t began = clock_now();
    while (ok && client->elapsed < load->duration && client->count < MAX_SAMPLES) {
        ok = load->protocol->exchange(connection, &client->received);
        const int64_t elapsed = clock_now() - began;
        client->samples[client->count++] = elapsed - client->elapsed;
        client->elapsed = elapsed;
    }
    client->failed = !ok;
    if (connection)
        load->protocol->close(connection);
    return NULL;
}

static int compare(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

static bool measure(Load *load, Client *clients, size_t count, int64_t *samples) {
    pthread_barrier_init(&load->warm, NULL, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        clients[i] = (Client){load, .samples = samples + i * MAX_SAMPLES};
        if (pthread_create(&clients[i].thread, NULL, run, &clients[i]) != 0)
            abort();
    }
    size_t total = 0, bytes = 0;
    int64_t longest = 1;
    bool ok = true;
    for (Client *client = clients; client < clients + count; client++) {
        pthread_join(client->thread, NULL);
        memmove(samples + total, client->samples, client->count * sizeof *samples);
        total += client->count;
        bytes += client->received + client->count * load->job.pieces * CLIENT_PIECE_BYTES;
        longest = MAX(longest, client->elapsed);
        ok &= !client->failed;
    }
    if (!ok || total == 0)
        return false;
    qsort(samples, total, sizeof *samples, compare);
    const int64_t median = samples[total / 2], slow = samples[total * 99 / 100];
    printf(
        "{\"median_ms\": %.5f, \"p99_ms\": %.5f, \"per_second\": %.0f, \"gb_per_second\": %.3f}\n",
        (double)median / MILLISECOND, (double)slow / MILLISECOND,
        (double)total / (double)longest * SECOND, (double)bytes / (double)longest);
    return true;
}

int main(int argument_count, char **arguments) {
    const size_t count = argument_count == 8 ? strtoul(arguments[3], NULL, 10) : 0;
    if (count == 0 || !span_among(span_of(arguments[1]), "http polling grpc")) {
        fputs("usage: load http|polling|grpc PORT CONNECTIONS SECONDS TARGET BODY MEBIBYTES\n",
              stderr);
        return 2;
    }
    Load load = {strcmp(arguments[1], "grpc") == 0 ? &grpc_protocol : &http_protocol,
                 {(uint16_t)strtoul(arguments[2], NULL, 10), arguments[5], arguments[6],
                  strtoul(arguments[7], NULL, 10), strcmp(arguments[1], "polling") == 0,
                  getenv("LOAD_AUTHORIZATION")},
                 (int64_t)(strtod(arguments[4], NULL) * SECOND)};
    // Otherwise gRPC takes fresh pages for each message, and this client is what is measured.
    mallopt(M_MMAP_THRESHOLD, 16 * CLIENT_PIECE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 256 * CLIENT_PIECE_BYTES);
    Client *clients = calloc(count, sizeof *clients);
    int64_t *samples = calloc(count * MAX_SAMPLES, sizeof *samples);
    const bool ok = clients && samples && measure(&load, clients, count, samples);
    if (!ok)
        fputs("load: a request failed\n", stderr);
    free(samples);
    free(clients);
    return !ok;
}
