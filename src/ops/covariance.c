// Covariances and correlations, as one matrix product of the centred observations.
#include "array/promotion.h"
#include "ops/compose.h"
#include "ops/matrix.h"

enum { OTHER = 1, ROWVAR };

typedef struct {
    Value frequencies, weights;
    double ddof;
    DType dtype; // DTYPE_NONE: the data's, and at least float64
} Estimate;

// With a row for each variable.
static Node *read_variables(Env *env, Value value, bool in_rows) {
    Node *a = value_to_node(env, value, DTYPE_NONE);
    if (a && a->shape->axes > 2) {
        error_set(env->error, ERROR_VALUE, "at most two axes are taken, not shape %s",
                  shape_text(a->shape).text);
        return NULL;
    }
    if (a && a->shape->axes < 2)
        return node_reshape(env->graph, a, 2, (int64_t[]){1, a->shape->size});
    return in_rows ? a : matrix_transposed(env->graph, a);
}

static Node *read_data(Call *call, DType dtype) {
    Env *env = call->env;
    Graph *graph = call->graph;
    bool in_rows = true;
    Node *x = argument_flag(env, call->args[ROWVAR], &in_rows)
                  ? read_variables(env, call->args[0], in_rows)
                  : NULL;
    const bool has_other = value_is_given(call->args[OTHER]);
    Node *y = has_other ? read_variables(env, call->args[OTHER], in_rows) : x;
    if (!x || !y)
        return NULL;
    if (dtype == DTYPE_NONE)
        dtype = promote(promote(x->dtype, y->dtype), DTYPE_FLOAT64);
    if (!dtype_is_inexact(dtype))
        error_set(env->error, ERROR_TYPE, "dtype must be floating or complex, not %s",
                  dtype_name(dtype));
    if (along_extent(x, 1) != along_extent(y, 1))
        error_set(env->error, ERROR_VALUE, "the two arrays have %s and %s observations",
                  integer_text(along_extent(x, 1)).text, integer_text(along_extent(y, 1)).text);
    if (error_failed(env->error))
        return NULL;
    x = CAST(x, dtype);
    return has_other ? arrays_concatenate(graph, (Node *[]){x, CAST(y, dtype)}, 2, 0) : x;
}

// Unless they are given, the weights are a single 1.
static Node *read_weights(Env *env, Value value, const char *name, int64_t count, bool whole) {
    Graph *graph = env->graph;
    if (!value_is_given(value))
        return graph_number(graph, DTYPE_FLOAT64, 1);
    Node *weights = value_to_node(env, value, DTYPE_FLOAT64);
    bool negative = false, fractional = false;
    if (!weights)
        return NULL;
    if (weights->shape->axes != 1 || weights->shape->size != count)
        error_set(env->error, ERROR_VALUE, "%s has shape %s, but there are %s observations", name,
                  shape_text(weights->shape).text, integer_text(count).text);
#define ANY(condition) NP("any", value_array(condition))
    if (!env->dry_run && value_to_truth(env, ANY(LESS(weights, NUMBER(weights, 0))), &negative) &&
        whole)
        value_to_truth(env, ANY(NOT(EQUAL(weights, UNARY(rint, weights)))), &fractional);
    if (fractional || negative)
        error_set(env->error, fractional ? ERROR_TYPE : ERROR_VALUE, "%s cannot be %s", name,
                  fractional ? "fractions" : "negative");
    return error_failed(env->error) ? NULL : weights;
}

static Node *covariance(Call *call, const Estimate *estimate) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *x = read_data(call, estimate->dtype);
    if (!x)
        return NULL;
    const DType dtype = x->dtype;
    const int64_t count = along_extent(x, 1);
    Node *ddof = graph_number(graph, DTYPE_FLOAT64, estimate->ddof), *weights = NULL, *mean,
         *divisor;
    if (value_is_given(estimate->frequencies) || value_is_given(estimate->weights)) {
        Node *trust = read_weights(env, estimate->weights, "aweights", count, false);
        weights =
            MULTIPLY(read_weights(env, estimate->frequencies, "fweights", count, true), trust);
        Node *total = NP("sum", value_array(weights)).node;
        mean = along_reduce(env, "sum", node_scale(graph, x, DIVIDE(weights, total)), 1);
        divisor = SUBTRACT(
            total,
            MULTIPLY(ddof, DIVIDE(NP("sum", value_array(MULTIPLY(weights, trust))).node, total)));
    } else {
        mean = along_reduce(env, "mean", x, 1);
        divisor = SUBTRACT(graph_number(graph, DTYPE_FLOAT64, (double)count), ddof);
    }
    x = SUBTRACT(x, along_insert(graph, mean, 1));
    Node *products =
        matrix_multiply(env, x, matrix_adjoint(graph, weights ? node_scale(graph, x, weights) : x));
    divisor = BINARY(maximum, divisor, graph_number(graph, DTYPE_FLOAT64, 0));
    Node *scale = DIVIDE(graph_number(graph, DTYPE_FLOAT64, 1), divisor);
    return CAST(node_scale(graph, node_widen(graph, products), scale), dtype);
}

// One variable gives a single number.
static Value squeezed(Graph *graph, Node *a) {
    return value_array(a && a->shape->size == 1 ? graph_reshape(graph, a, &shape_scalar) : a);
}

static Value build_cov(Call *call) {
    enum { BIAS = 3, DDOF, FWEIGHTS, AWEIGHTS, DTYPE };
    Env *env = call->env;
    bool biased = false;
    if (!argument_flag(env, call->args[BIAS], &biased))
        return NO_VALUE;
    Estimate estimate = {call->args[FWEIGHTS], call->args[AWEIGHTS], !biased, DTYPE_NONE};
    if (!argument_real(env, call->args[DDOF], &estimate.ddof) ||
        !argument_dtype(env, call->args[DTYPE], &estimate.dtype))
        return NO_VALUE;
    if (estimate.ddof != floor(estimate.ddof))
        return FAIL_VALUE(env->error, ERROR_VALUE, "ddof must be an integer, not %g",
                          estimate.ddof);
    return squeezed(call->graph, covariance(call, &estimate));
}

// Rounding may leave a correlation just beyond 1.
static Node *normalise(Graph *graph, Node *part, Node *deviations) {
    if (!part)
        return NULL;
    Node *ratio = DIVIDE(DIVIDE(part, along_insert(graph, deviations, 1)), deviations);
    return BINARY(maximum, BINARY(minimum, ratio, NUMBER(part, 1)), NUMBER(part, -1));
}

static Value build_corrcoef(Call *call) {
    Graph *graph = call->graph;
    Estimate estimate = {.ddof = 1, .dtype = DTYPE_NONE};
    Node *c = argument_dtype(call->env, call->args[3], &estimate.dtype)
                  ? covariance(call, &estimate)
                  : NULL;
    if (!c)
        return NO_VALUE;
    Node *deviations = UNARY(sqrt, real_part(graph, matrix_diagonal(graph, c)));
    Node *result = normalise(graph, real_part(graph, c), deviations);
    if (dtype_is_complex(c->dtype))
        result = BINARY(join, result, normalise(graph, UNARY(imag, c), deviations));
    return squeezed(graph, result);
}

const Op ops_covariance[] = {
    {"cov",
     "m, y=None, rowvar=True, bias=False, ddof=None, fweights=None, aweights=None, *, dtype=None",
     RULE_OTHER, "The covariances of variables, each a row unless rowvar is False.", build_cov},
    {"corrcoef", "x, y=None, rowvar=True, *, dtype=None", RULE_OTHER,
     "Pearson's correlations of variables.", build_corrcoef},
    {NULL},
};
