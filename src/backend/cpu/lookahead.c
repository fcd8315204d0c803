#include "backend/cpu/lookahead.h"

enum { MOST_LINES = 32 }; // after one step

void lookahead_aim(Lookahead *lookahead, const Routine *routine, void *const *addresses,
                   unsigned passes, int64_t first, size_t count) {
    lookahead->count = 0;
    if (routine->stream_count == 0)
        return;
    unsigned steps = 0;
    for (int p = 0; p < routine->pass_count; p++)
        steps += passes >> p & 1 ? (unsigned)routine->passes[p].computing_steps : 0;
    // A map of one step never leaves memory idle.
    if (steps <= (routine->kernel->inner_axes == 0))
        return;
    steps *= (unsigned)divide_up((int64_t)count, BLOCK_ELEMENTS);
    const unsigned most = MOST_LINES / (unsigned)routine->stream_count;
    for (int i = 0; i < routine->stream_count; i++) {
        const Step *step = &routine->steps[routine->streams[i]];
        if (!(step->passes & passes))
            continue;
        const int64_t element = walk_element(step->walk, first);
        const unsigned lines = (unsigned)divide_up((int64_t)(count * step->size), CACHE_LINE_BYTES);
        const int s = lookahead->count++;
        lookahead->streams[s].next =
            (const char *)addresses[step->instruction->access] + element * (int64_t)step->size;
        lookahead->streams[s].lines = lines;
        lookahead->streams[s].share = MIN(most, (lines + steps - 1) / steps);
    }
}

void lookahead_advance(Lookahead *lookahead) {
    for (int s = 0; s < lookahead->count; s++) {
        const size_t lines = MIN(lookahead->streams[s].share, lookahead->streams[s].lines);
        const char *next = lookahead->streams[s].next;
        for (size_t line = 0; line < lines; line++)
            __builtin_prefetch(next + line * CACHE_LINE_BYTES);
        lookahead->streams[s].next += lines * CACHE_LINE_BYTES;
        lookahead->streams[s].lines -= lines;
    }
}
