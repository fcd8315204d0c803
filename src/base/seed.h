// Seeds for clients that give none.
#ifndef ARRAYD_BASE_SEED_H
#define ARRAYD_BASE_SEED_H

#include "base/error.h"

#include <stdint.h>

// Below 2^53, and so exact in every JSON reader.
bool seed_pick(uint64_t *seed, Error *error);

#endif
