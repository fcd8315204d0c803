// A GPU joins the terms in an order that follows from its launch, and starts each thread from the
// identity. So only a reduction whose result does not depend on either has a meaning of its own.
#include "translator/kernel.h"

#include "runtime/arrays.h"
#include "translator/prologue.h"

#include <math.h>

typedef struct {
    Translation *t;
    const Term *reduce;
    DType dtype;
    Node *identity;
    AxisSet axes;
    Shape kept; // the result's
} Folding;

static Node *join(const Folding *folding, Node *a, Node *b) {
    Translation *t = folding->t;
    const Extent extent = scope_open(t);
    prologue_add_variable(t, span_of("a"), folding->dtype, a, false);
    prologue_add_variable(t, span_of("b"), folding->dtype, b, false);
    Node *result = expression_as(t, folding->reduce, folding->dtype);
    scope_close(t, extent);
    return result;
}

// True also where that cannot be told.
static bool are_close(const Node *a, const Node *b) {
    if (!c_is_constant(a) || !c_is_constant(b))
        return true;
    const c128 x = dtype_read_complex(a->dtype, &a->value),
               y = dtype_read_complex(b->dtype, &b->value);
    const double slack = dtype_is_inexact(a->dtype) && isfinite(x.re) ? fabs(x.re) / 100 : 0;
    return !(hypot(x.re - y.re, x.im - y.im) > slack);
}

// It tries a few numbers, which finds the usual mistakes but proves nothing.
static bool check_order(const Folding *folding) {
    Graph *graph = folding->t->graph;
    Node *identity = folding->identity, *x[3];
    for (int k = 0; k < 3; k++)
        x[k] = join(folding, identity, CAST(INTEGER(2 + k * k), folding->dtype));
    if (!are_close(join(folding, identity, identity), identity))
        return lexeme_refuse(graph->context, folding->reduce->at,
                             "an identity that changes the result each time that it is joined");
    return are_close(join(folding, join(folding, x[0], x[1]), x[2]),
                     join(folding, x[0], join(folding, x[2], x[1]))) ||
           lexeme_refuse(graph->context, folding->reduce->at,
                         "a reduction that depends on the order of its terms");
}

static bool is_name(const Term *term, const char *name) {
    return term->kind == TERM_NAME && lexeme_is(term->at, name);
}

// Whether the list is a and b, in either order.
static bool are_operands(const Term *first) {
    return term_count(first) == 2 && ((is_name(first, "a") && is_name(first->next, "b")) ||
                                      (is_name(first, "b") && is_name(first->next, "a")));
}

// The graph's reducer that does the same, or REDUCER_COUNT.
static Reducer recognise(const Folding *folding) {
    const Term *term = folding->reduce, *first = term->first;
    const bool is_bool = folding->dtype == DTYPE_BOOL;
    if (term->kind == TERM_BINARY && are_operands(first)) {
        if (is_bool && (term->op == C_OR || term->op == C_BIT_OR || term->op == C_ADD))
            return REDUCER_max;
        if (is_bool && (term->op == C_AND || term->op == C_BIT_AND || term->op == C_MULTIPLY))
            return REDUCER_min;
        return term->op == C_ADD        ? REDUCER_sum
               : term->op == C_MULTIPLY ? REDUCER_prod
                                        : REDUCER_COUNT;
    }
    if (term->kind == TERM_CALL && are_operands(first->next) &&
        !invocation_is_users(folding->t, term->at))
        return span_among(term->at->text, "max fmax fmaxf")   ? REDUCER_max
               : span_among(term->at->text, "min fmin fminf") ? REDUCER_min
                                                              : REDUCER_COUNT;
    if (term->kind != TERM_CHOICE || first->kind != TERM_BINARY || first->op < C_LESS ||
        first->op > C_GREATER_EQUAL || !are_operands(first->first) || !are_operands(first->next))
        return REDUCER_COUNT;
    const bool takes_left = span_equal(first->first->at->text, first->next->at->text);
    return (first->op >= C_GREATER) == takes_left ? REDUCER_max : REDUCER_min;
}

static Node *reduce(Graph *graph, Reducer reducer, Node *terms, AxisSet axes) {
    if (!terms)
        return NULL;
    const DType dtype = terms->dtype;
    if (reducer == REDUCER_sum && dtype_is_complex(dtype))
        return BINARY(join, reduce(graph, reducer, UNARY(real, terms), axes),
                      reduce(graph, reducer, UNARY(imag, terms), axes));
    DType wide = dtype == DTYPE_FLOAT16 ? DTYPE_FLOAT32 : dtype;
    if (reducer == REDUCER_sum || reducer == REDUCER_prod)
        wide = !dtype_is_inexact(dtype) ? DTYPE_UINT64
               : reducer == REDUCER_sum ? wide
                                        : c_common_type(wide, DTYPE_FLOAT64);
    return CAST(graph_reduce(graph, reducer, CAST(terms, wide), axes), dtype);
}

// Joins the two halves of each axis until one element is left. An odd one out waits for the end.
static Node *fold_halves(const Folding *folding, Node *terms) {
    Graph *graph = folding->t->graph;
    for (int axis = 0; axis < folding->kept.axes; axis++) {
        Node *rest = NULL;
        while (terms && folding->axes >> axis & 1 && terms->shape->extents[axis] > 1) {
            const Shape *shape = terms->shape;
            const int64_t half = shape->extents[axis] / 2;
            if (shape->extents[axis] % 2) {
                Node *last = arrays_slice(graph, terms, axis, 2 * half, 1, 1);
                rest = rest ? join(folding, rest, last) : last;
            }
            Node *front = arrays_slice(graph, terms, axis, 0, half, 1);
            terms = join(folding, front, arrays_slice(graph, terms, axis, half, half, 1));
            terms = front ? graph_broadcast(graph, terms, front->shape) : NULL;
        }
        if (rest && terms)
            terms = graph_broadcast(graph, join(folding, terms, rest), terms->shape);
    }
    return terms;
}

static Node *fold(const Folding *folding, Node *terms, const Shape *shape) {
    Graph *graph = folding->t->graph;
    const Reducer reducer = recognise(folding);
    // Where a function drops a NaN or rounds its arguments, the first join has done so.
    if (reducer == REDUCER_COUNT || folding->reduce->kind == TERM_CALL)
        terms = join(folding, folding->identity, terms);
    terms = graph_broadcast(graph, terms, shape);
    if (reducer == REDUCER_COUNT || c_is_always(UNARY(is_nan, folding->identity)))
        return fold_halves(folding, terms);
    Node *total = folding->axes ? reduce(graph, reducer, terms, folding->axes) : terms;
    total = graph_reshape(graph, total, &folding->kept);
    return total ? join(folding, folding->identity, total) : NULL;
}

// _i counts the results, _J the terms of each, and _j both.
static Node *map(const Folding *folding, const UserKernel *kernel, const Term *expression) {
    Translation *t = folding->t;
    Graph *graph = t->graph;
    const Extent extent = scope_open(t);
    const Shape along = shape_reduce(&kernel->shape, ~folding->axes, true);
    Node *term = graph_index(graph, &along), *result = graph_index(graph, &folding->kept);
    scope_bind(t, span_of("_J"), operand_of(CAST(term, DTYPE_INT32)));
    scope_bind(t, span_of("_j"),
               operand_of(ADD(MULTIPLY(term, INTEGER(folding->kept.size)), result)));
    for (const UserParameter *each = kernel->parameters; each < kernel->parameters + kernel->count;
         each++)
        if (!each->is_output && !each->is_raw && !each->is_scalar)
            prologue_add_variable(t, each->name, each->dtype, each->node, true);
    Node *terms = expression_as(t, expression, folding->dtype);
    scope_close(t, extent);
    return terms;
}

static void bind_shared(Translation *t, const UserKernel *kernel, const Shape *kept) {
    for (const UserParameter *each = kernel->parameters; each < kernel->parameters + kernel->count;
         each++) {
        Store *store = each->is_raw && !each->is_scalar && !each->is_output
                           ? prologue_add_memory(t, each, each->node)
                           : NULL;
        if (store)
            scope_bind(t, each->name, (Operand){OPERAND_RAW, each->dtype, t->zero, store});
        else if (each->is_scalar)
            prologue_add_variable(t, each->name, each->dtype, each->node, true);
    }
    prologue_add_indexer(t, "_in_ind", kernel->shape.size, NULL);
    prologue_add_indexer(t, "_out_ind", kept->size, NULL);
    scope_bind(t, span_of("_i"), operand_of(graph_index(t->graph, kept)));
}

// That of the first output, unless the text names one.
static DType read_type(Translation *t, const UserKernel *kernel, Span text) {
    const UserParameter *output = kernel->parameters;
    while (!output->is_output)
        output++;
    DType dtype = text.length == 0 ? output->dtype : DTYPE_NONE;
    if (text.length > 0 && prologue_open(t, "reduce_type", text)) {
        const Term *type = grammar_read_specifiers(&t->grammar);
        if (context_failed(t->context) || t->grammar.at->kind != LEXEME_END ||
            (dtype = type_resolve(t, type)) == DTYPE_NONE)
            grammar_refuse(&t->grammar);
    }
    grammar_add_name(&t->grammar, span_of("_type_reduce"), true);
    scope_bind(t, span_of("_type_reduce"), (Operand){OPERAND_TYPE, dtype});
    return dtype;
}

static Node *read_identity(Translation *t, DType dtype, Span text) {
    if (!prologue_open(t, "identity", text))
        return NULL;
    const Lexeme *at = t->grammar.at;
    const Term *arguments = grammar_read_arguments(&t->grammar, "");
    return context_failed(t->context) ? NULL : expression_construct(t, at, dtype, arguments);
}

static void finish(const Folding *folding, UserKernel *kernel, const Term *post_map, Node *total) {
    Translation *t = folding->t;
    Graph *graph = t->graph;
    const UserParameter *end = kernel->parameters + kernel->count;
    prologue_add_variable(t, span_of("a"), folding->dtype, total, false);
    Node **value = t->slots + t->slot_count;
    for (const UserParameter *each = kernel->parameters; each < end; each++)
        if (each->is_output)
            prologue_add_variable(t, each->name, each->dtype,
                                  graph_reshape(graph, each->node, &folding->kept), false);
    statement_run(t, post_map);
    for (UserParameter *each = kernel->parameters; each < end && !context_failed(t->context);
         each++)
        if (each->is_output) {
            each->node = graph_broadcast(graph, *value ? *value : c_zero(graph, each->dtype),
                                         &folding->kept);
            value++;
        }
}

bool translate_reduction(Graph *graph, UserKernel *kernel, const ReductionText *text,
                         AxisSet axes) {
    Node *slots[TRANSLATION_MAX_SLOTS];
    Translation translation, *t = &translation;
    prologue_run(t, graph, kernel, slots);
    Folding folding = {t, .dtype = read_type(t, kernel, text->type), .axes = axes,
                       .kept = shape_reduce(&kernel->shape, axes, true)};
    bind_shared(t, kernel, &folding.kept);
    folding.identity = read_identity(t, folding.dtype, text->identity);
    folding.reduce = prologue_parse_expression(t, "reduce_expr", text->reduce);
    const Term *expression = prologue_parse_expression(t, "map_expr", text->map),
               *post_map = prologue_parse_statements(t, "post_map_expr", text->post_map);
    if (context_failed(t->context) || !check_order(&folding))
        return false;
    finish(&folding, kernel, post_map,
           kernel->shape.size == 0
               ? folding.identity
               : fold(&folding, map(&folding, kernel, expression), &kernel->shape));
    return !context_failed(t->context);
}
