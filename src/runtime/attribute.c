// The attributes of operator.h: the members of modules, and the attributes and methods of values.
#include "runtime/cell.h"
#include "runtime/operator.h"
#include "runtime/python/python.h"
#include "runtime/table.h"
#include "runtime/view.h"

#include <stdio.h>

static Value module_attribute(Env *env, Value module, Span name, bool suggests) {
    // getattr could otherwise reach the library's own rows, by a name such as "core.blank".
    const Value found = memchr(name.data, '.', name.length)
                            ? NO_VALUE
                            : op_find_value(env->table, module.string, name);
    if (found.kind != VALUE_ABSENT)
        return op_realise(env, found);
    Suggestion nearest = {.wanted = name};
    if (suggests)
        op_suggest(env->table, module.string, &nearest);
    Span top = module.string;
    const bool is_top =
        op_find_value(env->table, span_of("import."), span_split(&top, '.')).kind != VALUE_ABSENT;
    return FAIL_VALUE(env->error, ERROR_MEMBER, "%s%.*s%.*s is not defined%s", is_top ? "" : "np.",
                      SPAN_PRINT(module.string), SPAN_PRINT(name), nearest.text);
}

static Value function_attribute(Env *env, const Op *function, Span name) {
    if (span_among(name, "__name__ __doc__"))
        return string_of(span_is(name, "__doc__") ? span_of(function->help)
                                                  : op_short_name(function));
    if (op_is_ufunc(function) && span_among(name, "nin nout nargs")) {
        const size_t operands = op_signature(function)->required;
        return value_integer(span_is(name, "nout") ? 1 : operands + span_is(name, "nargs"));
    }
    // Such as add.at and str.upper.
    char prefix[64];
    const Span own = op_short_name(function);
    snprintf(prefix, sizeof prefix, "%.*s.", (int)own.length, own.data);
    const Op *member = op_find(env->table, span_of(prefix), name);
    return member ? (Value){VALUE_FUNCTION, .op = member} : NO_VALUE;
}

static Value definition_attribute(Env *env, const Value *slots, Span name) {
    const Value set = slots[DEFINITION_ATTRIBUTES].kind == VALUE_DICT
                          ? mapping_get_name(env, slots[DEFINITION_ATTRIBUTES], name)
                          : NO_VALUE;
    return set.kind != VALUE_ABSENT                    ? set
           : span_among(name, "__name__ __qualname__") ? slots[DEFINITION_NAME]
           : span_is(name, "__doc__")                  ? slots[DEFINITION_HELP]
                                                       : NO_VALUE;
}

static Value dtype_attribute(Value value, Span name) {
    static const char *const letters[] = {[KIND_BOOL] = "b",
                                          [KIND_UNSIGNED] = "u",
                                          [KIND_SIGNED] = "i",
                                          [KIND_FLOAT] = "f",
                                          [KIND_COMPLEX] = "c"};
    if (span_is(name, "type")) {
        value.is_plain = true;
        return value;
    }
    // The first of its other names is its letter.
    if (span_is(name, "char"))
        return string_of((Span){dtype_aliases(value.dtype), 1});
    return span_is(name, "itemsize")           ? value_integer(dtype_size(value.dtype))
           : span_among(name, "name __name__") ? string_of(span_of(dtype_name(value.dtype)))
           : span_is(name, "kind") ? string_of(span_of(letters[dtype_kind(value.dtype)]))
                                   : NO_VALUE;
}

static Value field_of(Value value, const char *names, Span name) {
    Span fields = span_of(names);
    for (int item = 0; fields.length > 0; item++)
        if (span_equal(span_split(&fields, ' '), name))
            return value.items[item];
    return NO_VALUE;
}

// The commonest attributes, without a call.
static Value array_attribute(Env *env, Value array, Span name) {
    const View *view = !array.cell ? NULL : array.view ? array.view : array.cell->own;
    const Node *node = array.cell ? array.cell->node : array.node;
    const Shape *shape = view_shape(array);
    if (env->graph->recording && span_among(name, "shape size"))
        view_note_extents(env, array, false);
    return span_is(name, "shape")   ? value_shape(env->context, shape)
           : span_is(name, "ndim")  ? value_integer(shape->axes)
           : span_is(name, "size")  ? value_integer(shape->size)
           : span_is(name, "dtype") ? value_dtype(view ? view->dtype : node->dtype)
                                    : NO_VALUE;
}

// What the value holds under that name, or NO_VALUE.
static Value find_field(Env *env, Value value, Span name) {
    switch (value.kind) {
    case VALUE_ARRAY:
        return array_attribute(env, value, name);
    case VALUE_SLICE:
    case VALUE_RANGE:
        return field_of(value, "start stop step", name);
    case VALUE_TUPLE:
        return field_of(value, value.fields ? value.fields : "", name);
    case VALUE_DTYPE:
        return dtype_attribute(value, name);
    case VALUE_FUNCTION:
        return function_attribute(env, value.op, name);
    case VALUE_DEFINITION:
        return definition_attribute(env, value.record->slots, name);
    case VALUE_CLASS:
    case VALUE_OBJECT:
    case VALUE_SUPER:
        return object_attribute(env, value, name);
    case VALUE_NAMESPACE: {
        const Value *variable = env->interpreter->find_global(env, value.record, name);
        return variable ? *variable : NO_VALUE;
    }
    default:
        return NO_VALUE;
    }
}

// How the names of the value's methods begin in the table; NULL if it has none.
static const char *find_prefix(const Env *env, Value value, Span name) {
    if (value.kind == VALUE_GENERATOR)
        return op_find(env->table, span_of("Generator."), name) ||
                       span_among(name, "seed default_rng RandomState")
                   ? "Generator."
                   : "random.";
    if (value.kind == VALUE_FUNCTION && !value.self && op_is_ufunc(value.op))
        return "ufunc.";
    const char *prefix = python_method_prefix(value);
    // A bare function of numbers gives a Python number where NumPy gives a scalar with methods.
    return value_is_number(value) && !op_find(env->table, span_of(prefix), name) ? "ndarray."
                                                                                 : prefix;
}

static Value get_attribute(Env *env, Value value, Span name, bool suggests) {
    if (value.kind == VALUE_MODULE)
        return module_attribute(env, value, name, suggests);
    Value field = find_field(env, value, name);
    if (field.kind != VALUE_ABSENT || error_failed(env->error)) {
        field.guessed |= value.guessed;
        return field;
    }
    const char *prefix = find_prefix(env, value, name);
    const Op *op = prefix ? op_find(env->table, span_of(prefix), name) : NULL;
    if (!op) {
        Suggestion nearest = {.wanted = name};
        if (prefix && suggests)
            op_suggest(env->table, span_of(prefix), &nearest);
        return FAIL_VALUE(env->error, ERROR_ATTRIBUTE, "'%s' has no attribute '%.*s'%s",
                          value_type_name(value), SPAN_PRINT(name), nearest.text);
    }
    if (op->flags & OP_ATTRIBUTE && !op->build)
        return env->interpreter->call(env, (Value){VALUE_FUNCTION, .op = op},
                                      &(Arguments){&value, NULL, 1, 1});
    if (op->flags & OP_ATTRIBUTE)
        return op_call(env, op,
                       &(Arguments){&value, NULL, 1, 1,
                                    value_is_number(value) ? NAMING_EITHER : NAMING_QUALIFIED});
    return value_bind(env->context, (Value){VALUE_FUNCTION, .op = op}, value);
}

Value operator_attribute(Env *env, Value value, Span name) {
    return get_attribute(env, value, name, true);
}

Value operator_try_attribute(Env *env, Value value, Span name) {
    return get_attribute(env, value, name, false);
}

bool operator_set_attribute(Env *env, Value value, Span name, Value item) {
    if (value.kind == VALUE_OBJECT || value.kind == VALUE_CLASS ||
        (value.kind == VALUE_DEFINITION && !value.self && !value_is_shared(value)))
        return object_set_attribute(env, value, name, item);
    Value *variable = value.kind == VALUE_NAMESPACE
                          ? env->interpreter->find_global(env, value.record, name)
                          : NULL;
    if (variable) {
        *variable = item;
        return true;
    }
    // An array's attribute is set by a hidden row, such as "ndarray.__set_shape".
    const Op *setter = value.kind == VALUE_ARRAY && item.kind != VALUE_ABSENT
                           ? op_find(env->table, span_of("ndarray.__set_"), name)
                           : NULL;
    if (setter)
        return op_call(env, setter, &(Arguments){(Value[]){value, item}, NULL, 2, 2}).kind !=
               VALUE_ABSENT;
    return FAIL(env->error, ERROR_ATTRIBUTE, "the attribute '%.*s' of a '%s' cannot be changed",
                SPAN_PRINT(name), value_type_name(value));
}
