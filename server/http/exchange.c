#include "server/http/exchange.h"

#include "server/http/head.h"

#include <microhttpd.h>
#include <strings.h>

static const char *find_header(const Exchange *exchange, const char *name) {
    return exchange->absent_headers & head_bit_of(span_of(name))
               ? NULL
               : MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

Span exchange_header(const Exchange *exchange, const char *name) {
    const char *value = find_header(exchange, name);
    return span_of(value ? value : "");
}

typedef struct {
    const char *name;
    size_t lines;
    Text joined;
} ListReader;

static enum MHD_Result take_line(void *argument, enum MHD_ValueKind kind, const char *name,
                                 const char *value) {
    (void)kind;
    ListReader *reader = argument;
    if (strcasecmp(name, reader->name) == 0) {
        text_add(&reader->joined, reader->lines++ > 0 ? ", " : "");
        text_add(&reader->joined, value);
    }
    return MHD_YES;
}

bool exchange_read_list(Exchange *exchange, const char *name, Span *list) {
    *list = (Span){0};
    if (!find_header(exchange, name))
        return true;
    ListReader reader = {name};
    MHD_get_connection_values(exchange->connection, MHD_HEADER_KIND, take_line, &reader);
    if (reader.joined.failed)
        (void)FAIL_HOST_MEMORY(&exchange->context.error);
    else
        *list = context_copy(&exchange->context, span_trim(text_span(&reader.joined)));
    text_free(&reader.joined);
    return !context_failed(&exchange->context);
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

bool exchange_read_count(Exchange *exchange, const char *name, int64_t *count) {
    const Span text = exchange_parameter(exchange, name);
    Integer number = 0;
    if (text.data && (!integer_parse(text, &number) || number < 0 || number > INT64_MAX))
        return FAIL(&exchange->context.error, ERROR_VALUE, "%s=%.*s is not a count", name,
                    SPAN_PRINT(text));
    *count = (int64_t)number;
    return true;
}
