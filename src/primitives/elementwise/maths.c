// Exponentials, logarithms, trigonometry, rounding and the anatomy of floats.
#include "array/promotion.h"
#include "primitives/elementwise/ufunc.h"

static Node *degrees(Graph *graph, Node *a, Node *b UNUSED) {
    return MULTIPLY(a, NUMBER(a, 180 / F64_PI));
}

static Node *radians(Graph *graph, Node *a, Node *b UNUSED) {
    return MULTIPLY(a, NUMBER(a, F64_PI / 180));
}

// Equal operands are set apart because the difference of two infinities is NaN.
static Node *log_add(Graph *graph, Node *a, Node *b, ScalarOp exponential, double log_of_base) {
    Node *gap = UNARY(negative, UNARY(absolute, SUBTRACT(a, b)));
    Node *smaller = graph_unary(graph, exponential, WHERE(EQUAL(a, b), NUMBER(a, 0), gap));
    return ADD(BINARY(maximum, a, b), MULTIPLY(UNARY(log1p, smaller), NUMBER(a, 1 / log_of_base)));
}

static Node *logaddexp(Graph *graph, Node *a, Node *b) {
    return log_add(graph, a, b, SCALAR_exp, 1);
}

static Node *logaddexp2(Graph *graph, Node *a, Node *b) {
    return log_add(graph, a, b, SCALAR_exp2, F64_LN2);
}

static Node *heaviside(Graph *graph, Node *a, Node *b) {
    Node *zero = NUMBER(a, 0);
    return WHERE(EQUAL(a, zero), b, WHERE(UNARY(is_nan, a), a, CAST(LESS(zero, a), a->dtype)));
}

static Node *sinc(Graph *graph, Node *a, Node *b UNUSED) {
    Node *angle = MULTIPLY(NUMBER(a, F64_PI), a);
    return WHERE(EQUAL(a, NUMBER(a, 0)), NUMBER(a, 1), DIVIDE(UNARY(sin, angle), angle));
}

// Integers are whole already, and keep their dtype.
static Node *floor_formula(Graph *graph, Node *a, Node *b UNUSED) {
    return dtype_is_inexact(a->dtype) ? UNARY(floor, a) : a;
}

static Node *ceil_formula(Graph *graph, Node *a, Node *b UNUSED) {
    return dtype_is_inexact(a->dtype) ? UNARY(ceil, a) : a;
}

static Node *trunc_formula(Graph *graph, Node *a, Node *b UNUSED) {
    return dtype_is_inexact(a->dtype) ? UNARY(trunc, a) : a;
}

static Node *round_to(Graph *graph, Node *a, int64_t decimals) {
    if (!a || (dtype_is_integer(a->dtype) && decimals >= 0))
        return a;
    if (dtype_is_complex(a->dtype))
        return BINARY(join, round_to(graph, UNARY(real, a), decimals),
                      round_to(graph, UNARY(imag, a), decimals));
    if (!dtype_is_inexact(a->dtype))
        return CAST(round_to(graph, CAST(a, DTYPE_FLOAT64), decimals),
                    a->dtype == DTYPE_BOOL ? DTYPE_FLOAT16 : a->dtype);
    if (decimals == 0)
        return UNARY(rint, a);
    Node *scale = NUMBER(a, pow(10, fabs((double)decimals)));
    return decimals > 0 ? DIVIDE(UNARY(rint, MULTIPLY(a, scale)), scale)
                        : MULTIPLY(UNARY(rint, DIVIDE(a, scale)), scale);
}

static Value build_round(Call *call) {
    Env *env = call->env;
    int64_t decimals = 0;
    if (!argument_int64(env, call->args[1], &decimals))
        return NO_VALUE;
    return value_array(
        round_to(call->graph, value_to_node(env, call->args[0], DTYPE_NONE), decimals));
}

static Value build_ldexp(Call *call) {
    Graph *graph = call->graph;
    Node *a = value_to_node(call->env, call->args[0], DTYPE_NONE);
    Node *exponent = value_to_node(call->env, call->args[1], DTYPE_NONE);
    if (!a || !exponent)
        return NO_VALUE;
    if (dtype_is_complex(a->dtype) || !casts_safely(exponent->dtype, DTYPE_INT64))
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "it is not defined for %s and %s",
                          dtype_name(a->dtype), dtype_name(exponent->dtype));
    DType dtype = promote_to_inexact(a->dtype);
    if ((value_is_given(call->args[3]) &&
         !argument_float_dtype(call->env, call->args[3], &dtype)) ||
        !check_casting(call->env, a->dtype, dtype, call_casting(call)))
        return NO_VALUE;
    const DType wide = promote(dtype, DTYPE_FLOAT32);
    return value_array(
        CAST(BINARY(ldexp, CAST(CAST(a, dtype), wide), CAST(exponent, wide)), dtype));
}

// A float32 step would be lost in rounding to float16, so this takes a step of float16's own size.
static Node *next_half(Graph *graph, Node *a, Node *b) {
    Node *nudged = BINARY(nextafter, a, b);
    Node *binade = UNARY(floor, UNARY(log2, CAST(UNARY(absolute, nudged), DTYPE_FLOAT64)));
    Node *exponent =
        BINARY(maximum, SUBTRACT(CAST(binade, DTYPE_FLOAT32), NUMBER(a, 10)), NUMBER(a, -24));
    Node *step = BINARY(copysign, BINARY(ldexp, NUMBER(a, 1), exponent), SUBTRACT(b, a));
    Node *next = WHERE(UNARY(is_inf, a), BINARY(copysign, NUMBER(a, 65504), a), ADD(a, step));
    return WHERE(OR(EQUAL(a, b), UNARY(is_nan, nudged)), nudged, BINARY(copysign, next, nudged));
}

static Value build_nextafter(Call *call) {
    Graph *graph = call->graph;
    const Value wide = ufunc_binary(call);
    if (wide.kind == VALUE_ABSENT || wide.node->dtype != DTYPE_FLOAT16)
        return wide;
    Node *a = CAST(value_to_node(call->env, call->args[0], DTYPE_FLOAT16), DTYPE_FLOAT32);
    Node *b = CAST(value_to_node(call->env, call->args[1], DTYPE_FLOAT16), DTYPE_FLOAT32);
    return a && b ? value_array(CAST(next_half(graph, a, b), DTYPE_FLOAT16)) : NO_VALUE;
}

static Value build_angle(Call *call) {
    Graph *graph = call->graph;
    bool in_degrees = false;
    Node *z = value_to_node(call->env, call->args[0], DTYPE_NONE);
    if (!z || !argument_flag(call->env, call->args[1], &in_degrees))
        return NO_VALUE;
    z = CAST(z, promote_to_inexact(z->dtype == DTYPE_BOOL ? DTYPE_INT64 : z->dtype));
    Node *angle = BINARY(arctan2, imaginary_part(graph, z), real_part(graph, z));
    return value_array(angle && in_degrees ? degrees(graph, angle, NULL) : angle);
}

#define FUNCTION(names, op, help)                                                                  \
    { names, ONE_OPERAND, RULE_INEXACT, help, ufunc_unary, SCALAR_##op }

const Op ops_maths[] = {
    FUNCTION("sqrt", sqrt, "The square root."),
    {"cbrt", ONE_OPERAND, RULE_INEXACT, "The cube root.", ufunc_unary, SCALAR_cbrt, OP_REAL},
    FUNCTION("exp", exp, "e ** x."),
    FUNCTION("exp2", exp2, "2 ** x."),
    FUNCTION("expm1", expm1, "exp(x) - 1, accurate near 0."),
    FUNCTION("log", log, "The natural logarithm."),
    FUNCTION("log2", log2, "The logarithm to base 2."),
    FUNCTION("log10", log10, "The logarithm to base 10."),
    FUNCTION("log1p", log1p, "log(1 + x), accurate near 0."),
    {"logaddexp", TWO_OPERANDS, RULE_INEXACT, "log(exp(x1) + exp(x2)) without overflow.",
     ufunc_binary, 0, OP_REAL, logaddexp},
    {"logaddexp2", TWO_OPERANDS, RULE_INEXACT, "log2(2 ** x1 + 2 ** x2) without overflow.",
     ufunc_binary, 0, OP_REAL, logaddexp2},
    FUNCTION("sin", sin, "The sine."),
    FUNCTION("cos", cos, "The cosine."),
    FUNCTION("tan", tan, "The tangent."),
    FUNCTION("arcsin asin", arcsin, "The inverse sine."),
    FUNCTION("arccos acos", arccos, "The inverse cosine."),
    FUNCTION("arctan atan", arctan, "The inverse tangent."),
    {"arctan2 atan2", TWO_OPERANDS, RULE_INEXACT, "The angle of the point (x2, x1).", ufunc_binary,
     SCALAR_arctan2, OP_REAL},
    {"hypot", TWO_OPERANDS, RULE_INEXACT, "sqrt(x1 ** 2 + x2 ** 2) without overflow.", ufunc_binary,
     SCALAR_hypot, OP_REAL},
    FUNCTION("sinh", sinh, "The hyperbolic sine."),
    FUNCTION("cosh", cosh, "The hyperbolic cosine."),
    FUNCTION("tanh", tanh, "The hyperbolic tangent."),
    FUNCTION("arcsinh asinh", arcsinh, "The inverse hyperbolic sine."),
    FUNCTION("arccosh acosh", arccosh, "The inverse hyperbolic cosine."),
    FUNCTION("arctanh atanh", arctanh, "The inverse hyperbolic tangent."),
    {"degrees rad2deg", ONE_OPERAND, RULE_INEXACT, "Radians as degrees.", ufunc_unary, 0, OP_REAL,
     degrees},
    {"radians deg2rad", ONE_OPERAND, RULE_INEXACT, "Degrees as radians.", ufunc_unary, 0, OP_REAL,
     radians},
    {"angle", "z, deg=False", RULE_ELEMENTWISE, "The angle of a complex number.", build_angle},
    {"sinc", "x", RULE_QUOTIENT, "sin(pi * x) / (pi * x).", ufunc_unary, .formula = sinc},
    {"heaviside", TWO_OPERANDS, RULE_INEXACT, "0 where x1 < 0, x2 where it is 0, else 1.",
     ufunc_binary, 0, OP_REAL, heaviside},
    {"floor", ONE_OPERAND, RULE_PROMOTED, "Rounds down.", ufunc_unary, 0, OP_REAL, floor_formula},
    {"ceil", ONE_OPERAND, RULE_PROMOTED, "Rounds up.", ufunc_unary, 0, OP_REAL, ceil_formula},
    {"trunc fix", ONE_OPERAND, RULE_PROMOTED, "Rounds towards zero.", ufunc_unary, 0, OP_REAL,
     trunc_formula},
    FUNCTION("rint", rint, "Rounds to the nearest whole number, halves to even."),
    {"round around ndarray.round", "a, decimals=0, out=None", RULE_ELEMENTWISE,
     "Rounds to a number of decimals, halves to even.", build_round},
    {"copysign", TWO_OPERANDS, RULE_INEXACT, "x1 with the sign of x2.", ufunc_binary,
     SCALAR_copysign, OP_REAL},
    {"nextafter", TWO_OPERANDS, RULE_INEXACT, "The float next to x1 towards x2.", build_nextafter,
     SCALAR_nextafter, OP_REAL},
    {"ldexp", TWO_OPERANDS, RULE_ELEMENTWISE, "x1 * 2 ** x2 for a whole x2.", build_ldexp},
    {NULL},
};
