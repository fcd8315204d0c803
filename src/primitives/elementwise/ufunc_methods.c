// The methods outer and accumulate of the functions of two operands. A row's name says
// which function it belongs to.
#include "runtime/compose.h"
#include "runtime/table.h"
#include "runtime/view.h"

static Value call_function(Call *call, Value a, Value b, Value dtype) {
    Span name = op_name(call->op);
    const Op *op = op_find(call->env->table, span_of(""), span_split(&name, '.'));
    const Value values[] = {a, b, dtype};
    const Span keyword = span_of("dtype");
    const Arguments arguments = {values, &keyword, 2, 2 + (size_t)value_is_given(dtype), false};
    return error_failed(call->env->error) ? NO_VALUE : op_call(call->env, op, &arguments);
}

static Node *apply_function(Call *call, Node *a, Node *b, Value dtype) {
    return call_function(call, value_array(a), value_array(b), dtype).node;
}

static Value as_array(Env *env, Value value) {
    return value.kind == VALUE_ARRAY && value.cell ? value : NP("asarray", value);
}

// The operands keep their cells, so that the result follows their order in memory.
static Value build_outer(Call *call) {
    Env *env = call->env;
    const Value a = as_array(env, call->args[0]), b = as_array(env, call->args[1]);
    if (error_failed(env->error) ||
        !shape_check_axes((size_t)a.node->shape->axes + (size_t)b.node->shape->axes, env->error))
        return NO_VALUE;
    Region wide = view_of(a).region;
    for (int i = 0; i < b.node->shape->axes; i++) {
        wide.layout.strides[wide.shape.axes] = 0;
        wide.shape.extents[wide.shape.axes++] = 1;
    }
    return compose_pass_on(call,
                           call_function(call, view_of_region(env, a, &wide), b, call->args[3]));
}

// A row's `code`. The first two have running totals.
enum { SUM, PRODUCT, MAXIMUM, MINIMUM, ALL, ANY };

static Value build_accumulate(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    const unsigned code = call->op->code;
    int axis;
    Node *a = compose_array(env, call->args[0]);
    if (a && a->shape->axes == 0)
        return FAIL_VALUE(env->error, ERROR_TYPE, "the array has no axes");
    if (a && a->shape->axes > 1 && call->args[1].kind == VALUE_NONE)
        return FAIL_VALUE(env->error, ERROR_VALUE, "an array of shape %s needs an axis",
                          shape_text(a->shape).text);
    if (!a || !argument_axis(env, call->args[1], 0, a->shape->axes, &axis))
        return NO_VALUE;
    if (code <= PRODUCT)
        return NP(code == SUM ? "cumsum" : "cumprod", value_array(a), value_integer(axis),
                  call->args[2]);
    DType dtype = code >= ALL ? DTYPE_BOOL : a->dtype;
    if (!argument_dtype(env, call->args[2], &dtype))
        return NO_VALUE;
    if (code >= ALL && dtype != DTYPE_BOOL)
        return FAIL_VALUE(env->error, ERROR_TYPE, "the result is bool, not %s", dtype_name(dtype));
    // Each step doubles how far back an element has looked.
    const int64_t extent = along_extent(a, axis);
    a = CAST(a, dtype);
    for (int64_t reach = 1; a && reach < extent; reach *= 2) {
        Node *parts[] = {along_slice(graph, a, axis, 0, reach),
                         apply_function(call, along_slice(graph, a, axis, 0, extent - reach),
                                        along_slice(graph, a, axis, reach, extent - reach),
                                        NO_VALUE)};
        a = arrays_concatenate(graph, parts, 2, axis);
    }
    return value_array(a);
}

#define OUTER(name)                                                                                \
    {                                                                                              \
        name ".outer", "A, B, /, *, out=None, dtype=None", RULE_OTHER,                             \
            "As " name ", of every pair of elements.", build_outer                                 \
    }
#define ACCUMULATE(name, code)                                                                     \
    {                                                                                              \
        name ".accumulate", "array, axis=0, dtype=None, out=None", RULE_OTHER,                     \
            "The running results of " name " along an axis.", build_accumulate, code,              \
            OP_KEEPS_ORDER                                                                         \
    }
#define METHODS(name, code) OUTER(name), ACCUMULATE(name, code)

const Op ops_ufunc_methods[] = {
    METHODS("add", SUM),
    METHODS("multiply", PRODUCT),
    METHODS("maximum", MAXIMUM),
    METHODS("minimum", MINIMUM),
    METHODS("logical_and", ALL),
    METHODS("logical_or", ANY),
    OUTER("subtract"),
    OUTER("divide"),
    OUTER("power"),
    OUTER("hypot"),
    OUTER("bitwise_xor"),
    OUTER("equal"),
    OUTER("not_equal"),
    OUTER("less"),
    OUTER("less_equal"),
    OUTER("greater"),
    OUTER("greater_equal"),
    {NULL},
};
