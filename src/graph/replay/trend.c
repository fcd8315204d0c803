#include "graph/replay/trend.h"

#include "backend/ir/overlap.h"
#include "graph/fuse/plan.h"

// Whether each number has taken the same step twice.
static bool is_straight(const Words *latest, const Words *before, const Words *earliest) {
    for (size_t i = 0; i < latest->count; i++)
        if (latest->items[i] - before->items[i] != before->items[i] - earliest->items[i])
            return false;
    return true;
}

// Offsets follow the indices, which are known to go in steps. Sizes may be products of two counts.
static bool has_enough_iterations(const Recording *recording, bool changes_sizes) {
    const Outline *of = recording->outlines;
    if (changes_sizes)
        return recording->matches >= RECORDING_KEPT && !recording->needs_equal_counts &&
               is_straight(&of[0].counts, &of[1].counts, &of[2].counts) &&
               is_straight(&of[0].numbers, &of[1].numbers, &of[2].numbers) &&
               is_straight(&of[0].margins, &of[1].margins, &of[2].margins);
    for (size_t i = recording->offset_count; i < of[0].numbers.count; i++)
        if (of[0].numbers.items[i] != of[1].numbers.items[i])
            return false;
    return true;
}

// -1 if one has already changed its sign.
static int64_t count_within_margins(const Words *latest, const Words *before) {
    int64_t count = INT64_MAX;
    for (size_t i = 0; i < latest->count; i++) {
        const int64_t margin = latest->items[i], step = margin - before->items[i];
        if ((margin < 0) != (before->items[i] < 0))
            return -1;
        if (step != 0 && (margin < 0) != (step < 0))
            count = MIN(count, (margin < 0 ? -margin - 1 : margin) / (step < 0 ? -step : step));
    }
    return count;
}

// A replay uses a buffer again once the state has left it. So nothing may hold that buffer but
// variables that each iteration assigns, which is so if these iterations made it.
static bool may_move_state(Trend *trend, const Graph *graph, const Recording *recording,
                           const Pointers *state) {
    const int64_t first_node = recording->first_nodes[MIN(recording->matches, RECORDING_KEPT) - 1];
    trend->moves_state = false;
    for (int i = 0; i < recording->state_count; i++) {
        const Node *node = state->items[i];
        if (recording->next_state[i] == i)
            continue;
        trend->moves_state = true;
        if (node->id < first_node || !plan_owns_buffer(graph, node))
            return false;
    }
    return true;
}

int64_t trend_step_of(const Trend *trend, const int64_t *field) {
    for (size_t i = 0; i < trend->fields.count; i++)
        if (trend->fields.items[i] == field)
            return trend->steps.items[i];
    return 0;
}

static void find_hazards(Trend *trend, Context *memory, const RecordedLaunch *launch) {
    const Kernel *kernel = &launch->kernel;
    const Instruction *store = &kernel->instructions[MAX(kernel->instruction_count, 1) - 1];
    for (const Instruction *load = kernel->instructions; load < store; load++)
        if (load->access != KERNEL_UNUSED &&
            launch->blocks[load->access] == launch->blocks[store->access] &&
            (trend->changes_sizes ||
             trend_step_of(trend, &kernel->accesses[load->access].offset) !=
                 trend_step_of(trend, &kernel->accesses[store->access].offset)))
            words_push_bytes(memory, &trend->hazards, &(Hazard){kernel, load, store},
                             sizeof(Hazard));
}

bool trend_find(Trend *trend, const Graph *graph, const Recording *recording,
                const Pointers *state) {
    const Outline *latest = recording->outlines, *before = latest + 1;
    if (recording->matches < 2 || recording->launch_count == 0)
        return false;
    trend->changes_sizes = !words_equal(&latest->counts, &before->counts);
    if (!has_enough_iterations(recording, trend->changes_sizes) ||
        (trend->iterations = count_within_margins(&latest->margins, &before->margins)) < 0 ||
        !may_move_state(trend, graph, recording, state))
        return false;
    trend->fields.count = trend->steps.count = trend->hazards.count = 0;
    for (size_t i = 0; i < latest->numbers.count; i++) {
        const int64_t step = latest->numbers.items[i] - before->numbers.items[i];
        if (step != 0 &&
            context_push(recording->memory, &trend->fields, recording->fields.items[i]))
            words_push(recording->memory, &trend->steps, step);
    }
    for (int i = 0; i < recording->launch_count && !context_failed(recording->memory); i++)
        find_hazards(trend, recording->memory, recording->launches[i]);
    return !context_failed(recording->memory);
}

bool trend_is_safe(const Trend *trend) {
    for (size_t i = 0; i < trend->hazards.count; i += sizeof(Hazard) / sizeof(int64_t)) {
        Hazard hazard;
        memcpy(&hazard, trend->hazards.items + i, sizeof hazard);
        if (kernel_store_conflicts(hazard.kernel, hazard.load, hazard.store))
            return false;
    }
    return true;
}
