// Runs a kernel's instructions over a block of positions that fits in the cache, a typed loop for
// each instruction.
#ifndef ARRAYD_BACKEND_CPU_BLOCK_H
#define ARRAYD_BACKEND_CPU_BLOCK_H

#include "backend/cpu/lookahead.h"

// One thread's state for running a routine.
typedef struct {
    const Routine *routine;
    void *const *addresses;
    Signals *signals;
    unsigned char *scratch;                      // the routine's scratch_bytes, borrowed
    const void *values[KERNEL_MAX_INSTRUCTIONS]; // each instruction's latest block
    bool is_uniform[KERNEL_MAX_INSTRUCTIONS];    // all of it equals its first value
    struct Gathered {
        const Step *step;
        bool is_run;
        int64_t from; // the run's first element, or else the walk's phase
        size_t count;
        unsigned trips;                     // a bit for each trip of its loop whose block is filled
    } gathered[KERNEL_MAX_ACCESSES];        // what the blocks of broadcast loads hold
    int64_t counters[KERNEL_MAX_LOOP_AXES]; // of the serial loops that are running
    Lookahead lookahead;
    int pass;
    int64_t first_element; // that the held rows begin with; set by the caller
    int64_t first_row;     // that the row instructions' blocks begin with
    bool overwrites;       // the kernel stores to memory that it also loads from
    struct {
        void *states;
        size_t columns; // of the block that is run next
        bool by_columns;
    } scan; // set by the caller
} Frame;

// Fills the invariants' blocks, for runs of up to `longest` positions.
void frame_start(Frame *frame, size_t longest);

// Runs the pass's instructions of one scope, except REDUCEs, whose scratch the caller fills, and
// deferred ones.
void frame_run(Frame *frame, Scope scope, int64_t first, size_t count);

// The block of a deferred instruction, or of one that has been run.
const i64 *frame_indices(Frame *frame, int instruction, int64_t first, size_t count);

// Names the positions that follow those about to be run, so that their memory is fetched meanwhile.
static inline void frame_expect(Frame *frame, int64_t first, size_t count) {
    lookahead_aim(&frame->lookahead, frame->routine, frame->addresses, 1U << frame->pass, first,
                  count);
}

#endif
