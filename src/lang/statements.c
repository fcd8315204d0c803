// Blocks, conditions and loops.
#include "lang/loops/repetition.h"
#include "lang/machine.h"

static bool holds(Machine *machine, const Syntax *statement, const Syntax *condition) {
    machine->frame->statement = statement;
    return evaluate_truth(machine, condition, evaluate_traced(machine, condition),
                          machine_astray(machine));
}

static Flow run_if(Machine *machine, const Syntax *node, Value *result) {
    const Syntax *child = node->first;
    while (child && child->kind != SYNTAX_BLOCK)
        child = holds(machine, node, child) ? child->next : child->next->next;
    return child ? execute_block(machine, child, result) : FLOW_NEXT;
}

// Leaves it on the stack.
static Value begin_iterator(Machine *machine, const Syntax *iterable) {
    const Value value = evaluate(machine, iterable);
    if (!machine_push(machine, value))
        return NO_VALUE;
    const Value iterator =
        machine_conclude(machine, iterable, iterator_create(machine->env, value));
    *machine_astray(machine) |= iterator.guessed;
    return machine->stack[machine->height - 1] = iterator;
}

static bool begin_iteration(Machine *machine, Repetition *repetition) {
    const Syntax *loop = repetition->loop;
    machine->frame->statement = loop;
    if (!repetition_between(repetition))
        return false;
    if (loop->kind == SYNTAX_WHILE)
        return holds(machine, loop, loop->first);
    machine_begin(machine, loop);
    const Value item = iterator_next(machine->env, repetition->iterator);
    *machine_astray(machine) |= machine->env->guessed;
    if (item.kind == VALUE_ABSENT || !execute_assignment(machine, loop->first, item))
        return false;
    repetition_trace_counter(repetition);
    return true;
}

// FLOW_NEXT if the loop has run to its end. The user's outermost loop that is running is what a job
// shows as its progress.
static Flow iterate(Machine *machine, Repetition *repetition, Value *result) {
    const Syntax *loop = repetition->loop, *body = syntax_loop_head(loop)->next;
    const int64_t first_node = machine->env->graph->nodes;
    Progress *progress = &machine->env->context->progress;
    if (repetition->shows_progress) {
        const Integer count =
            loop->kind == SYNTAX_FOR ? iterator_remaining(machine->env, repetition->iterator) : 0;
        progress->steps_done = 0;
        progress->steps = (int64_t)MIN(count, INT64_MAX);
    }
    while (begin_iteration(machine, repetition)) {
        const Flow flow = execute_block(machine, body, result);
        repetition->done++;
        if (flow == FLOW_BREAK || flow > FLOW_CONTINUE)
            return flow;
        if (machine_gives_up(machine, (size_t)repetition->done))
            return FLOW_BREAK;
        if (!collector_end_iteration(machine, loop, first_node, repetition_is_due(repetition)))
            return FLOW_FAILED;
        if (repetition->shows_progress)
            progress->steps_done = repetition->done;
    }
    return FLOW_NEXT;
}

static Flow repeat(Machine *machine, const Syntax *loop, Value *result) {
    const Syntax *head = syntax_loop_head(loop), *otherwise = head->next->next;
    const Value iterator = loop->kind == SYNTAX_FOR ? begin_iterator(machine, head) : value_none();
    if (iterator.kind == VALUE_ABSENT)
        return FLOW_FAILED;
    Repetition repetition = repetition_open(machine, loop, iterator);
    const Flow flow = iterate(machine, &repetition, result);
    repetition_close(&repetition);
    if (flow == FLOW_NEXT && otherwise)
        return execute_block(machine, otherwise, result);
    return flow == FLOW_BREAK ? FLOW_NEXT : flow;
}

static Flow run_loop(Machine *machine, const Syntax *loop, Value *result) {
    machine->loops += !machine->frame->is_library;
    const Flow flow = repeat(machine, loop, result);
    machine->loops -= !machine->frame->is_library;
    return flow;
}

static Flow run_expression(Machine *machine, const Syntax *node, Value *result) {
    *result = evaluate(machine, node);
    const bool is_result = node == machine->program->last;
    if (machine->is_timed && !machine->frame->is_library && !is_result && !value_is_atom(*result))
        collector_compute_unread(machine, *result, false);
    return FLOW_NEXT;
}

static Flow execute_by_kind(Machine *machine, const Syntax *node, Value *result) {
    switch (node->kind) {
    case SYNTAX_ASSIGNMENT:
    case SYNTAX_AUGMENTED:
    case SYNTAX_DELETE:
        execute_change(machine, node);
        return FLOW_NEXT;
    case SYNTAX_IF:
        return run_if(machine, node, result);
    case SYNTAX_WHILE:
    case SYNTAX_FOR:
        return run_loop(machine, node, result);
    case SYNTAX_TRY:
    case SYNTAX_FINALLY:
    case SYNTAX_WITH:
    case SYNTAX_RAISE:
    case SYNTAX_ASSERT:
        return execute_exceptional(machine, node, result);
    case SYNTAX_BREAK:
        return FLOW_BREAK;
    case SYNTAX_CONTINUE:
        return FLOW_CONTINUE;
    case SYNTAX_RETURN:
        *result = evaluate_traced(machine, node->first);
        return FLOW_RETURN;
    default:
        return syntax_is_expression(node) ? run_expression(machine, node, result) : FLOW_NEXT;
    }
}

Flow execute_block(Machine *machine, const Syntax *block, Value *result) {
    Env *env = machine->env;
    const size_t height = machine->height;
    Flow flow = env_check_stack(env) && !error_failed(env->error) ? FLOW_NEXT : FLOW_FAILED;
    for (const Syntax *statement = block->first; statement && flow == FLOW_NEXT;
         statement = statement->next) {
        machine->frame->statement = statement;
        machine_begin(machine, statement);
        env->guessed = false;
        // The library's blocks are short.
        if ((machine->frame->is_library && statement != block->first) ||
            context_check(env->context))
            flow = execute_by_kind(machine, statement, result);
        machine->height = height;
        machine->frame->statement = statement;
        // The collector does not know of `result`, which counts only after a return or at the end.
        const bool is_final = flow != FLOW_NEXT || statement == machine->program->last;
        if (error_failed(env->error) ||
            (!is_final && env->updated && !collector_end_write(machine, true))) {
            machine_locate(machine, statement);
            flow = FLOW_FAILED;
        }
    }
    return flow;
}
