// Python's built-in functions.
#include "ops/cell.h"
#include "ops/compose.h"
#include "ops/operator.h"
#include "ops/table.h"
#include "ops/ufunc.h"

#include <stdlib.h>

static Value build_len(Call *call) {
    const Value value = call->args[0];
    if (value_is_sequence(value))
        return value_integer(value.count);
    if (value.kind == VALUE_DICT)
        return value_integer(value.count / 2);
    if (value.kind == VALUE_ARRAY && value.node->shape->axes > 0)
        return value_integer(value.node->shape->extents[0]);
    return FAIL_VALUE(call->env->error, ERROR_TYPE, "%s has no length",
                      value.kind == VALUE_ARRAY ? "an array without axes" : value_type_name(value));
}

static Value read_real(Call *call) {
    const Value number = value_to_number(call->env, call->args[0]);
    if (number.kind == VALUE_COMPLEX)
        return FAIL_VALUE(call->env->error, ERROR_TYPE,
                          "a complex number is not real; take abs() or .real");
    return number;
}

static Value build_int(Call *call) {
    Integer integer;
    if (call->args[0].kind == VALUE_STRING)
        return integer_parse(span_trim(call->args[0].string), &integer)
                   ? value_integer(integer)
                   : FAIL_VALUE(call->env->error, ERROR_VALUE, "'%.*s' is not an integer",
                                SPAN_PRINT(call->args[0].string));
    const Value number = read_real(call);
    if (number.kind == VALUE_FLOAT)
        return value_truncate(call->env, number.number.re);
    return value_is_whole(number) ? value_integer(number.integer) : NO_VALUE;
}

static Value build_float(Call *call) {
    if (call->args[0].kind != VALUE_STRING) {
        const Value number = read_real(call);
        return value_is_number(number) ? value_float(value_as_complex(number).re) : NO_VALUE;
    }
    const Span text = context_copy(call->env->context, span_trim(call->args[0].string));
    if (!text.data)
        return NO_VALUE;
    char *end;
    const double real = strtod(text.data, &end);
    if (text.length == 0 || end != text.data + text.length || strpbrk(text.data, "xX("))
        return FAIL_VALUE(call->env->error, ERROR_VALUE, "'%.*s' is not a number",
                          SPAN_PRINT(text));
    return value_float(real);
}

static Value build_complex(Call *call) {
    c128 parts[2] = {{0, 0}, {0, 0}};
    for (size_t i = 0; i < 2; i++)
        if (call->args[i].kind != VALUE_ABSENT)
            parts[i] = value_as_complex(value_to_number(call->env, call->args[i]));
    const bool both_real = parts[0].im == 0 && parts[1].im == 0;
    return value_complex(
        (c128){parts[0].re - parts[1].im, both_real ? parts[1].re : parts[0].im + parts[1].re});
}

// np.bool is the dtype, and converts whole arrays.
static Value build_bool(Call *call) {
    bool truth;
    if (!call->bare)
        return value_array(value_to_node(call->env, call->args[0], DTYPE_BOOL));
    return value_to_truth(call->env, call->args[0], &truth) ? value_bool(truth) : NO_VALUE;
}

static Value build_range(Call *call) {
    Env *env = call->env;
    Progression range;
    if (!value_to_progression(env, call->args, &range))
        return NO_VALUE;
    const Integer count = range.count;
    if (count > LITERAL_MAX_ELEMENTS)
        return FAIL_VALUE(env->error, ERROR_TOO_LARGE,
                          "a range may hold up to %d items; use arange", LITERAL_MAX_ELEMENTS);
    Value *items = context_allocate(env->context, (size_t)count, sizeof *items);
    for (Integer i = 0; items && i < count; i++)
        items[i] = value_integer(range.start + i * range.step);
    return value_collection(VALUE_LIST, items, (size_t)count);
}

// `code` is the comparison by which a later argument displaces the one held.
static Value build_extreme(Call *call) {
    Env *env = call->env;
    const Value given = call->args[0];
    const bool largest = call->op->code == OPERATOR_GREATER;
    for (size_t i = 0; i < given.count; i++)
        if (given.items[i].kind == VALUE_ARRAY && given.items[i].node->shape->size != 1)
            return FAIL_VALUE(env->error, ERROR_VALUE,
                              "with several arguments this is Python's, which cannot order arrays; "
                              "use %s(a, b) for each element, or %s(a, axis=0) along an axis",
                              largest ? "maximum" : "minimum", largest ? "max" : "min");
    if (given.count < 2)
        return FAIL_VALUE(env->error, ERROR_TYPE, "at least two arguments are needed");
    Value held = given.items[0];
    for (size_t i = 1; i < given.count && !error_failed(env->error); i++) {
        const Value choice[] = {operator_binary(env, call->op->code, given.items[i], held),
                                given.items[i], held};
        if (choice[0].kind == VALUE_ARRAY)
            held = cell_create(env, op_call_named(env, "where", choice, 3), 0);
        else if (choice[0].integer)
            held = given.items[i];
    }
    return held;
}

static Value build_sum(Call *call) {
    Env *env = call->env;
    size_t count;
    Value total = value_integer(0);
    if (!operator_count_items(env, call->args[0], &count))
        return NO_VALUE;
    for (size_t i = 0; i < count; i++) {
        const Value item = operator_item(env, call->args[0], i);
        if (item.kind == VALUE_ABSENT ||
            (total = operator_binary(env, OPERATOR_ADD, total, item)).kind == VALUE_ABSENT)
            return NO_VALUE;
    }
    return total;
}

static bool is_instance(Env *env, Value value, Value type) {
    static const char *const classes = "bool int float complex tuple list dict slice ndarray";
    const bool is_scalar = value.kind == VALUE_ARRAY && !value.cell;
    if (type.kind == VALUE_DTYPE)
        return is_scalar && value.node->dtype == type.dtype;
    const Span name = type.kind == VALUE_FUNCTION ? op_name(type.op) : span_of("");
    if (span_among(name, "generic number integer signedinteger unsignedinteger inexact floating "
                         "complexfloating"))
        return is_scalar && NP("issubdtype", value_dtype(value.node->dtype), type).integer;
    if (!span_among(name, classes))
        return FAIL(env->error, ERROR_TYPE, "the classes are the dtypes, their kinds, and: %s",
                    classes);
    // NumPy's float64 and complex128 are Python's too.
    if (is_scalar)
        return dtype_is_inexact(value.node->dtype) && value.node->dtype == dtype_find(name);
    return span_is(name, value_type_name(value)) ||
           (span_is(name, "int") && value.kind == VALUE_BOOL);
}

static Value build_isinstance(Call *call) {
    const Value types = call->args[1];
    bool found = false;
    for (size_t i = 0; !found && i < (types.kind == VALUE_TUPLE ? types.count : 1); i++)
        found = is_instance(call->env, call->args[0],
                            types.kind == VALUE_TUPLE ? types.items[i] : types);
    return value_bool(found);
}

// A reply has no text. What can be a result is passed on, for a program that ends with a print.
static Value build_print(Call *call) {
    enum { VALUES, SEPARATOR, END, FLUSH };
    Env *env = call->env;
    const Value given = call->args[VALUES];
    bool flushes;
    for (int i = SEPARATOR; i <= END; i++)
        if (value_is_given(call->args[i]) && call->args[i].kind != VALUE_STRING)
            return FAIL_VALUE(env->error, ERROR_TYPE, "sep and end must be strings");
    Value *shown = context_allocate(env->context, given.count, sizeof *shown);
    if (!shown || !argument_flag(env, call->args[FLUSH], &flushes))
        return NO_VALUE;
    size_t count = 0;
    for (const Value *item = given.items; item < given.items + given.count; item++)
        if (item->kind == VALUE_ARRAY || item->kind == VALUE_DICT || value_is_number(*item) ||
            value_is_sequence(*item))
            shown[count++] = *item;
    return count == 0   ? (Value){VALUE_NONE}
           : count == 1 ? *shown
                        : value_collection(VALUE_TUPLE, shown, count);
}

const Op ops_builtins[] = {
    {"len", "obj, /", RULE_OTHER, "The extent of the first axis, or the number of items.",
     build_len, 0, OP_PYTHON},
    {"int", "x, /", RULE_OTHER, "A number cut to a Python integer; as a dtype, int64.", build_int},
    {"float", "x, /", RULE_OTHER, "A number as a Python float; as a dtype, float64.", build_float},
    {"complex", "real=0, imag=0", RULE_OTHER, "A Python complex number; as a dtype, complex128.",
     build_complex},
    {"bool", "x, /", RULE_OTHER, "Whether a value is true; also the dtype.", build_bool},
    {"isinstance", "obj, class_or_tuple, /", RULE_OTHER, "Whether a value is of a class.",
     build_isinstance, 0, OP_PYTHON},
    {"range", "start, stop=None, step=1, /", RULE_OTHER, "Python integers; a single bound is stop.",
     build_range},
    {"builtins.min", "*values", RULE_OTHER,
     "What min(a, b, ...) is without np.: the smallest argument.", build_extreme, OPERATOR_LESS,
     OP_PYTHON},
    {"builtins.max", "*values", RULE_OTHER,
     "What max(a, b, ...) is without np.: the largest argument.", build_extreme, OPERATOR_GREATER,
     OP_PYTHON},
    {"builtins.sum", "iterable, /", RULE_OTHER,
     "What sum(... for ...) is without np.: the items, added with +.", build_sum, 0, OP_PYTHON},
    {"print", "*values, sep=' ', end='\\n', flush=False", RULE_OTHER,
     "Shows nothing, and gives the numbers and arrays among the values.", build_print, 0,
     OP_PYTHON},
    {NULL},
};
