// Python's operators: NumPy's functions where an operand is an array, a class's methods where it is
// an object, and else Python's own rules. A method may run the collector, so the interpreter keeps
// the operands on its stack meanwhile.
#ifndef ARRAYD_RUNTIME_OPERATOR_H
#define ARRAYD_RUNTIME_OPERATOR_H

#include "runtime/op.h"
#include "runtime/operators.h"

Value operator_unary(Env *env, Operator op, Value a);
Value operator_binary(Env *env, Operator op, Value a, Value b);

// a op= b: changes an array, list, dict, set or object and gives it, or else gives a op b.
Value operator_in_place(Env *env, Operator op, Value a, Value b);

// bool(value)
bool operator_truth(Env *env, Value value, bool *truth);

// value[index], value[index] = item, and del value[index]
Value operator_subscript(Env *env, Value value, Value index);
bool operator_store(Env *env, Value value, Value index, Value item);
bool operator_delete(Env *env, Value value, Value index);

// The items of a tuple, list, range or x.flat, or those of an array along its first axis.
bool operator_count_items(Env *env, Value value, size_t *count);
Value operator_item(Env *env, Value value, size_t position);

// Call before taking the first `count` of them together: it refuses at once what would be too many.
bool operator_check_items(Env *env, Value value, size_t count);

// value.name, and value.name = item. An absent item deletes the attribute.
Value operator_attribute(Env *env, Value value, Span name);
bool operator_set_attribute(Env *env, Value value, Span name, Value item);

// For a caller that will drop the error of a missing one, which then suggests no other name.
Value operator_try_attribute(Env *env, Value value, Span name);

// The arithmetic operators of two Python numbers. NO_VALUE without an error where there is none.
Value number_arithmetic(Env *env, Operator op, Value a, Value b);

#endif
