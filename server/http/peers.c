#include "server/http/peers.h"

#include "base/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <utlist.h>

enum { LEAST_BODY_BYTES = 1024 }; // in each span of the idle time

#define WATCH_INTERVAL (100 * MILLISECOND)
#define ASKING_INTERVAL SECOND
#define REFUSED_IDLE_TIME (2 * SECOND) // of a connection beyond the limit

// The end of a client's stream may mean that it has gone, or only that it has no more to say. An
// interim reply tells them apart, since one that has gone resets the connection.
static bool has_hung_up(Peer *peer, int64_t now) {
    static const char interim[] = "HTTP/1.1 100 Continue\r\n\r\n";
    struct pollfd state = {peer->socket, POLLRDHUP, 0};
    if (poll(&state, 1, 0) <= 0)
        return false;
    if (state.revents != POLLRDHUP || !peer->takes_interim)
        return true;
    if (now < peer->asked + ASKING_INTERVAL)
        return false;
    peer->asked = now;
    return send(peer->socket, interim, sizeof interim - 1, MSG_NOSIGNAL | MSG_DONTWAIT) !=
           sizeof interim - 1;
}

static void examine(const Peers *peers, Peer *peer, int64_t now) {
    pthread_mutex_lock(&peer->mutex);
    const int64_t time = now - peer->since;
    if (peer->phase == PHASE_WORKING && time > WATCH_INTERVAL / 2 && has_hung_up(peer, now))
        atomic_store(&peer->is_gone, true);
    if (peer->phase <= PHASE_RECEIVING &&
        time > (peer->is_admitted ? peers->idle_time : REFUSED_IDLE_TIME))
        shutdown(peer->socket, SHUT_RDWR);
    pthread_mutex_unlock(&peer->mutex);
}

static void *watch(void *argument) {
    Peers *peers = argument;
    pthread_mutex_lock(&peers->mutex);
    while (!peers->is_stopping) {
        const int64_t now = clock_now();
        for (Peer *peer = peers->list; peer; peer = peer->next)
            examine(peers, peer, now);
        clock_wait(&peers->stopping, &peers->mutex, now + WATCH_INTERVAL);
    }
    pthread_mutex_unlock(&peers->mutex);
    return NULL;
}

bool peers_open(Peers *peers, int most, int idle_seconds) {
    *peers = (Peers){most, idle_seconds * SECOND, .mutex = PTHREAD_MUTEX_INITIALIZER,
                     .stopping = PTHREAD_COND_INITIALIZER};
    return pthread_create(&peers->watcher, NULL, watch, peers) == 0;
}

void peers_close(Peers *peers) {
    pthread_mutex_lock(&peers->mutex);
    peers->is_stopping = true;
    pthread_cond_signal(&peers->stopping);
    pthread_mutex_unlock(&peers->mutex);
    pthread_join(peers->watcher, NULL);
}

static void try_to_admit(Peers *peers, Peer *peer) {
    peer->is_admitted = peers->admitted < peers->most;
    peers->admitted += peer->is_admitted;
}

Peer *peers_join(Peers *peers, int socket) {
    Peer *peer = malloc(sizeof *peer);
    if (!peer)
        return NULL;
    *peer = (Peer){socket, .mutex = PTHREAD_MUTEX_INITIALIZER, .since = clock_now()};
    pthread_mutex_lock(&peers->mutex);
    try_to_admit(peers, peer);
    DL_APPEND(peers->list, peer);
    pthread_mutex_unlock(&peers->mutex);
    return peer;
}

bool peers_admit(Peers *peers, Peer *peer) {
    if (!peer->is_admitted) {
        pthread_mutex_lock(&peers->mutex);
        try_to_admit(peers, peer);
        pthread_mutex_unlock(&peers->mutex);
    }
    return peer->is_admitted;
}

void peers_leave(Peers *peers, Peer *peer) {
    pthread_mutex_lock(&peers->mutex);
    peers->admitted -= peer->is_admitted;
    DL_DELETE(peers->list, peer);
    pthread_mutex_unlock(&peers->mutex);
    free(peer);
}

void peer_enter(Peer *peer, Phase phase, size_t received) {
    pthread_mutex_lock(&peer->mutex);
    peer->received += received;
    if (phase != peer->phase || peer->received >= LEAST_BODY_BYTES) {
        peer->phase = phase;
        peer->since = clock_now();
        peer->received = 0;
    }
    pthread_mutex_unlock(&peer->mutex);
}
