#include "translator/memory.h"

#include "translator/estimate.h"

enum { MOST_COMPARED = 256 }; // visits, each with each

typedef struct Visit {
    Node *index, *active;
    Node *value; // NULL for a read
    Estimate estimate;
} Visit;

Memory *memory_open(Graph *graph, Node *array, Node *i) {
    Memory *memory = array ? context_reserve(graph->context, 1, sizeof *memory) : NULL;
    if (!memory)
        return NULL;
    const int64_t size = array->shape->size;
    *memory = (Memory){graph, i, graph_reshape(graph, array, &(Shape){1, size, {size}}),
                       array->dtype, array->shape};
    return memory->contents ? memory : NULL;
}

static bool fits(Estimate estimate, int64_t extent) {
    return estimate.low >= 0 && estimate.high < extent;
}

Node *memory_check_index(Graph *graph, Node *index, int64_t extent, Node *i, Node *active) {
    if (!index || !active || fits(estimate_index(index, i, NULL), extent))
        return index;
    Node *inside = BINARY(minimum, BINARY(maximum, index, INTEGER(0)), INTEGER(extent - 1));
    if (fits(estimate_index(index, i, active), extent))
        return inside;
    Node *fails = c_both(graph, active, NOT(EQUAL(inside, index)));
    return graph_check(graph, inside, fails, FAULT_OUTSIDE);
}

// Notes the visit, and gives the elements that it reaches. False if there are none.
static bool visit(Memory *memory, const Lexeme *at, Use use, Visit made, Region *region) {
    Graph *graph = memory->graph;
    const int64_t size = memory->shape->size;
    if (context_failed(graph->context) || c_is_never(made.active))
        return false;
    const Use atomic = use > USE_WRITE ? use : USE_READ;
    if (memory->visit_count > 0 && atomic != memory->atomic)
        return lexeme_refuse(graph->context, at,
                             "an atomic operation beside another use of its array");
    if (size == 0)
        return lexeme_refuse(graph->context, at, "an index into an array without elements");
    memory->atomic = atomic;
    made.estimate = estimate_index(made.index, memory->i, NULL);
    const bool is_strided = made.estimate.is_linear && made.estimate.step != 0 &&
                            fits(made.estimate, size) && atomic == USE_READ;
    if (is_strided) {
        *region = (Region){*memory->i->shape, layout_contiguous(memory->i->shape)};
        region->layout.offset = (int64_t)made.estimate.start;
        for (int axis = 0; axis < region->shape.axes; axis++)
            region->layout.strides[axis] *=
                region->shape.size > 1 ? (int64_t)made.estimate.step : 1;
    } else {
        made.index = memory_check_index(graph, made.index, size, memory->i, made.active);
        if (!made.index)
            return false;
        *region =
            (Region){use == USE_READ ? *made.index->shape : *memory->i->shape, {0}, made.index};
    }
    memory->visits = context_grow(graph->context, memory->visits, memory->visit_count, sizeof made);
    if (memory->visits)
        memory->visits[memory->visit_count++] = made;
    return memory->visits != NULL;
}

Node *memory_read(Memory *memory, const Lexeme *at, Node *index, Node *active) {
    Region region = {0};
    return visit(memory, at, USE_READ, (Visit){index, active}, &region)
               ? graph_gather(memory->graph, memory->contents, &region)
               : c_zero(memory->graph, memory->dtype);
}

// Sums and maxima are scattered in 64 bits. This turns an atomic operation's operands into theirs,
// or back.
static Node *recode(const Memory *memory, Node *a, bool is_back) {
    Graph *graph = memory->graph;
    if (memory->atomic == USE_READ)
        return a;
    if (dtype_is_inexact(memory->dtype))
        return CAST(a, is_back ? memory->dtype : DTYPE_FLOAT64);
    const bool shifts = memory->atomic != USE_ADD && memory->dtype == DTYPE_UINT64;
    const int64_t flips = (memory->atomic == USE_MINIMUM ? -1 : 0) ^ (shifts ? INT64_MIN : 0);
    a = flips ? BINARY(bitwise_xor, CAST(a, DTYPE_INT64), INTEGER(flips)) : CAST(a, DTYPE_INT64);
    return is_back ? CAST(a, memory->dtype) : a;
}

void memory_write(Memory *memory, const Lexeme *at, Use use, Node *index, Node *value,
                  Node *active) {
    Graph *graph = memory->graph;
    Region region = {0};
    if (!visit(memory, at, use, (Visit){index, active, value}, &region))
        return;
    Node *contents =
        memory->is_written ? memory->contents : recode(memory, memory->contents, false);
    if (region.distances)
        region.distances = c_select(graph, active, region.distances, INTEGER(NOWHERE));
    else if (!c_is_always(active))
        value = WHERE(active, value, graph_gather(graph, contents, &region));
    const Combine combine = use == USE_WRITE ? COMBINE_REPLACE
                            : use == USE_ADD ? COMBINE_ADD
                                             : COMBINE_MAXIMUM;
    if (!context_failed(graph->context))
        memory->contents =
            graph_update(graph, contents, &region, recode(memory, value, false), combine);
    memory->is_written = true;
}

// Whether two different elements of the loop might reach one place by these visits.
static bool may_meet(Estimate a, Estimate b, int64_t count) {
    if (a.high < b.low || b.high < a.low)
        return false;
    if (!a.is_linear || !b.is_linear || a.step != b.step || a.step == 0)
        return true;
    const Integer gap = a.start - b.start, apart = gap / a.step;
    return gap != 0 && gap % a.step == 0 && apart < count && apart > -count;
}

static bool may_race(const Memory *memory) {
    if (!memory->is_written || memory->atomic != USE_READ || memory->i->shape->size == 1)
        return false;
    const Visit *visits = memory->visits, *end = visits + memory->visit_count;
    // All write one constant, as when they set a flag.
    bool agree = true;
    for (const Visit *a = visits; a < end; a++)
        agree &= c_is_constant(a->value) && a->value == visits->value;
    for (const Visit *a = visits; a < end && !agree; a++)
        for (const Visit *b = visits; a->value && b < end; b++)
            if (memory->visit_count > MOST_COMPARED ||
                may_meet(a->estimate, b->estimate, memory->i->shape->size))
                return true;
    return false;
}

// For each place, the greatest mark of those who write it, or INT64_MIN.
static Node *mark_writers(const Memory *memory, Node *mark) {
    Graph *graph = memory->graph;
    Node *marks = graph_broadcast(graph, INTEGER(INT64_MIN), memory->contents->shape);
    for (const Visit *a = memory->visits; a < memory->visits + memory->visit_count; a++) {
        Node *places = a->value ? c_select(graph, a->active, a->index, INTEGER(NOWHERE)) : NULL;
        if (places)
            marks = graph_update(graph, marks, &(Region){*memory->i->shape, {0}, places}, mark,
                                 COMBINE_MAXIMUM);
    }
    return marks;
}

// A place may have several writers only if all write the same, and nobody else reads it.
static Node *find_races(const Memory *memory) {
    Graph *graph = memory->graph;
    Node *i = memory->i, *opposite = UNARY(negative, i), *races = c_zero(graph, DTYPE_BOOL);
    Node *last = mark_writers(memory, i), *first = mark_writers(memory, opposite);
    for (const Visit *a = memory->visits; a < memory->visits + memory->visit_count; a++) {
        const Region region = {*i->shape, {0}, a->index};
        Node *latest = graph_gather(graph, last, &region);
        Node *is_alone =
            AND(EQUAL(latest, i), EQUAL(graph_gather(graph, first, &region), opposite));
        Node *is_harmless = LESS(latest, INTEGER(0));
        if (a->value) {
            Node *kept = graph_gather(graph, memory->contents, &region);
            is_harmless = EQUAL(kept, a->value);
            if (dtype_is_inexact(memory->dtype))
                is_harmless = OR(is_harmless, AND(UNARY(is_nan, kept), UNARY(is_nan, a->value)));
        }
        races = c_either(graph, races, c_both(graph, a->active, NOT(OR(is_alone, is_harmless))));
    }
    return races ? graph_reduce(graph, REDUCER_max, races, shape_all_axes(races->shape)) : NULL;
}

Node *memory_close(Memory *memory) {
    Graph *graph = memory->graph;
    if (context_failed(graph->context))
        return NULL;
    Node *contents = memory->is_written ? recode(memory, memory->contents, true) : memory->contents;
    if (may_race(memory))
        contents = graph_check(graph, contents, find_races(memory), FAULT_RACE);
    return graph_reshape(graph, contents, memory->shape);
}
