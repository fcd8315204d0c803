#include "ops/compose.h"

#include "ops/index.h"
#include "ops/table.h"

Value compose_call(Env *env, const char *name, Value *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (values[i].kind == VALUE_ABSENT)
            values[i].kind = VALUE_NONE;
    return error_failed(env->error) ? NO_VALUE : op_call_named(env, name, values, count);
}

Node *compose_array(Env *env, Value value) {
    return error_failed(env->error) ? NULL : value_to_node(env, value, DTYPE_NONE);
}

Node *compose_flat(Env *env, Value value) {
    return arrays_flatten(env->graph, compose_array(env, value));
}

Node *compose_line(Env *env, Value value, const char *name, DType dtype) {
    Node *a = value_to_node(env, value, dtype);
    if (!a || a->shape->axes == 1)
        return a;
    error_set(env->error, ERROR_VALUE, "%s must have one axis, not shape %s", name,
              shape_text(a->shape).text);
    return NULL;
}

Node *compose_inexact(Graph *graph, Node *a) {
    return a && !dtype_is_inexact(a->dtype) ? CAST(a, DTYPE_FLOAT64) : a;
}

Node *compose_indices(Env *env, Value value) {
    Node *a = compose_array(env, value);
    const bool is_empty_list = a && a->shape->size == 0 && value.kind != VALUE_ARRAY;
    return is_empty_list || (a && check_casting(env, a->dtype, DTYPE_INT64, span_of("same_kind")))
               ? graph_cast(env->graph, a, DTYPE_INT64)
               : NULL;
}

Node *compose_confine(Env *env, Node *given, Value mode, int64_t extent) {
    Graph *graph = env->graph;
    Span name = span_of("raise");
    if (!given || !argument_choice(env, mode, "mode", "raise wrap clip", &name))
        return NULL;
    if (extent == 0 && given->shape->size > 0) {
        error_set(env->error, ERROR_VALUE, "there is nothing for the indices to choose from");
        return NULL;
    }
    if (!span_is(name, "raise"))
        return index_by_mode(env, value_array(given), mode, extent);
    Node *clipped = BINARY(minimum, BINARY(maximum, given, INTEGER(0)), INTEGER(extent - 1));
    return graph_check(graph, clipped, NOT(EQUAL(clipped, given)), FAULT_BAD_POSITION);
}

Value compose_items(Env *env, Value value) {
    if (value_is_sequence(value))
        return value;
    if (value.kind == VALUE_ARRAY && value.node->shape->axes > 0)
        return NP("unstack", value);
    return FAIL_VALUE(env->error, ERROR_TYPE, "a sequence is needed, not a single %s",
                      value_type_name(value));
}

Node *compose_join(Env *env, Node *first, Node *second) {
    return NP("concatenate", value_pair(env->context, value_array(first), value_array(second)))
        .node;
}

Value compose_number(Env *env, const char *name, Node *a) {
    const Value result = NP(name, value_array(a));
    return result.kind == VALUE_ABSENT ? result : value_to_number(env, result);
}

bool compose_any(Env *env, Node *a) {
    bool truth = false;
    return !env->dry_run && argument_flag(env, NP("any", value_array(a)), &truth) && truth;
}

Value compose_pass_on(Call *call, Value result) {
    call->flags |= OP_PYTHON;
    return result;
}
