// The open connections. A thread looks at them ten times a second, to cancel the work of clients
// that have hung up and to close those that are too slow.
//
// A connection is admitted, and takes one of the limited places, only once a request on it has
// shown a token, or has come to a server without tokens. Until then it is a stranger's, which has
// little time and is closed when a new connection needs its room.
#ifndef ARRAYD_SERVER_HTTP_PEERS_H
#define ARRAYD_SERVER_HTTP_PEERS_H

#include "server/http/head.h"
#include "server/transport.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How many evicted connections may be waiting for their threads to end.
enum { PEERS_MOST_EVICTED = 256 };

typedef enum {
    PHASE_WAITING, // for all of a request's head
    PHASE_RECEIVING,
    PHASE_WORKING, // nothing of the reply has been written
    PHASE_SENDING,
} Phase;

typedef struct Peer {
    int socket;
    bool is_local;      // it is on the Unix socket
    bool is_admitted;   // only the connection's own thread sets it
    bool takes_interim; // the request may be sent a "100 Continue" in plain text
    atomic_bool is_gone;
    RawTarget target; // of the request under way

    // For peers.c.
    struct Peer *prev, *next;
    int64_t joined;
    bool is_evicted;
    pthread_mutex_t mutex; // guards the rest
    Phase phase;
    int64_t since, asked;
    size_t received;
} Peer;

typedef struct {
    int most;
    int64_t idle_time, stranger_time; // the second is 0 without tokens

    pthread_t watcher;
    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t stopping;
    bool is_stopping;
    int admitted_count, stranger_count, evicted_count; // the last are no longer among the second
    Peer *admitted, *strangers;                        // the oldest first
} Peers;

bool peers_open(Peers *peers, const TransportOptions *options);

// After all have left.
void peers_close(Peers *peers);

// NULL if there is no memory. It leaves before its socket is closed.
Peer *peers_join(Peers *peers, int socket);
void peers_leave(Peers *peers, Peer *peer);

// For a request that may take a place. Whether the connection has one.
bool peers_admit(Peers *peers, Peer *peer);

// `received` is how much of a body has come with this step.
void peer_enter(Peer *peer, Phase phase, size_t received);

#endif
