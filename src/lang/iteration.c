// An iteration is a tuple: its form, and then what it goes through.
#include "lang/machine.h"
#include "ops/cell.h"
#include "ops/convert.h"

typedef enum {
    FORM_OF_ITEMS,     // a tuple, list, dict or array
    FORM_OF_RANGE,     // the start, the step and the count
    FORM_OF_ENUMERATE, // an iteration and the first number
    FORM_OF_ZIP,       // iterations
    FORM_OF_REVERSED,  // an iteration of items or of a range, and its count at the start
} Form;

static Form form_of(Machine *machine, const Syntax *node) {
    static const char *const names[] = {"", "range", "enumerate", "zip", "reversed"};
    const Syntax *head = node->first;
    if (node->kind != SYNTAX_CHAIN || head->kind != SYNTAX_NAME ||
        head->next->kind != SYNTAX_CALL || head->next->next ||
        machine_variable(machine, head->variable)->kind == VALUE_DEFINITION)
        return FORM_OF_ITEMS;
    for (Form form = FORM_OF_RANGE; form <= FORM_OF_REVERSED; form++)
        if (span_is(head->name, names[form]))
            return form;
    return FORM_OF_ITEMS;
}

// An iteration of items.
static Value wrap(Env *env, Value items) {
    size_t count;
    if (items.kind == VALUE_ABSENT || !operator_count_items(env, items, &count))
        return NO_VALUE;
    return value_pair(env->context, value_integer(FORM_OF_ITEMS), items);
}

static bool push_range(Machine *machine, const Syntax *arguments) {
    Env *env = machine->env;
    const size_t base = machine->height;
    if (!evaluate_items(machine, arguments))
        return false;
    const Value bounds = cell_read_within(env, machine_collect(machine, VALUE_TUPLE, base), 1);
    if (bounds.kind == VALUE_ABSENT || bounds.count < 1 || bounds.count > 3 ||
        syntax_last(arguments)->kind == SYNTAX_KEYWORD)
        return FAIL(env->error, ERROR_TYPE, "range takes one to three positional arguments");
    Value given[3] = {0};
    memcpy(given, bounds.items, bounds.count * sizeof *given);
    Progression range;
    machine->height = base;
    return value_to_progression(env, given, &range) &&
           machine_push(machine, value_integer(range.start)) &&
           machine_push(machine, value_integer(range.step)) &&
           machine_push(machine, value_integer(range.count));
}

static bool push_zipped(Machine *machine, const Syntax *arguments) {
    for (const Syntax *argument = arguments; argument; argument = argument->next) {
        if (argument->kind == SYNTAX_KEYWORD)
            return FAIL(machine->env->error, ERROR_TYPE,
                        "zip: the keyword argument '%.*s' is not supported",
                        SPAN_PRINT(argument->name));
        if (argument->kind != SYNTAX_STARRED) {
            if (!machine_push(machine, iteration_begin(machine, argument)))
                return false;
            continue;
        }
        const Value all = evaluate(machine, argument->first);
        size_t count;
        if (all.kind == VALUE_ABSENT || !operator_count_items(machine->env, all, &count))
            return false;
        for (size_t i = 0; i < count; i++)
            if (!machine_push(machine, wrap(machine->env, operator_item(machine->env, all, i))))
                return false;
    }
    return true;
}

// The count of an iteration of items or of a range.
static bool count_steps(Env *env, Value iteration, size_t *count) {
    if (iteration.items[0].integer == FORM_OF_ITEMS)
        return operator_count_items(env, iteration.items[1], count);
    if (iteration.items[0].integer != FORM_OF_RANGE)
        return FAIL(env->error, ERROR_TYPE, "reversed takes a tuple, list, array or range");
    *count = (size_t)iteration.items[3].integer;
    return true;
}

static bool push_wrapped(Machine *machine, Form form, const Syntax *first) {
    Env *env = machine->env;
    const Syntax *second = first ? first->next : NULL;
    const bool named = second && second->kind == SYNTAX_KEYWORD;
    if (!first || first->kind == SYNTAX_KEYWORD || first->kind == SYNTAX_STARRED ||
        (second && (form == FORM_OF_REVERSED || second->next || second->kind == SYNTAX_STARRED ||
                    (named && !span_is(second->name, "start")))))
        return FAIL(env->error, ERROR_TYPE, "the parameters are %s",
                    form == FORM_OF_REVERSED ? "reversed(sequence, /)"
                                             : "enumerate(iterable, /, start=0)");
    const Value inner = iteration_begin(machine, first);
    if (!machine_push(machine, inner))
        return false;
    size_t count;
    if (form == FORM_OF_REVERSED)
        return count_steps(env, inner, &count) && machine_push(machine, value_integer(count));
    const Value start =
        second ? cell_read(env, evaluate(machine, named ? second->first : second)) : NO_VALUE;
    int64_t number = 0;
    return !error_failed(env->error) && argument_int64(env, start, &number) &&
           machine_push(machine, value_integer(number));
}

Value iteration_begin(Machine *machine, const Syntax *iterable) {
    const Form form = form_of(machine, iterable);
    const size_t base = machine->height;
    Value iteration = NO_VALUE;
    if (form == FORM_OF_ITEMS) {
        iteration = wrap(machine->env, evaluate(machine, iterable));
    } else if (machine_push(machine, value_integer(form))) {
        const Syntax *arguments = iterable->first->next->first;
        if (form == FORM_OF_RANGE ? push_range(machine, arguments)
            : form == FORM_OF_ZIP ? push_zipped(machine, arguments)
                                  : push_wrapped(machine, form, arguments))
            iteration = machine_collect(machine, VALUE_TUPLE, base);
    }
    machine->height = base;
    iteration = machine_conclude(machine, iterable, iteration);
    machine->is_astray |= iteration.guessed;
    return iteration;
}

size_t iteration_count(Env *env, Value iteration) {
    const Form form = (Form)iteration.items[0].integer;
    size_t count = 0;
    if (form == FORM_OF_ITEMS || form == FORM_OF_RANGE)
        return count_steps(env, iteration, &count) ? count : 0;
    for (size_t i = 1; i < (form == FORM_OF_ZIP ? iteration.count : 2); i++) {
        const size_t inner = iteration_count(env, iteration.items[i]);
        count = i == 1 ? inner : MIN(count, inner);
    }
    return count;
}

Value iteration_next(Machine *machine, Value iteration, size_t step) {
    Env *env = machine->env;
    const Value *parts = iteration.items + 1;
    const Form form = (Form)iteration.items[0].integer;
    size_t count;
    if (form == FORM_OF_ENUMERATE)
        return value_pair(env->context, value_integer(parts[1].integer + step),
                          iteration_next(machine, parts[0], step));
    if (form == FORM_OF_REVERSED)
        return (Integer)step < parts[1].integer
                   ? iteration_next(machine, parts[0], (size_t)parts[1].integer - 1 - step)
                   : NO_VALUE;
    if (form == FORM_OF_ZIP) {
        const size_t base = machine->height;
        for (size_t i = 0; i + 1 < iteration.count &&
                           machine_push(machine, iteration_next(machine, parts[i], step));)
            i++;
        const bool is_whole = iteration.count > 1 && machine->height - base == iteration.count - 1;
        const Value items = is_whole ? machine_collect(machine, VALUE_TUPLE, base) : NO_VALUE;
        machine->height = base;
        return items;
    }
    if (!count_steps(env, iteration, &count) || step >= count)
        return NO_VALUE;
    return form == FORM_OF_RANGE ? value_integer(parts[0].integer + parts[1].integer * step)
                                 : operator_item(env, parts[0], step);
}
