#include "translator/prologue.h"

bool prologue_open(Translation *t, const char *name, Span text) {
    Part *part = context_failed(t->context) ? NULL : context_reserve(t->context, 1, sizeof *part);
    if (!part)
        return false;
    *part = (Part){t->name, name, text.length ? text : span_of("")};
    return (t->grammar.at = macros_expand(&t->macros, part)) != NULL;
}

static const Term *read_whole_expression(Grammar *grammar) {
    const Term *term = grammar_read_expression(grammar);
    if (grammar->at->kind != LEXEME_END)
        grammar_refuse(grammar);
    return context_failed(grammar->context) ? NULL : term;
}

const Term *prologue_parse_expression(Translation *t, const char *name, Span text) {
    return prologue_open(t, name, text) ? read_whole_expression(&t->grammar) : NULL;
}

const Term *prologue_parse_statements(Translation *t, const char *name, Span text) {
    const Term *term = prologue_open(t, name, text) ? grammar_read_statements(&t->grammar) : NULL;
    return context_failed(t->context) ? NULL : term;
}

static bool holds(void *translation, const Lexeme *condition) {
    Translation *t = translation;
    t->grammar.at = condition;
    const Term *term = read_whole_expression(&t->grammar);
    return term && c_is_always(expression_as(t, term, DTYPE_BOOL));
}

void prologue_run(Translation *t, Graph *graph, const UserKernel *kernel, Node **slots) {
    Context *context = graph->context;
    *t = (Translation){graph,
                       context,
                       kernel->name,
                       {context, holds, t},
                       {context},
                       .zero = INTEGER(0),
                       .active = graph_integer(graph, DTYPE_BOOL, 1),
                       .first_node = graph->nodes,
                       .slots = slots};
    for (const UserParameter *each = kernel->parameters; each < kernel->parameters + kernel->count;
         each++)
        if (each->placeholder.length > 0) {
            grammar_add_name(&t->grammar, each->placeholder, true);
            scope_bind(t, each->placeholder, (Operand){OPERAND_TYPE, each->dtype});
        }
    Part *options = kernel->options.length ? context_reserve(context, 1, sizeof *options) : NULL;
    if (options) {
        *options = (Part){t->name, "options", kernel->options};
        macros_read_options(&t->macros, options);
    }
    if (kernel->preamble.length > 0 && prologue_open(t, "preamble", kernel->preamble)) {
        const Term *definitions = grammar_read_preamble(&t->grammar);
        // Until the globals are complete, a function sees those that are there so far.
        for (const Term *each = context_failed(context) ? NULL : definitions->first; each;
             each = each->next) {
            t->globals = t->scope;
            statement_run(t, each);
        }
    }
    t->globals = t->scope;
}

Operand prologue_add_variable(Translation *t, Span name, DType dtype, Node *value,
                              bool is_read_only) {
    const Part part = {t->name, "parameters", name};
    Binding *binding = scope_add_variable(t, &(Lexeme){name, &part, name.data}, dtype, 1);
    if (!binding)
        return (Operand){0};
    binding->own.is_read_only = is_read_only;
    t->slots[binding->own.first] = value;
    return binding->operand;
}

Store *prologue_add_memory(Translation *t, const UserParameter *parameter, Node *array) {
    Store *store = context_reserve(t->context, 1, sizeof *store);
    Memory *memory = memory_open(t->graph, array, t->i);
    if (!store || !memory)
        return NULL;
    memory->is_contiguous = parameter->is_contiguous;
    *store = (Store){parameter->dtype, .memory = memory, .is_read_only = !parameter->is_output};
    return store;
}

void prologue_add_indexer(Translation *t, const char *name, int64_t size, Store *coordinates) {
    Graph *graph = t->graph;
    scope_bind(t, span_of(name),
               (Operand){OPERAND_INDEXER, DTYPE_INT64, INTEGER(size), coordinates});
}
