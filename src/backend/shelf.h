// A few freed blocks of a device's memory, kept for the next allocation of the same size. Programs
// that run again and again ask for the same sizes, and the system's allocator is slow beside a
// kernel. Blocks on a device's shelf are idle, so any lane may use one at once.
#ifndef ARRAYD_BACKEND_SHELF_H
#define ARRAYD_BACKEND_SHELF_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

enum { SHELF_BLOCKS = 16 };

typedef struct {
    void *memory;
    size_t bytes;
} ShelfBlock;

// Starts as {0}.
typedef struct {
    pthread_mutex_t mutex;
    size_t bytes;
    int count;
    ShelfBlock blocks[SHELF_BLOCKS]; // the oldest first
} Shelf;

// NULL if it has no block of that size.
void *shelf_take(Shelf *shelf, size_t bytes);

// Returns the oldest block if that had to make room; otherwise one without memory.
ShelfBlock shelf_put(Shelf *shelf, ShelfBlock block);

// Takes the oldest block off if the shelf holds more than `most` bytes.
bool shelf_evict(Shelf *shelf, size_t most, ShelfBlock *evicted);

size_t shelf_bytes(Shelf *shelf);

#endif
