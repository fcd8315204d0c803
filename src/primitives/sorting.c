// Sorting, and searching what is sorted. Every sort is stable, and NaN comes last.
#include "array/promotion.h"
#include "runtime/arrays.h"
#include "runtime/cell.h"
#include "runtime/formula.h"
#include "runtime/index.h"
#include "runtime/view.h"

// Along an axis; or the positions that give that order.
static Node *sort_ascending(Graph *graph, Node *a, int axis, bool gives_positions) {
    const int last = a ? a->shape->axes - 1 : 0;
    return arrays_move_axis(
        graph, graph_sort(graph, arrays_move_axis(graph, a, axis, last), gives_positions), last,
        axis);
}

// Whether a sort puts `a` before `b`, which has its dtype.
static Node *sorts_before(Graph *graph, Node *a, Node *b) {
    if (!a || !dtype_is_inexact(a->dtype))
        return LESS(a, b);
    return OR(LESS(a, b), AND(UNARY(is_nan, b), NOT(UNARY(is_nan, a))));
}

Node *arrays_search(Graph *graph, Node *sorted, Node *values, bool from_right) {
    if (!sorted || !values)
        return NULL;
    const DType dtype = promote(sorted->dtype, values->dtype);
    const int64_t count = sorted->shape->size;
    Node *found = graph_broadcast(graph, INTEGER(0), values->shape), *last = INTEGER(count - 1);
    values = CAST(values, dtype);
    for (int64_t step = count ? INT64_C(1) << (63 - __builtin_clzl((uint64_t)count)) : 0; step > 0;
         step /= 2) {
        // A step past the end looks at the last element, and is cut back to it.
        Node *position = BINARY(minimum, ADD(found, INTEGER(step - 1)), last);
        Node *other = CAST(arrays_pick(graph, sorted, position), dtype);
        Node *passes = from_right ? NOT(sorts_before(graph, values, other))
                                  : sorts_before(graph, other, values);
        found = WHERE(passes, ADD(position, INTEGER(1)), found);
    }
    return found;
}

static Node *reverse(Graph *graph, Node *a, int axis) {
    const int64_t extent = a ? a->shape->extents[axis] : 0;
    return arrays_slice(graph, a, axis, extent - 1, extent, -1);
}

// Reversed before and after, so that equal elements keep their order.
static Node *sort_descending(Graph *graph, Node *a, int axis, bool gives_positions) {
    Node *sorted =
        reverse(graph, sort_ascending(graph, reverse(graph, a, axis), axis, gives_positions), axis);
    return sorted && gives_positions ? SUBTRACT(INTEGER(a->shape->extents[axis] - 1), sorted)
                                     : sorted;
}

enum { POSITIONS = 1, IN_PLACE = 2 }; // in `code`

static Node *read_array(Call *call, Value axis_argument, int *axis) {
    Env *env = call->env;
    if (call->op->code & IN_PLACE && !view_check_writable(env, call->args[0]))
        return NULL;
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    if (a && a->shape->axes == 0 && call->op->code & POSITIONS)
        a = arrays_flatten(call->graph, a);
    if (axis_argument.kind == VALUE_NONE && call->op->code & IN_PLACE)
        error_set(env->error, ERROR_TYPE, "axis must be an integer, not None");
    return arrays_along(
        env, a, axis_argument.kind == VALUE_ABSENT ? value_integer(-1) : axis_argument, axis);
}

static Value deliver(Call *call, Node *sorted) {
    call->order = call->op->code & POSITIONS ? 'C' : 'K';
    if (!sorted || !(call->op->code & IN_PLACE))
        return value_array(sorted);
    return view_write_all(call->env, call->args[0], sorted) ? (Value){VALUE_NONE} : NO_VALUE;
}

static Value build_sort(Call *call) {
    enum { A, AXIS, KIND, STABLE, DESCENDING };
    Env *env = call->env;
    int axis;
    Span kind;
    bool stable, descending = false;
    Node *a = read_array(call, call->args[AXIS], &axis);
    if (!a ||
        !argument_choice(env, call->args[KIND], "kind", "quicksort mergesort heapsort stable",
                         &kind) ||
        !argument_flag(env, call->args[STABLE], &stable) ||
        !argument_flag(env, call->args[DESCENDING], &descending))
        return NO_VALUE;
    return deliver(call, (descending ? sort_descending : sort_ascending)(
                             call->graph, a, axis, call->op->code & POSITIONS));
}

static Value build_searchsorted(Call *call) {
    Env *env = call->env;
    Span side = span_of("left");
    Node *a = value_to_node(env, call->args[0], DTYPE_NONE);
    if (!a || !argument_choice(env, call->args[2], "side", "left right", &side))
        return NO_VALUE;
    if (a->shape->axes != 1)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "the sorted array must have one axis, not shape %s",
                          shape_text(a->shape).text);
    if (value_is_given(call->args[3])) {
        Node *sorter = value_to_node(env, call->args[3], DTYPE_NONE);
        if (!sorter || !dtype_is_integer(sorter->dtype) || !shape_equal(sorter->shape, a->shape))
            return FAIL_VALUE(env->error,
                              sorter && dtype_is_integer(sorter->dtype) ? ERROR_VALUE : ERROR_TYPE,
                              "sorter must be integers of shape %s", shape_text(a->shape).text);
        a = index_take(env, a, sorter, 0);
    }
    return value_array(arrays_search(call->graph, a, value_to_node(env, call->args[1], DTYPE_NONE),
                                     span_is(side, "right")));
}

#define SORT "a, axis=-1, kind=None, *, stable=None, descending=False"

const Op ops_sorting[] = {
    {"sort", SORT, RULE_SAME, "The elements in order along an axis.", build_sort},
    {"ndarray.sort", SORT, RULE_OTHER, "Sorts the array itself.", build_sort, IN_PLACE},
    {"argsort ndarray.argsort", SORT, RULE_OTHER,
     "The indices that sort it; equal elements keep their order.", build_sort, POSITIONS},
    {"searchsorted ndarray.searchsorted", "a, v, side='left', sorter=None", RULE_OTHER,
     "Where values would go in a sorted array.", build_searchsorted},
    {NULL},
};
