// Arrays from Python values, and arrays of one value.
#include "runtime/convert.h"
#include "runtime/formula.h"
#include "runtime/order.h"

static Node *with_least_axes(Env *env, Node *a, int64_t axes) {
    if (!a || axes <= a->shape->axes)
        return a;
    if (!shape_check_axes((size_t)axes, env->error))
        return NULL;
    Shape shape = {(int)axes, a->shape->size, {0}};
    const int added = shape.axes - a->shape->axes;
    for (int axis = 0; axis < shape.axes; axis++)
        shape.extents[axis] = axis < added ? 1 : a->shape->extents[axis - added];
    return graph_reshape(env->graph, a, &shape);
}

// `code` is the least number of axes.
static Value build_array(Call *call) {
    enum { OBJECT, DTYPE, ORDER, COPY, NDMIN };
    Env *env = call->env;
    DType dtype = DTYPE_NONE;
    int64_t axes = call->op->code;
    const char order = (char)(axes == 0 ? 'K' : call->flags & OP_COLUMN_MAJOR ? 'F' : 'C');
    if (!argument_dtype(env, call->args[DTYPE], &dtype) || !argument_copy(call, call->args[COPY]) ||
        !order_read(call, call->args[ORDER], order) ||
        !argument_int64(env, call->args[NDMIN], &axes))
        return NO_VALUE;
    order_read_bytes(call, call->args[DTYPE]);
    return value_array(with_least_axes(env, value_to_node(env, call->args[OBJECT], dtype), axes));
}

// `code` is the default order.
static Value build_copy(Call *call) {
    order_read_bytes(call, NO_VALUE);
    if (!order_read(call, call->args[1], (char)call->op->code))
        return NO_VALUE;
    call->flags |= call->args[0].cell ? OP_CREATES : 0;
    return value_array(value_to_node(call->env, call->args[0], DTYPE_NONE));
}

// `code` is the value to fill with, or this for one that is the second argument.
enum { GIVEN_FILL = 2 };

// `rest` begins at the parameter `dtype`, which `order` follows.
static Value fill(Call *call, const Shape *shape, DType dtype, const Value *rest) {
    Env *env = call->env;
    if (!argument_dtype(env, rest[0], &dtype) ||
        !order_read(call, rest[1], call->op->rule == RULE_SAME ? 'K' : 'C'))
        return NO_VALUE;
    order_read_bytes(call, rest[0]);
    const Value value = call->op->code == GIVEN_FILL ? call->args[1] : value_float(call->op->code);
    return value_array(graph_broadcast(call->graph, value_to_node(env, value, dtype), shape));
}

static Value build_filled(Call *call) {
    Shape shape;
    if (!value_to_shape(call->env, call->args[0], &shape))
        return NO_VALUE;
    return fill(call, &shape, DTYPE_NONE, call->args + 1 + (call->op->code == GIVEN_FILL));
}

static Value build_like(Call *call) {
    const Value *rest = call->args + 1 + (call->op->code == GIVEN_FILL);
    const Node *model = value_to_node(call->env, call->args[0], DTYPE_NONE);
    if (!model)
        return NO_VALUE;
    Shape shape = *model->shape;
    if (value_is_given(rest[3]) && !value_to_shape(call->env, rest[3], &shape))
        return NO_VALUE;
    return fill(call, &shape, model->dtype, rest);
}

static Value build_eye(Call *call) {
    enum { ROWS, COLUMNS, DIAGONAL, DTYPE, ORDER };
    const Value *args = call->args;
    Env *env = call->env;
    Graph *graph = call->graph;
    const Value extents[] = {args[ROWS], args[value_is_given(args[COLUMNS]) ? COLUMNS : ROWS]};
    Integer offset = 0;
    DType dtype = DTYPE_FLOAT64;
    Shape shape;
    if (!order_read(call, args[ORDER], 'C') ||
        !value_to_shape(env, value_collection(VALUE_TUPLE, extents, 2), &shape) ||
        (value_is_given(args[DIAGONAL]) && !value_to_integer(env, args[DIAGONAL], &offset)) ||
        !argument_dtype(env, args[DTYPE], &dtype))
        return NO_VALUE;
    offset = MAX(-INT64_MAX, MIN(offset, INT64_MAX));
    const Shape down = shape_reduce(&shape, 2, true), across = shape_reduce(&shape, 1, true);
    Node *distance = SUBTRACT(graph_index(graph, &across), graph_index(graph, &down));
    return value_array(CAST(EQUAL(distance, graph_integer(graph, DTYPE_INT64, offset)), dtype));
}

#define FILLED "shape, dtype=float, order='C', *, device=None"
#define LIKE "a, dtype=None, order='K', subok=True, shape=None, *, device=None"

const Op ops_creation[] = {
    {"array", "object, dtype=None, *, order='K', copy=True, ndmin=0, subok=False", RULE_OTHER,
     "An array of a number, nested lists or another array.", build_array, 0, OP_CREATES},
    {"asarray asanyarray", "a, dtype=None, order=None, *, copy=None, device=None", RULE_OTHER,
     "The argument as an array.", build_array, 0, OP_CREATES | OP_VIEW},
    {"ascontiguousarray", "a, dtype=None", RULE_OTHER,
     "The argument as a row-major array without gaps, with at least one axis.", build_array, 1,
     OP_VIEW},
    {"asfortranarray", "a, dtype=None", RULE_OTHER, "The same in column-major order.", build_array,
     1, OP_VIEW | OP_COLUMN_MAJOR},
    {"copy", "a, order='K', subok=False", RULE_SAME, "An array with the same values.", build_copy,
     'K', OP_CREATES | OP_ANY_EXTENTS},
    {"ndarray.copy", "self, order='C'", RULE_SAME, "As copy.", build_copy, 'C', OP_ANY_EXTENTS},
    {"zeros", FILLED, RULE_OTHER, "An array of zeros.", build_filled, 0, OP_CREATES},
    {"ones", FILLED, RULE_OTHER, "An array of ones.", build_filled, 1, OP_CREATES},
    {"empty", FILLED, RULE_OTHER, "An array whose values do not matter; they are zeros.",
     build_filled, 0, OP_CREATES},
    {"full", "shape, fill_value, dtype=None, order='C', *, device=None", RULE_OTHER,
     "An array of one value.", build_filled, GIVEN_FILL, OP_CREATES},
    {"zeros_like", LIKE, RULE_SAME, "Zeros with the shape and dtype of a.", build_like, 0,
     OP_CREATES},
    {"ones_like", LIKE, RULE_SAME, "Ones with the shape and dtype of a.", build_like, 1,
     OP_CREATES},
    {"empty_like", LIKE, RULE_SAME, "As empty, with the shape and dtype of a.", build_like, 0,
     OP_CREATES},
    {"full_like", "a, fill_value, dtype=None, order='K', subok=True, shape=None, *, device=None",
     RULE_SAME, "One value with the shape and dtype of a.", build_like, GIVEN_FILL, OP_CREATES},
    {"eye", "N, M=None, k=0, dtype=float, order='C', *, device=None", RULE_OTHER,
     "A matrix with ones on its k-th diagonal.", build_eye},
    {NULL},
};
