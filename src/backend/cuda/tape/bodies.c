#include "backend/cuda/tape/bodies.h"

#include <string.h>

typedef struct {
    struct Body body;
    const u64 *operations;
    int operation_count;
    u32 words;
} Found;

static Found read_step(const Tape *tape, u32 at) {
    TapeStep step;
    memcpy(&step, tape->words + at, sizeof step);
    return (Found){{{step.loads, step.before, step.joins, step.after},
                    step.scans,
                    step.axes,
                    step.repeats,
                    step.length > 1},
                   tape->words + at + step.first_operation,
                   step.words - step.first_operation,
                   step.words};
}

// The count if the set lacks it.
static int find(const Bodies *bodies, const Found *found) {
    int index = 0;
    while (index < bodies->count &&
           (memcmp(&bodies->bodies[index], &found->body, sizeof found->body) != 0 ||
            memcmp(bodies->operations + bodies->firsts[index], found->operations,
                   (size_t)found->operation_count * sizeof(TapeOperation)) != 0))
        index++;
    return index;
}

bool bodies_number(const Bodies *bodies, Tape *tape) {
    if (tape->used > BODIES_SHORT_WORDS && !bodies->has_long_tapes)
        return false;
    for (u32 at = 0; at < tape->used;) {
        const Found found = read_step(tape, at);
        const u32 body = (u32)find(bodies, &found);
        if (body == (u32)bodies->count)
            return false;
        memcpy((char *)(tape->words + at) + offsetof(TapeStep, body), &body, sizeof body);
        at += found.words;
    }
    return true;
}

int bodies_gather(Bodies *bodies, const Tape *tape) {
    int steps = 0;
    bodies->has_long_tapes |= tape->used > BODIES_SHORT_WORDS;
    for (u32 at = 0; at < tape->used; steps++) {
        const Found found = read_step(tape, at);
        at += found.words;
        if (find(bodies, &found) < bodies->count)
            continue;
        if (bodies->count == BODIES_MOST ||
            bodies->operation_count + found.operation_count > BODIES_MOST_OPERATIONS)
            return 0;
        bodies->firsts[bodies->count] = bodies->operation_count;
        bodies->bodies[bodies->count++] = found.body;
        memcpy(bodies->operations + bodies->operation_count, found.operations,
               (size_t)found.operation_count * sizeof(TapeOperation));
        bodies->operation_count += found.operation_count;
    }
    return steps;
}
