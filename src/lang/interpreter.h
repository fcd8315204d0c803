// Runs a syntax tree. Array operations only build the graph; it runs when a value is needed.
#ifndef ARRAYD_LANG_INTERPRETER_H
#define ARRAYD_LANG_INTERPRETER_H

#include "lang/syntax.h"
#include "ops/table.h"

// A program's variables: its locals, over its inputs, over the stored arrays that it names.
// Starts as {env}; end it with variables_close.
typedef struct {
    Env *env;
    Table values;
    // Optional: offers the names that exist beyond `values`, for an unknown name's message.
    void (*suggest)(void *owner, Suggestion *suggestion);
    void *owner;
} Variables;

bool variables_set(Variables *variables, Span name, Value value);
void variables_close(Variables *variables);

// The names that the tree reads and that may be stored arrays: those that are not among the
// variables, not assigned earlier, and not called as NumPy's functions. In the arena.
bool interpreter_free_names(const Variables *variables, const Syntax *tree, Span **names,
                            size_t *count);

// NO_VALUE, with an error that has its position, on failure. In a dry run, an error that may come
// from a stand-in for data leaves env->guessed set.
Value interpreter_run(Variables *variables, const Syntax *tree);

#endif
