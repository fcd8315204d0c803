#include "ops/operator.h"

#include "array/promotion.h"
#include "ops/cell.h"
#include "ops/compose.h"
#include "ops/table.h"

// Tuples can share their items, so a small program can make two that take for ever to compare.
enum { MAX_COMPARED_ITEMS = 1 << 24 };

#define OPERATOR_SYMBOL(name, symbol, function) symbol,
static const char *const symbols[] = {OPERATORS(OPERATOR_SYMBOL)};

const char *operator_symbol(Operator op) {
    return symbols[op];
}

static Value call_function(Env *env, Operator op, const Value *operands, size_t count) {
    return op_call(env, env->table->of_operators[op],
                   &(Arguments){operands, NULL, count, count, false});
}

Value operator_unary(Env *env, Operator op, Value a) {
    bool truth;
    if (op == OPERATOR_NOT)
        return value_to_truth(env, cell_read(env, a), &truth) ? value_bool(!truth) : NO_VALUE;
    if (a.kind == VALUE_ARRAY)
        return call_function(env, op, &a, 1);
    env->guessed |= a.guessed;
    if (value_is_whole(a))
        return op == OPERATOR_POSITIVE
                   ? value_integer(a.integer)
                   : number_arithmetic(env, OPERATOR_SUBTRACT,
                                       value_integer(-(op == OPERATOR_INVERT)), a);
    if (!value_is_number(a) || op == OPERATOR_INVERT)
        return FAIL_VALUE(env->error, ERROR_TYPE, "bad operand type for unary %s: '%s'",
                          symbols[op], value_type_name(a));
    if (op == OPERATOR_NEGATIVE)
        a.number = (c128){-a.number.re, a.kind == VALUE_COMPLEX ? -a.number.im : 0};
    return a;
}

enum { UNORDERED = 2 };

// -1, 0, 1 or UNORDERED. An integer and a float compare exactly.
static int order_numbers(Value a, Value b) {
    if (value_is_whole(a) && value_is_whole(b))
        return (a.integer > b.integer) - (a.integer < b.integer);
    const c128 x = value_as_complex(a), y = value_as_complex(b);
    if (isnan(x.re) || isnan(y.re) || x.im != y.im)
        return UNORDERED;
    if (x.re != y.re || fabs(x.re) >= 0x1p127 || (!value_is_whole(a) && !value_is_whole(b)))
        return (x.re > y.re) - (x.re < y.re);
    return order_numbers(value_is_whole(a) ? a : value_integer((Integer)x.re),
                         value_is_whole(b) ? b : value_integer((Integer)y.re));
}

static bool equal_dtypes(Value dtype, Value other) {
    return other.kind == VALUE_DTYPE      ? other.dtype == dtype.dtype
           : other.kind == VALUE_STRING   ? dtype_find(other.string) == dtype.dtype
           : other.kind == VALUE_FUNCTION ? dtype_find(op_name(other.op)) == dtype.dtype
                                          : false;
}

static bool equal(Env *env, Value a, Value b, int depth, int *budget) {
    if (--*budget < 0 || depth >= CELL_ANY_DEPTH)
        return FAIL(env->error, ERROR_TOO_LARGE, "these values are too large or deep to compare");
    bool truth = false;
    if (a.kind == VALUE_ARRAY || b.kind == VALUE_ARRAY)
        return value_to_truth(env, operator_binary(env, OPERATOR_EQUAL, a, b), &truth) && truth;
    if (value_is_number(a) && value_is_number(b))
        return order_numbers(a, b) == 0;
    if (a.kind == VALUE_DTYPE || b.kind == VALUE_DTYPE)
        return a.kind == VALUE_DTYPE ? equal_dtypes(a, b) : equal_dtypes(b, a);
    if (a.kind != b.kind)
        return false;
    if (a.kind == VALUE_STRING || a.kind == VALUE_MODULE)
        return span_equal(a.string, b.string);
    if (a.kind == VALUE_GENERATOR)
        return a.self == b.self;
    if (a.kind == VALUE_FUNCTION || a.kind == VALUE_DEFINITION)
        return a.op == b.op && a.self == b.self;
    if (a.kind == VALUE_DICT)
        return FAIL(env->error, ERROR_TYPE, "comparing dicts is not supported");
    truth = a.count == b.count;
    for (size_t i = 0; truth && i < a.count; i++)
        truth = equal(env, a.items[i], b.items[i], depth + 1, budget);
    return truth;
}

static bool contains(Env *env, Value container, Value item) {
    bool truth = false;
    if (container.kind == VALUE_ARRAY)
        return value_to_truth(env, NP("any", NP("equal", container, item)), &truth) && truth;
    if (!value_is_sequence(container) && container.kind != VALUE_DICT)
        return FAIL(env->error, ERROR_TYPE, "'in' needs an array, tuple, list or dict, not a %s",
                    value_type_name(container));
    int budget = MAX_COMPARED_ITEMS;
    const size_t step = container.kind == VALUE_DICT ? 2 : 1;
    for (size_t i = 0; i < container.count && !error_failed(env->error); i += step)
        if (equal(env, item, container.items[i], 0, &budget))
            return true;
    return false;
}

static bool identical(Env *env, Value a, Value b) {
    const bool decided = a.kind == VALUE_NONE || b.kind == VALUE_NONE || a.kind == VALUE_BOOL ||
                         b.kind == VALUE_BOOL;
    if (!decided)
        return FAIL(env->error, ERROR_TYPE, "'is' compares with None, True and False only; use ==");
    return a.kind == b.kind && (a.kind == VALUE_NONE || a.integer == b.integer);
}

static Value compare(Env *env, Operator op, Value a, Value b) {
    int budget = MAX_COMPARED_ITEMS;
    if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL)
        return value_bool(equal(env, a, b, 0, &budget) == (op == OPERATOR_EQUAL));
    if (op == OPERATOR_IN || op == OPERATOR_NOT_IN)
        return value_bool(contains(env, b, a) == (op == OPERATOR_IN));
    if (op == OPERATOR_IS || op == OPERATOR_IS_NOT)
        return value_bool(identical(env, a, b) == (op == OPERATOR_IS));
    if (!value_is_number(a) || !value_is_number(b) || a.kind == VALUE_COMPLEX ||
        b.kind == VALUE_COMPLEX)
        return NO_VALUE;
    const int order = order_numbers(a, b);
    const int wanted = op == OPERATOR_LESS || op == OPERATOR_LESS_EQUAL ? -1 : 1;
    return value_bool(order == wanted ||
                      (order == 0 && (op == OPERATOR_LESS_EQUAL || op == OPERATOR_GREATER_EQUAL)));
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

static Value apply(Env *env, Operator op, Value a, Value b) {
    if (op >= OPERATOR_EQUAL)
        return compare(env, op, a, b);
    if (value_is_number(a) && value_is_number(b))
        return number_arithmetic(env, op, a, b);
    if (op == OPERATOR_ADD && value_is_sequence(a) && a.kind == b.kind)
        return join(env, a, 1, b);
    if (op == OPERATOR_MULTIPLY && value_is_sequence(a) && value_is_whole(b))
        return join(env, a, b.integer, NO_VALUE);
    if (op == OPERATOR_MULTIPLY && value_is_sequence(b) && value_is_whole(a))
        return join(env, b, a.integer, NO_VALUE);
    return NO_VALUE;
}

Value operator_binary(Env *env, Operator op, Value a, Value b) {
    if (env->table->of_operators[op] && (a.kind == VALUE_ARRAY || b.kind == VALUE_ARRAY))
        return call_function(env, op, (Value[]){a, b}, 2);
    const int depth =
        op >= OPERATOR_EQUAL && op != OPERATOR_IS && op != OPERATOR_IS_NOT ? CELL_ANY_DEPTH : 0;
    a = cell_read_within(env, a, depth);
    b = cell_read_within(env, b, depth);
    if (error_failed(env->error))
        return NO_VALUE;
    env->guessed |= a.guessed || b.guessed;
    const Value result = apply(env, op, a, b);
    if (result.kind == VALUE_ABSENT)
        error_set(env->error, ERROR_TYPE, "unsupported operand types for %s: '%s' and '%s'",
                  symbols[op], value_type_name(a), value_type_name(b));
    return error_failed(env->error) ? NO_VALUE : result;
}

static Value change_list(Env *env, Operator op, Value list, Value b) {
    if (op == OPERATOR_ADD && b.kind == VALUE_TUPLE)
        b.kind = VALUE_LIST;
    const Value result = operator_binary(env, op, list, b);
    if (result.kind != VALUE_LIST)
        return result;
    list.cell->contents = result;
    list.cell->capacity = 0;
    return list;
}

Value operator_in_place(Env *env, Operator op, Value a, Value b) {
    if (a.kind == VALUE_LIST && a.cell)
        return change_list(env, op, a, b);
    if (a.kind != VALUE_ARRAY || !a.cell)
        return operator_binary(env, op, a, b);
    const Value result = cell_check_writable(env, a) ? operator_binary(env, op, a, b) : NO_VALUE;
    if (result.kind == VALUE_ABSENT)
        return result;
    const Region region = cell_region(a);
    const DType dtype = a.cell->node->dtype;
    if (!casts_within_kind(result.node->dtype, dtype))
        return FAIL_VALUE(env->error, ERROR_TYPE,
                          "the %s result of %s= cannot be cast to the array's %s; write x = x %s y",
                          dtype_name(result.node->dtype), symbols[op], dtype_name(dtype),
                          symbols[op]);
    if (!shape_equal(result.node->shape, &region.shape))
        return FAIL_VALUE(env->error, ERROR_VALUE,
                          "the result of %s= has shape %s, and the array %s", symbols[op],
                          shape_text(result.node->shape).text, shape_text(&region.shape).text);
    env->guessed = false; // whatever data decides, the array keeps its shape
    return cell_write(env, a, &region, result.node, COMBINE_REPLACE) ? a : NO_VALUE;
}
