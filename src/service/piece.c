#include "service/piece.h"

#include "backend/device.h"

#include <inttypes.h>
#include <stdio.h>

// All of it is allocated before the first change, and no sweep takes it.
typedef struct {
    Service *service;
    const PieceRequest *request;
    Context *context;
    int64_t timeout_ms;
    StepReport *report;
    Given *inputs;
    Stored *pinned;  // for each input
    Error *refusals; // likewise; NULL while every stored input could be pinned
    Found *removed;
    KeptName *kept;
    Stored *stored, **batch;
} Piece;

static bool allocate(Piece *piece) {
    const PieceRequest *request = piece->request;
    Context *context = piece->context;
    const size_t inputs = request->eval->operand_count, kept = request->kept.count;
    if (kept > STEPS_MAX_COUNT)
        return FAIL(&context->error, ERROR_TOO_LARGE, "a piece may keep up to %d names, not %zu",
                    STEPS_MAX_COUNT, kept);
    piece->inputs = context_allocate(context, inputs, sizeof(Given));
    piece->pinned = context_reserve(context, inputs, sizeof(Stored));
    piece->removed = context_reserve(context, request->released.count, sizeof(Found));
    piece->kept = context_allocate(context, kept, sizeof(KeptName));
    piece->stored = context_allocate(context, kept, sizeof(Stored));
    piece->batch = context_reserve(context, kept, sizeof(Stored *));
    for (size_t i = 0; i < inputs && !context_failed(context); i++)
        handles_check_name(piece->inputs[i].name = request->eval->operands[i].name,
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

// Only the piece's own context may write in an input's memory.
static Value read_input(const Piece *piece, Graph *graph, size_t input) {
    Context *context = graph->context;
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
    if (context == piece->context)
        array.buffer = device_take_over_buffer(context, array.buffer);
    return array.buffer ? value_array(graph_data(graph, &array)) : NO_VALUE;
}

// Arrays that were written go first and on their own, so that no limit costs what was stored.
static void store_kept(const Piece *piece, bool are_written, size_t released) {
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
    Context *context = piece->context;
    if (count == 0 || store_commit(store_of(context), context, piece->batch, count, &terms))
        return;
    const int failure = report_add_failure(piece->report, &context->error, -1);
    context->error = (Error){0};
    for (size_t i = 0; i < count; i++)
        report_add_casualty(piece->report, (size_t)(piece->batch[i] - piece->stored), failure,
                            true);
}

static bool release(const Piece *piece) {
    const PieceRequest *request = piece->request;
    return store_remove(store_of(piece->context), piece->context, request->released.refs,
                        request->released.count, &(Terms){0}, piece->removed);
}

static void store_all(const Piece *piece) {
    size_t released = 0;
    for (size_t i = 0; i < piece->request->released.count; i++)
        released += piece->removed[i].id[0] != '\0';
    store_kept(piece, true, released);
    store_kept(piece, false, released);
}

static void suggest_nothing(void *owner, Suggestion *suggestion) {
    (void)owner, (void)suggestion;
}

// What runs steps. It must stay where it is.
typedef struct {
    Graph graph;
    Env env;
    Program program;
} Engine;

static bool open_engine(Engine *engine, const Piece *piece, Context *context) {
    Service *service = piece->service;
    const EvalRequest *eval = piece->request->eval;
    context->is_patient = true;
    *engine = (Engine){{context, scheduler_admit(&service->scheduler, context, eval->device)},
                       {&engine->graph, context, &context->error, &service->ops},
                       {&engine->env, &service->library, NULL, suggest_nothing,
                        .inputs = piece->inputs, .input_count = eval->operand_count}};
    return engine->graph.runner && program_open(&engine->program);
}

static void run(Engine *engine, const Piece *piece, Steps *steps) {
    for (size_t i = 0; i < engine->program.input_count; i++)
        steps_give(steps, i, read_input(piece, &engine->graph, i));
    steps_run(steps, piece->timeout_ms);
}

// A trial leaves its inputs as they are, so it copies those that it writes.
static bool is_worth_trying(const Piece *piece, const StepLines *lines, const Rolled *rolled) {
    enum { GPU_BYTES_PER_STEP = 512 << 10, CPU_BYTES_PER_STEP = 8 << 10 };
    size_t steps = 0;
    for (size_t i = 0; i < lines->input_count; i++) {
        const Buffer *buffer = piece->pinned[i].array.buffer;
        if (lines->are_written[i] && piece->request->eval->operands[i].kind == OPERAND_REF &&
            buffer && buffer->device)
            steps += buffer->bytes /
                     (device_is_cpu(buffer->device) ? CPU_BYTES_PER_STEP : GPU_BYTES_PER_STEP);
    }
    return steps <= rolled->saved_steps;
}

static bool try_rolled(const Piece *piece, Context *trial) {
    const PieceRequest *request = piece->request;
    StepLines lines = {.inputs = piece->inputs, .input_count = request->eval->operand_count};
    Rolled rolled;
    Engine engine;
    StepReport report;
    if (!lines_read(&lines, trial, request->eval->expr, piece->kept, request->kept.count) ||
        !rolling_find(trial, &lines, &rolled) || !is_worth_trying(piece, &lines, &rolled) ||
        !open_engine(&engine, piece, trial))
        return false;
    Steps *steps =
        steps_load_trial(&engine.program, &rolled, piece->kept, request->kept.count, &report);
    if (!steps)
        return false;
    run(&engine, piece, steps);
    return report.failure_count == 0;
}

// Runs the piece with its loops rolled up. After any failure nothing has changed, and its steps can
// run one by one.
static bool run_as_loops(const Piece *piece) {
    enum { FEWEST_BYTES = 256 };
    Context *context = piece->context, trial;
    if (piece->request->eval->expr.length < FEWEST_BYTES || piece->refusals)
        return false;
    context_init_within(&trial, context);
    trial.memory.reclaim = NULL;
    const bool ok = try_rolled(piece, &trial);
    for (KeptName *kept = piece->kept; kept < piece->kept + piece->request->kept.count; kept++)
        if (ok)
            buffer_hand_to(context, buffer_retain(kept->array.buffer));
        else
            *kept = (KeptName){kept->name};
    context_finish(&trial);
    context_add_progress(context, &trial);
    return ok;
}

bool piece_run(Service *service, Context *context, const PieceRequest *request,
               StepReport *report) {
    const EvalRequest *eval = request->eval;
    Piece piece = {service, request, context,
                   eval->timeout_ms ? eval->timeout_ms : service->options.timeout_ms, report};
    context_set_timeout(context, piece.timeout_ms);
    context->is_patient = true;
    if (!store_check_terms(store_of(context), &eval->terms, &context->error) || !allocate(&piece) ||
        !pin_inputs(&piece))
        return false;
    if (run_as_loops(&piece)) {
        context_suspend(context);
        if (!report_open(report, context, request->kept.count) || !release(&piece))
            return false;
    } else {
        Engine engine;
        Steps *steps =
            open_engine(&engine, &piece, context)
                ? steps_load(&engine.program, eval->expr, piece.kept, request->kept.count, report)
                : NULL;
        if (!steps || !release(&piece))
            return false;
        run(&engine, &piece, steps);
    }
    store_all(&piece);
    return true;
}
