// operator_attribute of operator.h: the members of modules, and the attributes and methods of
// values.
#include "ops/operator.h"
#include "ops/table.h"

#include <stdio.h>

static Value module_attribute(Env *env, Value module, Span name) {
    const Value found = op_find_value(env->table, module.string, name);
    if (found.kind != VALUE_ABSENT)
        return found;
    if (module.string.length == 0 && span_among(name, "cuda get_default_memory_pool"))
        return FAIL_VALUE(
            env->error, ERROR_MEMBER,
            "cp.%.*s is not defined; the request chooses the device, waits for it and "
            "frees its memory, so remove this line",
            SPAN_PRINT(name));
    Suggestion nearest = {.wanted = name};
    op_suggest(env->table, module.string, &nearest);
    return FAIL_VALUE(env->error, ERROR_MEMBER, "%s%.*s%.*s is not defined%s",
                      span_among(module.string, "math. scipy. cupyx.") ? "" : "np.",
                      SPAN_PRINT(module.string), SPAN_PRINT(name), nearest.text);
}

// Such as add.at.
static const Op *find_member(const Env *env, const Op *function, Span name) {
    char prefix[64];
    const Span own = op_name(function);
    snprintf(prefix, sizeof prefix, "%.*s.", (int)own.length, own.data);
    return op_find(env->table, span_of(prefix), name);
}

// What the value holds under that name, or NO_VALUE.
static Value find_field(Env *env, Value value, Span name) {
    Span fields = span_of(value.kind == VALUE_SLICE                   ? "start stop step"
                          : value.kind == VALUE_TUPLE && value.fields ? value.fields
                                                                      : "");
    for (int item = 0; fields.length > 0; item++)
        if (span_equal(span_split(&fields, ' '), name))
            return value.kind == VALUE_SLICE ? value.items[item]
                                             : operator_subscript(env, value, value_integer(item));
    const Op *member = value.kind == VALUE_FUNCTION ? find_member(env, value.op, name) : NULL;
    if (member)
        return (Value){VALUE_FUNCTION, .op = member};
    if (value.kind != VALUE_DTYPE)
        return NO_VALUE;
    static const char *const letters[] = {[KIND_BOOL] = "b",
                                          [KIND_UNSIGNED] = "u",
                                          [KIND_SIGNED] = "i",
                                          [KIND_FLOAT] = "f",
                                          [KIND_COMPLEX] = "c"};
    return span_is(name, "itemsize") ? value_integer(dtype_size(value.dtype))
           : span_is(name, "name")   ? value_string(span_of(dtype_name(value.dtype)))
           : span_is(name, "kind")   ? value_string(span_of(letters[dtype_kind(value.dtype)]))
           : span_is(name, "type")   ? value
                                     : NO_VALUE;
}

// How the names of the value's methods begin in the table; NULL if it has none.
static const char *find_class(const Env *env, Value value, Span name) {
    // A bare function of numbers gives a Python number where NumPy gives a scalar with methods.
    if (value.kind == VALUE_ARRAY || value_is_number(value))
        return "ndarray.";
    if (value.kind == VALUE_GENERATOR)
        return op_find(env->table, span_of("Generator."), name) ||
                       span_among(name, "seed default_rng RandomState")
                   ? "Generator."
                   : "random.";
    return value.kind == VALUE_LIST ? "list." : value.kind == VALUE_DICT ? "dict." : NULL;
}

Value operator_attribute(Env *env, Value value, Span name) {
    if (value.kind == VALUE_MODULE)
        return module_attribute(env, value, name);
    const Value field = find_field(env, value, name);
    if (field.kind != VALUE_ABSENT)
        return field;
    const char *class = find_class(env, value, name);
    const Op *op = class ? op_find(env->table, span_of(class), name) : NULL;
    if (!op) {
        Suggestion nearest = {.wanted = name};
        if (class)
            op_suggest(env->table, span_of(class), &nearest);
        return FAIL_VALUE(env->error, ERROR_ATTRIBUTE, "'%s' has no attribute '%.*s'%s",
                          value_type_name(value), SPAN_PRINT(name), nearest.text);
    }
    if (op->flags & OP_ATTRIBUTE)
        return op_call(env, op, &(Arguments){&value, NULL, 1, 1, value_is_number(value)});
    Value *self = context_allocate(env->context, 1, sizeof *self);
    if (!self)
        return NO_VALUE;
    *self = value;
    return (Value){VALUE_FUNCTION, .op = op, .self = self};
}
