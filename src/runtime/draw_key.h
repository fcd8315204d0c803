// How the key of a random draw follows from a seed and a count of the draws so far. Seeded streams
// are part of the API, so none of this may change.
#ifndef ARRAYD_RUNTIME_DRAW_KEY_H
#define ARRAYD_RUNTIME_DRAW_KEY_H

#include "array/dtype.h"
#include "kernels/philox.h"

// The families of streams that derive from a seed.
enum { FAMILY_TUPLE = 1, FAMILY_UNSEEDED = 2, FAMILY_FURTHER = 3, FAMILY_FRESH = 4 };

// Of a call that has no seed of its own.
static inline uint64_t draw_key_of_call(uint64_t seed, uint64_t calls_before) {
    return philox_derive(seed, calls_before, FAMILY_UNSEEDED);
}

// Of each of a call's draws.
static inline uint64_t draw_key_within(uint64_t call_key, uint64_t draws_before) {
    return draws_before ? philox_derive(call_key, draws_before, FAMILY_FURTHER) : call_key;
}

#endif
