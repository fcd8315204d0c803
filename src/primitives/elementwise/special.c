// The first of scipy.special. float32 stays float32, and any other real dtype gives float64: the
// gamma function of an int8 would overflow float32.
#include "primitives/elementwise/ufunc.h"
#include "runtime/arrays.h"
#include "runtime/compose.h"

#define SQRT2 1.41421356237309504880

// `code` is the count of operands.
static Value build_elementwise(Call *call) {
    Graph *graph = call->graph;
    Node *nodes[2] = {NULL, NULL};
    DType dtype;
    if (!operands_promote(call->env, call->args, call->op->code, &dtype))
        return NO_VALUE;
    if (call->op->flags & OP_REAL && dtype_is_complex(dtype))
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "it is not defined for complex numbers");
    if (dtype != DTYPE_FLOAT32 && !dtype_is_complex(dtype))
        dtype = DTYPE_FLOAT64;
    for (unsigned i = 0; i < call->op->code; i++)
        if (!(nodes[i] = CAST(value_to_node(call->env, call->args[i], dtype), dtype)))
            return NO_VALUE;
    return value_array(CAST(call->op->formula(graph, nodes[0], nodes[1]), dtype));
}

static Value build_gamma(Call *call) {
    Env *env = call->env;
    DType dtype;
    if (!operands_promote(env, call->args, 1, &dtype))
        return NO_VALUE;
    if (!dtype_is_complex(dtype))
        return build_elementwise(call);
    const Value z = NP("asarray", call->args[0], value_dtype(DTYPE_COMPLEX128));
    return NP("astype", NP("exp", NP("special.loggamma", z)), value_dtype(dtype));
}

#define WIDE(a) CAST(a, DTYPE_FLOAT64)
#define DIRECT(name, operand)                                                                      \
    static Node *name##_of(Graph *graph, Node *a, Node *b UNUSED) {                                \
        return UNARY(name, operand);                                                               \
    }
DIRECT(erf, a)
DIRECT(erfc, a)
DIRECT(erfinv, WIDE(a))
DIRECT(erfcinv, WIDE(a))
DIRECT(gamma, WIDE(a))
DIRECT(gammaln, WIDE(a))

// In float64, since the tail magnifies the rounding of its argument.
static Node *ndtr(Graph *graph, Node *a, Node *b UNUSED) {
    Node *x = MULTIPLY(WIDE(a), graph_number(graph, DTYPE_FLOAT64, -1 / SQRT2));
    return MULTIPLY(UNARY(erfc, x), graph_number(graph, DTYPE_FLOAT64, 0.5));
}

static Node *ndtri(Graph *graph, Node *a, Node *b UNUSED) {
    Node *x = UNARY(erfcinv, MULTIPLY(WIDE(a), graph_number(graph, DTYPE_FLOAT64, 2)));
    return SUBTRACT(graph_number(graph, DTYPE_FLOAT64, 0),
                    MULTIPLY(x, graph_number(graph, DTYPE_FLOAT64, SQRT2)));
}

static Node *expit(Graph *graph, Node *a, Node *b UNUSED) {
    return DIVIDE(NUMBER(a, 1), ADD(NUMBER(a, 1), UNARY(exp, UNARY(negative, a))));
}

// Near a half the quotient is near 1, and its logarithm would have few digits.
static Node *logit(Graph *graph, Node *a, Node *b UNUSED) {
    Node *rest = SUBTRACT(NUMBER(a, 1), a), *centred = SUBTRACT(ADD(a, a), NUMBER(a, 1));
    return WHERE(LESS(UNARY(absolute, centred), NUMBER(a, 0.5)),
                 MULTIPLY(NUMBER(a, 2), UNARY(arctanh, centred)), UNARY(log, DIVIDE(a, rest)));
}

static Node *times_unless_zero(Graph *graph, Node *x, Node *y, Node *logarithm) {
    return WHERE(AND(EQUAL(x, NUMBER(x, 0)), EQUAL(y, y)), NUMBER(x, 0), MULTIPLY(x, logarithm));
}

static Node *xlogy(Graph *graph, Node *a, Node *b) {
    return times_unless_zero(graph, a, b, UNARY(log, b));
}

static Node *xlog1py(Graph *graph, Node *a, Node *b) {
    return times_unless_zero(graph, a, b, UNARY(log1p, b));
}

#define OF_ONE(names, help, formula)                                                               \
    { names, "x, /", RULE_ELEMENTWISE, help, build_elementwise, 1, OP_REAL, formula }
#define OF_TWO(names, help, formula)                                                               \
    { names, "x, y, /", RULE_ELEMENTWISE, help, build_elementwise, 2, 0, formula }

const Op ops_special[] = {
    OF_ONE("special.erf", "The error function.", erf_of),
    OF_ONE("special.erfc", "1 - erf(x), accurate in the tail.", erfc_of),
    OF_ONE("special.erfinv", "The inverse of erf.", erfinv_of),
    OF_ONE("special.erfcinv", "The inverse of erfc.", erfcinv_of),
    OF_ONE("special.ndtr", "The standard normal probability below x.", ndtr),
    OF_ONE("special.ndtri", "The inverse of ndtr.", ndtri),
    {"special.gamma", "x, /", RULE_ELEMENTWISE, "The gamma function.", build_gamma, 1, 0, gamma_of},
    OF_ONE("special.gammaln", "The logarithm of its size.", gammaln_of),
    OF_ONE("special.expit", "1 / (1 + exp(-x)).", expit),
    OF_ONE("special.logit", "The inverse of expit.", logit),
    OF_TWO("special.xlogy", "x * log(y), and 0 where x is 0.", xlogy),
    OF_TWO("special.xlog1py", "x * log1p(y), and 0 where x is 0.", xlog1py),
    {NULL},
};
