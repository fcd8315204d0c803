#include "lang/loops/repetition.h"

#include "graph/replay/replay.h"
#include "lang/loops/snapshot.h"
#include "lang/loops/tracer.h"

#include <stdlib.h>

enum {
    FEWEST_ITERATIONS = 5,   // that must be left for an attempt
    LONGEST_ATTEMPT = 8,     // the first iterations often differ from the rest
    LONGEST_INNER = 16,      // a longer loop is replayed by itself, not as part of one around it
    FEWEST_WORTHWHILE = 4,   // a replay of fewer counts as a failure
    MOST_LAUNCHES = 1 << 16, // of a replay between two reports of progress
    MOST_TABLE_ROWS = 4096,
    FIRST_TABLE_ROWS = 256,
    HISTORIES = 16,
    MOST_FAILURES = 7,
};

// What earlier runs of a loop have shown.
typedef struct {
    const Syntax *loop;
    int failures, skips; // runs in a row without a replay, and those that are not to try
    int carried_count;
    int carried[TRACER_MAX_CARRIED]; // the slots of the numbers that change
} History;

// A program has one, which serves one loop at a time.
typedef struct Recorder {
    Context memory;
    const Repetition *owner;
    History histories[HISTORIES];
    Snapshot snapshots[2]; // the latest first
    Words numbers;         // the bytes of the frame's variables at the latest snapshot
    int64_t marks;
    Trend trend;
    Words parameters, carried; // a row for each iteration that is about to be replayed
    Recording recording;
    Tracer tracer;
} Recorder;

static void close_recorder(void *object) {
    Recorder *recorder = object;
    context_finish(&recorder->memory);
    free(recorder);
}

static Recorder *find_recorder(Machine *machine) {
    Context *context = machine->env->context;
    if (machine->recorder || !context_charge(context, sizeof(Recorder)))
        return machine->recorder;
    Recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder) {
        (void)FAIL_HOST_MEMORY(&context->error);
        return NULL;
    }
    context_init_within(&recorder->memory, context);
    recorder->recording.memory = &recorder->memory;
    if (!context_defer(context, close_recorder, recorder))
        return NULL;
    machine->tracer = &recorder->tracer;
    return machine->recorder = recorder;
}

static History *find_history(Recorder *recorder, const Syntax *loop) {
    History *history = &recorder->histories[(unsigned)loop->position.line % HISTORIES];
    if (history->loop != loop)
        *history = (History){loop};
    return history;
}

static Value *variable_at(const Machine *machine, int slot) {
    Value *value = &machine->stack[machine->frame->base + (size_t)slot];
    return value->kind == VALUE_BOX ? value->record->slots : value;
}

static Integer count_left(const Repetition *self) {
    return self->loop->kind == SYNTAX_FOR ? iterator_remaining(self->machine->env, self->iterator)
                                          : INT64_MAX;
}

// Inside `try`, an error must find every variable up to date. `explain` lists what is planned.
Repetition repetition_open(Machine *machine, const Syntax *loop, Value iterator) {
    const Env *env = machine->env;
    Repetition self = {machine,
                       loop,
                       iterator,
                       .next_attempt = INT64_MAX,
                       .interval = LONGEST_ATTEMPT,
                       .shows_progress = machine->loops == 1 && !machine->frame->is_library};
    Integer next, step;
    if (env->dry_run || env->graph->explanation || env->graph->verify || env->builders > 0 ||
        machine->frame->is_library || !loop->liveness ||
        machine->frame->scope->kind == SCOPE_MODULE ||
        (loop->kind == SYNTAX_FOR &&
         (loop->first->kind != SYNTAX_NAME || !iterator_read_range(iterator, &next, &step))))
        return self;
    if (loop->kind == SYNTAX_FOR && count_left(&self) > LONGEST_INNER)
        recording_abandon(env->graph);
    History *history = machine->recorder ? find_history(machine->recorder, loop) : NULL;
    if (history && history->skips > 0 && count_left(&self) >= FEWEST_ITERATIONS)
        history->skips--;
    else
        self.next_attempt = 0;
    return self;
}

// Adds to the history the numbers that have changed since the last call, or are traced.
static void find_carried(const Repetition *self, Recorder *recorder, History *history) {
    enum { WORDS = sizeof(Value) / sizeof(int64_t) };
    const Machine *machine = self->machine;
    const int slots = machine->frame->scope->slot_count;
    recorder->numbers.count = 0;
    int64_t *words = words_extend(&recorder->memory, &recorder->numbers, (size_t)slots * WORDS);
    for (int slot = 0; words && slot < slots; slot++, words += WORDS) {
        const Value *now = variable_at(machine, slot);
        const bool is_read = slots_hold(&self->loop->liveness->repeated, slot) ||
                             now != &machine->stack[machine->frame->base + (size_t)slot];
        if (!is_read ||
            (self->loop->kind == SYNTAX_FOR && slot == self->loop->first->variable->slot))
            continue;
        Value before;
        memcpy(&before, words, sizeof before);
        memcpy(words, now, sizeof *now);
        bool is_new =
            self->recorded > 0 && value_is_number(*now) &&
            (before.integer != now->integer || tracer_follows(machine->env, machine->tracer, *now));
        for (int i = 0; i < history->carried_count; i++)
            is_new &= history->carried[i] != slot;
        if (is_new && history->carried_count < TRACER_MAX_CARRIED)
            history->carried[history->carried_count++] = slot;
    }
}

// The snapshot has only the kinds of the carried numbers, and nothing of the counter.
static bool take_snapshot(const Repetition *self, Recorder *recorder, const History *history) {
    Machine *machine = self->machine;
    Value *places[TRACER_MAX_CARRIED + 1], held[TRACER_MAX_CARRIED + 1];
    int count = 0;
    for (; count < history->carried_count; count++)
        if (!value_is_number(*(places[count] = variable_at(machine, history->carried[count]))))
            return false;
    if (self->loop->kind == SYNTAX_FOR)
        places[count++] = machine_variable(machine, self->loop->first->variable);
    for (int i = 0; i < count; i++) {
        held[i] = *places[i];
        *places[i] = (Value){i < history->carried_count ? held[i].kind : VALUE_NONE};
    }
    const Snapshot older = recorder->snapshots[1];
    recorder->snapshots[1] = recorder->snapshots[0];
    recorder->snapshots[0] = older;
    const bool ok =
        machine->env->graph->device && snapshot_take(recorder->snapshots, &recorder->memory,
                                                     machine, self->loop, &recorder->marks);
    while (count-- > 0)
        *places[count] = held[count];
    return ok;
}

static void read_carried(const Machine *machine, const History *history, int count, Value *values) {
    for (int i = 0; i < count; i++)
        values[i] = *variable_at(machine, history->carried[i]);
}

// Runs the traced steps for up to `most` iterations and one more, and fills the tables. Returns how
// many may be replayed.
static int64_t look_ahead(const Repetition *self, Recorder *recorder, const History *history,
                          int64_t distance, int64_t most) {
    Env *env = self->machine->env;
    Tracer *tracer = &recorder->tracer;
    const size_t parameter_bytes = (size_t)tracer->parameter_count * sizeof(Scalar),
                 carried_bytes = (size_t)tracer->carried_count * sizeof(Value);
    Value carried[TRACER_MAX_CARRIED];
    Scalar parameters[TRACER_MAX_STEPS];
    Integer counter = 0, step = 0;
    if (self->loop->kind == SYNTAX_FOR)
        iterator_read_range(self->iterator, &counter, &step);
    read_carried(self->machine, history, tracer->carried_count, carried);
    for (int i = 0; i < tracer->carried_count; i++)
        carried[i].trace = 0;
    recorder->parameters.count = recorder->carried.count = 0;
    int64_t passed = 0;
    for (; passed <= most &&
           tracer_run(env, tracer, counter + passed * step, distance + passed, carried, parameters);
         passed++) {
        words_push_bytes(&recorder->memory, &recorder->parameters, parameters, parameter_bytes);
        words_push_bytes(&recorder->memory, &recorder->carried, carried, carried_bytes);
    }
    return context_failed(&recorder->memory) ? 0 : passed - 1;
}

static void skip(Repetition *self, const Recorder *recorder, const History *history,
                 int64_t count) {
    const size_t carried = (size_t)recorder->tracer.carried_count;
    for (size_t i = 0; i < carried; i++)
        memcpy(variable_at(self->machine, history->carried[i]),
               (const char *)recorder->carried.items +
                   ((size_t)(count - 1) * carried + i) * sizeof(Value),
               sizeof(Value));
    const Snapshot *latest = recorder->snapshots, *before = latest + 1;
    for (size_t i = 0; i < latest->counters.count; i++)
        *(Integer *)latest->counters.items[i] +=
            (Integer)count * (latest->counts.items[i] - before->counts.items[i]);
    if (self->loop->kind == SYNTAX_FOR)
        iterator_skip_range(self->iterator, count);
    self->done += count;
    self->machine->env->context->progress.replayed += count;
    if (self->shows_progress)
        self->machine->env->context->progress.steps_done = self->done;
}

// Returns how many iterations it made, or -1 after a failure.
static int64_t replay(Repetition *self, Recorder *recorder, const History *history) {
    Machine *machine = self->machine;
    const bool is_idle = tracer_is_idle(&recorder->tracer);
    const int64_t possible = (int64_t)MIN(count_left(self), recorder->trend.iterations) - 1;
    int64_t done = 0, rows = FIRST_TABLE_ROWS;
    while (done < possible) {
        int64_t count = MIN(possible - done, MOST_LAUNCHES / recorder->recording.launch_count);
        if (!is_idle)
            count = look_ahead(self, recorder, history, done + 1, MIN(count, rows));
        const Replay given = {&recorder->recording, &recorder->trend, &recorder->snapshots[0].state,
                              (const Scalar *)recorder->parameters.items,
                              (size_t)recorder->tracer.parameter_count};
        if (count > 0 && !error_failed(machine->env->error))
            count = replay_run(machine->env->graph, &given, count);
        if (count <= 0 || error_failed(machine->env->error))
            break;
        skip(self, recorder, history, count);
        done += count;
        rows = MIN(2 * count, MOST_TABLE_ROWS);
        if (!collector_tidy(machine))
            break;
    }
    return error_failed(machine->env->error) ? -1 : done;
}

static void end_attempt(Repetition *self, Recorder *recorder, bool has_paid) {
    self->has_replayed |= has_paid;
    self->interval = has_paid ? 1 : MIN(4 * self->interval, INT32_MAX);
    self->next_attempt = self->done + self->interval;
    self->recorded = 0;
    if (recorder->owner == self) {
        recording_abandon(self->machine->env->graph);
        recorder->owner = NULL;
    }
}

static void begin_recording(Repetition *self, Recorder *recorder, const History *history,
                            bool follows) {
    Env *env = self->machine->env;
    recording_begin(env->graph, &recorder->recording, &recorder->snapshots[0].state, follows);
    tracer_begin(&recorder->tracer);
    for (int i = 0; i < history->carried_count; i++) {
        Value *variable = variable_at(self->machine, history->carried[i]);
        *variable = tracer_add_input(env, &recorder->tracer, STEP_CARRIED, *variable);
    }
    recorder->owner = self;
    self->recorded++;
}

// Whether the recorded iteration has left all as it found it, but for what a replay keeps up.
static bool end_recording(const Repetition *self, Recorder *recorder, const History *history) {
    Env *env = self->machine->env;
    Value carried[TRACER_MAX_CARRIED];
    read_carried(self->machine, history, recorder->tracer.carried_count, carried);
    tracer_end(env, &recorder->tracer, carried);
    return recording_end(env->graph, &recorder->snapshots[0].state) &&
           history->carried_count == recorder->tracer.carried_count &&
           words_equal(&recorder->snapshots[0].words, &recorder->snapshots[1].words);
}

bool repetition_between(Repetition *self) {
    Machine *machine = self->machine;
    Graph *graph = machine->env->graph;
    if (self->recorded == 0 && (self->done < self->next_attempt || graph->recording ||
                                count_left(self) < FEWEST_ITERATIONS))
        return true;
    // Nothing is worth recording before the first kernel.
    if (!graph->device)
        return true;
    Recorder *recorder = find_recorder(machine);
    if (!recorder)
        return false;
    if (self->recorded > 0 && (recorder->owner != self || !graph->recording)) {
        end_attempt(self, recorder, false);
        return true;
    }
    History *history = find_history(recorder, self->loop);
    find_carried(self, recorder, history);
    const bool is_known = take_snapshot(self, recorder, history);
    const bool follows = is_known && self->recorded > 0 && end_recording(self, recorder, history);
    if (follows &&
        trend_find(&recorder->trend, graph, &recorder->recording, &recorder->snapshots[0].state)) {
        const int64_t count = replay(self, recorder, history);
        end_attempt(self, recorder, count >= FEWEST_WORTHWHILE);
        return count >= 0;
    }
    // Before the first iteration, the arrays that it reads may still be lazy.
    if (is_known && self->recorded < LONGEST_ATTEMPT)
        begin_recording(self, recorder, history, follows);
    else if (self->done > 0)
        end_attempt(self, recorder, false);
    return true;
}

void repetition_trace_counter(const Repetition *self) {
    Machine *machine = self->machine;
    if (self->recorded == 0)
        return;
    Value *counter = machine_variable(machine, self->loop->first->variable);
    *counter = tracer_add_input(machine->env, machine->tracer, STEP_COUNTER, *counter);
}

void repetition_close(Repetition *self) {
    Recorder *recorder = self->machine->recorder;
    const bool has_failed = !self->has_replayed && self->interval > LONGEST_ATTEMPT;
    if (!recorder || (!has_failed && !self->has_replayed && self->recorded == 0))
        return;
    History *history = find_history(recorder, self->loop);
    history->failures = has_failed ? MIN(history->failures + 1, MOST_FAILURES) : 0;
    history->skips = (1 << history->failures) / 4;
    end_attempt(self, recorder, false);
}
