#include "service/piece.h"

#include "backend/device.h"

#include <inttypes.h>
#include <stdio.h>

// All of it is allocated before the first change, and no sweep takes it.
typedef struct {
    const PieceRequest *request;
    Context *context;
    Stored *pinned;  // for each input
    Error *refusals; // likewise; NULL while every stored input could be pinned
    Found *removed;
    KeptName *kept;
    Stored *stored, **batch;
} Piece;

static bool allocate(Piece *piece, Program *program) {
    const PieceRequest *request = piece->request;
    Context *context = piece->context;
    const size_t inputs = program->input_count = request->eval->operand_count,
                 kept = request->kept.count;
    if (kept > STEPS_MAX_COUNT)
        return FAIL(&context->error, ERROR_TOO_LARGE, "a piece may keep up to %d names, not %zu",
                    STEPS_MAX_COUNT, kept);
    program->inputs = context_allocate(context, inputs, sizeof(Given));
    piece->pinned = context_reserve(context, inputs, sizeof(Stored));
    piece->removed = context_reserve(context, request->released.count, sizeof(Found));
    piece->kept = context_allocate(context, kept, sizeof(KeptName));
    piece->stored = context_allocate(context, kept, sizeof(Stored));
    piece->batch = context_reserve(context, kept, sizeof(Stored *));
    for (size_t i = 0; i < inputs && !context_failed(context); i++)
        handles_check_name(program->inputs[i].name = request->eval->operands[i].name,
                           &context->error);
    for (size_t i = 0; i < kept && !context_failed(context); i++)
        piece->kept[i].name = request->kept.refs[i];
    return !context_failed(context);
}

// An input that has left its device may find no room there, which only its readers need suffer.
static bool pin_inputs(Piece *piece) {
    Context *context = piece->context;
    const EvalRequest *eval = piece->request->eval;
    for (size_t i = 0; i < eval->operand_count; i++) {
        const Operand *operand = &eval->operands[i];
        if (operand->kind != OPERAND_REF ||
            store_pin(store_of(context), context, &operand->ref, 1, &piece->pinned[i]))
            continue;
        const Error reason = context->error;
        if (reason.kind != ERROR_MEMORY)
            return false;
        context->error = (Error){0};
        if (!piece->refusals &&
            !(piece->refusals = context_allocate(context, eval->operand_count, sizeof(Error))))
            return false;
        piece->refusals[i] = reason;
    }
    return true;
}

static Value read_input(const Piece *piece, Graph *graph, size_t input) {
    Context *context = piece->context;
    const Operand *operand = &piece->request->eval->operands[input];
    if (operand->kind == OPERAND_VALUE)
        return operand->value;
    if (piece->refusals && error_failed(&piece->refusals[input]))
        return value_none_if(error_adopt(&context->error, &piece->refusals[input]));
    Array array = operand->kind == OPERAND_REF ? piece->pinned[input].array : *operand->array;
    if (!array.buffer && operand->kind == OPERAND_REF)
        return value_none_if(handles_refuse_ref(context, operand->ref));
    if (!array.buffer)
        return FAIL_VALUE(&context->error, ERROR_VALUE, "an input needs \"data\" or \"base64\"");
    array.buffer = device_take_over_buffer(context, array.buffer);
    return array.buffer ? value_array(graph_data(graph, &array)) : NO_VALUE;
}

// Arrays that were written go first and on their own, so that no limit costs what was stored.
static void store_kept(const Piece *piece, Steps *steps, bool are_written, size_t released) {
    const PieceRequest *request = piece->request;
    size_t count = 0;
    for (size_t i = 0; i < request->kept.count; i++) {
        if (!piece->kept[i].array.buffer || piece->kept[i].is_written != are_written)
            continue;
        Stored *stored = piece->batch[count++] = &piece->stored[i];
        snprintf(stored->id, sizeof stored->id, "%.*s-%" PRIx64 "-%zx",
                 (int)request->workspace.length, request->workspace.data, request->number, i);
        stored->version = 1;
        stored->array = piece->kept[i].array;
    }
    const Terms terms = {request->eval->terms.lease, request->eval->terms.grace,
                         .replaced = are_written ? released : 0};
    if (count > 0 &&
        !store_commit(store_of(piece->context), piece->context, piece->batch, count, &terms))
        steps_lose_kept(steps, are_written);
}

static void suggest_nothing(void *owner, Suggestion *suggestion) {
    (void)owner, (void)suggestion;
}

bool piece_run(Service *service, Context *context, const PieceRequest *request,
               StepReport *report) {
    const EvalRequest *eval = request->eval;
    const int64_t timeout_ms = eval->timeout_ms ? eval->timeout_ms : service->options.timeout_ms;
    context_set_timeout(context, timeout_ms);
    context->is_patient = true;
    Graph graph = {context, scheduler_admit(&service->scheduler, context, eval->device)};
    Env env = {&graph, context, &context->error, &service->ops};
    Program program = {&env, &service->library, NULL, suggest_nothing};
    Piece piece = {request, context};
    if (!graph.runner || !store_check_terms(store_of(context), &eval->terms, &context->error) ||
        !allocate(&piece, &program) || !program_open(&program) || !pin_inputs(&piece))
        return false;
    Steps *steps = steps_load(&program, eval->expr, piece.kept, request->kept.count, report);
    if (!steps || !store_remove(store_of(context), context, request->released.refs,
                                request->released.count, &(Terms){0}, piece.removed))
        return false;
    size_t released = 0;
    for (size_t i = 0; i < request->released.count; i++)
        released += piece.removed[i].id[0] != '\0';
    for (size_t i = 0; i < eval->operand_count; i++)
        steps_give(steps, i, read_input(&piece, &graph, i));
    steps_run(steps, timeout_ms);
    store_kept(&piece, steps, true, released);
    store_kept(&piece, steps, false, released);
    return true;
}
