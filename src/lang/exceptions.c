// try, with, raise and assert.
//
// An error is the context's Error, as everywhere. It gets an exception object only when a handler
// needs one, and an exception that a program raises gets its message only when it ends the program.
#include "graph/run/checks.h"
#include "graph/run/recording.h"
#include "lang/machine.h"
#include "runtime/operator.h"

// Inside a guarded block each check on data runs at once, so that the statement which causes an
// error is the one that raises it. Those that are pending from earlier statements run first.
// False if they failed, which is no error of the block's.
static bool run_guarded(Machine *machine, const Syntax *block, Value *result, Flow *flow) {
    Env *env = machine->env;
    Graph *graph = env->graph;
    if (!collector_settle(machine))
        return false;
    bool (*const outer)(Graph *, Node *) = graph->verify;
    const int64_t checks = graph->checks.made;
    graph->verify = env->dry_run ? NULL : graph_verify_now;
    *flow = execute_block(machine, block, result);
    graph->verify = outer;
    // A dry run cannot know whether a check would fail.
    *machine_astray(machine) |=
        env->dry_run && (graph->checks.made != checks || (*flow == FLOW_FAILED && env->guessed));
    return true;
}

// Sets the error aside. The caller ends that with end_handling.
static bool begin_handling(Machine *machine, Handling *handling) {
    Env *env = machine->env;
    if (!error_is_catchable(env->error->kind) || env->graph->is_torn)
        return false;
    *handling = (Handling){*env->error, env->failure, machine->handling};
    env_clear_error(env);
    if (!machine_reserve(machine, 2))
        return false;
    machine->stack[machine->height - 2] = handling->failure.raised;
    machine->stack[machine->height - 1] = handling->failure.argument;
    machine->handling = handling;
    return true;
}

static void raise_again(Env *env, const Handling *handling) {
    if (error_failed(env->error))
        return;
    *env->error = handling->error;
    env->failure = handling->failure;
}

static Flow end_handling(Machine *machine, const Handling *handling, Flow flow, bool is_handled) {
    machine->handling = handling->outer;
    if (!is_handled)
        raise_again(machine->env, handling);
    return error_failed(machine->env->error) ? FLOW_FAILED : flow;
}

// The exception of the error being handled, which is then on the stack too.
static Value find_exception(Machine *machine, Handling *handling) {
    Env *env = machine->env;
    Failure *failure = &handling->failure;
    if (failure->raised.kind == VALUE_ABSENT) {
        const Span name = span_of(error_info(handling->error.kind)->type);
        const Op *row = op_find(env->table, span_of("builtins."), name);
        const Value class =
            module_load_row(env, row ? row : op_find(env->table, span_of("exceptions."), name));
        const bool has_argument = failure->argument.kind != VALUE_ABSENT;
        const Value argument =
            has_argument ? failure->argument
                         : string_of(context_copy(env->context, span_of(handling->error.message)));
        failure->raised =
            python_call(env, class, &argument, argument.kind == VALUE_ELLIPSIS ? 0 : 1);
        failure->is_described = true;
    }
    return machine_push(machine, failure->raised) ? failure->raised : NO_VALUE;
}

static bool is_exception_class(Value value) {
    return value.kind == VALUE_CLASS && value.record->form != ERROR_NONE;
}

static bool catches(Env *env, Value classes, Value exception) {
    const bool several = classes.kind == VALUE_TUPLE;
    bool found = false;
    for (size_t i = 0; i < (several ? classes.count : 1); i++) {
        const Value class = several ? classes.items[i] : classes;
        if (!is_exception_class(class))
            return FAIL(env->error, ERROR_TYPE,
                        "'except' needs a class of exceptions, or a tuple of them");
        found |= class_derives(python_type(env, exception), class);
    }
    return found;
}

static Flow run_handlers(Machine *machine, const Syntax *node, Value *result) {
    Env *env = machine->env;
    Handling handling;
    if (!begin_handling(machine, &handling))
        return FLOW_FAILED;
    machine->frame->statement = node;
    const Value exception = find_exception(machine, &handling);
    for (const Syntax *handler = node->first->next;
         handler && handler->kind == SYNTAX_HANDLER && !error_failed(env->error);
         handler = handler->next) {
        const Syntax *classes = handler->first->next, *name = classes ? classes->next : NULL;
        if (classes && !catches(env, evaluate(machine, classes), exception))
            continue;
        if (name)
            *machine_variable(machine, name->variable) = exception;
        const Flow flow = execute_block(machine, handler->first, result);
        if (name)
            *machine_variable(machine, name->variable) = NO_VALUE;
        return end_handling(machine, &handling, flow, true);
    }
    return end_handling(machine, &handling, FLOW_FAILED, false);
}

static Flow run_try(Machine *machine, const Syntax *node, Value *result) {
    const Syntax *last = syntax_last(node->first);
    Flow flow;
    if (!run_guarded(machine, node->first, result, &flow))
        return FLOW_FAILED;
    if (flow == FLOW_FAILED)
        return run_handlers(machine, node, result);
    return flow == FLOW_NEXT && last->kind == SYNTAX_BLOCK ? execute_block(machine, last, result)
                                                           : flow;
}

static Flow run_finally(Machine *machine, const Syntax *node, Value *result) {
    Flow flow;
    Handling handling;
    if (!run_guarded(machine, node->first, result, &flow) ||
        (flow == FLOW_FAILED && !begin_handling(machine, &handling)) ||
        (flow == FLOW_RETURN && !machine_push(machine, *result)))
        return FLOW_FAILED;
    Value own = NO_VALUE;
    const Flow after = execute_block(machine, node->first->next, &own);
    if (after == FLOW_RETURN)
        *result = own;
    const Flow outcome = after == FLOW_NEXT ? flow : after;
    return flow == FLOW_FAILED ? end_handling(machine, &handling, outcome, after != FLOW_NEXT)
                               : outcome;
}

static Flow exit_with_error(Machine *machine, Value exit) {
    Env *env = machine->env;
    Handling handling;
    if (!begin_handling(machine, &handling))
        return FLOW_FAILED;
    const Value exception = find_exception(machine, &handling);
    bool is_handled = false;
    const Value answer =
        exception.kind == VALUE_ABSENT
            ? exception
            : python_call(env, exit,
                          (Value[]){python_type(env, exception), exception, value_none()}, 3);
    if (machine_push(machine, answer))
        operator_truth(env, answer, &is_handled);
    return end_handling(machine, &handling, FLOW_NEXT, is_handled);
}

static Flow run_with(Machine *machine, const Syntax *node, Value *result) {
    Env *env = machine->env;
    const Syntax *body = node->first->next;
    const Value manager = evaluate(machine, node->first);
    const Value exit = manager.kind == VALUE_OBJECT ? object_find_special(env, manager, "__exit__")
                                                    : NO_VALUE,
                enter = exit.kind != VALUE_ABSENT ? object_find_special(env, manager, "__enter__")
                                                  : NO_VALUE;
    if (enter.kind == VALUE_ABSENT)
        error_set(env->error, ERROR_TYPE,
                  "'with' needs an object with __enter__ and __exit__, not a %s",
                  value_type_name(manager));
    const Value entered = machine_push(machine, exit) ? python_call(env, enter, NULL, 0) : NO_VALUE;
    if (entered.kind == VALUE_ABSENT ||
        (body->next && !execute_assignment(machine, body->next, entered)))
        return FLOW_FAILED;
    // The library's managers do not look at errors, so their blocks can stay lazy.
    const bool is_librarys = exit.kind == VALUE_DEFINITION &&
                             ((const NameScope *)exit.record->code)->unit->source == SOURCE_LIBRARY;
    Flow flow = FLOW_FAILED;
    if (is_librarys)
        flow = execute_block(machine, body, result);
    else if (!run_guarded(machine, body, result, &flow))
        return FLOW_FAILED;
    machine->frame->statement = node;
    if (flow == FLOW_FAILED)
        return exit_with_error(machine, exit);
    if (flow == FLOW_RETURN && !machine_push(machine, *result))
        return FLOW_FAILED;
    return python_call(env, exit, (Value[]){value_none(), value_none(), value_none()}, 3).kind ==
                   VALUE_ABSENT
               ? FLOW_FAILED
               : flow;
}

static void run_raise(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    if (!node->first) {
        if (machine->handling)
            raise_again(env, machine->handling);
        error_set(env->error, ERROR_RAISED, "'raise' alone needs an error that is being handled");
        return;
    }
    Value exception = evaluate(machine, node->first);
    if (is_exception_class(exception))
        exception = python_call(env, exception, NULL, 0);
    if (!machine_push(machine, exception))
        return;
    if (exception.kind != VALUE_OBJECT || !is_exception_class(python_type(env, exception))) {
        error_set(env->error, ERROR_TYPE, "only an exception can be raised, not a %s",
                  value_type_name(exception));
        return;
    }
    const Value cause = node->first->next ? evaluate(machine, node->first->next) : NO_VALUE;
    if (error_failed(env->error) ||
        (cause.kind != VALUE_ABSENT &&
         !object_set_attribute(env, exception, span_of("__cause__"), cause)))
        return;
    error_set(env->error, (ErrorKind)python_type(env, exception).record->form, "%s", "");
    env->failure.raised = exception;
}

// A dry run takes an assertion that data would decide to hold.
static void run_assert(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    bool guessed = false;
    if (evaluate_truth(machine, node, evaluate(machine, node->first), &guessed) || guessed ||
        error_failed(env->error))
        return;
    const Value message =
        node->first->next ? evaluate(machine, node->first->next) : (Value){VALUE_ELLIPSIS};
    Writer text = {env, sizeof env->error->message};
    if (node->first->next ? !display_value(&text, message, false)
                          : !writer_put(&text, "the assertion does not hold"))
        return;
    error_set(env->error, ERROR_ASSERTION, "%.*s", (int)MIN(text.length, text.limit),
              writer_span(&text).data);
    env->failure.argument = message;
}

Flow execute_exceptional(Machine *machine, const Syntax *node, Value *result) {
    // An error that is caught may be one that a later iteration would not have.
    if (node->kind == SYNTAX_TRY || node->kind == SYNTAX_FINALLY || node->kind == SYNTAX_WITH)
        recording_abandon(machine->env->graph);
    if (node->kind != SYNTAX_RAISE && node->kind != SYNTAX_ASSERT)
        return (node->kind == SYNTAX_TRY       ? run_try
                : node->kind == SYNTAX_FINALLY ? run_finally
                                               : run_with)(machine, node, result);
    (node->kind == SYNTAX_RAISE ? run_raise : run_assert)(machine, node);
    return FLOW_NEXT;
}

void exception_describe(Machine *machine) {
    Env *env = machine->env;
    const Error error = *env->error;
    const Failure failure = env->failure;
    const bool guessed = env->guessed,
               has_text = failure.raised.kind != VALUE_ABSENT && !failure.is_described;
    if (!has_text && !failure.module.data)
        return;
    env_clear_error(env);
    Writer text = {env, sizeof error.message}, message = {env};
    if (has_text && !display_value(&text, failure.raised, false))
        env_clear_error(env);
    if (failure.module.data)
        writer_format(&message, "%.*s, line %d: ", SPAN_PRINT(failure.module), failure.module_line);
    writer_put(&message, error.message);
    // The reply's type is the nearest that the server has, so the message names the exception's
    // own.
    const char *name = has_text ? value_type_name(failure.raised) : "";
    if (has_text && (text.length == 0 || strcmp(name, error_info(error.kind)->type) != 0))
        writer_format(&message, "%s%s", name, text.length > 0 ? ": " : "");
    writer_add(&message, writer_span(&text));
    const bool is_whole = !error_failed(env->error);
    env_clear_error(env);
    if (is_whole)
        error_set(env->error, error.kind, "%.*s", (int)MIN(message.length, sizeof error.message),
                  writer_span(&message).data);
    error_adopt(env->error, &error);
    error_locate(env->error, error.line, error.column);
    env->guessed = guessed;
}
