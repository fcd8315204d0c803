// Python's functions that make a tuple or list of what iteration yields. Those that in Python make
// one item at a time give a list.
#include "ops/convert.h"
#include "ops/operator.h"

// `code` is the kind.
static Value build_sequence(Call *call) {
    return operator_collect(call->env, call->op->code, call->args[0]);
}

static Value reverse(Value list) {
    Value *items = (Value *)list.items;
    for (size_t i = 0; i < list.count / 2; i++) {
        const Value first = items[i];
        items[i] = items[list.count - 1 - i];
        items[list.count - 1 - i] = first;
    }
    return list;
}

static Value build_reversed(Call *call) {
    return reverse(operator_collect(call->env, VALUE_LIST, call->args[0]));
}

static Value build_enumerate(Call *call) {
    Env *env = call->env;
    int64_t start = 0;
    const Value list = argument_int64(env, call->args[1], &start)
                           ? operator_collect(env, VALUE_LIST, call->args[0])
                           : NO_VALUE;
    Value *items = (Value *)list.items;
    for (size_t i = 0; i < list.count; i++)
        items[i] = value_pair(env->context, value_integer((Integer)start + i), items[i]);
    return value_collection(VALUE_LIST, items, list.count);
}

static Value build_zip(Call *call) {
    Env *env = call->env;
    const Value given = call->args[0];
    size_t least = given.count ? SIZE_MAX : 0, count;
    for (size_t i = 0; i < given.count; i++) {
        if (!operator_count_items(env, given.items[i], &count))
            return NO_VALUE;
        least = MIN(least, count);
    }
    for (size_t i = 0; i < given.count; i++)
        if (!operator_check_items(env, given.items[i], least))
            return NO_VALUE;
    if (!context_check_room(env->context, least, (1 + given.count) * sizeof(Value)))
        return NO_VALUE;
    Value *rows = context_allocate(env->context, least, sizeof *rows);
    for (size_t row = 0; rows && row < least && !error_failed(env->error); row++) {
        Value *items = context_allocate(env->context, given.count, sizeof *items);
        for (size_t i = 0; items && i < given.count; i++)
            items[i] = operator_item(env, given.items[i], row);
        rows[row] = value_collection(VALUE_TUPLE, items, given.count);
    }
    return value_collection(VALUE_LIST, rows, least);
}

// Merges the sorted runs [0, middle) and [middle, count) of `from`. Equal items keep their order.
static void merge(Env *env, const Value *from, size_t middle, size_t count, Operator precedes,
                  Value *to) {
    for (size_t left = 0, right = middle;
         left + right - middle < count && context_check(env->context);) {
        bool takes_right = left == middle;
        if (left < middle && right < count)
            value_to_truth(env, operator_binary(env, precedes, from[right], from[left]),
                           &takes_right);
        *to++ = from[takes_right ? right++ : left++];
    }
}

static Value build_sorted(Call *call) {
    Env *env = call->env;
    bool descends = false;
    const Value list = argument_flag(env, call->args[1], &descends)
                           ? operator_collect(env, VALUE_LIST, call->args[0])
                           : NO_VALUE;
    Value *items = (Value *)list.items,
          *spare = context_allocate(env->context, list.count, sizeof *spare);
    for (size_t run = 1; spare && run < list.count; run *= 2) {
        memcpy(spare, items, list.count * sizeof *items);
        for (size_t at = 0; at + run < list.count; at += 2 * run)
            merge(env, spare + at, run, MIN(2 * run, list.count - at),
                  descends ? OPERATOR_GREATER : OPERATOR_LESS, items + at);
    }
    return list;
}

const Op ops_sequences[] = {
    {"tuple", "iterable=(), /", RULE_OTHER, "The items as a tuple.", build_sequence, VALUE_TUPLE,
     OP_PYTHON},
    {"list", "iterable=(), /", RULE_OTHER, "The items as a list.", build_sequence, VALUE_LIST,
     OP_PYTHON},
    {"reversed", "sequence, /", RULE_OTHER, "The items from the last.", build_reversed, 0,
     OP_PYTHON},
    {"sorted", "iterable, /, *, reverse=False", RULE_OTHER, "A list of numbers in order.",
     build_sorted, 0, OP_PYTHON},
    {"enumerate", "iterable, start=0", RULE_OTHER, "Each item after its number.", build_enumerate,
     0, OP_PYTHON},
    {"zip", "*iterables", RULE_OTHER, "Tuples of an item from each.", build_zip, 0, OP_PYTHON},
    {NULL},
};
