#include "base/words.h"

#include "base/numbers.h"

#include <string.h>

int64_t *words_extend(Context *context, Words *words, size_t count) {
    if (count > words->capacity - words->count) {
        const size_t capacity = MAX(2 * (words->count + count), 64);
        int64_t *items = context_reserve(context, capacity, sizeof *items);
        if (!items)
            return NULL;
        if (words->count > 0)
            memcpy(items, words->items, words->count * sizeof *items);
        words->items = items;
        words->capacity = capacity;
    }
    words->count += count;
    return words->items + words->count - count;
}

void words_push_bytes(Context *context, Words *words, const void *bytes, size_t size) {
    const size_t count = (size + sizeof(int64_t) - 1) / sizeof(int64_t);
    int64_t *added = count ? words_extend(context, words, count) : NULL;
    if (!added)
        return;
    added[count - 1] = 0;
    memcpy(added, bytes, size);
}

bool words_equal(const Words *a, const Words *b) {
    return a->count == b->count &&
           (a->count == 0 || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}
