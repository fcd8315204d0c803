// Binds a call's arguments to a row's parameters, by Python's rules.
#include "graph/run/recording.h"
#include "runtime/cell.h"
#include "runtime/convert.h"
#include "runtime/masking.h"
#include "runtime/masks.h"
#include "runtime/order.h"
#include "runtime/output.h"
#include "runtime/sharing.h"
#include "runtime/table.h"
#include "runtime/view.h"

#include <stdio.h>

static bool bind_keyword(Call *call, const Signature *signature, Span name, Value value) {
    for (size_t i = 0; i < signature->count; i++) {
        if (!span_equal(name, signature->names[i]))
            continue;
        if (call->args[i].kind != VALUE_ABSENT)
            return FAIL(call->env->error, ERROR_TYPE, "the argument '%.*s' is given twice",
                        SPAN_PRINT(name));
        call->args[i] = value;
        return true;
    }
    Suggestion nearest = {.wanted = name};
    for (size_t i = 0; i < signature->count; i++)
        suggestion_offer(&nearest, signature->names[i]);
    return FAIL(call->env->error, ERROR_TYPE,
                "the keyword argument '%.*s' is not supported; the parameters are (%s)%s",
                SPAN_PRINT(name), call->op->parameters, nearest.text);
}

static Value gather_keywords(Env *env, const Arguments *arguments) {
    const size_t count = arguments->count - arguments->positional;
    Value *items = context_allocate(env->context, 2 * count, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        items[2 * i] = value_string(arguments->names[i]);
        items[2 * i + 1] = arguments->values[arguments->positional + i];
    }
    return cell_adopt(env, value_collection(VALUE_DICT, items, 2 * count));
}

// The arguments that mean the same in every row; absent where they are not given.
typedef struct {
    Value out, where, initial;
} Common;

// `given` is the argument of a parameter with that meaning.
static bool read_common(Call *call, Meaning meaning, Value *given, Common *common) {
    Env *env = call->env;
    switch (meaning) {
    case MEANING_OUT:
        // A ufunc also takes a tuple, with an item for each result.
        if (given->kind == VALUE_TUPLE && given->count == 1 && op_is_elementwise(call->op))
            *given = given->items[0];
        common->out = value_is_given(*given) ? *given : NO_VALUE;
        return true;
    case MEANING_INITIAL:
        common->initial = *given;
        return true;
    case MEANING_WHERE:
        common->where = given->kind == VALUE_BOOL && given->integer ? NO_VALUE : *given;
        *given = NO_VALUE;
        return true;
    case MEANING_CASTING:
        call->casting = &given->string;
        return argument_casting(env, *given, &(Span){0});
    case MEANING_ORDER:
        return order_read_for_operands(call, *given);
    case MEANING_SUBOK: // there are no subclasses to keep
        return argument_flag(env, *given, &(bool){false});
    default:
        return FAIL(env->error, ERROR_VALUE,
                    "the argument 'device' must be None; the request chooses the device");
    }
}

static bool bind(Call *call, const Arguments *arguments, Common *common) {
    Error *error = call->env->error;
    const Signature *signature = op_signature(call->op);
    const size_t direct = MIN(arguments->positional, signature->positional);
    for (size_t i = 0; i < direct; i++)
        call->args[i] = arguments->values[i];
    if (signature->gathers)
        call->args[signature->positional] =
            (Value){VALUE_TUPLE, .items = arguments->values + direct,
                    .count = arguments->positional - direct};
    else if (direct < arguments->positional)
        return FAIL(error, ERROR_TYPE, "%zu positional arguments are too many for (%s)",
                    arguments->positional, call->op->parameters);
    if (signature->gathers_keywords)
        call->args[signature->count - 1] = gather_keywords(call->env, arguments);
    for (size_t i = arguments->positional; i < arguments->count && !signature->gathers_keywords;
         i++)
        if (!bind_keyword(call, signature, arguments->names[i - arguments->positional],
                          arguments->values[i]))
            return false;
    const size_t looked_at = arguments->count > arguments->positional
                                 ? signature->count
                                 : MAX(direct, signature->required);
    for (size_t i = 0; i < looked_at; i++) {
        if (i < signature->required && call->args[i].kind == VALUE_ABSENT)
            return FAIL(error, ERROR_TYPE, "the argument '%.*s' of (%s) is missing",
                        SPAN_PRINT(signature->names[i]), call->op->parameters);
        const Meaning meaning = signature->meanings[i];
        if (meaning != MEANING_OWN && value_is_given(call->args[i]) &&
            !read_common(call, meaning, &call->args[i], common))
            return false;
    }
    return !error_failed(error);
}

// A bare function of Python numbers gives a Python number, which leaves an array's dtype alone.
static Value weaken(const Call *call, const Arguments *arguments, Value result) {
    if (arguments->naming < NAMING_EITHER || !op_is_elementwise(call->op) ||
        result.kind != VALUE_ARRAY || result.node->kind != NODE_CONSTANT)
        return result;
    for (size_t i = 0; i < arguments->count; i++)
        if (!value_is_number(arguments->values[i]) && value_is_given(arguments->values[i]))
            return result;
    return value_of_element(result.node->dtype, &result.node->value);
}

// Python's own functions pass values on, so only the arguments themselves are brought up to date.
static Value read_arguments(Env *env, const Op *op, const Arguments *given) {
    Value values = {VALUE_TUPLE, .items = given->values, .count = given->count};
    if (!(op->flags & OP_PYTHON))
        return cell_read_within(env, values, CELL_ANY_DEPTH);
    Value *items = context_reserve(env->context, values.count, sizeof *items);
    for (size_t i = 0; items && i < values.count; i++)
        items[i] = value_is_flat(values.items[i]) ? cell_read_flat(env, values.items[i])
                                                  : cell_read(env, values.items[i]);
    return value_collection(VALUE_TUPLE, items, values.count);
}

static Value build(Env *env, const Op *op, const Arguments *given) {
    const Value values = read_arguments(env, op, given);
    Arguments arguments = *given;
    arguments.values = values.items;
    Call bound = {env, env->graph, op, {{0}}, op->flags};
    Common common = {0};
    if (values.kind == VALUE_ABSENT || !bind(&bound, &arguments, &common))
        return NO_VALUE;
    bound.first = &bound.args[0];
    Call call = bound;
    const Value out = common.out;
    if (out.kind != VALUE_ABSENT && !output_prepare(&call, out))
        return NO_VALUE;
    const Value result = common.where.kind == VALUE_ABSENT
                             ? weaken(&call, &arguments, op->build(&call))
                             : masking_build(&call, common.where, out, common.initial);
    bound.flags = call.flags;
    bound.order = call.order;
    bound.added_axes = call.added_axes;
    if (error_failed(env->error))
        return NO_VALUE;
    return out.kind == VALUE_ABSENT ? sharing_give_cells(&bound, result)
                                    : output_write(env, op, result, out, call.casting);
}

// As a program writes it; empty for one that serves an operator, a method or the library.
static Span public_name(const Op *op) {
    Span name = op_name(op);
    if (span_among(name, "method_outcome elementwise_kernel reduction_kernel") ||
        (span_starts_with(name, "core.") && !span_among(name, "core.min core.max")))
        return span_of("");
    if (span_starts_with(name, "ndarray.") || span_starts_with(name, "builtins.") ||
        span_starts_with(name, "core."))
        span_split(&name, '.');
    return span_starts_with(op_short_name(op), "_") ? span_of("") : name;
}

Span op_enter(Env *env, const Op *op) {
    Site *site = &env->graph->site;
    const Span outer = site->function;
    if (outer.length == 0)
        site->function = op_name(op);
    return outer;
}

void op_blame(Env *env, const Op *op) {
    // An error that has a place arose in a function of the user's, or in an earlier call.
    const Span name = public_name(op);
    if (name.length == 0 || env->error->line != 0 || env->failure.module.data)
        return;
    char subject[64];
    snprintf(subject, sizeof subject, "%.*s", (int)name.length, name.data);
    if (!span_starts_with(span_of(env->error->message), subject) ||
        env->error->message[name.length] != ':')
        error_prefix(env->error, subject);
}

// The arrays of a builder may have no cells, and a program's have.
static Value *give_cells(Env *env, const Value *given, size_t count) {
    Value *values = context_reserve(env->context, count, sizeof *values);
    for (size_t i = 0; values && i < count; i++) {
        values[i] = given[i];
        if (given[i].kind == VALUE_TUPLE && !given[i].is_plain && env_check_stack(env))
            values[i].items = give_cells(env, given[i].items, given[i].count);
        else if (!given[i].cell)
            values[i] = cell_create(env, given[i], 0);
    }
    return values;
}

static Value call_library(Env *env, const Op *op, const Arguments *given) {
    const Value *values = give_cells(env, given->values, given->count);
    if (error_failed(env->error))
        return NO_VALUE;
    Arguments arguments = *given;
    arguments.values = values;
    const Value result = env->interpreter->call(env, (Value){VALUE_FUNCTION, .op = op}, &arguments);
    return op->flags & OP_PYTHON ? result : cell_read_within(env, result, CELL_ANY_DEPTH);
}

// In a recorded loop, tells which extents the nodes of a call were built for.
static void note_extents(Env *env, const Op *op, const Arguments *arguments, Value result) {
    const bool takes_any = op_is_elementwise(op) || op->flags & OP_ANY_EXTENTS;
    for (const Value *value = arguments->values;
         value < arguments->values + arguments->count && env->graph->recording; value++)
        if (value->kind == VALUE_ARRAY)
            view_note_extents(env, *value, takes_any);
        else if (!value_is_atom(*value) && value->kind != VALUE_STRING &&
                 (value->cell || !value->is_plain))
            env->graph->recording->needs_equal_counts = true;
    if (result.kind == VALUE_ARRAY)
        view_note_extents(env, result, true);
}

Value op_call(Env *env, const Op *op, const Arguments *arguments) {
    if (!op_is_elementwise(op) && !mask_end_guessing(env))
        return NO_VALUE;
    const Span outer = op_enter(env, op);
    env->builders++;
    const Value result = op->build ? build(env, op, arguments) : call_library(env, op, arguments);
    env->builders--;
    env->graph->site.function = outer;
    if (env->graph->recording && env->builders == 0)
        note_extents(env, op, arguments, result);

    // An operand's value does not decide the shape of an elementwise result.
    const bool keeps_shape = op_is_elementwise(op) && result.kind == VALUE_ARRAY;
    for (size_t i = 0; i < arguments->count; i++)
        env->guessed |=
            arguments->values[i].guessed && !(keeps_shape && value_is_number(arguments->values[i]));
    if (!error_failed(env->error))
        return result;
    if (outer.length == 0)
        op_blame(env, op);
    return NO_VALUE;
}

Value op_call_named(Env *env, const char *name, const Value *values, size_t count) {
    const Arguments arguments = {values, NULL, count, count};
    return op_call(env, op_find(env->table, span_of(""), span_of(name)), &arguments);
}
