// Statements.
#include "lang/machine.h"
#include "ops/cell.h"

// Lets the collector run a write at once, while it can still be done in place.
static bool finish_writes(Machine *machine, bool ends_statement) {
    const Liveness *liveness = machine->frame->statement->liveness;
    if (!machine->env->updated || !liveness)
        return true;
    return collector_end_write(machine, ends_statement ? &liveness->after : &liveness->during);
}

// Evaluates what a subscript stands on and its index, and pushes both.
static bool push_subscript(Machine *machine, const Syntax *target, Value *value, Value *index) {
    const Syntax *link = syntax_last(target->first);
    return machine_push(machine, *value = evaluate_chain(machine, target, link)) &&
           machine_push(machine, *index = evaluate(machine, link->first));
}

static bool store(Machine *machine, const Syntax *target, Value value, Value index, Value item) {
    operator_store(machine->env, value, index, item);
    return machine_conclude(machine, syntax_last(target->first), item).kind != VALUE_ABSENT;
}

// As in Python, all items are taken before the first is assigned.
static bool unpack(Machine *machine, const Syntax *targets, Value value) {
    Env *env = machine->env;
    size_t count, wanted = 0;
    bool has_star = false;
    for (const Syntax *target = targets; target; target = target->next) {
        has_star |= target->kind == SYNTAX_STARRED;
        wanted += target->kind != SYNTAX_STARRED;
    }
    if (!operator_count_items(env, value, &count))
        return false;
    if (has_star ? count < wanted : count != wanted)
        return FAIL(env->error, ERROR_VALUE, "%zu values cannot be unpacked into %s%zu names",
                    count, has_star ? "at least " : "", wanted);
    if (!operator_check_items(env, value, count))
        return false;
    size_t next = machine->height, taken = 0;
    for (const Syntax *target = targets; target; target = target->next) {
        const size_t base = machine->height;
        const bool starred = target->kind == SYNTAX_STARRED;
        for (const size_t end = taken + (starred ? count - wanted : 1); taken < end; taken++)
            if (!machine_push(machine, operator_item(env, value, taken)))
                return false;
        const Value item =
            starred ? machine_collect(machine, VALUE_LIST, base) : machine->stack[base];
        machine->height = base;
        if (!machine_push(machine, item))
            return false;
    }
    for (const Syntax *target = targets; target; target = target->next, next++) {
        if (!execute_assignment(machine, target->kind == SYNTAX_STARRED ? target->first : target,
                                machine->stack[next]))
            return false;
        machine->stack[next] = NO_VALUE;
        if (!finish_writes(machine, false))
            return false;
    }
    return true;
}

bool execute_assignment(Machine *machine, const Syntax *target, Value value) {
    if (target->kind == SYNTAX_NAME) {
        *machine_variable(machine, target->variable) = value;
        return true;
    }
    const size_t height = machine->height;
    Value container, index;
    const bool ok = target->kind == SYNTAX_COLLECTION
                        ? unpack(machine, target->first, value)
                        : machine_push(machine, value) &&
                              push_subscript(machine, target, &container, &index) &&
                              store(machine, target, container, index, value);
    machine->height = height;
    return ok;
}

static void run_assignment(Machine *machine, const Syntax *node) {
    const Syntax *source = syntax_last(node->first);
    const Value value = evaluate(machine, source);
    bool ok = value.kind != VALUE_ABSENT;
    for (const Syntax *target = node->first; ok && target != source; target = target->next)
        ok = (target->next == source || machine_push(machine, value)) &&
             execute_assignment(machine, target, value);
}

static void run_augmented(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    const Syntax *target = node->first;
    Value container = NO_VALUE, index = NO_VALUE, old = NO_VALUE;
    if (target->kind == SYNTAX_NAME)
        old = evaluate(machine, target);
    else if (push_subscript(machine, target, &container, &index))
        old = machine_conclude(machine, syntax_last(target->first),
                               operator_subscript(env, container, index));
    const Value operand = machine_push(machine, old) ? evaluate(machine, target->next) : NO_VALUE;
    if (operand.kind == VALUE_ABSENT)
        return;
    const Value result =
        machine_conclude(machine, node, operator_in_place(env, node->op, old, operand));
    if (result.kind == VALUE_ABSENT)
        return;
    if (target->kind == SYNTAX_NAME)
        execute_assignment(machine, target, result);
    else if (!result.cell || result.cell != container.cell) // a view has been written through
        store(machine, target, container, index, result);
}

// A dry run takes an assertion that data would decide to hold.
static void run_raise(Machine *machine, const Syntax *node) {
    bool guessed = false;
    if (!node->first ||
        !(evaluate_truth(machine, node, evaluate(machine, node->first), &guessed) || guessed))
        error_set(machine->env->error, node->exception, "%.*s", SPAN_PRINT(node->name));
}

static bool holds(Machine *machine, const Syntax *statement, const Syntax *condition) {
    machine->frame->statement = statement;
    return evaluate_truth(machine, condition, evaluate(machine, condition), &machine->is_astray);
}

static Flow run_if(Machine *machine, const Syntax *node, Value *result) {
    const Syntax *child = node->first;
    while (child && child->kind != SYNTAX_BLOCK)
        child = holds(machine, node, child) ? child->next : child->next->next;
    return child ? execute_block(machine, child, result) : FLOW_NEXT;
}

static bool begin_iteration(Machine *machine, const Syntax *loop, Value iteration, size_t step) {
    if (loop->kind == SYNTAX_WHILE)
        return holds(machine, loop, loop->first);
    machine->frame->statement = loop;
    const Value item = iteration_next(machine, iteration, step);
    return item.kind != VALUE_ABSENT && execute_assignment(machine, loop->first, item);
}

// The outermost loop that is running is what a job shows as its progress.
static Flow repeat(Machine *machine, const Syntax *loop, Value *result) {
    const Syntax *head = syntax_loop_head(loop), *body = head->next;
    const Value iteration =
        loop->kind == SYNTAX_FOR ? iteration_begin(machine, head) : (Value){VALUE_NONE};
    const int64_t first_node = machine->env->graph->nodes;
    if (!machine_push(machine, iteration))
        return FLOW_FAILED;
    Context *context = machine->env->context;
    const bool reports = machine->loops == 1;
    if (reports) {
        const size_t count =
            loop->kind == SYNTAX_FOR ? iteration_count(machine->env, iteration) : 0;
        context->progress.steps_done = 0;
        context->progress.steps = (int64_t)MIN(count, INT64_MAX);
    }
    for (size_t step = 0; begin_iteration(machine, loop, iteration, step); step++) {
        const Flow flow = execute_block(machine, body, result);
        // A dry run cannot know when data would end the loop.
        if (flow == FLOW_BREAK || (machine->is_astray && flow <= FLOW_CONTINUE))
            return FLOW_NEXT;
        if (flow > FLOW_CONTINUE)
            return flow;
        if (!collector_end_iteration(machine, loop, first_node))
            return FLOW_FAILED;
        if (reports)
            context->progress.steps_done = (int64_t)step + 1;
    }
    return body->next ? execute_block(machine, body->next, result) : FLOW_NEXT;
}

static Flow run_loop(Machine *machine, const Syntax *loop, Value *result) {
    machine->loops++;
    const Flow flow = repeat(machine, loop, result);
    machine->loops--;
    return flow;
}

static Flow execute_by_kind(Machine *machine, const Syntax *node, Value *result) {
    switch (node->kind) {
    case SYNTAX_ASSIGNMENT:
        run_assignment(machine, node);
        return FLOW_NEXT;
    case SYNTAX_AUGMENTED:
        run_augmented(machine, node);
        return FLOW_NEXT;
    case SYNTAX_DEFINITION:
        execute_assignment(machine, node->first, function_define(machine, node));
        return FLOW_NEXT;
    case SYNTAX_RAISE:
        run_raise(machine, node);
        return FLOW_NEXT;
    case SYNTAX_DELETE:
        for (const Syntax *name = node->first; name && evaluate(machine, name).kind != VALUE_ABSENT;
             name = name->next)
            execute_assignment(machine, name, NO_VALUE);
        return FLOW_NEXT;
    case SYNTAX_IF:
        return run_if(machine, node, result);
    case SYNTAX_WHILE:
    case SYNTAX_FOR:
        return run_loop(machine, node, result);
    case SYNTAX_BREAK:
        return FLOW_BREAK;
    case SYNTAX_CONTINUE:
        return FLOW_CONTINUE;
    case SYNTAX_PASS:
        return FLOW_NEXT;
    case SYNTAX_RETURN:
        *result = evaluate(machine, node->first);
        return FLOW_RETURN;
    default:
        *result = evaluate(machine, node);
        return FLOW_NEXT;
    }
}

Flow execute_block(Machine *machine, const Syntax *block, Value *result) {
    Env *env = machine->env;
    const size_t height = machine->height;
    Flow flow = machine_enter(machine) ? FLOW_NEXT : FLOW_FAILED;
    for (const Syntax *statement = block->first; statement && flow == FLOW_NEXT;
         statement = statement->next) {
        machine->frame->statement = statement;
        env->guessed = false;
        if (context_check(env->context))
            flow = execute_by_kind(machine, statement, result);
        machine->height = height;
        machine->frame->statement = statement;
        // The collector does not know of `result`, which counts only after the last statement.
        const bool is_final =
            flow != FLOW_NEXT || (!statement->next && statement->kind < SYNTAX_ASSIGNMENT);
        if (error_failed(env->error) || (!is_final && !finish_writes(machine, true))) {
            error_locate(env->error, statement->position.line, statement->position.column);
            flow = FLOW_FAILED;
        }
    }
    machine->depth--;
    return flow;
}
