// Typed loops over contiguous elements. They are compiled once for each instruction set from the
// scalar definitions in kernels/, and the best set that the processor has is chosen at run time.
// A loop's output never overlaps its input.
#ifndef ARRAYD_BACKEND_CPU_LOOPS_H
#define ARRAYD_BACKEND_CPU_LOOPS_H

#include "backend/ir/scalar_op.h"

enum { CACHE_LINE_BYTES = 64 };

// `b` is unused by operations of one operand.
typedef void (*Loop)(void *out, const void *a, const void *b, size_t count);
typedef void (*SelectLoop)(void *out, const u8 *conditions, const void *yes, const void *no,
                           size_t count);

typedef struct {
    size_t state_bytes;
    void (*start)(void *states, size_t count);
    // Takes a rows × columns block into a state for each row, or for each column.
    void (*add_rows)(void *states, const void *values, const i64 *indices, size_t rows,
                     size_t columns);
    void (*add_columns)(void *states, const void *values, const i64 *indices, size_t rows,
                        size_t columns);
    // As add_columns, from rows that are `spacing` elements apart. NULL for argmin and argmax.
    void (*add_grid)(void *states, const void *values, size_t rows, size_t columns, i64 spacing);
    void (*merge)(void *states, const void *others, size_t count);
    void (*result)(void *out, const void *states, size_t count);
    // As add_rows or add_columns, and gives the result after each element. Only sum and prod scan.
    void (*scan)(void *out, void *states, const void *values, size_t rows, size_t columns,
                 bool by_columns);
    // Of argmin and argmax: the place of the first of the best values, or `count` if they lose to
    // the state's.
    size_t (*find_best)(const void *state, const void *values, size_t count);
} ReducerLoops;

// Writes the 16 bytes of values of each of up to DRAW_MAX_BLOCKS Philox blocks.
typedef void (*DrawLoop)(void *out, u64 key, const u64 *blocks, size_t count);
enum { DRAW_MAX_BLOCKS = 256 };

// Entries are NULL where kernel.h and scalar_op.h allow no such combination.
typedef struct {
    const char *instruction_set;
    Loop (*apply)(ScalarOp op, DType type); // `type` as scalar_op_type gives it
    // The same with one value for all of the operand at `side`. Only common operations have one.
    Loop (*apply_uniform)(ScalarOp op, DType type, int side);
    Loop (*cast)(DType from, DType to);
    SelectLoop (*select)(size_t size);
    // sum also takes bool and integers of up to 32 bits, as if they were cast to uint64.
    const ReducerLoops *(*reducer)(Reducer reducer, DType dtype);
    DrawLoop (*draw)(Distribution distribution, DType dtype);
} Loops;

const Loops *loops_for_this_processor(void);

#endif
