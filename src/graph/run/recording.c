#include "graph/run/recording.h"

#include "graph/fuse/invocation.h"

enum { MOST_NOTES = 1 << 16 };

// Differences of such numbers still fit a word.
#define LARGEST_MARGIN (INT64_C(1) << 60)

void recording_begin(Graph *graph, Recording *recording, const Pointers *state, bool follows) {
    Outline oldest = recording->outlines[RECORDING_KEPT - 1];
    for (int i = RECORDING_KEPT - 1; i > 0; i--) {
        recording->outlines[i] = recording->outlines[i - 1];
        recording->first_nodes[i] = recording->first_nodes[i - 1];
    }
    oldest.structure.count = oldest.counts.count = oldest.numbers.count = oldest.margins.count = 0;
    recording->outlines[0] = oldest;
    recording->first_nodes[0] = graph->nodes;
    recording->matches = follows ? recording->matches : 0;
    recording->needs_equal_counts = false;
    recording->launch_count = recording->event_count = 0;
    recording->state_count = recording->block_count = (int)state->count;
    if (state->count > RECORDING_MAX_BLOCKS || graph->checks.count > 0)
        return;
    for (size_t i = 0; i < state->count; i++) {
        const Buffer *buffer = ((const Node *)state->items[i])->buffer;
        recording->blocks[i] = (RecordedBlock){buffer->data, (int64_t)buffer->bytes, true};
    }
    graph->recording = recording;
}

void recording_note_shape(Graph *graph, const Shape *shape) {
    for (int axis = 0; graph->recording && axis < shape->axes; axis++)
        recording_note_fixed(graph, shape->extents[axis]);
}

void recording_note_margin(Graph *graph, Integer margin) {
    Recording *recording = graph->recording;
    if (!recording)
        return;
    Outline *outline = &recording->outlines[0];
    words_push(recording->memory, &outline->margins, (int64_t)margin);
    if (margin > LARGEST_MARGIN || margin < -LARGEST_MARGIN || outline->margins.count > MOST_NOTES)
        recording_abandon(graph);
}

void recording_note_count(Graph *graph, int64_t count) {
    if (graph->recording)
        words_push(graph->recording->memory, &graph->recording->outlines[0].counts, count);
}

// An address may be used again, so the latest block that has it is meant. Memory from elsewhere,
// such as a list that the iteration uploads, cannot be replayed.
static int16_t find_block(Graph *graph, const Recording *recording, const void *address) {
    for (int i = recording->block_count - 1; address && i >= 0; i--)
        if (recording->blocks[i].address == address && recording->blocks[i].is_live)
            return (int16_t)i;
    if (address)
        recording_abandon(graph);
    return NO_BLOCK;
}

static void add_event(Graph *graph, Recording *recording, EventKind kind, int index) {
    recording->events[recording->event_count++] = (Event){(uint16_t)kind, (uint16_t)index};
    recording_note_fixed(graph, (int64_t)kind << 16 | index);
}

void recording_add_block(Graph *graph, void *address, size_t bytes) {
    Recording *recording = graph->recording;
    if (!recording || recording->block_count == RECORDING_MAX_BLOCKS) {
        recording_abandon(graph);
        return;
    }
    recording->blocks[recording->block_count] = (RecordedBlock){address, (int64_t)bytes, true};
    add_event(graph, recording, EVENT_ALLOCATE, recording->block_count++);
}

void recording_free_block(Graph *graph, const void *address) {
    Recording *recording = graph->recording;
    const int block = recording ? find_block(graph, recording, address) : NO_BLOCK;
    if (block == NO_BLOCK)
        return;
    recording->blocks[block].is_live = false;
    add_event(graph, recording, EVENT_FREE, block);
}

// NULL once the recording is abandoned.
static RecordedLaunch *add_launch(Graph *graph, void *const *addresses, int count) {
    Recording *recording = graph->recording;
    RecordedLaunch **launch = recording && recording->launch_count < RECORDING_MAX_LAUNCHES
                                  ? &recording->launches[recording->launch_count]
                                  : NULL;
    if (launch && !*launch)
        *launch = context_reserve(recording->memory, 1, sizeof **launch);
    if (!launch || !*launch) {
        recording_abandon(graph);
        return NULL;
    }
    add_event(graph, recording, EVENT_LAUNCH, recording->launch_count++);
    for (int i = 0; i < count; i++)
        recording_note_fixed(graph,
                             (*launch)->blocks[i] = find_block(graph, recording, addresses[i]));
    return graph->recording ? *launch : NULL;
}

void recording_add_kernel(Graph *graph, const Task *task, void *const *addresses) {
    const Kernel *kernel = &task->kernel;
    RecordedLaunch *launch = add_launch(graph, addresses, kernel->access_count);
    if (!launch)
        return;
    Context *memory = graph->recording->memory;
    Words *structure = &graph->recording->outlines[0].structure;
    kernel_copy(&launch->kernel, kernel);
    words_push(memory, structure,
               kernel->outer_axes << 16 | kernel->inner_axes << 8 | kernel->loop_axes);
    words_push_bytes(memory, structure, kernel->instructions,
                     (size_t)kernel->instruction_count * sizeof(Instruction));
    for (int word = 0; word < kernel->scalar_words; word++) {
        const int parameter = launch->parameters[word] = task->parameters[word];
        words_push(memory, structure, parameter);
        words_push(memory, structure,
                   parameter == NO_PARAMETER ? (int64_t)kernel->scalars[word] : 0);
    }
    // These were chosen for their lengths.
    for (int axis = 0; axis < kernel->loop_axes; axis++)
        words_push(memory, structure, kernel->trips[axis]);
    const bool is_fitted = kernel->inner_axes > 0 &&
                           (kernel_find(kernel, CODE_REPEAT) || kernel_find(kernel, CODE_SORT));
    for (int axis = 0; is_fitted && axis < kernel->outer_axes + kernel->inner_axes; axis++)
        words_push(memory, structure, kernel->extents[axis]);
}

void recording_add_call(Graph *graph, const Task *task, void *const *bases) {
    const Invocation *invocation = task->invocation;
    if (invocation->is_long)
        recording_abandon(graph);
    RecordedLaunch *launch = add_launch(graph, bases, LIBRARY_ARRAYS);
    if (!launch)
        return;
    memset(&launch->kernel, 0, offsetof(Kernel, extents));
    launch->call = invocation->call;
    launch->site = invocation->site;
    const LibraryCall *call = &launch->call;
    const Fourier *fourier = &call->fourier;
    const int64_t parts[] = {call->routine, call->dtype,   call->batch,      call->m,
                             call->n,       call->k,       fourier->inverse, fourier->real,
                             fourier->axes, fourier->inner};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        recording_note_fixed(graph, parts[i]);
    for (int axis = 0; axis < fourier->axes; axis++)
        recording_note_fixed(graph, fourier->lengths[axis]);
    for (int i = 0; i < LIBRARY_ARRAYS; i++) {
        launch->call_offsets[i] = (int64_t)invocation->offsets[i];
        recording_note_fixed(graph, call->arrays[i].stride);
        recording_note_fixed(graph, 2 * call->arrays[i].leading + call->arrays[i].transposed);
    }
}

static void add_fields(Recording *recording, int64_t *first, int count) {
    for (int i = 0; i < count; i++)
        context_push(recording->memory, &recording->fields, first + i);
}

// Lists all the numbers that may change from one iteration to the next.
static void list_fields(Recording *recording) {
    recording->fields.count = 0;
    for (int i = 0; i < recording->launch_count; i++) {
        RecordedLaunch *launch = recording->launches[i];
        for (int k = 0; k < launch->kernel.access_count; k++)
            add_fields(recording, &launch->kernel.accesses[k].offset, 1);
        if (launch->kernel.instruction_count == 0)
            add_fields(recording, launch->call_offsets, LIBRARY_ARRAYS);
    }
    recording->offset_count = recording->fields.count;
    for (int i = recording->state_count; i < recording->block_count; i++)
        add_fields(recording, &recording->blocks[i].bytes, 1);
    for (int i = 0; i < recording->launch_count; i++) {
        Kernel *kernel = &recording->launches[i]->kernel;
        const int axes = kernel->outer_axes + kernel->inner_axes;
        add_fields(recording, kernel->extents, axes);
        for (int k = 0; k < kernel->access_count; k++) {
            add_fields(recording, kernel->accesses[k].strides, axes);
            add_fields(recording, kernel->accesses[k].steps, kernel->loop_axes);
        }
    }
}

bool recording_end(Graph *graph, const Pointers *state) {
    Recording *recording = graph->recording;
    if (!recording)
        return false;
    Outline *latest = &recording->outlines[0], *before = latest + 1;
    for (size_t i = 0; i < MIN(state->count, RECORDING_MAX_BLOCKS); i++) {
        const Buffer *buffer = ((const Node *)state->items[i])->buffer;
        recording_note_fixed(graph,
                             recording->next_state[i] = find_block(graph, recording, buffer->data));
    }
    list_fields(recording);
    for (size_t i = 0; i < recording->fields.count; i++)
        words_push(recording->memory, &latest->numbers, *(int64_t *)recording->fields.items[i]);
    const bool ok = graph->recording && !context_failed(recording->memory);
    const bool matches = recording->matches > 0 &&
                         words_equal(&latest->structure, &before->structure) &&
                         latest->counts.count == before->counts.count &&
                         latest->margins.count == before->margins.count;
    recording->matches = !ok ? 0 : matches ? recording->matches + 1 : 1;
    graph->recording = NULL;
    return ok;
}
