#include "base/log.h"
#include "server/doctor.h"
#include "server/grpc/server.h"
#include "server/http/reply.h"
#include "server/http/request.h"
#include "server/http/server.h"
#include "server/options.h"

#include <signal.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static void log_devices(const Scheduler *scheduler) {
    if (scheduler->found_no_gpu)
        log_write(LOG_INFO, "no NVIDIA GPU is present, so arrays are kept and computed on the CPU");
    for (int i = 0; i < scheduler->count; i++) {
        const Device *device = scheduler->stations[i].device;
        log_write(LOG_INFO, "using device %s: %s, memory limit %s", device->name, device->model,
                  bytes_text(device->memory_limit).text);
    }
}

static int serve(const Options *options, Service *service, const sigset_t *stops) {
    log_write(LOG_INFO, "arrayd %s", ARRAYD_VERSION);
    log_devices(&service->scheduler);
    const TransportOptions *transport = &options->transport;
    Error error = {0};
    GrpcServer *grpc = NULL;
    HttpServer *http = NULL;
    if (strcmp(transport->http_address, "off") != 0)
        http = http_start(service, transport, &error);
    if (strcmp(transport->grpc_address, "off") != 0 && !error_failed(&error))
        grpc = rpc_server_start(service, transport, &error);
    if (!grpc && !http)
        error_set(&error, ERROR_VALUE, "--http off and --grpc off leave nothing to serve");
    if (error_failed(&error)) {
        log_write(LOG_ERROR, "%s", error.message);
    } else {
        int received;
        log_write(LOG_INFO, "ready");
        sigwait(stops, &received);
        log_write(LOG_INFO, "stopping");
    }
    atomic_store(&service->stopping, true);
    if (grpc)
        rpc_server_stop(grpc);
    if (http)
        http_stop(http);
    return error_failed(&error) ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool read_program(const char *argument, Text *program, Error *error) {
    char piece[4096];
    if (strcmp(argument, "-") != 0)
        text_add(program, argument);
    else
        for (size_t count; (count = fread(piece, 1, sizeof piece, stdin)) > 0;)
            text_append(program, piece, count);
    return !program->failed || FAIL_HOST_MEMORY(error);
}

static bool print_document(Document *document) {
    Span bytes;
    while (document_read(document, &bytes))
        if (bytes.length == 0 || fwrite(bytes.data, 1, bytes.length, stdout) != bytes.length)
            return bytes.length == 0 && fflush(stdout) == 0;
    return false;
}

// Takes and prints what POST /v1/eval does.
static int evaluate(const Options *options, Service *service) {
    Context context;
    service_begin_request(service, &context);
    Document document = {&context};
    Text program = {0};
    RestRequest request = {0};
    EvalReply reply;
    const bool ok = read_program(options->program, &program, &context.error) &&
                    request_read_program(&context, text_span(&program), false, &request) &&
                    request_complete(&context, &request) &&
                    service_eval(service, &context, &request.eval, &reply);
    if (ok)
        reply_eval(&document, &request, &reply);
    else
        reply_error(&document, &context.error);
    const bool printed = print_document(&document);
    document_close(&document);
    context_finish(&context);
    text_free(&program);
    return ok && printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int count, char **arguments) {
    Options options;
    Error error = {0};
    if (!options_parse(count, arguments, &options, &error)) {
        fprintf(stderr, "arrayd: %s\n", error.message);
        return EXIT_USAGE;
    }
    if (options.command == COMMAND_HELP || options.command == COMMAND_VERSION) {
        if (options.command == COMMAND_HELP)
            options_print_help(stdout);
        else
            puts("arrayd " ARRAYD_VERSION);
        return EXIT_SUCCESS;
    }
    if (options.command == COMMAND_DOCTOR)
        return doctor_run(&options.service.scheduler.cuda, options.as_json);
    // Blocked before any thread starts, so that only sigwait receives them.
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    if (options.command == COMMAND_SERVE) {
        pthread_sigmask(SIG_BLOCK, &stops, NULL);
        signal(SIGPIPE, SIG_IGN);
    }
    Service *service = service_open(&options.service, &error);
    if (!service) {
        log_write(LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    const int status = options.command == COMMAND_EVAL ? evaluate(&options, service)
                                                       : serve(&options, service, &stops);
    service_close(service);
    return status;
}
