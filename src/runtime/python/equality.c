// Hashes, identity, equality, order and `in`, of python.h.
#include "runtime/cell.h"
#include "runtime/compose.h"
#include "runtime/operator.h"
#include "runtime/python/python.h"
#include "runtime/table.h"

#include <xxhash.h>

// Tuples can share their items, so a small program can make one that takes for ever to go through.
enum { MAX_VISITED_ITEMS = 1 << 24, MAX_DEPTH = 1000 };

typedef struct {
    Env *env;
    int visited, depth;
} Walk;

static bool visit(Walk *walk) {
    if (++walk->visited > MAX_VISITED_ITEMS || walk->depth > MAX_DEPTH)
        return FAIL(walk->env->error, ERROR_TOO_LARGE,
                    "these values are too large or deep to compare");
    return env_check_stack(walk->env) && !error_failed(walk->env->error);
}

static uint64_t mix(uint64_t a, uint64_t b) {
    return XXH3_64bits((uint64_t[]){a, b}, 2 * sizeof a);
}

// Numbers that are equal have one hash, whatever their kinds.
static uint64_t hash_number(Value number) {
    const c128 z = value_as_complex(number);
    if (value_is_whole(number) || (z.im == 0 && z.re == floor(z.re) && fabs(z.re) < 0x1p127)) {
        const Integer integer = value_is_whole(number) ? number.integer : (Integer)z.re;
        return mix((uint64_t)integer, (uint64_t)(integer >> 64));
    }
    return XXH3_64bits(&(c128){z.re + 0.0, z.im + 0.0}, sizeof z);
}

static uint64_t refuse_hash(Env *env, Value value) {
    return FAIL(env->error, ERROR_TYPE, "unhashable type: '%s'", value_type_name(value));
}

static uint64_t hash_object(Env *env, Value object) {
    const Value method = object_find_special(env, object, "__hash__");
    if (method.kind == VALUE_ABSENT)
        return mix((uintptr_t)object.record, 0);
    if (method.kind == VALUE_NONE)
        return refuse_hash(env, object);
    const Value hash = python_call(env, method, NULL, 0);
    return value_is_whole(hash)
               ? hash_number(hash)
               : (error_set(env->error, ERROR_TYPE, "__hash__ must give an integer"), 0U);
}

static uint64_t hash_string(Span string) {
    return XXH3_64bits(string.data, string.length);
}

static uint64_t hash_of(Walk *walk, Value value) {
    Env *env = walk->env;
    if (value_is_scalar(value))
        value = value_to_number(env, value);
    if (!visit(walk))
        return 0;
    if (value_is_number(value))
        return hash_number(value);
    uint64_t hash = value.kind;
    switch (value.kind) {
    case VALUE_STRING:
    case VALUE_MODULE:
        return hash_string(value.string);
    case VALUE_DTYPE:
        return mix(value.dtype, hash);
    case VALUE_TUPLE:
        walk->depth++;
        for (size_t i = 0; i < value.count && !error_failed(env->error); i++)
            hash = mix(hash, hash_of(walk, value.items[i]));
        walk->depth--;
        return hash;
    case VALUE_RANGE:
        return hash_number(value_integer(range_count(value)));
    case VALUE_OBJECT:
        return hash_object(env, value);
    case VALUE_LIST:
    case VALUE_DICT:
    case VALUE_SET:
    case VALUE_SLICE:
    case VALUE_ARRAY:
    case VALUE_DICT_VIEW:
        return refuse_hash(env, value);
    default:
        return value_is_atom(value) ? hash : mix(value.key, hash);
    }
}

bool python_hash(Env *env, Value value, uint32_t *hash) {
    env->builders++;
    *hash = (uint32_t)(value.kind == VALUE_STRING ? hash_string(value.string)
                                                  : hash_of(&(Walk){env}, value));
    env->builders--;
    return !error_failed(env->error);
}

static bool is_identical(Value a, Value b) {
    if (a.kind != b.kind)
        return false;
    if (value_is_number(a)) // bit for bit, so that nan is nan
        return a.integer == b.integer;
    if (a.kind == VALUE_STRING || a.kind == VALUE_MODULE)
        return span_equal(a.string, b.string);
    if (a.kind == VALUE_DTYPE)
        return a.dtype == b.dtype;
    if (value_is_atom(a))
        return true;
    if (a.kind == VALUE_ARRAY)
        return a.cell == b.cell && (a.cell ? a.view == b.view : a.node == b.node);
    if (value_is_collection(a))
        return a.cell ? a.cell == b.cell
                      : a.count == b.count && (a.count == 0 || a.items == b.items);
    if (a.key != b.key || !a.self != !b.self)
        return false;
    return a.self == b.self || (a.kind != VALUE_GENERATOR && is_identical(*a.self, *b.self));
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
           : dtype.is_plain               ? false
           : other.kind == VALUE_STRING   ? dtype_find(other.string) == dtype.dtype
           : other.kind == VALUE_FUNCTION ? dtype_find(op_short_name(other.op)) == dtype.dtype
                                          : false;
}

static bool equal_ranges(Value a, Value b) {
    const Integer count = range_count(a);
    return count == range_count(b) && (count < 1 || a.items[0].integer == b.items[0].integer) &&
           (count < 2 || a.items[2].integer == b.items[2].integer);
}

static bool equal_items(Walk *walk, Value a, Value b);

static bool equal_mappings(Walk *walk, Value a, Value b) {
    bool truth = mapping_count(a) == mapping_count(b);
    size_t position = 0;
    for (const Value *entry; truth && (entry = mapping_next(a, &position));) {
        const Value item = entry[1], *other = mapping_find(walk->env, b, entry[0]);
        truth = other && equal_items(walk, item, other[1]);
    }
    return truth;
}

// Of values that are neither arrays nor have a method for it.
static bool equal(Walk *walk, Value a, Value b) {
    if (value_is_number(a) && value_is_number(b))
        return order_numbers(a, b) == 0;
    if (a.kind == VALUE_DTYPE || b.kind == VALUE_DTYPE)
        return a.kind == VALUE_DTYPE ? equal_dtypes(a, b) : equal_dtypes(b, a);
    if (a.kind != b.kind || !value_is_collection(a))
        return is_identical(a, b);
    if (a.kind == VALUE_RANGE)
        return equal_ranges(a, b);
    a = cell_read(walk->env, a);
    b = cell_read(walk->env, b);
    walk->depth++;
    bool truth = value_is_mapping(a) ? equal_mappings(walk, a, b) : a.count == b.count;
    for (size_t i = 0; truth && !value_is_mapping(a) && i < a.count; i++)
        truth = equal_items(walk, a.items[i], b.items[i]);
    walk->depth--;
    return truth;
}

static bool has_own_equality(Value value) {
    return value.kind == VALUE_ARRAY || value.kind == VALUE_OBJECT || value.kind == VALUE_DICT_VIEW;
}

static bool equal_items(Walk *walk, Value a, Value b) {
    Env *env = walk->env;
    bool truth = false;
    if (!visit(walk))
        return false;
    env->guessed |= a.guessed || b.guessed;
    // Equal expressions are one node, so two scalars that hold NaN could pass for the same object.
    if (!value_is_scalar(a) && is_identical(a, b))
        return true;
    if (!has_own_equality(a) && !has_own_equality(b))
        return equal(walk, a, b);
    return operator_truth(env, operator_binary(env, OPERATOR_EQUAL, a, b), &truth) && truth;
}

bool python_equal(Env *env, Value a, Value b) {
    env->builders++;
    const bool truth = equal_items(&(Walk){env}, a, b);
    env->builders--;
    return truth;
}

static bool range_contains(Value range, Integer number) {
    Integer distance;
    const Integer step = range.items[2].integer;
    return !__builtin_sub_overflow(number, range.items[0].integer, &distance) &&
           distance > -((Integer)1 << 100) && distance % step == 0 && distance / step >= 0 &&
           distance / step < range_count(range);
}

static bool contains(Env *env, Value container, Value item) {
    bool truth = false;
    if (container.kind == VALUE_ARRAY)
        return operator_truth(env, NP("any", operator_binary(env, OPERATOR_EQUAL, container, item)),
                              &truth) &&
               truth;
    if (container.kind == VALUE_DICT_VIEW && container.key == DICT_KEYS)
        container = *container.self;
    if (value_is_mapping(container))
        return mapping_find(env, container, item) != NULL;
    if (container.kind == VALUE_RANGE && (value_is_number(item) || value_is_scalar(item))) {
        const Value number = value_to_number(env, item);
        const double real = value_as_complex(number).re;
        const Value whole = value_is_whole(number)
                                ? number
                                : value_integer(fabs(real) < 0x1p126 ? (Integer)real : 0);
        return order_numbers(whole, number) == 0 && range_contains(container, whole.integer);
    }
    if (container.kind == VALUE_STRING) {
        if (item.kind != VALUE_STRING)
            return FAIL(env->error, ERROR_TYPE, "'in' a string needs a string, not a %s",
                        value_type_name(item));
        return item.string.length == 0 || memmem(container.string.data, container.string.length,
                                                 item.string.data, item.string.length);
    }
    const Value method = object_find_special(env, container, "__contains__");
    if (method.kind != VALUE_ABSENT)
        return operator_truth(env, python_call(env, method, &item, 1), &truth) && truth;
    const Value iterator = iterator_create(env, container);
    for (Value next; iterator.kind != VALUE_ABSENT && context_check(env->context) &&
                     (next = iterator_next(env, iterator)).kind != VALUE_ABSENT;)
        if (python_equal(env, next, item))
            return true;
    return false;
}

static Value judge(Operator op, int order) {
    const int wanted = op == OPERATOR_LESS || op == OPERATOR_LESS_EQUAL ? -1 : 1;
    return value_bool(order == wanted ||
                      (order == 0 && (op == OPERATOR_LESS_EQUAL || op == OPERATOR_GREATER_EQUAL)));
}

static int order_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

// The first items that differ decide.
static Value order_sequences(Env *env, Operator op, Value a, Value b) {
    Walk walk = {env};
    for (size_t i = 0; i < MIN(a.count, b.count); i++)
        if (!equal_items(&walk, a.items[i], b.items[i]))
            return error_failed(env->error) ? NO_VALUE
                                            : operator_binary(env, op, a.items[i], b.items[i]);
    return judge(op, order_sizes(a.count, b.count));
}

static Value compare(Env *env, Operator op, Value a, Value b) {
    if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL)
        return value_bool(equal(&(Walk){env}, a, b) == (op == OPERATOR_EQUAL));
    if (op == OPERATOR_IN || op == OPERATOR_NOT_IN)
        return value_bool(contains(env, b, a) == (op == OPERATOR_IN));
    if (op == OPERATOR_IS || op == OPERATOR_IS_NOT)
        return value_bool(is_identical(a, b) == (op == OPERATOR_IS));
    if (value_is_number(a) && value_is_number(b))
        return a.kind == VALUE_COMPLEX || b.kind == VALUE_COMPLEX ? NO_VALUE
                                                                  : judge(op, order_numbers(a, b));
    if (a.kind != b.kind)
        return NO_VALUE;
    if (value_is_sequence(a))
        return order_sequences(env, op, cell_read(env, a), cell_read(env, b));
    if (a.kind != VALUE_STRING)
        return NO_VALUE;
    // UTF-8 is in the order of its characters.
    const size_t common = MIN(a.string.length, b.string.length);
    const int order = common ? memcmp(a.string.data, b.string.data, common) : 0;
    return judge(op,
                 order ? (order > 0) - (order < 0) : order_sizes(a.string.length, b.string.length));
}

Value python_compare(Env *env, Operator op, Value a, Value b) {
    env->builders++;
    const Value result = compare(env, op, a, b);
    env->builders--;
    return result;
}
