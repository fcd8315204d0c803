// Runs comprehensions. A generator runs at once too, which no program can tell, except by an
// argument that the call would have left unread.
#include "lang/machine.h"
#include "ops/cell.h"

static bool add_item(Machine *machine, const Syntax *node, Value all) {
    Env *env = machine->env;
    const size_t held = env->context->memory.held;
    const Value item = evaluate(machine, node->first);
    if (item.kind == VALUE_ABSENT)
        return false;
    return (all.kind == VALUE_DICT
                ? operator_store(env, all, item.items[0], item.items[1])
                : cell_set_item(env, all.cell, all.cell->contents.count, item)) &&
           collector_end_item(machine, item, held);
}

// Each step of a last clause adds an item to a list. Nothing that can shrink meanwhile is long
// enough to be refused here, and a dry run may stop early.
static bool check_room(Env *env, const Syntax *clause, Value iteration, Value all) {
    return clause->next || all.kind == VALUE_DICT || env->dry_run ||
           context_check_room(env->context, iteration_count(env, iteration), sizeof(Value));
}

static bool run_parts(Machine *machine, const Syntax *node, const Syntax *part, Value all) {
    Env *env = machine->env;
    for (; part && part->kind != SYNTAX_CLAUSE; part = part->next)
        if (!evaluate_truth(machine, part, evaluate(machine, part), &machine->is_astray))
            return !error_failed(env->error) && collector_end_item(machine, NO_VALUE, 0);
    if (!part)
        return add_item(machine, node, all);
    const size_t height = machine->height;
    const Value iteration = iteration_begin(machine, part->first->next);
    bool ok = machine_enter(machine) && machine_push(machine, iteration) &&
              check_room(env, part, iteration, all);
    // A dry run cannot know how many items data would give.
    for (size_t step = 0; ok && (step == 0 || !machine->is_astray); step++) {
        const Value item = cell_adopt(env, iteration_next(machine, iteration, step));
        ok = item.kind != VALUE_ABSENT && context_check(env->context) &&
             execute_assignment(machine, part->first, item) &&
             run_parts(machine, node, part->next, all);
    }
    machine->depth--;
    machine->height = height;
    return !error_failed(env->error);
}

// A value that stayed in a target would be computed at the end of an enclosing loop's iteration.
static void forget(Machine *machine, const Syntax *target) {
    if (target->kind == SYNTAX_NAME)
        execute_assignment(machine, target, NO_VALUE);
    for (const Syntax *item = target->first; item && target->kind != SYNTAX_CHAIN;
         item = item->next)
        forget(machine, item);
}

Value evaluate_comprehension(Machine *machine, const Syntax *node) {
    const Value all = machine_collect(
        machine, node->collection == VALUE_DICT ? VALUE_DICT : VALUE_LIST, machine->height);
    if (!machine_push(machine, all) || !run_parts(machine, node, node->first->next, all))
        return NO_VALUE;
    for (const Syntax *part = node->first->next; part; part = part->next)
        if (part->kind == SYNTAX_CLAUSE)
            forget(machine, part->first);
    return cell_read(machine->env, all);
}
