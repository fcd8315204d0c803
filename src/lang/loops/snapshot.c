#include "lang/loops/snapshot.h"

#include "lang/loops/tracer.h"
#include "runtime/view.h"

enum { MOST_VALUES = 4096, DEEPEST = 32, LONGEST_STRING = 4096 };

typedef struct {
    Snapshot *snapshot;
    Context *memory;
    Machine *machine;
    int64_t first_mark, *marks;
    int values;
    bool has_failed;
} Walk;

static void add(Walk *walk, int64_t word) {
    words_push(walk->memory, &walk->snapshot->words, word);
}

static void add_bytes(Walk *walk, const void *bytes, size_t size) {
    words_push_bytes(walk->memory, &walk->snapshot->words, bytes, size);
}

// Adds the order in which the object was first met, and is true if that is now. The collector's own
// marks are above 0.
static bool meet(Walk *walk, int64_t *mark) {
    const bool is_new = *mark >= walk->first_mark;
    if (is_new)
        *mark = --*walk->marks;
    add(walk, walk->first_mark - *mark);
    return is_new;
}

static void add_shape(Walk *walk, const Shape *shape) {
    add(walk, shape->axes);
    add_bytes(walk, shape->extents, (size_t)shape->axes * sizeof *shape->extents);
}

static void add_view(Walk *walk, const View *view) {
    add(walk, view ? (int)view->dtype << 3 | view->is_unaligned << 2 | view->is_read_only << 1 |
                         view->is_swapped
                   : -1);
    if (!view)
        return;
    add_shape(walk, &view->region.shape);
    add_bytes(walk, &view->region.layout, (size_t)(1 + view->region.shape.axes) * sizeof(int64_t));
}

static void add_buffer(Walk *walk, Node *node) {
    Pointers *state = &walk->snapshot->state;
    size_t place = 0;
    while (place < state->count && ((Node *)state->items[place])->buffer != node->buffer)
        place++;
    if (place == state->count)
        context_push(walk->memory, state, node);
    add(walk, (int64_t)place);
}

static void add_node(Walk *walk, Node *node) {
    add_shape(walk, node->shape);
    node = node_unreshaped(node);
    const Buffer *buffer = node->buffer;
    const bool is_on_device =
        buffer && buffer->data && buffer->device == walk->machine->env->graph->device;
    add(walk, is_on_device << 16 | (int)node->kind << 8 | (int)node->dtype);
    if (is_on_device)
        add_buffer(walk, node);
    else if (node->kind == NODE_CONSTANT)
        add_bytes(walk, &node->value, dtype_size(node->dtype));
    else if (buffer)
        add(walk, node->id);
    else
        walk->has_failed |= node->kind != NODE_INDEX;
}

static void add_counter(Walk *walk, const Integer *counter) {
    Pointers *counters = &walk->snapshot->counters;
    size_t place = 0;
    while (place < counters->count && counters->items[place] != counter)
        place++;
    if (place == counters->count && context_push(walk->memory, counters, counter))
        words_push(walk->memory, &walk->snapshot->counts, (int64_t)*counter);
    add(walk, (int64_t)place);
}

static void add_value(Walk *walk, const Value *value, int depth);

static void add_values(Walk *walk, const Value *values, size_t count, int depth) {
    add(walk, (int64_t)count);
    for (size_t i = 0; i < count && !walk->has_failed; i++)
        if (values[i].kind != VALUE_ABSENT) {
            add(walk, (int64_t)i);
            add_value(walk, &values[i], depth + 1);
        }
}

static void add_array(Walk *walk, const Value *array) {
    Cell *cell = array->cell;
    add_view(walk, cell ? array->view : NULL);
    if (cell && !meet(walk, &cell->traced))
        return;
    add_view(walk, cell ? cell->own : NULL);
    add(walk, cell ? cell->is_big_endian : -1);
    add_node(walk, cell ? cell->node : array->node);
}

static void add_record(Walk *walk, Record *record, int depth) {
    if (!meet(walk, &record->traced))
        return;
    add(walk, record->form);
    add(walk, (intptr_t)record->code);
    add_values(walk, record->slots, record->count, depth);
}

static void add_value(Walk *walk, const Value *value, int depth) {
    walk->has_failed |= ++walk->values > MOST_VALUES || depth > DEEPEST ||
                        tracer_follows(walk->machine->env, walk->machine->tracer, *value);
    add(walk, value->naming << 16 | value->is_unread << 8 | (int)value->kind);
    if (value->kind == VALUE_ARRAY) {
        add_array(walk, value);
    } else if (value_is_number(*value)) {
        add_bytes(walk, &value->integer, sizeof value->integer);
    } else if (value->kind == VALUE_STRING || value->kind == VALUE_MODULE) {
        walk->has_failed |= value->string.length > LONGEST_STRING;
        add(walk, (int64_t)value->string.length);
        add_bytes(walk, value->string.data, MIN(value->string.length, LONGEST_STRING));
    } else if (value->kind == VALUE_DTYPE) {
        add(walk, 2 * value->dtype + value->is_plain);
    } else if (value_is_collection(*value)) {
        const Value *contents = value->cell ? &value->cell->contents : value;
        if (!value->cell || meet(walk, &value->cell->traced))
            add_values(walk, contents->items, contents->count, depth);
    } else if (value->kind == VALUE_GENERATOR) {
        add(walk, (int64_t)value->key);
        add_counter(walk, &value->self->integer);
    } else if (!value_is_atom(*value)) {
        if (value_is_record(*value) && !value_is_shared(*value))
            add_record(walk, value->record, depth);
        else
            add(walk, (int64_t)value->key);
        add_values(walk, value->self, value->self != NULL, depth);
    }
}

bool snapshot_take(Snapshot *snapshot, Context *memory, Machine *machine, const Syntax *loop,
                   int64_t *marks) {
    const Frame *frame = machine->frame;
    const Env *env = machine->env;
    const Streams *streams = &env->streams;
    Walk walk = {snapshot, memory, machine, *marks, marks};
    snapshot->words.count = snapshot->state.count = snapshot->counters.count =
        snapshot->counts.count = 0;
    const uint64_t others[] = {env->context->output.length, env->big_endian, streams->reseeded,
                               streams->current, streams->fresh_seeds};
    add_bytes(&walk, others, sizeof others);
    add_counter(&walk, &streams->draws);
    for (int slot = 0; slot < frame->scope->slot_count && !walk.has_failed; slot++)
        if (slots_hold(&loop->liveness->repeated, slot))
            add_value(&walk, &machine->stack[frame->base + (size_t)slot], 0);
    for (size_t i = 0; i < machine->namespaces.count && !walk.has_failed; i++)
        add_record(&walk, machine->namespaces.items[i], 0);
    return !walk.has_failed && !context_failed(memory);
}
