// Evaluates expressions.
#include "lang/machine.h"
#include "runtime/operator.h"

enum { MOST_SPREAD_AT_ONCE = 1 << 10 };

// A constant or a variable that needs no more than to be copied; else NULL.
static inline const Value *find_ready(Machine *machine, const Syntax *node) {
    if (node->is_shown || *machine_astray(machine) || error_failed(machine->env->error))
        return NULL;
    if (node->kind == SYNTAX_LITERAL)
        return node->value;
    if (node->kind != SYNTAX_NAME || machine_is_librarys(machine, node->variable))
        return node->constant;
    const Value *slot = machine_variable(machine, node->variable);
    return slot->kind != VALUE_ABSENT && !slot->is_unread &&
                   (slot->cell || slot->kind < VALUE_LIST || slot->kind > VALUE_SET)
               ? slot
               : NULL;
}

// Whether machine_conclude would do nothing for a value of this kind and cell.
static inline bool is_concluded(Machine *machine, ValueKind kind, const Cell *cell) {
    const Env *env = machine->env;
    return (cell || kind < VALUE_LIST || kind > VALUE_SET) && !error_failed(env->error) &&
           !env->guessed && !*machine_astray(machine);
}

static bool push_item(Machine *machine, const Syntax *node) {
    const Value *ready = find_ready(machine, node);
    if (!ready || value_is_traced(*ready) || machine->height == machine->capacity)
        return machine_push(machine, evaluate(machine, node));
    machine->stack[machine->height++] = *ready;
    return true;
}

bool evaluate_spread(Machine *machine, Value iterable) {
    Env *env = machine->env;
    const size_t base = machine->height;
    if (iterable.kind == VALUE_TUPLE && iterable.count <= MOST_SPREAD_AT_ONCE) {
        for (size_t i = 0; i < iterable.count; i++)
            machine_push(machine, cell_adopt(env, operator_item(env, iterable, i)));
        env->guessed |= iterable.guessed;
        return !error_failed(env->error);
    }
    const Value iterator =
        machine_push(machine, iterable) ? iterator_create(env, iterable) : NO_VALUE;
    if (iterator.kind == VALUE_ABSENT || !iterator_check_room(env, iterator))
        return false;
    machine->stack[base] = iterator;
    while (context_check(env->context) && machine_push(machine, iterator_next(env, iterator)))
        ;
    machine->height--;
    memmove(machine->stack + base, machine->stack + base + 1,
            (machine->height - base) * sizeof(Value));
    env->guessed |= iterator.guessed;
    return !error_failed(env->error);
}

static bool show(Machine *machine, Value value) {
    return value.kind == VALUE_ABSENT || cell_append(machine->env, machine->shown.cell, value);
}

bool evaluate_items(Machine *machine, const Syntax *first, const Syntax **rest) {
    const Syntax *item = first;
    for (; item && item->kind != SYNTAX_KEYWORD && item->kind != SYNTAX_DOUBLE_STARRED;
         item = item->next) {
        const size_t base = machine->height;
        if (item->kind == SYNTAX_STARRED ? !evaluate_spread(machine, evaluate(machine, item->first))
                                         : !push_item(machine, item))
            return false;
        for (size_t i = base; item->kind == SYNTAX_STARRED && item->is_shown && i < machine->height;
             i++)
            show(machine, machine->stack[i]);
    }
    *rest = item;
    return true;
}

static Value evaluate_mapping(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const Value mapping = mapping_create(env, node->collection);
    const bool is_set = node->collection == VALUE_SET;
    if (!machine_push(machine, mapping))
        return NO_VALUE;
    const size_t base = machine->height;
    for (const Syntax *part = node->first; part;) {
        if (!evaluate_items(machine, part, &part))
            return NO_VALUE;
        for (size_t i = base; i < machine->height; i += is_set ? 1 : 2)
            if (!mapping_set(env, mapping, machine->stack[i],
                             is_set ? value_none() : machine->stack[i + 1]))
                return NO_VALUE;
        machine->height = base;
        if (!part)
            break;
        const Value other = evaluate(machine, part->first);
        if (other.kind != VALUE_DICT)
            return FAIL_VALUE(env->error, ERROR_TYPE, "'**' needs a dict, not a %s",
                              value_type_name(other));
        if (op_call_named(env, "dict.update", (Value[]){mapping, other}, 2).kind == VALUE_ABSENT)
            return NO_VALUE;
        part = part->next;
    }
    return mapping;
}

static Value evaluate_collection(Machine *machine, const Syntax *node) {
    const size_t base = machine->height;
    const Syntax *rest;
    if (node->collection == VALUE_DICT || node->collection == VALUE_SET)
        return evaluate_mapping(machine, node);
    return evaluate_items(machine, node->first, &rest)
               ? machine_collect(machine, node->collection, base)
               : NO_VALUE;
}

static Value evaluate_field(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    Value value = evaluate(machine, node->first);
    if (node->conversion && value.kind != VALUE_ABSENT) {
        Writer converted = {env};
        display_value(&converted, value, node->conversion == 'r');
        value = writer_finish(&converted);
    }
    if (!machine_push(machine, value))
        return NO_VALUE;
    const Value format =
        node->first->next ? evaluate(machine, node->first->next) : string_of(span_of(""));
    Writer writer = {env};
    machine_begin(machine, node);
    if (format.kind != VALUE_ABSENT)
        format_value(&writer, value, format.string);
    return writer_finish(&writer);
}

static Value evaluate_text(Machine *machine, const Syntax *node) {
    const size_t base = machine->height;
    const Syntax *rest;
    Writer writer = {machine->env};
    for (size_t i = evaluate_items(machine, node->first, &rest) ? base : machine->height;
         i < machine->height; i++) {
        machine->env->guessed |= machine->stack[i].guessed;
        writer_add(&writer, machine->stack[i].string);
    }
    return writer_finish(&writer);
}

// `value` is on the stack.
static Value apply_link(Machine *machine, const Value *value, const Syntax *link) {
    Env *env = machine->env;
    if (link->kind == SYNTAX_CALL)
        return evaluate_call(machine, value, link);
    if (link->kind == SYNTAX_ATTRIBUTE) {
        machine_begin(machine, link);
        return value_is_traced(*value)
                   ? operator_attribute(env, traced_pin(machine, *value), link->name)
                   : operator_attribute(env, *value, link->name);
    }
    const Value operand = link->kind == SYNTAX_SUBSCRIPT
                              ? evaluate_index(machine, *value, link->first)
                              : evaluate_traced(machine, link->first);
    if (!machine_push(machine, operand))
        return NO_VALUE;
    machine_begin(machine, link);
    return link->kind == SYNTAX_SUBSCRIPT
               ? operator_subscript(env, *value, operand)
               : machine_apply(machine, operator_binary, link->op, *value, operand);
}

Value evaluate_chain(Machine *machine, const Syntax *node, const Syntax *end) {
    const Syntax *head = node->first;
    const size_t base = machine->height;
    while (head->next != end && head->next->constant)
        head = head->next;
    const bool is_named = head->kind == SYNTAX_NAME && !head->constant && head->next != end &&
                          head->next->kind != SYNTAX_OPERATION;
    Value value = head->constant ? *head->constant
                  : is_named     ? lookup_name(machine, head, head->next)
                                 : evaluate_traced(machine, head);
    if ((is_named || head->constant) && !is_concluded(machine, value.kind, value.cell))
        value = machine_conclude(machine, head, value);
    for (const Syntax *link = head->next; link != end && machine_push(machine, value);
         link = link->next) {
        value = apply_link(machine, &value, link);
        if (!is_concluded(machine, value.kind, value.cell))
            value = machine_conclude(machine, link, value);
        machine->height = base;
    }
    return error_failed(machine->env->error) ? NO_VALUE : value;
}

bool evaluate_truth(Machine *machine, const Syntax *node, Value value, bool *guessed) {
    if (value.kind == VALUE_BOOL && !value.trace && !value.guessed &&
        is_concluded(machine, VALUE_BOOL, NULL))
        return value.integer != 0;
    const size_t height = machine->height;
    bool truth = false;
    if (machine_push(machine, value))
        operator_truth(machine->env, value_is_traced(value) ? traced_truth(machine, value) : value,
                       &truth);
    machine->height = height;
    *guessed |= machine_conclude(machine, node, value).guessed;
    return truth;
}

// `and`, `or`, a conditional, and a comparison: these may leave operands unevaluated.
__attribute__((noinline)) static Value evaluate_choice(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const Syntax *child = node->first;
    bool guessed = false;
    if (node->kind == SYNTAX_CONDITIONAL) {
        const bool truth =
            evaluate_truth(machine, node, evaluate_traced(machine, child->next), &guessed);
        child = truth ? child : child->next->next;
    }
    Value value = evaluate_traced(machine, child), left = value;
    while (node->kind != SYNTAX_CONDITIONAL && child->next && machine_push(machine, left)) {
        const bool decides = node->kind != SYNTAX_COMPARISON || child != node->first;
        if (decides && evaluate_truth(machine, child, value, &guessed) == (node->kind == SYNTAX_OR))
            break;
        child = child->next;
        const Value right = value =
            evaluate_traced(machine, node->kind == SYNTAX_COMPARISON ? child->first : child);
        if (node->kind == SYNTAX_COMPARISON && machine_push(machine, right)) {
            machine_begin(machine, child);
            value = machine_apply(machine, operator_binary, child->op, left, right);
            if (!is_concluded(machine, value.kind, value.cell))
                value = machine_conclude(machine, child, value);
        }
        left = right;
    }
    env->guessed |= guessed;
    return value;
}

static Value evaluate_by_kind(Machine *machine, const Syntax *node) {
    const Value *constant = node->kind == SYNTAX_LITERAL ? node->value : node->constant;
    if (constant)
        return *constant;
    switch (node->kind) {
    case SYNTAX_NAME:
        return lookup_name(machine, node, NULL);
    case SYNTAX_COLLECTION:
        return evaluate_collection(machine, node);
    case SYNTAX_TEXT:
        return evaluate_text(machine, node);
    case SYNTAX_FIELD:
        return evaluate_field(machine, node);
    case SYNTAX_UNARY: {
        const Value operand = evaluate_traced(machine, node->first);
        machine_begin(machine, node);
        return value_is_traced(operand)         ? traced_unary(machine, node->op, operand)
               : machine_push(machine, operand) ? operator_unary(machine->env, node->op, operand)
                                                : NO_VALUE;
    }
    case SYNTAX_NAMED: {
        const Value value = evaluate(machine, node->first->next);
        return machine_push(machine, value) && execute_assignment(machine, node->first, value)
                   ? value
                   : NO_VALUE;
    }
    case SYNTAX_CHAIN:
        return evaluate_chain(machine, node, NULL);
    case SYNTAX_IMPORT:
        return evaluate_import(machine, node);
    case SYNTAX_COMPREHENSION:
        return evaluate_comprehension(machine, node);
    case SYNTAX_FUNCTION:
        return function_define(machine, node);
    case SYNTAX_CLASS:
        return class_define(machine, node);
    default:
        return evaluate_choice(machine, node);
    }
}

static Value evaluate_operation(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    // A guess made for an earlier operand of the caller says nothing about this one.
    const bool guessed = env->guessed;
    const size_t height = machine->height;
    env->guessed = false;
    Value value = env_check_stack(env) ? evaluate_by_kind(machine, node) : NO_VALUE;
    if (!is_concluded(machine, value.kind, value.cell))
        value = machine_conclude(machine, node, value);
    env->guessed |= guessed;
    machine->height = height;
    if (node->is_shown && !show(machine, value))
        value = NO_VALUE;
    return value;
}

Value evaluate_traced(Machine *machine, const Syntax *node) {
    const Value *ready = find_ready(machine, node);
    return ready                               ? *ready
           : error_failed(machine->env->error) ? NO_VALUE
                                               : evaluate_operation(machine, node);
}

Value evaluate(Machine *machine, const Syntax *node) {
    // Only a loop that has been recorded leaves traced numbers.
    return machine->tracer ? machine_pin(machine, evaluate_traced(machine, node))
                           : evaluate_traced(machine, node);
}
