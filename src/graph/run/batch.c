#include "graph/run/batch.h"

#include "backend/transfer.h"
#include "base/clock.h"
#include "graph/fuse/explain.h"
#include "graph/fuse/invocation.h"
#include "graph/run/background.h"
#include "graph/run/pending.h"
#include "graph/run/recording.h"
#include "graph/run/runner.h"

enum {
    MAX_QUICK_COPY_BYTES = 1 << 16, // a larger input is not copied while a lane is held
};

typedef struct {
    Graph *graph;
    Context *context;
    size_t slot_used;
} Launching;

static bool is_long_call(const Task *task) {
    return task->invocation && task->invocation->is_long;
}

// Of the tasks up to the next long call, which takes a lane of its own.
static double estimate_work(const Task *first) {
    double work = 0;
    for (const Task *task = first; task && !is_long_call(task); task = task->next)
        if (task->invocation)
            work += LAUNCH_WORK + invocation_work(task->invocation);
        else
            work += LAUNCH_WORK + kernel_work(&task->kernel);
    return work;
}

// The field that holds the node's address: the run's own if this run computes it, else its
// buffer's.
static void **memory_of(Node *node) {
    return node->planning.task ? &node->planning.address : &node->buffer->data;
}

static void free_dead(void *argument, Node *node) {
    const Launching *launching = argument;
    Graph *graph = launching->graph;
    recording_free_block(graph, *memory_of(node));
    device_free(graph->device, graph->batch.lane, launching->context, *memory_of(node),
                node_bytes(node));
    *memory_of(node) = NULL;
}

// A small result that only the host wants is written straight to the lane's pinned slot, if one
// pass writes it.
static bool allocate_target(Launching *launching, Task *task) {
    Device *device = launching->graph->device;
    Lane *lane = launching->graph->batch.lane;
    Node *target = task->target;
    const size_t bytes = node_bytes(target);
    if (target->planning.address)
        return true;
    target->planning.is_returned &= !target->planning.last_reader && target->kind != NODE_UPDATE &&
                                    target->kind != NODE_SORT && target->kind != NODE_CALL &&
                                    bytes <= LANE_SLOT_BYTES - launching->slot_used;
    if (target->planning.is_returned) {
        target->planning.address = lane->slot + launching->slot_used;
        launching->slot_used += (bytes + 255) / 256 * 256;
        task->donor = NULL;
        return true;
    }
    target->planning.address = task->donor
                                   ? *memory_of(task->donor)
                                   : device_allocate(device, lane, launching->context, bytes);
    if (!task->donor)
        recording_add_block(launching->graph, target->planning.address, bytes);
    if (!target->planning.address || !target->planning.is_kept)
        return target->planning.address != NULL;
    target->buffer =
        device_adopt_buffer(device, launching->context, target->planning.address, bytes);
    if (target->buffer)
        target->buffer->nodes = 1;
    return target->buffer != NULL;
}

static bool takes_input(const Task *task) {
    return task->donor && !task->donor->planning.task;
}

static bool launch_kernel(Launching *launching, Task *task) {
    Lane *lane = launching->graph->batch.lane;
    const bool allocated = allocate_target(launching, task);
    void *addresses[KERNEL_MAX_ACCESSES];
    for (int i = 0; i < task->kernel.access_count; i++)
        addresses[i] = task->nodes[i] ? *memory_of(task->nodes[i]) : NULL;
    if (task->donor)
        *memory_of(task->donor) = NULL;
    if (launching->graph->recording)
        recording_add_kernel(launching->graph, task, addresses);
    Context *context = launching->context;
    const bool runs_through = launching->graph->atomic.is_on && takes_input(task);
    const Interruptions suspended = runs_through ? context_suspend(context) : (Interruptions){0};
    const bool ok = allocated && lane->device->backend->launch(lane, context, &task->kernel,
                                                               task->prepared, addresses);
    if (runs_through)
        context_resume(context, suspended);
    return ok;
}

static bool launch_call(Launching *launching, Task *task) {
    const Invocation *invocation = task->invocation;
    Graph *graph = launching->graph;
    LibraryCall call = invocation->call;
    Buffer *buffers[LIBRARY_ARRAYS] = {0};
    void *bases[LIBRARY_ARRAYS] = {0};
    bool ok = allocate_target(launching, task);
    if (task->donor)
        *memory_of(task->donor) = NULL;
    for (int i = 0; ok && i < LIBRARY_ARRAYS; i++) {
        Node *result = invocation->results[i], *node = result ? result : invocation->inputs[i];
        ok = !result || allocate_target(launching, result->planning.task);
        if (ok && node) {
            bases[i] = *memory_of(node);
            call.arrays[i].data = (char *)bases[i] + invocation->offsets[i];
            buffers[i] = node->buffer;
        }
    }
    recording_add_call(graph, task, bases);
    ok = ok &&
         (invocation->is_long
              ? background_call(graph->runner, launching->context, &call, buffers)
              : graph->device->backend->call_library(graph->batch.lane, launching->context, &call));
    if (!ok)
        return site_blame(&invocation->site, &launching->context->error);
    for (int i = 0; i < LIBRARY_ARRAYS; i++) {
        Node *result = invocation->results[i];
        if (result && !result->planning.is_kept && !result->planning.last_reader)
            free_dead(launching, result);
    }
    return true;
}

// A call allocates its results itself, so that its status has no buffer before it is launched.
static bool launch(Launching *launching, Task *task) {
    if (!context_check(launching->context))
        return false;
    if (!task->invocation && task->kernel.instruction_count == 0)
        return task->target->kind == NODE_CALL || allocate_target(launching, task);
    if (!(task->invocation ? launch_call(launching, task) : launch_kernel(launching, task)))
        return false;
    launching->context->progress.kernels++;
    plan_each_dead(task, free_dead, launching);
    return true;
}

static bool collect_from_slot(Context *context, const Plan *plan) {
    for (const Task *task = plan->first; task; task = task->next) {
        Node *target = task->target;
        if (!target->planning.is_returned || !target->planning.address || target->buffer)
            continue;
        if (!(target->buffer = buffer_create_on_host(context, node_bytes(target))))
            return false;
        memcpy(target->buffer->data, target->planning.address, target->buffer->bytes);
    }
    return true;
}

// `returning` is the plan whose results lie in the lane's slot, or NULL.
static bool finish(Graph *graph, const Plan *returning) {
    Context *context = graph->context;
    Lane *lane = graph->batch.lane;
    if (!lane)
        return checks_read(graph, false);
    const bool had_failed = context_failed(context);
    bool ok = lane->device->backend->wait(lane, context, graph->batch.brief);
    graph->is_torn |= !ok && !had_failed && !context_interrupted(context);
    const Signals signals = *lane->signals;
    ok = ok && (!returning || collect_from_slot(context, returning));
    graph->runner->release(graph->runner, lane);
    graph->batch.lane = NULL;
    context->pause.call = NULL;
    return ok && checks_read(graph, signals.fault != 0) &&
           (!signals.fault || fault_report(&signals, &context->error));
}

bool batch_wait(Graph *graph) {
    return finish(graph, NULL);
}

static bool pause_graph(void *graph) {
    return batch_wait(graph);
}

bool batch_take_lane(Graph *graph, double work) {
    Context *context = graph->context;
    if (graph->batch.lane && (!graph->batch.brief || graph->batch.work + work <= BRIEF_WORK)) {
        graph->batch.work += work;
        return true;
    }
    const bool brief = work <= BRIEF_WORK;
    Lane *lane = graph->runner->acquire(graph->runner, context, brief);
    if (!lane)
        return false;
    graph->batch.lane = lane;
    graph->batch.brief = brief;
    graph->batch.work = work;
    graph->batch.began = clock_now();
    context->pause.call = pause_graph;
    context->pause.owner = graph;
    lane->signals->fault = 0;
    return lane->device->backend->begin(lane, context);
}

bool batch_move_to_device(Graph *graph, Node *node) {
    if (node->buffer->device == graph->device)
        return true;
    if (node->buffer->bytes > MAX_QUICK_COPY_BYTES && !batch_wait(graph))
        return false;
    Buffer *copy = transfer_copy(graph->context, node->buffer, graph->device);
    if (!copy)
        return false;
    node->buffer = copy;
    copy->nodes = 1;
    return true;
}

// Leaves the choice open if this run touches no device.
static bool place(Graph *graph, const Plan *plan) {
    if (graph->device)
        return true;
    const Buffer **inputs = context_allocate(graph->context, plan->inputs.count, sizeof(Buffer *));
    if (!inputs)
        return false;
    bool needs_device = plan->first != NULL;
    for (size_t i = 0; i < plan->inputs.count; i++) {
        inputs[i] = ((const Node *)plan->inputs.items[i])->buffer;
        needs_device |= inputs[i]->device != NULL;
    }
    const Demand demand = {inputs, plan->inputs.count, plan_peak_bytes(plan)};
    if (needs_device)
        graph->device = graph->runner->place(graph->runner, &demand);
    return true;
}

// Copies and compiles first, so that the lane is held for the kernels alone.
static bool prepare(Graph *graph, const Plan *plan) {
    Context *context = graph->context;
    for (Task *task = plan->first; task; task = task->next) {
        for (int i = 0; i < task->kernel.access_count; i++)
            if (task->nodes[i] && task->nodes[i]->buffer &&
                !batch_move_to_device(graph, task->nodes[i]))
                return false;
        if (task->kernel.instruction_count == 0)
            continue;
        if (!context_check(context) || !(task->prepared = graph->device->backend->prepare(
                                             graph->device, context, &task->kernel)))
            return false;
    }
    return true;
}

// The batch ends before a long call, so none starts after a check has failed, and begins again
// behind it.
static bool enter_lane(Launching *launching, const Plan *plan, const Task *task) {
    Graph *graph = launching->graph;
    if (!is_long_call(task))
        return graph->batch.lane || batch_take_lane(graph, estimate_work(task));
    launching->slot_used = 0;
    return finish(graph, plan);
}

// After an atomic run has failed: its targets are lazy again, and a sweep frees their buffers.
static void take_back(const Plan *plan) {
    for (const Task *task = plan->first; task; task = task->next) {
        Node *target = task->target;
        if (takes_input(task) && target->planning.address) {
            task->donor->buffer->data = target->planning.address;
            target->planning.address = NULL;
            if (target->buffer)
                target->buffer->data = NULL;
        }
        if (target->buffer)
            target->planning.address = NULL;
        target->buffer = NULL;
    }
}

bool batch_launch(Graph *graph, const Plan *plan) {
    if (graph->is_torn)
        return FAIL(&graph->context->error, ERROR_INTERNAL,
                    "the program went on after a run that failed part way");
    if (!place(graph, plan))
        return false;
    if (!plan->first)
        return true;
    if (!prepare(graph, plan) || !batch_take_lane(graph, estimate_work(plan->first)))
        return false;
    Launching launching = {graph, graph->context, 0};
    bool ok = true;
    for (Task *task = plan->first; ok && task; task = task->next)
        ok = enter_lane(&launching, plan, task) && explain_task(graph, task) &&
             launch(&launching, task);
    if (!ok && graph->atomic.is_on)
        take_back(plan);
    else
        graph->is_torn |= !ok;
    // Temporaries are left over after a failure, and where no kernel read them after all.
    for (Task *task = plan->first; task; task = task->next) {
        Node *target = task->target;
        if (target->planning.address && !target->buffer && !target->planning.is_returned)
            free_dead(&launching, target);
    }
    const bool goes_on = graph->batch.lane && launching.slot_used == 0;
    return ok && (goes_on || finish(graph, plan));
}
