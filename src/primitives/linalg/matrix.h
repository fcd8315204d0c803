// Products, and the other steps that the linear algebra's families share. A matrix is the last two
// axes of a node, and the axes before them are a batch. Errors are sticky, as in graph.h.
#ifndef ARRAYD_PRIMITIVES_LINALG_MATRIX_H
#define ARRAYD_PRIMITIVES_LINALG_MATRIX_H

#include "runtime/along.h"

// The first two arguments as arrays of their common dtype.
bool matrix_operands(Call *call, Node **a, Node **b);

// An argument as matrices, which may have to be square; else a LinAlgError.
Node *matrix_argument(Env *env, Value value, bool square);

// In the dtype that is factorised: float64 for integers, and an error for float16.
Node *matrix_inexact(Env *env, Node *a);

// Element by element. A real number is its own conjugate.
Node *node_conjugate(Graph *graph, Node *a);

// Times a real node, part by part, so that an infinite part leaves the other one alone.
Node *node_scale(Graph *graph, Node *a, Node *factor);

// `count` of float64 from 0.
Node *node_count(Graph *graph, int64_t count);

Node *matrix_transposed(Graph *graph, Node *a);
Node *matrix_adjoint(Graph *graph, Node *a);

// Whether each element lies above the diagonal.
Node *matrix_above(Graph *graph, Node *a);

// A constant with a's batch, followed by the first `count` of `rows` and `columns`.
Node *matrix_zeros(Graph *graph, Node *a, DType dtype, int count, int64_t rows, int64_t columns);

// Ones on the diagonal, in the dtype and shape of `like`.
Node *matrix_identity(Graph *graph, Node *like);

// In the rest, the operands have one dtype, and so has the result.

// As matmul, of operands with at least two axes.
Node *matrix_multiply(Env *env, Node *a, Node *b);

// Sums over pairs of axes, as tensordot.
Node *matrix_contract(Env *env, Node *a, const Integers *of_a, Node *b, const Integers *of_b);

// The sum of a * b along the last axis, which fuses with the work around it.
Node *matrix_sum_products(Env *env, Node *a, Node *b);

#endif
