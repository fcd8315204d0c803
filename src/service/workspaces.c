#include "service/workspaces.h"

#include "base/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

#define PATIENCE (5 * SECOND)          // with a piece whose connection has ended
#define ENDED_LIFE (60 * SECOND)       // in which the pieces that were under way are refused
#define LONGEST_LIFE (172800 * SECOND) // of an idle workspace
#define EXPIRY_INTERVAL (10 * SECOND)

// What went wrong in a piece. Its failures and casualties follow it in memory.
typedef struct Outcome {
    struct Outcome *next;
    uint64_t number;
    size_t bytes;
    StepReport report;
} Outcome;

typedef struct Workspace {
    struct Workspace *prev, *next; // among those that run a piece
    Tenant *tenant;
    uint64_t first_known, next_number; // the pieces between these can be answered again
    Outcome *outcomes;                 // the oldest first
    int64_t expires;
    int users; // the request that runs, and those that wait for it
    bool is_running, has_ended;
    atomic_bool cancel;
    const atomic_bool *hangup; // of the request that runs
    int64_t attended;          // when a client was last known to wait for it
} Workspace;

enum { WORKSPACE_BYTES = sizeof(Workspace) + TABLE_ENTRY_BYTES + 64 };

static void drop_oldest(Workspace *workspace) {
    Outcome *outcome = workspace->outcomes;
    workspace->outcomes = outcome->next;
    host_share_give_kept(&workspace->tenant->host, outcome->bytes);
    free(outcome);
}

static void destroy(void *object) {
    Workspace *workspace = object;
    while (workspace->outcomes)
        drop_oldest(workspace);
    host_share_give_kept(&workspace->tenant->host, WORKSPACE_BYTES);
    free(workspace);
}

static bool check_name(Span name, Error *error) {
    bool is_valid = name.length == WORKSPACE_NAME_DIGITS;
    for (size_t i = 0; is_valid && i < name.length; i++)
        is_valid = name.data[i] && strchr("0123456789abcdef", name.data[i]);
    return is_valid ||
           FAIL(error, ERROR_VALUE,
                "a workspace is named by %d random hexadecimal digits in lower case, not '%.*s'",
                WORKSPACE_NAME_DIGITS, SPAN_PRINT(name));
}

// With the lock held. NULL on failure.
static Workspace *find_or_add(Workspaces *workspaces, Context *context, Span name,
                              uint64_t number) {
    struct {
        Tenant *tenant;
        char name[WORKSPACE_NAME_DIGITS + 4];
    } both = {context->caller.tenant, ""};
    memcpy(both.name, name.data, name.length);
    const Span key = {(const char *)&both, sizeof both};
    Workspace *workspace = table_get(&workspaces->by_name, key);
    if (workspace || !host_share_keep(&both.tenant->host, WORKSPACE_BYTES, &context->error))
        return workspace;
    if ((workspace = malloc(sizeof *workspace)) &&
        table_add(&workspaces->by_name, key, workspace)) {
        *workspace =
            (Workspace){.tenant = both.tenant, .first_known = number, .next_number = number};
        return workspace;
    }
    free(workspace);
    host_share_give_kept(&both.tenant->host, WORKSPACE_BYTES);
    (void)FAIL_HOST_MEMORY(&context->error);
    return NULL;
}

static bool await_turn(Workspaces *workspaces, Workspace *workspace, Context *context) {
    workspace->users++;
    while (workspace->is_running && context_wait(context, &workspaces->changed, &workspaces->mutex))
        workspace->attended = clock_now();
    workspace->users--;
    return !context_failed(context);
}

// `memory` has room for what the report points to.
static StepReport copy_report(const StepReport *report, void *memory) {
    StepFailure *failures = memory;
    Casualty *casualties =
        mempcpy(failures, report->failures, report->failure_count * sizeof *failures);
    memcpy(casualties, report->casualties, report->casualty_count * sizeof *casualties);
    return (StepReport){failures, casualties, report->failure_count, report->casualty_count};
}

static size_t report_bytes(const StepReport *report) {
    return report->failure_count * sizeof(StepFailure) + report->casualty_count * sizeof(Casualty);
}

// Without the memory for it, this piece and those before it cannot be answered again.
static void remember(Workspace *workspace, const StepReport *report) {
    const uint64_t number = workspace->next_number++;
    if (workspace->next_number - workspace->first_known > WORKSPACE_MAX_IN_FLIGHT)
        workspace->first_known++;
    while (workspace->outcomes && workspace->outcomes->number < workspace->first_known)
        drop_oldest(workspace);
    if (report->casualty_count == 0)
        return;
    HostShare *share = &workspace->tenant->host;
    const size_t bytes = sizeof(Outcome) + report_bytes(report);
    Outcome *outcome = malloc(bytes);
    if (outcome && host_share_keep(share, bytes, &(Error){0})) {
        *outcome = (Outcome){NULL, number, bytes, copy_report(report, outcome + 1)};
        LL_APPEND(workspace->outcomes, outcome);
    } else {
        free(outcome);
        workspace->first_known = workspace->next_number;
    }
}

static bool answer_again(const Workspace *workspace, Context *context, uint64_t number,
                         StepReport *report) {
    if (workspace->has_ended)
        return FAIL(&context->error, ERROR_CONFLICT, "the workspace has been ended");
    if (number > workspace->next_number)
        return FAIL(&context->error, ERROR_CONFLICT,
                    "piece %" PRIu64 " is out of order: the workspace waits for %" PRIu64, number,
                    workspace->next_number);
    if (number < workspace->first_known)
        return FAIL(&context->error, ERROR_MISSING,
                    "piece %" PRIu64 " has run, and its outcome is no longer known", number);
    const Outcome *outcome = workspace->outcomes;
    while (outcome && outcome->number != number)
        outcome = outcome->next;
    void *memory = outcome ? context_reserve(context, report_bytes(&outcome->report), 1) : NULL;
    if (memory)
        *report = copy_report(&outcome->report, memory);
    return !context_failed(context);
}

// Lets go of the lock meanwhile.
static void run_next(Service *service, Workspace *workspace, Context *context,
                     const PieceRequest *request, StepReport *report) {
    Workspaces *workspaces = &service->workspaces;
    workspace->is_running = true;
    workspace->attended = clock_now();
    workspace->hangup = context->cancel;
    atomic_store(&workspace->cancel, false);
    context->cancel = &workspace->cancel;
    DL_APPEND(workspaces->running, workspace);
    pthread_mutex_unlock(&workspaces->mutex);
    const bool has_run = piece_run(service, context, request, report);
    pthread_mutex_lock(&workspaces->mutex);
    DL_DELETE(workspaces->running, workspace);
    context->cancel = workspace->hangup;
    workspace->is_running = false;
    if (has_run)
        remember(workspace, report);
    pthread_cond_broadcast(&workspaces->changed);
}

bool workspaces_run(Service *service, Context *context, const PieceRequest *request,
                    StepReport *report) {
    Workspaces *workspaces = &service->workspaces;
    const Terms *terms = &request->eval->terms;
    *report = (StepReport){0};
    if (!check_name(request->workspace, &context->error))
        return false;
    if (request->number > WORKSPACE_MAX_NUMBER)
        return FAIL(&context->error, ERROR_VALUE, "a piece's number is below 2**40");
    pthread_mutex_lock(&workspaces->mutex);
    Workspace *workspace = find_or_add(workspaces, context, request->workspace, request->number);
    if (workspace && await_turn(workspaces, workspace, context)) {
        if (request->number == workspace->next_number && !workspace->has_ended)
            run_next(service, workspace, context, request, report);
        else
            answer_again(workspace, context, request->number, report);
    }
    if (workspace && !workspace->has_ended)
        workspace->expires =
            clock_now() + (terms->lease
                               ? MIN(terms->lease + terms->grace + ENDED_LIFE, LONGEST_LIFE)
                               : LONGEST_LIFE);
    pthread_mutex_unlock(&workspaces->mutex);
    return !context_failed(context);
}

bool workspaces_end(Service *service, Context *context, Span name) {
    Workspaces *workspaces = &service->workspaces;
    if (!check_name(name, &context->error))
        return false;
    pthread_mutex_lock(&workspaces->mutex);
    Workspace *workspace = find_or_add(workspaces, context, name, 0);
    if (workspace) {
        workspace->has_ended = true;
        workspace->expires = clock_now() + ENDED_LIFE;
        atomic_store(&workspace->cancel, true);
        await_turn(workspaces, workspace, context);
    }
    pthread_mutex_unlock(&workspaces->mutex);
    return !context_failed(context);
}

static void expire(Workspaces *workspaces, int64_t now) {
    workspaces->next_expiry = now + EXPIRY_INTERVAL;
    for (TableEntry *slot = workspaces->by_name.head, *next; slot; slot = next) {
        Workspace *workspace = table_value(slot);
        next = table_next(slot);
        if (workspace->expires <= now && !workspace->is_running && workspace->users == 0) {
            table_remove(&workspaces->by_name, slot);
            destroy(workspace);
        }
    }
}

void workspaces_keep_house(Workspaces *workspaces) {
    const int64_t now = clock_now();
    pthread_mutex_lock(&workspaces->mutex);
    for (Workspace *workspace = workspaces->running; workspace; workspace = workspace->next)
        if (!workspace->hangup || !atomic_load(workspace->hangup))
            workspace->attended = now;
        else if (now > workspace->attended + PATIENCE)
            atomic_store(&workspace->cancel, true);
    if (now >= workspaces->next_expiry)
        expire(workspaces, now);
    pthread_mutex_unlock(&workspaces->mutex);
}

void workspaces_close(Workspaces *workspaces) {
    table_clear(&workspaces->by_name, destroy);
}
