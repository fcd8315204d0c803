#include "server/http/exchange.h"

#include "server/listener.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

Span exchange_header(const Exchange *exchange, const char *name) {
    const char *value = MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
    return span_of(value ? value : "");
}

Span exchange_parameter(const Exchange *exchange, const char *name) {
    for (size_t i = 0; i < exchange->query_count; i++)
        if (span_is(exchange->query[i].name, name))
            return exchange->query[i].value;
    return (Span){0};
}

typedef struct {
    Exchange *exchange;
    const char *known;
} QueryReader;

static bool add_parameter(Exchange *exchange, const char *known, Parameter parameter) {
    Context *context = &exchange->context;
    if (!span_among(parameter.name, known)) {
        Suggestion nearest = {.wanted = parameter.name};
        for (Span rest = span_of(known); rest.length > 0;)
            suggestion_offer(&nearest, span_split(&rest, ' '));
        return FAIL(&context->error, ERROR_VALUE,
                    "the query parameter '%.*s' is unknown; this route takes: %s%s",
                    SPAN_PRINT(parameter.name), known[0] ? known : "none", nearest.text);
    }
    if (exchange_parameter(exchange, parameter.name.data).data)
        return FAIL(&context->error, ERROR_VALUE, "the query parameter '%s' is given twice",
                    parameter.name.data);
    exchange->query =
        context_grow(context, exchange->query, exchange->query_count, sizeof parameter);
    if (exchange->query)
        exchange->query[exchange->query_count++] = parameter;
    return exchange->query != NULL;
}

static enum MHD_Result take_parameter(void *argument, enum MHD_ValueKind kind, const char *name,
                                      size_t name_length, const char *value, size_t value_length) {
    (void)kind;
    const QueryReader *reader = argument;
    const Parameter parameter = {{name, name_length}, {value ? value : "", value_length}};
    return name_length == 0 || add_parameter(reader->exchange, reader->known, parameter) ? MHD_YES
                                                                                         : MHD_NO;
}

bool exchange_read_query(Exchange *exchange, const char *known) {
    QueryReader reader = {exchange, known};
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                &reader);
    return !context_failed(&exchange->context);
}

static bool same_name(Span a, Span b) {
    return a.length == b.length && strncasecmp(a.data, b.data, a.length) == 0;
}

// A page can point a name of its own at this machine, but it cannot make a browser send another's.
static bool is_own_host(const TransportOptions *options, Span host) {
    char text[256] = "";
    struct in6_addr address;
    snprintf(text, sizeof text, "%.*s", SPAN_PRINT(host));
    if (inet_pton(AF_INET, text, &address) == 1 || inet_pton(AF_INET6, text, &address) == 1 ||
        same_name(host, span_of("localhost")))
        return true;
    for (Span rest = span_of(options->allowed_hosts ? options->allowed_hosts : "");
         rest.length > 0;) {
        const Span allowed = span_split(&rest, ',');
        if (span_is(allowed, "*") || same_name(allowed, host))
            return true;
    }
    Span listening, port;
    address_split(span_of(options->http_address), &listening, &port);
    return same_name(host, listening) ||
           (gethostname(text, sizeof text - 1) == 0 && same_name(host, span_of(text)));
}

bool exchange_check_origin(Exchange *exchange) {
    Error *error = &exchange->context.error;
    const Span authority = exchange_header(exchange, "Host"),
               origin = exchange_header(exchange, "Origin");
    Span host, port;
    address_split(authority, &host, &port);
    if (authority.length > 0 && !is_own_host(exchange->options, host))
        return FAIL(
            error, ERROR_FORBIDDEN,
            "the Host '%.*s' is not a name of this server; if it should be, start arrayd with "
            "--allow-host",
            SPAN_PRINT(host));
    const size_t scheme = span_starts_with(origin, "http://")    ? 7
                          : span_starts_with(origin, "https://") ? 8
                                                                 : 0;
    if (origin.length > 0 && (scheme == 0 || !same_name(span_after(origin, scheme), authority)))
        return FAIL(error, ERROR_FORBIDDEN,
                    "requests from web pages of the Origin '%.*s' are refused", SPAN_PRINT(origin));
    // An image or a link in a page sends no Origin.
    return !span_among(exchange_header(exchange, "Sec-Fetch-Site"), "cross-site same-site") ||
           FAIL(error, ERROR_FORBIDDEN, "requests from other sites' web pages are refused");
}
