// Calls: of the preamble's functions, which are run in place, and of CUDA's.
#include "translator/translation.h"

#include "translator/maths.h"

enum { MAX_ARGUMENTS = 32 };

typedef struct {
    const Term *call;
    Operand *templates, *values;
    size_t template_count, count;
} Invocation;

// How well an argument suits a parameter, in C++'s ranks.
typedef enum { FIT_EXACT, FIT_PROMOTED, FIT_CONVERTED, FIT_CONSTRUCTED, FIT_NONE } Fit;

typedef struct {
    DeviceFunction *function;
    uint8_t fits[MAX_ARGUMENTS];
} Candidate;

static bool names(const Term *type, const Term *template) {
    return type->kind == TERM_NAMED_TYPE && span_equal(type->at->text, template->at->text);
}

// The type that the arguments give a template's parameter. It is nothing if they give none, and
// void if they give several.
static Operand deduce(const Invocation *call, const DeviceFunction *function,
                      const Term *template) {
    Operand found = {0};
    const Term *parameter = function->parameters;
    for (size_t k = 0; parameter && k < call->count; k++, parameter = parameter->next) {
        const Term *type = parameter->first;
        const DType given = call->values[k].dtype;
        const bool is_part = type->kind == TERM_COMPLEX_TYPE && names(type->first, template);
        if (!is_part && !names(type, template))
            continue;
        const DType dtype = is_part ? dtype_part(given) : given;
        const bool conflicts = (found.kind && found.dtype != dtype) || (is_part && dtype == given);
        found = (Operand){OPERAND_TYPE, conflicts ? DTYPE_NONE : dtype};
    }
    return found;
}

// Starts the function's scope with its template's parameters. False if the call cannot give them.
static bool bind_templates(Translation *t, const Invocation *call, const DeviceFunction *function) {
    size_t k = 0;
    for (const Term *each = function->templates; each; each = each->next, k++) {
        const Term *type = each->first, *fallback = type->next->next;
        const bool is_type = type->kind == TERM_EMPTY;
        Operand given =
            k < call->template_count ? call->templates[k] : deduce(call, function, each);
        if (!given.kind && fallback->kind != TERM_EMPTY)
            given = term_is_type(fallback) ? (Operand){OPERAND_TYPE, type_resolve(t, fallback)}
                                           : operand_of(expression_number(t, fallback));
        if (given.kind != (is_type ? OPERAND_TYPE : OPERAND_NUMBER) || given.dtype == DTYPE_NONE)
            return false;
        if (!is_type)
            given = operand_of(c_convert(t->graph, each->at, given.node, type_resolve(t, type)));
        scope_bind(t, each->at->text, given);
        t->work += 1 + call->count;
    }
    return k >= call->template_count;
}

static Fit rate(Translation *t, const Term *type, Operand value) {
    const DType dtype = type->kind == TERM_AUTO ? value.dtype : type_resolve(t, type);
    if (type->is_pointer != (value.kind == OPERAND_POINTER))
        return FIT_NONE;
    if (dtype == value.dtype)
        return FIT_EXACT;
    if (type->is_pointer || (dtype_is_complex(value.dtype) && !dtype_is_complex(dtype)))
        return FIT_NONE;
    const DType from = value.dtype;
    if (dtype_is_complex(dtype) || dtype == DTYPE_FLOAT16)
        return FIT_CONSTRUCTED;
    return dtype == c_promote(from) || (from == DTYPE_FLOAT32 && dtype == DTYPE_FLOAT64)
               ? FIT_PROMOTED
               : FIT_CONVERTED;
}

// False if the function cannot take the call.
static bool rate_all(Translation *t, const Invocation *call, Candidate *candidate) {
    const Extent caller = scope_open(t);
    t->scope = t->globals;
    const Extent own = scope_open(t);
    bool fits = bind_templates(t, call, candidate->function);
    size_t k = 0;
    for (const Term *each = candidate->function->parameters; fits && each; each = each->next, k++)
        if (k < call->count)
            fits =
                (candidate->fits[k] = (uint8_t)rate(t, each->first, call->values[k])) != FIT_NONE;
        else
            fits = each->first->next->next->kind != TERM_EMPTY;
    scope_close(t, own);
    t->scope = caller.scope;
    t->work += k;
    return fits && k >= call->count;
}

static bool is_better(const Candidate *a, const Candidate *b, size_t count) {
    bool wins = !a->function->templates && b->function->templates;
    for (size_t k = 0; k < count; k++) {
        if (a->fits[k] > b->fits[k])
            return false;
        wins |= a->fits[k] < b->fits[k];
    }
    return wins;
}

// CUDA's own functions take part as exact ones that are no templates, where the types are theirs.
static bool loses_to_cuda(const Invocation *call, const Candidate *best) {
    bool is_exact = true, is_cudas = true;
    for (size_t k = 0; k < call->count; k++) {
        const DType dtype = call->values[k].dtype;
        is_exact &= best->fits[k] == FIT_EXACT;
        is_cudas &=
            dtype == call->values[0].dtype && dtype == c_promote(dtype) && !dtype_is_complex(dtype);
    }
    return call->template_count == 0 && maths_has_function(call->call->at->text) &&
           (!is_exact || (best->function->templates && is_cudas));
}

// NULL if none of the preamble's functions suits the call.
static DeviceFunction *choose(Translation *t, const Invocation *call) {
    const Lexeme *name = call->call->at;
    Candidate best = {0};
    bool has_rivals = false;
    for (int pass = 0; pass < 2; pass++)
        for (DeviceFunction *each = t->grammar.functions; each; each = each->earlier) {
            Candidate next = {each};
            if (!translation_spend(t, name, 1) || each == best.function ||
                !span_equal(each->name->text, name->text) || !rate_all(t, call, &next))
                continue;
            has_rivals |= pass == 1;
            if (pass == 0 && (!best.function || is_better(&next, &best, call->count)))
                best = next;
            else if (pass == 1 && (!best.function || !is_better(&best, &next, call->count)))
                lexeme_refuse(t->context, name, "choosing among the overloads of `%.*s`",
                              SPAN_PRINT(name->text));
        }
    // The caller may not have seen it.
    if (best.function && t->targets.function && best.function->text > t->targets.function->text &&
        (has_rivals || maths_has_function(name->text)))
        lexeme_refuse(t->context, name, "an overload of `%.*s` that is defined later",
                      SPAN_PRINT(name->text));
    if (!best.function || !loses_to_cuda(call, &best))
        return best.function;
    // Which of the two a compiler takes depends on its own list of overloads.
    if (call->count > 0 && best.fits[0] != FIT_CONSTRUCTED &&
        !dtype_is_inexact(call->values[0].dtype))
        lexeme_refuse(t->context, name, "overloading CUDA's `%.*s`", SPAN_PRINT(name->text));
    return NULL;
}

static Operand run_body(Translation *t, const Invocation *call, DeviceFunction *function) {
    const Term *type = function->result;
    if (type->is_pointer || type->is_reference)
        lexeme_refuse(t->context, function->name, "a function that gives a pointer or a reference");
    bind_templates(t, call, function);
    Binding *result = scope_add_variable(t, function->name, type_resolve(t, type), 1);
    if (!result)
        return (Operand){0};
    result->name = span_of("");
    Exit returned = exit_open(t);
    size_t k = 0;
    for (const Term *each = function->parameters; each; each = each->next, k++)
        variable_define(t, each,
                        k < call->count ? call->values[k]
                                        : expression_run(t, each->first->next->next));
    const Term *body = c_is_never(t->active) ? NULL : grammar_read_body(&t->grammar, function);
    t->targets = (Targets){.returned = &returned, function, &result->own};
    if (body && !context_failed(t->context))
        statement_run(t, body);
    exit_close(t, &returned);
    Node *value = t->slots[result->own.first];
    return result->own.dtype == DTYPE_NONE
               ? (Operand){0}
               : operand_of(value ? value : c_zero(t->graph, result->own.dtype));
}

static Operand run_users(Translation *t, const Invocation *call, DeviceFunction *function) {
    const Extent caller = scope_open(t);
    const Targets targets = t->targets;
    t->scope = t->globals;
    const Extent own = scope_open(t);
    const Operand result = run_body(t, call, function);
    scope_close(t, own);
    t->scope = caller.scope;
    t->targets = targets;
    return result;
}

// What it gives depends on the order of the threads, so it gives nothing.
static void run_atomic(Translation *t, const Lexeme *name, Operand place, Node *value) {
    Graph *graph = t->graph;
    const Use use = lexeme_is(name, "atomicMax")   ? USE_MAXIMUM
                    : lexeme_is(name, "atomicMin") ? USE_MINIMUM
                                                   : USE_ADD;
    const DType dtype = place.dtype;
    if (!place.store->memory || dtype != c_promote(dtype) || dtype_is_complex(dtype) ||
        (use != USE_ADD && dtype_is_inexact(dtype)))
        lexeme_refuse(t->context, name, "`%.*s` on such a place", SPAN_PRINT(name->text));
    value = c_convert(graph, name, value, dtype);
    if (operand_check_writable(t, name, place) && place.store->memory)
        memory_write(place.store->memory, name, use, place.node,
                     lexeme_is(name, "atomicSub") ? UNARY(negative, value) : value, t->active);
}

static Operand follow(Operand pointer) {
    pointer.kind = OPERAND_PLACE;
    return pointer;
}

static Operand run_cudas(Translation *t, const Invocation *call) {
    Graph *graph = t->graph;
    const Lexeme *name = call->call->at;
    const Operand *values = call->values;
    if (call->count == 2 && values[0].kind == OPERAND_POINTER &&
        span_among(name->text, "atomicAdd atomicSub atomicMax atomicMin")) {
        run_atomic(t, name, follow(values[0]), operand_load(t, name, values[1]));
        return (Operand){0};
    }
    if (call->count == 3 && values[1].kind == OPERAND_POINTER &&
        values[2].kind == OPERAND_POINTER && dtype_kind(values[1].dtype) == KIND_FLOAT &&
        span_among(name->text, "sincos sincosf __sincosf")) {
        Node *angle = c_convert(graph, name, operand_load(t, name, values[0]), values[1].dtype);
        operand_store(t, name, follow(values[1]), UNARY(sin, angle));
        operand_store(t, name, follow(values[2]), UNARY(cos, angle));
        return (Operand){0};
    }
    if (call->count == 1 && values[0].kind == OPERAND_POINTER && lexeme_is(name, "__ldg"))
        return operand_of(operand_load(t, name, follow(values[0])));
    if (call->template_count > 0 || !maths_has_function(name->text))
        lexeme_refuse(t->context, name, "this call of `%.*s`", SPAN_PRINT(name->text));
    Node *numbers[MATHS_MAX_ARGUMENTS] = {0};
    for (size_t k = 0; k < MIN(call->count, MATHS_MAX_ARGUMENTS); k++)
        numbers[k] = operand_load(t, name, values[k]);
    t->work += 16;
    return operand_of(maths_call(graph, name, numbers, call->count));
}

static Operand *run_all(Translation *t, const Term *first, size_t count) {
    Operand *values = context_reserve(t->context, count, sizeof *values), *value = values;
    for (const Term *each = first; values && each; each = each->next)
        *value++ =
            term_is_type(each)
                ? (Operand){OPERAND_TYPE, each->is_pointer ? DTYPE_NONE : type_resolve(t, each)}
                : expression_run(t, each);
    return values;
}

Operand invocation_run(Translation *t, const Term *term) {
    const Term *templates = term->first->first, *arguments = term->first->next;
    Invocation call = {term, .template_count = term_count(templates), term_count(arguments)};
    if (MAX(call.count, call.template_count) > MAX_ARGUMENTS) {
        lexeme_refuse(t->context, term->at, "a call with over %d arguments", MAX_ARGUMENTS);
        return (Operand){0};
    }
    call.templates = run_all(t, templates, call.template_count);
    call.values = run_all(t, arguments, call.count);
    for (size_t k = 0; k < call.template_count && !context_failed(t->context); k++)
        if (call.templates[k].kind == OPERAND_PLACE)
            call.templates[k] = operand_of(operand_load(t, term->at, call.templates[k]));
    DeviceFunction *function = context_failed(t->context) ? NULL : choose(t, &call);
    if (context_failed(t->context))
        return (Operand){0};
    return function ? run_users(t, &call, function) : run_cudas(t, &call);
}

bool invocation_is_users(Translation *t, const Lexeme *name) {
    const DeviceFunction *each = t->grammar.functions;
    while (each && !span_equal(each->name->text, name->text))
        each = each->earlier;
    return each != NULL;
}

// z.real() and z.imag(), which set that part if they are given one.
static Operand run_part(Translation *t, const Term *member, Operand object) {
    Graph *graph = t->graph;
    const bool is_real = lexeme_is(member->at, "real");
    const Term *argument = member->first->next;
    Node *part = argument ? expression_as(t, argument, dtype_part(object.dtype)) : NULL;
    Node *z = operand_load(t, member->at, object);
    if (!argument)
        return operand_of(is_real ? UNARY(real, z) : UNARY(imag, z));
    operand_store(t, member->at, object,
                  is_real ? BINARY(join, part, UNARY(imag, z))
                          : BINARY(join, UNARY(real, z), part));
    return (Operand){0};
}

Operand invocation_run_member(Translation *t, const Term *member) {
    Graph *graph = t->graph;
    const Lexeme *name = member->at;
    const Operand object = expression_run(t, member->first);
    if (object.kind == OPERAND_INDEXER && lexeme_is(name, "size"))
        return operand_of(object.node);
    if (object.kind == OPERAND_INDEXER && object.store && lexeme_is(name, "get"))
        return (Operand){OPERAND_POINTER, DTYPE_INT64, t->zero, object.store};
    if (object.kind == OPERAND_RAW && lexeme_is(name, "size"))
        return operand_of(INTEGER(object.store->memory->shape->size));
    if (object.kind == OPERAND_RAW && lexeme_is(name, "ndim"))
        return operand_of(graph_integer(graph, DTYPE_INT32, object.store->memory->shape->axes));
    if (dtype_is_complex(object.dtype) && span_among(name->text, "real imag"))
        return run_part(t, member, object);
    lexeme_refuse(t->context, name, "the member `%.*s`", SPAN_PRINT(name->text));
    return (Operand){0};
}
