#include "server/serving.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "server/grpc/server.h"
#include "server/http/server.h"
#include "service/lifecycle.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MAX_PEM_BYTES = 1 << 20, MOST_OPEN_FILES = 1 << 20, CLOSING_SECONDS = 30 };

#define TICK (50 * MILLISECOND)
#define ANSWERING_TIME (2 * SECOND) // for requests that were halted to send their errors
#define MOURNING_TIME SECOND        // in which probes can see that a device has failed

typedef struct {
    const Options *options;
    TransportOptions transport;
    Text certificate, key;
    sigset_t signals;
    Service *service;
    HttpServer *http;
    GrpcServer *grpc;
} Serving;

static void log_devices(const Scheduler *scheduler) {
    if (scheduler->found_no_gpu)
        log_write(LOG_INFO, "no NVIDIA GPU is present, so arrays are kept and computed on the CPU");
    for (int i = 0; i < scheduler->count; i++) {
        const Device *device = scheduler->devices[i].device;
        log_write(LOG_INFO, "using device %s: %s, memory limit %s", device->name, device->model,
                  bytes_text(device->memory_limit).text);
    }
}

static const char *load_pem(const char *flag, const char *path, Text *text, Error *error) {
    if (path && !file_load(AT_FDCWD, path, MAX_PEM_BYTES, text))
        error_set(error, ERROR_VALUE, "--%s: cannot read %s: %s", flag, path, strerror(errno));
    else if (path && !strstr(text->data, "-----BEGIN "))
        error_set(error, ERROR_VALUE, "--%s: %s is not a PEM file", flag, path);
    return text->data;
}

// Both transports' connections and the data folder share the limit, whose default suits select().
static void allow_open_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < MOST_OPEN_FILES) {
        limit.rlim_cur = MIN(MOST_OPEN_FILES, limit.rlim_max);
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static bool start(Serving *serving, Error *error) {
    const Options *options = serving->options;
    TransportOptions *transport = &serving->transport;
    log_write(LOG_INFO, "arrayd %s", ARRAYD_VERSION);
    transport->tls_certificate =
        load_pem("tls-cert", options->tls_certificate, &serving->certificate, error);
    transport->tls_key = load_pem("tls-key", options->tls_key, &serving->key, error);
    if (error_failed(error) || !(serving->service = service_open(&options->service, error)))
        return false;
    log_devices(&serving->service->scheduler);
    log_write(LOG_INFO, "requests may take %s of host memory",
              bytes_text(serving->service->host.limit).text);
    allow_open_files();
    if (http_start(serving->service, transport, &serving->http, error) &&
        strcmp(transport->grpc_address, "off") != 0)
        serving->grpc = rpc_server_start(serving->service, transport, error);
    if (!serving->grpc && !serving->http)
        error_set(error, ERROR_VALUE, "--http off and --grpc off leave nothing to serve");
    return !error_failed(error);
}

static void reload_tokens(Service *service) {
    Error error = {0};
    if (tokens_load(&service->tokens, service->options.tokens, &service->depot, &service->host,
                    &error))
        log_write(LOG_INFO, "reloaded %zu tokens", service->tokens.count);
    else
        log_write(LOG_ERROR, "%s; the earlier tokens stay", error.message);
}

// Waits a moment and keeps house. Returns a signal to stop, or 0.
static int tick(Serving *serving) {
    const int received = sigtimedwait(&serving->signals, NULL, &(struct timespec){0, TICK});
    if (received == SIGHUP)
        reload_tokens(serving->service);
    service_keep_house(serving->service);
    if (serving->grpc)
        rpc_server_keep_house(serving->grpc);
    return received == SIGINT || received == SIGTERM ? received : 0;
}

// A second signal cuts it short.
static void drain(Serving *serving, Error *fault) {
    Service *service = serving->service;
    atomic_store(&service->draining, true);
    if (service->active > 0)
        log_write(LOG_INFO, "draining: %d requests have %d seconds to finish", service->active,
                  serving->options->drain_seconds);
    for (const int64_t end = clock_now() + serving->options->drain_seconds * SECOND;
         service_check_devices(service, fault) && service->active > 0 && clock_now() < end &&
         !tick(serving);) {
    }
}

// Whether they all ended, which one that hangs in a failed driver does not.
static bool halt_requests(Service *service, const Error *reason, int64_t least_time) {
    const int64_t began = clock_now();
    service_halt(service, reason);
    while (clock_now() < began + (service->active > 0 ? ANSWERING_TIME : least_time))
        clock_sleep(MILLISECOND);
    return service->active == 0;
}

// False if a device has failed.
static bool serve(Serving *serving) {
    Service *service = serving->service;
    Error fault = {0};
    int stop = 0;
    log_write(LOG_INFO, "ready");
    while (service_check_devices(service, &fault) && !(stop = tick(serving))) {
    }
    if (stop == SIGTERM)
        drain(serving, &fault);
    if (service_check_devices(service, &fault)) {
        log_write(LOG_INFO, "stopping");
        halt_requests(service, &(Error){ERROR_CANCELLED, .message = "the server is stopping"}, 0);
        return true;
    }
    log_write(LOG_ERROR, "stopping: %s", fault.message);
    if (!halt_requests(service, &fault, MOURNING_TIME))
        _exit(EXIT_FAILURE);
    alarm(CLOSING_SECONDS); // the driver may hang over the closing, too
    return false;
}

int serving_run(const Options *options) {
    Serving serving = {options, options->transport};
    // Blocked before any thread starts, so that only this one receives them.
    sigemptyset(&serving.signals);
    sigaddset(&serving.signals, SIGINT);
    sigaddset(&serving.signals, SIGTERM);
    if (options->service.tokens)
        sigaddset(&serving.signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &serving.signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // a limit on files fails the write, as a full disk does

    Error error = {0};
    const bool ok = start(&serving, &error) && serve(&serving);
    if (error_failed(&error))
        log_write(LOG_ERROR, "%s", error.message);
    if (serving.service)
        service_halt(serving.service, &error);
    if (serving.grpc)
        rpc_server_stop(serving.grpc);
    if (serving.http)
        http_stop(serving.http);
    if (serving.service && service_is_computing(serving.service))
        _exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
    if (serving.service)
        service_close(serving.service);
    text_free(&serving.key);
    text_free(&serving.certificate);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
