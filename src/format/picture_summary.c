#include "format/picture_summary.h"

#include "graph/run.h"
#include "ops/compose.h"

#include <float.h>

#define REAL(number) graph_number(graph, DTYPE_FLOAT64, (number))

static Node *is_finite(Graph *graph, Node *a) {
    return LESS(UNARY(absolute, a), REAL(INFINITY));
}

// Reduces the blocks of a's first `axes` axes. The whole blocks of an axis and its last, short one
// are each a view with a further axis, so nothing is copied and no element counts twice.
static Node *reduce_blocks(Graph *graph, Reducer reducer, Node *a, const Block *block, int axes,
                           int axis) {
    if (!a || axis == axes)
        return a ? graph_reduce(graph, reducer, a, axes == 1 ? 0x2 : 0xA) : NULL;
    const int place = 2 * axis; // the axes before it have been split in two
    const int64_t extent = a->shape->extents[place], run = MIN(block->extents[axis], extent);
    const int64_t counts[] = {extent / run, 1}, runs[] = {run, extent % run};
    Node *parts[2];
    size_t count = 0;
    for (; count < 2 && runs[count] > 0; count++) {
        int64_t extents[SHAPE_MAX_AXES];
        for (int i = 0; i < a->shape->axes; i++)
            extents[i + (i > place)] = a->shape->extents[i];
        extents[place] = counts[count];
        extents[place + 1] = runs[count];
        Node *part =
            along_slice(graph, a, place, count ? counts[0] * run : 0, counts[count] * runs[count]);
        parts[count] =
            reduce_blocks(graph, reducer, node_reshape(graph, part, a->shape->axes + 1, extents),
                          block, axes, axis + 1);
        if (!parts[count])
            return NULL;
    }
    return count == 1 ? parts[0] : arrays_concatenate(graph, parts, count, axis);
}

Node *summary_means(Graph *graph, Node *a, Node *weights, Block block) {
    // Each weight is scaled by a power of two, which is exact and keeps a sum from overflowing.
    const double scale = ldexp(1, -1 - ilogb((double)block.extents[0] * (double)block.extents[1]));
    Node *finite = is_finite(graph, a);
    Node *shares = WHERE(finite, MULTIPLY(weights ? weights : REAL(1), REAL(scale)), REAL(0));
    Node *terms = WHERE(finite, MULTIPLY(a, shares), REAL(0));
    return DIVIDE(reduce_blocks(graph, REDUCER_sum, terms, &block, 2, 0),
                  reduce_blocks(graph, REDUCER_sum, shares, &block, 2, 0));
}

const Interval *summary_envelope(Graph *graph, Node *a, int64_t run) {
    const Block block = {{run}};
    Node *finite = is_finite(graph, a);
    Output ends[] = {
        {reduce_blocks(graph, REDUCER_min, WHERE(finite, a, REAL(INFINITY)), &block, 1, 0)},
        {reduce_blocks(graph, REDUCER_max, WHERE(finite, a, REAL(-INFINITY)), &block, 1, 0)},
    };
    // They run together first, so that one pass over the array gives both.
    if (!ends[0].node || !ends[1].node || !graph_run(graph, ends, COUNT_OF(ends)))
        return NULL;
    const size_t count = (size_t)ends[0].array.shape.size;
    const double *lows = graph_fetch(graph, ends[0].node),
                 *highs = graph_fetch(graph, ends[1].node);
    Interval *envelope =
        lows && highs ? context_allocate(graph->context, count, sizeof *envelope) : NULL;
    for (size_t i = 0; envelope && i < count; i++)
        envelope[i] = (Interval){lows[i], highs[i]};
    return envelope;
}

bool summary_range(Graph *graph, Node *a, Interval *range) {
    const Interval *whole =
        a ? summary_envelope(graph, arrays_flatten(graph, a), a->shape->size) : NULL;
    if (whole)
        *range = *whole;
    return whole != NULL;
}

// Halves are subtracted, since the difference of two finite numbers may overflow.
Node *summary_place(Graph *graph, Node *a, Interval range) {
    return DIVIDE(SUBTRACT(MULTIPLY(a, REAL(0.5)), REAL(range.low / 2)),
                  REAL(range.high / 2 - range.low / 2));
}

const int64_t *summary_counts(Env *env, Node *a, Interval range, int64_t bins) {
    Graph *graph = env->graph;
    a = arrays_flatten(graph, a);
    Node *inside =
        AND(BINARY(less_equal, REAL(range.low), a), BINARY(less_equal, a, REAL(range.high)));
    Node *bin = BINARY(minimum, MULTIPLY(summary_place(graph, a, range), REAL((double)bins)),
                       REAL((double)bins - 1));
    // A further bin, the last, takes what lies outside.
    Node *places = CAST(WHERE(inside, bin, REAL((double)bins)), DTYPE_INT64);
    return graph_fetch(graph,
                       NP("bincount", value_array(places), NO_VALUE, value_integer(bins + 1)).node);
}

Interval summary_widen(Interval range) {
    if (range.low > range.high)
        return (Interval){0, 1};
    const double size = MAX(fabs(range.low), fabs(range.high));
    if (range.high / 2 - range.low / 2 > MAX(2 * DBL_EPSILON * size, DBL_MIN))
        return range;
    const double margin = MAX(0.5, size / 1024);
    return (Interval){MAX(range.low - margin, -DBL_MAX), MIN(range.high + margin, DBL_MAX)};
}
