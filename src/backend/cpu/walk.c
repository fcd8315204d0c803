#include "backend/cpu/walk.h"

#include "backend/cpu/loops.h"

#include <stdlib.h>

void walk_init(Walk *walk, const Kernel *kernel, const Access *access, const int *order, int axes) {
    walk->offset = access->offset;
    walk->axes = 0;
    for (int i = 0; i < axes; i++) {
        int64_t extent = kernel->extents[order[i]];
        const int64_t stride = access->strides[order[i]];
        if (extent == 1 && walk->axes > 0)
            continue;
        const int last = walk->axes - 1;
        if (last >= 0 && (walk->extents[last] == 1 || walk->strides[last] == stride * extent))
            extent *= walk->extents[--walk->axes];
        walk->extents[walk->axes] = extent;
        walk->strides[walk->axes++] = stride;
    }
}

typedef struct {
    int64_t element;
    int64_t index[KERNEL_MAX_AXES];
} Cursor;

static void seek(const Walk *walk, int64_t position, Cursor *cursor) {
    cursor->element = walk->offset;
    for (int axis = walk->axes - 1; axis > 0; axis--) {
        cursor->index[axis] = position % walk->extents[axis];
        cursor->element += cursor->index[axis] * walk->strides[axis];
        position /= walk->extents[axis];
    }
    cursor->index[0] = position;
    cursor->element += position * walk->strides[0];
}

// How many of `most` positions lie along the last axis from the cursor.
static size_t run_length(const Walk *walk, const Cursor *cursor, size_t most) {
    const int last = walk->axes - 1;
    return MIN(most, (size_t)(walk->extents[last] - cursor->index[last]));
}

static void next_run(const Walk *walk, Cursor *cursor) {
    for (int axis = walk->axes - 1; axis > 0; axis--) {
        cursor->element += walk->strides[axis - 1] - cursor->index[axis] * walk->strides[axis];
        cursor->index[axis] = 0;
        if (++cursor->index[axis - 1] < walk->extents[axis - 1])
            break;
    }
}

bool walk_is_run(const Walk *walk, int64_t first, size_t count, int64_t *element) {
    if (walk->axes == 1) {
        *element = walk->offset + first * walk->strides[0];
        return true;
    }
    Cursor cursor;
    seek(walk, first, &cursor);
    *element = cursor.element;
    return run_length(walk, &cursor, count) == count;
}

int64_t walk_element(const Walk *walk, int64_t position) {
    int64_t element;
    walk_is_run(walk, position, 1, &element);
    return element;
}

bool walk_is_contiguous(const Walk *walk, int64_t first, size_t count, int64_t *element) {
    return (walk_stride(walk) == 1 || count == 1) && walk_is_run(walk, first, count, element);
}

int64_t walk_phase(const Walk *walk, int64_t position) {
    int64_t period = 1;
    for (int axis = 1; axis < walk->axes; axis++)
        period *= walk->extents[axis];
    return walk->strides[0] == 0 ? position % period : position;
}

// Inlined for each size, so that the copies are single moves and the common strides vectorise.
FN void copy_sized(char *restrict to, int64_t to_stride, const char *restrict from,
                   int64_t from_stride, int64_t count, int64_t size) {
    if (to_stride == 1 && from_stride == 0)
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * size, from, (size_t)size);
    else if (to_stride == 1 && from_stride == 1 && count > 8)
        memcpy(to, from, (size_t)(count * size));
    else
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * to_stride * size, from + i * from_stride * size, (size_t)size);
}

void copy_strided(void *to, int64_t to_stride, const void *from, int64_t from_stride, size_t count,
                  size_t size) {
    if (size == 4)
        copy_sized(to, to_stride, from, from_stride, (int64_t)count, 4);
    else if (size == 8)
        copy_sized(to, to_stride, from, from_stride, (int64_t)count, 8);
    else if (size == 1)
        copy_sized(to, to_stride, from, from_stride, (int64_t)count, 1);
    else if (size == 2)
        copy_sized(to, to_stride, from, from_stride, (int64_t)count, 2);
    else
        copy_sized(to, to_stride, from, from_stride, (int64_t)count, 16);
}

// Runs the statement after it for each run, with `done`, `length`, `stride` and `cursor` in scope.
#define FOR_EACH_RUN(walk, first, count)                                                           \
    const int64_t stride = (walk)->strides[(walk)->axes - 1];                                      \
    Cursor cursor;                                                                                 \
    seek(walk, first, &cursor);                                                                    \
    for (size_t done = 0, length;                                                                  \
         done < (count) && (length = run_length(walk, &cursor, (count)-done)) > 0;                 \
         done += length, next_run(walk, &cursor))

// Where memory runs along the last axis but one, gathers whole rows a column at a time. The lines
// of a row may all fall in one set of the cache, and would not last until the next row.
static bool gather_turned(const Walk *walk, int64_t first, size_t count, size_t size,
                          const char *memory, char *block) {
    enum { FEWEST_ROWS = 8 };
    const int last = walk->axes - 1;
    const int64_t columns = walk->extents[last], stride = walk->strides[last];
    if (last == 0 || walk->strides[last - 1] != 1 ||
        llabs(stride) * (int64_t)size < CACHE_LINE_BYTES || (int64_t)count < FEWEST_ROWS * columns)
        return false;
    const int64_t rows = (int64_t)count / columns;
    Cursor cursor;
    seek(walk, first, &cursor);
    if (cursor.index[last] > 0 || rows * columns != (int64_t)count ||
        cursor.index[last - 1] + rows > walk->extents[last - 1])
        return false;
    for (int64_t column = 0; column < columns; column++)
        for (int64_t at = 0; at < rows * (int64_t)size; at += CACHE_LINE_BYTES)
            __builtin_prefetch(memory + (cursor.element + column * stride) * (int64_t)size + at, 0,
                               2);
    for (int64_t column = 0; column < columns; column++)
        copy_strided(block + column * (int64_t)size, columns,
                     memory + (cursor.element + column * stride) * (int64_t)size, 1, (size_t)rows,
                     size);
    return true;
}

// A processor does not foresee the jump between runs that lie pages apart. Returns the bytes from
// such a run to its like in the next block, or 0.
static int64_t distance_to_next_block(const Walk *walk, size_t count, size_t size) {
    enum { PAGE_BYTES = 4096 };
    const int last = walk->axes - 1;
    if (last == 0 || walk->strides[last] != 1)
        return 0;
    const int64_t runs = (int64_t)count / walk->extents[last],
                  jump = walk->strides[last - 1] * (int64_t)size;
    return llabs(jump) >= PAGE_BYTES && runs < walk->extents[last - 1] ? runs * jump : 0;
}

void walk_gather(const Walk *walk, int64_t first, size_t count, size_t size, const void *memory,
                 void *block) {
    if (gather_turned(walk, first, count, size, memory, block))
        return;
    const int64_t ahead = distance_to_next_block(walk, count, size);
    FOR_EACH_RUN(walk, first, count) {
        const char *run = (const char *)memory + cursor.element * (int64_t)size;
        for (size_t at = 0; ahead && at < length * size; at += CACHE_LINE_BYTES)
            __builtin_prefetch(run + ahead + at);
        copy_strided((char *)block + done * size, 1, run, stride, length, size);
    }
}

void walk_scatter(const Walk *walk, int64_t first, size_t count, size_t size, void *memory,
                  const void *block) {
    FOR_EACH_RUN(walk, first, count) {
        copy_strided((char *)memory + cursor.element * (int64_t)size, stride,
                     (const char *)block + done * size, 1, length, size);
    }
}

void walk_indices(const Walk *walk, int64_t first, size_t count, int64_t *block) {
    FOR_EACH_RUN(walk, first, count) {
        for (size_t i = 0; i < length; i++)
            block[done + i] = cursor.element + (int64_t)i * stride;
    }
}
