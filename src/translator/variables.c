// Names, types and what variables hold.
#include "translator/translation.h"

void scope_close(Translation *t, Extent extent) {
    for (; t->scope != extent.scope; t->scope = t->scope->outer)
        t->scope->own.has_ended = true;
    t->slot_count = extent.slot_count;
}

Binding *scope_bind(Translation *t, Span name, Operand operand) {
    Binding *binding = context_reserve(t->context, 1, sizeof *binding);
    if (!binding)
        return NULL;
    *binding = (Binding){name, operand, .outer = t->scope};
    return t->scope = binding;
}

const Binding *scope_find(Translation *t, const Lexeme *name) {
    const Binding *binding = t->scope;
    size_t passed = 0;
    for (; binding && !span_equal(binding->name, name->text); binding = binding->outer)
        passed++;
    t->work += passed / 8;
    return binding;
}

Binding *scope_add_variable(Translation *t, const Lexeme *name, DType dtype, size_t count) {
    if (count > TRANSLATION_MAX_SLOTS - t->slot_count)
        lexeme_refuse(t->context, name, "keeping over %d numbers in variables",
                      TRANSLATION_MAX_SLOTS);
    Binding *binding = context_failed(t->context) ? NULL : scope_bind(t, name->text, (Operand){0});
    if (!binding)
        return NULL;
    binding->own = (Store){dtype, t->slot_count, count};
    binding->operand = (Operand){OPERAND_PLACE, dtype, t->zero, &binding->own};
    memset(t->slots + t->slot_count, 0, count * sizeof(Node *));
    t->slot_count += count;
    t->work += count / 4;
    return binding;
}

DType type_resolve(Translation *t, const Term *type) {
    if (type->kind == TERM_BASIC_TYPE || type->kind == TERM_AUTO)
        return type->kind == TERM_AUTO ? DTYPE_NONE : type->dtype;
    if (type->kind == TERM_DECLTYPE)
        return expression_type(t, type->first);
    const Binding *binding = type->kind == TERM_NAMED_TYPE ? scope_find(t, type->at) : NULL;
    if (binding && binding->operand.kind == OPERAND_TYPE)
        return binding->operand.dtype;
    const DType inner =
        type->first && !type->first->is_pointer ? type_resolve(t, type->first) : DTYPE_NONE;
    if (type->kind == TERM_PART_TYPE && dtype_is_complex(inner))
        return dtype_part(inner);
    if (type->kind == TERM_COMPLEX_TYPE && (inner == DTYPE_FLOAT32 || inner == DTYPE_FLOAT64))
        return scalar_op_type(SCALAR_join, inner);
    lexeme_refuse(t->context, type->at, "this use of the type `%.*s`", SPAN_PRINT(type->at->text));
    return DTYPE_NONE;
}

static void define_pointer(Translation *t, const Lexeme *name, DType dtype, Operand value) {
    if (value.kind != OPERAND_POINTER || value.dtype != dtype)
        lexeme_refuse(t->context, name, "a pointer that does not start in an array of its type");
    Binding *binding = scope_add_variable(t, name, DTYPE_INT64, 1);
    if (!binding)
        return;
    t->slots[binding->own.first] = value.node;
    binding->operand = value;
    binding->operand.holder = &binding->own;
}

// `value` is NULL if it has none yet.
static void define_number(Translation *t, const Term *variable, DType dtype, Node *value) {
    if (dtype == DTYPE_NONE)
        lexeme_refuse(t->context, variable->at, "a variable without a type");
    Binding *binding = scope_add_variable(t, variable->at, dtype, 1);
    if (!binding)
        return;
    binding->own.is_read_only = variable->first->is_static;
    t->slots[binding->own.first] = c_convert(t->graph, variable->at, value, dtype);
}

void variable_define(Translation *t, const Term *variable, Operand value) {
    const Term *type = variable->first;
    const bool is_auto = type->kind == TERM_AUTO;
    const DType dtype = is_auto ? value.dtype : type_resolve(t, type);
    if (type->is_pointer || (is_auto && value.kind == OPERAND_POINTER))
        define_pointer(t, variable->at, dtype, value);
    else if (type->is_reference && (value.kind == OPERAND_PLACE || value.kind == OPERAND_RAW) &&
             value.dtype == dtype)
        scope_bind(t, variable->at->text, value);
    else
        define_number(t, variable, dtype, operand_load(t, variable->at, value));
}

static void declare_array(Translation *t, const Term *variable) {
    const Term *type = variable->first, *length = type->next, *values = length->next;
    const DType dtype = type_resolve(t, type);
    const size_t given = values->kind == TERM_LIST ? term_count(values->first) : 0;
    const Node *count = length->kind == TERM_LIST ? graph_integer(t->graph, DTYPE_UINT64, given)
                                                  : expression_as(t, length, DTYPE_UINT64);
    if (!c_is_constant(count) || count->value.as_u64 < MAX(given, 1) || type->is_pointer ||
        dtype == DTYPE_NONE || (values->kind != TERM_LIST && values->kind != TERM_EMPTY)) {
        lexeme_refuse(t->context, variable->at, "this kind of array");
        return;
    }
    Binding *binding = scope_add_variable(t, variable->at, dtype, count->value.as_u64);
    if (!binding)
        return;
    binding->operand.kind = OPERAND_POINTER;
    binding->own.is_read_only = type->is_static;
    if (values->kind == TERM_EMPTY && !type->is_static)
        return;
    Node **slot = t->slots + binding->own.first, *zero = c_zero(t->graph, dtype);
    for (const Term *value = values->first; value; value = value->next)
        *slot++ = expression_as(t, value, dtype);
    for (size_t k = given; k < binding->own.count; k++)
        *slot++ = zero;
}

void variable_declare(Translation *t, const Term *variable) {
    const Term *type = variable->first, *length = type->next, *value = length->next;
    if (length->kind != TERM_EMPTY)
        declare_array(t, variable);
    else if (value->kind == TERM_EMPTY && type->is_pointer)
        define_pointer(t, variable->at, DTYPE_NONE, (Operand){0});
    else if (value->kind == TERM_EMPTY) {
        // Only these two are 0 without being told.
        const DType dtype = type_resolve(t, type);
        const bool is_zero = dtype_is_complex(dtype) || (type->is_static && dtype != DTYPE_NONE);
        define_number(t, variable, dtype, is_zero ? c_zero(t->graph, dtype) : NULL);
    } else if (value->kind != TERM_LIST)
        variable_define(t, variable, expression_run(t, value));
    else if (term_count(value->first) == 1)
        variable_define(t, variable, expression_run(t, value->first));
    else
        variable_define(
            t, variable,
            operand_of(expression_construct(t, value->at, type_resolve(t, type), value->first)));
}

// Among the slots of a variable or a local array. NULL if there is nothing to do.
static Node *find_offset(Translation *t, const Lexeme *at, Operand place) {
    const Store *store = place.store;
    if (store->has_ended)
        lexeme_refuse(t->context, at, "a pointer to a variable that has ended");
    if (context_failed(t->context))
        return NULL;
    if (c_is_constant(place.node) && place.node->value.as_u64 < store->count)
        return place.node;
    t->work += store->count;
    return memory_check_index(t->graph, place.node, (int64_t)store->count, t->i, t->active);
}

Node *operand_load(Translation *t, const Lexeme *at, Operand operand) {
    Graph *graph = t->graph;
    if (operand.kind == OPERAND_NUMBER)
        return operand.node;
    if (operand.kind != OPERAND_PLACE) {
        lexeme_refuse(t->context, at, "using %s as a number",
                      operand.kind == OPERAND_POINTER ? "a pointer"
                      : operand.kind == OPERAND_RAW   ? "a raw array"
                                                      : "this");
        return NULL;
    }
    if (operand.store->memory)
        return memory_read(operand.store->memory, at, operand.node, t->active);
    Node *offset = find_offset(t, at, operand), **slots = t->slots + operand.store->first;
    Node *value = c_is_constant(offset) ? slots[offset->value.as_i64] : NULL;
    for (size_t k = 0; offset && !c_is_constant(offset) && k < operand.store->count; k++)
        if (slots[k])
            value = WHERE(EQUAL(offset, INTEGER(k)), slots[k],
                          value ? value : c_zero(graph, operand.dtype));
    return value ? value : c_zero(graph, operand.dtype);
}

bool operand_check_writable(Translation *t, const Lexeme *at, Operand place) {
    if (place.kind != OPERAND_PLACE)
        return lexeme_refuse(t->context, at, "assigning to this");
    if (place.store->is_read_only)
        return lexeme_refuse(t->context, at, "changing an input or a static variable");
    return !place.store->memory || t->writes_arrays ||
           lexeme_refuse(t->context, at, "writing a raw array from here");
}

void operand_store(Translation *t, const Lexeme *at, Operand place, Node *value) {
    Graph *graph = t->graph;
    if (!operand_check_writable(t, at, place) ||
        !(value = c_convert(graph, at, value, place.dtype)))
        return;
    if (place.store->memory) {
        memory_write(place.store->memory, at, USE_WRITE, place.node, value, t->active);
        return;
    }
    Node *offset = find_offset(t, at, place), **slots = t->slots + place.store->first;
    if (c_is_constant(offset))
        slots[offset->value.as_i64] = value;
    for (size_t k = 0; offset && !c_is_constant(offset) && k < place.store->count; k++)
        slots[k] = WHERE(EQUAL(offset, INTEGER(k)), value,
                         slots[k] ? slots[k] : c_zero(graph, place.dtype));
}
