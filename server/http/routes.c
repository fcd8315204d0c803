#include "server/http/routes.h"

#include "server/about.h"
#include "server/console/console.h"
#include "server/http/handlers.h"
#include "server/http/origin.h"
#include "server/http/precondition.h"
#include "server/http/reply.h"
#include "server/http/response.h"
#include "service/exposition.h"

#include <strings.h>

typedef struct Route {
    const char *method, *path; // a * in the path stands for one segment
    Action action;
    const char *parameters; // of the query
    RouteHandler *finish;
    RouteHandler *begin; // optional
} Route;

static void get_info(Exchange *exchange) {
    reply_json(&exchange->reply,
               about_server(exchange->service, exchange->options, &exchange->context.caller));
}

static void get_devices(Exchange *exchange) {
    reply_json(&exchange->reply, about_devices(&exchange->service->scheduler));
}

static void get_ops(Exchange *exchange) {
    reply_json(&exchange->reply, about_ops(&exchange->service->ops));
}

static void get_description(Exchange *exchange) {
    extern const Span openapi_description;
    text_append(&exchange->reply.text, openapi_description.data, openapi_description.length);
}

static void get_console(Exchange *exchange) {
    const ConsoleFile *file = console_find(exchange->capture);
    if (!file) {
        error_set(&exchange->context.error, ERROR_MISSING, "the console has no file '%.*s'",
                  SPAN_PRINT(exchange->capture));
        return;
    }
    exchange->is_page = true;
    exchange->media_type = console_media_type(file);
    text_add(&exchange->reply.text, file->text);
}

static void get_health(Exchange *exchange) {
    text_add(&exchange->reply.text, "{\"status\": \"ok\"}\n");
}

static void get_readiness(Exchange *exchange) {
    if (service_check_ready(exchange->service, &exchange->context.error))
        get_health(exchange);
}

static void get_metrics(Exchange *exchange) {
    exchange->media_type = METRICS_MEDIA_TYPE;
    metrics_write(exchange->service, &exchange->context.caller, &exchange->reply.text);
}

static void allow_cross_origin(Exchange *exchange) {
    exchange->status = RESPONSE_NO_CONTENT;
}

#define TERMS "ttl_s grace_s persist if_version"
#define WORK_PARAMETERS                                                                            \
    REPLY_PARAMETERS " store device seed stats timeout_ms encoding dry_run explain async " TERMS
#define BODY_PARAMETERS "format dtype shape key columns header delimiter decimal comment blank_rows"

// clang-format off
static const Route routes[] = {
    {"POST", "/v1/eval", ACTION_EVAL, "expr " WORK_PARAMETERS, post_work},
    {"POST", "/v1/ops/*", ACTION_CALL, WORK_PARAMETERS, post_work},
    {"GET", "/v1/arrays", ACTION_LIST, "page_size page_token", list_arrays},
    {"POST", "/v1/arrays", ACTION_UPLOAD, BODY_PARAMETERS " device ttl_s grace_s persist",
     finish_upload, begin_upload},
    {"GET", "/v1/arrays/*", ACTION_DESCRIBE, "", get_array},
    {"PUT", "/v1/arrays/*", ACTION_UPLOAD, BODY_PARAMETERS " device " TERMS,
     finish_upload, begin_upload},
    {"DELETE", "/v1/arrays/*", ACTION_DELETE, "if_version", delete_array},
    {"GET", "/v1/arrays/*/data", ACTION_DOWNLOAD, REPLY_PARAMETERS " index dtype", get_data},
    {"PATCH", "/v1/arrays/*/data", ACTION_PATCH, BODY_PARAMETERS " index if_version",
     finish_upload, begin_upload},
    {"POST", "/v1/arrays/*/append", ACTION_APPEND, BODY_PARAMETERS " if_version",
     finish_upload, begin_upload},
    {"POST", "/v1/release", ACTION_RELEASE, "", post_release},
    {"POST", "/v1/renew", ACTION_RENEW, "", post_renew},
    {"POST", "/v1/workspaces/*", ACTION_PIECE, "", post_piece},
    {"DELETE", "/v1/workspaces/*", ACTION_END_WORKSPACE, "", delete_workspace},
    {"GET", "/v1/modules", ACTION_GET_MODULES, "", list_modules},
    {"GET", "/v1/modules/*", ACTION_GET_MODULES, "", get_module},
    {"PUT", "/v1/modules/*", ACTION_PUT_MODULE, "persist", put_module, begin_module},
    {"DELETE", "/v1/modules/*", ACTION_DELETE_MODULE, "", delete_module},
    {"GET", "/v1/jobs", ACTION_JOBS, "", list_jobs},
    {"GET", "/v1/jobs/*", ACTION_JOBS, REPLY_PARAMETERS " wait_ms", get_job},
    {"DELETE", "/v1/jobs/*", ACTION_JOBS, "", delete_job},
    {"GET", "/v1/info", ACTION_ABOUT, "", get_info},
    {"GET", "/v1/devices", ACTION_ABOUT, "", get_devices},
    {"GET", "/v1/ops", ACTION_ABOUT, "", get_ops},
    {"GET", "/healthz", ACTION_PROBE, "", get_health},
    {"GET", "/readyz", ACTION_PROBE, "", get_readiness},
    {"GET", "/metrics", ACTION_METRICS, "", get_metrics},
    {"GET", "/openapi.json", ACTION_STATIC, "", get_description},
    {"GET", "/", ACTION_STATIC, "", get_console},
    {"GET", "/console/*", ACTION_STATIC, "", get_console},
};
// clang-format on

// What a browser asks, without a token, before it lets a page of another origin call.
static const Route preflight = {"OPTIONS", "*", ACTION_STATIC, "", allow_cross_origin};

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

// NULL, with the error set, if there is none.
static const Route *find_route(Exchange *exchange, const char *method, const char *path,
                               Error *error) {
    if (strcmp(method, preflight.method) == 0 && origin_is_allowed(exchange))
        return &preflight;
    const char *wanted = strcmp(method, "HEAD") == 0 ? "GET" : method;
    char *allow = exchange->allow;
    for (const Route *route = routes; route < routes + COUNT_OF(routes); route++) {
        if (!path_matches(route->path, path, &exchange->capture))
            continue;
        if (strcmp(route->method, wanted) == 0)
            return route;
        allow = stpcpy(stpcpy(allow, allow == exchange->allow ? "" : ", "),
                       strcmp(route->method, "GET") == 0 ? "GET, HEAD" : route->method);
    }
    if (exchange->allow[0]) {
        error_set(error, ERROR_METHOD, "%.140s takes %s, not %.20s", path, exchange->allow, method);
        return NULL;
    }
    Suggestion nearest = {.wanted = span_of(path)};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        suggestion_offer(&nearest, span_of(routes[i].path));
    error_set(error, ERROR_MISSING, "there is no route %.140s%s", path,
              nearest.text[0] ? nearest.text : "; programs go to POST /v1/eval");
    return NULL;
}

bool routes_is_probe(const char *path) {
    return strcmp(path, "/healthz") == 0 || strcmp(path, "/readyz") == 0;
}

bool routes_admit(Exchange *exchange, const char *method, const char *path) {
    Error unknown = {0};
    const Route *route = exchange->route = find_route(exchange, method, path, &unknown);
    const Action action = exchange->ticket.action = route ? route->action : ACTION_UNKNOWN;
    // Probes tell nothing and change nothing, and come by whatever name the orchestrator uses.
    return (routes_is_probe(path) || origin_check(exchange)) &&
           ticket_admit(&exchange->ticket, action, exchange_header(exchange, "Authorization")) &&
           (route || error_adopt(&exchange->context.error, &unknown));
}

// To ignore one of these would take a part of a body, or its packed bytes, for the whole.
static bool check_body_headers(Exchange *exchange) {
    Error *error = &exchange->context.error;
    if (exchange_header(exchange, "Content-Range").length > 0)
        return FAIL(error, ERROR_VALUE,
                    "Content-Range is not supported; send the whole body, or change a part of an "
                    "array with PATCH /v1/arrays/NAME/data?index= or POST /v1/arrays/NAME/append");
    Span coding;
    return exchange_read_list(exchange, "Transfer-Encoding", &coding) &&
           (!coding.data || strcasecmp(coding.data, "chunked") == 0 ||
            FAIL(error, ERROR_VALUE,
                 "the Transfer-Encoding '%.*s' is not supported; send the body chunked or as it is",
                 SPAN_PRINT(coding)));
}

bool routes_begin(Exchange *exchange) {
    const Route *route = exchange->route;
    if (route == &preflight)
        return true;
    exchange->is_read = strcmp(route->method, "GET") == 0;
    if (exchange_read_query(exchange, route->parameters) &&
        (exchange->is_read || check_body_headers(exchange)) && precondition_read(exchange) &&
        route->begin)
        route->begin(exchange);
    return !context_failed(&exchange->context);
}

void routes_finish(Exchange *exchange) {
    exchange->route->finish(exchange);
    if (exchange->is_read && !context_failed(&exchange->context))
        precondition_check_reply(exchange);
}
