#include "translator/translation.h"

#include "translator/maths.h"

Node *expression_number(Translation *t, const Term *term) {
    return operand_load(t, term->at, expression_run(t, term));
}

Node *expression_as(Translation *t, const Term *term, DType dtype) {
    return c_convert(t->graph, term->at, expression_number(t, term), dtype);
}

Node *expression_construct(Translation *t, const Lexeme *at, DType dtype, const Term *arguments) {
    Graph *graph = t->graph;
    const size_t count = term_count(arguments);
    if (count == 1)
        return expression_as(t, arguments, dtype);
    if (count == 0 && dtype != DTYPE_NONE)
        return c_zero(graph, dtype);
    if (count == 2 && dtype_is_complex(dtype)) {
        Node *re = expression_as(t, arguments, dtype_part(dtype));
        return BINARY(join, re, expression_as(t, arguments->next, dtype_part(dtype)));
    }
    lexeme_refuse(t->context, at, "making a number of %zu arguments", count);
    return NULL;
}

DType expression_type(Translation *t, const Term *term) {
    Fork fork = fork_open(t, c_zero(t->graph, DTYPE_BOOL));
    const Node *model = expression_number(t, term);
    fork_switch(t, &fork);
    fork_close(t, &fork);
    return model ? model->dtype : DTYPE_NONE;
}

static Operand refuse(Translation *t, const Term *term, const char *construct) {
    lexeme_refuse(t->context, term->at, "%s", construct);
    return (Operand){0};
}

static Operand run_name(Translation *t, const Term *term) {
    const Binding *binding = scope_find(t, term->at);
    if (!binding)
        return operand_of(maths_constant(t->graph, term->at));
    Operand operand = binding->operand;
    if (operand.holder)
        operand.node = t->slots[operand.holder->first];
    return operand;
}

static Node *read_offset(Translation *t, const Term *term, Operand offset) {
    Node *number = operand_load(t, term->at, offset);
    if (number && dtype_is_inexact(number->dtype))
        refuse(t, term, "an index that is no integer");
    return graph_cast(t->graph, number, DTYPE_INT64);
}

static Operand move_pointer(Translation *t, const Term *term, COperator op, Operand pointer,
                            Operand distance) {
    if (op != C_ADD && op != C_SUBTRACT)
        return refuse(t, term, "this use of a pointer");
    if (pointer.store->memory && !pointer.store->memory->is_contiguous)
        return refuse(t, term, "moving a pointer in an array that is not contiguous");
    Node *offset = read_offset(t, term, distance);
    pointer.node = pointer.node == t->zero && op == C_ADD
                       ? offset
                       : c_binary(t->graph, term->at, op, pointer.node, offset);
    pointer.holder = NULL;
    return pointer;
}

static Operand operate(Translation *t, const Term *term, Operand a, Operand b) {
    if (a.kind == OPERAND_POINTER)
        return move_pointer(t, term, term->op, a, b);
    Node *left = operand_load(t, term->at, a);
    return operand_of(c_binary(t->graph, term->at, term->op, left, operand_load(t, term->at, b)));
}

// What a place holds now.
static Operand settle(Translation *t, const Term *term, Operand operand) {
    return operand.kind == OPERAND_PLACE ? operand_of(operand_load(t, term->at, operand)) : operand;
}

static Operand run_logical(Translation *t, const Term *term) {
    Graph *graph = t->graph;
    const bool is_and = term->op == C_AND;
    Node *left = expression_as(t, term->first, DTYPE_BOOL);
    if (is_and ? c_is_never(left) : c_is_always(left))
        return operand_of(left);
    Fork fork = fork_open(t, is_and ? left : NOT(left));
    Node *right = expression_as(t, term->first->next, DTYPE_BOOL);
    fork_switch(t, &fork);
    fork_close(t, &fork);
    return operand_of(is_and ? c_both(graph, left, right) : c_either(graph, left, right));
}

static Operand run_binary(Translation *t, const Term *term) {
    if (term->op == C_AND || term->op == C_OR)
        return run_logical(t, term);
    const Operand left = settle(t, term, expression_run(t, term->first));
    return operate(t, term, left, expression_run(t, term->first->next));
}

static Operand run_choice(Translation *t, const Term *term) {
    Graph *graph = t->graph;
    const Term *yes = term->first->next;
    Fork fork = fork_open(t, expression_as(t, term->first, DTYPE_BOOL));
    Node *a = expression_number(t, yes);
    fork_switch(t, &fork);
    Node *b = expression_number(t, yes->next);
    fork_close(t, &fork);
    if (!a || !b)
        return (Operand){0};
    const DType dtype = a->dtype == b->dtype ? a->dtype : c_common_type(a->dtype, b->dtype);
    return operand_of(c_select(graph, fork.condition, CAST(a, dtype), CAST(b, dtype)));
}

static Operand assign(Translation *t, const Term *term, Operand target, Operand value) {
    if (target.kind != OPERAND_POINTER) {
        operand_store(t, term->at, target, operand_load(t, term->at, value));
        return target;
    }
    if (!target.holder || value.kind != OPERAND_POINTER || value.store != target.store)
        return refuse(t, term, "a pointer that moves to another array");
    t->slots[target.holder->first] = target.node = value.node;
    return target;
}

static Operand run_assignment(Translation *t, const Term *term) {
    const Operand value = settle(t, term, expression_run(t, term->first->next)),
                  target = expression_run(t, term->first);
    return assign(t, term, target,
                  term->op == C_NO_OPERATOR ? value : operate(t, term, target, value));
}

static Operand run_step(Translation *t, const Term *term) {
    const Operand target = expression_run(t, term->first);
    Operand before = settle(t, term, target);
    const Operand one = operand_of(graph_integer(t->graph, DTYPE_INT32, 1)),
                  after = assign(t, term, target, operate(t, term, before, one));
    before.holder = NULL;
    return term->kind == TERM_PREFIX ? after : before;
}

static Operand run_unary(Translation *t, const Term *term) {
    const bool takes_address = lexeme_is(term->at, "&");
    if (!takes_address && !lexeme_is(term->at, "*"))
        return operand_of(c_unary(t->graph, term->at, expression_number(t, term->first)));
    const Operand operand = expression_run(t, term->first);
    if (operand.kind != (takes_address ? OPERAND_PLACE : OPERAND_POINTER))
        return refuse(t, term, "this use of a pointer");
    return (Operand){takes_address ? OPERAND_POINTER : OPERAND_PLACE, operand.dtype, operand.node,
                     operand.store};
}

// The row-major place of an index for each axis of a raw array.
static Node *join_indices(Translation *t, const Term *term, const Shape *shape, Operand indices) {
    Graph *graph = t->graph;
    if (indices.store->memory || indices.node != t->zero ||
        indices.store->count != (size_t)shape->axes)
        return refuse(t, term, "an index with another number of axes than its array").node;
    Node *place = t->zero;
    indices.kind = OPERAND_PLACE;
    for (int axis = 0; axis < shape->axes; axis++) {
        indices.node = INTEGER(axis);
        place = ADD(MULTIPLY(place, INTEGER(shape->extents[axis])),
                    memory_check_index(graph, read_offset(t, term, indices), shape->extents[axis],
                                       t->i, t->active));
    }
    return place;
}

// As in x.shape()[axis].
static Operand run_extent(Translation *t, const Term *term) {
    Graph *graph = t->graph;
    const Operand array = expression_run(t, term->first->first);
    const Node *axis = expression_as(t, term->first->next, DTYPE_UINT64);
    const Shape *shape = array.kind == OPERAND_RAW ? array.store->memory->shape : &shape_scalar;
    return c_is_constant(axis) && axis->value.as_u64 < (uint64_t)shape->axes
               ? operand_of(INTEGER(shape->extents[axis->value.as_u64]))
               : refuse(t, term, "this use of `shape`");
}

static Operand run_subscript(Translation *t, const Term *term) {
    if (term->first->kind == TERM_MEMBER && lexeme_is(term->first->at, "shape"))
        return run_extent(t, term);
    Operand array = expression_run(t, term->first);
    const Operand index = expression_run(t, term->first->next);
    if (array.kind == OPERAND_POINTER)
        array = move_pointer(t, term, C_ADD, array, index);
    else if (array.kind != OPERAND_RAW)
        return refuse(t, term, "indexing what is no raw or local array");
    else if (index.kind == OPERAND_POINTER)
        array.node = join_indices(t, term, array.store->memory->shape, index);
    else
        array.node = read_offset(t, term, index);
    array.kind = array.node ? OPERAND_PLACE : OPERAND_NOTHING;
    return array;
}

static Operand run_cast(Translation *t, const Term *term) {
    const Term *type = term->first;
    const DType dtype = type_resolve(t, type);
    if (!type->is_pointer && !type->is_reference && dtype != DTYPE_NONE)
        return operand_of(expression_construct(t, term->at, dtype, type->next));
    const Operand operand = type->next ? expression_run(t, type->next) : (Operand){0};
    if (dtype == DTYPE_NONE && !type->is_pointer)
        return (Operand){0};
    return operand.dtype == dtype &&
                   operand.kind == (type->is_pointer ? OPERAND_POINTER : OPERAND_PLACE)
               ? operand
               : refuse(t, term, "reading memory as another type");
}

static Operand run_sizeof(Translation *t, const Term *term) {
    const DType dtype = type_resolve(t, term->first);
    const size_t size = term->first->is_pointer ? sizeof(uint64_t) : dtype_size(dtype);
    return operand_of(graph_integer(t->graph, DTYPE_UINT64, size));
}

static Operand run_by_kind(Translation *t, const Term *term) {
    switch (term->kind) {
    case TERM_EMPTY:
        return (Operand){0};
    case TERM_LITERAL:
        return operand_of(c_literal(t->graph, term->at));
    case TERM_NAME:
        return run_name(t, term);
    case TERM_UNARY:
        return run_unary(t, term);
    case TERM_BINARY:
        return run_binary(t, term);
    case TERM_ASSIGNMENT:
        return run_assignment(t, term);
    case TERM_PREFIX:
    case TERM_POSTFIX:
        return run_step(t, term);
    case TERM_CHOICE:
        return run_choice(t, term);
    case TERM_COMMA:
        expression_run(t, term->first);
        return expression_run(t, term->first->next);
    case TERM_CAST:
        return run_cast(t, term);
    case TERM_SIZEOF:
        return run_sizeof(t, term);
    case TERM_LIMIT:
        return operand_of(maths_limit(t->graph, term->at, type_resolve(t, term->first)));
    case TERM_CALL:
        return invocation_run(t, term);
    case TERM_MEMBER:
        return invocation_run_member(t, term);
    case TERM_SUBSCRIPT:
        return run_subscript(t, term);
    default:
        lexeme_refuse(t->context, term->at, "`%.*s` in this place", SPAN_PRINT(term->at->text));
        return (Operand){0};
    }
}

Operand expression_run(Translation *t, const Term *term) {
    if (++t->depth > TRANSLATION_MAX_DEPTH)
        lexeme_refuse(t->context, term->at, "nesting or recursion of over %d levels",
                      TRANSLATION_MAX_DEPTH);
    const Operand operand = translation_spend(t, term->at, 4) ? run_by_kind(t, term) : (Operand){0};
    t->depth--;
    return context_failed(t->context) ? (Operand){0} : operand;
}
