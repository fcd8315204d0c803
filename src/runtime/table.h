// Finds functions by name, and calls them.
#ifndef ARRAYD_RUNTIME_TABLE_H
#define ARRAYD_RUNTIME_TABLE_H

#include "base/suggestion.h"
#include "runtime/operators.h"
#include "runtime/signature.h"

// All threads share it. A name begins with its module's prefix: none for NumPy, "builtins." for
// Python's own, and a type's name for its methods.
typedef struct OpTable {
    struct OpIndex *index;
    const Op *of_operators[OPERATOR_COUNT]; // NULL where NumPy has no function
} OpTable;

typedef struct {
    const char *name;
    const Op *rows;
} OpFamily;

// Each Op that the table gives out is part of one of these, which is made at its first use.
typedef struct {
    Op op;
    const char *family;
    Signature signature; // of a row with a builder
} OpEntry;

// `families` are those written in C, and end with one that has no name. The library's follow them.
bool op_table_open(OpTable *table, const OpFamily *families, Error *error);
void op_table_close(OpTable *table);

// The rows from 0 on, family by family; NULL after the last.
const Op *op_at(const OpTable *table, size_t number);

const char *op_rule_name(Rule rule);

static inline const OpEntry *op_entry(const Op *op) {
    return (const OpEntry *)op;
}

static inline const Signature *op_signature(const Op *op) {
    return &op_entry(op)->signature;
}

// The function, dtype, constant or module called `prefix` + `name`, or NO_VALUE. The prefix
// "import." finds the modules that a program can import.
Value op_find_value(const OpTable *table, Span prefix, Span name);

// The same, if it is a function; else NULL. "ndarray." finds methods and attributes.
const Op *op_find(const OpTable *table, Span prefix, Span name);

// What a name means that no variable has: Python's own, or else NumPy's. Where both have a function
// of that name it is Python's, with the `naming` by which a call chooses between them.
Value op_find_bare(const OpTable *table, Span name, Naming naming);

// Offers every name that op_find_value knows after `prefix`.
void op_suggest(const OpTable *table, Span prefix, Suggestion *suggestion);

// What a program gets for a value of the table: the library's class in place of its row.
static inline Value op_realise(Env *env, Value value) {
    return value.kind == VALUE_FUNCTION && value.op->flags & OP_CLASS
               ? env->interpreter->load(env, value.op)
               : value;
}

// An error's message begins with the function's name.
Value op_call(Env *env, const Op *op, const Arguments *arguments);

// Makes it the function that errors name, unless it is called by another. Gives that other's name,
// which the caller puts back in the graph's site after the call.
Span op_enter(Env *env, const Op *op);

// Puts the function's name before the message of its error.
void op_blame(Env *env, const Op *op);

// Calls a function of the table with positional arguments, as `np.name` would.
Value op_call_named(Env *env, const char *name, const Value *values, size_t count);

#endif
