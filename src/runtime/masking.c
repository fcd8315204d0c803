#include "runtime/masking.h"

#include "runtime/cell.h"
#include "runtime/compose.h"
#include "runtime/view.h"

// The reductions, by what takes the place of an element that is left out. For the others it is 0.
#define BY_ONE "prod all"
#define BY_INITIAL "min max"
#define MOMENTS "mean var std"

// Elsewhere `out` keeps its values. Without it NumPy leaves the memory as it was; here it is 0.
static Value build_elementwise(Call *call, Node *mask, Value out) {
    Env *env = call->env;
    Graph *graph = call->graph;
    // A negative integer exponent is no error where it is left out.
    Value *exponent = &call->args[1];
    if (span_is(op_name(call->op), "power") && !value_is_number(*exponent)) {
        Node *given = compose_array(env, *exponent);
        *exponent = value_array(given ? WHERE(mask, given, NUMBER(given, 0)) : NULL);
    }
    Node *result = compose_array(env, call->op->build(call));
    if (!result || out.kind == VALUE_ABSENT)
        return value_array(result ? WHERE(mask, result, NUMBER(result, 0)) : NULL);
    if (!view_check_writable(env, out) ||
        !check_casting(env, result->dtype, out.node->dtype, call_casting(call)))
        return NO_VALUE;
    return value_array(WHERE(mask, CAST(result, out.node->dtype), out.node));
}

static Value build_reduction(Call *call, Node *mask, Value initial) {
    Env *env = call->env;
    Graph *graph = call->graph;
    const Span name = op_name(call->op);
    Node *a = compose_array(env, call->args[0]);
    if (!a || !(mask = graph_broadcast(graph, mask, a->shape)))
        return NO_VALUE;
    if (span_among(name, MOMENTS))
        return masking_moment(call, a, mask);
    if (span_among(name, BY_INITIAL) && initial.kind == VALUE_ABSENT)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "with 'where', give 'initial', the result of no elements");
    Node *neutral = span_among(name, BY_INITIAL)
                        ? value_to_node(env, value_to_number(env, initial), a->dtype)
                        : NUMBER(a, span_among(name, BY_ONE));
    call->args[0] = value_array(WHERE(mask, a, neutral));
    return error_failed(env->error) ? NO_VALUE : call->op->build(call);
}

Value masking_build(Call *call, Value where, Value out, Value initial) {
    Env *env = call->env;
    Node *mask = value_to_node(env, where, where.kind == VALUE_ARRAY ? DTYPE_NONE : DTYPE_BOOL);
    if (!mask)
        return NO_VALUE;
    if (mask->dtype != DTYPE_BOOL)
        return FAIL_VALUE(env->error, ERROR_TYPE, "'where' must be of bools, not of %s",
                          dtype_name(mask->dtype));
    return op_is_elementwise(call->op) ? build_elementwise(call, mask, out)
                                       : build_reduction(call, mask, initial);
}
