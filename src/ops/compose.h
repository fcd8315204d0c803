// Steps for functions that are formulas over the table's other functions, and so take over their
// promotion and their checks. Errors are sticky, as in graph.h.
#ifndef ARRAYD_OPS_COMPOSE_H
#define ARRAYD_OPS_COMPOSE_H

#include "ops/along.h"

// np.name(...) of Values, in which an absent one stands for None. It expects `env` in scope.
#define NP(name, ...)                                                                              \
    compose_call(env, (name), (Value[]){__VA_ARGS__}, COUNT_OF(((Value[]){__VA_ARGS__})))
Value compose_call(Env *env, const char *name, Value *values, size_t count);

// As numpy.asarray, and the same flattened.
Node *compose_array(Env *env, Value value);
Node *compose_flat(Env *env, Value value);

// An argument that must have one axis; DTYPE_NONE infers the dtype.
Node *compose_line(Env *env, Value value, const char *name, DType dtype);

// Integers and bools as float64.
Node *compose_inexact(Graph *graph, Node *a);

// Indices as int64, from integers or bools.
Node *compose_indices(Env *env, Value value);

// Indices below `extent` whatever the data. With mode='raise' a negative one is an error too.
Node *compose_confine(Env *env, Node *given, Value mode, int64_t extent);

// The items of a tuple or list, or the parts of an array along its first axis.
Value compose_items(Env *env, Value value);

// Joins arrays of one axis in their common dtype.
Node *compose_join(Env *env, Node *first, Node *second);

// The table's reduction of all elements, as a Python number; it waits for the answer.
Value compose_number(Env *env, const char *name, Node *a);

// Whether any element is true; it waits for the answer. False after an error and in a dry run.
bool compose_any(Env *env, Node *a);

// Makes a value the call's result with the cell that it has, so that a view stays one.
Value compose_pass_on(Call *call, Value result);

#endif
