#include "server/http/peers.h"

#include "base/clock.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <utlist.h>

enum { LEAST_BODY_BYTES = 1024 }; // in each span of the idle time

#define WATCH_INTERVAL (100 * MILLISECOND)
#define ASKING_INTERVAL SECOND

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
    const bool has_overstayed =
        !peer->is_admitted && peers->stranger_time && now - peer->joined > peers->stranger_time;
    if (has_overstayed || (peer->phase <= PHASE_RECEIVING && time > peers->idle_time))
        shutdown(peer->socket, SHUT_RDWR);
    pthread_mutex_unlock(&peer->mutex);
}

static void *watch(void *argument) {
    Peers *peers = argument;
    pthread_mutex_lock(&peers->mutex);
    while (!peers->is_stopping) {
        const int64_t now = clock_now();
        for (Peer *peer = peers->admitted; peer; peer = peer->next)
            examine(peers, peer, now);
        for (Peer *peer = peers->strangers; peer; peer = peer->next)
            examine(peers, peer, now);
        clock_wait(&peers->stopping, &peers->mutex, now + WATCH_INTERVAL);
    }
    pthread_mutex_unlock(&peers->mutex);
    return NULL;
}

bool peers_open(Peers *peers, const TransportOptions *options) {
    *peers = (Peers){options->max_connections, options->idle_seconds * SECOND,
                     options->has_tokens ? TRANSPORT_STRANGER_SECONDS * SECOND : 0,
                     .mutex = PTHREAD_MUTEX_INITIALIZER, .stopping = PTHREAD_COND_INITIALIZER};
    return pthread_create(&peers->watcher, NULL, watch, peers) == 0;
}

void peers_close(Peers *peers) {
    pthread_mutex_lock(&peers->mutex);
    peers->is_stopping = true;
    pthread_cond_signal(&peers->stopping);
    pthread_mutex_unlock(&peers->mutex);
    pthread_join(peers->watcher, NULL);
}

static void evict_oldest(Peers *peers) {
    Peer *peer = peers->strangers;
    DL_DELETE(peers->strangers, peer);
    peers->stranger_count--;
    peers->evicted_count++;
    peer->is_evicted = true;
    shutdown(peer->socket, SHUT_RDWR);
}

Peer *peers_join(Peers *peers, int socket) {
    Peer *peer = malloc(sizeof *peer);
    if (!peer)
        return NULL;
    const int64_t now = clock_now();
    int domain = 0;
    getsockopt(socket, SOL_SOCKET, SO_DOMAIN, &domain, &(socklen_t){sizeof domain});
    *peer = (Peer){socket, domain == AF_UNIX, .joined = now, .mutex = PTHREAD_MUTEX_INITIALIZER,
                   .since = now};
    pthread_mutex_lock(&peers->mutex);
    if (peers->admitted_count + peers->stranger_count >= peers->most + TRANSPORT_SPARE_CONNECTIONS)
        evict_oldest(peers);
    DL_APPEND(peers->strangers, peer);
    peers->stranger_count++;
    const bool is_flooded = peers->evicted_count > PEERS_MOST_EVICTED / 4;
    pthread_mutex_unlock(&peers->mutex);
    // New connections wait in the kernel's queue while the threads of the evicted ones end.
    if (is_flooded)
        clock_sleep(MILLISECOND);
    return peer;
}

bool peers_admit(Peers *peers, Peer *peer) {
    if (peer->is_admitted)
        return true;
    pthread_mutex_lock(&peers->mutex);
    if (!peer->is_evicted && peers->admitted_count < peers->most) {
        DL_DELETE(peers->strangers, peer);
        DL_APPEND(peers->admitted, peer);
        peers->stranger_count--;
        peers->admitted_count++;
        peer->is_admitted = true;
    }
    pthread_mutex_unlock(&peers->mutex);
    return peer->is_admitted;
}

void peers_leave(Peers *peers, Peer *peer) {
    pthread_mutex_lock(&peers->mutex);
    if (peer->is_evicted) {
        peers->evicted_count--;
    } else if (peer->is_admitted) {
        DL_DELETE(peers->admitted, peer);
        peers->admitted_count--;
    } else {
        DL_DELETE(peers->strangers, peer);
        peers->stranger_count--;
    }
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
