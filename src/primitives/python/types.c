// Python's functions that ask about a value's type and attributes.
#include "runtime/compose.h"
#include "runtime/operator.h"
#include "runtime/python/python.h"
#include "runtime/table.h"

#define KINDS_OF_SCALARS                                                                           \
    "generic number integer signedinteger unsignedinteger inexact floating complexfloating"
#define BUILT_IN_TYPES                                                                             \
    "bool int float complex str tuple list dict set slice range type object ndarray dtype "        \
    "NoneType function module iterator Generator"

const char *python_method_prefix(Value value) {
    static const char *const prefixes[VALUE_BOX + 1] = {
        [VALUE_BOOL] = "int.",           [VALUE_INTEGER] = "int.", [VALUE_FLOAT] = "float.",
        [VALUE_COMPLEX] = "complex.",    [VALUE_STRING] = "str.",  [VALUE_TUPLE] = "tuple.",
        [VALUE_LIST] = "list.",          [VALUE_DICT] = "dict.",   [VALUE_SET] = "set.",
        [VALUE_SLICE] = "slice.",        [VALUE_RANGE] = "range.", [VALUE_ARRAY] = "ndarray.",
        [VALUE_DICT_VIEW] = "dict_view."};
    return prefixes[value.kind];
}

Value python_type(Env *env, Value value) {
    if (value.kind == VALUE_OBJECT)
        return value.record->slots[OBJECT_CLASS];
    if (value_is_scalar(value))
        return (Value){VALUE_DTYPE, .is_plain = true, .dtype = value.node->dtype};
    static const char *const prefixes[] = {"builtins.", "core.", ""};
    const Op *op = NULL;
    for (size_t i = 0; !op && i < COUNT_OF(prefixes); i++)
        op = op_find(env->table, span_of(prefixes[i]), span_of(value_type_name(value)));
    return (Value){VALUE_FUNCTION,
                   .op = op ? op : op_find(env->table, span_of("builtins."), span_of("object"))};
}

bool python_is_callable(Env *env, Value value) {
    if (value.kind == VALUE_OBJECT)
        return class_find(env, value.record->slots[OBJECT_CLASS], span_of("__call__")).kind !=
               VALUE_ABSENT;
    return value.kind == VALUE_FUNCTION || value.kind == VALUE_DEFINITION ||
           value.kind == VALUE_CLASS || value.kind == VALUE_DTYPE;
}

bool python_is_type(Value value) {
    return value.kind == VALUE_CLASS || value.kind == VALUE_DTYPE ||
           (value.kind == VALUE_FUNCTION && !value.self &&
            span_among(op_short_name(value.op), BUILT_IN_TYPES " " KINDS_OF_SCALARS));
}

static bool is_subtype(Env *env, Value type, Value base) {
    if (base.kind == VALUE_TUPLE) {
        bool found = false;
        for (size_t i = 0;
             !found && i < base.count && env_check_stack(env) && context_check(env->context); i++)
            found = is_subtype(env, type, base.items[i]);
        return found;
    }
    if (!python_is_type(base))
        return FAIL(env->error, ERROR_TYPE, "a class or a tuple of classes is needed, not this %s",
                    value_type_name(base));
    if (base.kind != VALUE_FUNCTION)
        return base.kind == type.kind &&
               (base.kind == VALUE_CLASS ? class_derives(type, base) : base.dtype == type.dtype);
    const Span name = op_short_name(base.op);
    if (span_is(name, "object") || (type.kind == VALUE_FUNCTION && type.op == base.op))
        return true;
    if (span_among(name, KINDS_OF_SCALARS))
        return (type.kind == VALUE_DTYPE ||
                (type.kind == VALUE_FUNCTION && span_among(op_name(type.op), KINDS_OF_SCALARS))) &&
               NP("issubdtype", type, base).integer;
    // NumPy's float64 and complex128 are Python's too.
    if (type.kind == VALUE_DTYPE)
        return dtype_is_inexact(type.dtype) && type.dtype == dtype_find(name);
    return type.kind == VALUE_FUNCTION && span_is(name, "int") &&
           span_is(op_short_name(type.op), "bool");
}

static Value build_type(Call *call) {
    const Value value = call->args[0];
    const bool is_class = python_is_type(value) && (value.kind != VALUE_DTYPE || value.is_plain);
    return python_type(call->env, is_class ? (Value){VALUE_CLASS} : value);
}

static Value build_isinstance(Call *call) {
    return value_bool(is_subtype(call->env, build_type(call), call->args[1]));
}

static Value build_issubclass(Call *call) {
    if (!python_is_type(call->args[0]))
        return FAIL_VALUE(call->env->error, ERROR_TYPE, "the first argument must be a class");
    return value_bool(is_subtype(call->env, call->args[0], call->args[1]));
}

static Value build_callable(Call *call) {
    return value_bool(python_is_callable(call->env, call->args[0]));
}

static Value build_hash(Call *call) {
    const Value value = call->args[0];
    uint32_t hash;
    if (value_is_whole(value))
        return value_integer(value.integer);
    const Value number = value_is_scalar(value) ? value_to_number(call->env, value) : value;
    const c128 z = value_is_number(number) ? value_as_complex(number) : (c128){0, 1};
    if (z.im == 0 && z.re == floor(z.re) && fabs(z.re) < 0x1p127)
        return value_integer(value_is_whole(number) ? number.integer : (Integer)z.re);
    return python_hash(call->env, value, &hash) ? value_integer(hash) : NO_VALUE;
}

enum { GET, HAS, SET, DELETE };

// `code` is one of the above.
static Value build_attribute(Call *call) {
    enum { OBJECT, NAME, THIRD };
    Env *env = call->env;
    const Value *args = call->args;
    if (args[NAME].kind != VALUE_STRING)
        return FAIL_VALUE(env->error, ERROR_TYPE, "an attribute's name must be a string");
    if (call->op->code >= SET)
        return value_none_if(
            operator_set_attribute(env, args[OBJECT], args[NAME].string, args[THIRD]));
    // A Python number lends NumPy's methods to a plain `x.name`, but does not claim to have them.
    if (value_is_number(args[OBJECT]) && !span_among(args[NAME].string, "real imag") &&
        !op_find(env->table, span_of(python_method_prefix(args[OBJECT])), args[NAME].string))
        error_set(env->error, ERROR_ATTRIBUTE, "'%s' has no attribute '%.*s'",
                  value_type_name(args[OBJECT]), SPAN_PRINT(args[NAME].string));
    const bool may_miss = call->op->code == HAS || args[THIRD].kind != VALUE_ABSENT;
    const Value found = error_failed(env->error) ? NO_VALUE
                        : may_miss ? operator_try_attribute(env, args[OBJECT], args[NAME].string)
                                   : operator_attribute(env, args[OBJECT], args[NAME].string);
    const bool is_missing = env->error->kind == ERROR_ATTRIBUTE || env->error->kind == ERROR_MEMBER;
    if (is_missing && may_miss)
        env_clear_error(env);
    return call->op->code == HAS ? value_bool(!is_missing) : is_missing ? args[THIRD] : found;
}

static Value build_object(Call *call) {
    Env *env = call->env;
    const Value members = mapping_create(env, VALUE_DICT);
    const Value class =
        members.cell ? class_create(env, span_of("object"), NO_VALUE, members, false) : NO_VALUE;
    return class.kind == VALUE_ABSENT ? class : object_create(env, class);
}

static Value build_super(Call *call) {
    Env *env = call->env;
    const Value class = call->args[0], owner = call->args[1],
                owners = owner.kind == VALUE_OBJECT ? python_type(env, owner) : owner;
    if (class.kind != VALUE_CLASS || owners.kind != VALUE_CLASS || !class_derives(owners, class))
        return FAIL_VALUE(env->error, ERROR_TYPE, "a class and an object of that class are needed");
    const Value view = value_record(env->context, VALUE_SUPER, 2);
    if (view.kind != VALUE_ABSENT) {
        view.record->slots[0] = class;
        view.record->slots[1] = owner;
    }
    return view;
}

static Value build_nothing(Call *call) {
    return FAIL_VALUE(call->env->error, ERROR_TYPE, "values of this type cannot be created");
}

#define TYPE(name) PYTHON_ROW("core." name, "*args", "A type.", build_nothing, 0, OP_HIDDEN)

const Op ops_types[] = {
    PYTHON_ROW("builtins.type", "obj, /", "A value's class.", build_type, 0, 0),
    PYTHON_ROW("builtins.isinstance", "obj, class_or_tuple, /", "Whether a value is of a class.",
               build_isinstance, 0, 0),
    PYTHON_ROW("builtins.issubclass", "cls, class_or_tuple, /",
               "Whether a class derives from another.", build_issubclass, 0, 0),
    PYTHON_ROW("builtins.callable", "obj, /", "Whether a value can be called.", build_callable, 0,
               0),
    PYTHON_ROW("builtins.hash", "obj, /", "A number that equal keys share.", build_hash, 0, 0),
    PYTHON_ROW("builtins.getattr", "obj, name, default=..., /",
               "The attribute, or else the default.", build_attribute, GET, 0),
    PYTHON_ROW("builtins.hasattr", "obj, name, /", "Whether there is such an attribute.",
               build_attribute, HAS, 0),
    PYTHON_ROW("builtins.setattr", "obj, name, value, /", "Sets an attribute.", build_attribute,
               SET, 0),
    PYTHON_ROW("builtins.delattr", "obj, name, /", "Deletes an attribute.", build_attribute, DELETE,
               0),
    PYTHON_ROW("builtins.object", "",
               "An object that equals no other; also the base of every class.", build_object, 0, 0),
    PYTHON_ROW("builtins.super", "cls, obj, /",
               "The object as its next base class has it. In a method, write super().", build_super,
               0, 0),
    TYPE("NoneType"),
    TYPE("function"),
    TYPE("module"),
    TYPE("iterator"),
    TYPE("dict_keys"),
    TYPE("dict_values"),
    TYPE("dict_items"),
    TYPE("Generator"),
    {NULL},
};
