#include "lang/interpreter.h"

#include "ops/convert.h"

static Value evaluate(Variables *variables, const Syntax *node);

// Ends one operation: places its error, or marks its result if it rests on a guess.
static Value settle(Env *env, const Syntax *node, Value result) {
    if (error_failed(env->error)) {
        error_locate(env->error, node->position.line, node->position.column);
        return NO_VALUE;
    }
    result.guessed |= env->guessed;
    env->guessed = false;
    return result;
}

static Value look_up(Variables *variables, Span name, bool called) {
    Env *env = variables->env;
    const Value *variable = table_get(&variables->values, name);
    if (variable && !called)
        return *variable;
    const Op *op = called ? op_find(env->table, span_of(""), name) : NULL;
    if (op)
        return (Value){VALUE_FUNCTION, .op = op};
    const Value known = op_find_value(env->table, span_of(""), name);
    if (known.kind == VALUE_DTYPE || (known.kind != VALUE_ABSENT && !variable))
        return known;
    if (variable)
        return *variable;
    if (span_among(name, "np cp numpy cupy"))
        return (Value){VALUE_MODULE, .string = span_of("")};

    Suggestion nearest = {.wanted = name};
    for (const TableEntry *entry = variables->values.head; entry; entry = table_next(entry))
        suggestion_offer(&nearest, table_key(entry));
    if (variables->suggest && !called)
        variables->suggest(variables->owner, &nearest);
    op_suggest(env->table, span_of(""), &nearest);
    return FAIL_VALUE(env->error, ERROR_NAME, "name '%.*s' is not defined%s", SPAN_PRINT(name),
                      nearest.text);
}

typedef struct {
    Value *values;
    size_t count;
} Items;

static bool append(Env *env, Items *items, Value value) {
    if (value.kind == VALUE_ABSENT ||
        !(items->values = context_grow(env->context, items->values, items->count, sizeof(Value))))
        return false;
    items->values[items->count++] = value;
    return true;
}

// The items of a tuple or list, or an array's along its first axis.
static bool append_each(Env *env, Items *items, Value value) {
    const bool has_rows = value.kind == VALUE_ARRAY && value.node->shape->axes > 0;
    if (!has_rows && !value_is_sequence(value))
        return FAIL(env->error, ERROR_TYPE, "%s cannot be unpacked",
                    value.kind == VALUE_ARRAY ? "an array without axes" : value_type_name(value));
    const size_t count = has_rows ? (size_t)value.node->shape->extents[0] : value.count;
    for (size_t i = 0; i < count; i++) {
        Value item = operator_subscript(env, value, value_integer(i));
        item.guessed |= value.guessed;
        if (!append(env, items, item))
            return false;
    }
    return true;
}

static bool append_item(Variables *variables, Items *items, const Syntax *item) {
    if (item->kind != SYNTAX_STARRED)
        return append(variables->env, items, evaluate(variables, item));
    const Value value = evaluate(variables, item->first);
    return value.kind != VALUE_ABSENT && append_each(variables->env, items, value);
}

// A repeated key keeps its first place and its last value.
static bool merge_keys(Env *env, Items *items) {
    Table places = {0};
    size_t kept = 0;
    for (size_t i = 0; i + 1 < items->count && !error_failed(env->error); i += 2) {
        const Value key = items->values[i], value = items->values[i + 1];
        if (key.kind != VALUE_STRING) {
            error_set(env->error, ERROR_TYPE, "a dict's keys must be strings, not a %s",
                      value_type_name(key));
            break;
        }
        Value *place = table_get(&places, key.string);
        if (!place) {
            place = &items->values[kept];
            kept += 2;
            if (!table_add(&places, key.string, place))
                (void)FAIL_HOST_MEMORY(env->error);
        }
        place[0] = key;
        place[1] = value;
    }
    table_clear(&places, NULL);
    items->count = kept;
    return !error_failed(env->error);
}

static Value evaluate_collection(Variables *variables, const Syntax *node) {
    static const Value nothing = {VALUE_ABSENT};
    Items items = {0};
    for (const Syntax *item = node->first; item; item = item->next)
        if (!append_item(variables, &items, item))
            return NO_VALUE;
    if (node->collection == VALUE_DICT && !merge_keys(variables->env, &items))
        return NO_VALUE;
    return value_collection(node->collection, items.values ? items.values : &nothing, items.count);
}

static Value call(Variables *variables, Value callee, const Syntax *link, bool bare) {
    Env *env = variables->env;
    Items items = {0};
    Span *names = NULL;
    size_t keywords = 0;
    if (callee.kind == VALUE_FUNCTION && callee.self && !append(env, &items, *callee.self))
        return NO_VALUE;
    for (const Syntax *argument = link->first; argument; argument = argument->next) {
        const bool named = argument->kind == SYNTAX_KEYWORD;
        if (!named && keywords > 0)
            return FAIL_VALUE(env->error, ERROR_SYNTAX, "a positional argument follows a keyword");
        if (!append_item(variables, &items, named ? argument->first : argument) ||
            (named && !(names = context_grow(env->context, names, keywords, sizeof *names))))
            return NO_VALUE;
        if (named)
            names[keywords++] = argument->name;
    }
    if (callee.kind == VALUE_DTYPE && keywords == 0 && items.count <= 1) {
        const Value arguments[] = {items.count ? items.values[0] : value_integer(0), callee};
        return op_call_named(env, "asarray", arguments, 2);
    }
    if (callee.kind != VALUE_FUNCTION)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' cannot be called like this",
                          value_type_name(callee));
    const Arguments arguments = {items.values, names, items.count - keywords, items.count, bare};
    return op_call(env, callee.op, &arguments);
}

static Value apply_link(Variables *variables, Value value, const Syntax *link, bool bare) {
    Env *env = variables->env;
    if (link->kind == SYNTAX_ATTRIBUTE)
        return operator_attribute(env, value, link->name);
    if (link->kind == SYNTAX_CALL)
        return call(variables, value, link, bare);
    const Value operand = evaluate(variables, link->first);
    if (operand.kind == VALUE_ABSENT)
        return NO_VALUE;
    return link->kind == SYNTAX_SUBSCRIPT ? operator_subscript(env, value, operand)
                                          : operator_binary(env, link->op, value, operand);
}

static Value evaluate_chain(Variables *variables, const Syntax *node) {
    const Syntax *head = node->first;
    bool bare = head->kind == SYNTAX_NAME && head->next->kind == SYNTAX_CALL;
    Value value = bare ? settle(variables->env, head, look_up(variables, head->name, true))
                       : evaluate(variables, head);
    for (const Syntax *link = head->next; link && value.kind != VALUE_ABSENT; link = link->next) {
        value = settle(variables->env, link, apply_link(variables, value, link, bare));
        bare = false;
    }
    return value;
}

// `guessed` gathers whether data made the choice.
static bool is_true(Env *env, const Syntax *node, Value value, bool *guessed) {
    bool truth = false;
    if (value.kind != VALUE_ABSENT)
        value_to_truth(env, value, &truth);
    *guessed |= settle(env, node, value).guessed;
    return truth;
}

// `and`, `or`, a conditional, and a comparison: these may leave operands unevaluated.
static Value evaluate_choice(Variables *variables, const Syntax *node) {
    Env *env = variables->env;
    const Syntax *child = node->first;
    bool guessed = false;
    if (node->kind == SYNTAX_CONDITIONAL) {
        const bool truth = is_true(env, node, evaluate(variables, child->next), &guessed);
        child = truth ? child : child->next->next;
    }
    Value value = evaluate(variables, child), left = value;
    while (node->kind != SYNTAX_CONDITIONAL && child->next && value.kind != VALUE_ABSENT) {
        const bool decides = node->kind != SYNTAX_COMPARISON || child != node->first;
        if (decides && is_true(env, child, value, &guessed) == (node->kind == SYNTAX_OR))
            break;
        child = child->next;
        value = evaluate(variables, node->kind == SYNTAX_COMPARISON ? child->first : child);
        if (node->kind == SYNTAX_COMPARISON && value.kind != VALUE_ABSENT) {
            const Value right = value;
            value = settle(env, child, operator_binary(env, child->op, left, right));
            left = right;
        }
    }
    env->guessed |= guessed;
    return value;
}

static bool assign(Variables *variables, const Syntax *target, Value value) {
    Env *env = variables->env;
    if (target->kind == SYNTAX_NAME)
        return variables_set(variables, target->name, value);
    size_t wanted = 0;
    for (const Syntax *item = target->first; item; item = item->next)
        wanted++;
    const Value length = op_call_named(env, "len", &value, 1);
    if (length.kind != VALUE_ABSENT && length.integer != (Integer)wanted)
        return FAIL(env->error, ERROR_VALUE, "%s values cannot be unpacked into %zu names",
                    integer_text(length.integer).text, wanted);
    Items items = {0};
    bool ok = length.kind != VALUE_ABSENT && append_each(env, &items, value);
    const Syntax *item = target->first;
    for (size_t i = 0; ok && item && i < items.count; i++, item = item->next)
        ok = assign(variables, item, items.values[i]);
    return ok;
}

static Value run_assignment(Variables *variables, const Syntax *node) {
    const Syntax *source = node->first;
    while (source->next)
        source = source->next;
    const Value value = evaluate(variables, source);
    for (const Syntax *target = node->first; target != source; target = target->next)
        if (value.kind == VALUE_ABSENT || !assign(variables, target, value))
            return NO_VALUE;
    return value;
}

static Value run_block(Variables *variables, const Syntax *node) {
    Value value = NO_VALUE;
    for (const Syntax *statement = node->first; statement && context_check(variables->env->context);
         statement = statement->next)
        value = evaluate(variables, statement);
    return value;
}

static Value evaluate_by_kind(Variables *variables, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return *node->value;
    case SYNTAX_NAME:
        return look_up(variables, node->name, false);
    case SYNTAX_COLLECTION:
        return evaluate_collection(variables, node);
    case SYNTAX_UNARY: {
        const Value operand = evaluate(variables, node->first);
        return operand.kind == VALUE_ABSENT ? operand
                                            : operator_unary(variables->env, node->op, operand);
    }
    case SYNTAX_CHAIN:
        return evaluate_chain(variables, node);
    case SYNTAX_ASSIGNMENT:
        return run_assignment(variables, node);
    case SYNTAX_BLOCK:
        return run_block(variables, node);
    default:
        return evaluate_choice(variables, node);
    }
}

static Value evaluate(Variables *variables, const Syntax *node) {
    Env *env = variables->env;
    if (error_failed(env->error))
        return NO_VALUE;
    // A guess made for an earlier operand of the caller says nothing about this one.
    const bool guessed = env->guessed;
    env->guessed = false;
    const Value value = settle(env, node, evaluate_by_kind(variables, node));
    env->guessed |= guessed;
    return value;
}

Value interpreter_run(Variables *variables, const Syntax *tree) {
    return evaluate(variables, tree);
}
