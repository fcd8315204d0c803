#include "server/http/origin.h"

#include "server/listener.h"

#include <arpa/inet.h>
#include <strings.h>
#include <unistd.h>

static bool same_name(Span a, Span b) {
    return a.length == b.length && strncasecmp(a.data, b.data, a.length) == 0;
}

// `list` may be NULL. An origin may have been copied with the slash of its address.
static bool is_listed(const char *list, Span name) {
    for (Span rest = span_of(list ? list : ""); rest.length > 0;) {
        Span allowed = span_split(&rest, ',');
        allowed.length -= allowed.length > 0 && allowed.data[allowed.length - 1] == '/';
        if (span_is(allowed, "*") || same_name(allowed, name))
            return true;
    }
    return false;
}

bool origin_is_allowed(const Exchange *exchange) {
    const char *list = exchange->options->allowed_origins;
    const Span origin = list ? exchange_header(exchange, "Origin") : (Span){0};
    return origin.length > 0 && is_listed(list, origin);
}

// A page can point a name of its own at this machine, but it cannot make a browser send another's.
static bool is_own_host(const TransportOptions *options, Span host) {
    char text[256] = "";
    struct in6_addr address;
    memcpy(text, host.data, MIN(host.length, sizeof text - 1));
    if (inet_pton(AF_INET, text, &address) == 1 || inet_pton(AF_INET6, text, &address) == 1 ||
        same_name(host, span_of("localhost")) || is_listed(options->allowed_hosts, host))
        return true;
    Span listening, port;
    address_split(span_of(options->http_address), &listening, &port);
    return same_name(host, listening) ||
           (gethostname(text, sizeof text - 1) == 0 && same_name(host, span_of(text)));
}

bool origin_check(Exchange *exchange) {
    Error *error = &exchange->context.error;
    const Span authority = exchange_header(exchange, "Host"),
               origin = exchange_header(exchange, "Origin");
    Span host, port;
    address_split(authority, &host, &port);
    // Such a page has no token.
    if (!exchange->options->has_tokens && authority.length > 0 &&
        !is_own_host(exchange->options, host))
        return FAIL(
            error, ERROR_FORBIDDEN,
            "the Host '%.*s' is not a name of this server; if it should be, start arrayd with "
            "--allow-host",
            SPAN_PRINT(host));
    if (origin_is_allowed(exchange))
        return true;
    const size_t scheme = span_starts_with(origin, "http://")    ? 7
                          : span_starts_with(origin, "https://") ? 8
                                                                 : 0;
    if (origin.length > 0 && (scheme == 0 || !same_name(span_after(origin, scheme), authority)))
        return FAIL(error, ERROR_FORBIDDEN,
                    "requests from web pages of the Origin '%.*s' are refused; to let them in, "
                    "start arrayd with --allow-origin",
                    SPAN_PRINT(origin));
    // An image or a link in a page sends no Origin. A link may open the console, which takes
    // nothing from its address.
    return (exchange->ticket.action == ACTION_STATIC &&
            span_is(exchange_header(exchange, "Sec-Fetch-Dest"), "document")) ||
           !span_among(exchange_header(exchange, "Sec-Fetch-Site"), "cross-site same-site") ||
           FAIL(error, ERROR_FORBIDDEN, "requests from other sites' web pages are refused");
}
