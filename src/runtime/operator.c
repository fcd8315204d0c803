#include "runtime/operator.h"
#include "runtime/view.h"

#include "array/promotion.h"
#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/python/python.h"
#include "runtime/table.h"

#include <stdio.h>

static Value call_function(Env *env, Operator op, const Value *operands, size_t count) {
    return op_call(env, env->table->of_operators[op], &(Arguments){operands, NULL, count, count});
}

static bool may_have_methods(ValueKind kind, Operator op) {
    return kind == VALUE_OBJECT || kind == VALUE_DICT_VIEW || kind == VALUE_SET ||
           (op < OPERATOR_EQUAL && kind == VALUE_DICT) ||
           (op == OPERATOR_REMAINDER && kind == VALUE_STRING);
}

// Calls a's method for the operator, such as __radd__ for the `form` "r". NO_VALUE without an error
// if there is none, or if it declines.
static Value call_method(Env *env, const char *form, Operator op, Value a, const Value *b) {
#define OPERATOR_METHOD(name, symbol, function, method) method,
    static const char *const methods[] = {OPERATORS(OPERATOR_METHOD)};
    if (!may_have_methods(a.kind, op) || !methods[op])
        return NO_VALUE;
    char name[16];
    snprintf(name, sizeof name, "__%s%s__", form, methods[op]);
    const Value result = python_call(env, object_find_special(env, a, name), b, b ? 1 : 0);
    return result.kind == VALUE_NOT_IMPLEMENTED ? NO_VALUE : result;
}

static bool object_truth(Env *env, Value object, bool *truth) {
    Value method = object_find_special(env, object, "__bool__");
    if (method.kind == VALUE_ABSENT)
        method = object_find_special(env, object, "__len__");
    const Value answer =
        method.kind == VALUE_ABSENT ? value_bool(true) : python_call(env, method, NULL, 0);
    return value_is_whole(answer) || value_is_scalar(answer)
               ? value_to_truth(env, answer, truth)
               : FAIL(env->error, ERROR_TYPE,
                      "__bool__ and __len__ must give a bool and an integer");
}

bool operator_truth(Env *env, Value value, bool *truth) {
    if (value.kind == VALUE_DICT_VIEW)
        value = *value.self;
    value = cell_read(env, value);
    env->guessed |= value.guessed;
    if (value.kind == VALUE_OBJECT)
        return object_truth(env, value, truth);
    if (value.kind != VALUE_SET && value.kind != VALUE_RANGE)
        return value_to_truth(env, value, truth);
    *truth = value.kind == VALUE_SET ? value.count > 0 : range_count(value) > 0;
    return true;
}

Value operator_unary(Env *env, Operator op, Value a) {
    bool truth;
    if (op == OPERATOR_NOT)
        return operator_truth(env, a, &truth) ? value_bool(!truth) : NO_VALUE;
    if (a.kind == VALUE_ARRAY)
        return call_function(env, op, &a, 1);
    env->guessed |= a.guessed;
    if (value_is_whole(a))
        return op == OPERATOR_POSITIVE
                   ? value_integer(a.integer)
                   : number_arithmetic(env, OPERATOR_SUBTRACT,
                                       value_integer(-(op == OPERATOR_INVERT)), a);
    if (!value_is_number(a) || op == OPERATOR_INVERT) {
        const Value result = call_method(env, "", op, a, NULL);
        return result.kind != VALUE_ABSENT
                   ? result
                   : FAIL_VALUE(env->error, ERROR_TYPE, "bad operand type for unary %s: '%s'",
                                operator_symbol(op), value_type_name(a));
    }
    if (op == OPERATOR_NEGATIVE)
        a.number = (c128){-a.number.re, a.kind == VALUE_COMPLEX ? -a.number.im : 0};
    return a;
}

// `first` repeated `times`, and then `last`.
static Value join(Env *env, Value first, Integer times, Value last) {
    times = first.count ? MAX(0, MIN(times, INT32_MAX)) : 0;
    const size_t count = first.count * (size_t)times + last.count;
    Value *items = context_reserve(env->context, count, sizeof *items);
    if (!items)
        return NO_VALUE;
    const size_t repeated = count - last.count, once = MIN(first.count, repeated);
    if (once > 0)
        memcpy(items, first.items, once * sizeof *items);
    for (size_t done = once; done < repeated; done *= 2)
        memcpy(items + done, items, MIN(done, repeated - done) * sizeof *items);
    if (last.count > 0)
        memcpy(items + repeated, last.items, last.count * sizeof *items);
    // The repeats tell nothing new about the items.
    Value joined = value_collection(first.kind, items + repeated - once, once + last.count);
    joined.items = items;
    joined.count = count;
    joined.is_shape = first.is_shape || last.is_shape;
    return joined;
}

static Value repeat(Env *env, Value repeated, Value count) {
    Integer times;
    if ((!value_is_whole(count) && !value_is_scalar(count)) ||
        !value_to_integer(env, count, &times))
        return NO_VALUE;
    return repeated.kind == VALUE_STRING ? string_repeat(env, repeated, times)
                                         : join(env, repeated, times, NO_VALUE);
}

static Value apply_to_sequences(Env *env, Operator op, Value a, Value b) {
    a = cell_read(env, a);
    b = cell_read(env, b);
    env->guessed |= a.guessed || b.guessed;
    const bool a_repeats = value_is_sequence(a) || a.kind == VALUE_STRING,
               b_repeats = value_is_sequence(b) || b.kind == VALUE_STRING;
    if (op == OPERATOR_ADD && a_repeats && a.kind == b.kind)
        return a.kind == VALUE_STRING ? string_join(env, a, b) : join(env, a, 1, b);
    if (op == OPERATOR_MULTIPLY && a_repeats != b_repeats)
        return a_repeats ? repeat(env, a, b) : repeat(env, b, a);
    return NO_VALUE;
}

static Value call_reflected(Env *env, Operator op, Value a, Value b) {
    static const Operator mirrored[OPERATOR_COUNT] = {
        [OPERATOR_EQUAL] = OPERATOR_EQUAL,  [OPERATOR_NOT_EQUAL] = OPERATOR_NOT_EQUAL,
        [OPERATOR_LESS] = OPERATOR_GREATER, [OPERATOR_LESS_EQUAL] = OPERATOR_GREATER_EQUAL,
        [OPERATOR_GREATER] = OPERATOR_LESS, [OPERATOR_GREATER_EQUAL] = OPERATOR_LESS_EQUAL};
    return op < OPERATOR_EQUAL ? call_method(env, "r", op, b, &a)
                               : call_method(env, "", mirrored[op], b, &a);
}

// The left operand's method and then the right one's, unless the right one's class derives from the
// left one's.
static Value call_methods(Env *env, Operator op, Value a, Value b) {
    const bool are_objects = a.kind == VALUE_OBJECT && b.kind == VALUE_OBJECT;
    const Value left = are_objects ? a.record->slots[OBJECT_CLASS] : NO_VALUE,
                right = are_objects ? b.record->slots[OBJECT_CLASS] : NO_VALUE;
    const bool same = are_objects && left.record == right.record,
               right_first =
                   are_objects && !same && op >= OPERATOR_EQUAL && class_derives(right, left);
    Value result = right_first ? call_reflected(env, op, a, b) : NO_VALUE;
    if (result.kind == VALUE_ABSENT)
        result = call_method(env, "", op, a, &b);
    if (result.kind == VALUE_ABSENT && !right_first && (!same || op >= OPERATOR_EQUAL))
        result = call_reflected(env, op, a, b);
    if (result.kind != VALUE_ABSENT || op != OPERATOR_NOT_EQUAL)
        return result;
    result = call_methods(env, OPERATOR_EQUAL, a, b);
    if (result.kind == VALUE_ABSENT)
        return result;
    env->builders++;
    result = operator_unary(env, OPERATOR_NOT, result);
    env->builders--;
    return result;
}

static Value apply_to_arrays(Env *env, Operator op, Value a, Value b) {
    const Value array = a.kind == VALUE_ARRAY ? a : b, other = a.kind == VALUE_ARRAY ? b : a;
    const bool is_foreign = other.kind == VALUE_NONE || other.kind == VALUE_STRING;
    if (is_foreign && (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL))
        return op_call_named(env, op == OPERATOR_EQUAL ? "zeros_like" : "ones_like",
                             (Value[]){array, value_dtype(DTYPE_BOOL)}, 2);
    // As in NumPy, an integer scalar repeats a sequence.
    if (op == OPERATOR_MULTIPLY && value_is_scalar(array) && dtype_is_integer(array.node->dtype) &&
        (value_is_sequence(other) || other.kind == VALUE_STRING))
        return apply_to_sequences(env, op, a, b);
    return call_function(env, op, (Value[]){a, b}, 2);
}

Value operator_binary(Env *env, Operator op, Value a, Value b) {
    if (error_failed(env->error))
        return NO_VALUE;
    const bool is_special =
        env->table->of_operators[op] && !(value_is_number(a) && value_is_number(b));
    if (is_special && (may_have_methods(a.kind, op) || may_have_methods(b.kind, op))) {
        const Value result = call_methods(env, op, a, b);
        if (result.kind != VALUE_ABSENT || error_failed(env->error))
            return result;
    }
    if (is_special && (a.kind == VALUE_ARRAY || b.kind == VALUE_ARRAY))
        return apply_to_arrays(env, op, a, b);
    // Whether something is None does not depend on the data in it.
    if (a.kind != VALUE_NONE && b.kind != VALUE_NONE)
        env->guessed |= a.guessed || b.guessed;
    const Value result = op >= OPERATOR_EQUAL ? python_compare(env, op, a, b)
                         : value_is_number(a) && value_is_number(b)
                             ? number_arithmetic(env, op, a, b)
                             : apply_to_sequences(env, op, a, b);
    if (result.kind == VALUE_ABSENT)
        error_set(env->error, ERROR_TYPE, "unsupported operand types for %s: '%s' and '%s'",
                  operator_symbol(op), value_type_name(a), value_type_name(b));
    return error_failed(env->error) ? NO_VALUE : result;
}

static Value change_list(Env *env, Operator op, Value list, Value b) {
    const Value items = op == OPERATOR_ADD ? iterator_collect(env, VALUE_LIST, b)
                                           : operator_binary(env, op, list, b);
    if (items.kind != VALUE_LIST)
        return items;
    const size_t count = list.cell->contents.count;
    return cell_splice(env, list.cell, op == OPERATOR_ADD ? count : 0,
                       op == OPERATOR_ADD ? 0 : count, items)
               ? list
               : NO_VALUE;
}

Value operator_in_place(Env *env, Operator op, Value a, Value b) {
    // NumPy takes over `items += array`, and gives an array.
    if (a.kind == VALUE_LIST && b.kind != VALUE_ARRAY && (op == OPERATOR_ADD || value_is_whole(b)))
        return change_list(env, op, a, b);
    const Value changed = call_method(env, "i", op, a, &b);
    if (changed.kind != VALUE_ABSENT)
        return changed;
    if (a.kind != VALUE_ARRAY || !a.cell || b.kind == VALUE_OBJECT)
        return operator_binary(env, op, a, b);
    const Value result = view_check_writable(env, a) ? operator_binary(env, op, a, b) : NO_VALUE;
    if (result.kind == VALUE_ABSENT)
        return result;
    const View view = view_of(a);
    const Region region = view.region;
    const DType dtype = view.dtype;
    if (!casts_within_kind(result.node->dtype, dtype))
        return FAIL_VALUE(env->error, ERROR_TYPE,
                          "the %s result of %s= cannot be cast to the array's %s; write x = x %s y",
                          dtype_name(result.node->dtype), operator_symbol(op), dtype_name(dtype),
                          operator_symbol(op));
    if (!shape_equal(result.node->shape, &region.shape))
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "the result of %s= has shape %s, and the array %s", operator_symbol(op),
                          shape_text(result.node->shape).text, shape_text(&region.shape).text);
    env->guessed = false; // whatever data decides, the array keeps its shape
    return view_write(env, a, &region, result.node, COMBINE_REPLACE) ? a : NO_VALUE;
}
