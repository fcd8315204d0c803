// Slices and indices as values, and the arrays that NumPy writes with them.
#include "ops/compose.h"

static Value build_slice(Call *call) {
    Value *bounds = context_allocate(call->env->context, 3, sizeof *bounds);
    const bool has_start = call->args[1].kind != VALUE_ABSENT;
    for (int i = 0; bounds && i < 3; i++) {
        const Value given = has_start ? call->args[i] : i == 1 ? call->args[0] : NO_VALUE;
        bounds[i] = given.kind == VALUE_ABSENT ? (Value){VALUE_NONE} : given;
    }
    return value_collection(VALUE_SLICE, bounds, 3);
}

static Value as_tuple(Env *env, Value key) {
    Value *item = key.kind == VALUE_TUPLE ? NULL : context_allocate(env->context, 1, sizeof *item);
    if (item)
        *item = key;
    return key.kind == VALUE_TUPLE ? key : value_collection(VALUE_TUPLE, item, 1);
}

// `code` tells whether it is always a tuple.
static Value build_index(Call *call) {
    return call->op->code ? as_tuple(call->env, call->args[0]) : call->args[0];
}

// `code` tells whether the parts are columns.
static Value build_joined(Call *call) {
    Env *env = call->env;
    const Value key = as_tuple(env, call->args[0]);
    Value *parts = context_allocate(env->context, key.count, sizeof *parts);
    for (size_t i = 0; parts && i < key.count; i++) {
        const Value item = key.items[i];
        if (item.kind == VALUE_STRING)
            return FAIL_VALUE(env->error, ERROR_VALUE,
                              "the directive '%.*s' is not supported; use concatenate",
                              SPAN_PRINT(item.string));
        parts[i] = item.kind == VALUE_SLICE ? NP("mgrid", item)
                   : value_is_number(item)  ? item
                                            : value_array(compose_array(env, item));
    }
    const Value dtype = parts ? compose_call(env, "result_type", parts, key.count) : NO_VALUE;
    for (size_t i = 0; dtype.kind == VALUE_DTYPE && i < key.count; i++) {
        Node *part = value_to_node(env, parts[i], dtype.dtype);
        if (part && part->shape->axes < 2)
            part = arrays_insert_axes(call->graph, arrays_flatten(call->graph, part),
                                      call->op->code ? 2 : 0);
        parts[i] = value_array(part);
    }
    return NP("concatenate", value_collection(VALUE_TUPLE, parts, key.count),
              value_integer(call->op->code ? -1 : 0));
}

const Op ops_slices[] = {
    {"slice", "start, stop=None, step=None, /", RULE_OTHER,
     "What start:stop:step is in an index; a single bound is stop.", build_slice, 0, OP_PYTHON},
    {"s_", "key", RULE_OTHER, "Written s_[1:, ::2]: that index, as a value.", build_index, false,
     OP_SUBSCRIPTED | OP_PYTHON},
    {"index_exp", "key", RULE_OTHER, "The same, always as a tuple.", build_index, true,
     OP_SUBSCRIPTED | OP_PYTHON},
    {"r_", "key", RULE_OTHER, "Written r_[0, x, 1:4]: numbers, arrays and ranges, joined.",
     build_joined, false, OP_SUBSCRIPTED},
    {"c_", "key", RULE_OTHER, "The same, side by side as columns.", build_joined, true,
     OP_SUBSCRIPTED},
    {NULL},
};
