// For clients that keep NumPy's objects on their side and write programs: an account
// of what a call gave and what it wrote, which a dry run can deliver too.
#include "base/text.h"
#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/order.h"
#include "runtime/python/python.h"
#include "runtime/table.h"
#include "runtime/view.h"

#include <inttypes.h>

enum {
    MAX_ENTRIES = 1 << 20,
    MOST_SEARCHED = 64, // of the latest new arrays, for the one that a view belongs to
};

typedef struct {
    Env *env;
    Value arrays;
    Text key;     // of the entry that is being written
    Value *items; // of the dict
    size_t count;
    bool tells_layouts;
    Pointers made; // for each new array, the cell that it owns, or NULL
} Outline;

static void begin_entry(Outline *outline, const char *kind) {
    outline->key.length = 0;
    text_format(&outline->key, "[%zu, \"%s\"", outline->count / 2, kind);
}

static void add_integers(Outline *outline, const int64_t *values, int count) {
    text_add(&outline->key, ", [");
    for (int i = 0; i < count; i++)
        text_format(&outline->key, "%s%" PRId64, i ? ", " : "", values[i]);
    text_add(&outline->key, "]");
}

// `value` is absent where the key says all.
static bool end_entry(Outline *outline, Value value) {
    Context *context = outline->env->context;
    text_add(&outline->key, "]");
    if (outline->key.failed)
        return FAIL_HOST_MEMORY(&context->error);
    if (outline->count / 2 == MAX_ENTRIES)
        return FAIL(&context->error, ERROR_TOO_LARGE, "the value holds too many items");
    const Value pair[] = {value_string(context_copy(context, text_span(&outline->key))),
                          value.kind == VALUE_ABSENT ? (Value){VALUE_TUPLE} : value};
    for (size_t i = 0; i < COUNT_OF(pair); i++) {
        if (!(outline->items = context_grow(context, outline->items, outline->count, sizeof *pair)))
            return false;
        outline->items[outline->count++] = pair[i];
    }
    return !context_failed(context);
}

// A view in bytes, which may have another dtype.
static void add_layout(Outline *outline, const View *view) {
    Layout bytes = view->region.layout;
    const int axes = view->region.shape.axes;
    for (int axis = 0; axis < axes; axis++)
        bytes.strides[axis] *= view_unit_bytes(view);
    add_integers(outline, bytes.strides, axes);
    text_format(&outline->key, ", %" PRId64 ", \"%s\"", bytes.offset * view_unit_bytes(view),
                dtype_name(view->dtype));
}

// Adds the order of the axes in memory, and gives the array with its axes in that order.
static Value add_order(Outline *outline, Value array) {
    const int count = array.node->shape->axes;
    const Order order = order_of_copy(array, count, 'K');
    int64_t axes[SHAPE_MAX_AXES];
    for (int place = 0; place < count; place++)
        axes[place] = order.axes[place];
    add_integers(outline, axes, count);
    return value_array(graph_transpose(outline->env->graph, array.node, order.axes));
}

static bool add_view(Outline *outline, const View *view, size_t source) {
    const Region *region = &view->region;
    begin_entry(outline, "view");
    text_format(&outline->key, ", %s, %zu", view->is_read_only ? "false" : "true", source);
    add_integers(outline, region->shape.extents, region->shape.axes);
    if (outline->tells_layouts) {
        add_layout(outline, view);
    } else {
        add_integers(outline, region->layout.strides, region->shape.axes);
        text_format(&outline->key, ", %" PRId64, region->layout.offset);
    }
    return end_entry(outline, NO_VALUE);
}

static bool add_new(Outline *outline, Value array) {
    begin_entry(outline, "array");
    text_add(&outline->key, array.cell && view_of(array).is_read_only ? ", false" : ", true");
    return context_push(outline->env->context, &outline->made, array.view ? NULL : array.cell) &&
           end_entry(outline, outline->tells_layouts ? add_order(outline, array) : array);
}

// Whether its elements fill a stretch of memory, in some order of its axes.
static bool is_compact(Value array) {
    const View view = view_of(array);
    const Order order = order_of_copy(array, view.region.shape.axes, 'K');
    View sorted = view;
    for (int place = 0; place < view.region.shape.axes; place++) {
        sorted.region.shape.extents[place] = view.region.shape.extents[order.axes[place]];
        sorted.region.layout.strides[place] = view.region.layout.strides[order.axes[place]];
    }
    return view_is_contiguous(&sorted, false);
}

static bool add_array(Outline *outline, Value array) {
    const View view = array.cell ? view_of(array) : (View){0};
    if (!array.cell || view.is_swapped)
        return add_new(outline, array);
    const size_t count = outline->arrays.count, made = outline->made.count;
    for (size_t i = 0; i < count; i++) {
        const Value source = outline->arrays.items[i];
        if (source.cell == array.cell &&
            (outline->tells_layouts || (source.node->dtype == view.dtype && !view.is_unaligned)))
            return add_view(outline, &view, i);
    }
    for (size_t i = made - MIN(made, MOST_SEARCHED); outline->tells_layouts && i < made; i++)
        if (outline->made.items[i] == array.cell)
            return add_view(outline, &view, count + i);
    if (!outline->tells_layouts || !array.view || is_compact(array))
        return add_new(outline, array);
    const Value owner = cell_read(outline->env, (Value){VALUE_ARRAY, .cell = array.cell});
    begin_entry(outline, "base");
    return owner.kind == VALUE_ARRAY && end_entry(outline, NO_VALUE) && add_new(outline, owner) &&
           add_view(outline, &view, count + made);
}

static void add_string(Outline *outline, Span string) {
    text_add(&outline->key, ", \"");
    for (const char *c = string.data; c < string.data + string.length; c++)
        if ((unsigned char)*c < ' ' || *c == '"' || *c == '\\')
            text_format(&outline->key, "\\u%04x", (unsigned)*c);
        else
            text_append(&outline->key, c, 1);
    text_add(&outline->key, "\"");
}

static bool refuse(Env *env, Value value) {
    return FAIL(env->error, ERROR_TYPE, "this %s has no outline", value_type_name(value));
}

// The row that gives this class, or NULL.
static const Op *find_class_row(Env *env, Value class) {
    const Span name = class.record->slots[CLASS_NAME].string;
    const Op *op;
    for (size_t i = 0; (op = op_at(env->table, i)); i++) {
        const Span full = op_name(op);
        if (!(op->flags & OP_CLASS) ||
            !span_equal(span_after(full, full.length - MIN(name.length, full.length)), name))
            continue;
        const Value loaded = env->interpreter->load(env, op);
        if (loaded.kind == VALUE_CLASS && loaded.record == class.record)
            return op;
    }
    return NULL;
}

static bool add_value(Outline *outline, Value value, int depth);

// A class of the table, or an object of one with its attributes.
static bool add_member_of_table(Outline *outline, Value value, int depth) {
    Env *env = outline->env;
    const bool is_object = value.kind == VALUE_OBJECT;
    const Op *row = find_class_row(env, is_object ? value.record->slots[OBJECT_CLASS] : value);
    if (!row) {
        const Value array = cell_read_within(env, value, 0);
        return array.kind == VALUE_ARRAY ? add_array(outline, array) : refuse(env, value);
    }
    begin_entry(outline, is_object ? "object" : "class");
    add_string(outline, op_name(row));
    if (!end_entry(outline, NO_VALUE) || !is_object)
        return !error_failed(env->error);
    const Value attributes = cell_read_keeping_objects(env, value.record->slots[OBJECT_ATTRIBUTES]);
    return !error_failed(env->error) && add_value(outline, attributes, depth + 1);
}

static bool add_value(Outline *outline, Value value, int depth) {
    if (value.guessed) {
        begin_entry(outline, "unknown");
        return end_entry(outline, NO_VALUE);
    }
    if (value.kind == VALUE_ARRAY)
        return add_array(outline, value);
    if (value.kind == VALUE_SET)
        value = mapping_without_holes(outline->env, value);
    if ((value_is_sequence(value) || value.kind == VALUE_DICT || value.kind == VALUE_SET ||
         value.kind == VALUE_SLICE) &&
        depth < SHAPE_MAX_AXES) {
        begin_entry(outline, value.kind == VALUE_TUPLE ? "tuple" : value_type_name(value));
        text_format(&outline->key, ", %zu, \"%s\"", value.count, value.fields ? value.fields : "");
        bool ok = end_entry(outline, NO_VALUE);
        for (size_t i = 0; ok && i < value.count; i++)
            ok = add_value(outline, value.items[i], depth + 1);
        return ok;
    }
    if ((value.kind == VALUE_OBJECT || value.kind == VALUE_CLASS) && depth < SHAPE_MAX_AXES)
        return add_member_of_table(outline, value, depth);
    if (value.kind == VALUE_FLOAT || value.kind == VALUE_COMPLEX) {
        begin_entry(outline, "number");
        if (outline->tells_layouts)
            text_format(&outline->key, ", \"%a\"", value.number.re);
        if (outline->tells_layouts && value.kind == VALUE_COMPLEX)
            text_format(&outline->key, ", \"%a\"", value.number.im);
        return end_entry(outline, value);
    }
    begin_entry(outline, value.kind == VALUE_DTYPE ? "dtype" : "constant");
    if (value.kind == VALUE_DTYPE)
        text_format(&outline->key, ", \"%s\"", dtype_name(value.dtype));
    else if (value.kind == VALUE_INTEGER)
        text_format(&outline->key, ", %s", integer_text(value.integer).text);
    else if (value.kind == VALUE_BOOL)
        text_add(&outline->key, value.integer ? ", true" : ", false");
    else if (value.kind == VALUE_STRING)
        add_string(outline, value.string);
    else if (value.kind == VALUE_NONE)
        text_add(&outline->key, ", null");
    else
        return refuse(outline->env, value);
    return end_entry(outline, NO_VALUE);
}

static bool are_arrays(Value list) {
    bool all = list.kind == VALUE_ABSENT || value_is_sequence(list);
    for (size_t i = 0; all && i < list.count; i++)
        all = list.items[i].kind == VALUE_ARRAY;
    return all;
}

static Value build_outline(Call *call) {
    Env *env = call->env;
    const Value value = cell_read_keeping_objects(env, call->args[0]),
                arrays = cell_read_within(env, call->args[1], 1),
                originals = cell_read_within(env, call->args[2], 1);
    if (error_failed(env->error))
        return NO_VALUE;
    if (!are_arrays(arrays) || !are_arrays(originals) || originals.count > arrays.count)
        return FAIL_VALUE(env->error, ERROR_TYPE,
                          "arrays must be a tuple of arrays, and originals one of earlier copies "
                          "of them");
    Outline outline = {env, arrays};
    bool ok =
        argument_flag(env, call->args[3], &outline.tells_layouts) && add_value(&outline, value, 0);
    bool has_work = outline.made.count > 0;
    for (size_t i = 0; ok && i < originals.count; i++) {
        if (arrays.items[i].node == originals.items[i].node ||
            arrays.items[i].node->shape->size == 0)
            continue;
        has_work = true;
        begin_entry(&outline, "written");
        text_format(&outline.key, ", %zu", i);
        ok = end_entry(&outline, arrays.items[i]);
    }
    // No later use of an array would carry out the checks.
    if (ok && env->dry_run && !has_work && env->graph->checks.made > 0) {
        begin_entry(&outline, "unknown");
        ok = end_entry(&outline, NO_VALUE);
    }
    text_free(&outline.key);
    return ok ? value_collection(VALUE_DICT, outline.items, outline.count) : NO_VALUE;
}

static Value build_bare_object(Call *call) {
    const Value class = call->args[0];
    if (class.kind != VALUE_CLASS || class.record->form != ERROR_NONE)
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "a class that is no exception is needed");
    return object_create(call->env, class);
}

const Op ops_outline[] = {
    {"core.bare_object", "cls, /", RULE_OTHER, "", build_bare_object, 0, OP_PYTHON | OP_HIDDEN},
    {"outline", "value, arrays=(), originals=(), *, layouts=False", RULE_OTHER,
     "A dict whose keys tell, in JSON, the value's parts, which of them are views of the arrays, "
     "and which arrays differ from their originals. With layouts, also how each array lies in "
     "memory.",
     build_outline, 0, OP_PYTHON},
    {NULL},
};
