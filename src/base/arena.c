#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { BLOCK_BYTES = 0 }; // a block for each allocation, so that overruns are seen
#else
enum { BLOCK_BYTES = 48 * 1024 };
#endif

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    alignas(16) char bytes[];
} ArenaBlock;

void *arena_allocate(Arena *arena, size_t bytes) {
    if (bytes > SIZE_MAX / 2)
        return NULL;
    bytes = bytes ? (bytes + 15) & ~(size_t)15 : 16;
    if (bytes > arena->left) {
        const size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        ArenaBlock *block = malloc(sizeof *block + size);
        if (!block)
            return NULL;
        block->next = arena->blocks;
        *arena = (Arena){block, block->bytes, size, arena->total + size};
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memset(memory, 0, bytes);
}

void arena_free(Arena *arena) {
    for (ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = (Arena){0};
}
