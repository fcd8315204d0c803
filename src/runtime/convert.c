#include "runtime/convert.h"

#include "array/promotion.h"
#include "graph/run/advance.h"
#include "runtime/masks.h"

const char *array_fetch(Env *env, Node *node) {
    const Node *source = node_unreshaped(node);
    if (!mask_end_guessing(env))
        return NULL;
    const bool known = source->kind == NODE_CONSTANT || (source->buffer && !source->buffer->device);
    if (env->dry_run && !known) {
        if (!graph_simulate(env->graph, &(Output){.node = node}, 1, BOUNDARY_HOST))
            return NULL;
        env->guessed = true;
        node = graph_broadcast(env->graph, graph_number(env->graph, node->dtype, 1), node->shape);
    }
    return graph_fetch(env->graph, node);
}

Node *value_to_real_node(Env *env, Value value, DType dtype) {
    Node *node = value_to_node(env, value, value.kind == VALUE_INTEGER ? dtype : DTYPE_NONE);
    if (node && dtype_is_complex(node->dtype)) {
        error_set(env->error, ERROR_TYPE, "it is not defined for complex numbers");
        return NULL;
    }
    return dtype == DTYPE_NONE ? node : graph_cast(env->graph, node, dtype);
}

Value value_to_number(Env *env, Value value) {
    env->guessed |= value.guessed;
    if (value_is_number(value))
        return value;
    if (value.kind != VALUE_ARRAY)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a number is needed, not a %s",
                          value_type_name(value));
    if (value.node->shape->size != 1)
        return FAIL_VALUE(env->error, ERROR_TYPE,
                          "a single number is needed, not an array of shape %s",
                          shape_text(value.node->shape).text);
    const char *element = array_fetch(env, value.node);
    return element ? value_of_element(value.node->dtype, element) : NO_VALUE;
}

Value value_truncate(Env *env, double real) {
    if (isnan(real))
        return FAIL_VALUE(env->error, ERROR_VALUE, "NaN cannot be converted to an integer");
    if (fabs(real) >= 0x1p127)
        return FAIL_VALUE(env->error, ERROR_OVERFLOW, "%g cannot be converted to an integer", real);
    return value_integer((Integer)real);
}

bool value_to_truth(Env *env, Value value, bool *truth) {
    env->guessed |= value.guessed;
    if (value.kind == VALUE_ARRAY) {
        if (value.node->shape->size != 1)
            return FAIL(env->error, ERROR_VALUE,
                        "the truth value of an array of shape %s is ambiguous; use any() or all(), "
                        "or & and | between arrays",
                        shape_text(value.node->shape).text);
        value = value_to_number(env, value);
    }
    if (value_is_number(value))
        *truth = value_as_complex(value).re != 0 || value_as_complex(value).im != 0;
    else if (value.kind == VALUE_STRING)
        *truth = value.string.length > 0;
    else if (value_is_sequence(value) || value.kind == VALUE_DICT)
        *truth = value.count > 0;
    else
        *truth = value_is_given(value);
    return value.kind != VALUE_ABSENT;
}

bool value_to_integer(Env *env, Value value, Integer *integer) {
    if (value.kind == VALUE_ARRAY && dtype_is_integer(value.node->dtype) &&
        value.node->shape->axes == 0)
        value = value_to_number(env, value);
    if (value.kind == VALUE_ARRAY)
        return FAIL(env->error, ERROR_TYPE, "an integer is needed, not a %s array of shape %s",
                    dtype_name(value.node->dtype), shape_text(value.node->shape).text);
    if (!value_is_whole(value))
        return FAIL(env->error, ERROR_TYPE, "a '%s' cannot be interpreted as an integer%s",
                    value_type_name(value),
                    value.kind == VALUE_FLOAT ? "; write 10**6 or int(1e6) for 1e6" : "");
    env->guessed |= value.guessed;
    *integer = value.integer;
    return true;
}

static bool to_int64(Env *env, Value value, int64_t *result) {
    Integer integer;
    if (!value_to_integer(env, value, &integer))
        return false;
    if (integer < INT64_MIN || integer > INT64_MAX)
        return FAIL(env->error, ERROR_VALUE, "%s is too big: it must fit in int64",
                    integer_text(integer).text);
    *result = (int64_t)integer;
    return true;
}

bool argument_int64(Env *env, Value value, int64_t *integer) {
    return !value_is_given(value) || to_int64(env, value, integer);
}

bool argument_count(Env *env, Value value, const char *name, int64_t *count) {
    return argument_int64(env, value, count) &&
           (*count >= 0 || FAIL(env->error, ERROR_VALUE, "%s must not be negative, as %s is", name,
                                integer_text(*count).text));
}

bool argument_real(Env *env, Value value, double *real) {
    if (!value_is_given(value))
        return true;
    const Value number = value_to_number(env, value);
    if (number.kind == VALUE_COMPLEX)
        return FAIL(env->error, ERROR_TYPE, "a real number is needed, not a complex one");
    *real = value_as_complex(number).re;
    return number.kind != VALUE_ABSENT;
}

bool argument_flag(Env *env, Value value, bool *flag) {
    if (value.kind == VALUE_STRING)
        return FAIL(env->error, ERROR_TYPE, "True or False is needed, not a string");
    return !value_is_given(value) || value_to_truth(env, value, flag);
}

bool argument_dtype(Env *env, Value value, DType *dtype) {
    if (value.kind == VALUE_STRING) {
        bool big_endian;
        if (!dtype_parse_ordered(value.string, dtype, &big_endian, env->error))
            return false;
        env->big_endian |= big_endian ? 1U << *dtype | 1U << dtype_part(*dtype) : 0;
        return true;
    }
    // int, float, complex and bool are functions, and stand for dtypes too.
    const DType named = value.kind == VALUE_DTYPE      ? value.dtype
                        : value.kind == VALUE_FUNCTION ? dtype_find(op_short_name(value.op))
                                                       : DTYPE_NONE;
    if (named != DTYPE_NONE)
        *dtype = named;
    return named != DTYPE_NONE || !value_is_given(value) ||
           FAIL(env->error, ERROR_TYPE, "a '%s' cannot be interpreted as a data type",
                value_type_name(value));
}

bool argument_float_dtype(Env *env, Value value, DType *dtype) {
    *dtype = DTYPE_FLOAT64;
    return argument_dtype(env, value, dtype) &&
           (dtype_kind(*dtype) == KIND_FLOAT ||
            FAIL(env->error, ERROR_TYPE, "dtype must be float16, float32 or float64, not %s",
                 dtype_name(*dtype)));
}

bool argument_choice(Env *env, Value value, const char *name, const char *choices, Span *choice) {
    if (!value_is_given(value))
        return true;
    if (value.kind != VALUE_STRING)
        return FAIL(env->error, ERROR_TYPE, "%s must be a string, not a %s", name,
                    value_type_name(value));
    *choice = value.string;
    return span_among(value.string, choices) ||
           FAIL(env->error, ERROR_VALUE, "%s='%.*s' is not supported; the choices are: %s", name,
                SPAN_PRINT(value.string), choices);
}

bool argument_casting(Env *env, Value value, Span *rule) {
    return argument_choice(env, value, "casting", "no equiv safe same_kind unsafe", rule);
}

bool check_casting(Env *env, DType from, DType to, Span rule) {
    return from == to || span_is(rule, "unsafe") ||
           (span_is(rule, "safe") && casts_safely(from, to)) ||
           (span_is(rule, "same_kind") && casts_within_kind(from, to)) ||
           FAIL(env->error, ERROR_TYPE, "%s cannot be cast to %s by the rule '%.*s'",
                dtype_name(from), dtype_name(to), SPAN_PRINT(rule));
}

bool argument_copy(Call *call, Value value) {
    bool copies = false;
    if (!value_is_given(value)) {
        call->flags |= value.kind == VALUE_NONE ? OP_VIEW : 0;
        return true;
    }
    if (!argument_flag(call->env, value, &copies))
        return false;
    call->flags = copies ? call->flags & ~OP_VIEW : call->flags | OP_VIEW | OP_MUST_SHARE;
    return true;
}

static bool array_to_integers(Env *env, Node *node, Integers *integers) {
    const size_t count = (size_t)node->shape->size;
    if (count > 0 && !dtype_is_integer(node->dtype))
        return FAIL(env->error, ERROR_TYPE, "integers are needed, not an array of %s",
                    dtype_name(node->dtype));
    const char *elements = shape_check_axes(count, env->error) ? array_fetch(env, node) : NULL;
    for (size_t i = 0; elements && i < count; i++)
        if (!to_int64(env, value_of_element(node->dtype, elements + i * dtype_size(node->dtype)),
                      &integers->values[integers->count++]))
            return false;
    return elements != NULL;
}

bool value_to_integers(Env *env, Value value, Integers *integers) {
    *integers = (Integers){0};
    if (value.kind == VALUE_ARRAY && value.node->shape->axes == 1)
        return array_to_integers(env, value.node, integers);
    const Value *items = value_is_sequence(value) ? value.items : &value;
    const size_t count = value_is_sequence(value) ? value.count : 1;
    if (!shape_check_axes(count, env->error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!to_int64(env, items[i], &integers->values[integers->count++]))
            return false;
    return true;
}

bool array_to_int64s(Env *env, Node *node, const Shape *shape, int64_t *values) {
    // The host broadcasts, so that a literal needs no kernel.
    const Node *spread = graph_broadcast(env->graph, graph_index(env->graph, node->shape), shape);
    const char *elements = spread && shape->size > 0 ? array_fetch(env, node) : NULL;
    const Layout layout =
        spread && spread->kind == NODE_VIEW ? *spread->layout : layout_contiguous(shape);
    for (int64_t i = 0; elements && i < shape->size; i++) {
        int64_t at = 0, rest = i;
        for (int axis = shape->axes - 1; axis >= 0; rest /= shape->extents[axis--])
            at += rest % shape->extents[axis] * layout.strides[axis];
        values[i] = (int64_t)dtype_read_integer(node->dtype,
                                                elements + (size_t)at * dtype_size(node->dtype));
    }
    return !error_failed(env->error);
}

bool value_to_shape(Env *env, Value value, Shape *shape) {
    Integers extents;
    return value_to_integers(env, value, &extents) &&
           shape_make(shape, extents.count, extents.values, env->error);
}

Value value_ungather(Value gathered) {
    return gathered.count == 1 ? gathered.items[0] : gathered;
}
