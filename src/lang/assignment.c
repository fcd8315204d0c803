// The statements that change variables, items and attributes.
#include "lang/machine.h"
#include "runtime/masks.h"
#include "runtime/operator.h"

// What a subscript or an attribute stands on, and its index. Both are on the stack.
typedef struct {
    const Syntax *link;
    Value container, index;
} Place;

static bool push_place(Machine *machine, const Syntax *target, Place *place) {
    const Syntax *link = place->link = syntax_last(target->first);
    if (!machine_push(machine, place->container = evaluate_chain(machine, target, link)) ||
        !machine_push(machine,
                      place->index = link->kind == SYNTAX_SUBSCRIPT
                                         ? evaluate_index(machine, place->container, link->first)
                                         : value_none()))
        return false;
    machine_begin(machine, link);
    return true;
}

// An absent item deletes.
static bool store(Machine *machine, const Place *place, Value item) {
    Env *env = machine->env;
    if (place->container.kind != VALUE_ARRAY && !mask_end_guessing(env))
        return false;
    if (place->link->kind == SYNTAX_ATTRIBUTE)
        operator_set_attribute(env, place->container, place->link->name,
                               machine_pin(machine, item));
    else if (item.kind == VALUE_ABSENT)
        operator_delete(env, place->container, place->index);
    else if (value_is_traced(item))
        traced_store(machine, place->container, place->index, item);
    else
        operator_store(env, place->container, place->index, item);
    return machine_conclude(machine, place->link, value_none()).kind != VALUE_ABSENT;
}

// Pushes the items for `wanted` targets, and any further ones if one of them is starred.
static bool push_items(Machine *machine, Value value, size_t wanted, bool has_star) {
    Env *env = machine->env;
    const size_t base = machine->height;
    Integer count;
    if (value.kind == VALUE_TUPLE && value.count == wanted) { // the commonest needs no iterator
        for (count = 0; count < (Integer)wanted; count++)
            machine_push(machine, cell_adopt(env, operator_item(env, value, (size_t)count)));
        env->guessed |= value.guessed;
    } else if (has_star || value_is_sequence(value)) {
        if (!evaluate_spread(machine, value))
            return false;
        count = machine->height - base;
    } else {
        const Value iterator =
            machine_push(machine, value) ? iterator_create(env, value) : NO_VALUE;
        if (iterator.kind == VALUE_ABSENT)
            return false;
        machine->stack[base] = iterator;
        for (count = 0;
             count <= (Integer)wanted && machine_push(machine, iterator_next(env, iterator));)
            count++;
        count += count > (Integer)wanted ? iterator_remaining(env, iterator) : 0;
        memmove(machine->stack + base, machine->stack + base + 1,
                (--machine->height - base) * sizeof value);
    }
    return !error_failed(env->error) &&
           ((has_star ? count >= (Integer)wanted : count == (Integer)wanted) ||
            FAIL(env->error, ERROR_VALUE, "%s values cannot be unpacked into %s%zu names",
                 integer_text(count).text, has_star ? "at least " : "", wanted));
}

// As in Python, all items are taken before the first is assigned.
static bool unpack(Machine *machine, const Syntax *targets, Value value) {
    size_t wanted = 0, next = machine->height;
    bool has_star = false;
    for (const Syntax *target = targets; target; target = target->next) {
        has_star |= target->kind == SYNTAX_STARRED;
        wanted += target->kind != SYNTAX_STARRED;
    }
    if (!push_items(machine, value, wanted, has_star))
        return false;
    const size_t spare = machine->height - next - wanted;
    for (const Syntax *target = targets; target; target = target->next) {
        const bool is_starred = target->kind == SYNTAX_STARRED;
        const size_t count = is_starred ? spare : 1;
        const Value item =
            is_starred
                ? cell_adopt(machine->env,
                             iterator_collect(machine->env, VALUE_LIST,
                                              (Value){VALUE_TUPLE, .items = machine->stack + next,
                                                      .count = count}))
                : machine->stack[next];
        if (item.kind == VALUE_ABSENT ||
            !execute_assignment(machine, is_starred ? target->first : target, item))
            return false;
        memset(machine->stack + next, 0, count * sizeof item);
        next += count;
        if (!collector_end_write(machine, false))
            return false;
    }
    return true;
}

// In a timed program, work whose result is never read is still done.
static bool assign_timed(Machine *machine, const Variable *variable, Value value) {
    Value *slot = machine_variable(machine, variable);
    const Value old = *slot;
    *slot = value;
    slot->is_unread = value.kind == VALUE_ARRAY || (value_is_sequence(value) && !value.is_plain);
    return !old.is_unread || collector_compute_unread(machine, old, false);
}

static bool assign_name(Machine *machine, const Variable *variable, Value value) {
    if (machine->is_timed && !machine->frame->is_library)
        return assign_timed(machine, variable, value);
    if (machine->owns_values && value.kind == VALUE_ARRAY && !machine->frame->is_library &&
        (value = cell_create(machine->env, cell_read(machine->env, value), OP_CREATES)).kind ==
            VALUE_ABSENT)
        return false;
    *machine_variable(machine, variable) = value;
    return true;
}

bool execute_assignment(Machine *machine, const Syntax *target, Value value) {
    if (target->kind == SYNTAX_NAME)
        return assign_name(machine, target->variable, value);
    const size_t height = machine->height;
    Place place;
    const bool ok = target->kind == SYNTAX_COLLECTION
                        ? unpack(machine, target->first, value)
                        : machine_push(machine, value) && push_place(machine, target, &place) &&
                              store(machine, &place, value);
    machine->height = height;
    return ok;
}

static void run_assignment(Machine *machine, const Syntax *node) {
    const Syntax *source = syntax_last(node->first);
    const Value value = evaluate_traced(machine, source);
    bool ok = value.kind != VALUE_ABSENT;
    for (const Syntax *target = node->first; ok && target != source; target = target->next)
        ok = (target->next == source || machine_push(machine, value)) &&
             execute_assignment(machine, target, value);
}

static void run_augmented(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const Syntax *target = node->first;
    Place place = {0};
    Value old = NO_VALUE;
    if (target->kind == SYNTAX_NAME)
        old = evaluate_traced(machine, target);
    else if (push_place(machine, target, &place))
        old = machine_conclude(machine, place.link,
                               place.link->kind == SYNTAX_SUBSCRIPT
                                   ? operator_subscript(env, place.container, place.index)
                                   : operator_attribute(env, place.container, place.link->name));
    const Value operand =
        machine_push(machine, old) ? evaluate_traced(machine, target->next) : NO_VALUE;
    // Only a guessed part is sure to be no view, through which the operator would write.
    if (!machine_push(machine, operand) || ((old.kind != VALUE_ARRAY || !old.cell || old.view ||
                                             place.container.kind != VALUE_ARRAY) &&
                                            !mask_end_guessing(env)))
        return;
    machine_begin(machine, node);
    const Value result = machine_conclude(
        machine, node, machine_apply(machine, operator_in_place, node->op, old, operand));
    if (!machine_push(machine, result))
        return;
    if (!place.link)
        execute_assignment(machine, target, result);
    else if (result.kind != VALUE_ARRAY || !result.cell || result.cell != place.container.cell)
        store(machine, &place, result); // otherwise a view has been written through
}

static void run_delete(Machine *machine, const Syntax *node) {
    bool ok = true;
    for (const Syntax *target = node->first; ok && target; target = target->next) {
        Place place;
        ok = target->kind == SYNTAX_NAME
                 ? evaluate(machine, target).kind != VALUE_ABSENT &&
                       execute_assignment(machine, target, NO_VALUE)
                 : push_place(machine, target, &place) && store(machine, &place, NO_VALUE);
    }
}

static bool is_formula(const Syntax *node);

static bool are_formulas(const Syntax *first) {
    while (first && is_formula(first))
        first = first->next;
    return !first;
}

// Whether it has only names with their attributes and one subscript, operators and calls. So
// nothing but a call can look at the length or at an element of what a subscript gives.
static bool is_formula(const Syntax *node) {
    if (node->kind == SYNTAX_LITERAL || node->kind == SYNTAX_NAME)
        return true;
    if (node->kind != SYNTAX_CHAIN && node->kind != SYNTAX_COMPARISON)
        return (node->kind == SYNTAX_UNARY ||
                (node->kind == SYNTAX_COLLECTION &&
                 (node->collection == VALUE_TUPLE || node->collection == VALUE_SLICE))) &&
               are_formulas(node->first);
    bool is_name = node->first->kind == SYNTAX_NAME, is_plain = is_formula(node->first);
    for (const Syntax *link = node->first->next; link && is_plain; link = link->next) {
        is_plain = is_name || link->kind == SYNTAX_OPERATION;
        is_name &= link->kind == SYNTAX_ATTRIBUTE;
        is_plain = is_plain && are_formulas(link->first);
    }
    return is_plain;
}

static bool may_guess_counts(const Machine *machine, const Syntax *node) {
    const Syntax *target = node->first, *source = target->next;
    const Syntax *link = target->kind == SYNTAX_CHAIN ? syntax_last(target->first) : target;
    return node->kind != SYNTAX_DELETE && link->kind == SYNTAX_SUBSCRIPT && !source->next &&
           link->first->kind != SYNTAX_COLLECTION && !machine->env->graph->verify &&
           are_formulas(target);
}

void execute_change(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    void (*const run)(Machine *, const Syntax *) = node->kind == SYNTAX_ASSIGNMENT  ? run_assignment
                                                   : node->kind == SYNTAX_AUGMENTED ? run_augmented
                                                                                    : run_delete;
    const MaskGuess outer = env->mask_guess; // the library defines its names within a statement
    env->mask_guess = may_guess_counts(machine, node) ? MASK_GUESS_ALLOWED : MASK_GUESS_NEVER;
    run(machine, node);
    const bool was_guessed = env->mask_guess == MASK_GUESS_MADE;
    env->mask_guess = MASK_GUESS_NEVER;
    if (was_guessed && error_is_catchable(env->error->kind)) {
        env_clear_error(env);
        run(machine, node);
    }
    env->mask_guess = outer;
}
