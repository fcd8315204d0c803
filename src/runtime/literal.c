// Makes arrays of Python numbers and nested sequences: value_to_node of convert.h.
#include "array/promotion.h"
#include "runtime/arrays.h"
#include "runtime/pieces.h"

// A list of so many arrays stays lazy. Each element then computes all of them.
enum { MAX_CHOSEN_ITEMS = 8 };

bool value_write_element(Env *env, Value number, DType dtype, void *element) {
    if (value_is_whole(number))
        return dtype_write_integer(dtype, number.integer, element, env->error);
    if (number.kind == VALUE_FLOAT)
        return dtype_write_real(dtype, number.number.re, element, env->error);
    if (dtype == DTYPE_BOOL)
        return dtype_write_integer(dtype, number.number.re != 0 || number.number.im != 0, element,
                                   env->error);
    if (!dtype_is_complex(dtype))
        return FAIL(env->error, ERROR_TYPE, "a complex number cannot be converted to %s",
                    dtype_name(dtype));
    const DType part = dtype_part(dtype);
    return dtype_write_real(part, number.number.re, element, env->error) &&
           dtype_write_real(part, number.number.im, (char *)element + dtype_size(part), env->error);
}

static DType number_dtype(Value number) {
    return number.kind == VALUE_INTEGER && number.integer > INT64_MAX ? DTYPE_UINT64
                                                                      : value_default_dtype(number);
}

typedef struct {
    Env *env;
    Shape shape;
    DType dtype;
    int64_t visited; // lists beside an array have more items than the first ones showed
    bool holds_arrays;
    char *next; // the element to write
} Literal;

static bool check_count(int64_t items, Error *error) {
    return items <= LITERAL_MAX_ELEMENTS ||
           FAIL(error, ERROR_TOO_LARGE, "a nested list may hold up to %d items; upload the array",
                LITERAL_MAX_ELEMENTS);
}

// The first items give the shape; `survey` holds all the others to it.
static bool find_shape(Literal *literal, Value value) {
    Integers extents = {0};
    Error *error = literal->env->error;
    int64_t level = 1, items = 1; // at this depth, and down to it
    for (; value_is_sequence(value); value = value.count ? value.items[0] : NO_VALUE) {
        level *= (int64_t)MIN(value.count, LITERAL_MAX_ELEMENTS);
        items += level;
        if (!check_count(items, error) || !shape_check_axes((size_t)extents.count + 1, error))
            return false;
        extents.values[extents.count++] = (int64_t)value.count;
    }
    const Shape *inner = value.kind == VALUE_ARRAY ? value.node->shape : &shape_scalar;
    if (!shape_check_axes((size_t)extents.count + (size_t)inner->axes, error))
        return false;
    for (int axis = 0; axis < inner->axes; axis++)
        extents.values[extents.count++] = inner->extents[axis];
    return shape_make(&literal->shape, extents.count, extents.values, error);
}

static bool survey(Literal *literal, Value value, int axis) {
    Error *error = literal->env->error;
    const Shape *shape = &literal->shape;
    if (!check_count(++literal->visited, error))
        return false;
    bool fits;
    if (value_is_sequence(value)) {
        fits = axis < shape->axes && (int64_t)value.count == shape->extents[axis];
        for (size_t i = 0; fits && i < value.count; i++)
            if (!survey(literal, value.items[i], axis + 1))
                return false;
    } else if (value.kind == VALUE_ARRAY) {
        const Shape rest = shape_reduce(shape, ((AxisSet)1 << axis) - 1, false);
        fits = shape_equal(&rest, value.node->shape);
        literal->holds_arrays = true;
        literal->dtype = promote(literal->dtype, value.node->dtype);
    } else if (value_is_number(value)) {
        fits = axis == shape->axes;
        literal->dtype = promote(literal->dtype, number_dtype(value));
    } else {
        return FAIL(error, ERROR_TYPE, "an array is made of numbers, not of a %s",
                    value_type_name(value));
    }
    return fits || FAIL(error, ERROR_VALUE,
                        "the nested list is ragged: its first items give the shape %s, but another "
                        "differs at depth %d",
                        shape_text(shape).text, axis);
}

static bool fill(Literal *literal, Value value) {
    if (value_is_number(value)) {
        char *element = literal->next;
        literal->next += dtype_size(literal->dtype);
        return value_write_element(literal->env, value, literal->dtype, element);
    }
    for (size_t i = 0; i < value.count; i++)
        if (!fill(literal, value.items[i]))
            return false;
    return true;
}

// Chooses among the items by position along the new axis, which keeps them all lazy.
static Node *stack(Env *env, Value list, DType dtype, const Shape *shape) {
    Graph *graph = env->graph;
    const Shape along = shape_reduce(shape, ~(AxisSet)1, true);
    Node *position = graph_index(graph, &along), *result = NULL;
    for (size_t i = 0; i < list.count && !error_failed(env->error); i++) {
        Node *item = graph_broadcast(graph, value_to_node(env, list.items[i], dtype), shape);
        Node *here =
            graph_binary(graph, SCALAR_equal, position, graph_integer(graph, DTYPE_INT64, i));
        result = i == 0 ? item : graph_select(graph, here, item, result);
    }
    return result;
}

static Node *concatenate(Env *env, Value list, DType dtype) {
    Node **rows = context_allocate(env->context, list.count, sizeof(Node *));
    for (size_t i = 0; rows && i < list.count && !error_failed(env->error); i++)
        rows[i] = arrays_insert_axes(env->graph, value_to_node(env, list.items[i], dtype), 1);
    return pieces_join(env, rows, list.count, 0);
}

Node *value_to_node(Env *env, Value value, DType dtype) {
    if (value.kind == VALUE_ARRAY)
        return dtype == DTYPE_NONE ? value.node : graph_cast(env->graph, value.node, dtype);
    if (value_is_number(value)) {
        Scalar element = {0};
        dtype = dtype == DTYPE_NONE ? number_dtype(value) : dtype;
        value_write_element(env, value, dtype, element.bytes);
        return graph_constant(env->graph, dtype, element, &shape_scalar);
    }
    Literal literal = {.env = env, .dtype = DTYPE_NONE};
    if (!find_shape(&literal, value) || !survey(&literal, value, 0))
        return NULL;
    if (dtype != DTYPE_NONE || literal.dtype == DTYPE_NONE)
        literal.dtype = dtype == DTYPE_NONE ? DTYPE_FLOAT64 : dtype;
    if (literal.holds_arrays)
        return value.count > MAX_CHOSEN_ITEMS ? concatenate(env, value, literal.dtype)
                                              : stack(env, value, literal.dtype, &literal.shape);

    Array array = {literal.dtype, literal.shape, NULL};
    if (!(array.buffer = buffer_create_on_host(env->context, array_bytes(&array))))
        return NULL;
    literal.next = array.buffer->data;
    return fill(&literal, value) ? graph_data(env->graph, &array) : NULL;
}

Node *value_to_operand(Env *env, Value value, DType dtype) {
    Node *node = value_to_node(env, value, dtype);
    const int parameter = node && value_is_traced(value)
                              ? env->interpreter->add_parameter(env, value, node->dtype)
                              : NO_PARAMETER;
    return parameter == NO_PARAMETER
               ? node
               : graph_parameter(env->graph, node->dtype, node->value, parameter);
}
