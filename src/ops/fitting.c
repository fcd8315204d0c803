// Polynomials through points, by least squares.
#include "array/promotion.h"
#include "ops/compose.h"
#include "ops/matrix.h"

// A row for each element, with its first `count` powers from the 0th.
static Node *find_powers(Graph *graph, Node *x, int64_t count) {
    Shape shape;
    if (!x || !shape_make(&shape, 2, (int64_t[]){x->shape->size, count}, &graph->context->error))
        return NULL;
    x = graph_broadcast(graph, along_insert(graph, CAST(x, promote(x->dtype, DTYPE_INT64)), 1),
                        &shape);
    return x ? arrays_accumulate(graph, REDUCER_prod,
                                 WHERE(along_before(graph, x, 1, 1), NUMBER(x, 1), x), 1)
             : NULL;
}

static Value build_vander(Call *call) {
    Node *x = compose_line(call->env, call->args[0], "x", DTYPE_NONE);
    int64_t count = x ? x->shape->size : 0;
    bool increasing = false;
    if (!x || !argument_count(call->env, call->args[1], "N", &count) ||
        !argument_flag(call->env, call->args[2], &increasing))
        return NO_VALUE;
    Node *powers = find_powers(call->graph, x, count);
    return value_array(increasing ? powers : along_reverse(call->graph, powers, 1));
}

// Of the coefficients. `residuals` scale it unless they are NULL.
static Value find_covariance(Env *env, Node *design, Node *lengths, Node *residuals, int sets) {
    Graph *graph = env->graph;
    const int64_t freedom = along_extent(design, 0) - along_extent(design, 1);
    if (residuals && freedom <= 0)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "scaling the covariance needs more points than coefficients");
    const Value gram =
        NP("dot", value_array(matrix_transposed(graph, design)), value_array(design));
    Node *unscaled = NP("divide", NP("linalg.inv", gram),
                        NP("outer", value_array(lengths), value_array(lengths)))
                         .node;
    const Value result = value_array(sets ? along_insert(graph, unscaled, 2) : unscaled);
    return residuals ? NP("multiply", result,
                          NP("divide", value_array(residuals), value_integer(freedom)))
                     : result;
}

static Value build_polyfit(Call *call) {
    enum { X, Y, DEGREE, RCOND, FULL, WEIGHTS, COVARIANCE };
    Env *env = call->env;
    Graph *graph = call->graph;
    const Value *args = call->args;
    int64_t degree = 0;
    bool full = false, scales = false;
    Span unscaled = {0};
    Node *x = compose_inexact(graph, compose_array(env, args[X])),
         *y = compose_inexact(graph, compose_array(env, args[Y]));
    Node *w = value_is_given(args[WEIGHTS])
                  ? compose_inexact(graph, compose_array(env, args[WEIGHTS]))
                  : NULL;
    if (error_failed(env->error) || !argument_count(env, args[DEGREE], "deg", &degree) ||
        !argument_flag(env, args[FULL], &full) ||
        !(args[COVARIANCE].kind == VALUE_STRING
              ? argument_choice(env, args[COVARIANCE], "cov", "unscaled", &unscaled)
              : argument_flag(env, args[COVARIANCE], &scales)))
        return NO_VALUE;
    if (x->shape->axes != 1 || x->shape->size == 0 || y->shape->axes < 1 || y->shape->axes > 2 ||
        along_extent(y, 0) != x->shape->size || (w && !shape_equal(w->shape, x->shape)))
        return FAIL_VALUE(env->error, ERROR_TYPE,
                          "x and w must be vectors with an element for each row of y, but x has "
                          "shape %s and y %s",
                          shape_text(x->shape).text, shape_text(y->shape).text);
    const int sets = y->shape->axes - 1;
    const Value one = value_array(graph_number(graph, dtype_part(x->dtype), 1));
    const Value rcond = value_is_given(args[RCOND])
                            ? args[RCOND]
                            : NP("multiply", NP("spacing", one), value_integer(x->shape->size));
    Node *design = along_reverse(graph, find_powers(graph, x, MIN(degree, SHAPE_MAX_SIZE) + 1), 1);
    if (design && w && check_casting(env, w->dtype, design->dtype, span_of("same_kind")) &&
        check_casting(env, w->dtype, y->dtype, span_of("same_kind"))) {
        design = MULTIPLY(design, CAST(along_insert(graph, w, 1), design->dtype));
        y = CAST(
            NP("multiply", value_array(y), value_array(sets ? along_insert(graph, w, 1) : w)).node,
            y->dtype);
    }
    // Columns of one length keep the problem well conditioned.
    Node *lengths = UNARY(sqrt, along_reduce(env, "sum", MULTIPLY(design, design), 0));
    design = DIVIDE(design, lengths);
    const Value fit = NP("linalg.lstsq", value_array(design), value_array(y), rcond);
    Value *items =
        fit.kind == VALUE_ABSENT ? NULL : context_allocate(env->context, 5, sizeof *items);
    if (!items)
        return NO_VALUE;
    memcpy(items, fit.items, 4 * sizeof *items);
    items[0] =
        NP("divide", items[0], value_array(sets ? along_insert(graph, lengths, 1) : lengths));
    items[4] = rcond;
    if (full)
        return value_collection(VALUE_TUPLE, items, 5);
    if (!scales && unscaled.length == 0)
        return items[0];
    return value_pair(env->context, items[0],
                      find_covariance(env, design, lengths, scales ? items[1].node : NULL, sets));
}

const Op ops_fitting[] = {
    {"polyfit", "x, y, deg, rcond=None, full=False, w=None, cov=False", RULE_OTHER,
     "The polynomial that fits points by least squares.", build_polyfit},
    {"vander", "x, N=None, increasing=False", RULE_OTHER, "A row of powers for each element.",
     build_vander},
    {NULL},
};
