// Runs a syntax tree. Array operations only build the graph; it runs when a value is needed.
#ifndef ARRAYD_LANG_INTERPRETER_H
#define ARRAYD_LANG_INTERPRETER_H

#include "lang/syntax.h"
#include "ops/table.h"

typedef struct Variable {
    int slot;         // counts the variables of its function, or of the program
    bool is_local;    // to a function, whose frames then hold its values
    bool is_assigned; // anywhere in the program
    bool is_shared;   // it is the program's, and a function reads it
    bool is_settled;  // for names.c: its value is known to come from inside or from outside
    Value value;      // of one of the program's; absent until it is set
} Variable;

// A program's variables: its own, over its inputs, over the stored arrays that it names.
// Starts as {env}; end it with variables_close.
typedef struct {
    Env *env;
    Table values; // of Variable
    // Optional: offers the names that exist beyond `values`, for an unknown name's message.
    void (*suggest)(void *owner, Suggestion *suggestion);
    void *owner;
    bool collects; // the program has loops or writes
} Variables;

// NO_VALUE only declares an input.
bool variables_set(Variables *variables, Span name, Value value);
void variables_close(Variables *variables);

// Gives the tree's names their variables, and lists in the arena those that may be stored arrays:
// the ones that are read, and are not inputs, not surely assigned earlier, and not called as
// NumPy's functions.
bool interpreter_resolve(Variables *variables, Syntax *tree, Span **names, size_t *count);

// Takes a resolved tree, and may leave kernels in flight. NO_VALUE, with an error that has its
// position, on failure. In a dry run, an error that may come from a stand-in for data leaves
// env->guessed set.
Value interpreter_run(Variables *variables, const Syntax *tree);

#endif
