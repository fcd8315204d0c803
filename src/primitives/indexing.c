// Functions that choose elements by their indices, and that find indices.
#include "runtime/compose.h"
#include "runtime/index.h"

Node *index_by_mode(Env *env, Value given, Value mode_argument, int64_t extent) {
    Graph *graph = env->graph;
    Span mode = span_of("raise");
    Node *indices = value_to_node(env, given, given.kind == VALUE_ARRAY ? DTYPE_NONE : DTYPE_INT64);
    if (!indices || !argument_choice(env, mode_argument, "mode", "raise wrap clip", &mode) ||
        !check_casting(env, indices->dtype, DTYPE_INT64, span_of("same_kind")))
        return NULL;
    if (span_is(mode, "raise") || extent == 0)
        return indices->dtype == DTYPE_BOOL ? CAST(indices, DTYPE_INT64) : indices;
    indices = CAST(indices, DTYPE_INT64);
    if (span_is(mode, "wrap"))
        return BINARY(remainder, indices, INTEGER(extent));
    return BINARY(minimum, BINARY(maximum, indices, INTEGER(0)), INTEGER(extent - 1));
}

static Value build_take(Call *call) {
    enum { A, INDICES, AXIS, OUT, MODE };
    Env *env = call->env;
    int axis;
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE);
    if (!(a = arrays_along(env, a && a->shape->axes == 0 ? arrays_flatten(call->graph, a) : a,
                           call->args[AXIS], &axis)))
        return NO_VALUE;
    return value_array(index_take(
        env, a, index_by_mode(env, call->args[INDICES], call->args[MODE], a->shape->extents[axis]),
        axis));
}

static Value build_flatnonzero(Call *call) {
    return value_array(
        index_nonzero(call->env, value_to_node(call->env, call->args[0], DTYPE_NONE)));
}

const Op ops_indexing[] = {
    {"take ndarray.take", "a, indices, axis=None, out=None, mode='raise'", RULE_SAME,
     "The elements at indices along an axis.", build_take},
    {"flatnonzero", "a", RULE_OTHER, "The row-major positions of the elements that are not zero.",
     build_flatnonzero},
    {NULL},
};
