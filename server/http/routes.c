#include "server/http/routes.h"

#include "server/about.h"
#include "server/http/reply.h"
#include "server/http/request.h"
#include "service/export.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Route {
    const char *method, *path; // a * in the path stands for one segment
    const char *parameters;    // of the query
    void (*finish)(Exchange *exchange);
    bool (*begin)(Exchange *exchange); // optional
} Route;

// Of one item of an Accept header.
static double read_quality(Span item) {
    while (item.length > 0) {
        const Span parameter = span_split(&item, ';');
        if (span_starts_with(parameter, "q="))
            return strtod(parameter.data + 2, NULL);
    }
    return 1;
}

// From ?format=, else the format that Accept likes best, else JSON.
static bool choose_reply_format(Exchange *exchange, Format *format) {
    const Span name = exchange_parameter(exchange, "format");
    if (name.data)
        return format_parse(name, format, &exchange->context.error);
    *format = FORMAT_UNKNOWN;
    const Span accept = exchange_header(exchange, "Accept");
    double best = 0;
    for (Span rest = accept; rest.length > 0;) {
        const Span item = span_split(&rest, ',');
        if (format_of_media_type(item) != FORMAT_UNKNOWN && read_quality(item) > best) {
            *format = format_of_media_type(item);
            best = read_quality(item);
        }
    }
    if (*format == FORMAT_UNKNOWN)
        *format = span_is(accept, format_media_type(FORMAT_RAW)) ? FORMAT_RAW : FORMAT_JSON;
    return true;
}

static void send_reply(Exchange *exchange, const RestRequest *request, const EvalReply *reply) {
    exchange->reply_format = request->format;
    if (reply->has_seed && request->format != FORMAT_JSON)
        snprintf(exchange->seed, sizeof exchange->seed, "%" PRIu64, reply->seed);
    reply_eval(&exchange->reply, request, reply);
}

// For a program and for one call.
static void post_work(Exchange *exchange) {
    Context *context = &exchange->context;
    RestRequest request = {.eval.function = exchange->capture};
    const Span body = text_span(&exchange->body);
    const bool is_json =
        format_of_media_type(exchange_header(exchange, "Content-Type")) == FORMAT_JSON;
    bool ok = choose_reply_format(exchange, &request.format) &&
              (exchange->capture.data ? request_read_call(context, body, &request)
                                      : request_read_program(context, body, is_json, &request));
    for (size_t i = 0; ok && i < exchange->query_count; i++)
        ok = span_is(exchange->query[i].name, "format") ||
             request_read_parameter(context, exchange->query[i].name, exchange->query[i].value,
                                    &request);
    EvalReply reply;
    if (ok && request_complete(context, &request) &&
        service_eval(exchange->service, context, &request.eval, &reply))
        send_reply(exchange, &request, &reply);
}

static void get_data(Exchange *exchange) {
    RestRequest request = {0};
    EvalReply reply;
    if (choose_reply_format(exchange, &request.format) &&
        export_download(exchange->service, &exchange->context, exchange->capture,
                        exchange_parameter(exchange, "index"), &reply))
        send_reply(exchange, &request, &reply);
}

// Takes 3,4 as well as (3, 4) and [3, 4].
static bool read_shape(Span text, ReadHints *hints, Error *error) {
    Span rest = span_trim(text);
    if (rest.length >= 2 && strchr("([", rest.data[0]) && strchr(")]", rest.data[rest.length - 1]))
        rest = span_trim((Span){rest.data + 1, rest.length - 2});
    for (hints->axes = 0; rest.length > 0; hints->axes++) {
        Integer extent;
        if (!integer_parse(span_split(&rest, ','), &extent) || extent < -1 || extent > INT64_MAX)
            return FAIL(error, ERROR_VALUE, "shape=%.*s is not a list of extents such as -1,768",
                        SPAN_PRINT(text));
        if (!shape_check_axes((size_t)hints->axes + 1, error))
            return false;
        hints->extents[hints->axes] = (int64_t)extent;
    }
    return true;
}

static bool begin_upload(Exchange *exchange) {
    Error *error = &exchange->context.error;
    const Span type = exchange_header(exchange, "Content-Type");
    UploadRequest request = {
        exchange->capture,
        exchange_parameter(exchange, "device"),
        format_of_media_type(type),
        {DTYPE_NONE, -1, .length = exchange->content_length,
         .from_form = span_starts_with(type, "application/x-www-form-urlencoded"),
         .key = exchange_parameter(exchange, "key"),
         .columns = exchange_parameter(exchange, "columns"),
         .header = exchange_parameter(exchange, "header"),
         .delimiter = exchange_parameter(exchange, "delimiter"),
         .decimal = exchange_parameter(exchange, "decimal"),
         .comment = exchange_parameter(exchange, "comment")}};
    const Span format = exchange_parameter(exchange, "format"),
               dtype = exchange_parameter(exchange, "dtype"),
               shape = exchange_parameter(exchange, "shape");
    if (span_starts_with(type, "multipart/"))
        return FAIL(error, ERROR_VALUE,
                    "send the file itself as the body, not a form: curl -T FILE");
    if ((format.data && !format_parse(format, &request.format, error)) ||
        (dtype.data && !dtype_parse(dtype, &request.hints.dtype, error)) ||
        (shape.data && !read_shape(shape, &request.hints, error)))
        return false;
    exchange->upload = upload_begin(exchange->service, &exchange->context, &request);
    return exchange->upload != NULL;
}

static void finish_upload(Exchange *exchange) {
    UploadReply reply;
    if (upload_finish(exchange->upload, &reply))
        reply_upload(&exchange->reply, &reply);
}

static void get_array(Exchange *exchange) {
    Stored stored;
    if (service_describe(exchange->service, &exchange->context, exchange->capture, &stored))
        reply_descriptor(&exchange->reply, &stored);
}

static void delete_array(Exchange *exchange) {
    Stored deleted;
    if (service_delete(exchange->service, &exchange->context, exchange->capture, &deleted))
        text_format(&exchange->reply.text, "{\"deleted\": \"%s\"}\n", deleted.id);
}

static void list_arrays(Exchange *exchange) {
    const Span size = exchange_parameter(exchange, "page_size");
    Integer page_size = 0;
    Page page;
    if (size.data && (!integer_parse(size, &page_size) || page_size < 0 || page_size > INT64_MAX))
        error_set(&exchange->context.error, ERROR_VALUE, "page_size=%.*s is not a count",
                  SPAN_PRINT(size));
    else if (service_list(exchange->service, &exchange->context,
                          exchange_parameter(exchange, "page_token"), (int64_t)page_size, &page))
        reply_page(&exchange->reply, &page);
}

static void get_info(Exchange *exchange) {
    reply_json(&exchange->reply, about_server(exchange->service, exchange->options));
}

static void get_devices(Exchange *exchange) {
    reply_json(&exchange->reply, about_devices(&exchange->service->scheduler));
}

static void get_ops(Exchange *exchange) {
    reply_json(&exchange->reply, about_ops());
}

static void get_description(Exchange *exchange) {
    extern const Span openapi_description;
    text_append(&exchange->reply.text, openapi_description.data, openapi_description.length);
}

static void get_health(Exchange *exchange) {
    text_add(&exchange->reply.text, "{\"status\": \"ok\"}\n");
}

static void get_readiness(Exchange *exchange) {
    if (service_check_ready(exchange->service, &exchange->context.error))
        get_health(exchange);
}

#define WORK_PARAMETERS "format store device seed stats timeout_ms encoding dry_run"
#define UPLOAD_PARAMETERS "format dtype shape device key columns header delimiter decimal comment"

static const Route routes[] = {
    {"POST", "/v1/eval", "expr " WORK_PARAMETERS, post_work},
    {"POST", "/v1/ops/*", WORK_PARAMETERS, post_work},
    {"GET", "/v1/arrays", "page_size page_token", list_arrays},
    {"POST", "/v1/arrays", UPLOAD_PARAMETERS, finish_upload, begin_upload},
    {"GET", "/v1/arrays/*", "", get_array},
    {"PUT", "/v1/arrays/*", UPLOAD_PARAMETERS, finish_upload, begin_upload},
    {"DELETE", "/v1/arrays/*", "", delete_array},
    {"GET", "/v1/arrays/*/data", "format index", get_data},
    {"GET", "/v1/info", "", get_info},
    {"GET", "/v1/devices", "", get_devices},
    {"GET", "/v1/ops", "", get_ops},
    {"GET", "/healthz", "", get_health},
    {"GET", "/readyz", "", get_readiness},
    {"GET", "/openapi.json", "", get_description},
};

static bool path_matches(const char *pattern, const char *path, Span *capture) {
    *capture = (Span){0};
    for (; *pattern; pattern++) {
        if (*pattern == '*')
            *capture = (Span){path, strcspn(path, "/")};
        if (*pattern == '*' ? capture->length == 0 : *pattern != *path)
            return false;
        path += *pattern == '*' ? capture->length : 1;
    }
    return *path == '\0';
}

static bool find_route(Exchange *exchange, const char *method, const char *path) {
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    char *allow = exchange->allow;
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (!path_matches(route->path, path, &exchange->capture))
            continue;
        exchange->route = route;
        if (strcmp(route->method, wanted) == 0)
            return true;
        allow = stpcpy(stpcpy(allow, allow == exchange->allow ? "" : ", "),
                       strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
    }
    if (exchange->route)
        return FAIL(&exchange->context.error, ERROR_METHOD, "%.140s takes %s, not %.20s", path,
                    exchange->allow, method);
    Suggestion nearest = {.wanted = span_of(path)};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        suggestion_offer(&nearest, span_of(routes[i].path));
    return FAIL(&exchange->context.error, ERROR_MISSING, "there is no route %.140s%s", path,
                nearest.text[0] ? nearest.text : "; programs go to POST /v1/eval");
}

bool routes_begin(Exchange *exchange, const char *method, const char *path) {
    // Probes tell nothing and change nothing, and come by whatever name the orchestrator uses.
    const bool is_probe = span_among(span_of(path), "/healthz /readyz");
    return (is_probe || exchange_check_origin(exchange)) && find_route(exchange, method, path) &&
           exchange_read_query(exchange, exchange->route->parameters) &&
           (!exchange->route->begin || exchange->route->begin(exchange));
}

void routes_finish(Exchange *exchange) {
    exchange->route->finish(exchange);
}
