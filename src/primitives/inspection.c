// What can be asked of an array or a dtype without computing anything.
#include "array/promotion.h"
#include "runtime/compose.h"
#include "runtime/index.h"

enum { SHAPE, NDIM, SIZE, DTYPE, ITEMSIZE, NBYTES };

// `code` is one of the above.
static Value build_property(Call *call) {
    Env *env = call->env;
    // NumPy takes None for a single object.
    const Value given = call->args[0].kind == VALUE_NONE ? value_bool(false) : call->args[0];
    const Node *a = value_to_node(env, given, DTYPE_NONE);
    AxisSet axes;
    if (!a || !argument_axes(env, call->args[1], a->shape, &axes))
        return NO_VALUE;
    switch (call->op->code) {
    case SHAPE:
        return value_shape(env->context, a->shape);
    case NDIM:
        return value_integer(a->shape->axes);
    case SIZE:
        return value_integer(shape_count(a->shape, axes));
    case DTYPE:
        return value_dtype(a->dtype);
    case ITEMSIZE:
        return value_integer(dtype_size(a->dtype));
    default:
        return value_integer(node_bytes(a));
    }
}

static Value build_item(Call *call) {
    Env *env = call->env;
    const Value index = value_ungather(call->args[1]);
    Value a = call->args[0];
    if (call->args[1].count > 0) {
        Node *all = (index.kind == VALUE_TUPLE ? compose_array : compose_flat)(env, a);
        a = all ? index_read(env, value_array(all), index) : NO_VALUE;
    }
    if (a.kind == VALUE_ARRAY && a.node->shape->size != 1)
        return FAIL_VALUE(call->env->error, ERROR_VALUE,
                          "an array of shape %s is not a single number",
                          shape_text(a.node->shape).text);
    return value_to_number(call->env, a);
}

static Value build_dtype(Call *call) {
    DType dtype = DTYPE_FLOAT64;
    return argument_dtype(call->env, call->args[0], &dtype) ? value_dtype(dtype) : NO_VALUE;
}

static Value build_result_type(Call *call) {
    const Value given = call->args[0];
    DType strong = DTYPE_NONE, weak = DTYPE_NONE;
    Promotion promotion = NO_PROMOTION;
    if (given.count == 0)
        return FAIL_VALUE(call->env->error, ERROR_VALUE, "at least one array or dtype is needed");
    for (const Value *item = given.items; item < given.items + given.count; item++) {
        DType dtype = item->kind == VALUE_ARRAY ? item->node->dtype : DTYPE_FLOAT64;
        if (value_is_number(*item))
            weak = promote(weak, value_default_dtype(*item));
        else if (item->kind == VALUE_ARRAY || argument_dtype(call->env, *item, &dtype))
            strong = promotion_add(&promotion, dtype);
    }
    return value_dtype(promote_weak(strong, weak));
}

#define PROPERTY(names, parameters, help, code)                                                    \
    { names, parameters, RULE_OTHER, help, build_property, code, OP_ATTRIBUTE }

const Op ops_inspection[] = {
    PROPERTY("shape ndarray.shape", "a", "The extents of the axes.", SHAPE),
    PROPERTY("ndim ndarray.ndim", "a", "The number of axes.", NDIM),
    PROPERTY("size ndarray.size", "a, axis=None", "The number of elements.", SIZE),
    PROPERTY("ndarray.dtype", "self", "The type of the elements.", DTYPE),
    PROPERTY("ndarray.itemsize", "self", "The bytes in an element.", ITEMSIZE),
    PROPERTY("ndarray.nbytes", "self", "The bytes in all elements.", NBYTES),
    {"ndarray.item", "self, *args", RULE_OTHER,
     "The only element, or the one at an index, as a Python number.", build_item},
    {"dtype", "dtype", RULE_OTHER, "The dtype that a name stands for.", build_dtype},
    {"result_type promote_types", "*arrays_and_dtypes", RULE_OTHER,
     "The dtype that the arguments promote to.", build_result_type},
    {NULL},
};
