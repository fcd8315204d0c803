// What the graph did in one iteration of a loop: its launches, and the memory that they used. If
// successive iterations differ only in numbers that change by fixed steps, graph/replay makes the
// later ones without any nodes.
//
// While `graph->recording` is set, whatever could make a later iteration go another way must be
// noted here, or else abandon the recording.
#ifndef ARRAYD_GRAPH_RUN_RECORDING_H
#define ARRAYD_GRAPH_RUN_RECORDING_H

#include "backend/ir/library.h"
#include "base/words.h"
#include "graph/fuse/task.h"

enum {
    RECORDING_MAX_LAUNCHES = 256,
    RECORDING_MAX_BLOCKS = 512,
    RECORDING_KEPT = 3, // iterations: three points show that a number does not follow a parabola
    NO_BLOCK = -1,
};

// A block of memory. The first ones are the loop's state: the arrays that an iteration begins with.
typedef struct {
    void *address;
    int64_t bytes;
    bool is_live;
} RecordedBlock;

typedef struct {
    Kernel kernel; // without instructions for a library call
    LibraryCall call;
    int64_t call_offsets[LIBRARY_ARRAYS]; // in bytes
    Site site;
    int16_t blocks[KERNEL_MAX_ACCESSES];         // of each access or array, or NO_BLOCK
    int16_t parameters[KERNEL_MAX_SCALAR_WORDS]; // for each word of the scalars: see Task
    const void *prepared;                        // for the replay
} RecordedLaunch;

typedef enum { EVENT_ALLOCATE, EVENT_FREE, EVENT_LAUNCH } EventKind;

typedef struct {
    uint16_t kind, index; // of a block or a launch
} Event;

// An iteration, in the form in which it is compared with the next.
typedef struct {
    Words structure; // must be equal
    Words counts;    // of the slices that it took; where these are equal, so are all sizes
    Words numbers;   // the values of recording_list_fields
    Words margins;   // each must keep its sign, where 0 counts as positive
} Outline;

typedef struct Recording {
    Context *memory; // no sweep reaches it; an error in it only abandons the recording
    int matches;     // how many iterations in a row, up to the latest, have had one structure
    int64_t first_nodes[RECORDING_KEPT];
    Outline outlines[RECORDING_KEPT]; // the latest first, as with `first_nodes`

    // Of the latest iteration.
    bool needs_equal_counts;
    int state_count, block_count, launch_count, event_count;
    int16_t next_state[RECORDING_MAX_BLOCKS]; // the block in which each array of the state ends
    RecordedBlock blocks[RECORDING_MAX_BLOCKS];
    RecordedLaunch *launches[RECORDING_MAX_LAUNCHES];
    Event events[RECORDING_MAX_LAUNCHES + 2 * RECORDING_MAX_BLOCKS];
    Pointers fields; // of int64_t: first the offsets, then the sizes
    size_t offset_count;
} Recording;

// `state` lists a node for each buffer on the graph's device that the iteration may read. Unless it
// `follows` the latest recorded one at once, it starts a new row of them.
void recording_begin(Graph *graph, Recording *recording, const Pointers *state, bool follows);

// `state` is the same list for the next iteration. False if the recording was abandoned.
bool recording_end(Graph *graph, const Pointers *state);

static inline void recording_abandon(Graph *graph) {
    graph->recording = NULL;
}

// The rest do nothing unless the graph is recording.

// A number that a decision rested on, and that must be the same in each iteration.
static inline void recording_note_fixed(Graph *graph, int64_t number) {
    if (graph->recording)
        words_push(graph->recording->memory, &graph->recording->outlines[0].structure, number);
}

void recording_note_shape(Graph *graph, const Shape *shape);

// A decision rested on whether this number, which changes by a fixed step, is negative.
void recording_note_margin(Graph *graph, Integer margin);

// The length of a slice.
void recording_note_count(Graph *graph, int64_t count);

void recording_add_block(Graph *graph, void *address, size_t bytes);
void recording_free_block(Graph *graph, const void *address);
void recording_add_kernel(Graph *graph, const Task *task, void *const *addresses);

// `bases` has the memory of each of the call's arrays.
void recording_add_call(Graph *graph, const Task *task, void *const *bases);

#endif
