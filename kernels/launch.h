// What the host tells a kernel about its launch, and what a kernel tells the host.
#ifndef ARRAYD_KERNELS_LAUNCH_H
#define ARRAYD_KERNELS_LAUNCH_H

#define BLOCK_THREADS 256
#define WARP 32

// In host memory that the device can reach.
typedef struct {
    volatile u32 fault;         // set by a kernel: the Fault of a check that failed
    volatile i64 index, extent; // of SIGNAL_BAD_INDEX
    volatile u32 finished;      // set by a kernel that `announces`
} Signals;

#define SIGNAL_BAD_INDEX 2

// A scatter stores nothing where its distance is this.
#define NOWHERE (-0x7FFFFFFFFFFFFFFFL - 1)

// The launches of a column scan: each segment's totals, and the results.
enum { SCAN_TOTAL, SCAN_WRITE };

// The launches of a merge sort, the arrays of each, and the keys in a block's tile.
enum { SORT_TILES, SORT_SPLIT, SORT_MERGE, SORT_RANK };
enum { SORT_KEYS_IN, SORT_KEYS_OUT, SORT_POSITIONS_IN, SORT_POSITIONS_OUT, SORT_ARRAYS };
#define SORT_TILE(key_bytes) ((key_bytes) > 8 ? 1024 : 2048)

// A radix sort has a launch that counts digits, and then one for each byte of its keys.
#define RADIX_COUNT (-1)
#define RADIX_DIGITS 256

// Division by `extent` is a multiplication: (high half of n * magic, plus n) >> shift.
typedef struct {
    i64 extent;
    u64 magic;
    i64 shift;
} Axis;

// A kernel's argument is this, then Axis[axes], a base for each access, the strides of each access,
// the trips of serial loops, the steps of each access in those, and the scalars: all of them 8-byte
// words.
typedef struct {
    i64 outer_count;
    i64 first_tile; // long work takes several launches, and this one begins here
    union {
        i64 end_tile;      // of a map or a reduction
        i64 first_segment; // of a column scan
    };
    union {
        i64 inner_begin;
        i64 segment; // of a column scan: the rows that a block takes; of a merge sort, a run
        i64 tiles;   // of a chained scan or a radix sort: the blocks that share a row
    };
    i64 inner_end; // a reduction's launch takes in the positions from inner_begin to here
    void *carried; // a state for each result, between the launches of one reduction
    union {
        i64 is_last;
        i64 pass; // of a column scan or a sort
    };
    union {
        i64 group;    // threads that share a row, or packs of columns in a block
        i64 mirrored; // of a tiled map: it reads one array along both of two equal axes
    };
    i64 team_bits;  // a split tile's parts are merged in teams of 2^team_bits, and then the teams
    void *partials; // a reduction split between blocks leaves their states here
    u32 *tickets;   // count the blocks that have finished each team and tile; 0 between launches
    Signals *signals;
    i64 announces; // a grid of one block tells the host of its end, sooner than the driver would
} Launch;

#endif
