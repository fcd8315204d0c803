// Finds all that a program can still reach: its live variables, its modules, and the machine's
// stack. Of that it has the graph compute what the next iteration reads and what was written in
// part. Everything else stays lazy, so that it fuses into its reader or is never computed, and the
// rest is freed.
#include "graph/run/advance.h"
#include "graph/run/checks.h"
#include "lang/machine.h"

enum {
    // A round goes through all that is reachable. So it waits until the program has made one node
    // for this many of those, or has taken more memory.
    COST_PER_NODE = 64,
    // Growth of so much, on the host or on the device, ends the batch so that a sweep can follow.
    GROWTH_BYTES = 1 << 20,
    // A loop in the library stays lazy until it has made so many nodes.
    MOST_LIBRARY_NODES = 1 << 12,

    MAX_REACHED = 1 << 24,
    // A larger array that a loop only reads is computed again in each iteration.
    MAX_INVARIANT_BYTES = 1 << 30,
};

typedef enum {
    ROUND_SWEEPS,   // it computes nothing
    ROUND_ADVANCES, // it computes updates, and what is wanted
    ROUND_FINISHES, // everything is wanted; a builder is running, so it cannot sweep
    ROUND_SETTLES,  // it only runs the pending checks
} Purpose;

typedef struct {
    Machine *machine;
    Purpose purpose;
    const Slots *live;  // of the current frame; NULL for all
    const Syntax *loop; // whose iteration has ended, or NULL
    const Value *item;  // to be computed, or NULL
    int64_t first_node;
    bool is_due; // however little has happened

    Context *context;
    Pointers unvisited;    // values
    Pointers held, wanted; // nodes
    Pointers kept;         // addresses
    Pointers dead_boxes;   // of variables that their frames no longer read
    bool is_wanted;        // what is being traced is to be computed
    int64_t cost;
} Round;

static bool computes(const Round *round) {
    return round->purpose == ROUND_ADVANCES || round->purpose == ROUND_FINISHES;
}

static void keep(Round *round, const void *address) {
    if (address)
        context_push(round->context, &round->kept, address);
}

static void reach_node(Round *round, Node *node) {
    const bool is_vast = node->id < round->first_node && node_bytes(node) > MAX_INVARIANT_BYTES;
    context_push(round->context, &round->held, node);
    if (node->kind == NODE_UPDATE || (round->is_wanted && !is_vast))
        context_push(round->context, &round->wanted, node);
}

static void reach(Round *round, const Value *value) {
    if (++round->cost > MAX_REACHED)
        error_set(&round->context->error, ERROR_TOO_LARGE,
                  "the program's tuples and lists hold too many items");
    else if (!value_is_atom(*value))
        context_push(round->context, &round->unvisited, value);
}

// False if this round has been there.
static bool mark(Round *round, int64_t *traced) {
    if (*traced == round->machine->collected.rounds)
        return false;
    *traced = round->machine->collected.rounds;
    keep(round, traced);
    return true;
}

static void visit_record(Round *round, Record *record) {
    for (size_t i = mark(round, &record->traced) ? 0 : record->count; i < record->count; i++)
        if (record->slots[i].kind != VALUE_ABSENT)
            reach(round, &record->slots[i]);
}

static void visit(Round *round, const Value *value) {
    Cell *cell = value->cell;
    if (value->kind == VALUE_ARRAY)
        keep(round, value->view);
    if (cell && !mark(round, &cell->traced))
        return;
    if (value->kind == VALUE_ARRAY) {
        keep(round, cell ? cell->own : NULL);
        reach_node(round, cell ? cell->node : value->node);
    } else if (value->kind == VALUE_STRING) {
        keep(round, value->string.data);
    } else if (value_is_collection(*value)) {
        const Value *contents = cell ? &cell->contents : value;
        keep(round, contents->items);
        keep(round, value->fields);
        keep(round, cell ? cell->index : NULL);
        for (size_t i = 0; !contents->is_plain && i < contents->count; i++)
            reach(round, &contents->items[i]);
    } else {
        if (value_is_record(*value) && !value_is_shared(*value))
            visit_record(round, value->record);
        keep(round, value->self);
        if (value->self)
            reach(round, value->self);
    }
}

static void visit_all(Round *round) {
    while (round->unvisited.count > 0 && !context_failed(round->context))
        visit(round, round->unvisited.items[--round->unvisited.count]);
}

static void trace(Round *round, const Value *root) {
    reach(round, root);
    visit_all(round);
}

static size_t slot_count(const Frame *frame) {
    return frame->scope && frame->scope->kind != SCOPE_MODULE ? (size_t)frame->scope->slot_count
                                                              : 0;
}

static bool is_live(const Slots *live, size_t slot) {
    return !live || slots_hold(live, (int)slot);
}

static const Slots *live_during(const Frame *frame) {
    return frame->statement && frame->statement->liveness ? &frame->statement->liveness->during
                                                          : NULL;
}

static const Slots *live_in(const Round *round, const Frame *frame) {
    return frame == round->machine->frame ? round->live : live_during(frame);
}

// What the loop's next iteration reads. Without liveness that may be any variable.
static void trace_repeated(Round *round) {
    const Frame *frame = round->machine->frame;
    const Slots *repeated = round->loop->liveness ? &round->loop->liveness->repeated : NULL;
    for (size_t slot = 0; slot < slot_count(frame); slot++)
        if (is_live(repeated, slot))
            trace(round, &round->machine->stack[frame->base + slot]);
    if (frame->globals && !frame->is_library)
        trace(round, &(Value){VALUE_NAMESPACE, .record = frame->globals});
}

// The variables of a timed program that die without having been read.
static void trace_unread(Round *round) {
    for (const Frame *frame = round->machine->frame; frame; frame = frame->caller)
        for (size_t slot = 0; slot < slot_count(frame); slot++) {
            Value *variable = &round->machine->stack[frame->base + slot];
            if (variable->is_unread && !is_live(live_in(round, frame), slot))
                trace(round, variable);
        }
}

// Traces the stack, and drops the variables that are dead. A function may still hold the box of
// one.
static void trace_stack(Round *round) {
    Machine *machine = round->machine;
    size_t end = machine->height;
    for (const Frame *frame = machine->frame; frame; end = frame->base, frame = frame->caller) {
        const Slots *live = live_in(round, frame);
        for (size_t slot = 0; frame->base + slot < end; slot++) {
            Value *value = &machine->stack[frame->base + slot];
            if (slot >= slot_count(frame) || is_live(live, slot) ||
                (value->is_unread && !computes(round)))
                trace(round, value);
            else if (value->kind == VALUE_BOX)
                context_push(round->context, &round->dead_boxes, value->record);
            else
                *value = NO_VALUE;
        }
    }
}

static void trace_modules(Round *round) {
    const Pointers *modules = &round->machine->namespaces;
    for (size_t i = 0; i < modules->count; i++)
        visit_record(round, modules->items[i]);
    visit_all(round);
}

// A cell is traced once, so those that are wanted come first.
static void trace_all(Round *round) {
    Machine *machine = round->machine;
    round->context = machine->env->context;
    machine->collected.rounds++;
    round->is_wanted = true;
    if (round->item)
        trace(round, round->item);
    if (round->loop)
        trace_repeated(round);
    if (machine->is_timed && computes(round))
        trace_unread(round);
    round->is_wanted = round->purpose == ROUND_FINISHES;
    trace_stack(round);
    trace_modules(round);
    if (machine->shown.cell)
        trace(round, &machine->shown);
    for (size_t i = 0; i < round->dead_boxes.count; i++) {
        Record *box = round->dead_boxes.items[i];
        if (mark(round, &box->traced))
            box->slots[0] = NO_VALUE;
    }
}

static bool sweep(Round *round) {
    Machine *machine = round->machine;
    Env *env = machine->env;
    const void *const others[] = {machine->stack,
                                  machine->namespaces.items,
                                  machine->recorder,
                                  env->context->output.data,
                                  round->held.items,
                                  round->wanted.items,
                                  env->streams.generators[GENERATOR_XORWOW],
                                  env->streams.generators[GENERATOR_MRG32K3A]};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        keep(round, others[i]);
    if (!graph_keep(env->graph, &round->held, &round->kept) || context_failed(round->context))
        return false;
    env->string_tail.end = NULL;
    context_allow_sweeps(round->context);
    context_sweep(round->context, &round->kept);
    return true;
}

static bool host_has_grown(const Machine *machine) {
    const size_t host_bytes = machine->collected.host_bytes;
    return machine->env->context->arena.total > host_bytes + MAX(host_bytes / 2, GROWTH_BYTES);
}

static bool has_grown(const Machine *machine) {
    return host_has_grown(machine) ||
           machine->env->context->memory.held > machine->collected.device_bytes + GROWTH_BYTES;
}

static bool run_round(Round round) {
    Machine *machine = round.machine;
    Env *env = machine->env;
    Graph *graph = env->graph;
    if (has_grown(machine))
        graph_wait(graph);
    const bool sweeps = graph_is_idle(graph) && env->builders == 0;
    trace_all(&round);
    if (error_failed(env->error) || (sweeps && !sweep(&round)))
        return false;
    if (round.purpose != ROUND_SWEEPS) {
        if (!(env->dry_run ? graph_simulate_advance : graph_advance)(graph, &round.wanted,
                                                                     &round.held))
            return false;
        env->updated = false;
        machine->collected.cost = round.cost;
        machine->collected.nodes = graph->nodes;
    }
    if (sweeps) {
        machine->collected.host_bytes = env->context->arena.total;
        machine->collected.device_bytes = env->context->memory.held;
    }
    return true;
}

// Leaves the round out where too little has happened to pay for it.
static bool consider_round(Round round) {
    Machine *machine = round.machine;
    Env *env = machine->env;
    const int64_t nodes = env->graph->nodes - machine->collected.nodes;
    if (env->builders > 0)
        return graph_keep_pace(env->graph);
    if (round.purpose != ROUND_SWEEPS)
        env->updated = false;
    const bool is_due = round.is_due || has_grown(machine) ||
                        (round.purpose != ROUND_SWEEPS && nodes > 0 &&
                         nodes * COST_PER_NODE >= machine->collected.cost);
    return is_due ? run_round(round) : graph_keep_pace(env->graph);
}

bool collector_end_write(Machine *machine, bool ends_statement) {
    const Frame *frame = machine->frame;
    if (!machine->env->updated || frame->is_library || !frame->scope->unit->collects)
        return true;
    const Liveness *liveness = frame->statement ? frame->statement->liveness : NULL;
    return consider_round((Round){machine, ROUND_ADVANCES,
                                  !liveness        ? NULL
                                  : ends_statement ? &liveness->after
                                                   : &liveness->during});
}

bool collector_end_iteration(Machine *machine, const Syntax *loop, int64_t first_node,
                             bool is_due) {
    const Graph *graph = machine->env->graph;
    const int64_t since = MAX(first_node, machine->collected.nodes);
    // Each wait would compute all the earlier iterations again.
    const bool stays_lazy = machine->frame->is_library && graph->nodes_at_fetch <= since &&
                            graph->nodes - since < MOST_LIBRARY_NODES;
    return consider_round((Round){machine, stays_lazy ? ROUND_SWEEPS : ROUND_ADVANCES,
                                  loop->liveness ? &loop->liveness->between : NULL,
                                  stays_lazy ? NULL : loop, NULL, first_node, is_due});
}

bool collector_end_item(Machine *machine, Value item, size_t held_before) {
    const bool took_memory =
        item.kind != VALUE_ABSENT && collector_count_taken(machine) > held_before + GROWTH_BYTES;
    if (took_memory && machine->env->builders == 0)
        return run_round((Round){machine, ROUND_ADVANCES, NULL, NULL, &item, INT64_MAX});
    return !has_grown(machine) ||
           consider_round(
               (Round){machine, machine->frame->is_library ? ROUND_SWEEPS : ROUND_ADVANCES});
}

bool collector_tidy(Machine *machine) {
    return !host_has_grown(machine) || consider_round((Round){machine, ROUND_SWEEPS});
}

bool collector_compute_unread(Machine *machine, Value dropped, bool ends_frame) {
    static const Slots none;
    const Frame *frame = machine->frame;
    bool has_work = dropped.kind != VALUE_ABSENT;
    for (size_t slot = 0; ends_frame && slot < slot_count(frame); slot++)
        has_work |= machine->stack[frame->base + slot].is_unread;
    return !has_work || machine->env->builders > 0 ||
           run_round((Round){machine, ROUND_ADVANCES, ends_frame ? &none : live_during(frame), NULL,
                             &dropped});
}

// Its one builder holds no arrays; any other may.
bool collector_synchronize(Env *env) {
    Machine *machine = env->machine;
    return env->dry_run ||
           ((env->builders > 1 ||
             run_round((Round){machine, ROUND_FINISHES, live_during(machine->frame)})) &&
            graph_settle(env->graph) && graph_wait(env->graph));
}

static bool settle(Machine *machine, bool advances) {
    Env *env = machine->env;
    if (env->dry_run || env->graph->verify || graph_is_settled(env->graph))
        return true;
    Round round = {machine, ROUND_SETTLES, live_during(machine->frame)};
    trace_all(&round);
    return !error_failed(env->error) && graph_settle_held(env->graph, &round.held, advances);
}

bool collector_settle(Machine *machine) {
    return settle(machine, false);
}

bool collector_verify(Machine *machine) {
    return settle(machine, true);
}

bool collector_compute(Machine *machine, const Value *item, Node *replaced) {
    Env *env = machine->env;
    env->graph->atomic.replaced = replaced;
    env->builders++;
    const bool ok = run_round((Round){machine, ROUND_ADVANCES, NULL, NULL, item});
    env->builders--;
    env->graph->atomic.replaced = NULL;
    // Memory that the run has not taken is freed by the next sweep, which should come soon.
    const Buffer *left = replaced ? node_unreshaped(replaced)->buffer : NULL;
    if (left && left->data && left->bytes > GROWTH_BYTES && left->maker == env->context)
        machine->collected.device_bytes = 0;
    return ok;
}

bool collector_sweep(Machine *machine) {
    return has_grown(machine) ? run_round((Round){machine, ROUND_SWEEPS})
                              : graph_keep_pace(machine->env->graph);
}
