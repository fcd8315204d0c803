// What a program can see and change of the way in which an array lies in memory.
#include "graph/run/recording.h"
#include "primitives/elementwise/ufunc.h"
#include "runtime/cell.h"
#include "runtime/compose.h"
#include "runtime/index.h"
#include "runtime/view.h"

#include <inttypes.h>

static bool lies_within(Graph *graph, const Layout *layout, const Shape *shape, int64_t size) {
    Integer lowest = layout->offset, highest = layout->offset;
    for (int axis = 0; axis < shape->axes; axis++) {
        const Integer reach = (Integer)layout->strides[axis] * (shape->extents[axis] - 1);
        *(reach < 0 ? &lowest : &highest) += reach;
    }
    recording_note_margin(graph, lowest);
    recording_note_margin(graph, highest - size);
    return lowest >= 0 && highest < size;
}

// Whether each step passes over all of the shorter ones, so that no element appears twice. An
// element is `span` long.
static bool is_nested(Graph *graph, const Layout *layout, const Shape *shape, int64_t span) {
    int order[SHAPE_MAX_AXES];
    layout_sort_axes(layout, shape, order);
    for (int place = shape->axes - 1; place >= 0; place--) {
        const int64_t extent = shape->extents[order[place]], stride = layout->strides[order[place]];
        if (extent > 1)
            recording_note_margin(graph, MAX(stride, -stride) - span);
        if (extent > 1 && MAX(stride, -stride) < span)
            return false;
        span += MAX(stride, -stride) * (extent - 1);
    }
    return true;
}

static Value build_strided_view(Call *call) {
    enum { A, SHAPE, STRIDES, OFFSET };
    Env *env = call->env;
    Node *a = value_to_node(env, call->args[A], DTYPE_NONE);
    Shape shape;
    Integers strides;
    Layout layout = {0};
    if (!a || !value_to_shape(env, call->args[SHAPE], &shape) ||
        !value_to_integers(env, call->args[STRIDES], &strides) ||
        !argument_int64(env, call->args[OFFSET], &layout.offset))
        return NO_VALUE;
    if (strides.count != shape.axes)
        return FAIL_VALUE(env->error, ERROR_VALUE, "the shape %s needs %d strides, not %d",
                          shape_text(&shape).text, shape.axes, strides.count);
    if (shape.size == 0)
        return value_array(graph_reshape(call->graph, a, &shape));
    for (int axis = 0; axis < shape.axes; axis++)
        layout.strides[axis] = shape.extents[axis] > 1 ? strides.values[axis] : 0;
    if (!lies_within(call->graph, &layout, &shape, a->shape->size))
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "the view reaches beyond the %" PRId64 " elements of the array",
                          a->shape->size);
    call->flags |= is_nested(call->graph, &layout, &shape, 1) ? 0 : OP_READ_ONLY;
    return value_array(graph_view(call->graph, a, &shape, &layout));
}

// The first argument in a cell, which one of NumPy's scalars does not have.
static Value read_self(Call *call) {
    const Value self = call->args[0];
    return self.kind == VALUE_ARRAY && self.cell
               ? self
               : cell_create(call->env, value_array(compose_array(call->env, self)), OP_CREATES);
}

// `view` has its new dtype, and counts in bytes. It counts in elements again if it can.
static Value give_view(Call *call, Value self, View view) {
    const int64_t size = (int64_t)dtype_size(view.dtype);
    Layout *layout = &view.region.layout;
    view.is_unaligned = layout->offset % size != 0;
    for (int axis = 0; axis < view.region.shape.axes; axis++)
        view.is_unaligned |=
            view.region.shape.extents[axis] > 1 && layout->strides[axis] % size != 0;
    layout->offset /= view_unit_bytes(&view);
    for (int axis = 0; axis < view.region.shape.axes; axis++)
        layout->strides[axis] /= view_unit_bytes(&view);
    const Value result = view_create(call->env, self, &view);
    return call->args[0].cell || view.region.shape.axes > 0 ? compose_pass_on(call, result)
                                                            : result;
}

static View count_in_bytes(Value array) {
    View view = view_of(array);
    view.region.layout.offset *= view_unit_bytes(&view);
    for (int axis = 0; axis < view.region.shape.axes; axis++)
        view.region.layout.strides[axis] *= view_unit_bytes(&view);
    return view;
}

static bool check_byte_order(Env *env, DType dtype) {
    return !(env->big_endian >> dtype & 1) ||
           FAIL(env->error, ERROR_VALUE,
                "the program has spelled %s as big-endian, but arrays are kept little-endian, so "
                "these bytes could differ from NumPy's; use '<%s' and byteswap()",
                dtype_name(dtype), dtype_code(dtype));
}

static bool resize_last_axis(Env *env, Region *region, DType old, DType dtype) {
    const int64_t from = (int64_t)dtype_size(old), to = (int64_t)dtype_size(dtype);
    Shape *shape = &region->shape;
    const int last = MAX(shape->axes - 1, 0);
    if (shape->axes == 0 || shape->extents[last] * from % to != 0)
        return FAIL(env->error, ERROR_VALUE,
                    "the last axis of a %s array of shape %s does not divide into %s",
                    dtype_name(old), shape_text(shape).text, dtype_name(dtype));
    if (shape->size > 0 && shape->extents[last] > 1 && region->layout.strides[last] != from)
        return FAIL(env->error, ERROR_VALUE,
                    "to view a dtype of another size, the last axis must be contiguous; use "
                    "ascontiguousarray first");
    shape->extents[last] = shape->extents[last] * from / to;
    region->layout.strides[last] = to;
    return shape_make(shape, shape->axes, shape->extents, env->error);
}

static Value build_view(Call *call) {
    Env *env = call->env;
    const Value self = read_self(call), asked = call->args[1];
    if (self.kind == VALUE_ABSENT)
        return self;
    View view = count_in_bytes(self);
    const DType old = view.dtype;
    if (!value_is_given(asked))
        return give_view(call, self, view);
    if (!check_byte_order(env, old) || !argument_dtype(env, asked, &view.dtype) ||
        (asked.kind == VALUE_DTYPE && !check_byte_order(env, view.dtype)) ||
        (dtype_size(old) != dtype_size(view.dtype) &&
         !resize_last_axis(env, &view.region, old, view.dtype)))
        return NO_VALUE;
    view.is_swapped = asked.kind == VALUE_STRING && span_starts_with(asked.string, ">") &&
                      dtype_size(view.dtype) > 1;
    return give_view(call, self, view);
}

// `code` tells that it is the imaginary part.
static Value build_part(Call *call) {
    const Value self = call->args[0];
    if (self.kind != VALUE_ARRAY || !self.cell || !dtype_is_complex(self.node->dtype)) {
        const bool is_real = self.kind == VALUE_ARRAY && self.cell;
        call->flags |= !call->op->code ? OP_SAME_OBJECT : is_real ? OP_READ_ONLY | OP_CREATES : 0;
        return ufunc_unary(call);
    }
    View view = count_in_bytes(self);
    view.dtype = dtype_part(view.dtype);
    view.region.layout.offset += call->op->code ? (int64_t)dtype_size(view.dtype) : 0;
    return give_view(call, self, view);
}

static Node *real(Graph *graph, Node *a, Node *b) {
    (void)b;
    return real_part(graph, a);
}

static Node *imag(Graph *graph, Node *a, Node *b) {
    (void)b;
    return imaginary_part(graph, a);
}

// The same for a view that may lie anywhere. It is read-only if its elements may meet.
static Value give_checked_view(Call *call, Value self, View *view) {
    Region *region = &view->region;
    for (int axis = 0; axis < region->shape.axes; axis++)
        if (region->shape.extents[axis] <= 1 || region->shape.size == 0)
            region->layout.strides[axis] = 0;
    const int64_t size = (int64_t)dtype_size(view->dtype),
                  bytes = (int64_t)node_bytes(self.cell->node);
    if (region->shape.size > 0 &&
        !lies_within(call->graph, &region->layout, &region->shape, bytes - size + 1))
        return FAIL_VALUE(call->env->error, ERROR_VALUE,
                          "the view reaches beyond the %" PRId64 " bytes of the array's memory",
                          bytes);
    view->is_read_only |=
        region->shape.size > 0 && !is_nested(call->graph, &region->layout, &region->shape, size);
    return give_view(call, self, *view);
}

static Value build_as_strided(Call *call) {
    enum { X, SHAPE, STRIDES, WRITEABLE };
    Env *env = call->env;
    const Value self = read_self(call);
    if (self.kind == VALUE_ABSENT)
        return self;
    View view = count_in_bytes(self);
    Region *region = &view.region;
    Integers strides = {region->shape.axes};
    bool is_writable = true;
    memcpy(strides.values, region->layout.strides, sizeof region->layout.strides);
    if ((value_is_given(call->args[SHAPE]) &&
         !value_to_shape(env, call->args[SHAPE], &region->shape)) ||
        (value_is_given(call->args[STRIDES]) &&
         !value_to_integers(env, call->args[STRIDES], &strides)) ||
        !argument_flag(env, call->args[WRITEABLE], &is_writable))
        return NO_VALUE;
    if (strides.count != region->shape.axes)
        return FAIL_VALUE(env->error, ERROR_VALUE, "the shape %s needs %d strides, not %d",
                          shape_text(&region->shape).text, region->shape.axes, strides.count);
    memcpy(region->layout.strides, strides.values, sizeof region->layout.strides);
    view.is_read_only |= !is_writable;
    return give_checked_view(call, self, &view);
}

// What must stay as it is while a recorded loop moves a view.
static void note_steps(Graph *graph, const View *view, const int64_t *extents, size_t axes) {
    recording_note_fixed(graph, view->region.layout.offset % (int64_t)dtype_size(view->dtype));
    for (size_t axis = 0; axis < axes; axis++) {
        recording_note_margin(graph, (Integer)extents[axis] - 1);
        recording_note_count(graph, extents[axis]);
        recording_note_fixed(graph, view->region.layout.strides[axis]);
        recording_note_fixed(graph, extents[axis] > 1);
    }
}

static Value build_strided(Call *call) {
    enum { SELF, OFFSET, STEPS, DTYPE };
    Env *env = call->env;
    Value self = call->args[SELF];
    const Value steps = call->args[STEPS];
    const View *own = self.kind != VALUE_ARRAY || !self.cell ? NULL
                      : self.view                            ? self.view
                                                             : self.cell->own;
    if (self.kind != VALUE_ARRAY || !self.cell || own)
        self = cell_create(env, value_array(compose_array(env, self)), OP_CREATES | OP_READ_ONLY);
    if (steps.count % 2 != 0)
        return FAIL_VALUE(env->error, ERROR_TYPE, "each extent needs its stride");
    if (self.kind == VALUE_ABSENT || !shape_check_axes(steps.count / 2, env->error))
        return NO_VALUE;
    View view = {.dtype = self.node->dtype, .is_read_only = self.cell->own != NULL};
    int64_t extents[SHAPE_MAX_AXES];
    bool ok =
        argument_int64(env, call->args[OFFSET], &view.region.layout.offset) &&
        (!value_is_given(call->args[DTYPE]) || argument_dtype(env, call->args[DTYPE], &view.dtype));
    for (size_t axis = 0; ok && axis < steps.count / 2; axis++)
        ok = argument_int64(env, steps.items[2 * axis], &extents[axis]) &&
             argument_int64(env, steps.items[2 * axis + 1], &view.region.layout.strides[axis]);
    if (ok && env->graph->recording)
        note_steps(env->graph, &view, extents, steps.count / 2);
    return ok && shape_make(&view.region.shape, (int)steps.count / 2, extents, env->error)
               ? give_checked_view(call, self, &view)
               : NO_VALUE;
}

static Value build_strides(Call *call) {
    const Value self = read_self(call);
    if (self.kind == VALUE_ABSENT)
        return self;
    const View view = count_in_bytes(self);
    Shape steps = {view.region.shape.axes};
    for (int axis = 0; axis < steps.axes && view.region.shape.size > 0; axis++)
        steps.extents[axis] = view.region.layout.strides[axis];
    return value_shape(call->env->context, &steps);
}

static Value build_base(Call *call) {
    const Value self = call->args[0];
    return self.kind == VALUE_ARRAY && self.view
               ? compose_pass_on(call,
                                 cell_read(call->env, (Value){VALUE_ARRAY, .cell = self.cell}))
               : value_none();
}

static Value build_set_shape(Call *call) {
    Env *env = call->env;
    const Value self = call->args[0], reshaped = NP("reshape", self, call->args[1]);
    if (reshaped.kind == VALUE_ABSENT)
        return reshaped;
    if (!self.cell || (reshaped.cell != self.cell && reshaped.node->shape->size > 0))
        return FAIL_VALUE(env->error, ERROR_ATTRIBUTE,
                          "the array cannot take this shape without a copy; use reshape");
    View *view = view_edit(env, self);
    if (view)
        view->region = view_of(reshaped).region;
    return value_none_if(view);
}

static Value build_flags(Call *call) {
    const Value self = read_self(call);
    Value *items = self.cell ? context_reserve(call->env->context, 4, sizeof *items) : NULL;
    if (!items)
        return NO_VALUE;
    const View view = view_of(self);
    items[0] = value_bool(view_is_contiguous(&view, false));
    items[1] = value_bool(view_is_contiguous(&view, true));
    items[2] = value_bool(!view.is_read_only && call->args[0].cell);
    items[3] = value_bool(!view.is_unaligned);
    return value_collection(VALUE_TUPLE, items, 4);
}

static Value build_set_writable(Call *call) {
    Env *env = call->env;
    const Value self = read_self(call);
    bool is_writable = true;
    View *view =
        self.cell && argument_flag(env, call->args[1], &is_writable) ? view_edit(env, self) : NULL;
    if (!view)
        return NO_VALUE;
    const View *own = self.cell->own;
    if (is_writable && self.view && own && own->is_read_only)
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "a view of a read-only array cannot be made writable");
    const int64_t step = (int64_t)dtype_size(view->dtype) / view_unit_bytes(view);
    if (is_writable && !is_nested(call->graph, &view->region.layout, &view->region.shape, step))
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "a view that repeats elements cannot be made writable; take a .copy()");
    view->is_read_only = !is_writable;
    return value_none();
}

static Value build_byteswap(Call *call) {
    Env *env = call->env;
    const Value self = call->args[0];
    const Value swapped = value_array(view_swap_bytes(call->graph, compose_array(env, self)));
    bool in_place = false;
    if (!swapped.node || !argument_flag(env, call->args[1], &in_place))
        return NO_VALUE;
    call->flags |= self.cell ? OP_CREATES : 0;
    if (!in_place)
        return swapped;
    return index_write(env, self, (Value){VALUE_ELLIPSIS}, swapped, COMBINE_REPLACE)
               ? compose_pass_on(call, cell_read(env, self))
               : NO_VALUE;
}

const Op ops_memory[] = {
    {"ndarray.byteswap", "self, inplace=False", RULE_SAME,
     "The values whose bytes are those of the elements, reversed.", build_byteswap, 0,
     OP_KEEPS_ORDER},
    {"ndarray.view", "self, dtype=None", RULE_OTHER, "The same bytes read as another dtype.",
     build_view, 0, OP_VIEW},
    {"real ndarray.real", "val", RULE_ELEMENTWISE, "The real part.", build_part, false,
     OP_ATTRIBUTE | OP_VIEW, real},
    {"imag ndarray.imag", "val", RULE_ELEMENTWISE, "The imaginary part.", build_part, true,
     OP_ATTRIBUTE | OP_VIEW, imag},
    {"ndarray.strides", "self", RULE_OTHER, "The bytes between neighbours along each axis.",
     build_strides, 0, OP_ATTRIBUTE},
    {"ndarray.base", "self", RULE_OTHER, "The array whose memory a view shares, or else None.",
     build_base, 0, OP_ATTRIBUTE | OP_PYTHON},
    {"lib.stride_tricks.as_strided", "x, shape=None, strides=None, *, writeable=True", RULE_SAME,
     "A view by steps in bytes, within the array's memory; read-only if they may meet.",
     build_as_strided},
    {"strided_view", "a, shape, strides, offset=0", RULE_SAME,
     "A view by steps through a's elements in row-major order; read-only if they may meet.",
     build_strided_view, 0, OP_VIEW | OP_CREATES},
    {"ndarray.strided", "self, offset, *extents_and_strides, dtype=None", RULE_OTHER,
     "A view by steps in bytes through the elements in row-major order; read-only if they may "
     "meet, or unless self is a whole row-major array.",
     build_strided, 0, OP_VIEW | OP_TAKES_INDICES},
    {"ndarray.__set_shape", "self, shape", RULE_OTHER, "", build_set_shape, 0, OP_HIDDEN},
    {"core.flags", "array", RULE_OTHER, "", build_flags, 0, OP_HIDDEN},
    {"core.set_writable", "array, is_writable", RULE_OTHER, "", build_set_writable, 0, OP_HIDDEN},
    {NULL},
};
