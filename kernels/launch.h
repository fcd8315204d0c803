// What the host tells a kernel about its launch, and what a kernel tells the host.
#ifndef ARRAYD_KERNELS_LAUNCH_H
#define ARRAYD_KERNELS_LAUNCH_H

#define BLOCK_THREADS 256

// In host memory that the device can reach.
typedef struct {
    volatile u32 stop;  // set by the host: the result is no longer wanted
    volatile u32 fault; // set by a kernel: the Fault of a check that failed
} Signals;

// Division by `extent` is a multiplication: (high half of n * magic, plus n) >> shift.
typedef struct {
    i64 extent;
    u64 magic;
    i64 shift;
} Axis;

// A kernel's argument is this, then Axis[axes], a base for each access, the strides of each access,
// and the scalars: all of them 8-byte words.
typedef struct {
    i64 outer_count;
    i64 inner_begin, inner_end; // the reduced positions that this launch takes in
    void *carried;              // a state for each result, between the launches of one reduction
    i64 is_last;
    i64 group;      // row: threads that share a row; column: packs of columns in a block
    void *partials; // a reduction split between blocks leaves their states here
    u32 *tickets;   // counts the blocks that have finished each tile; 0 between launches
    Signals *signals;
} Launch;

#endif
