// A kernel made ready for the CPU: the loop of each instruction, the passes that run it, and where
// a thread keeps its block of values.
#ifndef ARRAYD_BACKEND_CPU_ROUTINE_H
#define ARRAYD_BACKEND_CPU_ROUTINE_H

#include "backend/backend.h"
#include "backend/cpu/loops.h"
#include "backend/cpu/walk.h"

enum {
    BLOCK_ELEMENTS = 1024,
    ROUTINE_MAX_STREAMS = 8,
};

typedef enum {
    HOLDING_BRIEF,      // until its last reader, after which another step has the block
    HOLDING_BLOCK,      // until the step runs again
    HOLDING_REMEMBERED, // a broadcast load, gathered again only for other elements; in a loop it
                        // has a block for each trip
    HOLDING_ROW,        // computed in one pass over a row, and read by later ones
} Holding;

typedef struct {
    const Instruction *instruction;
    size_t size;    // of an element
    size_t scratch; // where a thread keeps this instruction's values
    Holding holding;
    int stored_by;       // the STORE whose memory it may be computed into, or KERNEL_UNUSED
    uint8_t passes;      // as in Passes, without those that only a held row would have needed
    bool is_deferred;    // an INDEX that only reductions read
    bool is_invariant;   // one value for the whole kernel, which each thread computes once
    bool may_be_uniform; // where all of a block is one value, its readers need it only once
    int uniform_side;    // the operand that `uniform_loop` reads once
    Loop uniform_loop;   // or NULL
    const Walk *walk;
    struct {
        const uint8_t *body;
        int count;
        size_t states; // where a thread keeps a state for each element of the block
    } serial;          // of a LOOP
    union {
        Loop loop;
        SelectLoop select;
        DrawLoop draw;
        const ReducerLoops *reducer;
    };
} Step;

// Positions of the row scope count the outer axes. Those of the element scope count the outer and
// then the inner axes, except that the last outer axis moves to the end where memory runs along it.
typedef struct {
    const Kernel *kernel;
    const Step *steps;
    size_t scratch_bytes;
    int64_t length; // of a row
    int64_t weight; // at least 1: how many plain elements take as long as one with its loops
    int pass_count;
    struct RoutinePass {
        int reductions[KERNEL_MAX_REDUCTIONS], reduction_count;
        int computing_steps; // of the element scope
        uint8_t *order[2];   // the steps outside loops, by Scope
        int step_counts[2];
    } * passes;
    // The loads and stores that go through more memory than the cache holds, in long runs.
    int streams[ROUTINE_MAX_STREAMS], stream_count;
    // The LOAD that is reduced as it lies in memory, if elements need no other work; or NULL.
    const Step *sole_load;
} Routine;

// In the context's arena.
const Routine *routine_create(Context *context, const Kernel *kernel);

static inline bool step_computes(const Step *step) {
    const Code code = step->instruction->code;
    return code == CODE_APPLY || code == CODE_CAST || code == CODE_SELECT || code == CODE_RANDOM ||
           code == CODE_SCAN || code == CODE_LOOP;
}

#endif
