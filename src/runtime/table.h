// Finds functions by name, and calls them.
#ifndef ARRAYD_RUNTIME_TABLE_H
#define ARRAYD_RUNTIME_TABLE_H

#include "base/suggestion.h"
#include "base/table.h"
#include "runtime/operators.h"
#include "runtime/signature.h"

// Read-only once opened. A name begins with its module's prefix: none for NumPy, "builtins." for
// Python's own, and a type's name for its methods.
typedef struct OpTable {
    Table by_name;                          // of Value, owned: functions and constants
    Table modules;                          // likewise; `random` and `fft` are in both
    Table signatures;                       // owned, by the address of their row
    const Op *of_operators[OPERATOR_COUNT]; // NULL where NumPy has no function
} OpTable;

typedef struct {
    const char *name;
    const Op *rows;
} OpFamily;

// A file of library/, as the build embeds it. Its rows come from its signatures and docstrings.
typedef struct {
    Span module; // as an import names it
    Span text;
    OpFamily family;
} LibraryFile;

extern const LibraryFile library_files[];
extern const size_t library_file_count;

// `family` gives each family by its number from 0 on, and NULL after the last.
bool op_table_open(OpTable *table, const OpFamily *(*family)(size_t number), Error *error);
void op_table_close(OpTable *table);

const char *op_rule_name(Rule rule);

// Of a row with a builder.
const Signature *op_signature(const OpTable *table, const Op *op);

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
