// Small allocations that are freed all at once.
#ifndef ARRAYD_BASE_ARENA_H
#define ARRAYD_BASE_ARENA_H

#include <stddef.h>

// Starts as {0}.
typedef struct {
    struct ArenaBlock *blocks;
    char *next;
    size_t left;  // bytes at `next`
    size_t total; // bytes taken from the system
} Arena;

// Zeroed and aligned for any type; NULL when the system has no memory.
void *arena_allocate(Arena *arena, size_t bytes);
void arena_free(Arena *arena);

#endif
