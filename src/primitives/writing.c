// Functions that change their first argument.
#include "array/promotion.h"
#include "runtime/cell.h"
#include "runtime/compose.h"
#include "runtime/index.h"
#include "runtime/table.h"
#include "runtime/view.h"

static Value none_if(bool written) {
    return written ? (Value){VALUE_NONE} : NO_VALUE;
}

static bool write_all(Env *env, Value array, Node *values) {
    return values &&
           index_write(env, array, (Value){VALUE_ELLIPSIS}, value_array(values), COMBINE_REPLACE);
}

static Value build_fill(Call *call) {
    Env *env = call->env;
    Node *value = view_check_writable(env, call->args[0])
                      ? value_to_node(env, call->args[1], call->args[0].node->dtype)
                      : NULL;
    if (value && value->shape->axes > 0)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "a single value is needed, not an array of shape %s",
                          shape_text(value->shape).text);
    return none_if(write_all(env, call->args[0], value));
}

// The first `count` of the values, repeated as often as that takes.
static Node *cycle(Env *env, Node *values, int64_t count) {
    Graph *graph = env->graph;
    if (!(values = arrays_flatten(graph, values)) || values->shape->size == 1)
        return values;
    if (values->shape->size >= count)
        return arrays_slice(graph, values, 0, 0, count, 1);
    return index_take(
        env, values,
        BINARY(fmod, arrays_count_along(graph, 1, 0, count), INTEGER(values->shape->size)), 0);
}

static Value build_put(Call *call) {
    enum { A, INDICES, VALUES, MODE };
    Env *env = call->env;
    Graph *graph = call->graph;
    if (!view_check_writable(env, call->args[A]))
        return NO_VALUE;
    Node *a = call->args[A].node, *values = value_to_node(env, call->args[VALUES], a->dtype);
    Node *indices = arrays_flatten(
        graph, index_by_mode(env, call->args[INDICES], call->args[MODE], a->shape->size));
    if (!indices || !values || values->shape->size == 0)
        return none_if(indices && values);
    const Value flat = cell_create(env, value_array(arrays_flatten(graph, a)), 0);
    const Value cycled = value_array(cycle(env, values, indices->shape->size));
    return none_if(!error_failed(env->error) &&
                   index_write(env, flat, value_array(indices), cycled, COMBINE_REPLACE) &&
                   write_all(env, call->args[A], graph_reshape(graph, flat.cell->node, a->shape)));
}

// `a`, with the values added at the index, in 64 bits.
static Node *add_at(Env *env, Node *a, Value index, Node *values) {
    Graph *graph = env->graph;
    if (!a || !values)
        return NULL;
    if (dtype_is_complex(a->dtype))
        return BINARY(join, add_at(env, UNARY(real, a), index, UNARY(real, values)),
                      add_at(env, UNARY(imag, a), index, UNARY(imag, values)));
    const Value wide = cell_create(
        env, value_array(CAST(a, dtype_is_inexact(a->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64)),
        OP_CREATES);
    return wide.cell && index_write(env, wide, index, value_array(values), COMBINE_ADD)
               ? CAST(wide.cell->node, a->dtype)
               : NULL;
}

// An array narrower than 64 bits is widened whole, unless it has so many elements for each place.
enum { MANY_PER_PLACE = 64, MIN_SEARCHED = 1 << 16 };

// Adds in a short array that has only the elements at the row-major `places`, and puts those back.
static Value add_at_few(Env *env, Value array, Node *places, Node *values) {
    Graph *graph = env->graph;
    values = arrays_flatten(graph, graph_broadcast(graph, values, places->shape));
    places = arrays_flatten(graph, places);
    Node *sorted = graph_sort(graph, places, false);
    Node *slots = arrays_search(graph, sorted, places, false);
    Node *sums = add_at(env, arrays_pick(graph, array.node, sorted), value_array(slots), values);
    return NP("put", array, value_array(places), value_array(arrays_pick(graph, sums, slots)));
}

// `code` tells whether it subtracts.
static Value build_add_at(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    if (!view_check_writable(env, call->args[0]))
        return NO_VALUE;
    Node *a = call->args[0].node, *values = value_to_node(env, call->args[2], DTYPE_NONE);
    if (!values)
        return NO_VALUE;
    // Each partial sum is then cut to the array's dtype, so they are taken in turn.
    if (dtype_kind(values->dtype) > MAX(dtype_kind(a->dtype), KIND_SIGNED) ||
        (a->dtype == DTYPE_BOOL && (values->dtype != DTYPE_BOOL || call->op->code)))
        return NP(
            "ufunc.at",
            op_find_value(env->table, span_of(""), span_of(call->op->code ? "subtract" : "add")),
            call->args[0], call->args[1], call->args[2]);
    values =
        CAST(values, dtype_is_inexact(a->dtype) ? promote(a->dtype, DTYPE_FLOAT64) : DTYPE_INT64);
    values = call->op->code ? UNARY(negative, values) : values;
    if (a->dtype != DTYPE_FLOAT64 && a->dtype != DTYPE_INT64 && a->shape->size >= MIN_SEARCHED) {
        Node *places = index_places(env, a->shape, call->args[1]);
        if (!places || places->shape->size < a->shape->size / MANY_PER_PLACE)
            return places ? add_at_few(env, call->args[0], places, values) : NO_VALUE;
    }
    return none_if(write_all(env, call->args[0], add_at(env, a, call->args[1], values)));
}

// `code` tells whether it is the minimum. Written in order of merit, the best value comes last.
static Value build_extreme_at(Call *call) {
    Env *env = call->env;
    Graph *graph = call->graph;
    const char *name = call->op->code ? "minimum" : "maximum";
    if (!view_check_writable(env, call->args[0]))
        return NO_VALUE;
    Node *a = call->args[0].node;
    Node *places = index_places(env, a->shape, call->args[1]);
    Node *old = arrays_pick(graph, a, places);
    Node *values = NP(name, value_array(old), call->args[2]).node;
    values = values ? arrays_flatten(graph, graph_broadcast(graph, values, old->shape)) : NULL;
    if (!values)
        return NO_VALUE;
    Node *merits =
        call->op->code
            ? NP(dtype_is_inexact(values->dtype) ? "negative" : "invert", value_array(values)).node
            : values;
    Node *order = graph_sort(graph, merits, true);
    return NP("put", call->args[0],
              value_array(arrays_pick(graph, arrays_flatten(graph, places), order)),
              value_array(arrays_pick(graph, values, order)));
}

const Op ops_writing[] = {
    {"ndarray.fill", "self, value", RULE_OTHER, "Sets every element.", build_fill},
    {"put ndarray.put", "a, ind, v, mode='raise'", RULE_OTHER,
     "Sets the elements at row-major positions.", build_put},
    {"add.at cupyx.scatter_add", "a, indices, b, /", RULE_OTHER,
     "As a[indices] += b, but a repeated index adds each time.", build_add_at},
    {"subtract.at", "a, indices, b, /", RULE_OTHER, "As add.at, subtracting.", build_add_at, 1},
    {"maximum.at", "a, indices, b, /", RULE_OTHER,
     "As add.at, keeping the largest; it sorts the values.", build_extreme_at, false},
    {"minimum.at", "a, indices, b, /", RULE_OTHER, "The same with the smallest.", build_extreme_at,
     true},
    {NULL},
};
