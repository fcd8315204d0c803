// Views that keep the order of the elements and change their shape, and broadcasting.
#include "runtime/arrays.h"
#include "runtime/order.h"
#include "runtime/table.h"

static Node *first_array(Call *call) {
    return value_to_node(call->env, call->args[0], DTYPE_NONE);
}

// The axes in the order in which NumPy goes through memory. One along which the array does not move
// stays where it is.
static Node *follow_memory(Call *call, Node *a) {
    Call elementwise = {
        call->env, call->graph, call->env->table->of_operators[OPERATOR_POSITIVE], {*call->first}};
    const Order order = order_of_result(&elementwise, a->shape);
    return graph_transpose(call->graph, a, order.axes);
}

static Value reshape(Call *call, const Integers *extents, Value order_argument,
                     const char *orders) {
    Graph *graph = call->graph;
    Node *a = first_array(call);
    char order = 'C';
    Shape shape;
    if (!a || !order_read_letter(call->env, order_argument, orders, &order) ||
        !shape_infer(&shape, extents->count, extents->values, a->shape->size, call->env->error))
        return NO_VALUE;
    if (order == 'K')
        return value_array(graph_reshape(graph, follow_memory(call, a), &shape));
    if (order == 'A')
        order = a->shape->axes > 1 && order_of_copy(*call->first, a->shape->axes, 'A').axes[0] > 0
                    ? 'F'
                    : 'C';
    call->order = order;
    if (order == 'C')
        return value_array(graph_reshape(graph, a, &shape));
    Shape reversed = shape;
    for (int axis = 0; axis < shape.axes; axis++)
        reversed.extents[axis] = shape.extents[shape.axes - 1 - axis];
    Node *transposed = graph_reshape(graph, graph_transpose(graph, a, NULL), &reversed);
    return value_array(graph_transpose(graph, transposed, NULL));
}

// `code` tells that the shape was gathered.
static Value build_reshape(Call *call) {
    Integers extents;
    const Value shape = call->op->code ? value_ungather(call->args[1]) : call->args[1];
    if (!value_to_integers(call->env, shape, &extents) || !argument_copy(call, call->args[3]))
        return NO_VALUE;
    return reshape(call, &extents, call->args[2], "C F A");
}

static Value build_ravel(Call *call) {
    return reshape(call, &(Integers){1, {-1}}, call->args[1], "C F A K");
}

static Value build_squeeze(Call *call) {
    Node *a = first_array(call);
    AxisSet axes = 0;
    if (!a || (!value_is_nominal_axis(call->args[1], a->shape) &&
               !argument_axes(call->env, call->args[1], a->shape, &axes)))
        return NO_VALUE;
    for (int axis = 0; axis < a->shape->axes; axis++) {
        if (a->shape->extents[axis] == 1)
            continue;
        if (value_is_given(call->args[1]) && axes >> axis & 1)
            return FAIL_VALUE(call->env->error, ERROR_VALUE,
                              "axis %d of shape %s cannot be removed: its extent is not 1", axis,
                              shape_text(a->shape).text);
        axes &= ~((AxisSet)1 << axis);
    }
    const Shape shape = shape_reduce(a->shape, axes, false);
    return value_array(graph_reshape(call->graph, a, &shape));
}

static Value build_expand_dims(Call *call) {
    Env *env = call->env;
    Node *a = first_array(call);
    const Value axis = call->args[1].kind == VALUE_ABSENT ? value_integer(0) : call->args[1];
    Integers list;
    AxisSet added;
    if (!a || !value_to_integers(env, axis, &list))
        return NO_VALUE;
    const int axes = a->shape->axes + list.count;
    if (!shape_check_axes((size_t)axes, env->error) ||
        !value_to_axis_list(env, axis, axes, &list, &added))
        return NO_VALUE;
    return value_array(arrays_insert_axes(call->graph, a, added));
}

static Value build_broadcast_to(Call *call) {
    Shape shape;
    if (!value_to_shape(call->env, call->args[1], &shape))
        return NO_VALUE;
    return value_array(graph_broadcast(call->graph, first_array(call), &shape));
}

static Value build_broadcast_shapes(Call *call) {
    Shape shape = shape_scalar, next;
    for (size_t i = 0; i < call->args[0].count; i++)
        if (!value_to_shape(call->env, call->args[0].items[i], &next) ||
            !shape_broadcast(&shape, &next, &shape, call->env->error))
            return NO_VALUE;
    return value_shape(call->env->context, &shape);
}

const Op ops_shaping[] = {
    {"reshape", "a, /, shape, order='C', *, copy=None", RULE_SAME,
     "The same elements in another shape; one extent may be -1.", build_reshape, 0, OP_VIEW},
    {"ndarray.reshape", "self, *shape, order='C', copy=None", RULE_SAME,
     "As reshape; the extents may be separate arguments.", build_reshape, 1, OP_VIEW},
    {"ravel ndarray.ravel", "a, order='C'", RULE_SAME, "The elements along one axis.", build_ravel,
     0, OP_VIEW | OP_CONTIGUOUS},
    {"ndarray.flatten", "self, order='C'", RULE_SAME, "As ravel, but always a copy.", build_ravel},
    {"squeeze ndarray.squeeze", "a, axis=None", RULE_SAME, "Removes axes of extent 1.",
     build_squeeze, 0, OP_VIEW},
    {"expand_dims", "a, axis=0", RULE_SAME, "Inserts axes of extent 1.", build_expand_dims, 0,
     OP_VIEW},
    {"broadcast_to", "array, shape, subok=False", RULE_SAME, "The array repeated to fill a shape.",
     build_broadcast_to, 0, OP_VIEW | OP_READ_ONLY | OP_CREATES},
    {"broadcast_shapes", "*args", RULE_OTHER, "The shape that these broadcast to.",
     build_broadcast_shapes},
    {NULL},
};
