// Python's operators: NumPy's functions where an operand is an array, and else Python's own rules.
#ifndef ARRAYD_OPS_OPERATOR_H
#define ARRAYD_OPS_OPERATOR_H

#include "ops/op.h"

// name, symbol, NumPy's function
#define OPERATORS(X)                                                                               \
    X(ADD, "+", "add")                                                                             \
    X(SUBTRACT, "-", "subtract")                                                                   \
    X(MULTIPLY, "*", "multiply")                                                                   \
    X(DIVIDE, "/", "divide")                                                                       \
    X(FLOOR_DIVIDE, "//", "floor_divide")                                                          \
    X(REMAINDER, "%", "remainder")                                                                 \
    X(POWER, "**", "power")                                                                        \
    X(MATMUL, "@", "matmul")                                                                       \
    X(LEFT_SHIFT, "<<", "left_shift")                                                              \
    X(RIGHT_SHIFT, ">>", "right_shift")                                                            \
    X(AND, "&", "bitwise_and")                                                                     \
    X(OR, "|", "bitwise_or")                                                                       \
    X(XOR, "^", "bitwise_xor")                                                                     \
    X(EQUAL, "==", "equal")                                                                        \
    X(NOT_EQUAL, "!=", "not_equal")                                                                \
    X(LESS, "<", "less")                                                                           \
    X(LESS_EQUAL, "<=", "less_equal")                                                              \
    X(GREATER, ">", "greater")                                                                     \
    X(GREATER_EQUAL, ">=", "greater_equal")                                                        \
    X(IS, "is", NULL)                                                                              \
    X(IS_NOT, "is not", NULL)                                                                      \
    X(IN, "in", NULL)                                                                              \
    X(NOT_IN, "not in", NULL)                                                                      \
    X(NEGATIVE, "-", "negative")                                                                   \
    X(POSITIVE, "+", "positive")                                                                   \
    X(INVERT, "~", "invert")                                                                       \
    X(NOT, "not", NULL)

#define OPERATOR_ENUMERATOR(name, symbol, function) OPERATOR_##name,
typedef enum { OPERATORS(OPERATOR_ENUMERATOR) OPERATOR_COUNT } Operator;

const char *operator_symbol(Operator op);

Value operator_unary(Env *env, Operator op, Value a);
Value operator_binary(Env *env, Operator op, Value a, Value b);

// a op= b: changes an array or list and gives it, or else gives a op b.
Value operator_in_place(Env *env, Operator op, Value a, Value b);

// value[index], and value[index] = item, of an array, tuple, list or dict.
Value operator_subscript(Env *env, Value value, Value index);
bool operator_store(Env *env, Value value, Value index, Value item);

// The place of a key among the items of a dict that is up to date, or else their count.
bool operator_find_key(Env *env, Value dict, Value key, size_t *place);

// What iteration yields: items, keys, or an array's along its first axis.
bool operator_count_items(Env *env, Value value, size_t *count);
Value operator_item(Env *env, Value value, size_t position);

// Call before taking the first `count` of them together: it refuses at once what would be too many.
bool operator_check_items(Env *env, Value value, size_t count);

// A new tuple or list of those; an absent value has none.
Value operator_collect(Env *env, ValueKind kind, Value value);

// value.name
Value operator_attribute(Env *env, Value value, Span name);

// The arithmetic operators of two Python numbers. NO_VALUE without an error where there is none.
Value number_arithmetic(Env *env, Operator op, Value a, Value b);

#endif
