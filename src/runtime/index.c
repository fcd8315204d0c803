// Finds what an index selects.
#include "runtime/index.h"

#include "graph/run/recording.h"
#include "runtime/arrays.h"
#include "runtime/cell.h"
#include "runtime/formula.h"

enum { MAX_ITEMS = 2 * SHAPE_MAX_AXES };

// In a recorded loop, later iterations go the same way while these keep their signs.
static void note_margins(Env *env, Integer first, Integer second, Integer third) {
    if (!env->graph->recording)
        return;
    recording_note_margin(env->graph, first);
    recording_note_margin(env->graph, second);
    recording_note_margin(env->graph, third);
}

static bool read_bound(Env *env, Value value, Integer extent, Integer lowest, Integer *bound) {
    if (!value_is_given(value))
        return true;
    if (!value_to_integer(env, value, bound))
        return false;
    const Integer place = *bound < 0 ? *bound + extent : *bound;
    note_margins(env, *bound, place - lowest, extent + lowest - place);
    *bound = MAX(lowest, MIN(place, extent + lowest));
    return true;
}

bool index_resolve_slice(Env *env, Value slice, Integer extent, SliceBounds *bounds) {
    Integer step = 1;
    if (value_is_given(slice.items[2]) && !value_to_integer(env, slice.items[2], &step))
        return false;
    if (step == 0)
        return FAIL(env->error, ERROR_VALUE, "a slice's step cannot be zero");
    const int lowest = step < 0 ? -1 : 0;
    *bounds = (SliceBounds){step < 0 ? extent - 1 : 0, step < 0 ? -1 : extent,
                            MAX(-extent - 1, MIN(step, extent + 1))};
    return read_bound(env, slice.items[0], extent, lowest, &bounds->start) &&
           read_bound(env, slice.items[1], extent, lowest, &bounds->stop);
}

bool index_slice(Env *env, Value slice, int64_t extent, Range *range) {
    SliceBounds bounds;
    if (!index_resolve_slice(env, slice, extent, &bounds))
        return false;
    const int64_t step = (int64_t)bounds.step, stride = step < 0 ? -step : step;
    const int64_t span =
        (int64_t)(step < 0 ? bounds.start - bounds.stop : bounds.stop - bounds.start);
    const int64_t count = span <= 0 ? 0 : stride == 1 ? span : divide_up(span, stride);
    *range = (Range){count ? (int64_t)bounds.start : 0, count > 1 ? step : 1, count};
    if (env->graph->recording) {
        recording_note_margin(env->graph, span - 1);
        recording_note_count(env->graph, count);
        recording_note_fixed(env->graph, step);
        recording_note_fixed(env->graph, span % stride);
    }
    return true;
}

bool index_position(Env *env, Value index, int64_t extent, int axis, int64_t *position) {
    Integer given;
    if (!value_to_integer(env, index, &given))
        return false;
    note_margins(env, given, given + extent, given - extent);
    if (given < -extent || given >= extent)
        return axis < 0 ? FAIL(env->error, ERROR_INDEX, "index %s is out of range for %s items",
                               integer_text(given).text, integer_text(extent).text)
                        : FAIL(env->error, ERROR_INDEX,
                               "index %s is out of bounds for axis %d with size %s",
                               integer_text(given).text, axis, integer_text(extent).text);
    *position = (int64_t)(given < 0 ? given + extent : given);
    return true;
}

// A NumPy scalar is read like a Python integer. An array without axes is an index array.
static bool is_position(Value item) {
    return item.kind == VALUE_INTEGER || (item.kind == VALUE_ARRAY && item.node->shape->axes == 0 &&
                                          !item.cell && dtype_is_integer(item.node->dtype));
}

static bool is_array(Value item) {
    return item.kind == VALUE_ARRAY && !is_position(item);
}

static bool is_mask(Value item) {
    return item.kind == VALUE_ARRAY && item.node->dtype == DTYPE_BOOL;
}

// An index array or mask, and where it indexes.
typedef struct {
    Node *positions;
    int axis;
    const Shape *mask; // then the positions count through this shape, from `axis` on
} Choice;

typedef struct {
    Env *env;
    const Region *source;
    int item_count, choice_count;
    int unindexed; // the axes that an ellipsis, written or implied at the end, stands for
    int axis;      // the next of the source
    int axes;      // of the result, without those of the arrays
    int place;     // of the arrays' axes among the others
    int64_t offset;
    // These are large, so they are not cleared.
    Value items[MAX_ITEMS];
    Choice choices[MAX_ITEMS];
    int64_t extents[SHAPE_MAX_AXES + MAX_ITEMS], strides[SHAPE_MAX_AXES + MAX_ITEMS];
} Indexer;

static Value read_item(Env *env, Value item) {
    if (value_is_sequence(item) || item.kind == VALUE_BOOL) {
        env->guessed |= item.guessed;
        Node *node = value_to_node(env, item, DTYPE_NONE);
        item = value_array(
            node && node->shape->size == 0 ? graph_cast(env->graph, node, DTYPE_INT64) : node);
    }
    const bool fits = item.kind == VALUE_ARRAY
                          ? !dtype_is_inexact(item.node->dtype)
                          : item.kind == VALUE_INTEGER || item.kind == VALUE_SLICE ||
                                item.kind == VALUE_NONE || item.kind == VALUE_ELLIPSIS;
    if (!fits)
        return FAIL_VALUE(env->error, ERROR_INDEX,
                          "an index is made of integers, slices, ..., None and arrays of integers "
                          "or bools, not of a %s%s",
                          item.kind == VALUE_ARRAY ? dtype_name(item.node->dtype)
                                                   : value_type_name(item),
                          item.kind == VALUE_ARRAY ? " array" : "");
    env->guessed |= is_array(item) && item.guessed;
    return item;
}

static bool read_items(Indexer *indexer, Value index) {
    Error *error = indexer->env->error;
    const Shape *shape = &indexer->source->shape;
    const Value *items = index.kind == VALUE_TUPLE ? index.items : &index;
    const size_t count = index.kind == VALUE_TUPLE ? index.count : 1;
    if (count > MAX_ITEMS)
        return FAIL(error, ERROR_INDEX, "an index may have up to %d items, not %zu", MAX_ITEMS,
                    count);
    int indexed = 0, ellipses = 0;
    for (size_t i = 0; i < count; i++) {
        const Value item = indexer->items[indexer->item_count++] =
            read_item(indexer->env, items[i]);
        if (item.kind == VALUE_ABSENT)
            return false;
        ellipses += item.kind == VALUE_ELLIPSIS;
        indexed += is_mask(item) ? item.node->shape->axes
                                 : item.kind != VALUE_ELLIPSIS && item.kind != VALUE_NONE;
    }
    if (ellipses > 1)
        return FAIL(error, ERROR_INDEX, "an index can have only one ellipsis");
    indexer->unindexed = shape->axes - indexed;
    return indexed <= shape->axes ||
           FAIL(error, ERROR_INDEX, "too many indices: %d for an array of shape %s", indexed,
                shape_text(shape).text);
}

static void add_axis(Indexer *indexer, int64_t extent, int64_t stride) {
    indexer->strides[indexer->axes] = stride;
    indexer->extents[indexer->axes++] = extent;
}

static void keep_axes(Indexer *indexer, int count) {
    for (; count > 0; count--, indexer->axis++)
        add_axis(indexer, indexer->source->shape.extents[indexer->axis],
                 indexer->source->layout.strides[indexer->axis]);
}

static bool apply_basic(Indexer *indexer, Value item) {
    Env *env = indexer->env;
    const int axis = indexer->axis++;
    const int64_t extent = indexer->source->shape.extents[axis],
                  stride = indexer->source->layout.strides[axis];
    Range range = {0};
    if (item.kind == VALUE_SLICE) {
        if (!index_slice(env, item, extent, &range))
            return false;
        add_axis(indexer, range.count, range.step * stride);
    } else {
        // Whichever position data chooses, the shape is the same.
        const bool unknown = env->dry_run && (item.guessed || item.kind == VALUE_ARRAY);
        if (!index_position(env, unknown ? value_integer(0) : item, extent, axis, &range.start))
            return false;
    }
    indexer->offset += range.start * stride;
    return true;
}

static bool apply_array(Indexer *indexer, Node *array) {
    Choice *choice = &indexer->choices[indexer->choice_count++];
    *choice = (Choice){array, indexer->axis, array->dtype == DTYPE_BOOL ? array->shape : NULL};
    if (!choice->mask) {
        indexer->axis++;
        return true;
    }
    // As in NumPy, a mask's axis without elements fits any.
    for (int axis = 0; axis < choice->mask->axes; axis++, indexer->axis++)
        if (choice->mask->extents[axis] > 0 &&
            choice->mask->extents[axis] != indexer->source->shape.extents[indexer->axis])
            return FAIL(indexer->env->error, ERROR_INDEX,
                        "a mask of shape %s does not match an array of shape %s along its axis %d",
                        shape_text(choice->mask).text, shape_text(&indexer->source->shape).text,
                        indexer->axis);
    return (choice->positions = index_nonzero(indexer->env, array)) != NULL;
}

// The arrays' axes take the place of the arrays and integers if those are neighbours, and else
// lead.
static bool apply_items(Indexer *indexer) {
    int latest = -1;
    for (int i = 0; i < indexer->item_count; i++) {
        const Value item = indexer->items[i];
        if (item.kind == VALUE_ARRAY || item.kind == VALUE_INTEGER) {
            indexer->place = latest < 0 ? indexer->axes : latest == i - 1 ? indexer->place : 0;
            latest = i;
        }
        if (item.kind == VALUE_ELLIPSIS)
            keep_axes(indexer, indexer->unindexed);
        else if (item.kind == VALUE_NONE)
            add_axis(indexer, 1, 0);
        else if (!(is_array(item) ? apply_array(indexer, item.node) : apply_basic(indexer, item)))
            return false;
    }
    keep_axes(indexer, indexer->source->shape.axes - indexer->axis);
    return true;
}

// Indices that the host has are checked at once, and the others by the kernel that uses them.
static Node *bound(Env *env, Node *indices, int64_t extent, int axis) {
    Graph *graph = env->graph;
    const Buffer *buffer = node_unreshaped(indices)->buffer;
    const size_t size = dtype_size(indices->dtype);
    int64_t position;
    for (size_t at = 0; buffer && !buffer->device && at < node_bytes(indices); at += size)
        if (!index_position(env, value_of_element(indices->dtype, (char *)buffer->data + at),
                            extent, axis, &position))
            return NULL;
    if (extent == 0)
        error_set(env->error, ERROR_INDEX, "every index is out of bounds for axis %d with size 0",
                  axis);
    if (indices->dtype == DTYPE_UINT64)
        indices = BINARY(minimum, indices, graph_integer(graph, DTYPE_UINT64, INT64_MAX));
    return graph_bound(graph, CAST(indices, DTYPE_INT64), extent);
}

// total + positions * weight, where NULL is a total of nothing.
static Node *add_weighted(Graph *graph, Node *total, Node *positions, int64_t weight) {
    if (weight != 1)
        positions = MULTIPLY(positions, INTEGER(weight));
    return total ? ADD(total, positions) : positions;
}

static void add_choice(const Indexer *indexer, const Choice *choice, Selection *selection) {
    Graph *graph = indexer->env->graph;
    const Shape *mask = choice->mask;
    const int64_t *strides = indexer->source->layout.strides + choice->axis;
    const int64_t extent = mask ? mask->size : indexer->source->shape.extents[choice->axis];
    Node *positions =
        mask ? choice->positions : bound(indexer->env, choice->positions, extent, choice->axis);
    selection->keys = add_weighted(graph, selection->keys, positions, selection->key_count);
    selection->key_count *= extent;

    const int last = mask ? mask->axes - 1 : 0;
    bool as_one = true;
    for (int axis = 0; axis < last; axis++)
        as_one &= strides[axis] == strides[axis + 1] * mask->extents[axis + 1];
    Node **distances = &selection->region.distances;
    if (as_one)
        *distances = add_weighted(graph, *distances, positions, last < 0 ? 0 : strides[last]);
    for (int axis = 0; !as_one && axis <= last; axis++)
        *distances = add_weighted(graph, *distances, index_along(graph, positions, mask, axis),
                                  strides[axis]);
}

static bool broadcast_choices(const Indexer *indexer, Shape *chosen) {
    *chosen = shape_scalar;
    for (int i = 0; i < indexer->choice_count; i++) {
        Error mismatch = {0};
        if (!shape_broadcast(chosen, indexer->choices[i].positions->shape, chosen, &mismatch))
            return FAIL(indexer->env->error, ERROR_INDEX, "among the index arrays, %s",
                        mismatch.message);
    }
    return true;
}

static bool add_choices(const Indexer *indexer, const Shape *chosen, Selection *selection) {
    Graph *graph = indexer->env->graph;
    Region *region = &selection->region;
    bool distinct = chosen->size <= 1;
    selection->key_count = 1;
    for (int i = 0; chosen->size > 0 && i < indexer->choice_count; i++) {
        const Choice *choice = &indexer->choices[i];
        add_choice(indexer, choice, selection);
        distinct |= choice->mask && choice->positions->shape->size == chosen->size;
    }
    const AxisSet own = shape_all_axes(chosen) << indexer->place;
    const Shape padded = shape_reduce(&region->shape, ~own, true);
    region->distances = chosen->size > 0 ? graph_reshape(graph, region->distances, &padded)
                                         : graph_constant(graph, DTYPE_INT64, (Scalar){0}, &padded);
    selection->keys = distinct ? NULL : graph_reshape(graph, selection->keys, &padded);
    selection->chosen_axes = own;
    return !error_failed(indexer->env->error);
}

bool index_select(Env *env, const Region *source, Value index, Selection *selection) {
    Indexer indexer;
    memset(&indexer, 0, offsetof(Indexer, items));
    indexer.env = env;
    indexer.source = source;
    indexer.offset = source->layout.offset;
    Shape chosen;
    if (!read_items(&indexer, index) || !apply_items(&indexer) ||
        !broadcast_choices(&indexer, &chosen))
        return false;
    const int axes = indexer.axes + chosen.axes;
    if (!shape_check_axes((size_t)axes, env->error))
        return false;
    *selection = (Selection){.region.layout.offset = indexer.offset, .is_element = axes == 0};
    int64_t extents[SHAPE_MAX_AXES];
    for (int axis = 0, other = 0; axis < axes; axis++) {
        const bool own = axis >= indexer.place && axis < indexer.place + chosen.axes;
        selection->region.layout.strides[axis] = own ? 0 : indexer.strides[other];
        extents[axis] = own ? chosen.extents[axis - indexer.place] : indexer.extents[other++];
    }
    for (int i = 0; i < indexer.item_count; i++)
        selection->is_element &= indexer.items[i].kind != VALUE_ELLIPSIS;
    // As in view_note_extents. What index arrays build depends on the source's extents too.
    for (int axis = 0; env->graph->recording && axes > 2 && axis < axes; axis++)
        recording_note_fixed(env->graph, extents[axis]);
    if (indexer.choice_count > 0)
        recording_note_shape(env->graph, &source->shape);
    return shape_make(&selection->region.shape, axes, extents, env->error) &&
           (indexer.choice_count == 0 || add_choices(&indexer, &chosen, selection));
}

Node *index_places(Env *env, const Shape *shape, Value index) {
    Graph *graph = env->graph;
    Selection selection;
    if (!index_select(env, &(Region){*shape, layout_contiguous(shape), NULL}, index, &selection))
        return NULL;
    const Region *region = &selection.region;
    Node *places = add_weighted(graph, region->distances, INTEGER(region->layout.offset), 1);
    for (int axis = 0; axis < region->shape.axes; axis++)
        if (region->layout.strides[axis] != 0)
            places = add_weighted(
                graph, places,
                arrays_count_along(graph, region->shape.axes, axis, region->shape.extents[axis]),
                region->layout.strides[axis]);
    return graph_broadcast(graph, places, &region->shape);
}
