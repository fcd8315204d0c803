// Evaluates expressions.
#include "lang/machine.h"
#include "ops/cell.h"
#include "ops/convert.h"

static Value refuse_name(Machine *machine, const Syntax *node, bool called) {
    Env *env = machine->env;
    const Variables *variables = machine->variables;
    const Span name = node->name;
    if (node->variable->is_assigned && (node->variable->is_local || machine->is_astray))
        return FAIL_VALUE(env->error, machine->is_astray ? ERROR_VALUE : ERROR_NAME,
                          "the function reads '%.*s' before it assigns it", SPAN_PRINT(name));
    Suggestion nearest = {.wanted = name};
    for (const TableEntry *entry = variables->values.head; entry; entry = table_next(entry))
        if (((const Variable *)table_value(entry))->value.kind != VALUE_ABSENT)
            suggestion_offer(&nearest, table_key(entry));
    if (variables->suggest && !called)
        variables->suggest(variables->owner, &nearest);
    op_suggest(env->table, span_of(""), &nearest);
    return FAIL_VALUE(env->error, ERROR_NAME, "name '%.*s' is not defined%s", SPAN_PRINT(name),
                      nearest.text);
}

static Value look_up(Machine *machine, const Syntax *node, bool called) {
    const OpTable *table = machine->env->table;
    const Value held = *machine_variable(machine, node->variable);
    const bool is_set = held.kind != VALUE_ABSENT;
    if (is_set && (!called || held.kind == VALUE_FUNCTION || held.kind == VALUE_DEFINITION))
        return held;
    const Op *op = called ? op_find(table, span_of(""), node->name) : NULL;
    if (op)
        return (Value){VALUE_FUNCTION, .op = op};
    if (!called && node->variable->is_local)
        return refuse_name(machine, node, called);
    const Value known = op_find_value(table, span_of(""), node->name);
    if (known.kind == VALUE_DTYPE || (known.kind != VALUE_ABSENT && !is_set))
        return known;
    if (is_set)
        return held;
    return refuse_name(machine, node, called);
}

bool evaluate_items(Machine *machine, const Syntax *first) {
    Env *env = machine->env;
    for (const Syntax *item = first; item; item = item->next) {
        const bool wraps = item->kind == SYNTAX_STARRED || item->kind == SYNTAX_KEYWORD;
        const Value value = evaluate(machine, wraps ? item->first : item);
        size_t count = 0;
        if (item->kind != SYNTAX_STARRED
                ? !machine_push(machine, value)
                : value.kind == VALUE_ABSENT || !operator_count_items(env, value, &count) ||
                      !operator_check_items(env, value, count))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!machine_push(machine, cell_adopt(env, operator_item(env, value, i))))
                return false;
    }
    return true;
}

// A repeated key keeps its first place and its last value.
static bool merge_keys(Machine *machine, size_t base) {
    Env *env = machine->env;
    Value *items = machine->stack;
    Table places = {0};
    size_t kept = base;
    for (size_t i = base; i + 1 < machine->height && !error_failed(env->error); i += 2) {
        const Value key = items[i], value = items[i + 1];
        if (key.kind != VALUE_STRING) {
            error_set(env->error, ERROR_TYPE, "a dict's keys must be strings, not a %s",
                      value_type_name(key));
            break;
        }
        Value *place = table_get(&places, key.string);
        if (!place) {
            place = &items[kept];
            kept += 2;
            if (!table_add(&places, key.string, place))
                (void)FAIL_HOST_MEMORY(env->error);
        }
        place[0] = key;
        place[1] = value;
    }
    table_clear(&places, NULL);
    machine->height = kept;
    return !error_failed(env->error);
}

static Value evaluate_collection(Machine *machine, const Syntax *node) {
    const size_t base = machine->height;
    if (!evaluate_items(machine, node->first) ||
        (node->collection == VALUE_DICT && !merge_keys(machine, base)))
        return NO_VALUE;
    return machine_collect(machine, node->collection, base);
}

// Such as float32(1.5), which is a scalar.
static Value call_dtype(Env *env, Value dtype, const Value *given, size_t count) {
    Value result =
        op_call_named(env, "asarray", (Value[]){count ? *given : value_integer(0), dtype}, 2);
    return result.kind == VALUE_ARRAY && result.node->shape->axes == 0 ? cell_create(env, result, 0)
                                                                       : result;
}

static Value call(Machine *machine, Value callee, const Syntax *link, bool bare) {
    Env *env = machine->env;
    const size_t base = machine->height;
    size_t keywords = 0;
    for (const Syntax *argument = link->first; argument; argument = argument->next) {
        if (argument->kind != SYNTAX_KEYWORD && keywords > 0)
            return FAIL_VALUE(env->error, ERROR_SYNTAX, "a positional argument follows a keyword");
        keywords += argument->kind == SYNTAX_KEYWORD;
    }
    // A method takes its object first, but a random function takes its generator as `seed=`.
    const Value self = callee.kind == VALUE_FUNCTION && callee.self ? *callee.self : NO_VALUE;
    const bool seeds =
        self.kind == VALUE_GENERATOR && !span_starts_with(op_name(callee.op), "Generator.");
    if ((self.kind != VALUE_ABSENT && !seeds && !machine_push(machine, self)) ||
        !evaluate_items(machine, link->first) || (seeds && !machine_push(machine, self)))
        return NO_VALUE;
    keywords += seeds;
    if (callee.kind == VALUE_DEFINITION)
        return function_call(machine, callee, link, base);
    const Value *values = machine->stack + base;
    const size_t count = machine->height - base;
    if (callee.kind == VALUE_DTYPE && keywords == 0 && count <= 1)
        return call_dtype(env, callee, values, count);
    if (callee.kind != VALUE_FUNCTION)
        return FAIL_VALUE(env->error, ERROR_TYPE, "a '%s' cannot be called like this",
                          value_type_name(callee));
    Span *names = keywords ? context_allocate(env->context, keywords, sizeof *names) : NULL;
    size_t named = 0;
    for (const Syntax *argument = link->first; names && argument; argument = argument->next)
        if (argument->kind == SYNTAX_KEYWORD)
            names[named++] = argument->name;
    if (names && seeds)
        names[named++] = span_of("seed");
    // NumPy's sum takes no generator, so one that is given it is Python's.
    if (bare && link->first && link->first->kind == SYNTAX_COMPREHENSION &&
        link->first->collection == VALUE_TUPLE && span_is(op_name(callee.op), "sum"))
        callee.op = op_find(env->table, span_of("builtins."), span_of("sum"));
    const Arguments arguments = {values, names, count - keywords, count, bare};
    return named == keywords ? op_call(env, callee.op, &arguments) : NO_VALUE;
}

static Value apply_link(Machine *machine, Value value, const Syntax *link, bool bare) {
    Env *env = machine->env;
    if (link->kind == SYNTAX_ATTRIBUTE)
        return operator_attribute(env, value, link->name);
    if (link->kind == SYNTAX_CALL)
        return call(machine, value, link, bare);
    const Value operand = evaluate(machine, link->first);
    if (operand.kind == VALUE_ABSENT)
        return NO_VALUE;
    return link->kind == SYNTAX_SUBSCRIPT ? operator_subscript(env, value, operand)
                                          : operator_binary(env, link->op, value, operand);
}

Value evaluate_chain(Machine *machine, const Syntax *node, const Syntax *end) {
    const Syntax *head = node->first;
    const size_t base = machine->height;
    bool bare = head->kind == SYNTAX_NAME && head->next->kind == SYNTAX_CALL;
    Value value = bare ? machine_conclude(machine, head, look_up(machine, head, true))
                       : evaluate(machine, head);
    for (const Syntax *link = head->next; link != end && machine_push(machine, value);
         link = link->next) {
        value = machine_conclude(machine, link, apply_link(machine, value, link, bare));
        machine->height = base;
        bare = false;
    }
    return error_failed(machine->env->error) ? NO_VALUE : value;
}

bool evaluate_truth(Machine *machine, const Syntax *node, Value value, bool *guessed) {
    bool truth = false;
    if ((value = cell_read(machine->env, value)).kind != VALUE_ABSENT)
        value_to_truth(machine->env, value, &truth);
    *guessed |= machine_conclude(machine, node, value).guessed;
    return truth;
}

// `and`, `or`, a conditional, and a comparison: these may leave operands unevaluated.
static Value evaluate_choice(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const Syntax *child = node->first;
    bool guessed = false;
    if (node->kind == SYNTAX_CONDITIONAL) {
        const bool truth = evaluate_truth(machine, node, evaluate(machine, child->next), &guessed);
        child = truth ? child : child->next->next;
    }
    Value value = evaluate(machine, child), left = value;
    while (node->kind != SYNTAX_CONDITIONAL && child->next && machine_push(machine, left)) {
        const bool decides = node->kind != SYNTAX_COMPARISON || child != node->first;
        if (decides && evaluate_truth(machine, child, value, &guessed) == (node->kind == SYNTAX_OR))
            break;
        child = child->next;
        const Value right = value =
            evaluate(machine, node->kind == SYNTAX_COMPARISON ? child->first : child);
        if (node->kind == SYNTAX_COMPARISON && right.kind != VALUE_ABSENT)
            value = machine_conclude(machine, child, operator_binary(env, child->op, left, right));
        left = right;
    }
    env->guessed |= guessed;
    return value;
}

static Value evaluate_by_kind(Machine *machine, const Syntax *node) {
    switch (node->kind) {
    case SYNTAX_LITERAL:
        return *node->value;
    case SYNTAX_NAME:
        return look_up(machine, node, false);
    case SYNTAX_COLLECTION:
        return evaluate_collection(machine, node);
    case SYNTAX_UNARY: {
        const Value operand = evaluate(machine, node->first);
        return operand.kind == VALUE_ABSENT ? operand
                                            : operator_unary(machine->env, node->op, operand);
    }
    case SYNTAX_CHAIN:
        return evaluate_chain(machine, node, NULL);
    case SYNTAX_COMPREHENSION:
        return evaluate_comprehension(machine, node);
    case SYNTAX_LAMBDA:
        return function_define(machine, node);
    default:
        return evaluate_choice(machine, node);
    }
}

Value evaluate(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    if (error_failed(env->error))
        return NO_VALUE;
    // A guess made for an earlier operand of the caller says nothing about this one.
    const bool guessed = env->guessed;
    const size_t height = machine->height;
    env->guessed = false;
    const Value value = machine_conclude(
        machine, node, machine_enter(machine) ? evaluate_by_kind(machine, node) : NO_VALUE);
    env->guessed |= guessed;
    machine->height = height;
    machine->depth--;
    return value;
}
