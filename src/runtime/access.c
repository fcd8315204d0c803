// Reads and writes the elements that an index selects: the rest of index.h.
#include "graph/run/run.h"
#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/formula.h"
#include "runtime/index.h"
#include "runtime/masks.h"
#include "runtime/order.h"
#include "runtime/view.h"

// Takes a view apart into its source and region, unless more would then have to be computed.
static Node *find_source(Node *node, Region *region) {
    Node *source = node->operands[0];
    const bool opens = node->kind == NODE_VIEW &&
                       (source->kind == NODE_DATA || source->shape->size <= node->shape->size);
    *region = (Region){*node->shape, opens ? *node->layout : layout_contiguous(node->shape), NULL};
    return opens ? source : node;
}

// In NumPy's copy the axes of the index arrays lie outermost, and the others as in the source.
static Order order_selected(const Selection *selection) {
    const Region *region = &selection->region;
    Layout steps = region->layout;
    for (int axis = 0; axis < region->shape.axes; axis++)
        if (selection->chosen_axes >> axis & 1)
            steps.strides[axis] = INT64_MAX;
    Order order;
    layout_sort_axes(&steps, &region->shape, order.axes);
    return order;
}

Value index_read(Env *env, Value array, Value index) {
    if (error_failed(env->error))
        return NO_VALUE;
    const bool is_masked = mask_covers(array.node, index);
    if (is_masked && mask_may_guess(env, index.node))
        return cell_create(env, value_array(mask_guess(env, array.node, index.node)), OP_CREATES);
    Region region;
    Node *source = array.cell ? NULL : find_source(array.node, &region);
    if (array.cell)
        region = view_of(array).region;
    Selection selection;
    if (!index_select(env, &region, index, &selection))
        return NO_VALUE;
    if (array.cell && !selection.region.distances && !selection.is_element)
        return view_of_region(env, array, &selection.region);
    const Value read =
        value_array(array.cell ? view_gather(env, array, &selection.region)
                               : graph_gather(env->graph, source, &selection.region));
    if (is_masked)
        mask_note(env->graph, read.node, array.node, index.node);
    if (!array.cell || selection.is_element || read.kind == VALUE_ABSENT)
        return cell_create(env, read, selection.is_element ? 0 : OP_CREATES);
    const Order order = order_selected(&selection);
    return order_create_cell(env, read, &order, OP_CREATES);
}

Node *index_take(Env *env, Node *a, Node *indices, int axis) {
    static const Value nothing[] = {{VALUE_NONE}, {VALUE_NONE}, {VALUE_NONE}};
    Value items[SHAPE_MAX_AXES];
    for (int i = 0; i < axis; i++)
        items[i] = value_collection(VALUE_SLICE, nothing, 3);
    items[axis] = cell_create(env, value_array(indices), OP_CREATES);
    const Value index = value_collection(VALUE_TUPLE, items, (size_t)axis + 1);
    return a && index.kind != VALUE_ABSENT ? index_read(env, value_array(a), index).node : NULL;
}

// Leaves out each choice of an element but the last, which a table of the highest choice finds.
static Node *drop_repeats(Env *env, const Selection *selection) {
    Graph *graph = env->graph;
    const Region slots = {*selection->keys->shape, {0}, selection->keys};
    const Shape table = {1, selection->key_count, {selection->key_count}};
    Node *choices = graph_index(graph, &slots.shape);
    Node *last = graph_update(graph, graph_blank(graph, DTYPE_INT64, &table), &slots, INTEGER(0),
                              COMBINE_REPLACE);
    last = graph_update(graph, last, &slots, choices, COMBINE_MAXIMUM);
    return WHERE(EQUAL(graph_gather(graph, last, &slots), choices), selection->region.distances,
                 INTEGER(NOWHERE));
}

// Values may have more axes than their place, if those lead and have extent 1.
static Node *drop_leading_axes(Graph *graph, Node *values, int axes) {
    AxisSet dropped = 0;
    for (int axis = 0; axis < values->shape->axes - axes && values->shape->extents[axis] == 1;
         axis++)
        dropped |= (AxisSet)1 << axis;
    const Shape shape = shape_reduce(values->shape, dropped, false);
    return graph_reshape(graph, values, &shape);
}

// A mask of the leading axes that gives all of its elements the same values is a choice between
// the old and the new, which needs no count. NULL for any other index.
static Node *choose_by_mask(Graph *graph, Node *a, Value index, Node *values) {
    if (index.kind != VALUE_ARRAY || index.node->dtype != DTYPE_BOOL ||
        index.node->shape->axes > a->shape->axes)
        return NULL;
    const AxisSet masked = shape_all_axes(index.node->shape);
    const Shape leading = shape_reduce(a->shape, ~masked, false),
                rest = shape_reduce(a->shape, masked, false);
    if (!shape_equal(&leading, index.node->shape) || values->shape->axes > rest.axes)
        return NULL;
    const Shape padded = shape_reduce(a->shape, ~masked, true);
    return WHERE(graph_reshape(graph, index.node, &padded), graph_broadcast(graph, values, &rest),
                 a);
}

bool index_write(Env *env, Value array, Value index, Value item, Combine combine) {
    Graph *graph = env->graph;
    if (!view_check_writable(env, array))
        return false;
    const Region whole = view_of(array).region;
    Node *values = value_to_operand(env, item, array.node->dtype);
    const bool replaces = values && combine == COMBINE_REPLACE;
    // Nor do values need one that come from the same places of other arrays.
    Node *mask = index.node;
    Node *expanded =
        replaces && mask_covers(array.node, index) ? mask_expand(graph, values, &mask) : NULL;
    if (!expanded && !mask_end_guessing(env))
        return false;
    Node *chosen = expanded   ? WHERE(mask, expanded, array.node)
                   : replaces ? choose_by_mask(graph, array.node, index, values)
                              : NULL;
    if (chosen)
        return view_write(env, array, &whole, chosen, combine);
    Selection selection;
    if (!values || !index_select(env, &whole, index, &selection))
        return false;
    Region *region = &selection.region;
    if (selection.is_element && values->shape->axes > 0)
        return FAIL(env->error, ERROR_VALUE, "one element cannot be set to an array of shape %s",
                    shape_text(values->shape).text);
    if (combine == COMBINE_ADD && !region->distances)
        region->distances = INTEGER(0);
    if (combine == COMBINE_REPLACE && selection.keys && values->shape->size > 1)
        region->distances = drop_repeats(env, &selection);
    return view_write(env, array, region, drop_leading_axes(graph, values, region->shape.axes),
                      combine);
}

// A costly mask is stored as it is counted, since two more passes may read it.
static bool count_true(Env *env, Node *truth, Node *ones, int64_t *count) {
    Graph *graph = env->graph;
    Node *sum = truth->shape->size == 1 ? graph_reshape(graph, ones, &shape_scalar)
                                        : graph_reduce(graph, REDUCER_sum, ones, 1);
    Output outputs[] = {{sum}, {truth, .on_device = true}};
    if (sum && mask_is_costly(truth) &&
        !(env->dry_run ? graph_simulate(graph, outputs, 2, BOUNDARY_HOST)
                       : graph_run_for(graph, outputs, 2, BOUNDARY_HOST)))
        return false;
    return argument_int64(env, value_array(sum), count);
}

static Node *find_nonzero(Env *env, Node *a) {
    Graph *graph = env->graph;
    if (!mask_end_guessing(env))
        return NULL;
    const Shape all = {1, a->shape->size, {a->shape->size}};
    Node *truth = graph_reshape(graph, CAST(a, DTYPE_BOOL), &all),
         *ones = CAST(truth, DTYPE_UINT64);
    int64_t count = 0;
    if (!ones || (all.size > 0 && !count_true(env, truth, ones, &count)))
        return NULL;
    const Shape found = {1, count, {count}};
    if (count == 0 || count == all.size)
        return graph_index(graph, &found);
    Node *ranks = graph_scan(graph, REDUCER_sum, ones, 0,
                             all.size <= UINT32_MAX ? DTYPE_UINT32 : DTYPE_INT64);
    const Region places = {all, {-1}, WHERE(truth, CAST(ranks, DTYPE_INT64), INTEGER(NOWHERE))};
    return graph_update(graph, graph_blank(graph, DTYPE_INT64, &found), &places,
                        graph_index(graph, &all), COMBINE_REPLACE);
}

// A dry run must see each guess of a count.
Node *index_nonzero(Env *env, Node *a) {
    Graph *graph = env->graph;
    if (!a)
        return NULL;
    if (a == graph->recent.mask && !env->dry_run)
        return graph->recent.places;
    graph->recent.places = find_nonzero(env, a);
    graph->recent.mask = graph->recent.places ? a : NULL;
    return graph->recent.places;
}

Node *index_along(Graph *graph, Node *positions, const Shape *shape, int axis) {
    const int64_t stride = layout_contiguous(shape).strides[axis];
    if (stride > 1)
        positions = BINARY(floor_divide, positions, INTEGER(stride));
    return axis == 0 ? positions : BINARY(fmod, positions, INTEGER(shape->extents[axis]));
}
