// Arrays put together along an axis.
#include "array/promotion.h"
#include "runtime/along.h"
#include "runtime/index.h"
#include "runtime/operator.h"
#include "runtime/pieces.h"

typedef struct {
    Node **nodes;
    size_t count;
    Node *whole; // the array whose items they are, if any; `nodes` then has only the first
} Parts;

// The items of a sequence or array, in their common dtype or in the one given.
static bool read_parts(Env *env, Value sequence, Value type, Value rule, Parts *parts) {
    DType dtype = DTYPE_NONE, common = DTYPE_NONE;
    Span casting = span_of("same_kind");
    if (!argument_dtype(env, type, &dtype) || !argument_casting(env, rule, &casting) ||
        !operator_count_items(env, sequence, &parts->count))
        return false;
    if (parts->count == 0)
        return FAIL(env->error, ERROR_VALUE, "at least one array is needed");
    parts->whole = sequence.kind == VALUE_ARRAY ? sequence.node : NULL;
    parts->count = parts->whole ? 1 : parts->count;
    if (!(parts->nodes = context_allocate(env->context, parts->count, sizeof(Node *))))
        return false;
    Promotion promotion = NO_PROMOTION;
    for (size_t i = 0; i < parts->count; i++) {
        if (!(parts->nodes[i] = value_to_node(
                  env,
                  value_is_sequence(sequence) ? sequence.items[i] : operator_item(env, sequence, i),
                  DTYPE_NONE)))
            return false;
        common = promotion_add(&promotion, parts->nodes[i]->dtype);
    }
    dtype = dtype == DTYPE_NONE ? common : dtype;
    for (size_t i = 0; i < parts->count; i++)
        if (!check_casting(env, parts->nodes[i]->dtype, dtype, casting) ||
            !(parts->nodes[i] = graph_cast(env->graph, parts->nodes[i], dtype)))
            return false;
    return true;
}

// Call once the parts have their last shape, which may only be a reshape of their first.
static Value join(Env *env, const Parts *parts, int axis) {
    Graph *graph = env->graph;
    if (!parts->whole || error_failed(env->error))
        return value_array(pieces_join(env, parts->nodes, parts->count, axis));
    const Node *first = parts->nodes[0];
    const int64_t count = parts->whole->shape->extents[0];
    const AxisSet before = ((AxisSet)1 << axis) - 1;
    const int64_t extents[] = {count, shape_count(first->shape, before),
                               shape_count(first->shape, ~before)};
    Shape shape;
    if (!arrays_resize(graph, first->shape, axis, (Integer)count * first->shape->extents[axis],
                       &shape))
        return NO_VALUE;
    Node *blocks = node_reshape(graph, CAST(parts->whole, first->dtype), 3, extents);
    return value_array(graph_reshape(graph, along_move(graph, blocks, 0, 1), &shape));
}

static Value build_concatenate(Call *call) {
    enum { ARRAYS, AXIS, OUT, DTYPE, CASTING };
    Env *env = call->env;
    Parts parts;
    int axis = 0;
    if (!read_parts(env, call->args[ARRAYS], call->args[DTYPE], call->args[CASTING], &parts))
        return NO_VALUE;
    if (call->args[AXIS].kind == VALUE_NONE)
        for (size_t i = 0; i < parts.count; i++)
            parts.nodes[i] = arrays_flatten(call->graph, parts.nodes[i]);
    else if (parts.nodes[0]->shape->axes == 0)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "arrays without axes cannot be concatenated; use stack");
    else if (!argument_axis(env, call->args[AXIS], 0, parts.nodes[0]->shape->axes, &axis))
        return NO_VALUE;
    return join(call->env, &parts, axis);
}

static Value build_stack(Call *call) {
    enum { ARRAYS, AXIS, OUT, DTYPE, CASTING };
    Env *env = call->env;
    Parts parts;
    int axis;
    if (!read_parts(env, call->args[ARRAYS], call->args[DTYPE], call->args[CASTING], &parts))
        return NO_VALUE;
    const Shape *shape = parts.nodes[0]->shape;
    if (!argument_axis(env, call->args[AXIS], 0, shape->axes + 1, &axis))
        return NO_VALUE;
    call->added_axes = (AxisSet)1 << axis;
    for (size_t i = 0; i < parts.count; i++) {
        if (!shape_equal(parts.nodes[i]->shape, shape))
            return FAIL_VALUE(env->error, ERROR_VALUE,
                              "all arrays must have one shape, not %s and %s",
                              shape_text(shape).text, shape_text(parts.nodes[i]->shape).text);
        parts.nodes[i] = arrays_insert_axes(call->graph, parts.nodes[i], call->added_axes);
    }
    return join(call->env, &parts, axis);
}

#define JOIN "arrays, axis=0, out=None, *, dtype=None, casting='same_kind'"

const Op ops_joining[] = {
    {"concatenate concat", JOIN, RULE_OTHER, "The arrays joined along an axis.", build_concatenate,
     0, OP_KEEPS_ORDER},
    {"stack", JOIN, RULE_OTHER, "The arrays joined along a new axis.", build_stack, 0,
     OP_KEEPS_ORDER},
    {NULL},
};
