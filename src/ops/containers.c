// Python's dict, and the methods of lists and dicts. What Python makes a view of a dict is a list
// here.
#include "ops/cell.h"
#include "ops/convert.h"
#include "ops/index.h"
#include "ops/operator.h"

static Value none_if(bool done) {
    return done ? (Value){VALUE_NONE} : NO_VALUE;
}

// The object of a method, whose `code` is the kind that it must be.
static Cell *read_self(const Call *call) {
    const Value self = call->args[0];
    if (self.kind == call->op->code && self.cell)
        return self.cell;
    error_set(call->env->error, ERROR_TYPE, "a program's %s is needed, not a %s",
              call->op->code == VALUE_LIST ? "list" : "dict", value_type_name(self));
    return NULL;
}

static bool append(Env *env, Cell *cell, Value item) {
    return cell_set_item(env, cell, cell->contents.count, item);
}

// Moves the items after `count` of them at `place` up. Setting an item makes them the cell's own.
static bool remove_items(Env *env, Cell *cell, size_t place, size_t count) {
    for (size_t i = place; i + count < cell->contents.count; i++)
        if (!cell_set_item(env, cell, i, cell->contents.items[i + count]))
            return false;
    cell->contents.count -= count;
    return true;
}

static Value build_append(Call *call) {
    Cell *cell = read_self(call);
    return none_if(cell && append(call->env, cell, call->args[1]));
}

static Value build_extend(Call *call) {
    Cell *cell = read_self(call);
    const Value more = cell ? operator_collect(call->env, VALUE_LIST, call->args[1]) : NO_VALUE;
    for (size_t i = 0; i < more.count && append(call->env, cell, more.items[i]);)
        i++;
    return none_if(more.kind != VALUE_ABSENT);
}

static Value build_insert(Call *call) {
    Env *env = call->env;
    Cell *cell = read_self(call);
    Integer given;
    if (!cell || !value_to_integer(env, call->args[1], &given))
        return NO_VALUE;
    const size_t count = cell->contents.count,
                 place = (size_t)MAX(0, MIN(given < 0 ? given + count : given, (Integer)count));
    for (size_t i = count; i > place; i--)
        if (!cell_set_item(env, cell, i, cell->contents.items[i - 1]))
            return NO_VALUE;
    return none_if(cell_set_item(env, cell, place, call->args[2]));
}

static Value build_list_pop(Call *call) {
    Env *env = call->env;
    Cell *cell = read_self(call);
    int64_t place;
    if (!cell ||
        !index_position(env, call->args[1].kind == VALUE_ABSENT ? value_integer(-1) : call->args[1],
                        (int64_t)cell->contents.count, -1, &place))
        return NO_VALUE;
    const Value item = cell->contents.items[place];
    return remove_items(env, cell, (size_t)place, 1) ? item : NO_VALUE;
}

static Value build_copy(Call *call) {
    const Cell *cell = read_self(call);
    if (!cell)
        return NO_VALUE;
    const size_t count = cell->contents.count;
    Value *items = context_allocate(call->env->context, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = cell->contents.items[i];
    return value_collection(cell->contents.kind, items, count);
}

// Of a dict, or of pairs.
static bool update(Env *env, Value dict, Value other) {
    const Value keys = operator_collect(env, VALUE_LIST, other);
    for (size_t i = 0; i < keys.count && context_check(env->context); i++) {
        const Value pair = other.kind == VALUE_DICT
                               ? value_pair(env->context, keys.items[i], other.items[2 * i + 1])
                               : operator_collect(env, VALUE_TUPLE, keys.items[i]);
        if (pair.count != 2)
            return FAIL(env->error, ERROR_VALUE, "each item must be a key and a value");
        operator_store(env, dict, pair.items[0], pair.items[1]);
    }
    return !error_failed(env->error);
}

static Value build_dict(Call *call) {
    Env *env = call->env;
    const Value dict = cell_adopt(env, operator_collect(env, VALUE_DICT, NO_VALUE));
    return dict.cell && update(env, dict, call->args[0]) && update(env, dict, call->args[1])
               ? cell_read(env, dict)
               : NO_VALUE;
}

static Value build_update(Call *call) {
    return none_if(read_self(call) && update(call->env, call->args[0], call->args[1]) &&
                   update(call->env, call->args[0], call->args[2]));
}

static Value build_dict_view(Call *call) {
    Env *env = call->env;
    const Value dict = call->args[0],
                list = read_self(call) ? operator_collect(env, VALUE_LIST, dict) : NO_VALUE;
    const Span name = op_name(call->op);
    Value *items = (Value *)list.items;
    for (size_t i = 0; i < list.count && !span_is(name, "dict.keys"); i++)
        items[i] = span_is(name, "dict.values")
                       ? dict.items[2 * i + 1]
                       : value_pair(env->context, items[i], dict.items[2 * i + 1]);
    return value_collection(VALUE_LIST, items, list.count);
}

static Value build_look_up(Call *call) {
    enum { SELF, KEY, DEFAULT };
    Env *env = call->env;
    const Value *args = call->args, dict = args[SELF];
    const Span name = op_name(call->op);
    size_t place;
    if (!read_self(call) || !operator_find_key(env, dict, args[KEY], &place))
        return NO_VALUE;
    if (place < dict.count) {
        const Value item = dict.items[place + 1];
        return !span_is(name, "dict.pop") || remove_items(env, dict.cell, place, 2) ? item
                                                                                    : NO_VALUE;
    }
    if (span_is(name, "dict.pop") && args[DEFAULT].kind == VALUE_ABSENT)
        return operator_subscript(env, dict, args[KEY]); // its KeyError
    const Value fallback = args[DEFAULT].kind == VALUE_ABSENT ? (Value){VALUE_NONE} : args[DEFAULT];
    return !span_is(name, "dict.setdefault") || operator_store(env, dict, args[KEY], fallback)
               ? fallback
               : NO_VALUE;
}

#define PYTHON(names, parameters, help, build, code)                                               \
    { names, parameters, RULE_OTHER, help, build, code, OP_PYTHON }

const Op ops_containers[] = {
    PYTHON("list.append", "self, object, /", "Adds an item.", build_append, VALUE_LIST),
    PYTHON("list.extend", "self, iterable, /", "Adds each of the items.", build_extend, VALUE_LIST),
    PYTHON("list.insert", "self, index, object, /", "Adds an item before another.", build_insert,
           VALUE_LIST),
    PYTHON("list.pop", "self, index=-1, /", "Removes an item and gives it.", build_list_pop,
           VALUE_LIST),
    PYTHON("list.copy", "self", "A list of the same items.", build_copy, VALUE_LIST),
    PYTHON("dict", "iterable=(), /, **kwargs", "A dict from another, from pairs or from keywords.",
           build_dict, 0),
    PYTHON("dict.update", "self, iterable=(), /, **kwargs", "Sets the items of such a dict.",
           build_update, VALUE_DICT),
    PYTHON("dict.keys", "self", "A list of the keys.", build_dict_view, VALUE_DICT),
    PYTHON("dict.values", "self", "A list of the values.", build_dict_view, VALUE_DICT),
    PYTHON("dict.items", "self", "A list of the pairs.", build_dict_view, VALUE_DICT),
    PYTHON("dict.get", "self, key, default=None, /", "The key's value, or the default.",
           build_look_up, VALUE_DICT),
    PYTHON("dict.setdefault", "self, key, default=None, /", "The same, and keeps the default.",
           build_look_up, VALUE_DICT),
    PYTHON("dict.pop", "self, key, default=None, /", "The same, and removes the key.",
           build_look_up, VALUE_DICT),
    PYTHON("dict.copy", "self", "A dict of the same items.", build_copy, VALUE_DICT),
    {NULL},
};
