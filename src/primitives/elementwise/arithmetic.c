// Arithmetic, the parts of complex numbers, and bit operations.
#include "graph/run/recording.h"
#include "primitives/elementwise/ufunc.h"

static Node *add(Graph *graph, Node *a, Node *b) {
    return a->dtype == DTYPE_BOOL ? OR(a, b) : ADD(a, b);
}

static Node *same(Graph *graph UNUSED, Node *a, Node *b UNUSED) {
    return a;
}

static Node *square(Graph *graph, Node *a, Node *b UNUSED) {
    return MULTIPLY(a, a);
}

static Node *reciprocal(Graph *graph, Node *a, Node *b UNUSED) {
    if (dtype_is_inexact(a->dtype))
        return DIVIDE(NUMBER(a, 1), a);
    return CAST(DIVIDE(graph_number(graph, DTYPE_FLOAT64, 1), CAST(a, DTYPE_FLOAT64)), a->dtype);
}

// Small constant exponents need no logarithm. NULL where there is no such short cut.
static Node *constant_power(Graph *graph, Node *a, c128 exponent) {
    if (!a || exponent.im != 0)
        return NULL;
    if (exponent.re == 1)
        return a;
    if (exponent.re == 2 || exponent.re == 3 || exponent.re == 4) {
        Node *squared = MULTIPLY(a, a);
        return exponent.re == 2 ? squared : MULTIPLY(squared, exponent.re == 3 ? a : squared);
    }
    if (dtype_kind(a->dtype) != KIND_FLOAT)
        return NULL;
    return exponent.re == 0.5  ? UNARY(sqrt, a)
           : exponent.re == -1 ? reciprocal(graph, a, NULL)
                               : NULL;
}

static Node *power(Graph *graph, Node *a, Node *b) {
    // The exponent's value decides the nodes, so a replay cannot change it.
    if (b->kind == NODE_PARAMETER)
        recording_abandon(graph);
    Node *quick = (b->kind == NODE_CONSTANT || b->kind == NODE_PARAMETER) && b->shape->axes == 0
                      ? constant_power(graph, a, dtype_read_complex(b->dtype, &b->value))
                      : NULL;
    if (quick || !a)
        return quick;
    Node *result = BINARY(power, a, b);
    if (dtype_kind(a->dtype) != KIND_SIGNED)
        return result;
    return graph_check(graph, result, LESS(b, NUMBER(b, 0)), FAULT_NEGATIVE_POWER);
}

static Node *absolute(Graph *graph, Node *a, Node *b UNUSED) {
    return dtype_is_complex(a->dtype) ? BINARY(hypot, UNARY(real, a), UNARY(imag, a))
                                      : UNARY(absolute, a);
}

static Node *conjugate(Graph *graph, Node *a, Node *b UNUSED) {
    if (!dtype_is_complex(a->dtype))
        return a;
    return BINARY(join, UNARY(real, a), UNARY(negative, UNARY(imag, a)));
}

static Node *invert(Graph *graph, Node *a, Node *b UNUSED) {
    if (a->dtype == DTYPE_BOOL)
        return NOT(a);
    return BINARY(bitwise_xor, a, CAST(graph_integer(graph, DTYPE_INT64, -1), a->dtype));
}

static Node *bitwise_count(Graph *graph, Node *a, Node *b UNUSED) {
    return CAST(UNARY(bitwise_count, a), DTYPE_UINT8);
}

static Node *fmax_formula(Graph *graph, Node *a, Node *b) {
    return WHERE(OR(BINARY(less_equal, b, a), UNARY(is_nan, b)), a, b);
}

static Node *fmin_formula(Graph *graph, Node *a, Node *b) {
    return WHERE(OR(BINARY(less_equal, a, b), UNARY(is_nan, b)), a, b);
}

const Op ops_arithmetic[] = {
    {"add", TWO_OPERANDS, RULE_PROMOTED, "x1 + x2.", ufunc_binary, .formula = add},
    {"subtract", TWO_OPERANDS, RULE_NUMERIC, "x1 - x2.", ufunc_binary, SCALAR_subtract},
    {"multiply", TWO_OPERANDS, RULE_PROMOTED, "x1 * x2.", ufunc_binary, SCALAR_multiply},
    {"divide true_divide", TWO_OPERANDS, RULE_QUOTIENT, "x1 / x2.", ufunc_binary, SCALAR_divide},
    {"floor_divide", TWO_OPERANDS, RULE_COUNTED, "x1 // x2, rounded towards minus infinity.",
     ufunc_binary, SCALAR_floor_divide, OP_REAL},
    {"remainder mod", TWO_OPERANDS, RULE_COUNTED, "x1 % x2, with the sign of x2.", ufunc_binary,
     SCALAR_remainder, OP_REAL},
    {"fmod", TWO_OPERANDS, RULE_COUNTED, "The remainder with the sign of x1.", ufunc_binary,
     SCALAR_fmod, OP_REAL},
    {"power pow", TWO_OPERANDS, RULE_COUNTED, "x1 ** x2.", ufunc_binary, .formula = power},
    {"float_power", TWO_OPERANDS, RULE_DOUBLE, "x1 ** x2 in double precision.", ufunc_binary,
     .formula = power},
    {"negative", ONE_OPERAND, RULE_NUMERIC, "-x.", ufunc_unary, SCALAR_negative},
    {"positive", ONE_OPERAND, RULE_NUMERIC, "+x.", ufunc_unary, .formula = same},
    {"absolute abs", ONE_OPERAND, RULE_ELEMENTWISE, "The magnitude; real for a complex number.",
     ufunc_unary, .formula = absolute},
    {"fabs", ONE_OPERAND, RULE_INEXACT, "The magnitude as a float.", ufunc_unary, SCALAR_absolute,
     OP_REAL},
    {"sign", ONE_OPERAND, RULE_NUMERIC, "-1, 0 or 1; x / abs(x) for a complex number.", ufunc_unary,
     SCALAR_sign},
    {"square", ONE_OPERAND, RULE_COUNTED, "x * x.", ufunc_unary, .formula = square},
    {"reciprocal", ONE_OPERAND, RULE_COUNTED, "1 / x in the dtype of x.", ufunc_unary,
     .formula = reciprocal},
    {"maximum", TWO_OPERANDS, RULE_PROMOTED, "The larger of each pair; NaN wins.", ufunc_binary,
     SCALAR_maximum},
    {"minimum", TWO_OPERANDS, RULE_PROMOTED, "The smaller of each pair; NaN wins.", ufunc_binary,
     SCALAR_minimum},
    {"fmax", TWO_OPERANDS, RULE_PROMOTED, "The larger of each pair; NaN loses.", ufunc_binary,
     .formula = fmax_formula},
    {"fmin", TWO_OPERANDS, RULE_PROMOTED, "The smaller of each pair; NaN loses.", ufunc_binary,
     .formula = fmin_formula},
    {"gcd", TWO_OPERANDS, RULE_NUMERIC, "The greatest common divisor.", ufunc_binary, SCALAR_gcd,
     OP_WHOLE},
    {"lcm", TWO_OPERANDS, RULE_NUMERIC, "The least common multiple.", ufunc_binary, SCALAR_lcm,
     OP_WHOLE},
    {"conjugate conj", ONE_OPERAND, RULE_COUNTED, "The complex conjugate.", ufunc_unary,
     .formula = conjugate},
    {"ndarray.conjugate ndarray.conj", ONE_OPERAND, RULE_PROMOTED,
     "As conjugate, but a real array is not copied.", ufunc_unary, 0, OP_VIEW, conjugate},
    {"bitwise_and", TWO_OPERANDS, RULE_PROMOTED, "x1 & x2.", ufunc_binary, SCALAR_bitwise_and,
     OP_WHOLE},
    {"bitwise_or", TWO_OPERANDS, RULE_PROMOTED, "The bits that are set in either.", ufunc_binary,
     SCALAR_bitwise_or, OP_WHOLE},
    {"bitwise_xor", TWO_OPERANDS, RULE_PROMOTED, "x1 ^ x2.", ufunc_binary, SCALAR_bitwise_xor,
     OP_WHOLE},
    {"invert bitwise_not bitwise_invert", ONE_OPERAND, RULE_PROMOTED, "~x.", ufunc_unary, 0,
     OP_WHOLE, invert},
    {"left_shift bitwise_left_shift", TWO_OPERANDS, RULE_COUNTED, "x1 << x2.", ufunc_binary,
     SCALAR_left_shift, OP_WHOLE},
    {"right_shift bitwise_right_shift", TWO_OPERANDS, RULE_COUNTED, "x1 >> x2.", ufunc_binary,
     SCALAR_right_shift, OP_WHOLE},
    {"bitwise_count", ONE_OPERAND, RULE_ELEMENTWISE, "The number of ones in abs(x), as uint8.",
     ufunc_unary, 0, OP_WHOLE, bitwise_count},
    {NULL},
};
