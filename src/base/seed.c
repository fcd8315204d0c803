#include "base/seed.h"

#include <sys/random.h>

bool seed_pick(uint64_t *seed, Error *error) {
    if (getrandom(seed, sizeof *seed, 0) != sizeof *seed)
        return FAIL(error, ERROR_INTERNAL, "the system gave no random seed");
    *seed >>= 11;
    return true;
}
