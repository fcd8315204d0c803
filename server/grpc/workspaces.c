// The methods of workspaces.
#include "service/workspaces.h"

#include "server/grpc/message.h"
#include "server/grpc/methods.h"
#include "server/grpc/operand.h"
#include "server/grpc/status.h"
#include "server/grpc/terms.h"

static Arrayd__V1__Failure *describe(Context *context, const PieceRequest *request,
                                     const StepReport *report, size_t number) {
    const StepFailure *failure = &report->failures[number];
    Arrayd__V1__Failure *message = message_create(context, &arrayd__v1__failure__descriptor);
    Arrayd__V1__Error *error = context_reserve(context, 1, sizeof *error);
    int32_t *undone = context_reserve(context, report->casualty_count, sizeof *undone),
            *lost = context_reserve(context, report->casualty_count, sizeof *lost);
    if (context_failed(context))
        return NULL;
    *error = status_detail(&failure->error, NULL);
    message->error = error;
    const Span input = piece_name_input(request, failure);
    if (input.data)
        message->input = (char *)input.data;
    message->undone = undone;
    message->lost = lost;
    for (size_t i = 0; i < report->casualty_count; i++) {
        const Casualty *casualty = &report->casualties[i];
        if (casualty->failure == number)
            *(casualty->is_lost ? &lost[message->n_lost++] : &undone[message->n_undone++]) =
                casualty->place;
    }
    return message;
}

static void reply_with(Rpc *rpc, const PieceRequest *request, const StepReport *report) {
    Context *context = &rpc->context;
    Arrayd__V1__RunPieceResponse reply = ARRAYD__V1__RUN_PIECE_RESPONSE__INIT;
    reply.n_failures = report->casualty_count ? report->failure_count : 0;
    reply.failures = context_reserve(context, reply.n_failures, sizeof(void *));
    for (size_t i = 0; i < reply.n_failures && !context_failed(context); i++)
        reply.failures[i] = describe(context, request, report, i);
    if (!context_failed(context))
        rpc_reply(rpc, &reply.base);
}

void serve_run_piece(Rpc *rpc, const void *request) {
    const Arrayd__V1__RunPieceRequest *message = request;
    Context *context = &rpc->context;
    Operand *inputs = context_allocate(context, message->n_inputs, sizeof *inputs);
    for (size_t i = 0; i < message->n_inputs && !context_failed(context); i++)
        operand_from_input(context, message->inputs[i]->key, message->inputs[i]->value, false,
                           &inputs[i]);
    if (message->timeout_ms < 0)
        error_set(&context->error, ERROR_VALUE, "timeout_ms must not be negative");
    EvalRequest eval = {span_of(message->expr), .operands = inputs,
                        .operand_count = message->n_inputs, .device = message_text(message->device),
                        .timeout_ms = message->timeout_ms};
    PieceRequest piece = {span_of(message->workspace), message->piece, &eval};
    StepReport report;
    if (!context_failed(context) &&
        terms_read(context, (TermFields){LEASE_FIELDS(message)}, (Span){0}, &eval.terms) &&
        terms_read_batch(context, message->keep, message->n_keep, &piece.kept) &&
        terms_read_batch(context, message->release, message->n_release, &piece.released) &&
        workspaces_run(rpc->service, context, &piece, &report))
        reply_with(rpc, &piece, &report);
}

void serve_end_workspace(Rpc *rpc, const void *request) {
    const Arrayd__V1__EndWorkspaceRequest *message = request;
    Arrayd__V1__EndWorkspaceResponse reply = ARRAYD__V1__END_WORKSPACE_RESPONSE__INIT;
    if (workspaces_end(rpc->service, &rpc->context, span_of(message->workspace)))
        rpc_reply(rpc, &reply.base);
}
