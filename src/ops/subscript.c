// operator_subscript: NumPy's basic indexing, and Python's of tuples, lists and dicts.
#include "ops/convert.h"
#include "ops/operator.h"

typedef struct {
    int64_t start, step, count;
} Range;

static bool read_bound(Env *env, Value value, Integer extent, Integer lowest, Integer *bound) {
    if (!value_is_given(value))
        return true;
    if (!value_to_integer(env, value, bound))
        return false;
    *bound = MAX(lowest, MIN(*bound < 0 ? *bound + extent : *bound, extent + lowest));
    return true;
}

// As Python's slice.indices.
static bool resolve_slice(Env *env, Value slice, int64_t extent, Range *range) {
    Integer step = 1;
    if (value_is_given(slice.items[2]) && !value_to_integer(env, slice.items[2], &step))
        return false;
    step = MAX(-extent - 1, MIN(step, extent + 1));
    if (step == 0)
        return FAIL(env->error, ERROR_VALUE, "a slice's step cannot be zero");
    const int lowest = step < 0 ? -1 : 0;
    Integer start = step < 0 ? extent - 1 : 0, stop = step < 0 ? -1 : extent;
    if (!read_bound(env, slice.items[0], extent, lowest, &start) ||
        !read_bound(env, slice.items[1], extent, lowest, &stop))
        return false;
    const int64_t count = (int64_t)MAX(0, (stop - start + step - (step < 0 ? -1 : 1)) / step);
    *range = (Range){count ? (int64_t)start : 0, count > 1 ? (int64_t)step : 1, count};
    return true;
}

// `axis` is -1 for a tuple or list.
static bool resolve_position(Env *env, Value index, int64_t extent, int axis, int64_t *position) {
    Integer given;
    if (!value_to_integer(env, index, &given))
        return false;
    if (given < -extent || given >= extent)
        return axis < 0 ? FAIL(env->error, ERROR_INDEX, "index %s is out of range for %s items",
                               integer_text(given).text, integer_text(extent).text)
                        : FAIL(env->error, ERROR_INDEX,
                               "index %s is out of bounds for axis %d with size %s",
                               integer_text(given).text, axis, integer_text(extent).text);
    *position = (int64_t)(given < 0 ? given + extent : given);
    return true;
}

static bool is_position(Value item) {
    return item.kind == VALUE_INTEGER || (item.kind == VALUE_ARRAY && item.node->shape->axes == 0 &&
                                          dtype_is_integer(item.node->dtype));
}

// Counts the array's axes that an ellipsis, written or implied at the end, stands for.
static bool count_unindexed(Env *env, const Shape *shape, const Value *items, size_t count,
                            int *unindexed) {
    size_t indexed = 0, ellipses = 0, axes = (size_t)shape->axes;
    for (const Value *item = items; item < items + count; item++) {
        if (item->kind == VALUE_ELLIPSIS)
            ellipses++;
        else if (item->kind == VALUE_NONE)
            axes++;
        else if (item->kind == VALUE_SLICE || is_position(*item))
            indexed++;
        else
            return FAIL(env->error, ERROR_INDEX,
                        "an index is made of integers, slices, ... and None, not of a %s%s",
                        value_type_name(*item),
                        item->kind == VALUE_ARRAY || value_is_sequence(*item)
                            ? "; masks and index arrays are not supported, but where() is"
                            : "");
        axes -= is_position(*item);
    }
    if (ellipses > 1)
        return FAIL(env->error, ERROR_INDEX, "an index can have only one ellipsis");
    if (indexed > (size_t)shape->axes)
        return FAIL(env->error, ERROR_INDEX, "too many indices: %zu for an array of shape %s",
                    indexed, shape_text(shape).text);
    *unindexed = shape->axes - (int)indexed;
    return shape_check_axes(axes, env->error);
}

typedef struct {
    const Shape *source_shape;
    Layout source;
    int axis; // the next of the source
    Shape shape;
    Layout layout;
} View;

static void add_axis(View *view, int64_t extent, int64_t stride) {
    view->layout.strides[view->shape.axes] = stride;
    view->shape.extents[view->shape.axes++] = extent;
}

static void keep_axes(View *view, int count) {
    for (; count > 0; count--, view->axis++)
        add_axis(view, view->source_shape->extents[view->axis], view->source.strides[view->axis]);
}

static bool index_axis(Env *env, View *view, Value item) {
    const int axis = view->axis++;
    const int64_t extent = view->source_shape->extents[axis], stride = view->source.strides[axis];
    Range range = {0};
    if (item.kind == VALUE_SLICE) {
        if (!resolve_slice(env, item, extent, &range))
            return false;
        add_axis(view, range.count, range.step * stride);
    } else {
        // Whichever position data chooses, the shape is the same.
        const bool unknown = env->dry_run && (item.guessed || item.kind == VALUE_ARRAY);
        if (!resolve_position(env, unknown ? value_integer(0) : item, extent, axis, &range.start))
            return false;
    }
    view->layout.offset += range.start * stride;
    return true;
}

static Value index_array(Env *env, Node *array, Value index) {
    const Value *items = index.kind == VALUE_TUPLE ? index.items : &index;
    const size_t count = index.kind == VALUE_TUPLE ? index.count : 1;
    View view = {array->shape, layout_contiguous(array->shape)};
    int unindexed;
    if (!count_unindexed(env, array->shape, items, count, &unindexed))
        return NO_VALUE;
    for (const Value *item = items; item < items + count; item++) {
        if (item->kind == VALUE_ELLIPSIS)
            keep_axes(&view, unindexed);
        else if (item->kind == VALUE_NONE)
            add_axis(&view, 1, 0);
        else if (!index_axis(env, &view, *item))
            return NO_VALUE;
    }
    keep_axes(&view, array->shape->axes - view.axis);
    if (!shape_make(&view.shape, view.shape.axes, view.shape.extents, env->error))
        return NO_VALUE;
    return value_array(graph_view(env->graph, array, &view.shape, &view.layout));
}

static Value index_sequence(Env *env, Value sequence, Value index) {
    Range range;
    if (index.kind != VALUE_SLICE)
        return resolve_position(env, index, (int64_t)sequence.count, -1, &range.start)
                   ? sequence.items[range.start]
                   : NO_VALUE;
    if (!resolve_slice(env, index, (int64_t)sequence.count, &range))
        return NO_VALUE;
    Value *items = context_allocate(env->context, (size_t)range.count, sizeof *items);
    for (int64_t i = 0; items && i < range.count; i++)
        items[i] = sequence.items[range.start + i * range.step];
    Value part = value_collection(sequence.kind, items, (size_t)range.count);
    part.is_shape = sequence.is_shape;
    return part;
}

Value operator_subscript(Env *env, Value value, Value index) {
    env->guessed |= value.guessed;
    if (value.kind == VALUE_ARRAY)
        return index_array(env, value.node, index);
    if (value_is_sequence(value))
        return index_sequence(env, value, index);
    if (value.kind != VALUE_DICT)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' cannot be indexed",
                          value_type_name(value));
    if (index.kind != VALUE_STRING)
        return FAIL_VALUE(env->error, ERROR_KEY, "a dict's keys are strings, not a %s",
                          value_type_name(index));
    for (size_t i = 0; i < value.count; i += 2)
        if (span_equal(value.items[i].string, index.string))
            return value.items[i + 1];
    return FAIL_VALUE(env->error, ERROR_KEY, "the dict has no key '%.*s'",
                      SPAN_PRINT(index.string));
}
