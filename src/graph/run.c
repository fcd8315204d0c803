#include "graph/run.h"

#include "backend/transfer.h"
#include "graph/plan.h"

enum {
    LAUNCH_WORK = 1 << 20, // in the units of kernel_element_cost
    BRIEF_WORK = 1 << 26,
    MAX_FILLED_BYTES = 4096, // a constant up to this size is written by the host
};

typedef struct {
    Context *context;
    Lane *lane;
    size_t slot_used;
} Batch;

static bool is_brief(const Plan *plan) {
    double work = 0;
    for (const Task *task = plan->first; task; task = task->next)
        work += LAUNCH_WORK + (double)kernel_outer_count(&task->kernel) *
                                  (double)kernel_inner_count(&task->kernel) *
                                  kernel_element_cost(&task->kernel);
    return work <= BRIEF_WORK;
}

// A small result that only the host wants is written straight to the lane's pinned slot.
static bool allocate_target(Batch *batch, Task *task) {
    Lane *lane = batch->lane;
    const size_t bytes = node_bytes(task->target);
    task->is_returned &= !task->last_reader && bytes <= LANE_SLOT_BYTES - batch->slot_used;
    if (task->is_returned) {
        task->address = lane->slot + batch->slot_used;
        batch->slot_used += (bytes + 255) / 256 * 256;
    } else if (task->is_output) {
        task->target->buffer = device_create_buffer(lane->device, lane, batch->context, bytes);
        task->address = task->target->buffer ? task->target->buffer->data : NULL;
    } else {
        task->address = device_allocate(lane->device, lane, batch->context, bytes);
    }
    return task->address != NULL;
}

static void free_temporary(void *argument, Task *task) {
    const Batch *batch = argument;
    device_free(batch->lane->device, batch->lane, batch->context, task->address,
                node_bytes(task->target));
    task->address = NULL;
}

static bool launch(Batch *batch, Task *task) {
    if (!context_check(batch->context) || !allocate_target(batch, task))
        return false;
    void *addresses[KERNEL_MAX_ACCESSES];
    for (int i = 0; i < task->kernel.access_count; i++) {
        const Node *node = task->nodes[i];
        addresses[i] = !node                 ? NULL
                       : node->planning.task ? node->planning.task->address
                                             : node->buffer->data;
    }
    if (!batch->lane->device->backend->launch(batch->lane, batch->context, &task->kernel,
                                              task->prepared, addresses))
        return false;
    batch->context->progress.kernels++;
    plan_each_spent(task, free_temporary, batch);
    return true;
}

static bool collect_from_slot(Context *context, const Plan *plan) {
    for (const Task *task = plan->first; task; task = task->next) {
        if (!task->is_returned)
            continue;
        Buffer *buffer = buffer_create_on_host(context, node_bytes(task->target));
        if (!buffer)
            return false;
        memcpy(buffer->data, task->address, buffer->bytes);
        task->target->buffer = buffer;
    }
    return true;
}

static bool run_batch(Context *context, Lane *lane, const Plan *plan, bool brief) {
    const Backend *backend = lane->device->backend;
    Batch batch = {context, lane, 0};
    lane->signals->stop = lane->signals->fault = 0;
    bool ok = backend->begin(lane, context);
    for (Task *task = plan->first; ok && task; task = task->next)
        ok = launch(&batch, task);
    for (Task *task = plan->first; !ok && task; task = task->next)
        if (task->address && !task->is_output)
            free_temporary(&batch, task);
    ok = backend->wait(lane, context, brief) && ok;
    if (ok && lane->signals->fault)
        return fault_report(lane->signals->fault, &context->error);
    return ok && collect_from_slot(context, plan);
}

static bool move_to_device(Graph *graph, Node *node) {
    if (node->buffer->device == graph->device)
        return true;
    Buffer *copy = transfer_copy(graph->context, node->buffer, graph->device);
    if (copy)
        node->buffer = copy;
    return copy != NULL;
}

// Copies and compiles first, so that the lane is held for the kernels alone.
static bool run_tasks(Graph *graph, const Plan *plan) {
    Context *context = graph->context;
    for (Task *task = plan->first; task; task = task->next) {
        for (int i = 0; i < task->kernel.access_count; i++)
            if (task->nodes[i] && task->nodes[i]->buffer && !move_to_device(graph, task->nodes[i]))
                return false;
        if (!context_check(context) || !(task->prepared = graph->device->backend->prepare(
                                             graph->device, context, &task->kernel)))
            return false;
    }
    const bool brief = is_brief(plan);
    Lane *lane = graph->runner->acquire(graph->runner, context, brief);
    if (!lane)
        return false;
    const bool ok = run_batch(context, lane, plan, brief);
    graph->runner->release(graph->runner, lane);
    return ok;
}

// Leaves the choice open if this run touches no device.
static bool place(Graph *graph, const Plan *plan) {
    if (graph->device)
        return true;
    const Buffer **inputs = context_allocate(graph->context, plan->input_count, sizeof(Buffer *));
    if (!inputs)
        return false;
    bool needs_device = plan->first != NULL;
    for (size_t i = 0; i < plan->input_count; i++) {
        inputs[i] = plan->inputs[i]->buffer;
        needs_device |= inputs[i]->device != NULL;
    }
    const Demand demand = {inputs, plan->input_count, plan_peak_bytes(plan)};
    if (needs_device)
        graph->device = graph->runner->place(graph->runner, &demand);
    return true;
}

Device *graph_device(Graph *graph, size_t new_bytes) {
    if (!graph->device)
        graph->device = graph->runner->place(graph->runner, &(Demand){.new_bytes = new_bytes});
    return graph->device;
}

// The node whose buffer will hold the output. What needs no kernel gets its buffer here.
static Node *find_target(Graph *graph, const Output *output) {
    Node *node = node_unreshaped(output->node);
    const size_t bytes = node_bytes(node), size = dtype_size(node->dtype);
    if (node->buffer || (bytes > 0 && (node->kind != NODE_CONSTANT || bytes > MAX_FILLED_BYTES)))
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
            Task *task = node_unreshaped(outputs[i].node)->planning.task;
            if (task && outputs[i].on_device == on_device)
                task->is_returned = !on_device;
        }
}

bool graph_run(Graph *graph, Output *outputs, size_t count) {
    Node **targets = context_allocate(graph->context, count, sizeof(Node *));
    for (size_t i = 0; targets && i < count; i++)
        targets[i] = find_target(graph, &outputs[i]);
    if (!targets || !context_check(graph->context))
        return false;

    Plan plan;
    bool ok = plan_create(graph, targets, count, &plan) && place(graph, &plan);
    if (ok && plan.first) {
        mark_returned(outputs, count);
        ok = run_tasks(graph, &plan);
    }
    plan_forget(&plan);

    for (size_t i = 0; ok && i < count; i++) {
        Node *node = node_unreshaped(outputs[i].node);
        if (outputs[i].on_device)
            ok = graph_device(graph, node_bytes(node)) && move_to_device(graph, node);
        outputs[i].array = (Array){node->dtype, *outputs[i].node->shape, node->buffer};
    }
    return ok;
}

const void *graph_fetch(Graph *graph, Node *node) {
    Output output = {.node = node};
    if (!node || !graph_run(graph, &output, 1))
        return NULL;
    Buffer *buffer = output.array.buffer;
    if (buffer->device && !(buffer = transfer_copy(graph->context, buffer, NULL)))
        return NULL;
    return buffer->data ? buffer->data : "";
}

Node *graph_xorwow(Graph *graph, Xorwow *generator, Distribution distribution, DType dtype,
                   int64_t count) {
    Context *context = graph->context;
    Array array = {.dtype = dtype};
    if (!generator || !shape_make(&array.shape, 1, &count, &context->error))
        return NULL;
    Lane *lane = graph->runner->acquire(graph->runner, context, count <= BRIEF_WORK / 64);
    if (!lane)
        return NULL;
    const Backend *backend = lane->device->backend;
    bool ok =
        backend->begin(lane, context) &&
        (array.buffer = device_create_buffer(lane->device, lane, context, array_bytes(&array))) &&
        xorwow_generate(generator, lane, distribution, dtype, array.buffer->data, (size_t)count,
                        &context->error);
    ok = backend->wait(lane, context, true) && ok;
    graph->runner->release(graph->runner, lane);
    context->progress.kernels += ok;
    return ok ? graph_data(graph, &array) : NULL;
}
