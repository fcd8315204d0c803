// Finds all that a program can still reach: its live variables, and the machine's stack. Of that it
// has the graph compute what the next iteration reads and what was written in part. Everything else
// stays lazy, so that it fuses into its reader or is never computed, and the rest is freed.
#include "graph/advance.h"
#include "graph/run.h"
#include "lang/machine.h"
#include "ops/cell.h"

enum {
    // A round goes through all that is reachable. So it waits until the program has made one node
    // for this many of those, or has taken more memory.
    COST_PER_NODE = 64,
    // Growth of so much, on the host or on the device, ends the batch so that a sweep can follow.
    GROWTH_BYTES = 1 << 20,

    MAX_REACHED = 1 << 22,
    // A larger array that a loop only reads is computed again in each iteration.
    MAX_INVARIANT_BYTES = 1 << 30,
};

typedef struct {
    Machine *machine;
    Context *context;
    Pointers unvisited;    // values
    Pointers held, wanted; // nodes
    Pointers kept;         // addresses
    const Syntax *loop;    // whose iteration has ended, or NULL
    const Value *item;     // of a comprehension, to be computed; or NULL
    bool is_repeated;      // what is being traced is read by the next iteration
    int64_t first_node, cost;
} Round;

static void keep(Round *round, const void *address) {
    if (address)
        context_push(round->context, &round->kept, address);
}

static void reach_node(Round *round, Node *node) {
    const bool is_vast = node->id < round->first_node && node_bytes(node) > MAX_INVARIANT_BYTES;
    context_push(round->context, &round->held, node);
    if (node->kind == NODE_UPDATE || (round->is_repeated && !is_vast))
        context_push(round->context, &round->wanted, node);
}

static void reach(Round *round, const Value *value) {
    if (++round->cost > MAX_REACHED)
        error_set(&round->context->error, ERROR_TOO_LARGE,
                  "the program's tuples and lists hold too many items");
    else if (!value_is_atom(*value))
        context_push(round->context, &round->unvisited, value);
}

static void visit(Round *round, const Value *value) {
    Cell *cell = value->cell;
    if (value->kind == VALUE_ARRAY)
        keep(round, value->view);
    if (cell) {
        if (cell->traced == round->machine->collected.rounds)
            return;
        cell->traced = round->machine->collected.rounds;
        keep(round, cell);
    }
    if (value->kind == VALUE_ARRAY) {
        keep(round, cell ? cell->doubt : NULL);
        reach_node(round, cell ? cell->node : value->node);
    } else if (value_is_collection(*value)) {
        const Value *contents = cell ? &cell->contents : value;
        keep(round, contents->items);
        for (size_t i = 0; !contents->is_plain && i < contents->count; i++)
            reach(round, &contents->items[i]);
    } else if (value->kind != VALUE_MODULE && value->self) {
        keep(round, value->self);
        reach(round, value->self);
    }
}

static void trace(Round *round, const Value *root) {
    reach(round, root);
    while (round->unvisited.count > 0 && !context_failed(round->context))
        visit(round, round->unvisited.items[--round->unvisited.count]);
}

// Traces a frame's variables that are among `slots`. `clears` drops the others.
static void trace_frame(Round *round, const Frame *frame, const Slots *slots, bool clears) {
    Machine *machine = round->machine;
    for (int slot = 0; frame->definition && slot < frame->definition->local_count; slot++) {
        Value *local = &machine->stack[frame->base + (size_t)slot];
        if (slots_hold(slots, slot))
            trace(round, local);
        else if (clears)
            *local = NO_VALUE;
    }
    for (const TableEntry *entry = machine->variables->values.head; entry && !frame->definition;
         entry = table_next(entry)) {
        Variable *variable = table_value(entry);
        if (variable->is_shared || slots_hold(slots, variable->slot))
            trace(round, &variable->value);
        else if (clears)
            variable->value = NO_VALUE;
    }
}

// A cell is traced once, so those that the loop reads come first.
static void trace_all(Round *round, const Slots *live) {
    Machine *machine = round->machine;
    round->is_repeated = true;
    if (round->item)
        trace(round, round->item);
    if (round->loop) {
        trace_frame(round, machine->frame, &round->loop->liveness->repeated, false);
        if (machine->frame->definition)
            trace_frame(round, &(Frame){0}, &(Slots){0}, false);
    }
    round->is_repeated = false;
    for (const Frame *frame = machine->frame; frame; frame = frame->caller)
        trace_frame(round, frame,
                    frame == machine->frame ? live : &frame->statement->liveness->during, true);
    for (size_t i = 0; i < machine->height; i++)
        trace(round, &machine->stack[i]);
}

static bool sweep(Round *round) {
    Env *env = round->machine->env;
    const void *const others[] = {round->machine->stack, round->held.items, round->wanted.items,
                                  env->streams.generators[GENERATOR_XORWOW],
                                  env->streams.generators[GENERATOR_MRG32K3A]};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        keep(round, others[i]);
    if (!graph_keep(env->graph, &round->held, &round->kept) || context_failed(round->context))
        return false;
    round->cost += (int64_t)round->kept.count;
    context_sweep(round->context, &round->kept);
    return true;
}

static bool has_grown(const Machine *machine) {
    const Context *context = machine->env->context;
    const size_t host_bytes = machine->collected.host_bytes;
    return context->arena.total > host_bytes + MAX(host_bytes / 2, GROWTH_BYTES) ||
           context->memory.held > machine->collected.device_bytes + GROWTH_BYTES;
}

static bool run_round(Machine *machine, const Slots *live, const Syntax *loop, const Value *item,
                      int64_t first_node) {
    Env *env = machine->env;
    Graph *graph = env->graph;
    const int64_t nodes = graph->nodes - machine->collected.nodes;
    env->updated = false;
    if (has_grown(machine))
        graph_wait(graph);
    else if (nodes == 0 || nodes * COST_PER_NODE < machine->collected.cost)
        return graph_keep_pace(graph);

    Round round = {machine, env->context, .loop = loop, .item = item, .first_node = first_node};
    const bool sweeps = graph_is_idle(graph);
    machine->collected.rounds++;
    trace_all(&round, live);
    if (error_failed(env->error) || (sweeps && !sweep(&round)))
        return false;
    if (env->dry_run)
        graph_pretend(&round.wanted);
    else if (!graph_advance(graph, &round.wanted, &round.held))
        return false;
    machine->collected.cost = round.cost;
    machine->collected.nodes = graph->nodes;
    if (sweeps) {
        machine->collected.host_bytes = env->context->arena.total;
        machine->collected.device_bytes = env->context->memory.held;
    }
    return true;
}

bool collector_end_write(Machine *machine, const Slots *live) {
    return run_round(machine, live, NULL, NULL, 0);
}

bool collector_end_iteration(Machine *machine, const Syntax *loop, int64_t first_node) {
    return run_round(machine, &loop->liveness->between, loop, NULL, first_node);
}

bool collector_end_item(Machine *machine, Value item, size_t held_before) {
    const bool took_memory = machine->env->context->memory.held > held_before + GROWTH_BYTES;
    return !has_grown(machine) || run_round(machine, &machine->frame->statement->liveness->during,
                                            NULL, took_memory ? &item : NULL, INT64_MAX);
}
