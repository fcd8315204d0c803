// A specialist is a kernel for tapes that has a few bodies compiled in, and takes a fraction of the
// interpreter's time over them. It gives the same bits, so nothing waits for one: it is compiled in
// the background once its bodies have been interpreted often.
#ifndef ARRAYD_BACKEND_CUDA_TAPE_SPECIALISTS_H
#define ARRAYD_BACKEND_CUDA_TAPE_SPECIALISTS_H

#include "backend/cuda/gpu.h"
#include "backend/cuda/tape/bodies.h"

enum { SPECIALISTS_MOST_HELD = 8 };

// Those that stay loaded for launches which have been made, or captured. It starts as {0}.
typedef struct {
    int count;
    struct Specialist *items[SPECIALISTS_MOST_HELD];
} HeldSpecialists;

// What a lane has had interpreted lately. It starts as {0}.
typedef struct {
    int steps;
    Bodies bodies;
} Interpreted;

// A GPU's. NULL if there is no memory.
typedef struct Specialists Specialists;
Specialists *specialists_open(Gpu *gpu);
void specialists_close(Specialists *self);

// One for the tape, whose steps it then numbers, and which `held` then has; or NULL.
const Compiled *specialists_find(Specialists *self, HeldSpecialists *held, Interpreted *lately,
                                 Tape *tape);

void specialists_share(HeldSpecialists *to, const HeldSpecialists *from);
void specialists_let_go(HeldSpecialists *held);

#endif
