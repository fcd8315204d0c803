#include "primitives/elementwise/ufunc.h"

#include "array/promotion.h"

bool operands_promote(Env *env, Value *values, size_t count, DType *dtype) {
    DType strong = DTYPE_NONE, weak = DTYPE_NONE;
    Promotion promotion = NO_PROMOTION;
    for (size_t i = 0; i < count; i++) {
        if (value_is_number(values[i])) {
            weak = promote(weak, value_default_dtype(values[i]));
            continue;
        }
        Node *node = value_to_node(env, values[i], DTYPE_NONE);
        if (!node)
            return false;
        values[i] = value_array(node);
        strong = count > 2 ? promotion_add(&promotion, node->dtype) : promote(strong, node->dtype);
    }
    *dtype = promote_weak(strong, weak);
    return true;
}

// The dtype that the function computes in; DTYPE_NONE if it has none for these operands.
static DType apply_rule(const Op *op, const Value *operands, size_t count, DType common) {
    if ((op->flags & OP_REAL && dtype_is_complex(common)) ||
        (op->flags & OP_WHOLE && dtype_is_inexact(common)))
        return DTYPE_NONE;
    switch (op->rule) {
    case RULE_NUMERIC:
        return common == DTYPE_BOOL ? DTYPE_NONE : common;
    case RULE_COUNTED:
        return common == DTYPE_BOOL ? DTYPE_INT8 : common;
    case RULE_INEXACT:
        // int8 and uint8 both fit in float16, though their common int16 does not.
        if (count == 2 && operands[0].kind == VALUE_ARRAY && operands[1].kind == VALUE_ARRAY)
            return promote(promote_to_inexact(operands[0].node->dtype),
                           promote_to_inexact(operands[1].node->dtype));
        return promote_to_inexact(common);
    case RULE_QUOTIENT:
        return dtype_is_inexact(common) ? common : DTYPE_FLOAT64;
    case RULE_DOUBLE:
        return promote(common, DTYPE_FLOAT64);
    case RULE_LOGICAL:
        return DTYPE_BOOL;
    default:
        return common;
    }
}

bool operands_check_casts(const Call *call, const Value *operands, size_t count, DType dtype) {
    for (size_t i = 0; i < count; i++) {
        const Value operand = operands[i];
        const DType from = operand.kind == VALUE_ARRAY ? operand.node->dtype
                           : operand.kind == VALUE_BOOL
                               ? DTYPE_BOOL
                               : promote_weak(dtype, value_default_dtype(operand));
        if (!check_casting(call->env, from, dtype, call_casting(call)))
            return false;
    }
    return true;
}

bool ufunc_check_truth_dtype(const Call *call, size_t count) {
    DType asked = DTYPE_BOOL;
    return argument_dtype(call->env, call->args[count + 1], &asked) &&
           (asked == DTYPE_BOOL ||
            FAIL(call->env->error, ERROR_TYPE, "the result is bool, not %s", dtype_name(asked)));
}

static bool choose_dtype(Call *call, Value *operands, size_t count, DType *dtype) {
    Env *env = call->env;
    const Op *op = call->op;
    const bool gives_truth = op->rule == RULE_PREDICATE || op->rule == RULE_LOGICAL;
    DType common, asked = DTYPE_NONE;
    if (!operands_promote(env, operands, count, &common) ||
        !(gives_truth ? ufunc_check_truth_dtype(call, count)
                      : argument_dtype(env, call->args[count + 1], &asked)))
        return false;
    common = asked == DTYPE_NONE ? common : asked;
    *dtype = apply_rule(op, operands, asked == DTYPE_NONE ? count : 0, common);
    // Any number has a truth value, whatever the rule.
    if (*dtype != DTYPE_NONE && (asked == DTYPE_NONE || *dtype == asked))
        return (asked == DTYPE_NONE && !call->casting) || op->rule == RULE_LOGICAL ||
               operands_check_casts(call, operands, count, *dtype);
    return FAIL(env->error, ERROR_TYPE, "it is not defined for %s%s", dtype_name(common),
                common == DTYPE_BOOL ? "; use ~, ^ or the logical functions, or astype" : "");
}

static Value build(Call *call, size_t count) {
    Graph *graph = call->graph;
    const Op *op = call->op;
    DType dtype;
    if (!choose_dtype(call, call->args, count, &dtype))
        return NO_VALUE;
    Node *nodes[2] = {NULL, NULL};
    for (size_t i = 0; i < count; i++) {
        // Another builder may look at a number again.
        const bool is_plain = op->build == ufunc_unary || op->build == ufunc_binary;
        Node *node = (is_plain ? value_to_operand : value_to_node)(call->env, call->args[i], dtype);
        // A formula rounds to float16 once, at its end.
        if (!(nodes[i] = dtype == DTYPE_FLOAT16 ? CAST(node, DTYPE_FLOAT32) : node))
            return NO_VALUE;
    }
    Node *result = op->formula  ? op->formula(graph, nodes[0], nodes[1])
                   : count == 2 ? graph_binary(graph, op->code, nodes[0], nodes[1])
                                : graph_unary(graph, op->code, nodes[0]);
    const bool narrows = result && dtype == DTYPE_FLOAT16 && result->dtype == DTYPE_FLOAT32;
    return value_array(narrows ? CAST(result, dtype) : result);
}

Value ufunc_unary(Call *call) {
    return build(call, 1);
}

Value ufunc_binary(Call *call) {
    return build(call, 2);
}
