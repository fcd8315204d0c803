// A step's body is what does not change when it is made again with other arguments: its operations
// and its number of axes. A loop has few of them.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_BODIES_H
#define ARRAYD_BACKEND_CUDA_TAPE_BODIES_H

#include "backend/cuda/tape/steps.h"

enum {
    BODIES_MOST = 32,
    BODIES_MOST_OPERATIONS = 640,
    BODIES_SHORT_WORDS = 62, // of a short tape. Each launch copies all the room that a tape has.
};

// A set of them. It starts as {0}.
typedef struct {
    int count, operation_count;
    bool has_long_tapes;
    struct Body {
        struct StepRuns runs;
        u8 scans, axes, repeats, has_teams;
    } bodies[BODIES_MOST];
    int firsts[BODIES_MOST]; // of each one's operations
    TapeOperation operations[BODIES_MOST_OPERATIONS];
} Bodies;

// If the set has all of the tape's, and room for its length, gives each step the number of its own.
bool bodies_number(const Bodies *bodies, Tape *tape);

// Adds those of the tape, and returns its count of steps; or 0 if they do not fit.
int bodies_gather(Bodies *bodies, const Tape *tape);

#endif
