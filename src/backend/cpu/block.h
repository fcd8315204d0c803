// Runs a kernel's instructions over a block of positions that fits in the cache, a typed loop for
// each instruction.
#ifndef ARRAYD_BACKEND_CPU_BLOCK_H
#define ARRAYD_BACKEND_CPU_BLOCK_H

#include "backend/backend.h"
#include "backend/cpu/loops.h"
#include "backend/cpu/walk.h"

enum { BLOCK_ELEMENTS = 1024 };

typedef struct {
    const Instruction *instruction;
    size_t size;      // of an element
    size_t scratch;   // where a thread keeps this instruction's block
    int stored_by;    // the STORE whose memory it may be computed into, or KERNEL_UNUSED
    bool is_deferred; // an INDEX that only reductions read
    const Walk *walk;
    union {
        Loop loop;
        DrawLoop draw;
        const ReducerLoops *reducer;
    };
} Step;

// A kernel with its loops looked up. Positions of the row scope count the outer axes. Those of the
// element scope count the outer and then the inner axes, except that the last outer axis moves to
// the end where memory runs along it.
typedef struct {
    const Kernel *kernel;
    const Step *steps;
    size_t scratch_bytes;
    int64_t length; // of a row
    Passes passes;
    struct Reductions {
        int of[KERNEL_MAX_REDUCTIONS], count;
    } reductions[KERNEL_MAX_PASSES]; // each pass's REDUCE instructions
} Routine;

// In the context's arena.
const Routine *routine_create(Context *context, const Kernel *kernel);

// One thread's state for running a routine.
typedef struct {
    const Routine *routine;
    void *const *addresses;
    Signals *signals;
    unsigned char *scratch;                      // the routine's scratch_bytes, borrowed
    const void *values[KERNEL_MAX_INSTRUCTIONS]; // each instruction's latest block
    int pass;
    int64_t first_row; // that the row instructions' blocks begin with
    bool overwrites;   // the kernel stores to memory that it also loads from
    struct {
        void *states;
        size_t columns; // of the block that is run next
        bool by_columns;
    } scan; // set by the caller
} Frame;

// Fills the scalars' blocks, for runs of up to `longest` positions.
void frame_start(Frame *frame, size_t longest);

// Runs the pass's instructions of one scope, except REDUCEs, whose scratch the caller fills, and
// deferred ones.
void frame_run(Frame *frame, Scope scope, int64_t first, size_t count);

// The block of a deferred instruction, or of one that has been run.
const i64 *frame_indices(Frame *frame, int instruction, int64_t first, size_t count);

// Starts to fetch what the element instructions will load for these positions.
void frame_prefetch(const Frame *frame, int64_t first, size_t count);

#endif
