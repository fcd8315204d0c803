// The functions of interpreter.h that run what was loaded, and find its result.
#include "lang/machine.h"

// How much of its thread's stack a program's recursion may take. It is a second guard beside the
// limit on calls, for deep expressions and values.
#if defined __SANITIZE_ADDRESS__ || defined FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { STACK_BYTES = 28 << 20 };
#else
enum { STACK_BYTES = 12 << 20 };
#endif

bool program_open(Program *program) {
    static const Interpreter interpreter = {
        machine_call_back,     module_load_row,      generator_resume, module_find_global,
        collector_synchronize, traced_add_parameter, traced_add_draw};
    Env *env = program->env;
    Machine *machine = env->machine = context_allocate(env->context, 1, sizeof *machine);
    if (!machine)
        return false;
    machine->env = env;
    machine->program = program;
    machine->frame = &machine->outermost;
    env->interpreter = &interpreter;
    env->stack_limit = (uintptr_t)__builtin_frame_address(0) - STACK_BYTES;
    env->builders = 1; // until the program starts, and after it
    // With a stack from the start, the address of any slot can be formed.
    return machine_grow(machine, 1);
}

static Value give_cell(Env *env, Value value) {
    return cell_create(env, value, OP_CREATES);
}

static bool start(Program *program) {
    Env *env = program->env;
    Machine *machine = env->machine;
    for (size_t i = 0; i < program->input_count; i++)
        program->inputs[i].value = give_cell(env, program->inputs[i].value);
    for (size_t i = 0; i < program->wanted.count; i++) {
        Given *given = program->wanted.items[i];
        given->value = give_cell(env, given->value);
    }
    bool collects = false;
    for (size_t i = 0; i < program->units.count; i++) {
        const Unit *unit = program->units.items[i];
        collects |= unit->collects;
        machine->is_timed |= unit->is_timed && !env->dry_run;
        if (unit->source == SOURCE_MODULE)
            module_prepare(machine, unit);
    }
    if (collects)
        context_allow_sweeps(env->context);
    env->builders = 0;
    return !error_failed(env->error);
}

static Value finish(Machine *machine, Value result) {
    Env *env = machine->env;
    // An iterator's items are taken while the collector still runs.
    const size_t base = machine->height;
    if (result.kind == VALUE_ITERATOR)
        result = evaluate_spread(machine, result) ? machine_collect(machine, VALUE_LIST, base)
                                                  : NO_VALUE;
    env->builders = 1;
    if (!error_failed(env->error))
        result = value_is_given(result) ? cell_read_within(env, result, CELL_ANY_DEPTH)
                                        : machine_collect(machine, VALUE_TUPLE, machine->height);
    env->guessed |= machine->is_astray;
    if (!error_failed(env->error))
        return result;
    exception_describe(machine);
    return NO_VALUE;
}

// Whether it could be a part of a result.
static bool is_numeric(Env *env, Value value, int depth, int *budget) {
    value = cell_read(env, value);
    const bool nests = value_is_sequence(value) || (value.kind == VALUE_DICT && depth == 0);
    if (!nests || depth > SHAPE_MAX_AXES || --*budget < 0)
        return value.kind == VALUE_ARRAY || value_is_number(value) || value.kind == VALUE_RANGE;
    const size_t step = value.kind == VALUE_DICT ? 2 : 1;
    for (size_t i = step - 1; i < value.count; i += step)
        if (value.items[i].kind != VALUE_ABSENT &&
            !is_numeric(env, value.items[i], depth + 1, budget))
            return false;
    return true;
}

// A program that ends with a print gives the numbers and arrays that it showed.
static Value gather_shown(Machine *machine) {
    const Value shown = cell_read(machine->env, machine->shown);
    const size_t base = machine->height;
    int budget = 1 << 20;
    for (size_t i = 0; i < shown.count; i++)
        if (is_numeric(machine->env, shown.items[i], 0, &budget) &&
            !machine_push(machine, shown.items[i]))
            return NO_VALUE;
    machine->program->gives_printed = true;
    return machine->height == base + 1 ? machine->stack[base]
                                       : machine_collect(machine, VALUE_TUPLE, base);
}

Value program_run(Program *program) {
    Machine *machine = program->env->machine;
    const Unit *unit = program->units.items[0];
    const bool prints = program->last && syntax_is_print(program->last);
    if (prints)
        machine->shown = machine_collect(machine, VALUE_LIST, 0);
    if (!start(program) || !machine_reserve(machine, (size_t)unit->top.slot_count))
        return finish(machine, NO_VALUE);
    for (const Variable *variable = unit->top.first; variable; variable = variable->next)
        if (variable->given)
            machine->stack[variable->slot] = *variable->given;
    Frame frame = {&unit->top};
    Value result = NO_VALUE;
    machine_enter(machine, &frame);
    if (machine_box(machine, &unit->top, 0, NULL) &&
        execute_block(machine, unit->tree, &result) == FLOW_NEXT)
        result = !program->last ? NO_VALUE
                 : prints && !program->last->first->variable->origin->is_assigned
                     ? gather_shown(machine)
                     : result;
    else
        result = NO_VALUE;
    result = finish(machine, result);
    machine_leave(machine);
    machine->height = 0;
    return result;
}

static Value find_function(Machine *machine, Span name) {
    Env *env = machine->env;
    const Op *op = op_find(env->table, span_of(""), name);
    op = op ? op : op_find(env->table, span_of("builtins."), name);
    if (op && !(op->flags & OP_HIDDEN))
        return (Value){VALUE_FUNCTION, .op = op};
    Suggestion nearest = {.wanted = name};
    Span member = name;
    if (machine->program->units.count == 0) {
        op_suggest(env->table, span_of(""), &nearest);
    } else {
        const Value module = module_import(machine, span_split(&member, '.'));
        const Value *found =
            module.kind == VALUE_ABSENT ? NULL : module_find_global(env, module.record, member);
        if (found && found->kind != VALUE_ABSENT)
            return *found;
    }
    return FAIL_VALUE(env->error, ERROR_NAME, "there is no function '%.*s'%s", SPAN_PRINT(name),
                      nearest.text);
}

Value program_call(Program *program, Span function, const Arguments *arguments) {
    Env *env = program->env;
    Machine *machine = env->machine;
    // The arguments wait on the stack, since a module runs before its function can be called.
    for (size_t i = 0; i < arguments->count; i++)
        if ((i >= arguments->positional &&
             !machine_push(machine, value_string(arguments->names[i - arguments->positional]))) ||
            !machine_push(machine, give_cell(env, arguments->values[i])))
            return NO_VALUE;
    const Value callee = start(program) ? find_function(machine, function) : NO_VALUE;
    Value result =
        finish(machine, cell_adopt(env, machine_call(machine, callee, 0, arguments->positional)));
    machine->height = 0;
    result.guessed |= env->guessed && result.kind != VALUE_ABSENT;
    return result;
}
