#include "translator/kernel.h"

#include "runtime/arrays.h"
#include "translator/prologue.h"

// Whether any name of this output's array is raw.
static bool is_indexed(const UserKernel *kernel, const UserParameter *output) {
    bool found = output->is_raw;
    for (size_t k = 0; k < kernel->count; k++)
        found |= kernel->parameters[k].alias == output && kernel->parameters[k].is_raw;
    return found;
}

// Gives each array a place to live in, which an input shares with the output that it is.
static void open_arrays(Translation *t, const UserKernel *kernel, Store **stores) {
    Graph *graph = t->graph;
    for (size_t k = 0; k < kernel->count; k++) {
        const UserParameter *each = &kernel->parameters[k];
        if (each->alias || each->is_scalar)
            continue;
        Node *array = each->node;
        if (!is_indexed(kernel, each))
            stores[k] =
                prologue_add_variable(t, span_of(""), each->dtype, array, !each->is_output).store;
        else
            stores[k] = prologue_add_memory(
                t, each,
                array ? array : graph_constant(graph, each->dtype, (Scalar){0}, &kernel->shape));
    }
}

// CuPy passes scalars and raw arrays to the kernel, and names the others' elements within its loop.
static void bind_names(Translation *t, const UserKernel *kernel, Store **stores, bool is_in_loop) {
    Graph *graph = t->graph;
    for (size_t k = 0; k < kernel->count && !context_failed(t->context); k++) {
        const UserParameter *each = &kernel->parameters[k];
        Store *store = stores[each->alias ? (size_t)(each->alias - kernel->parameters) : k];
        if (is_in_loop == (each->is_scalar || each->is_raw))
            continue;
        if (each->is_scalar) {
            prologue_add_variable(t, each->name, each->dtype, each->node, true);
            continue;
        }
        Node *offset =
            store->memory && is_in_loop ? graph_index(graph, store->memory->shape) : t->zero;
        if (store->memory && shape_equal(store->memory->shape, &kernel->shape))
            offset = t->i;
        scope_bind(t, each->name,
                   (Operand){is_in_loop ? OPERAND_PLACE : OPERAND_RAW, each->dtype, offset, store});
    }
}

static void add_coordinates(Translation *t, const Shape *shape) {
    const Part part = {t->name, "parameters", span_of("")};
    Binding *binding = scope_add_variable(t, &(Lexeme){part.text, &part, part.text.data},
                                          DTYPE_INT64, (size_t)MAX(shape->axes, 1));
    if (!binding)
        return;
    binding->own.is_read_only = true;
    for (int axis = 0; axis < shape->axes; axis++)
        t->slots[binding->own.first + (size_t)axis] =
            arrays_count_along(t->graph, shape->axes, axis, shape->extents[axis]);
    prologue_add_indexer(t, "_ind", shape->size, &binding->own);
}

// Each of a GPU's threads takes one element, so any jump out of the operation ends that element.
static void run_operation(Translation *t, const Term *operation) {
    Exit end = exit_open(t);
    const Extent extent = scope_open(t);
    t->targets = (Targets){&end, &end, &end};
    t->writes_arrays = true;
    statement_run(t, operation);
    t->writes_arrays = false;
    t->targets = (Targets){0};
    scope_close(t, extent);
    exit_close(t, &end);
}

// The threads past the last element run these too, so they may change only variables.
static void run_around(Translation *t, const char *name, Span text) {
    const Term *statements = text.length > 0 ? prologue_parse_statements(t, name, text) : NULL;
    if (statements)
        statement_run(t, statements);
}

bool translate_elementwise(Graph *graph, UserKernel *kernel, const ElementwiseText *text) {
    Node *slots[TRANSLATION_MAX_SLOTS];
    Store *stores[USER_KERNEL_MAX_PARAMETERS] = {0};
    Translation translation, *t = &translation;
    prologue_run(t, graph, kernel, slots);
    t->i = graph_index(graph, &kernel->shape);
    open_arrays(t, kernel, stores);
    bind_names(t, kernel, stores, false);
    prologue_add_indexer(t, "_ind", kernel->shape.size, NULL);
    run_around(t, "loop_prep", text->loop_prep);

    const Extent extent = scope_open(t);
    prologue_add_variable(t, span_of("i"), DTYPE_INT64, t->i, true);
    if (text->keeps_axes)
        add_coordinates(t, &kernel->shape);
    bind_names(t, kernel, stores, true);
    const Term *operation = prologue_parse_statements(t, "operation", text->operation);
    if (operation)
        run_operation(t, operation);
    scope_close(t, extent);
    run_around(t, "after_loop", text->after_loop);

    for (size_t k = 0; k < kernel->count && !context_failed(t->context); k++) {
        UserParameter *each = &kernel->parameters[k];
        const Store *store = stores[k];
        if (!each->is_output || !store)
            continue;
        Node *value = store->memory ? NULL : slots[store->first];
        each->node = store->memory
                         ? memory_close(store->memory)
                         : graph_broadcast(graph, value ? value : c_zero(graph, each->dtype),
                                           &kernel->shape);
    }
    return !context_failed(t->context);
}
