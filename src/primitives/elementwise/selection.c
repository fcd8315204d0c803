// Choosing between values, bounding them, and changing their dtype.
#include "primitives/elementwise/ufunc.h"
#include "runtime/cell.h"
#include "runtime/compose.h"
#include "runtime/index.h"
#include "runtime/order.h"
#include "runtime/table.h"

static Value build_where(Call *call) {
    Env *env = call->env;
    DType dtype;
    if (call->args[1].kind == VALUE_ABSENT && call->args[2].kind == VALUE_ABSENT)
        return compose_pass_on(call, op_call_named(env, "nonzero", call->args, 1));
    if (call->args[1].kind == VALUE_ABSENT || call->args[2].kind == VALUE_ABSENT)
        return FAIL_VALUE(env->error, ERROR_VALUE, "both x and y must be given");
    if (!operands_promote(env, call->args + 1, 2, &dtype))
        return NO_VALUE;
    return value_array(graph_select(call->graph, value_to_node(env, call->args[0], DTYPE_BOOL),
                                    value_to_operand(env, call->args[1], dtype),
                                    value_to_operand(env, call->args[2], dtype)));
}

// A Python integer that no element can pass bounds nothing, and need not fit the dtype.
static bool is_no_bound(Value bound, DType dtype, bool upper) {
    if (bound.kind != VALUE_INTEGER || !dtype_is_integer(dtype))
        return !value_is_given(bound);
    return upper ? bound.integer >= dtype_highest(dtype) : bound.integer <= dtype_lowest(dtype);
}

static Value build_clip(Call *call) {
    enum { A, LOW, HIGH, OUT, NAMED_LOW, NAMED_HIGH, DTYPE };
    Env *env = call->env;
    Node *result = value_to_node(env, call->args[A], DTYPE_NONE);
    if (!result)
        return NO_VALUE;
    Value operands[3] = {value_array(result)};
    ScalarOp ops[3];
    size_t count = 1;
    for (int upper = 0; upper < 2; upper++) {
        const Value positional = call->args[LOW + upper], named = call->args[NAMED_LOW + upper];
        if (value_is_given(positional) && value_is_given(named))
            return FAIL_VALUE(env->error, ERROR_VALUE, "a bound is given under both of its names");
        const Value bound = value_is_given(named) ? named : positional;
        if (!is_no_bound(bound, result->dtype, upper)) {
            ops[count] = upper ? SCALAR_minimum : SCALAR_maximum;
            operands[count++] = bound;
        }
    }
    DType dtype;
    if (!operands_promote(env, operands, count, &dtype) ||
        !argument_dtype(env, call->args[DTYPE], &dtype) ||
        !operands_check_casts(call, operands, count, dtype))
        return NO_VALUE;
    result = graph_cast(call->graph, result, dtype);
    for (size_t i = 1; i < count; i++)
        result = graph_binary(call->graph, ops[i], result, value_to_node(env, operands[i], dtype));
    return value_array(result);
}

static Value build_astype(Call *call) {
    Env *env = call->env;
    DType dtype = DTYPE_FLOAT64;
    bool copies = true;
    Span casting = span_of("unsafe");
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    if (!a || !argument_dtype(env, call->args[1], &dtype) ||
        !argument_flag(env, call->args[5], &copies) ||
        !argument_casting(env, call->args[3], &casting))
        return NO_VALUE;
    call->flags |= (copies ? 0 : OP_VIEW) | (call->args[0].cell ? OP_CREATES : 0);
    if (!order_read(call, call->args[2], 'K') || !check_casting(env, a->dtype, dtype, casting))
        return NO_VALUE;
    order_read_bytes(call, call->args[1]);
    return value_array(graph_cast(call->graph, a, dtype));
}

const Op ops_selection[] = {
    {"where", "condition, x=None, y=None, /", RULE_ELEMENTWISE,
     "x where the condition holds, else y; alone, as nonzero.", build_where, 0, OP_CREATES},
    {"clip ndarray.clip",
     "a, a_min=None, a_max=None, out=None, *, min=None, max=None, dtype=None, where=True, "
     "casting='same_kind', order='K'",
     RULE_ELEMENTWISE, "Bounds the values from below and above.", build_clip},
    {"astype ndarray.astype",
     "x, dtype, order='K', casting='unsafe', subok=True, copy=True, *, device=None", RULE_OTHER,
     "The values converted to a dtype.", build_astype},
    {NULL},
};
