// Calls of every kind of value.
#include "lang/machine.h"
#include "runtime/masks.h"

// Puts a value before the arguments.
static bool prepend(Machine *machine, size_t base, Value value) {
    if (!machine_push(machine, value))
        return false;
    memmove(machine->stack + base + 1, machine->stack + base,
            (machine->height - 1 - base) * sizeof value);
    machine->stack[base] = value;
    return true;
}

// The arguments as a row takes them. They hold until the stack changes.
static bool view_arguments(Machine *machine, size_t base, size_t positional, Naming naming,
                           Arguments *arguments) {
    const Value *given = machine->stack + base;
    const size_t keywords = (machine->height - base - positional) / 2;
    *arguments = (Arguments){given, NULL, positional, positional + keywords, naming};
    if (keywords == 0)
        return true;
    Value *values = context_reserve(machine->env->context, arguments->count, sizeof *values);
    Span *names = context_reserve(machine->env->context, keywords, sizeof *names);
    if (!values || !names)
        return false;
    memcpy(values, given, positional * sizeof *values);
    for (size_t i = 0; i < keywords; i++) {
        names[i] = given[positional + 2 * i].string;
        values[positional + i] = given[positional + 2 * i + 1];
    }
    arguments->values = values;
    arguments->names = names;
    return true;
}

// A builder would run a generator with the collector paused, so its items are taken here.
static bool drain_iterators(Machine *machine, size_t base) {
    const size_t end = machine->height;
    for (size_t i = base; i < end; i++) {
        if (machine->stack[i].kind != VALUE_ITERATOR)
            continue;
        const Value list =
            mask_end_guessing(machine->env) && evaluate_spread(machine, machine->stack[i])
                ? machine_collect(machine, VALUE_LIST, end)
                : NO_VALUE;
        machine->height = end;
        if (list.kind == VALUE_ABSENT)
            return false;
        machine->stack[i] = list;
    }
    return true;
}

static Value call_row(Machine *machine, Value callee, size_t base, size_t positional) {
    Env *env = machine->env;
    const Op *op = callee.op;
    Arguments arguments;
    if (callee.naming != NAMING_QUALIFIED && span_starts_with(op_name(op), "builtins.") &&
        !(view_arguments(machine, base, positional, callee.naming, &arguments) &&
          (op = overloads_choose(env, op, &arguments))))
        return NO_VALUE;
    if (op->build) {
        const bool drains = !(op->flags & OP_PYTHON) || op->flags & OP_ITERATES;
        return (!drains || drain_iterators(machine, base)) &&
                       view_arguments(machine, base, positional, callee.naming, &arguments)
                   ? op_call(env, op, &arguments)
                   : NO_VALUE;
    }
    const Span outer = op_enter(env, op);
    const Value result = machine_call(machine, module_load_row(env, op), base, positional);
    env->graph->site.function = outer;
    if (error_failed(env->error) && outer.length == 0)
        op_blame(env, op);
    return result;
}

// Such as float32(1.5), which is a scalar.
static Value call_dtype(Machine *machine, Value dtype, size_t base, size_t positional) {
    Env *env = machine->env;
    if (positional > 1 || machine->height - base != positional)
        return FAIL_VALUE(env->error, ERROR_TYPE, "%s takes one value", dtype_name(dtype.dtype));
    const Value result = op_call_named(
        env, "asarray", (Value[]){positional ? machine->stack[base] : value_integer(0), dtype}, 2);
    return result.kind == VALUE_ARRAY && result.node->shape->axes == 0 ? cell_create(env, result, 0)
                                                                       : result;
}

static Value call_class(Machine *machine, Value class, size_t base, size_t positional) {
    Env *env = machine->env;
    const Value object = object_create(env, class);
    if (object.kind != VALUE_ABSENT && class.record->form != ERROR_NONE)
        object_set_attribute(env, object, span_of("args"),
                             iterator_collect(env, VALUE_TUPLE,
                                              (Value){VALUE_TUPLE, .items = machine->stack + base,
                                                      .count = positional}));
    if (error_failed(env->error) || !prepend(machine, base, object))
        return NO_VALUE;
    const Value initialise = object_find_special(env, object, "__init__");
    if (initialise.kind == VALUE_ABSENT)
        return machine->height == base + 1
                   ? object
                   : FAIL_VALUE(env->error, ERROR_TYPE, "%s() takes no arguments",
                                value_type_name(object));
    return machine_call(machine, initialise, base + 1, positional).kind == VALUE_NONE
               ? object
               : FAIL_VALUE(env->error, ERROR_TYPE, "__init__ must return None");
}

Value machine_call(Machine *machine, Value callee, size_t base, size_t positional) {
    Env *env = machine->env;
    const bool is_elementwise =
        callee.kind == VALUE_FUNCTION && callee.op->build && op_is_elementwise(callee.op);
    if (error_failed(env->error) || !env_check_stack(env) ||
        (!is_elementwise && !mask_end_guessing(env)))
        return NO_VALUE;
    if ((callee.kind == VALUE_FUNCTION || callee.kind == VALUE_DEFINITION) && callee.self) {
        // A method takes its object first, but a random function takes its generator as `seed=`.
        const bool seeds = callee.self->kind == VALUE_GENERATOR &&
                           !span_starts_with(op_name(callee.op), "Generator.");
        if (seeds ? !machine_push(machine, string_of(span_of("seed"))) ||
                        !machine_push(machine, *callee.self)
                  : !prepend(machine, base, *callee.self))
            return NO_VALUE;
        positional += !seeds;
    }
    switch (callee.kind) {
    case VALUE_FUNCTION:
        return call_row(machine, callee, base, positional);
    case VALUE_DEFINITION:
        return function_call(machine, callee, base, positional);
    case VALUE_CLASS:
        return call_class(machine, callee, base, positional);
    case VALUE_DTYPE:
        return call_dtype(machine, callee, base, positional);
    default:
        return python_is_callable(env, callee)
                   ? machine_call(machine, object_find_special(env, callee, "__call__"), base,
                                  positional)
                   : FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' cannot be called",
                                value_type_name(callee));
    }
}

static bool push_keywords(Machine *machine, Value dict) {
    Env *env = machine->env;
    if (dict.kind != VALUE_DICT)
        return FAIL(env->error, ERROR_TYPE, "'**' needs a dict, not a %s", value_type_name(dict));
    size_t position = 0;
    for (const Value *entry; (entry = mapping_next(dict, &position));)
        if (entry->kind != VALUE_STRING || !machine_push(machine, entry[0]) ||
            !machine_push(machine, entry[1]))
            return FAIL(env->error, ERROR_TYPE, "keywords must be strings");
    return true;
}

Value evaluate_call(Machine *machine, const Value *callee, const Syntax *link) {
    const size_t base = machine->height;
    const Syntax *keyword = link->first;
    bool is_traced = false;
    for (; keyword && machine->env->graph->recording && syntax_is_plain_item(keyword);
         keyword = keyword->next) {
        if (!machine_push(machine, evaluate_traced(machine, keyword)))
            return NO_VALUE;
        is_traced |= value_is_traced(machine->stack[machine->height - 1]);
    }
    if (!evaluate_items(machine, keyword, &keyword))
        return NO_VALUE;
    const size_t positional = machine->height - base;
    for (; keyword; keyword = keyword->next)
        if (keyword->kind == SYNTAX_KEYWORD
                ? !machine_push(machine, value_string(keyword->name)) ||
                      !machine_push(machine, evaluate(machine, keyword->first))
                : !push_keywords(machine, evaluate(machine, keyword->first)))
            return NO_VALUE;
    machine_begin(machine, link);
    machine->env->guessed |= callee->guessed && callee->kind != VALUE_FUNCTION;
    return (is_traced ? traced_call : machine_call)(machine, *callee, base, positional);
}

Value machine_call_back(Env *env, Value callee, const Arguments *arguments) {
    Machine *machine = env->machine;
    const size_t base = machine->height;
    bool ok = true;
    for (size_t i = 0; ok && i < arguments->count; i++)
        ok = (i < arguments->positional ||
              machine_push(machine, value_string(arguments->names[i - arguments->positional]))) &&
             machine_push(machine, cell_adopt(env, arguments->values[i]));
    const Value result = ok ? machine_call(machine, callee, base, arguments->positional) : NO_VALUE;
    machine->height = base;
    env->guessed |= result.guessed;
    return cell_adopt(env, machine_pin(machine, result));
}
