// Comparisons, logic, and tests of floating values.
#include "primitives/elementwise/ufunc.h"

// Each comparison is one of three operations, perhaps swapped or negated.
enum { SWAPPED = 1 << 8, NEGATED = 1 << 9, OPERATION = SWAPPED - 1 };

// -1 or 1 for a Python integer below or above all that the dtype holds; else 0.
static int side_of_range(Value value, DType dtype) {
    if (value.kind != VALUE_INTEGER || !dtype_is_integer(dtype))
        return 0;
    return (value.integer > dtype_highest(dtype)) - (value.integer < dtype_lowest(dtype));
}

static bool has_kind(Value value, DTypeKind kind) {
    return value.kind == VALUE_ARRAY && dtype_kind(value.node->dtype) == kind;
}

// Integers compare exactly, even where no dtype holds both sides.
static Node *compare(Env *env, ScalarOp op, Value left, Value right, DType dtype) {
    Graph *graph = env->graph;
    const int order = side_of_range(left, dtype) - side_of_range(right, dtype);
    if (order != 0) {
        const Value other = side_of_range(left, dtype) ? right : left;
        return graph_broadcast(graph,
                               graph_number(graph, DTYPE_BOOL, op != SCALAR_equal && order < 0),
                               other.kind == VALUE_ARRAY ? other.node->shape : &shape_scalar);
    }
    const bool left_signed = has_kind(left, KIND_SIGNED) && has_kind(right, KIND_UNSIGNED);
    const bool right_signed = has_kind(right, KIND_SIGNED) && has_kind(left, KIND_UNSIGNED);
    if (dtype_is_inexact(dtype) && (left_signed || right_signed)) {
        Node *with_sign = left_signed ? left.node : right.node;
        Node *as_unsigned =
            graph_binary(graph, op, CAST(left.node, DTYPE_UINT64), CAST(right.node, DTYPE_UINT64));
        return WHERE(LESS(with_sign, NUMBER(with_sign, 0)),
                     graph_number(graph, DTYPE_BOOL, op != SCALAR_equal && left_signed),
                     as_unsigned);
    }
    return graph_binary(graph, op, value_to_operand(env, left, dtype),
                        value_to_operand(env, right, dtype));
}

static Value build_comparison(Call *call) {
    Graph *graph = call->graph;
    const unsigned code = call->op->code, first = (code & SWAPPED) != 0;
    DType dtype;
    if (!operands_promote(call->env, call->args, 2, &dtype) || !ufunc_check_truth_dtype(call, 2) ||
        (call->casting && !operands_check_casts(call, call->args, 2, dtype)))
        return NO_VALUE;
    Node *result =
        compare(call->env, code & OPERATION, call->args[first], call->args[!first], dtype);
    return value_array(code & NEGATED ? NOT(result) : result);
}

static Node *nowhere(Graph *graph, const Node *a) {
    return graph_constant(graph, DTYPE_BOOL, (Scalar){0}, a->shape);
}

static Node *logical_not(Graph *graph, Node *a, Node *b UNUSED) {
    return NOT(a);
}

static Node *is_inf(Graph *graph, Node *a, Node *b UNUSED) {
    return dtype_is_inexact(a->dtype) ? UNARY(is_inf, a) : nowhere(graph, a);
}

static Node *is_finite(Graph *graph, Node *a, Node *b UNUSED) {
    return NOT(OR(UNARY(is_nan, a), is_inf(graph, a, NULL)));
}

static Node *sign_bit(Graph *graph, Node *a, Node *b UNUSED) {
    return dtype_is_inexact(a->dtype) ? UNARY(sign_bit, a) : LESS(a, NUMBER(a, 0));
}

static Node *is_positive_inf(Graph *graph, Node *a, Node *b UNUSED) {
    return AND(is_inf(graph, a, NULL), NOT(sign_bit(graph, a, NULL)));
}

static Node *is_negative_inf(Graph *graph, Node *a, Node *b UNUSED) {
    return AND(is_inf(graph, a, NULL), sign_bit(graph, a, NULL));
}

static Node *is_real(Graph *graph, Node *a, Node *b UNUSED) {
    return NOT(CAST(imaginary_part(graph, a), DTYPE_BOOL));
}

static Node *is_complex(Graph *graph, Node *a, Node *b UNUSED) {
    return CAST(imaginary_part(graph, a), DTYPE_BOOL);
}

#define COMPARISON(name, help, code)                                                               \
    { name, TWO_OPERANDS, RULE_PREDICATE, help, build_comparison, code }

const Op ops_comparison[] = {
    COMPARISON("equal", "x1 == x2.", SCALAR_equal),
    COMPARISON("not_equal", "x1 != x2.", SCALAR_equal | NEGATED),
    COMPARISON("less", "x1 < x2.", SCALAR_less),
    COMPARISON("less_equal", "x1 <= x2.", SCALAR_less_equal),
    COMPARISON("greater", "x1 > x2.", SCALAR_less | SWAPPED),
    COMPARISON("greater_equal", "x1 >= x2.", SCALAR_less_equal | SWAPPED),
    {"logical_and", TWO_OPERANDS, RULE_LOGICAL, "Whether both are true.", ufunc_binary,
     SCALAR_bitwise_and},
    {"logical_or", TWO_OPERANDS, RULE_LOGICAL, "Whether either is true.", ufunc_binary,
     SCALAR_bitwise_or},
    {"logical_xor", TWO_OPERANDS, RULE_LOGICAL, "Whether just one is true.", ufunc_binary,
     SCALAR_bitwise_xor},
    {"logical_not", ONE_OPERAND, RULE_LOGICAL, "Whether it is false.", ufunc_unary,
     .formula = logical_not},
    {"isnan", ONE_OPERAND, RULE_PREDICATE, "Whether it is NaN.", ufunc_unary, SCALAR_is_nan},
    {"isinf", ONE_OPERAND, RULE_PREDICATE, "Whether it is infinite.", ufunc_unary,
     .formula = is_inf},
    {"isfinite", ONE_OPERAND, RULE_PREDICATE, "Whether it is neither infinite nor NaN.",
     ufunc_unary, .formula = is_finite},
    {"isposinf", "x, out=None", RULE_PREDICATE, "Whether it is plus infinity.", ufunc_unary, 0,
     OP_REAL, is_positive_inf},
    {"isneginf", "x, out=None", RULE_PREDICATE, "Whether it is minus infinity.", ufunc_unary, 0,
     OP_REAL, is_negative_inf},
    {"signbit", ONE_OPERAND, RULE_PREDICATE, "Whether its sign bit is set.", ufunc_unary, 0,
     OP_REAL, sign_bit},
    {"isreal", "x", RULE_PREDICATE, "Whether its imaginary part is 0.", ufunc_unary,
     .formula = is_real},
    {"iscomplex", "x", RULE_PREDICATE, "Whether its imaginary part is not 0.", ufunc_unary,
     .formula = is_complex},
    {NULL},
};
