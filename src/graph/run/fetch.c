// graph_fetch of run.h, which also reads the windows of windows.h.
#include "graph/build/windows.h"
#include "graph/run/recording.h"
#include "graph/run/run.h"

enum {
    FETCHES_WITHOUT_WINDOWS = 2,
    MOST_OUTPUTS = 4,   // of one fetch: its node, and then windows
    MOST_SEARCHED = 16, // nodes, for their elements
};

typedef struct {
    Graph *graph;
    int searched;
    size_t count;
    Output outputs[MOST_OUTPUTS];
    int64_t sources[MOST_OUTPUTS], firsts[MOST_OUTPUTS];
} Fetch;

// Adds windows on the single elements in memory that a scalar is computed from.
static void add_windows(Fetch *fetch, Node *node) {
    if (++fetch->searched > MOST_SEARCHED || node->shape->size != 1)
        return;
    for (int i = 0; node->kind >= NODE_APPLY && node->kind <= NODE_SELECT && i < 3; i++)
        if (node->operands[i])
            add_windows(fetch, node->operands[i]);
    Node *source = node->operands[0];
    if (node->kind != NODE_VIEW || !source->buffer || source->shape->size == 1 ||
        fetch->count == MOST_OUTPUTS || windows_find(fetch->graph, source, node->layout->offset))
        return;
    const int64_t first = node->layout->offset / WINDOW_ELEMENTS * WINDOW_ELEMENTS,
                  size = MIN(WINDOW_ELEMENTS, source->shape->size - first);
    Node *window =
        graph_view(fetch->graph, source, &(Shape){1, size, {size}}, &(Layout){first, {1}});
    fetch->outputs[fetch->count] = (Output){window};
    fetch->sources[fetch->count] = source->id;
    fetch->firsts[fetch->count] = first;
    fetch->count += window != NULL;
}

static bool keep_window(const Fetch *fetch, size_t output) {
    Graph *graph = fetch->graph;
    if (!graph->windows && (graph->windows = context_reserve(graph->context, 1, sizeof(Windows))))
        graph->windows->made = 0;
    const void *elements = graph->windows ? graph_read(graph, &fetch->outputs[output]) : NULL;
    if (!elements)
        return false;
    struct Window *window = &graph->windows->latest[graph->windows->made++ % WINDOWS];
    window->node = fetch->sources[output];
    window->first = fetch->firsts[output];
    memcpy(window->elements, elements, array_bytes(&fetch->outputs[output].array));
    return true;
}

// No value reaches the program before a pending check has passed.
static const void *find_known(const Graph *graph, const Node *node) {
    if (node->shape->size != 1 || graph->checks.count > 0)
        return NULL;
    return node->kind == NODE_CONSTANT ? &node->value
           : node->kind == NODE_VIEW ? windows_find(graph, node->operands[0], node->layout->offset)
                                     : NULL;
}

const void *graph_fetch(Graph *graph, Node *node) {
    const void *known = node ? find_known(graph, node) : NULL;
    if (!node || known)
        return known;
    Fetch fetch = {graph, .count = 1, .outputs = {{node}}};
    recording_abandon(graph);
    graph->nodes_at_fetch = graph->nodes;
    if (++graph->fetches > FETCHES_WITHOUT_WINDOWS)
        add_windows(&fetch, node);
    bool ok = graph_run_for(graph, fetch.outputs, fetch.count, BOUNDARY_HOST);
    for (size_t i = 1; ok && i < fetch.count; i++)
        ok = keep_window(&fetch, i);
    return ok ? graph_read(graph, fetch.outputs) : NULL;
}
