// Subscripts, of operator.h: NumPy's for arrays, and Python's for the other values.
#include "runtime/cell.h"
#include "runtime/index.h"
#include "runtime/operator.h"
#include "runtime/python/python.h"
#include "runtime/table.h"
#include "runtime/view.h"

static size_t count_of(Value sequence) {
    return sequence.kind == VALUE_STRING  ? string_length(sequence)
           : sequence.kind == VALUE_RANGE ? (size_t)MIN(range_count(sequence), INT64_MAX)
                                          : sequence.count;
}

// The items of a string, range, tuple or list that a slice or an integer selects.
static bool select_items(Env *env, Value sequence, Value index, Range *range) {
    *range = (Range){0, 1, 1};
    return index.kind == VALUE_SLICE
               ? index_slice(env, index, (int64_t)count_of(sequence), range)
               : index_position(env, index, (int64_t)count_of(sequence), -1, &range->start);
}

static Value slice_range(Env *env, Value whole, Value slice) {
    const Integer first = whole.items[0].integer, step = whole.items[2].integer;
    SliceBounds part;
    if (!index_resolve_slice(env, slice, range_count(whole), &part))
        return NO_VALUE;
    const Value bounds[] = {value_integer(first + part.start * step),
                            value_integer(first + part.stop * step),
                            value_integer(part.step * step)};
    return op_call_named(env, "builtins.range", bounds, COUNT_OF(bounds));
}

static Value index_sequence(Env *env, Value sequence, Value index) {
    Range range;
    if (sequence.kind == VALUE_RANGE && index.kind == VALUE_SLICE)
        return slice_range(env, sequence, index);
    if (!select_items(env, sequence, index, &range))
        return NO_VALUE;
    if (sequence.kind == VALUE_STRING)
        return string_slice(env, sequence, range.start, range.step, range.count);
    if (sequence.kind == VALUE_RANGE)
        return value_integer(sequence.items[0].integer + range.start * sequence.items[2].integer);
    if (index.kind != VALUE_SLICE)
        return sequence.items[range.start];
    Value *items = context_reserve(env->context, (size_t)range.count, sizeof *items);
    for (int64_t i = 0; items && i < range.count; i++)
        items[i] = sequence.items[range.start + i * range.step];
    Value part = value_collection(sequence.kind, items, (size_t)range.count);
    part.is_shape = sequence.is_shape;
    return part;
}

static Value read_container(Env *env, Value value) {
    return value_is_flat(value) ? cell_read_flat(env, value) : cell_read(env, value);
}

static Value call_method(Env *env, Value object, const char *name, const Value *values,
                         size_t count) {
    const Value method = object.kind == VALUE_CLASS ? object_attribute(env, object, span_of(name))
                                                    : object_find_special(env, object, name);
    return method.kind == VALUE_ABSENT ? FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' has no %s",
                                                    value_type_name(object), name)
                                       : python_call(env, method, values, count);
}

Value operator_subscript(Env *env, Value value, Value index) {
    if (value.kind == VALUE_OBJECT || value.kind == VALUE_CLASS)
        return call_method(
            env, value, value.kind == VALUE_CLASS ? "__class_getitem__" : "__getitem__", &index, 1);
    if (value.kind == VALUE_DICT) {
        const Value *entry = mapping_find(env, value, index);
        env->guessed |= cell_read(env, value).guessed;
        return entry                      ? entry[1]
               : error_failed(env->error) ? NO_VALUE
                                          : mapping_refuse_key(env, index);
    }
    // The index comes first, since reading it may run a generator that changes the value.
    index = cell_read_within(env, index, CELL_ANY_DEPTH);
    value = read_container(env, value);
    if (error_failed(env->error))
        return NO_VALUE;
    env->guessed |= value.guessed;
    if (value.kind == VALUE_ARRAY)
        return index_read(env, value, index);
    if (value_is_sequence(value) || value.kind == VALUE_STRING || value.kind == VALUE_RANGE)
        return index_sequence(env, value, index);
    if (value.kind == VALUE_FUNCTION && value.op->flags & OP_SUBSCRIPTED)
        return op_call(env, value.op, &(Arguments){&index, NULL, 1, 1});
    // A type such as list[int] is that type.
    if (value.kind == VALUE_FUNCTION &&
        span_among(op_short_name(value.op), "list tuple dict set type"))
        return value;
    return FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' cannot be indexed", value_type_name(value));
}

// As in put, too few values are repeated.
static bool store_flat(Env *env, Value flat, Value index, Value item) {
    const Value elements = cell_read_flat(env, flat);
    if (elements.kind == VALUE_ABSENT)
        return false;
    const Value places =
        operator_subscript(env, value_array(graph_index(env->graph, elements.node->shape)), index);
    return places.kind != VALUE_ABSENT &&
           op_call_named(env, "put", (Value[]){*flat.self, places, item}, 3).kind != VALUE_ABSENT;
}

static bool store_in_list(Env *env, Value list, Value index, Value item) {
    Range range;
    if (index.kind == VALUE_SLICE &&
        (item = iterator_collect(env, VALUE_LIST, item)).kind == VALUE_ABSENT)
        return false;
    if (!select_items(env, cell_read(env, list), index, &range))
        return false;
    if (index.kind != VALUE_SLICE)
        return cell_set_item(env, list.cell, (size_t)range.start, item);
    SliceBounds bounds;
    if (!index_resolve_slice(env, index, list.cell->contents.count, &bounds))
        return false;
    if (bounds.step == 1)
        return cell_splice(env, list.cell, (size_t)bounds.start, (size_t)range.count, item);
    if (item.count != (size_t)range.count)
        return FAIL(env->error, ERROR_VALUE,
                    "%zu items cannot be assigned to an extended slice of %zu", item.count,
                    (size_t)range.count);
    for (int64_t i = 0; i < range.count; i++)
        if (!cell_set_item(env, list.cell, (size_t)(range.start + i * range.step), item.items[i]))
            return false;
    return true;
}

bool operator_store(Env *env, Value value, Value index, Value item) {
    if (value_is_flat(value))
        return store_flat(env, value, index, item);
    if (value.kind == VALUE_OBJECT)
        return call_method(env, value, "__setitem__", (Value[]){index, item}, 2).kind !=
               VALUE_ABSENT;
    if (value.kind == VALUE_DICT)
        return mapping_set(env, value, index, item);
    index = cell_read_within(env, index, CELL_ANY_DEPTH);
    if (value.kind == VALUE_ARRAY)
        item = cell_read_within(env, item, CELL_ANY_DEPTH);
    value = cell_read(env, value);
    if (error_failed(env->error))
        return false;
    env->guessed |= value.guessed || item.guessed;
    if (value.kind == VALUE_ARRAY)
        return index_write(env, value, index, item, COMBINE_REPLACE);
    return value.kind == VALUE_LIST
               ? store_in_list(env, value, index, item)
               : FAIL(env->error, ERROR_TYPE, "a '%s' does not support item assignment",
                      value_type_name(value));
}

static bool delete_from_list(Env *env, Value list, Value index) {
    Range range;
    index = cell_read_within(env, index, CELL_ANY_DEPTH);
    list = cell_read(env, list);
    if (index.kind == VALUE_ABSENT || !select_items(env, list, index, &range))
        return false;
    if (range.count == 0)
        return true;
    const size_t count = (size_t)range.count,
                 step = count > 1 ? (size_t)MAX(range.step, -range.step) : 1,
                 first = (size_t)range.start - (range.step < 0 ? (count - 1) * step : 0);
    // The items between those that go are moved to the front of their stretch.
    size_t kept = first;
    for (size_t i = 0; step > 1 && i < (count - 1) * step; i++)
        if (i % step &&
            !cell_set_item(env, list.cell, kept++, list.cell->contents.items[first + i]))
            return false;
    return cell_splice(env, list.cell, kept, count, NO_VALUE);
}

bool operator_delete(Env *env, Value value, Value index) {
    if (value.kind == VALUE_OBJECT)
        return call_method(env, value, "__delitem__", &index, 1).kind != VALUE_ABSENT;
    if (value.kind == VALUE_LIST)
        return delete_from_list(env, value, index);
    if (value.kind != VALUE_DICT)
        return FAIL(env->error, value.kind == VALUE_ARRAY ? ERROR_VALUE : ERROR_TYPE,
                    "the items of a '%s' cannot be deleted", value_type_name(value));
    Value *entry = mapping_find(env, value, index);
    if (entry)
        mapping_remove(value, entry);
    else if (!error_failed(env->error))
        mapping_refuse_key(env, index);
    return entry != NULL;
}

bool operator_count_items(Env *env, Value value, size_t *count) {
    value = read_container(env, value);
    env->guessed |= value.guessed;
    if (value.kind == VALUE_ARRAY)
        view_note_extents(env, value, false);
    if (value_is_sequence(value) || value.kind == VALUE_RANGE)
        *count = count_of(value);
    else if (value.kind == VALUE_ARRAY && value.node->shape->axes > 0)
        *count = (size_t)value.node->shape->extents[0];
    else
        return FAIL(env->error, ERROR_TYPE, "%s has no items",
                    value.kind == VALUE_ARRAY ? "an array without axes" : value_type_name(value));
    return true;
}

Value operator_item(Env *env, Value value, size_t position) {
    Value item = value_is_sequence(value) ? cell_read(env, value).items[position]
                                          : operator_subscript(env, value, value_integer(position));
    item.guessed |= value.guessed;
    return item;
}

bool operator_check_items(Env *env, Value value, size_t count) {
    if (count <= GRAPH_MAX_NODES)
        return true;
    value = read_container(env, value);
    return value.kind != VALUE_ARRAY || graph_check_pieces(env->graph, value.node, 0, count);
}
