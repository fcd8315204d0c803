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
    size_t size;
    alignas(16) char bytes[];
} ArenaBlock;

static char *add_block(Arena *arena, ArenaBlock **list, size_t size) {
    ArenaBlock *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;
    *block = (ArenaBlock){*list, size};
    *list = block;
    arena->total += size;
    return block->bytes;
}

void *arena_allocate(Arena *arena, size_t bytes) {
    if (bytes > SIZE_MAX / 2)
        return NULL;
    bytes = bytes ? (bytes + 15) & ~(size_t)15 : 16;
    if (arena->sweepable) {
        void *memory = add_block(arena, &arena->singles, bytes);
        return memory ? memset(memory, 0, bytes) : NULL;
    }
    if (bytes > arena->left) {
        const size_t size = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        char *first = add_block(arena, &arena->blocks, size);
        if (!first)
            return NULL;
        arena->next = first;
        arena->left = size;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->left -= bytes;
    return memset(memory, 0, bytes);
}

static void free_blocks(ArenaBlock *block) {
    for (ArenaBlock *next; block; block = next) {
        next = block->next;
        free(block);
    }
}

void arena_free(Arena *arena) {
    free_blocks(arena->singles);
    free_blocks(arena->blocks);
    *arena = (Arena){0};
}

void arena_sweep(Arena *arena, bool (*wanted)(const void *, const void *, size_t),
                 const void *argument) {
    for (ArenaBlock **link = &arena->singles, *block; (block = *link);) {
        if (wanted(argument, block->bytes, block->size)) {
            link = &block->next;
            continue;
        }
        *link = block->next;
        arena->total -= block->size;
        free(block);
    }
}
