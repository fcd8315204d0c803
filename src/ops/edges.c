#include "ops/edges.h"

#include "ops/cell.h"
#include "ops/index.h"

bool edges_are_monotonic(Env *env, Node *edges, bool falls) {
    Graph *graph = env->graph;
    const int64_t count = MAX(edges->shape->size - 1, 0);
    return !compose_any(env, LESS(arrays_slice(graph, edges, 0, !falls, count, 1),
                                  arrays_slice(graph, edges, 0, falls, count, 1)));
}

static double measure(Env *env, const char *name, Node *a) {
    return value_as_complex(compose_number(env, name, a)).re;
}

static bool find_ends(Env *env, Node *a, Value range, double ends[2]) {
    const bool guessed = env->guessed, is_given = value_is_given(range);
    Node *given = is_given ? compose_line(env, range, "range", DTYPE_FLOAT64) : NULL;
    if (given && given->shape->size != 2)
        error_set(env->error, ERROR_VALUE, "range must be two numbers");
    for (int i = 0; i < 2 && !error_failed(env->error); i++) {
        ends[i] = !is_given && a->shape->size > 0 ? measure(env, i ? "max" : "min", a) : i;
        if (is_given)
            argument_real(env, value_array(along_slice(env->graph, given, 0, i, 1)), &ends[i]);
    }
    if (error_failed(env->error) || !(ends[0] <= ends[1]) || isinf(ends[0]) || isinf(ends[1]))
        return FAIL(env->error, ERROR_VALUE, "bins cannot span the range from %g to %g", ends[0],
                    ends[1]);
    env->guessed = guessed; // the range decides no shape
    const double margin = ends[0] == ends[1] ? 0.5 : 0;
    ends[0] -= margin;
    ends[1] += margin;
    return true;
}

// The count with the least cross-validated squared error.
static double choose_by_stone(Env *env, Node *a, double extent, const double ends[2]) {
    const double size = (double)a->shape->size;
    const Value range = value_pair(env->context, value_float(ends[0]), value_float(ends[1]));
    double least = F64_INFINITY, best = 1;
    for (int64_t bins = 1; bins <= MAX(100, (int64_t)sqrt(size)) && !env->dry_run; bins++) {
        const Value both = NP("histogram", value_array(a), value_integer(bins), range);
        if (both.kind == VALUE_ABSENT)
            break;
        const Value shares = NP("divide", both.items[0], value_float(size));
        const double risk = (2 - (size + 1) * measure(env, "sum", NP("square", shares).node)) /
                            (extent / (double)bins);
        best = risk < least ? (double)bins : best;
        least = MIN(risk, least);
    }
    return best;
}

static double count_by_doane(Env *env, Node *a) {
    Graph *graph = env->graph;
    const double size = (double)a->shape->size, deviation = measure(env, "std", a);
    Node *score = DIVIDE(SUBTRACT(a, NUMBER(a, measure(env, "mean", a))), NUMBER(a, deviation));
    const double skew = measure(env, "mean", MULTIPLY(score, MULTIPLY(score, score)));
    return 1 + log2(size) + log2(1 + fabs(skew) / sqrt(6 * (size - 2) / ((size + 1) * (size + 3))));
}

// Of float64 values that are not empty; 0 where the rule has no answer.
static double estimate_width(Env *env, Node *a, Span rule, const double ends[2]) {
    const double size = (double)a->shape->size, extent = measure(env, "ptp", a);
    const double by_sturges = extent / (log2(size) + 1), by_root = extent / sqrt(size);
    if (extent == 0 || span_among(rule, "sturges sqrt"))
        return span_is(rule, "sqrt") ? by_root : by_sturges;
    if (span_is(rule, "rice"))
        return extent / (2 * pow(size, 1.0 / 3));
    if (span_is(rule, "scott"))
        return pow(24 * sqrt(F64_PI) / size, 1.0 / 3) * measure(env, "std", a);
    if (span_is(rule, "doane"))
        return size > 2 ? extent / count_by_doane(env, a) : 0;
    if (span_is(rule, "stone"))
        return extent / choose_by_stone(env, a, extent, ends);
    const Value quartiles = value_pair(env->context, value_float(0.25), value_float(0.75));
    const double by_quartiles =
        2 * measure(env, "ptp", NP("quantile", value_array(a), quartiles).node) *
        pow(size, -1.0 / 3);
    return span_is(rule, "fd") ? by_quartiles : MIN(MAX(by_quartiles, by_root / 2), by_sturges);
}

static bool count_by_rule(Env *env, Node *a, Value bins, const double ends[2], bool cuts,
                          int64_t *count) {
    Graph *graph = env->graph;
    Span rule;
    const bool is_whole = !dtype_is_inexact(a->dtype);
    a = CAST(arrays_flatten(graph, a), DTYPE_FLOAT64);
    if (!argument_choice(env, bins, "bins", "auto doane fd rice scott sqrt stone sturges", &rule))
        return false;
    if (a && cuts)
        a = arrays_pick(graph, a,
                        index_nonzero(env, AND(BINARY(less_equal, NUMBER(a, ends[0]), a),
                                               BINARY(less_equal, a, NUMBER(a, ends[1])))));
    env->guessed |= env->dry_run;
    const double width = a && a->shape->size > 0 ? estimate_width(env, a, rule, ends) : 0;
    *count =
        width > 0
            ? (int64_t)MIN(ceil((ends[1] - ends[0]) / (is_whole ? MAX(width, 1) : width)), 0x1p62)
            : 1;
    return !error_failed(env->error);
}

static Node *find_even_edges(Env *env, Node *a, Value bins, Value range) {
    Graph *graph = env->graph;
    double ends[] = {0, 1};
    int64_t count = 10;
    if (!find_ends(env, a, range, ends) ||
        !(bins.kind == VALUE_STRING
              ? count_by_rule(env, a, bins, ends, value_is_given(range), &count)
              : argument_int64(env, bins, &count)))
        return NULL;
    if (count < 1)
        error_set(env->error, ERROR_VALUE, "bins must be at least 1, not %s",
                  integer_text(count).text);
    const DType dtype = dtype_is_inexact(a->dtype) ? a->dtype : DTYPE_FLOAT64,
                working = value_is_given(range) ? DTYPE_FLOAT64 : dtype;
    return CAST(NP("linspace", value_array(graph_number(graph, working, ends[0])),
                   value_array(graph_number(graph, working, ends[1])),
                   value_integer((Integer)count + 1))
                    .node,
                dtype);
}

Value edges_find(Env *env, Node *a, Value bins, Value range, Value weights) {
    if (!a || !check_casting(env, a->dtype, DTYPE_FLOAT64, span_of("safe")))
        return NO_VALUE;
    if (bins.kind == VALUE_STRING && value_is_given(weights))
        return FAIL_VALUE(env->error, ERROR_TYPE, "with weights, bins must be a count or edges");
    if (!value_is_sequence(bins) && (bins.kind != VALUE_ARRAY || bins.node->shape->axes == 0))
        return cell_create(env, value_array(find_even_edges(env, a, bins, range)), 0);
    Node *edges = compose_line(env, bins, "bins", DTYPE_NONE);
    if (!edges || edges->shape->size == 0 || !edges_are_monotonic(env, edges, false))
        return FAIL_VALUE(env->error, ERROR_VALUE, "the bins' edges must increase");
    return bins.kind == VALUE_ARRAY && bins.cell ? bins : cell_create(env, value_array(edges), 0);
}
