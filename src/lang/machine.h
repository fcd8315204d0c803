// The state of a running program, as the interpreter's files share it.
//
// Almost any operation may run a program's statements, through a function, a method or a generator,
// and the collector runs between statements. So a value that is needed after a further operation is
// kept on the machine's stack meanwhile, and no other memory from the arena is held across one.
#ifndef ARRAYD_LANG_MACHINE_H
#define ARRAYD_LANG_MACHINE_H

#include "lang/interpreter.h"
#include "lang/liveness.h"
#include "runtime/cell.h"
#include "runtime/operators.h"
#include "runtime/python/python.h"

// One run of a scope.
typedef struct Frame {
    const NameScope *scope; // NULL in the outermost frame, which runs nothing
    Record *globals; // the namespace of its module; NULL in the program and in shared functions
    size_t base;     // where its slots begin on the stack
    const Syntax *statement; // the innermost that is running, or NULL
    struct Frame *caller;
    bool is_library, is_program; // whose text it is; with neither, a stored module's
    bool was_astray;             // the library's flag, before this frame entered the library
} Frame;

// An error that is set aside while a handler or a `finally` runs.
typedef struct Handling {
    Error error;
    Failure failure; // its values are on the stack too
    struct Handling *outer;
} Handling;

typedef struct Machine {
    Env *env;
    Program *program;
    Frame *frame, outermost;
    Value *stack;
    size_t height, capacity;
    Pointers namespaces; // of Record: the modules that are loaded
    Handling *handling;
    Value shown; // the list of what the last line's print has shown
    int calls;   // of the user's functions, that are running
    int loops;   // the same
    bool is_timed;
    bool owns_values; // each variable of the user's has its array in a cell of its own, as in steps
    struct Recorder *recorder; // these two are NULL until a loop is recorded
    struct Tracer *tracer;
    // In a dry run: a placeholder for data has decided which statements run, so nothing more is
    // sure. The library has a flag of its own, which concerns only the result of the call.
    bool is_astray, library_is_astray;
    // What the collector found when it last ran.
    struct {
        int64_t rounds, cost, nodes;
        size_t host_bytes, device_bytes; // when it last swept
    } collected;
} Machine;

// How a statement ended.
typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_FAILED } Flow;

// machine.c

// Pushes `count` absent values. The stack may move.
bool machine_reserve(Machine *machine, size_t count);

// Makes room for so many more. The stack may move.
bool machine_grow(Machine *machine, size_t count);

// False for NO_VALUE. What an evaluation or a statement pushes is popped at its end.
static inline bool machine_push(Machine *machine, Value value) {
    if (value.kind == VALUE_ABSENT ||
        (machine->height == machine->capacity && !machine_grow(machine, 1)))
        return false;
    machine->stack[machine->height++] = value;
    return true;
}

// The stack from `base` on, as a new tuple, list or slice.
Value machine_collect(Machine *machine, ValueKind kind, size_t base);

// Whether it is a variable of a file of the library, which module_read_variable reads.
static inline bool machine_is_librarys(const Machine *machine, const Variable *variable) {
    return variable->scope->kind == SCOPE_MODULE && machine->frame->is_library;
}

// The slot itself, which may hold a box.
static inline Value *machine_slot(const Machine *machine, const Variable *variable) {
    return variable->scope->kind == SCOPE_MODULE
               ? &machine->frame->globals->slots[variable->slot]
               : &machine->stack[machine->frame->base + (size_t)variable->slot];
}

static inline Value *machine_variable(const Machine *machine, const Variable *variable) {
    Value *slot = machine_slot(machine, variable);
    return slot->kind == VALUE_BOX ? slot->record->slots : slot;
}

static inline bool *machine_astray(Machine *machine) {
    return machine->frame->is_library ? &machine->library_is_astray : &machine->is_astray;
}

// Whether a dry run ends a loop after so many steps, since data would decide how many it has. The
// library's loops mostly follow shapes, so they run on.
static inline bool machine_gives_up(Machine *machine, size_t steps) {
    return *machine_astray(machine) && steps > (machine->frame->is_library ? 1000 : 0);
}

// Call before an operation, so that its nodes know their place in the program.
static inline void machine_begin(const Machine *machine, const Syntax *node) {
    Site *site = &machine->env->graph->site;
    if (machine->frame->is_program)
        *site = (Site){.line = node->position.line, .column = node->position.column};
    else if (!machine->frame->is_library)
        site->function.length = 0;
}

// Gives the error a place, unless it has one or the node is the library's.
void machine_locate(const Machine *machine, const Syntax *node);

// Ends one operation: places its error, or marks its result if it rests on a guess.
Value machine_conclude(Machine *machine, const Syntax *node, Value result);

// Copies the boxes that a scope shares with the current one, for a frame of it to be opened with.
void machine_capture(const Machine *machine, const NameScope *scope, Value *boxes);

// Gives the slots from `base` on their boxes: new ones for the scope's own variables, and those in
// `shared` or, if that is NULL, the current frame's.
bool machine_box(Machine *machine, const NameScope *scope, size_t base, const Value *shared);

// `frame` has its scope, globals and base.
void machine_enter(Machine *machine, Frame *frame);
void machine_leave(Machine *machine);

// loops/traced.c. Each is the plain operation, for numbers that may be traced.

typedef Value (*BinaryOperator)(Env *env, Operator op, Value a, Value b);

Value traced_pin(Machine *machine, Value value);
Value traced_truth(Machine *machine, Value value); // gives the number without its trace
Value traced_unary(Machine *machine, Operator op, Value a);
Value traced_binary(Machine *machine, BinaryOperator apply, Operator op, Value a, Value b);
Value traced_index(Machine *machine, Value container, const Syntax *node);
bool traced_store(Machine *machine, Value container, Value index, Value item);
Value traced_call(Machine *machine, Value callee, size_t base, size_t positional);
int traced_add_parameter(Env *env, Value number, DType dtype);
int traced_add_draw(Env *env, uint64_t seed, uint64_t calls_before, uint64_t draws_before);

static inline Value machine_pin(Machine *machine, Value value) {
    return value_is_traced(value) ? traced_pin(machine, value) : value;
}

static inline Value machine_apply(Machine *machine, BinaryOperator apply, Operator op, Value a,
                                  Value b) {
    return value_is_traced(a) || value_is_traced(b) ? traced_binary(machine, apply, op, a, b)
                                                    : apply(machine->env, op, a, b);
}

// evaluation.c

// Only the first may give a traced number.
Value evaluate_traced(Machine *machine, const Syntax *node);
Value evaluate(Machine *machine, const Syntax *node);

static inline Value evaluate_index(Machine *machine, Value container, const Syntax *node) {
    return machine->env->graph->recording ? traced_index(machine, container, node)
                                          : evaluate(machine, node);
}

// A chain without its links from `end` on. It may give a traced number.
Value evaluate_chain(Machine *machine, const Syntax *node, const Syntax *end);

// Pushes the values of a list of items, some perhaps starred, up to the first keyword argument.
// Gives that argument, if any, in `rest`.
bool evaluate_items(Machine *machine, const Syntax *first, const Syntax **rest);

// Pushes all the items of an iterable.
bool evaluate_spread(Machine *machine, Value iterable);

// `guessed` gathers whether data made the choice.
bool evaluate_truth(Machine *machine, const Syntax *node, Value value, bool *guessed);

// lookup.c

// `link` is what follows the name in a chain, or NULL.
Value lookup_name(Machine *machine, const Syntax *node, const Syntax *link);

// calls.c

// The arguments are the stack from `base` on: `positional` values, and then a name and a value for
// each keyword.
Value machine_call(Machine *machine, Value callee, size_t base, size_t positional);
Value evaluate_call(Machine *machine, const Value *callee, const Syntax *link);
Value machine_call_back(Env *env, Value callee, const Arguments *arguments);

// function.c

Value function_define(Machine *machine, const Syntax *node);
Value function_call(Machine *machine, Value function, size_t base, size_t positional);
Value class_define(Machine *machine, const Syntax *node);

// comprehension.c

Value evaluate_comprehension(Machine *machine, const Syntax *node);
Value generator_resume(Env *env, Record *generator);

// assignment.c

bool execute_assignment(Machine *machine, const Syntax *target, Value value);

// An assignment, an augmented one or a `del`.
void execute_change(Machine *machine, const Syntax *node);

// statements.c. `result` gets what a `return` gives, or else the value of each expression
// statement.

Flow execute_block(Machine *machine, const Syntax *block, Value *result);

// exceptions.c

// A try, finally, with, raise or assert.
Flow execute_exceptional(Machine *machine, const Syntax *node, Value *result);

// Completes the message of an error that has ended the program.
void exception_describe(Machine *machine);

// modules.c

// A new namespace for a stored module, which has not run yet.
bool module_prepare(Machine *machine, const Unit *unit);

// The stored module, which runs at its first import.
Value module_import(Machine *machine, Span name);
Value evaluate_import(Machine *machine, const Syntax *node);

// One of the library's. Unless it is constant, its first use in a request runs the statement that
// assigns it. NO_VALUE, without an error, if it has no value.
Value module_read_variable(Machine *machine, const Variable *variable);

Value module_load_row(Env *env, const Op *op);
Value *module_find_global(Env *env, Record *module, Span name);

// collector.c. These compute what should not stay lazy, and free what can no longer be reached.

// After a write, while it can still be done in place.
bool collector_end_write(Machine *machine, bool ends_statement);

// `first_node` is the first id made by the loop. Unless it `is_due`, a program that holds many
// values may go several iterations without computing.
bool collector_end_iteration(Machine *machine, const Syntax *loop, int64_t first_node, bool is_due);

// The device memory that the program holds, or will once its library calls have run.
static inline size_t collector_count_taken(const Machine *machine) {
    return machine->env->context->memory.held + machine->env->graph->call_bytes;
}

// A comprehension's item stays lazy, so that it fuses, unless making it took device memory beyond
// `held_before`, which computing it may free.
bool collector_end_item(Machine *machine, Value item, size_t held_before);

// Computes nothing, and sweeps only if the host's memory has grown: at the start of a call, so that
// recursion frees memory as a loop does, and between the parts of a replay.
bool collector_tidy(Machine *machine);

// In a timed program: computes a value that is dropped unread, and the frame's variables that are.
bool collector_compute_unread(Machine *machine, Value dropped, bool ends_frame);

// Computes every value that the program holds, and waits for the device.
bool collector_synchronize(Env *env);

// Runs the checks on data that are still pending beneath those values.
bool collector_settle(Machine *machine);

// The rest are for steps.c, between its statements. The first is collector_settle, but keeps what
// it stores on the way.
bool collector_verify(Machine *machine);

// Computes the item, and sweeps nothing. `replaced` is NULL, or a value that is needed only if that
// fails.
bool collector_compute(Machine *machine, const Value *item, Node *replaced);

// Sweeps if the host's or the device's memory has grown.
bool collector_sweep(Machine *machine);

#endif
