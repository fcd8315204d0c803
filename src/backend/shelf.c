#include "backend/shelf.h"

#include <string.h>

static ShelfBlock remove_block(Shelf *shelf, int index) {
    const ShelfBlock block = shelf->blocks[index];
    shelf->count--;
    shelf->bytes -= block.bytes;
    memmove(&shelf->blocks[index], &shelf->blocks[index + 1],
            (size_t)(shelf->count - index) * sizeof block);
    return block;
}

void *shelf_take(Shelf *shelf, size_t bytes) {
    void *memory = NULL;
    pthread_mutex_lock(&shelf->mutex);
    for (int i = shelf->count - 1; i >= 0 && !memory; i--)
        if (shelf->blocks[i].bytes == bytes)
            memory = remove_block(shelf, i).memory;
    pthread_mutex_unlock(&shelf->mutex);
    return memory;
}

ShelfBlock shelf_put(Shelf *shelf, ShelfBlock block) {
    pthread_mutex_lock(&shelf->mutex);
    const ShelfBlock displaced =
        shelf->count == SHELF_BLOCKS ? remove_block(shelf, 0) : (ShelfBlock){0};
    shelf->blocks[shelf->count++] = block;
    shelf->bytes += block.bytes;
    pthread_mutex_unlock(&shelf->mutex);
    return displaced;
}

bool shelf_evict(Shelf *shelf, size_t most, ShelfBlock *evicted) {
    pthread_mutex_lock(&shelf->mutex);
    const bool over = shelf->bytes > most;
    if (over)
        *evicted = remove_block(shelf, 0);
    pthread_mutex_unlock(&shelf->mutex);
    return over;
}

size_t shelf_bytes(Shelf *shelf) {
    pthread_mutex_lock(&shelf->mutex);
    const size_t bytes = shelf->bytes;
    pthread_mutex_unlock(&shelf->mutex);
    return bytes;
}
