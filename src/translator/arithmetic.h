// C++'s rules for numbers, as graph nodes. A node's dtype is its C type. Errors are sticky, as in
// graph.h, and `at` is where a refusal points.
#ifndef ARRAYD_TRANSLATOR_ARITHMETIC_H
#define ARRAYD_TRANSLATOR_ARITHMETIC_H

#include "runtime/formula.h"
#include "translator/terms.h"

Node *c_literal(Graph *graph, const Lexeme *literal);

// After the integer promotions. CuPy's float16 takes part in arithmetic as a float.
DType c_promote(DType dtype);

// After the usual arithmetic conversions.
DType c_common_type(DType a, DType b);

// A float beyond an integer's range saturates, as on a GPU.
Node *c_convert(Graph *graph, const Lexeme *at, Node *a, DType dtype);

// `at` is the sign: +, -, ! or ~.
Node *c_unary(Graph *graph, const Lexeme *at, Node *a);

// Any but && and ||.
Node *c_binary(Graph *graph, const Lexeme *at, COperator op, Node *a, Node *b);

// These three know their result where one operand decides it.
Node *c_both(Graph *graph, Node *a, Node *b);
Node *c_either(Graph *graph, Node *a, Node *b);
Node *c_select(Graph *graph, Node *condition, Node *yes, Node *no);

static inline bool c_is_constant(const Node *a) {
    return a && a->kind == NODE_CONSTANT;
}

// Of a bool. After an error it is true, so that no more is done.
static inline bool c_is_never(const Node *a) {
    return !a || (a->kind == NODE_CONSTANT && !a->value.as_u8);
}

static inline bool c_is_always(const Node *a) {
    return c_is_constant(a) && a->value.as_u8;
}

static inline Node *c_zero(Graph *graph, DType dtype) {
    return graph_constant(graph, dtype, (Scalar){0}, &shape_scalar);
}

#endif
