// Names take slots only while they are needed, so the collector's work does not grow with the text.
// Except in a trial, every run is atomic, which is what lets the graph go on after a failure.
#include "lang/steps/steps.h"

#include "base/clock.h"
#include "graph/build/subexpression.h"
#include "graph/run/checks.h"
#include "graph/run/run.h"
#include "lang/machine.h"
#include "lang/steps/plan.h"
#include "runtime/convert.h"

enum {
    // A value that is read several times is computed once its formula has grown to so many terms.
    // A loop that the steps spell out would otherwise fuse into ever larger kernels.
    LARGEST_FORMULA = 48,
    MAX_SOURCE_BYTES = 1 << 30, // that a value made from no array counts as having read
};

struct Steps {
    Machine *machine;
    StepPlan plan;
    Frame frame;
    StepName **inputs; // NULL for one that no step mentions
    StepName **kept_names;
    KeptName *kept;
    size_t kept_count;
    Output *outputs;
    int *free_slots, free_count;
    StepReport *report;
    int64_t timeout_ms;
    bool is_trial;
    int fatal; // a failure after which no value can be trusted, or NO_FAILURE
};

static Steps *load(Program *program, const Rolled *text, KeptName *kept, size_t kept_count,
                   StepReport *report) {
    Env *env = program->env;
    Context *context = env->context;
    StepPlan plan;
    if (!step_plan_create(context, env->table, text, &plan) ||
        !report_open(report, context, plan.count + kept_count))
        return NULL;
    const size_t names = (size_t)plan.unit->top.slot_count;
    Steps *steps = context_reserve(context, 1, sizeof *steps);
    if (!steps)
        return NULL;
    *steps = (Steps){env->machine,
                     plan,
                     {&plan.unit->top},
                     context_reserve(context, program->input_count, sizeof(StepName *)),
                     context_reserve(context, kept_count, sizeof(StepName *)),
                     kept,
                     kept_count,
                     context_reserve(context, kept_count, sizeof(Output)),
                     context_reserve(context, names, sizeof(int)),
                     .report = report,
                     .is_trial = text->loop_count > 0,
                     .fatal = NO_FAILURE};
    // With room for all names and one value more, taking a slot cannot fail.
    if (context_failed(context) || !machine_reserve(env->machine, names + 1))
        return NULL;
    env->machine->height = 0;
    for (size_t i = 0; i < program->input_count; i++)
        steps->inputs[i] = step_plan_find(&plan, program->inputs[i].name);
    for (size_t i = 0; i < kept_count; i++) {
        if (!(steps->kept_names[i] = step_plan_find(&plan, kept[i].name))) {
            error_set(&context->error, ERROR_VALUE, "keep: no step has the name '%.*s'",
                      SPAN_PRINT(kept[i].name));
            return NULL;
        }
        steps->kept_names[i]->last_step = SIZE_MAX;
    }
    plan.unit->top.slot_count = 0;
    machine_enter(env->machine, &steps->frame);
    env->graph->atomic.is_on = !steps->is_trial;
    context_allow_sweeps(context);
    return steps;
}

Steps *steps_load(Program *program, Span text, KeptName *kept, size_t kept_count,
                  StepReport *report) {
    return load(program, &(Rolled){text}, kept, kept_count, report);
}

Steps *steps_load_trial(Program *program, const Rolled *rolled, KeptName *kept, size_t kept_count,
                        StepReport *report) {
    return load(program, rolled, kept, kept_count, report);
}

static Value *find_slot(Steps *steps, StepName *name) {
    Machine *machine = steps->machine;
    if (name->slot == NO_SLOT && steps->free_count > 0) {
        name->slot = steps->free_slots[--steps->free_count];
    } else if (name->slot == NO_SLOT) {
        name->slot = steps->plan.unit->top.slot_count++;
        machine->stack[machine->height++] = NO_VALUE;
    }
    name->variable->slot = name->slot;
    return &machine->stack[name->slot];
}

static void free_slot(Steps *steps, StepName *name) {
    if (name->slot == NO_SLOT)
        return;
    steps->machine->stack[name->slot] = NO_VALUE;
    steps->free_slots[steps->free_count++] = name->slot;
    name->slot = NO_SLOT;
}

// Moves the context's error into the report, and leaves the graph fit to go on.
static int take_failure(Steps *steps, int input) {
    Env *env = steps->machine->env;
    Graph *graph = env->graph;
    if (input < 0)
        exception_describe(steps->machine);
    graph_wait(graph);
    const ErrorKind kind = env->error->kind;
    const int failure = report_add_failure(steps->report, env->error, input);
    if (steps->fatal == NO_FAILURE &&
        (steps->is_trial || graph->is_torn || kind == ERROR_INTERNAL || kind == ERROR_UNAVAILABLE))
        steps->fatal = failure;
    env_clear_error(env);
    graph->checks.count = 0;
    graph->checks.has_unverified_nodes = false;
    subexpression_forget_all(graph);
    return failure;
}

static void lose(Steps *steps, StepName *name, int failure) {
    name->failure = failure;
    free_slot(steps, name);
}

// Gives an array a cell of its own.
static bool own_value(Steps *steps, StepName *name, Value value) {
    Env *env = steps->machine->env;
    if (value.kind == VALUE_ARRAY && !error_failed(env->error))
        value = cell_create(env, cell_read(env, value), OP_CREATES);
    if (!error_failed(env->error))
        *find_slot(steps, name) = value;
    return !error_failed(env->error);
}

void steps_give(Steps *steps, size_t input, Value value) {
    StepName *name = steps->inputs[input];
    if (!name)
        env_clear_error(steps->machine->env);
    else if (!own_value(steps, name, value))
        lose(steps, name, take_failure(steps, (int)input));
}

static Node *find_node(Steps *steps, StepName *name) {
    const Value *value = name->slot == NO_SLOT ? NULL : find_slot(steps, name);
    return value && value->kind == VALUE_ARRAY && value->cell ? value->cell->node : NULL;
}

static bool is_in_memory(Node *node) {
    return node_unreshaped(node)->buffer != NULL;
}

// The failure that lost one of the names, or NO_FAILURE once they all have slots.
static int admit(Steps *steps, const Mention *mentions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (mentions[i].name->failure != NO_FAILURE)
            return mentions[i].name->failure;
        find_slot(steps, mentions[i].name);
    }
    return steps->fatal;
}

// All that can fail on the data does so here, before anything is written in place.
static bool execute(Steps *steps, Syntax *statement, StepName *target) {
    Machine *machine = steps->machine;
    Value result;
    return execute_block(machine, &(Syntax){SYNTAX_BLOCK, .first = statement}, &result) ==
               FLOW_NEXT &&
           own_value(steps, target, *find_slot(steps, target)) &&
           (steps->is_trial || collector_verify(machine));
}

// Whether the value that the step has just defined should be computed at once. An update would
// otherwise run with the next write, and its failure be taken for that one's.
static bool should_compute(Steps *steps, const Step *step) {
    StepName *target = step->target;
    Node *node = find_node(steps, target);
    if (!node)
        return !value_is_atom(*find_slot(steps, target));
    int size = 1;
    size_t widest = 0;
    for (const Mention *mention = step->mentions;
         mention < step->mentions + step->definition_mentions; mention++) {
        Node *read = find_node(steps, mention->name);
        if (!read)
            continue;
        const bool is_stored = is_in_memory(read);
        size = MIN(size + mention->is_view + (is_stored ? 0 : mention->name->size),
                   2 * LARGEST_FORMULA);
        widest = MAX(widest, is_stored ? node_bytes(read) : mention->name->widest);
    }
    target->size = size;
    target->widest = widest ? widest : MIN(node_bytes(node), MAX_SOURCE_BYTES);
    return node->kind == NODE_UPDATE ||
           (target->reads > 1 && node_bytes(node) <= target->widest &&
            (int64_t)size * MAX(target->view_reads, 1) > LARGEST_FORMULA);
}

static void drop_dead(Steps *steps, const Step *step) {
    const size_t number = (size_t)(step - steps->plan.steps);
    for (size_t i = 0; i < step->mention_count; i++)
        if (step->mentions[i].name->last_step == number && step->mentions[i].name != step->target)
            free_slot(steps, step->mentions[i].name);
}

// A deadline that passes once the kernels have been launched does not undo them.
static bool compute(Steps *steps, StepName *name, Node *replaced) {
    Env *env = steps->machine->env;
    Node *node = find_node(steps, name);
    if (collector_compute(steps->machine, find_slot(steps, name), replaced))
        return true;
    if (!node || !is_in_memory(node) || env->graph->is_torn || !context_interrupted(env->context))
        return false;
    env_clear_error(env);
    return true;
}

// The failure, or NO_FAILURE.
static int write_into(Steps *steps, const Step *step) {
    Machine *machine = steps->machine;
    StepName *target = step->target;
    Node *old = find_node(steps, target);
    int failure = admit(steps, step->mentions + step->definition_mentions,
                        step->mention_count - step->definition_mentions);
    if (failure != NO_FAILURE)
        return failure;
    const Value before = old ? value_array(old) : *find_slot(steps, target);
    machine->stack[machine->height++] = before;
    const bool is_built = execute(steps, step->write, target);
    machine->height--;
    drop_dead(steps, step);
    if (is_built && compute(steps, target, old))
        return NO_FAILURE;
    machine_locate(machine, step->write);
    failure = take_failure(steps, -1);
    if (!own_value(steps, target, before))
        lose(steps, target, take_failure(steps, -1));
    return failure;
}

static void restart_deadline(const Steps *steps) {
    Context *context = steps->machine->env->context;
    context->started = clock_now();
    context_set_timeout(context, steps->timeout_ms);
}

// The step's value is the loop's argument, and nothing else holds those arrays that end with it.
static bool run_loop(Steps *steps, const Step *step) {
    Machine *machine = steps->machine;
    const Unit *loop = step->loop;
    drop_dead(steps, step);
    Frame frame = {&loop->top, .base = machine->height};
    if (!machine_reserve(machine, (size_t)loop->top.slot_count))
        return false;
    const Variable *arguments = table_get(&loop->top.names, span_of(LOOP_ARGUMENTS));
    machine->stack[frame.base + (size_t)arguments->slot] = *find_slot(steps, step->target);
    *find_slot(steps, step->target) = NO_VALUE;
    Value result = NO_VALUE;
    machine_enter(machine, &frame);
    machine->owns_values = true;
    const bool ok = execute_block(machine, loop->tree, &result) == FLOW_NEXT;
    machine->owns_values = false;
    machine_leave(machine);
    machine->height = frame.base;
    return ok && own_value(steps, step->target, result);
}

static int define(Steps *steps, const Step *step) {
    StepName *target = step->target;
    const int failure = admit(steps, step->mentions, step->definition_mentions);
    if (failure != NO_FAILURE)
        return failure;
    find_slot(steps, target);
    // A step that only names another array is not interrupted, so a write never loses that.
    Context *context = steps->machine->env->context;
    const bool only_names = step->definition->first->next->kind == SYNTAX_NAME;
    const Interruptions interruptions = context_suspend(context);
    if (!only_names)
        context_resume(context, interruptions);
    bool ok = execute(steps, step->definition, target);
    context_resume(context, interruptions);
    ok = ok && (!step->loop || run_loop(steps, step));
    if (ok && should_compute(steps, step) && !step->write) {
        drop_dead(steps, step);
        ok = compute(steps, target, NULL);
    }
    if (ok)
        return NO_FAILURE;
    machine_locate(steps->machine, step->definition);
    return take_failure(steps, -1);
}

static void run_step(Steps *steps, const Step *step) {
    StepName *target = step->target;
    restart_deadline(steps);
    int failure = target->failure = define(steps, step);
    target->is_written = step->write != NULL;
    target->line = step->definition->position.line;
    if (failure == NO_FAILURE && step->write && (failure = write_into(steps, step)) != NO_FAILURE)
        report_add_casualty(steps->report, (size_t)step->write->position.line, failure, false);
    drop_dead(steps, step);
    if (target->failure != NO_FAILURE || target->last_step == (size_t)(step - steps->plan.steps))
        free_slot(steps, target);
    // What failed here was only the tidying, unless it was fatal.
    if (!collector_sweep(steps->machine))
        take_failure(steps, -1);
}

// Gives the names from `first` on their arrays, unless they are lost.
static bool deliver(Steps *steps, size_t first, size_t count) {
    Machine *machine = steps->machine;
    Env *env = machine->env;
    restart_deadline(steps);
    Value *items = context_reserve(env->context, count, sizeof *items);
    size_t wanted = 0;
    bool is_ready = true;
    for (size_t i = first; items && i < first + count; i++) {
        StepName *name = steps->kept_names[i];
        if (name->failure != NO_FAILURE)
            continue;
        if (!find_node(steps, name))
            return FAIL(env->error, ERROR_TYPE, "keep: '%.*s' is not an array",
                        SPAN_PRINT(steps->kept[i].name));
        items[wanted] = *find_slot(steps, name);
        is_ready &= is_in_memory(find_node(steps, name));
        steps->outputs[wanted++] = (Output){find_node(steps, name), .on_device = true};
    }
    // What has been written is kept even by a request that was cancelled.
    const Interruptions interruptions = context_suspend(env->context);
    if (!is_ready)
        context_resume(env->context, interruptions);
    const bool ok =
        items &&
        (is_ready || collector_compute(
                         machine, &(Value){VALUE_TUPLE, .items = items, .count = wanted}, NULL)) &&
        graph_run(env->graph, steps->outputs, wanted);
    context_resume(env->context, interruptions);
    const Output *output = steps->outputs;
    for (size_t i = first; ok && i < first + count; i++)
        if (steps->kept_names[i]->failure == NO_FAILURE)
            steps->kept[i] = (KeptName){steps->kept[i].name, (output++)->array,
                                        steps->kept_names[i]->is_written};
    return ok;
}

// After they have failed together. That error may belong to any of them.
static void deliver_each(Steps *steps) {
    const size_t failures = steps->report->failure_count;
    take_failure(steps, -1);
    if (steps->fatal == NO_FAILURE)
        steps->report->failure_count = failures;
    for (size_t i = 0; i < steps->kept_count && steps->fatal == NO_FAILURE; i++) {
        StepName *name = steps->kept_names[i];
        if (deliver(steps, i, 1))
            continue;
        if (find_node(steps, name))
            error_locate(steps->machine->env->error, name->line, 1);
        lose(steps, name, take_failure(steps, -1));
    }
}

void steps_run(Steps *steps, int64_t timeout_ms) {
    Machine *machine = steps->machine;
    Context *context = machine->env->context;
    const int64_t started = context->started;
    steps->timeout_ms = timeout_ms;
    machine->collected.device_bytes = context->memory.held;
    machine->env->builders = 0;
    for (size_t i = 0; i < steps->plan.count && !(steps->is_trial && steps->fatal != NO_FAILURE);
         i++)
        run_step(steps, &steps->plan.steps[i]);
    if (steps->fatal == NO_FAILURE &&
        !(deliver(steps, 0, steps->kept_count) && graph_wait(machine->env->graph)))
        deliver_each(steps);
    for (size_t i = 0; i < steps->kept_count; i++) {
        const StepName *name = steps->kept_names[i];
        const int failure = name->failure != NO_FAILURE ? name->failure : steps->fatal;
        if (failure == NO_FAILURE)
            continue;
        steps->kept[i].array.buffer = NULL;
        report_add_casualty(steps->report, i, failure, true);
    }
    context_suspend(context);
    graph_wait(machine->env->graph);
    context->started = started;
    machine->env->builders = 1;
}
