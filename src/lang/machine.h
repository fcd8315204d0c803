// The state of a running program, as the interpreter's files share it.
//
// A call of the program's own function runs statements, and the collector runs between statements.
// So a value that is needed after a further evaluation is kept on the machine's stack meanwhile,
// and no other memory from the arena is held across one.
#ifndef ARRAYD_LANG_MACHINE_H
#define ARRAYD_LANG_MACHINE_H

#include "lang/interpreter.h"
#include "lang/liveness.h"

// The program, or a call of one of its functions.
typedef struct Frame {
    struct Frame *caller;     // NULL for the program
    const Syntax *definition; // the same
    size_t base;              // where its locals begin on the stack
    const Syntax *statement;  // the innermost that is running
} Frame;

typedef struct {
    Env *env;
    Variables *variables;
    Frame *frame;
    Value *stack;
    size_t height, highest;
    int depth; // of the interpreter's recursion
    int loops; // that are running
    // In a dry run: a stand-in for data has decided which statements run, so nothing more is sure.
    bool is_astray;
    // What the collector found when it last ran.
    struct {
        int64_t rounds, cost, nodes;
        size_t host_bytes, device_bytes; // when it last swept
    } collected;
} Machine;

// False for NO_VALUE. The stack may move. What an evaluation or a statement pushes is popped at its
// end.
bool machine_push(Machine *machine, Value value);

// The stack from `base` on, as a new collection.
Value machine_collect(Machine *machine, ValueKind kind, size_t base);

// Counts one more level of recursion, which the caller takes back; false if that is too deep.
bool machine_enter(Machine *machine);

Value *machine_variable(Machine *machine, Variable *variable);

// Ends one operation: places its error, or marks its result if it rests on a guess.
Value machine_conclude(Machine *machine, const Syntax *node, Value result);

Value evaluate(Machine *machine, const Syntax *node);

// A chain without its links from `end` on.
Value evaluate_chain(Machine *machine, const Syntax *node, const Syntax *end);

// Pushes the values of a list of items, some perhaps starred or keyword arguments.
bool evaluate_items(Machine *machine, const Syntax *first);

// `guessed` gathers whether data made the choice.
bool evaluate_truth(Machine *machine, const Syntax *node, Value value, bool *guessed);

Value evaluate_comprehension(Machine *machine, const Syntax *node);

bool execute_assignment(Machine *machine, const Syntax *target, Value value);

// The value of a definition or lambda, whose defaults it evaluates.
Value function_define(Machine *machine, const Syntax *node);

// Runs the program's own function on the stack from `base` on; `call` names the keyword arguments.
Value function_call(Machine *machine, Value function, const Syntax *call, size_t base);

// How a statement ended.
typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_FAILED } Flow;

// `result` gets what a `return` gives, or else the value of each expression statement.
Flow execute_block(Machine *machine, const Syntax *block, Value *result);

// What a `for` goes through. range, enumerate, zip and reversed make their items one at a time, and
// an array or list is read as it is by then. iteration_next gives NO_VALUE at the end.
Value iteration_begin(Machine *machine, const Syntax *iterable);
size_t iteration_count(Env *env, Value iteration); // as it stands now
Value iteration_next(Machine *machine, Value iteration, size_t step);

// These compute what should not stay lazy, and free what can no longer be reached. `live` has the
// current frame's variables that may still be read. `first_node` is the first id made by the loop.
bool collector_end_write(Machine *machine, const Slots *live);
bool collector_end_iteration(Machine *machine, const Syntax *loop, int64_t first_node);

// A comprehension's item stays lazy, so that it fuses, unless making it took device memory beyond
// `held_before`, which computing it may free.
bool collector_end_item(Machine *machine, Value item, size_t held_before);

#endif
