#include "server/grpc/work.h"

#include "server/grpc/array.h"
#include "server/grpc/methods.h"
#include "server/grpc/operand.h"

#include <stdio.h>

static bool read_destination(const char *name, bool by_id, Destination *destination, Error *error) {
    destination->name = message_text(name);
    destination->store = destination->name.data || by_id;
    return !(destination->name.data && by_id) ||
           FAIL(error, ERROR_VALUE, "give store or store_id, not both");
}

static bool read_store(Context *context, const WorkOptions *options, EvalRequest *request) {
    const size_t parts = options->store_part_count;
    Destination *destinations = context_allocate(context, MAX(parts, 1), sizeof *destinations);
    if (!destinations ||
        !read_destination(options->store, options->store_id, destinations, &context->error))
        return false;
    if (parts > 0 && destinations->store)
        return FAIL(&context->error, ERROR_VALUE, "store_parts goes without store and store_id");
    request->destinations = destinations;
    request->destination_count = MAX(parts, destinations->store);
    request->store_form = parts > 0 ? RESULT_TUPLE : RESULT_ARRAY;
    for (size_t i = 0; i < parts; i++) {
        const Arrayd__V1__StorePart *part = options->store_parts[i];
        destinations[i].key = span_of(part->key);
        request->store_form = part->key[0] ? RESULT_DICT : request->store_form;
        if (!read_destination(part->store, part->store_id, &destinations[i], &context->error))
            return false;
    }
    return true;
}

static bool read_options(Rpc *rpc, Context *context, const WorkOptions *options,
                         EvalRequest *request) {
    const Span name = message_text(options->encoding);
    if (name.data && !span_among(name, "raw json"))
        return FAIL(&context->error, ERROR_VALUE, "encoding: raw or json is needed, not '%.*s'",
                    SPAN_PRINT(name));
    if (options->timeout_ms < 0)
        return FAIL(&context->error, ERROR_VALUE, "timeout_ms must not be negative");
    request->wants_binary = !span_is(name, "json");
    request->device = message_text(options->device);
    request->has_seed = options->has_seed;
    request->seed = options->seed;
    // The call's own deadline takes the place of the server's default, but a job outlasts its call.
    request->timeout_ms = !options->timeout_ms && rpc->has_deadline && !options->is_async
                              ? INT64_MAX
                              : options->timeout_ms;
    request->dry_run = options->dry_run;
    request->stats = options->stats;
    request->explain = options->explain;
    request->check_reply = array_messages_fit;
    return read_store(context, options, request) &&
           terms_read(context, options->terms, message_text(options->store), &request->terms);
}

static Arrayd__V1__Stats *describe_stats(Context *context, const EvalReply *reply) {
    Arrayd__V1__Stats *stats = message_create(context, &arrayd__v1__stats__descriptor);
    if (stats) {
        stats->kernels = reply->stats.kernels;
        stats->compiled = reply->stats.compiled;
        stats->peak_bytes = reply->stats.peak_bytes;
        stats->device_ms = reply->stats.device_ms;
    }
    return stats;
}

static Arrayd__V1__Explanation *describe_explanation(Context *context, const Explanation *given) {
    Arrayd__V1__Explanation *message =
        message_create(context, &arrayd__v1__explanation__descriptor);
    Arrayd__V1__ExplainedKernel **kernels =
        context_allocate(context, given->kernel_count, sizeof(void *));
    if (!message || !kernels)
        return NULL;
    for (size_t i = 0; i < given->kernel_count; i++) {
        const ExplainedKernel *kernel = &given->kernels[i];
        if (!(kernels[i] = message_create(context, &arrayd__v1__explained_kernel__descriptor)))
            return NULL;
        kernels[i]->n_lines = kernel->line_count;
        kernels[i]->lines = kernel->line_count ? given->lines + kernel->first_line : NULL;
        kernels[i]->kind = (char *)kernel->kind;
        kernels[i]->bytes_read = kernel->bytes_read;
        kernels[i]->bytes_written = kernel->bytes_written;
        kernels[i]->why = (char *)kernel->why;
    }
    message->kernels = kernels;
    message->n_kernels = given->kernel_count;
    message->omitted = given->omitted;
    return message;
}

Arrayd__V1__EvalResponse *work_describe_reply(Context *context, const EvalReply *reply) {
    Arrayd__V1__EvalResponse *response =
        message_create(context, &arrayd__v1__eval_response__descriptor);
    Arrayd__V1__Array **parts = context_allocate(context, reply->count, sizeof(void *));
    for (size_t i = 0; i < reply->count && !context_failed(context); i++)
        parts[i] = array_message_of_part(context, reply, &reply->parts[i]);
    if (context_failed(context))
        return NULL;
    if (reply->form == RESULT_ARRAY) {
        response->array = parts[0];
    } else {
        response->results = parts;
        response->n_results = reply->count;
    }
    if (reply->has_seed)
        response->seeding_case = ARRAYD__V1__EVAL_RESPONSE__SEEDING_SEED;
    response->seed = reply->seed;
    if (reply->output.data)
        response->output = (char *)reply->output.data;
    if (reply->explanation &&
        !(response->explain = describe_explanation(context, reply->explanation)))
        return NULL;
    return reply->has_stats && !(response->stats = describe_stats(context, reply)) ? NULL
                                                                                   : response;
}

static Arrayd__V1__EvalResponse *submit(const Ticket *ticket, const EvalRequest *request) {
    Arrayd__V1__EvalResponse *response =
        message_create(ticket->context, &arrayd__v1__eval_response__descriptor);
    JobView job;
    return response && jobs_submit(ticket, request, &job) &&
                   (response->job = work_describe_job(ticket->context, &job))
               ? response
               : NULL;
}

Arrayd__V1__EvalResponse *work_run(Rpc *rpc, const Ticket *ticket, const WorkOptions *options,
                                   EvalRequest *request) {
    Context *context = ticket->context;
    if (!read_options(rpc, context, options, request))
        return NULL;
    if (options->is_async)
        return submit(ticket, request);
    EvalReply reply;
    return service_eval(rpc->service, context, request, &reply)
               ? work_describe_reply(context, &reply)
               : NULL;
}

void work_reply(Rpc *rpc, const Arrayd__V1__EvalResponse *reply) {
    if (reply)
        rpc_reply(rpc, &reply->base);
}

// Of an EvalRequest or a CallRequest.
#define OPTIONS_OF(message)                                                                        \
    ((WorkOptions){(message)->device,                                                              \
                   (message)->encoding,                                                            \
                   (message)->store,                                                               \
                   (message)->store_id,                                                            \
                   (message)->store_parts,                                                         \
                   (message)->n_store_parts,                                                       \
                   (message)->seeding_case != 0,                                                   \
                   (message)->seed,                                                                \
                   (message)->timeout_ms,                                                          \
                   (message)->dry_run,                                                             \
                   (message)->stats,                                                               \
                   (message)->explain,                                                             \
                   (message)->async,                                                               \
                   {STORING_FIELDS(message)}})

// Room for the request's conditions, or NULL.
static Condition *add_conditions(Context *context, size_t count, EvalRequest *request) {
    Condition *conditions = context_allocate(context, count, sizeof *conditions);
    request->terms = (Terms){.conditions = conditions, .condition_count = count};
    return conditions;
}

static bool read_operand(Context *context, const char *subject, const Arrayd__V1__Value *value,
                         bool dry_run, Operand *operand) {
    if (!operand_from_value(context, value, dry_run, operand))
        error_prefix(&context->error, subject);
    return !context_failed(context);
}

static Arrayd__V1__EvalResponse *run_program(Rpc *rpc, const Ticket *ticket,
                                             const Arrayd__V1__EvalRequest *message) {
    Context *context = ticket->context;
    Operand *inputs = context_allocate(context, message->n_inputs, sizeof *inputs);
    for (size_t i = 0; i < message->n_inputs && !context_failed(context); i++)
        operand_from_input(context, message->inputs[i]->key, message->inputs[i]->value,
                           message->dry_run, &inputs[i]);
    EvalRequest request = {span_of(message->expr), .operands = inputs,
                           .operand_count = message->n_inputs};
    Condition *conditions = add_conditions(context, message->n_if_version, &request);
    for (size_t i = 0; conditions && i < message->n_if_version; i++)
        conditions[i] =
            (Condition){span_of(message->if_version[i]->key), message->if_version[i]->value};
    return context_failed(context) ? NULL : work_run(rpc, ticket, &OPTIONS_OF(message), &request);
}

static Arrayd__V1__EvalResponse *run_call(Rpc *rpc, const Ticket *ticket,
                                          const Arrayd__V1__CallRequest *message) {
    Context *context = ticket->context;
    const size_t count = message->n_args + message->n_kwargs;
    Operand *arguments = context_allocate(context, count, sizeof *arguments);
    for (size_t i = 0; i < message->n_args && !context_failed(context); i++) {
        char subject[32];
        snprintf(subject, sizeof subject, "args[%zu]", i);
        read_operand(context, subject, message->args[i], message->dry_run, &arguments[i]);
    }
    for (size_t i = message->n_args; i < count && !context_failed(context); i++) {
        const Arrayd__V1__CallRequest__KwargsEntry *keyword = message->kwargs[i - message->n_args];
        arguments[i].name = span_of(keyword->key);
        read_operand(context, keyword->key, keyword->value, message->dry_run, &arguments[i]);
    }
    EvalRequest request = {.function = span_of(message->function),
                           .operands = arguments,
                           .operand_count = count,
                           .positional_count = message->n_args};
    Condition *conditions = add_conditions(context, message->n_if_version, &request);
    for (size_t i = 0; conditions && i < message->n_if_version; i++)
        conditions[i] =
            (Condition){span_of(message->if_version[i]->key), message->if_version[i]->value};
    return context_failed(context) ? NULL : work_run(rpc, ticket, &OPTIONS_OF(message), &request);
}

void serve_eval(Rpc *rpc, const void *request) {
    work_reply(rpc, run_program(rpc, &rpc->ticket, request));
}

void serve_call(Rpc *rpc, const void *request) {
    work_reply(rpc, run_call(rpc, &rpc->ticket, request));
}

// Each request is admitted anew, so that a stream does not outlast its token.
static Arrayd__V1__EvalResponse *run_streamed(Rpc *rpc, Ticket *ticket, grpc_byte_buffer *buffer) {
    const Arrayd__V1__EvalStreamRequest *message =
        message_read(ticket->context, &arrayd__v1__eval_stream_request__descriptor, buffer);
    if (!message || !message->request_case) {
        error_set(&ticket->context->error, ERROR_VALUE,
                  "a request of the stream needs `eval` or `call`");
        return NULL;
    }
    const bool is_program = message->request_case == ARRAYD__V1__EVAL_STREAM_REQUEST__REQUEST_EVAL;
    if (!ticket_admit(ticket, is_program ? ACTION_EVAL : ACTION_CALL, span_of(rpc->authorization)))
        return NULL;
    return is_program ? run_program(rpc, ticket, message->eval)
                      : run_call(rpc, ticket, message->call);
}

static grpc_byte_buffer *answer(Rpc *rpc, grpc_byte_buffer *buffer) {
    Context context;
    Ticket ticket;
    rpc_open_ticket(rpc, &ticket, &context);
    Arrayd__V1__EvalStreamResponse response = ARRAYD__V1__EVAL_STREAM_RESPONSE__INIT;
    response.outcome_case = ARRAYD__V1__EVAL_STREAM_RESPONSE__OUTCOME_RESULT;
    response.result = run_streamed(rpc, &ticket, buffer);
    Error error;
    Arrayd__V1__Error detail;
    if (context_failed(&context)) {
        error = ticket_error(&ticket);
        detail = status_detail(&error, context.output.data);
        response.outcome_case = ARRAYD__V1__EVAL_STREAM_RESPONSE__OUTCOME_ERROR;
        response.error = &detail;
    }
    grpc_byte_buffer *packed = message_pack(&response.base);
    context_finish(&context);
    ticket_close(&ticket);
    return packed;
}

void serve_eval_stream(Rpc *rpc, const void *request) {
    (void)request;
    for (grpc_byte_buffer *message;
         (message = rpc_receive(rpc, true)) && rpc_send(rpc, answer(rpc, message));) {
    }
}
