// Subscripts and iteration, of operator.h: NumPy's for arrays, and Python's for the other values.
#include "ops/cell.h"
#include "ops/index.h"
#include "ops/operator.h"
#include "ops/table.h"

static Value index_sequence(Env *env, Value sequence, Value index) {
    Range range;
    if (index.kind != VALUE_SLICE)
        return index_position(env, index, (int64_t)sequence.count, -1, &range.start)
                   ? sequence.items[range.start]
                   : NO_VALUE;
    if (!index_slice(env, index, (int64_t)sequence.count, &range))
        return NO_VALUE;
    Value *items = context_allocate(env->context, (size_t)range.count, sizeof *items);
    for (int64_t i = 0; items && i < range.count; i++)
        items[i] = sequence.items[range.start + i * range.step];
    Value part = value_collection(sequence.kind, items, (size_t)range.count);
    part.is_shape = sequence.is_shape;
    return part;
}

bool operator_find_key(Env *env, Value dict, Value key, size_t *place) {
    if (key.kind != VALUE_STRING)
        return FAIL(env->error, ERROR_KEY, "a dict's keys are strings, not a %s",
                    value_type_name(key));
    for (*place = 0; *place < dict.count && !span_equal(dict.items[*place].string, key.string);)
        *place += 2;
    return true;
}

static Value read_container(Env *env, Value value) {
    return value_is_flat(value) ? cell_read_flat(env, value) : cell_read(env, value);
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

Value operator_subscript(Env *env, Value value, Value index) {
    value = read_container(env, value);
    index = cell_read_within(env, index, CELL_ANY_DEPTH);
    if (error_failed(env->error))
        return NO_VALUE;
    env->guessed |= value.guessed;
    if (value.kind == VALUE_ARRAY)
        return index_read(env, value, index);
    if (value_is_sequence(value))
        return index_sequence(env, value, index);
    if (value.kind == VALUE_FUNCTION && value.op->flags & OP_SUBSCRIPTED)
        return op_call(env, value.op, &(Arguments){&index, NULL, 1, 1, false});
    if (value.kind != VALUE_DICT)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' cannot be indexed",
                          value_type_name(value));
    size_t place;
    if (!operator_find_key(env, value, index, &place))
        return NO_VALUE;
    return place < value.count ? value.items[place + 1]
                               : FAIL_VALUE(env->error, ERROR_KEY, "the dict has no key '%.*s'",
                                            SPAN_PRINT(index.string));
}

bool operator_store(Env *env, Value value, Value index, Value item) {
    if (value_is_flat(value))
        return store_flat(env, value, index, item);
    value = cell_read(env, value);
    index = cell_read_within(env, index, CELL_ANY_DEPTH);
    if (value.kind == VALUE_ARRAY)
        item = cell_read_within(env, item, CELL_ANY_DEPTH);
    if (error_failed(env->error))
        return false;
    env->guessed |= value.guessed || item.guessed;
    if (value.kind == VALUE_ARRAY)
        return index_write(env, value, index, item, COMBINE_REPLACE);
    if (!value.cell)
        return FAIL(env->error, ERROR_TYPE, "a '%s' does not support item assignment",
                    value_type_name(value));
    if (value.kind == VALUE_DICT) {
        size_t place;
        return operator_find_key(env, value, index, &place) &&
               cell_set_item(env, value.cell, place, index) &&
               cell_set_item(env, value.cell, place + 1, item);
    }
    if (index.kind == VALUE_SLICE)
        return FAIL(env->error, ERROR_TYPE, "assignment to a slice of a list is not supported");
    int64_t position;
    return index_position(env, index, (int64_t)value.count, -1, &position) &&
           cell_set_item(env, value.cell, (size_t)position, item);
}

bool operator_count_items(Env *env, Value value, size_t *count) {
    value = read_container(env, value);
    env->guessed |= value.guessed;
    if (value_is_sequence(value) || value.kind == VALUE_DICT)
        *count = value.kind == VALUE_DICT ? value.count / 2 : value.count;
    else if (value.kind == VALUE_ARRAY && value.node->shape->axes > 0)
        *count = (size_t)value.node->shape->extents[0];
    else
        return FAIL(env->error, ERROR_TYPE, "%s has no items",
                    value.kind == VALUE_ARRAY ? "an array without axes" : value_type_name(value));
    return true;
}

Value operator_item(Env *env, Value value, size_t position) {
    Value item = value.kind == VALUE_DICT ? cell_read(env, value).items[2 * position]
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

Value operator_collect(Env *env, ValueKind kind, Value value) {
    size_t count = 0;
    if (value.kind != VALUE_ABSENT &&
        !(operator_count_items(env, value, &count) && operator_check_items(env, value, count)))
        return NO_VALUE;
    Value *items = context_allocate(env->context, count, sizeof *items);
    for (size_t i = 0; items && i < count && !error_failed(env->error); i++)
        items[i] = operator_item(env, value, i);
    Value sequence = value_collection(kind, items, count);
    sequence.is_shape = value.is_shape;
    return sequence;
}
