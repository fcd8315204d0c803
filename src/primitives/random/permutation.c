#include "primitives/random/permutation.h"

#include "runtime/compose.h"

// Up to this count, the order is the one that sorts a random word for each integer. It is part of
// the seeded streams. Sorting more words would take over 64 GiB.
#define MOST_SORTED (INT64_C(1) << 31)

// A sample is small if it takes at most one in SMALL_SHARE, and of at least MIN_SELECTED.
enum { SMALL_SHARE = 64, MIN_SELECTED = 1 << 16 };

// Among up to MOST_HALVED words, the chance that over TIE_REACH + 1 share their upper half is below
// 1e-18.
enum { FEWEST_HALVED = 1 << 22, MOST_HALVED = 1 << 28, TIE_REACH = 12 };

static Node *first_in_order(Graph *graph, Node *keys, int64_t wanted) {
    return along_slice(graph, graph_sort(graph, keys, true), 0, 0, wanted);
}

// The words at `places`. Those from `count` on come last in any order.
static Node *words_at(Stream *stream, Node *places, int64_t count) {
    Graph *graph = stream->env->graph;
    return WHERE(LESS(places, INTEGER(count)),
                 BINARY(draw_word, graph_integer(graph, DTYPE_UINT64, stream->key),
                        CAST(places, DTYPE_UINT64)),
                 graph_integer(graph, DTYPE_UINT64, UINT64_MAX));
}

// The places of the smallest words, in order. With the words cut into rows, those lie in the
// `wanted` rows whose minima are smallest, or in the last, which is not full. So one pass finds the
// minima, and only these rows are drawn again and sorted.
static Node *select_smallest(Stream *stream, int64_t count, int64_t wanted) {
    Graph *graph = stream->env->graph;
    const int64_t length = (int64_t)sqrt((double)count / (double)wanted), rows = count / length;
    const Shape table = {2, rows * length, {rows, length}};
    Node *minima = graph_reduce(graph, REDUCER_min,
                                stream_draw(stream, DISTRIBUTION_UNIFORM, DTYPE_UINT64, &table), 2);
    // The rows stay in their order, so that of two equal words the earlier comes first.
    Node *chosen[] = {graph_sort(graph, first_in_order(graph, minima, wanted), false),
                      arrays_flatten(graph, INTEGER(rows))};
    Node *starts = MULTIPLY(arrays_concatenate(graph, chosen, 2, 0), INTEGER(length));
    Node *places = arrays_flatten(
        graph, ADD(along_insert(graph, starts, 1), arrays_count_along(graph, 1, 0, length)));
    return arrays_pick(graph, places,
                       first_in_order(graph, words_at(stream, places, count), wanted));
}

// The order of the `words`, in half the passes: their upper halves are sorted. Words that tie in
// those then lie side by side, and each moves past the neighbours that it is out of order with.
static Node *sort_by_halves(Stream *stream, Node *words) {
    Graph *graph = stream->env->graph;
    const Shape *shape = words->shape, margin = {1, TIE_REACH, {TIE_REACH}};
    const int64_t count = shape->size;
    Node *halves = BINARY(right_shift, words, graph_integer(graph, DTYPE_UINT64, 32));
    Node *order = graph_sort(graph, CAST(halves, DTYPE_UINT32), true);
    Node *parts[] = {graph_constant(graph, DTYPE_UINT64, (Scalar){.as_u64 = 0}, &margin),
                     words_at(stream, order, count),
                     graph_constant(graph, DTYPE_UINT64, (Scalar){.as_u64 = UINT64_MAX}, &margin)};
    Node *padded = arrays_concatenate(graph, parts, COUNT_OF(parts), 0);
    Node *own = arrays_slice(graph, padded, 0, TIE_REACH, count, 1);
    Node *steps = graph_integer(graph, DTYPE_INT32, 0);
    for (int64_t distance = 1; distance <= TIE_REACH; distance++) {
        Node *earlier = arrays_slice(graph, padded, 0, TIE_REACH - distance, count, 1);
        Node *later = arrays_slice(graph, padded, 0, TIE_REACH + distance, count, 1);
        steps = ADD(steps, SUBTRACT(CAST(LESS(later, own), DTYPE_INT32),
                                    CAST(LESS(own, earlier), DTYPE_INT32)));
    }
    Node *places = ADD(arrays_count_along(graph, 1, 0, count), CAST(steps, DTYPE_INT64));
    return places ? graph_update(graph, graph_blank(graph, DTYPE_INT64, shape),
                                 &(Region){*shape, {0}, places}, order, COMBINE_REPLACE)
                  : NULL;
}

// The first distinct values among the stream's integers below `count`.
static Node *skip_repeats(Stream *stream, int64_t count, int64_t wanted) {
    Env *env = stream->env;
    Graph *graph = env->graph;
    Node *top = graph_integer(graph, DTYPE_UINT64, count - 1);
    Shape shape;
    for (int64_t drawn = wanted + wanted / 8; shape_make(&shape, 1, &drawn, env->error);
         drawn *= 2) {
        Stream again = *stream;
        Node *values = CAST(stream_draw_up_to(&again, top, &shape), DTYPE_INT64);
        if (env->dry_run)
            return along_slice(graph, values, 0, 0, wanted);
        const Value distinct = NP("unique", value_array(values), value_bool(true));
        if (distinct.kind == VALUE_ABSENT)
            return NULL;
        Node *firsts = graph_sort(graph, distinct.items[1].node, false);
        if (!firsts || firsts->shape->size >= wanted)
            return arrays_pick(graph, values, along_slice(graph, firsts, 0, 0, wanted));
    }
    return NULL;
}

Node *permutation_draw(Stream *stream, int64_t count, int64_t wanted) {
    if (count > MOST_SORTED && wanted < count)
        return skip_repeats(stream, count, wanted);
    if (count >= MIN_SELECTED && wanted <= count / SMALL_SHARE)
        return select_smallest(stream, count, wanted);
    Shape shape;
    if (!shape_make(&shape, 1, &count, stream->env->error))
        return NULL;
    Graph *graph = stream->env->graph;
    Node *words = stream_draw(stream, DISTRIBUTION_UNIFORM, DTYPE_UINT64, &shape);
    return words && count >= FEWEST_HALVED && count <= MOST_HALVED
               ? along_slice(graph, sort_by_halves(stream, words), 0, 0, wanted)
               : first_in_order(graph, words, wanted);
}
