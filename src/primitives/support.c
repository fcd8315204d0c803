// What the library's functions of arrays need from C: readers of their arguments, and steps that
// are cheaper than the public functions. library/core.pyi describes them.
#include "backend/ir/library.h"
#include "graph/run/checks.h"
#include "graph/run/run.h"
#include "primitives/elementwise/ufunc.h"
#include "primitives/linalg/factor.h"
#include "runtime/compose.h"
#include "runtime/operator.h"
#include "runtime/order.h"
#include "runtime/output.h"
#include "runtime/python/python.h"
#include "runtime/table.h"
#include "runtime/view.h"

static Value list_integers(Env *env, const int64_t *values, size_t count) {
    Value *items = context_reserve(env->context, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = value_integer(values[i]);
    return value_collection(VALUE_TUPLE, items, count);
}

static Value build_integer(Call *call) {
    Integer integer;
    return value_to_integer(call->env, call->args[0], &integer) ? value_integer(integer) : NO_VALUE;
}

static Value build_integers(Call *call) {
    Env *env = call->env;
    Integers list;
    return value_to_integers(env, call->args[0], &list)
               ? list_integers(env, list.values, (size_t)list.count)
               : NO_VALUE;
}

static Value build_integer_pairs(Call *call) {
    Env *env = call->env;
    const int64_t count = (int64_t)MIN(call->args[1].integer, SHAPE_MAX_AXES);
    int64_t values[2 * SHAPE_MAX_AXES];
    Node *given = compose_array(env, call->args[0]);
    return given && check_casting(env, given->dtype, DTYPE_INT64, span_of("safe")) &&
                   array_to_int64s(env, given, &(Shape){2, 2 * count, {count, 2}}, values)
               ? list_integers(env, values, 2 * (size_t)count)
               : NO_VALUE;
}

// `code` tells that a dry run's placeholder for it decides nothing.
static Value build_number(Call *call) {
    double real = 0;
    if (!value_is_given(call->args[0]))
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "a number is needed, not None");
    const bool guessed = call->env->guessed, ok = argument_real(call->env, call->args[0], &real);
    call->env->guessed = call->op->code ? guessed : call->env->guessed;
    return ok ? value_float(real) : NO_VALUE;
}

static Value build_peek_all(Call *call) {
    const bool guessed = call->env->guessed;
    Env *env = call->env;
    Value list = NP("ndarray.tolist", value_array(compose_flat(env, call->args[0])));
    if (list.cell)
        list.guessed = list.cell->contents.guessed = false;
    env->guessed = guessed;
    return compose_pass_on(call, list);
}

static Value build_flag(Call *call) {
    bool flag = false;
    return argument_flag(call->env, call->args[0], &flag) ? value_bool(flag) : NO_VALUE;
}

static Value build_choice(Call *call) {
    const Value *args = call->args;
    const Span name = context_copy(call->env->context, args[1].string),
               choices = context_copy(call->env->context, args[2].string);
    const Value given = value_is_given(args[0]) ? args[0] : value_string(span_of("None"));
    return name.data && choices.data &&
                   argument_choice(call->env, given, name.data, choices.data, &(Span){0})
               ? given
               : NO_VALUE;
}

static Value build_axis(Call *call) {
    int64_t given = 0;
    int axis;
    if (!value_is_given(call->args[0]))
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "axis must be an integer, not None");
    return argument_int64(call->env, call->args[0], &given) &&
                   axis_normalize(call->env, given, (int)call->args[1].integer, &axis)
               ? value_integer(axis)
               : NO_VALUE;
}

static Value build_axes(Call *call) {
    Integers list = {(int)MIN(call->args[1].integer, SHAPE_MAX_AXES)};
    for (int axis = 0; axis < list.count; axis++)
        list.values[axis] = axis;
    return !value_is_given(call->args[0]) ||
                   value_to_axis_list(call->env, call->args[0], list.count, &list, &(AxisSet){0})
               ? list_integers(call->env, list.values, (size_t)list.count)
               : NO_VALUE;
}

static Value build_cut(Call *call) {
    enum { ARRAY, AXIS, START, STOP, STEP };
    Env *env = call->env;
    const Value *args = call->args, all[] = {value_none(), value_none(), value_none()},
                ends[] = {args[START], args[STOP],
                          value_is_given(args[STEP]) ? args[STEP] : value_none()};
    int axis;
    if (args[ARRAY].kind != VALUE_ARRAY ||
        !axis_normalize(env, (int64_t)args[AXIS].integer, args[ARRAY].node->shape->axes, &axis))
        return FAIL_VALUE(env->error, ERROR_TYPE, "an array is needed");
    Value key[SHAPE_MAX_AXES];
    for (int each = 0; each <= axis; each++)
        key[each] = value_collection(VALUE_SLICE, each < axis ? all : ends, 3);
    return compose_pass_on(
        call,
        operator_subscript(env, args[ARRAY], value_collection(VALUE_TUPLE, key, (size_t)axis + 1)));
}

static Value build_common_dtype(Call *call) {
    const Value given = call->args[0];
    Value *values = context_reserve(call->env->context, given.count, sizeof *values);
    for (size_t i = 0; values && i < given.count; i++)
        values[i] = given.items[i];
    DType dtype;
    return values && operands_promote(call->env, values, given.count, &dtype) ? value_dtype(dtype)
                                                                              : NO_VALUE;
}

static Value build_require_cast(Call *call) {
    DType from = DTYPE_NONE, to = DTYPE_NONE;
    return value_none_if(argument_dtype(call->env, call->args[0], &from) &&
                         argument_dtype(call->env, call->args[1], &to) &&
                         check_casting(call->env, from, to, call->args[2].string));
}

static Value build_real_array(Call *call) {
    DType dtype = DTYPE_NONE;
    return argument_dtype(call->env, call->args[1], &dtype)
               ? value_array(value_to_real_node(call->env, call->args[0], dtype))
               : NO_VALUE;
}

static Value build_fresh(Call *call) {
    const Value result = call->args[0];
    if (result.kind != VALUE_ARRAY || !value_is_given(call->args[1]))
        return result;
    const Order order =
        order_of_copy(call->args[1], result.node->shape->axes,
                      (char)(value_is_given(call->args[2]) ? call->args[2].string.data[0] : 'K'));
    return compose_pass_on(call, order_create_cell(call->env, result, &order, 0));
}

static Value build_writable(Call *call) {
    return view_check_writable(call->env, call->args[0]) ? compose_pass_on(call, call->args[0])
                                                         : NO_VALUE;
}

static Value build_into(Call *call) {
    Env *env = call->env;
    const Value out = call->args[0];
    if (!value_is_given(out))
        return call->args[1];
    const Op *caller = op_find(env->table, span_of(""), call->graph->site.function);
    return view_check_writable(env, out)
               ? compose_pass_on(
                     call, output_write(env, caller ? caller : call->op, call->args[1], out, NULL))
               : NO_VALUE;
}

static Value build_named(Call *call) {
    Value tuple = call->args[1];
    tuple.fields = context_copy(call->env->context, call->args[0].string).data;
    return tuple.fields ? tuple : NO_VALUE;
}

static Value build_check(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    const Value error = call->args[1];
    Node *holds = CAST(compose_array(env, call->args[0]), DTYPE_BOOL);
    Writer message = {env};
    if (!holds || !display_value(&message, error, false) || !writer_add(&message, (Span){"", 1}))
        return NO_VALUE;
    Node *status =
        WHERE(holds, graph_integer(graph, DTYPE_INT32, 0), graph_integer(graph, DTYPE_INT32, 1));
    if (status && status->shape->size > 1)
        status = graph_reduce(graph, REDUCER_max, status, shape_all_axes(status->shape));
    return value_none_if(graph_require(graph, env->dry_run, status,
                                       (ErrorKind)python_type(env, error).record->form,
                                       message.data));
}

static Value build_guard(Call *call) {
    static const struct {
        const char *name;
        Fault fault;
    } faults[] = {{"position", FAULT_BAD_POSITION},    {"nan", FAULT_ALL_NAN},
                  {"weight", FAULT_NO_WEIGHT},         {"quantile", FAULT_BAD_QUANTILE},
                  {"parameter", FAULT_BAD_PARAMETER},  {"chances", FAULT_BAD_PROBABILITIES},
                  {"covariance", FAULT_BAD_COVARIANCE}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(faults) && !span_is(call->args[2].string, faults[i].name))
        i++;
    const Fault fault = faults[i].fault;
    return value_array(graph_check(call->graph, compose_array(call->env, call->args[0]),
                                   compose_array(call->env, call->args[1]), fault));
}

static Value build_any_true(Call *call) {
    return value_bool(compose_any(call->env, compose_array(call->env, call->args[0])));
}

static Value build_compute(Call *call) {
    Env *env = call->env;
    const Value arrays = call->args[0];
    Output *outputs = context_reserve(env->context, arrays.count, sizeof *outputs);
    for (size_t i = 0; outputs && i < arrays.count; i++)
        outputs[i] = (Output){compose_array(env, arrays.items[i]), .on_device = true};
    return value_none_if(!error_failed(env->error) &&
                         (env->dry_run
                              ? graph_simulate(call->graph, outputs, arrays.count, BOUNDARY_HOST)
                              : graph_run_for(call->graph, outputs, arrays.count, BOUNDARY_HOST)));
}

// The collector takes the iteration for one that has waited.
static Value build_compute_iteration(Call *call) {
    call->graph->nodes_at_fetch = call->graph->nodes;
    return value_none();
}

static Value build_count_along(Call *call) {
    const Value *args = call->args;
    int64_t count = 0;
    return shape_check_axes((size_t)args[0].integer, call->env->error) &&
                   argument_int64(call->env, args[2], &count)
               ? value_array(arrays_count_along(call->graph, (int)args[0].integer,
                                                (int)args[1].integer, count))
               : NO_VALUE;
}

// A place outside its array is moved to the nearer end. That needs no check, and a mistake in the
// library still reaches no other memory.
static Node *read_places(Env *env, Value given, int64_t extent) {
    Graph *graph = env->graph;
    Node *places = CAST(compose_array(env, given), DTYPE_INT64);
    if (places && places->shape->size > 0 && extent == 0)
        error_set(env->error, ERROR_INDEX, "there are no elements to take");
    return error_failed(env->error)
               ? NULL
               : BINARY(minimum, BINARY(maximum, places, INTEGER(0)), INTEGER(extent - 1));
}

static Value build_pick(Call *call) {
    Node *a = compose_flat(call->env, call->args[0]);
    return value_array(
        a ? arrays_pick(call->graph, a, read_places(call->env, call->args[1], a->shape->size))
          : NULL);
}

static Value build_gather(Call *call) {
    Graph *graph = call->graph;
    Node *a = compose_array(call->env, call->args[0]);
    if (!a)
        return NO_VALUE;
    const Layout own = layout_contiguous(a->shape);
    Region region = {*a->shape, own, INTEGER(0)};
    for (int axis = 0; axis < MIN(a->shape->axes, (int)call->args[1].count); axis++) {
        const Value given = call->args[1].items[axis];
        if (!value_is_given(given))
            continue;
        Node *places =
            arrays_flatten(graph, read_places(call->env, given, a->shape->extents[axis]));
        if (!places ||
            !arrays_resize(graph, &region.shape, axis, places->shape->size, &region.shape))
            return NO_VALUE;
        region.layout.strides[axis] = 0;
        places = arrays_insert_axes(graph, places, shape_all_axes(a->shape) ^ (AxisSet)1 << axis);
        region.distances = ADD(region.distances, MULTIPLY(places, INTEGER(own.strides[axis])));
    }
    return region.distances ? value_array(graph_gather(graph, a, &region)) : NO_VALUE;
}

static Value build_blank(Call *call) {
    Shape shape;
    return value_to_shape(call->env, call->args[0], &shape)
               ? value_array(graph_blank(call->graph, call->args[1].dtype, &shape))
               : NO_VALUE;
}

static Value build_stored(Call *call) {
    return value_array(graph_store(call->graph, compose_array(call->env, call->args[0])));
}

static Value build_scatter(Call *call) {
    Env *env = call->env;
    Node *base = compose_array(env, call->args[0]),
         *places = base ? read_places(env, call->args[1], base->shape->size) : NULL;
    if (!base || !places)
        return NO_VALUE;
    Graph *graph = call->graph;
    if (value_is_given(call->args[4]) &&
        !(places = WHERE(compose_array(env, call->args[4]), places, INTEGER(NOWHERE))))
        return NO_VALUE;
    const Combine combine =
        call->args[3].kind == VALUE_BOOL && call->args[3].integer ? COMBINE_ADD : COMBINE_REPLACE;
    return value_array(graph_update(call->graph, base, &(Region){*places->shape, {0}, places},
                                    value_to_node(env, call->args[2], base->dtype), combine));
}

static Value build_join(Call *call) {
    Graph *graph = call->graph;
    Node *real = compose_array(call->env, call->args[0]);
    return value_array(
        real ? BINARY(join, real, value_to_node(call->env, call->args[1], real->dtype)) : NULL);
}

static Value build_matrices(Call *call) {
    Node *a = matrix_argument(call->env, call->args[0], call->args[1].integer);
    return value_array(matrix_inexact(call->env, a));
}

static Value build_hermitian(Call *call) {
    return value_array(factor_hermitian(call->graph, call->args[0].node));
}

static Value build_lu(Call *call) {
    const Lu lu = factor_lu(call->env, call->args[0].node);
    return factor_result(call->env->context, NULL, (Node *[]){lu.columns, lu.pivots, lu.status}, 3);
}

static Value build_lu_solve(Call *call) {
    const Value *parts = call->args[0].items;
    const Lu lu = {parts[0].node, parts[1].node, parts[2].node};
    return value_array(factor_lu_solve(call->env, &lu, call->args[1].node));
}

static Value build_fast_length(Call *call) {
    return value_integer(fourier_fast_length((int64_t)call->args[0].integer));
}

#define CORE(name, parameters, ...)                                                                \
    { "core." name, parameters, RULE_OTHER, "", __VA_ARGS__ }

const Op ops_support[] = {
    CORE("integer", "value", build_integer, 0, OP_HIDDEN),
    CORE("integers", "value", build_integers, 0, OP_HIDDEN),
    CORE("integer_pairs", "value, count", build_integer_pairs, 0, OP_HIDDEN),
    CORE("number", "value", build_number, false, OP_HIDDEN),
    CORE("peek", "value", build_number, true, OP_HIDDEN),
    CORE("peek_all", "a", build_peek_all, 0, OP_HIDDEN),
    CORE("flag", "value", build_flag, 0, OP_HIDDEN),
    CORE("choice", "value, name, choices", build_choice, 0, OP_HIDDEN),
    CORE("axis_of", "axis, ndim", build_axis, 0, OP_HIDDEN),
    CORE("axes_of", "axis, ndim", build_axes, 0, OP_HIDDEN),
    CORE("cut", "a, axis, start, stop, step=1", build_cut, 0, OP_HIDDEN),
    CORE("common_dtype", "*values", build_common_dtype, 0, OP_HIDDEN),
    CORE("require_cast", "source, target, casting", build_require_cast, 0, OP_HIDDEN),
    CORE("real_array", "value, dtype=None", build_real_array, 0,
         OP_HIDDEN | OP_CREATES | OP_KEEPS_ORDER),
    CORE("writable", "value", build_writable, 0, OP_HIDDEN),
    CORE("fresh", "result, like=None, order='K'", build_fresh, 0, OP_HIDDEN),
    CORE("into", "target, result", build_into, 0, OP_HIDDEN),
    CORE("named", "fields, items", build_named, 0, OP_HIDDEN),
    CORE("check", "condition, error", build_check, 0, OP_HIDDEN | OP_PYTHON),
    CORE("guard", "value, fails, fault", build_guard, 0, OP_HIDDEN),
    CORE("any_true", "a", build_any_true, 0, OP_HIDDEN),
    CORE("compute", "*arrays", build_compute, 0, OP_HIDDEN),
    CORE("compute_iteration", "", build_compute_iteration, 0, OP_HIDDEN),
    CORE("count_along", "ndim, axis, count", build_count_along, 0, OP_HIDDEN),
    CORE("pick", "a, places", build_pick, 0, OP_HIDDEN),
    CORE("gather", "a, places", build_gather, 0, OP_HIDDEN),
    CORE("stored", "a", build_stored, 0, OP_HIDDEN),
    CORE("blank", "shape, dtype", build_blank, 0, OP_HIDDEN | OP_CREATES),
    CORE("scatter", "base, places, values, adds=False, only=None", build_scatter, 0, OP_HIDDEN),
    CORE("join", "real, imag", build_join, 0, OP_HIDDEN | OP_KEEPS_ORDER),
    CORE("matrices", "a, square", build_matrices, 0, OP_HIDDEN),
    CORE("hermitian", "a", build_hermitian, 0, OP_HIDDEN),
    CORE("lu", "a", build_lu, 0, OP_HIDDEN),
    CORE("lu_solve", "factors, b", build_lu_solve, 0, OP_HIDDEN),
    CORE("fast_length", "least", build_fast_length, 0, OP_HIDDEN),
    {NULL},
};
