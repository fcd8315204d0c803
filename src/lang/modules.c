// Imports, and the namespaces of the library's files and of stored modules.
//
// A stored module runs whole at its first import. Of a library file only the statement runs that
// assigns the name which is needed, and only if that is no constant of linking.h.
#include "lang/machine.h"
#include "runtime/operator.h"

// The `form` of a stored module's namespace.
enum { MODULE_UNRUN, MODULE_RUN };

static const Unit *unit_of(const Record *module) {
    return module->code;
}

static Record *create_namespace(Machine *machine, const Unit *unit) {
    Context *context = machine->env->context;
    const Value module = value_record(context, VALUE_NAMESPACE, (size_t)unit->top.slot_count);
    if (module.kind == VALUE_ABSENT || !context_push(context, &machine->namespaces, module.record))
        return NULL;
    module.record->code = unit;
    return module.record;
}

bool module_prepare(Machine *machine, const Unit *unit) {
    Record *module = create_namespace(machine, unit);
    for (const Variable *variable = unit->top.first; module && variable; variable = variable->next)
        if (variable->given)
            module->slots[variable->slot] = *variable->given;
    return module != NULL;
}

static bool run_in_module(Machine *machine, Record *module, const Syntax *node) {
    Env *env = machine->env;
    Frame frame = {&unit_of(module)->top, module, machine->height};
    const bool guessed = env->guessed;
    machine_enter(machine, &frame);
    if (node->kind == SYNTAX_BLOCK)
        execute_block(machine, node, &(Value){0});
    else
        execute_change(machine, node);
    machine_leave(machine);
    machine->height = frame.base;
    env->guessed |= guessed;
    return !error_failed(env->error);
}

static Record *open_library_file(Machine *machine, const Unit *unit) {
    for (size_t i = 0; i < machine->namespaces.count; i++)
        if (unit_of(machine->namespaces.items[i]) == unit)
            return machine->namespaces.items[i];
    return create_namespace(machine, unit);
}

static const Unit *load_library_file(Machine *machine, Span name) {
    const size_t file = library_find(name);
    if (file < library_file_count)
        return library_load(machine->program->library, file, machine->env->error);
    error_set(machine->env->error, ERROR_INTERNAL, "the library has no file %.*s",
              SPAN_PRINT(name));
    return NULL;
}

static const Variable *find_assigned(const Unit *unit, Span name) {
    const Variable *variable = unit ? table_get(&unit->top.names, name) : NULL;
    return variable && variable->is_assigned ? variable : NULL;
}

// What `from library.file import name` refers to; NULL for any other definition.
static const Variable *find_imported(Machine *machine, const Variable *variable) {
    const Syntax *source = syntax_last(variable->definition->first);
    if (source->kind != SYNTAX_IMPORT || !source->first || variable->scope->unit->has_global ||
        !span_starts_with(source->name, "library.") || span_is(source->name, "library.core"))
        return NULL;
    const Variable *imported =
        find_assigned(load_library_file(machine, source->name), source->first->name);
    ((Variable *)variable)->imported = imported;
    return imported;
}

Value module_read_variable(Machine *machine, const Variable *variable) {
    Env *env = machine->env;
    for (const Variable *imported;
         !variable->constant && variable->definition &&
         ((imported = variable->imported) || (imported = find_imported(machine, variable)));)
        variable = imported;
    if (variable->constant)
        return *variable->constant;
    Record *module = variable->is_assigned && !error_failed(env->error)
                         ? open_library_file(machine, variable->scope->unit)
                         : NULL;
    if (!module)
        return NO_VALUE;
    if (module->slots[variable->slot].kind == VALUE_ABSENT && variable->definition) {
        // Callers hold values that the collector cannot see, and a definition is short.
        env->builders++;
        run_in_module(machine, module, variable->definition);
        env->builders--;
    }
    return error_failed(env->error) ? NO_VALUE : module->slots[variable->slot];
}

Value *module_find_global(Env *env, Record *module, Span name) {
    const Variable *variable = find_assigned(unit_of(module), name);
    if (!variable)
        return NULL;
    if (unit_of(module)->source == SOURCE_LIBRARY)
        module->slots[variable->slot] = module_read_variable(env->machine, variable);
    return error_failed(env->error) ? NULL : &module->slots[variable->slot];
}

Value module_load_row(Env *env, const Op *op) {
    Machine *machine = env->machine;
    const Variable *variable = find_assigned(
        library_load(machine->program->library, op->code, env->error), op_short_name(op));
    return variable ? module_read_variable(machine, variable)
                    : FAIL_VALUE(env->error, ERROR_INTERNAL, "the library does not define %s",
                                 op->names);
}

Value module_import(Machine *machine, Span name) {
    for (size_t i = 0; i < machine->namespaces.count; i++) {
        Record *module = machine->namespaces.items[i];
        if (unit_of(module)->source != SOURCE_MODULE || !span_equal(unit_of(module)->name, name))
            continue;
        const bool has_run = module->form == MODULE_RUN;
        module->form = MODULE_RUN;
        if (has_run || run_in_module(machine, module, unit_of(module)->tree))
            return (Value){VALUE_NAMESPACE, .record = module};
        module->form = MODULE_UNRUN;
        return NO_VALUE;
    }
    return FAIL_VALUE(
        machine->env->error, ERROR_NO_MODULE,
        "there is no module '%.*s'; a program can import numpy, cupy, scipy, cupyx, math, time, "
        "functools, itertools, dataclasses, typing and the namespace's stored modules",
        SPAN_PRINT(name));
}

static Value find_module(Machine *machine, Span name) {
    const SourceKind source = machine->frame->scope->unit->source;
    const Value built_in = source_find_built_in_module(source, machine->env->table, name);
    if (built_in.kind != VALUE_ABSENT)
        return built_in;
    if (source != SOURCE_LIBRARY)
        return module_import(machine, name);
    const Unit *unit = load_library_file(machine, name);
    Record *module = unit ? open_library_file(machine, unit) : NULL;
    return module ? (Value){VALUE_NAMESPACE, .record = module} : NO_VALUE;
}

Value evaluate_import(Machine *machine, const Syntax *node) {
    Env *env = machine->env;
    Value value = find_module(machine, node->name);
    for (const Syntax *part = node->first; part && machine_push(machine, value);
         part = part->next) {
        value = machine_conclude(machine, part, operator_attribute(env, value, part->name));
        if (env->error->kind == ERROR_MEMBER || env->error->kind == ERROR_ATTRIBUTE)
            env->error->kind = ERROR_IMPORT;
    }
    return value;
}
