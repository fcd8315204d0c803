#include "graph/run/run.h"

#include "backend/transfer.h"
#include "graph/fuse/explain.h"
#include "graph/run/batch.h"
#include "graph/run/pending.h"
#include "graph/run/recording.h"

enum { MAX_FILLED_BYTES = 4096 }; // a constant up to this size is written by the host

Device *graph_device(Graph *graph, size_t new_bytes) {
    if (!graph->device)
        graph->device = graph->runner->place(graph->runner, &(Demand){.new_bytes = new_bytes});
    return graph->device;
}

static bool is_filled_by_host(const Node *node) {
    return node_bytes(node) == 0 ||
           (node->kind == NODE_CONSTANT && node_bytes(node) <= MAX_FILLED_BYTES);
}

// The node whose buffer will hold the output. What needs no kernel gets its buffer here.
static Node *find_target(Graph *graph, const Output *output) {
    Node *node = node_unreshaped(output->node);
    const size_t bytes = node_bytes(node), size = dtype_size(node->dtype);
    if (node->buffer || !is_filled_by_host(node))
        return node;
    Buffer *buffer = buffer_create_on_host(graph->context, bytes);
    for (size_t at = 0; buffer && at < bytes; at += size)
        memcpy((char *)buffer->data + at, node->value.bytes, size);
    node->buffer = buffer;
    return buffer ? node : NULL;
}

static void mark_returned(const Output *outputs, size_t count) {
    for (int on_device = 0; on_device < 2; on_device++)
        for (size_t i = 0; i < count; i++) {
            Node *node = node_unreshaped(outputs[i].node);
            if (outputs[i].on_device == on_device)
                node->planning.is_returned = !on_device;
        }
}

bool graph_run_for(Graph *graph, Output *outputs, size_t count, Boundary boundary) {
    Pointers targets = {0};
    recording_abandon(graph);
    for (size_t i = 0; i < count && !context_failed(graph->context); i++)
        context_push(graph->context, &targets, find_target(graph, &outputs[i]));
    const int check_count = graph->checks.are_simulated ? 0 : graph->checks.count;
    for (int i = 0; i < check_count; i++)
        context_push(graph->context, &targets,
                     find_target(graph, &(Output){graph->checks.items[i].status}));
    Plan plan = {0};
    bool ok = context_check(graph->context) && plan_create(graph, &targets, NULL, boundary, &plan);
    for (int i = 0; ok && i < check_count; i++)
        graph->checks.items[i].status->planning.is_returned = true;
    if (ok)
        mark_returned(outputs, count);
    ok = ok && batch_launch(graph, &plan);
    ok = graph_wait(graph) && ok;
    plan_forget(graph, &plan);

    for (size_t i = 0; ok && i < count; i++) {
        Node *node = node_unreshaped(outputs[i].node);
        if (outputs[i].on_device)
            ok = graph_device(graph, node_bytes(node)) && batch_move_to_device(graph, node);
        outputs[i].array = (Array){node->dtype, *outputs[i].node->shape, node->buffer};
    }
    return ok;
}

bool graph_run(Graph *graph, Output *outputs, size_t count) {
    return graph_run_for(graph, outputs, count, BOUNDARY_RESULT);
}

bool graph_simulate(Graph *graph, const Output *outputs, size_t count, Boundary boundary) {
    if (!graph->explanation)
        return true;
    Pointers targets = {0};
    for (size_t i = 0; i < count && !context_failed(graph->context); i++) {
        Node *node = node_unreshaped(outputs[i].node);
        if (!is_filled_by_host(node))
            context_push(graph->context, &targets, node);
    }
    Plan plan = {0};
    const bool ok = context_check(graph->context) && checks_list(graph, &targets) &&
                    plan_create(graph, &targets, NULL, boundary, &plan) &&
                    plan_simulate(graph, &plan);
    plan_forget(graph, &plan);
    return ok;
}

bool graph_wait(Graph *graph) {
    return batch_wait(graph);
}

const void *graph_read(Graph *graph, const Output *output) {
    Buffer *buffer = output->array.buffer;
    if (buffer->device && !(buffer = transfer_copy(graph->context, buffer, NULL)))
        return NULL;
    return buffer->data ? buffer->data : "";
}

Node *graph_generate(Graph *graph, Generator *generator, Distribution distribution, DType dtype,
                     int64_t count) {
    Context *context = graph->context;
    Array array = {.dtype = dtype};
    recording_abandon(graph);
    if (!generator || !shape_make(&array.shape, 1, &count, &context->error))
        return NULL;
    Lane *lane = graph->runner->acquire(graph->runner, context, count <= BRIEF_WORK / 64);
    if (!lane)
        return NULL;
    const Backend *backend = lane->device->backend;
    bool ok =
        backend->begin(lane, context) &&
        (array.buffer = device_create_buffer(lane->device, lane, context, array_bytes(&array))) &&
        graph->runner->generators->draw(generator, lane, distribution, dtype, array.buffer->data,
                                        (size_t)count, &context->error);
    ok = backend->wait(lane, context, true) && ok;
    graph->runner->release(graph->runner, lane);
    context->progress.kernels += ok;
    ok = ok && explain_call(graph, "generator", graph->site.line, 0, array_bytes(&array));
    return ok ? graph_data(graph, &array) : NULL;
}
