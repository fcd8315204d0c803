// The first of scipy.special. float32 stays float32, and any other real dtype gives float64.
#include "ops/arrays.h"
#include "ops/ufunc.h"

#define SQRT2 1.41421356237309504880

static bool convert_operands(Env *env, Value *values, size_t count, Node **nodes) {
    DType dtype;
    if (!operands_promote(env, values, count, &dtype))
        return false;
    dtype = dtype == DTYPE_FLOAT32 ? dtype : DTYPE_FLOAT64;
    return (nodes[0] = value_to_real_node(env, values[0], dtype)) &&
           (count == 1 || (nodes[1] = value_to_real_node(env, values[1], dtype)));
}

// `code` is the count of operands.
static Value build_elementwise(Call *call) {
    Graph *graph = call->graph;
    Node *nodes[2] = {NULL, NULL};
    if (!convert_operands(call->env, call->args, call->op->code, nodes))
        return NO_VALUE;
    return value_array(CAST(call->op->formula(graph, nodes[0], nodes[1]), nodes[0]->dtype));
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

// The logarithm of the sum of exp(below), where the greatest of `below` are 0. Those are counted
// apart, so that the rest are not lost beside them.
static Node *log_of_total(Env *env, Node *below, AxisSet axes) {
    Graph *graph = env->graph;
    if (!below)
        return NULL;
    Node *is_top = EQUAL(below, NUMBER(below, 0));
    Node *tops = arrays_reduce(env, "sum", CAST(is_top, below->dtype), axes, true);
    Node *rest =
        arrays_reduce(env, "sum", WHERE(is_top, NUMBER(below, 0), UNARY(exp, below)), axes, true);
    return UNARY(log1p,
                 ADD(SUBTRACT(WIDE(tops), graph_number(graph, DTYPE_FLOAT64, 1)), WIDE(rest)));
}

static Value build_logsumexp(Call *call) {
    enum { A, AXIS, WEIGHTS, KEEPDIMS };
    Env *env = call->env;
    Graph *graph = call->graph;
    const bool weighted = value_is_given(call->args[WEIGHTS]);
    Node *nodes[2] = {NULL, NULL};
    bool keep_axes = false;
    AxisSet axes;
    if (!convert_operands(env, (Value[]){call->args[A], call->args[WEIGHTS]}, 1U + weighted,
                          nodes) ||
        !argument_flag(env, call->args[KEEPDIMS], &keep_axes))
        return NO_VALUE;
    Node *a = nodes[0], *b = nodes[1];
    a = weighted ? WHERE(EQUAL(b, NUMBER(b, 0)), NUMBER(a, -F64_INFINITY), a) : a;
    if (!a || !argument_axes(env, call->args[AXIS], a->shape, &axes))
        return NO_VALUE;
    const Shape shape = shape_reduce(a->shape, axes, keep_axes);
    if (shape_count(a->shape, axes) == 0)
        return value_array(graph_broadcast(graph, NUMBER(a, -F64_INFINITY), &shape));
    Node *top = arrays_reduce(env, "max", a, axes, true);
    Node *below = WHERE(EQUAL(a, top), NUMBER(a, 0), SUBTRACT(a, top));
    Node *logarithm =
        weighted ? UNARY(log, arrays_reduce(env, "sum", WIDE(MULTIPLY(b, UNARY(exp, below))), axes,
                                            true))
                 : log_of_total(env, below, axes);
    return value_array(graph_reshape(graph, CAST(ADD(WIDE(top), logarithm), a->dtype), &shape));
}

// `code` is whether it gives the logarithm.
static Value build_softmax(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    Node *nodes[2];
    AxisSet axes;
    if (!convert_operands(env, call->args, 1, nodes) ||
        !argument_axes(env, call->args[1], nodes[0]->shape, &axes))
        return NO_VALUE;
    Node *x = nodes[0];
    if (x->shape->size == 0)
        return value_array(x);
    Node *below = SUBTRACT(x, arrays_reduce(env, "max", x, axes, true));
    if (call->op->code)
        return value_array(SUBTRACT(below, CAST(log_of_total(env, below, axes), x->dtype)));
    Node *weights = UNARY(exp, below);
    return value_array(DIVIDE(weights, arrays_reduce(env, "sum", weights, axes, true)));
}

#define OF_ONE(names, help, formula)                                                               \
    { names, "x, /", RULE_ELEMENTWISE, help, build_elementwise, 1, OP_REAL, formula }
#define OF_TWO(names, help, formula)                                                               \
    { names, "x, y, /", RULE_ELEMENTWISE, help, build_elementwise, 2, OP_REAL, formula }

const Op ops_special[] = {
    OF_ONE("special.erf", "The error function.", erf_of),
    OF_ONE("special.erfc", "1 - erf(x), accurate in the tail.", erfc_of),
    OF_ONE("special.erfinv", "The inverse of erf.", erfinv_of),
    OF_ONE("special.erfcinv", "The inverse of erfc.", erfcinv_of),
    OF_ONE("special.ndtr", "The standard normal probability below x.", ndtr),
    OF_ONE("special.ndtri", "The inverse of ndtr.", ndtri),
    OF_ONE("special.gamma", "The gamma function.", gamma_of),
    OF_ONE("special.gammaln", "The logarithm of its size.", gammaln_of),
    OF_ONE("special.expit", "1 / (1 + exp(-x)).", expit),
    OF_ONE("special.logit", "The inverse of expit.", logit),
    OF_TWO("special.xlogy", "x * log(y), and 0 where x is 0.", xlogy),
    OF_TWO("special.xlog1py", "x * log1p(y), and 0 where x is 0.", xlog1py),
    {"special.logsumexp", "a, axis=None, b=None, keepdims=False", RULE_OTHER,
     "log(sum(b * exp(a))) without overflow.", build_logsumexp},
    {"special.softmax", "x, axis=None", RULE_OTHER, "exp(x) / sum(exp(x)) without overflow.",
     build_softmax},
    {"special.log_softmax", "x, axis=None", RULE_OTHER, "The logarithm of softmax.", build_softmax,
     true},
    {NULL},
};
