// The open connections. A thread looks at them ten times a second, to cancel the work of clients
// that have hung up and to close those that are too slow.
#ifndef ARRAYD_SERVER_HTTP_PEERS_H
#define ARRAYD_SERVER_HTTP_PEERS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    PHASE_WAITING, // for all of a request's head
    PHASE_RECEIVING,
    PHASE_WORKING, // nothing of the reply has been written
    PHASE_SENDING,
} Phase;

typedef struct Peer {
    int socket;
    bool is_admitted;   // it is within the limit of connections
    bool takes_interim; // the request may be sent a "100 Continue" in plain text
    atomic_bool is_gone;

    // For peers.c.
    struct Peer *prev, *next;
    pthread_mutex_t mutex; // guards the rest
    Phase phase;
    int64_t since, asked;
    size_t received;
} Peer;

typedef struct {
    int most;
    int64_t idle_time;

    pthread_t watcher;
    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t stopping;
    bool is_stopping;
    int admitted;
    Peer *list;
} Peers;

bool peers_open(Peers *peers, int most, int idle_seconds);

// After all have left.
void peers_close(Peers *peers);

// NULL if there is no memory. It leaves before its socket is closed.
Peer *peers_join(Peers *peers, int socket);
void peers_leave(Peers *peers, Peer *peer);

// Whether the connection is within the limit, which it may have come to be since it joined.
bool peers_admit(Peers *peers, Peer *peer);

// `received` is how much of a body has come with this step.
void peer_enter(Peer *peer, Phase phase, size_t received);

#endif
