// Finds functions by name, and calls them.
#ifndef ARRAYD_OPS_TABLE_H
#define ARRAYD_OPS_TABLE_H

#include "base/suggestion.h"
#include "base/table.h"
#include "ops/operator.h"
#include "ops/signature.h"

// Read-only once opened.
typedef struct OpTable {
    Table by_name;
    Table signatures;                       // owned, by the address of their row
    const Op *of_operators[OPERATOR_COUNT]; // NULL where NumPy has no function
} OpTable;

typedef struct {
    const char *name;
    const Op *rows;
} OpFamily;

// Ends with an entry whose name is NULL.
extern const OpFamily op_families[];

bool op_table_open(OpTable *table, Error *error);
void op_table_close(OpTable *table);

const char *op_rule_name(Rule rule);

const Signature *op_signature(const OpTable *table, const Op *op);

// The function called `prefix` + `name`, or NULL. "ndarray." finds methods and attributes.
const Op *op_find(const OpTable *table, Span prefix, Span name);

// What NumPy has under that name: a function, a dtype, a constant or a module; else NO_VALUE.
Value op_find_value(const OpTable *table, Span prefix, Span name);

// Offers every name that op_find_value knows after `prefix`.
void op_suggest(const OpTable *table, Span prefix, Suggestion *suggestion);

typedef struct {
    const Value *values; // the positional ones first
    const Span *names;   // of those that follow the positional ones
    size_t positional, count;
    bool bare;
} Arguments;

// An error's message begins with the function's name.
Value op_call(Env *env, const Op *op, const Arguments *arguments);

// Calls a function of the table with positional arguments, as `np.name` would.
Value op_call_named(Env *env, const char *name, const Value *values, size_t count);

#endif
