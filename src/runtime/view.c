#include "runtime/view.h"

#include "graph/run/recording.h"
#include "runtime/along.h"
#include "runtime/formula.h"

View view_of(Value array) {
    const Cell *cell = array.cell;
    const View *view = array.view ? array.view : cell->own;
    return view ? *view
                : (View){{*cell->node->shape, layout_contiguous(cell->node->shape), NULL},
                         cell->node->dtype};
}

static View *keep(Env *env, const View *view) {
    View *kept = context_reserve(env->context, 1, sizeof *kept);
    if (kept)
        *kept = *view;
    return kept;
}

View *view_edit(Env *env, Value array) {
    if (array.view || array.cell->own)
        return array.view ? array.view : array.cell->own;
    const View whole = view_of(array);
    return array.cell->own = keep(env, &whole);
}

Value view_create(Env *env, Value array, const View *view) {
    return (array.view = keep(env, view)) ? view_read(env, array) : NO_VALUE;
}

Value view_of_region(Env *env, Value array, const Region *region) {
    const View *source = array.view ? array.view : array.cell->own;
    View view = source ? *source : (View){.dtype = array.cell->node->dtype};
    view.region = *region;
    return view_create(env, array, &view);
}

bool view_is_contiguous(const View *view, bool reversed) {
    const Shape *shape = &view->region.shape;
    int64_t step = (int64_t)dtype_size(view->dtype) / view_unit_bytes(view);
    for (int place = 0; shape->size > 0 && place < shape->axes; place++) {
        const int axis = reversed ? place : shape->axes - 1 - place;
        if (shape->extents[axis] > 1 && view->region.layout.strides[axis] != step)
            return false;
        step *= shape->extents[axis];
    }
    return true;
}

Node *view_swap_bytes(Graph *graph, Node *a) {
    const int64_t size = a ? (int64_t)dtype_size(dtype_part(a->dtype)) : 1;
    if (size == 1)
        return a;
    Shape bytes;
    if (!shape_make(&bytes, 2, (int64_t[]){(int64_t)node_bytes(a) / size, size},
                    &graph->context->error))
        return NULL;
    return graph_bits(graph, along_reverse(graph, graph_bits(graph, a, DTYPE_UINT8, &bytes), 1),
                      a->dtype, a->shape);
}

// The view that the array has, if it does more than choose elements of the cell's node.
static const View *find_reinterpreting(Value array) {
    const View *view = array.view ? array.view : array.cell->own;
    return view && (view->dtype != array.cell->node->dtype || view->is_unaligned ||
                    view->is_swapped)
               ? view
               : NULL;
}

// Whether the region is the real or the imaginary parts of the node's elements in `wholes`. These
// are reached by arithmetic, which fuses where a change of dtype cannot.
static bool find_wholes(const Node *node, const View *view, const Region *region, Region *wholes) {
    *wholes = *region;
    bool are_parts = dtype_is_complex(node->dtype) && view->dtype == dtype_part(node->dtype) &&
                     !view->is_unaligned && !view->is_swapped && !region->distances;
    wholes->layout.offset /= 2;
    for (int axis = 0; axis < region->shape.axes; axis++) {
        are_parts &= region->shape.extents[axis] == 1 || region->layout.strides[axis] % 2 == 0;
        wholes->layout.strides[axis] /= 2;
    }
    return are_parts;
}

// The cell's memory in the view's units. Bools go as bytes, so that those beside them stay as they
// are.
static Node *read_units(Graph *graph, Node *memory, const View *view) {
    const DType unit = view->is_unaligned || view->dtype == DTYPE_BOOL ? DTYPE_UINT8 : view->dtype;
    const int64_t count = (int64_t)(node_bytes(memory) / dtype_size(unit));
    return graph_bits(graph, memory, unit, &(Shape){1, count, {count}});
}

// An unaligned region gets a last axis for the bytes of each element.
static bool spell_out(Env *env, const View *view, const Region *region, Region *units) {
    *units = *region;
    const int axes = region->shape.axes;
    if (!view->is_unaligned || !shape_check_axes((size_t)axes + 1, env->error))
        return !view->is_unaligned;
    if (region->distances) {
        Shape padded = *region->distances->shape;
        padded.extents[padded.axes++] = 1;
        units->distances = graph_reshape(env->graph, region->distances, &padded);
    }
    units->layout.strides[axes] = 1;
    units->shape.extents[units->shape.axes++] = (int64_t)dtype_size(view->dtype);
    units->shape.size *= (int64_t)dtype_size(view->dtype);
    return !error_failed(env->error);
}

Node *view_gather(Env *env, Value array, const Region *region) {
    Graph *graph = env->graph;
    Node *memory = array.cell->node;
    const View *view = find_reinterpreting(array);
    Region other;
    if (!view)
        return graph_gather(graph, memory, region);
    if (find_wholes(memory, view, region, &other)) {
        Node *wholes = graph_gather(graph, memory, &other);
        return region->layout.offset % 2 ? UNARY(imag, wholes) : UNARY(real, wholes);
    }
    Node *units = spell_out(env, view, region, &other)
                      ? graph_gather(graph, read_units(graph, memory, view), &other)
                      : NULL;
    Node *elements = graph_bits(graph, units, view->dtype, &region->shape);
    return view->is_swapped ? view_swap_bytes(graph, elements) : elements;
}

// With up to two axes, no size has more than two factors that change.
void view_note_extents(Env *env, Value array, bool may_change) {
    if (env->graph->recording && (!may_change || view_shape(array)->axes > 2))
        recording_note_shape(env->graph, view_shape(array));
}

bool view_check_writable(Env *env, Value array) {
    if (array.kind != VALUE_ARRAY || !array.cell)
        return FAIL(env->error, ERROR_TYPE, "a '%s' cannot be written into",
                    array.kind == VALUE_ARRAY ? dtype_name(array.node->dtype)
                                              : value_type_name(array));
    const View *view = array.view ? array.view : array.cell->own;
    return !view || !view->is_read_only ||
           FAIL(env->error, ERROR_VALUE, "the array is read-only; write into its .copy()");
}

// The cell keeps the dtype through which it was last written, so that a loop of such writes is in
// place.
static Node *write_reinterpreted(Env *env, Value array, const View *view, const Region *region,
                                 Node *values, Combine combine) {
    Graph *graph = env->graph;
    Node *memory = array.cell->node;
    Region other;
    if (find_wholes(memory, view, region, &other) && combine == COMBINE_REPLACE) {
        Node *old = graph_gather(graph, memory, &other);
        values = graph_broadcast(graph, values, &region->shape);
        values = region->layout.offset % 2 ? BINARY(join, UNARY(real, old), values)
                                           : BINARY(join, values, UNARY(imag, old));
        return graph_update(graph, memory, &other, values, combine);
    }
    Node *units = read_units(graph, memory, view);
    if (!units || !spell_out(env, view, region, &other) ||
        !view_edit(env, (Value){VALUE_ARRAY, .cell = array.cell}))
        return NULL;
    values = graph_broadcast(graph, values, &region->shape);
    values = view->is_swapped ? view_swap_bytes(graph, values) : values;
    Node *written = graph_update(graph, units, &other,
                                 graph_bits(graph, values, units->dtype, &other.shape), combine);
    const int64_t kept = (int64_t)node_bytes(units), all = (int64_t)node_bytes(memory);
    if (kept == all || !written)
        return written;
    // The last bytes make no whole element of this dtype.
    const Region front = {{1, kept, {kept}}, {0, {1}}, NULL};
    return graph_update(graph, graph_bits(graph, memory, DTYPE_UINT8, &(Shape){1, all, {all}}),
                        &front, graph_bits(graph, written, DTYPE_UINT8, &front.shape),
                        COMBINE_REPLACE);
}

bool view_write(Env *env, Value array, const Region *region, Node *values, Combine combine) {
    Cell *cell = array.cell;
    const View *view = find_reinterpreting(array);
    values = graph_cast(env->graph, values, view ? view->dtype : cell->node->dtype);
    Node *node = view ? write_reinterpreted(env, array, view, region, values, combine)
                      : graph_update(env->graph, cell->node, region, values, combine);
    if (!node)
        return false;
    cell->node = node;
    env->updated |= node->kind == NODE_UPDATE;
    return true;
}

bool view_write_all(Env *env, Value array, Node *values) {
    const View view = view_of(array);
    return view_write(env, array, &view.region, values, COMBINE_REPLACE);
}
