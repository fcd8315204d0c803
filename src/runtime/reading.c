// cell_read_within of cell.h: a program's values, as NumPy's functions take them.
#include "runtime/cell.h"
#include "runtime/masks.h"
#include "runtime/python/python.h"
#include "runtime/table.h"

enum {
    // Tuples can share their items, so a small program can make one that takes for ever to go
    // through.
    MAX_VISITED_ITEMS = 1 << 22,
    // A longer range cannot be a shape or a list of axes, and becomes an array.
    MAX_LISTED_RANGE = 1 << 10,
};

static Value read_object(Env *env, Value object) {
    const Value method = object_find_special(env, object, "__array__");
    if (method.kind == VALUE_ABSENT)
        return object;
    const Value array = python_call(env, method, NULL, 0);
    return array.kind == VALUE_ARRAY
               ? cell_read(env, array)
               : FAIL_VALUE(env->error, ERROR_VALUE, "__array__ must give an array");
}

static Value read_one(Env *env, Value value) {
    if (value.kind == VALUE_RANGE && range_count(value) > MAX_LISTED_RANGE)
        return op_call_named(env, "arange", value.items, 3);
    if (value.kind == VALUE_ITERATOR && !mask_end_guessing(env))
        return NO_VALUE;
    switch (value.kind) {
    case VALUE_RANGE:
    case VALUE_ITERATOR:
    case VALUE_DICT_VIEW:
        return iterator_collect(env, VALUE_LIST, value);
    case VALUE_DICT:
        return mapping_without_holes(env, value);
    case VALUE_OBJECT:
        return read_object(env, value);
    default:
        return value_is_flat(value) ? cell_read_flat(env, value) : cell_read(env, value);
    }
}

static bool is_unchanged(const Value *old, const Value *item) {
    if (old->kind != item->kind)
        return false;
    if (item->kind == VALUE_ARRAY)
        return item->node == old->node;
    return !value_is_collection(*item) || (item->items == old->items && item->count == old->count &&
                                           item->is_plain == old->is_plain);
}

// Quickly, for the commonest values: whether reading it would change nothing.
static bool is_current(const Value *value) {
    const Cell *cell = value->cell;
    if (value->kind == VALUE_ARRAY)
        return !cell || (!value->view && !cell->own && value->node == cell->node);
    return value->kind == VALUE_STRING || (value->kind == VALUE_TUPLE && value->is_plain);
}

typedef struct {
    int budget;
    bool keeps_objects;
} Reading;

static Value read_within(Env *env, Value value, int depth, Reading *reading) {
    if (value.kind == VALUE_OBJECT && reading->keeps_objects)
        return value;
    value = read_one(env, value);
    if (!value_is_collection(value) || value.is_plain || depth == 0)
        return value;
    if ((reading->budget -= (int)MIN(value.count, MAX_VISITED_ITEMS) + 1) < 0)
        return FAIL_VALUE(env->error, ERROR_TOO_LARGE, "this %s holds too many items",
                          value_type_name(value));
    Value *copy = NULL;
    for (size_t i = 0; i < value.count; i++) {
        const Value *old = &value.items[i];
        if (value_is_atom(*old))
            continue;
        if (is_current(old)) {
            value.guessed |= old->guessed;
            continue;
        }
        const Value item = read_within(env, *old, depth - 1, reading);
        if (error_failed(env->error))
            return NO_VALUE;
        value.guessed |= item.guessed;
        if (is_unchanged(old, &item))
            continue;
        if (!copy) {
            if (!(copy = context_reserve(env->context, value.count, sizeof *copy)))
                return NO_VALUE;
            memcpy(copy, value.items, value.count * sizeof *copy);
        }
        copy[i] = item;
    }
    value.items = copy ? copy : value.items;
    return value;
}

static Value read_all(Env *env, Value value, int depth, bool keeps_objects) {
    env->builders++;
    value = read_within(env, value, depth, &(Reading){MAX_VISITED_ITEMS, keeps_objects});
    env->builders--;
    return value;
}

Value cell_read_within(Env *env, Value value, int depth) {
    return read_all(env, value, depth, false);
}

Value cell_read_keeping_objects(Env *env, Value value) {
    return read_all(env, value, CELL_ANY_DEPTH, true);
}
