// The routes of workspaces.
#include "service/workspaces.h"

#include "server/http/handlers.h"
#include "server/http/reply.h"
#include "server/http/request.h"

void post_piece(Exchange *exchange) {
    Context *context = &exchange->context;
    RestRequest request = {.piece.workspace = exchange->capture};
    StepReport report;
    if (request_read_piece(context, text_span(&exchange->body), &request) &&
        workspaces_run(exchange->service, context, &request.piece, &report))
        reply_piece(&exchange->reply, &request.piece, &report);
}

void delete_workspace(Exchange *exchange) {
    if (workspaces_end(exchange->service, &exchange->context, exchange->capture))
        text_add(&exchange->reply.text, "{}\n");
}
