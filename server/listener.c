#include "server/listener.h"

#include "base/log.h"
#include "base/numbers.h"
#include "base/seed.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

void address_split(Span address, Span *host, Span *port) {
    const bool bracketed = span_starts_with(address, "[");
    *port = span_after(address, bracketed);
    *host = span_split(port, bracketed ? ']' : ':');
    if (bracketed && span_starts_with(*port, ":"))
        *port = span_after(*port, 1);
}

static bool is_loopback(const struct addrinfo *address) {
    char host[64];
    return getnameinfo(address->ai_addr, address->ai_addrlen, host, sizeof host, NULL, 0,
                       NI_NUMERICHOST) == 0 &&
           (span_starts_with(span_of(host), "127.") || strcmp(host, "::1") == 0);
}

static bool bind_and_name(const struct addrinfo *address, Listener *listener) {
    struct sockaddr_storage bound;
    socklen_t length = sizeof bound;
    char host[64], port[8];
    const int yes = 1;
    if (setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(listener->socket, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener->socket, SOMAXCONN) != 0 ||
        getsockname(listener->socket, (struct sockaddr *)&bound, &length) != 0 ||
        getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(listener->address, sizeof listener->address,
             address->ai_family == AF_INET6 ? "[%s]:%s" : "%s:%s", host, port);
    listener->port = (int)strtol(port, NULL, 10);
    return true;
}

bool listener_open(const char *flag, const char *address, const TransportOptions *options,
                   Listener *listener, Error *error) {
    Span host, port;
    Integer number;
    address_split(span_of(address), &host, &port);
    if (host.length == 0 || !integer_parse(port, &number) || number < 0 || number > UINT16_MAX)
        return FAIL(error, ERROR_VALUE, "--%s: '%s' is not HOST:PORT, such as 127.0.0.1:7470", flag,
                    address);
    char name[256];
    snprintf(name, sizeof name, "%.*s", (int)host.length, host.data);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    const int status = getaddrinfo(span_is(host, "localhost") ? "127.0.0.1" : name,
                                   integer_text(number).text, &hints, &found);
    if (status != 0)
        return FAIL(error, ERROR_VALUE, "--%s: cannot resolve '%s': %s", flag, name,
                    gai_strerror(status));
    listener->is_loopback = is_loopback(found);
    if (!listener->is_loopback && !options->has_tokens && !options->is_insecure) {
        freeaddrinfo(found);
        return FAIL(error, ERROR_VALUE,
                    "--%s %s is beyond loopback, where anyone could read and delete every array; "
                    "give --tokens FILE, or --insecure to serve without",
                    flag, address);
    }
    listener->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const bool ok = listener->socket >= 0 && bind_and_name(found, listener);
    if (!ok) {
        error_set(error, ERROR_UNAVAILABLE,
                  "cannot listen on %s: %s; choose another address with --%s", address,
                  strerror(errno), flag);
        if (listener->socket >= 0)
            close(listener->socket);
    }
    freeaddrinfo(found);
    return ok;
}

// Whether the path is a socket that a server has left behind.
static bool is_stale(const struct sockaddr_un *address) {
    struct stat about;
    const int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    const bool is_refused =
        lstat(address->sun_path, &about) == 0 && S_ISSOCK(about.st_mode) &&
        connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
        errno == ECONNREFUSED;
    if (probe >= 0)
        close(probe);
    return is_refused;
}

bool listener_open_local(TransportOptions *options, int *bound, Error *error) {
    const bool is_auto = strcmp(options->socket, "auto") == 0;
    struct sockaddr_un address = {AF_UNIX};
    char *path = address.sun_path;
    uint64_t random;
    *bound = -1;
    if (strcmp(options->socket, "off") == 0 ||
        (is_auto && (!options->http_port || options->tls_key)))
        return true;
    // A random name cannot be taken beforehand by another program that waits for tokens.
    if (is_auto && !seed_pick(&random, error))
        return false;
    const int length = is_auto ? snprintf(path, sizeof address.sun_path, "@arrayd-%" PRIx64, random)
                               : snprintf(path, sizeof address.sun_path, "%s", options->socket);
    if (length < 1 || length >= (int)sizeof address.sun_path)
        return FAIL(error, ERROR_VALUE, "--socket: a path has 1 to %zu bytes",
                    sizeof address.sun_path - 1);
    const struct sockaddr_un named = address;
    if (path[0] == '@')
        path[0] = '\0';
    else if (is_stale(&address))
        unlink(path);
    const int made = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (made >= 0 &&
        bind(made, (struct sockaddr *)&address,
             (socklen_t)(offsetof(struct sockaddr_un, sun_path) + (size_t)length)) == 0 &&
        listen(made, SOMAXCONN) == 0) {
        memcpy(options->socket_name, named.sun_path, (size_t)length + 1);
        *bound = made;
        return true;
    }
    if (!is_auto) // clients do without that one
        error_set(error, ERROR_UNAVAILABLE,
                  "cannot listen on %s: %s; choose another path with --socket", named.sun_path,
                  strerror(errno));
    if (made >= 0)
        close(made);
    return is_auto;
}

void listener_remove_local(const TransportOptions *options) {
    if (options->socket_name[0] && options->socket_name[0] != '@')
        unlink(options->socket_name);
}

void listener_announce(const Listener *listener, const char *scheme,
                       const TransportOptions *options) {
    if (!listener->is_loopback && !options->has_tokens)
        log_write(LOG_WARNING, "anyone who can reach %s can read, change and delete every array",
                  listener->address);
    else if (!listener->is_loopback && !options->tls_key)
        log_write(LOG_WARNING, "tokens reach %s in plain text; see --tls-cert", listener->address);
    log_write(LOG_INFO, "listening on %s%s://%s", scheme, options->tls_key ? "s" : "",
              listener->address);
}
